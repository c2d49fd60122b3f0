package kotlin

// This file says how to read a text that the grammar rejects.

import "github.com/compass-graph/compass/internal/lang/syntax/mend"

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.NestedComment, mend.Character,
		{Open: `"""`, Close: `"""`, Code: "${", Is: mend.Multiline},
		{Open: `"`, Close: `"`, Code: "${", Is: mend.Escaped},
		{Open: "`", Close: "`"},
	},
	Decorator: "@",
}
