package scala

// This file says how to read a text that the grammar rejects.

import "github.com/compass-graph/compass/internal/lang/syntax/mend"

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.NestedComment, mend.Character,
		{Open: `"""`, Close: `"""`, Is: mend.Multiline},
		{Open: `"`, Close: `"`, Code: "${", Is: mend.Escaped},
		{Open: "`", Close: "`"},
	},
	Indented: true, Filler: "0", Continuers: "end then yield do with", Decorator: "@",
}
