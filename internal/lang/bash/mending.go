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
	Rewrites: []mend.Rewrite{
		{Pattern: `for\s+\w+() +do\b`, With: ";"},
		{Pattern: `<(>)`},
		{Pattern: `(;;?&)\s*esac`, With: ";;"},
		{Pattern: `for\s*\(\([^\n]*\)\)()\s*\{`, With: ";"},
	},
	// The grammar rejects much that the shell allows in these places, where little makes a link.
	Guesses: []mend.Rewrite{
		{Pattern: `\$\{[#!]?\w+((?:[^{}]|\{[^{}]*\})+)\}`, InStrings: true, With: "#"},
		{Pattern: `\(\(((?:[^()]|\([^()]*\))+)\)\)`, InStrings: true, With: "0"},
		{Pattern: `\[\[ ((?s:.+?)) \]\]|\[ (.+?) \]`, With: "a"},
		{Pattern: `(\d*(?:<<<|[<>]&?|>>|&>) *[^\s<>;|&()]+)`},
		{Pattern: `\$(\{\|?)\s[^{}]*(\})`, InStrings: true, Edit: func(e *mend.Editor, match []int) {
			e.Replace(match[2], match[3], "(")
			e.Replace(match[4], match[5], ")")
		}},
	},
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
