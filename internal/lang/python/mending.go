package python

// This file says how to read a text that the grammar rejects.

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.HashComment,
		{Open: `"""`, Close: `"""`, Is: mend.Escaped | mend.Multiline},
		{Open: "'''", Close: "'''", Is: mend.Escaped | mend.Multiline},
		mend.String,
		{Open: "'", Close: "'", Is: mend.Escaped},
		{Open: "\\", Close: "\n"},
	},
	Indented: true, Filler: "0", Decorator: "@",
}

var quoting = facts.Quoting{Mask: mending.Mask, InTypes: facts.QuotedTypes}
