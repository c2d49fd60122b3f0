package bash

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		{Open: "#", Is: mend.Comment, Closer: comment},
		{Open: `\`, Closer: escape},
		{Open: `"`, Close: `"`, Code: "$(", Is: mend.Escaped | mend.Multiline},
		{Open: "$'", Close: "'", Is: mend.Escaped | mend.Multiline},
		{Open: "'", Close: "'", Is: mend.Multiline},
	},
	Heredoc: "<<", Indented: true, Filler: ":", Continuers: "then fi do done esac",
}

// comment starts only where a word could.
func comment(before, _ string) (int, string) {
	if before == "" || strings.IndexByte(" \t\n;", before[len(before)-1]) >= 0 {
		return 1, ""
	}
	return 0, ""
}

// escape hides the byte after a backslash, which may be a line break.
func escape(_, rest string) (int, string) { return 1, rest[1:min(len(rest), 2)] }
