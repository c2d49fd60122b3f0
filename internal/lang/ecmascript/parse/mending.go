package parse

// This file says how to read a text that the grammar rejects.

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment, mend.Regex, mend.String,
		{Open: "'", Is: mend.Escaped, Closer: singleQuote},
		{Open: "`", Close: "`", Code: "${", Is: mend.Escaped | mend.Multiline},
	},
	Decorator: "@",
}

// singleQuote passes over an apostrophe in JSX text.
func singleQuote(before, _ string) (int, string) {
	if before != "" && IsWordByte(before[len(before)-1]) {
		return 0, ""
	}
	return 1, "'"
}

// Quoting finds the strings in a signature.
var Quoting = facts.Quoting{Mask: mending.Mask, InTypes: facts.LiteralTypes}
