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
	Rewrites: []mend.Rewrite{
		// The modifiers of a promoted parameter.
		{Pattern: `(?:public|protected|private)\s+(?:readonly\s+)?(p\w+\(set\))`},
		{Pattern: `[(,\]]\s*(final|readonly)\s+(?:public|protected|private)`},
		{Pattern: `[(,\]]\s*(final)\s+[?\w$\\]`, With: "public"},
		{Pattern: `(clone)\s*\(`, Edit: cloneWith},
		{Pattern: `(exit|die)\s*\(\s*status:`, Edit: mend.AsName},
		{Pattern: `[(,]\s*([a-z]+):[^:]`, Edit: mend.AsName}, // a keyword that names an argument
		{Pattern: `(enum|readonly)\(`, Edit: mend.AsName},
		{Pattern: `(\(void\))`},
		{Pattern: `use\s[\w\s\\]+\{[^{}]*(,)\s*\}`},
		{Pattern: `[(,:]\s*(\?)\s*[,)]`, With: "0"}, // partial application
		{Pattern: `,\s*(\.\.\.)\s*\)`},
		{Pattern: `__halt_compiler\s*\(\s*\)\s*;((?s:.*))`},
	},
	Guesses: []mend.Rewrite{
		{Pattern: `\$\w+\[([a-z]+)\]`, InStrings: true, Edit: mend.AsName}, // a keyword as a key in a string
	},
}

func hashComment(_, rest string) (int, string) {
	if strings.HasPrefix(rest, "#[") { // an attribute
		return 0, ""
	}
	return 1, ""
}

// cloneWith makes a call of a clone that has more than the object in its brackets.
func cloneWith(e *mend.Editor, match []int) {
	for at := range e.Outside(match[1], len(e.Code)) {
		if c := e.Code[at]; c == ',' || c == ':' && mend.IsWordByte(e.Code[at-1]) && !strings.HasPrefix(e.Code[at:], "::") {
			mend.AsName(e, match)
			return
		}
	}
}
