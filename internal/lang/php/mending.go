package php

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment,
		{Open: "#", Is: mend.Comment, Closer: hashComment},
		{Open: `"`, Close: `"`, Is: mend.Escaped | mend.Multiline},
		{Open: "'", Close: "'", Is: mend.Escaped | mend.Multiline},
		{Open: "?>", Close: "<?", Is: mend.Multiline},
	},
	Heredoc: "<<<", Continuers: "endif endforeach endfor endwhile endswitch", Decorator: "#[", Preamble: "<?php\n",
}

func hashComment(_, rest string) (int, string) {
	if strings.HasPrefix(rest, "#[") { // an attribute
		return 0, ""
	}
	return 1, ""
}
