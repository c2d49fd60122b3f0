package java

// This file says how to read a text that the grammar rejects.

import "github.com/compass-graph/compass/internal/lang/syntax/mend"

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment, {Open: `"""`, Close: `"""`, Is: mend.Escaped | mend.Multiline}, mend.String, mend.Character,
	},
	Decorator: "@",
}
