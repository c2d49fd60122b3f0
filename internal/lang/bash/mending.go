package bash

// This file says how to read a text that the parser rejects.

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
	Heredoc: "<<", Indented: true, Fillers: []string{":"}, Continuers: "then fi do done esac",
	// The shell reads these only when it runs them, so they may hold anything, such as another shell's syntax.
	Guesses: []mend.Rewrite{
		{Pattern: `\$\{((?:[^{}]|\{[^{}]*\})+)\}`, InStrings: true, Edit: plainName},
		{Pattern: `\[([^][$\n]+)\]\+?=`, Edit: plainName}, // a key, which the parser takes for arithmetic
		{Pattern: "`([^`]+)`", InStrings: true, Edit: plainName},
		{Pattern: `\(\(((?:[^()]|\([^()]*\))+)\)\)`, InStrings: true, With: "0"},
		// Two subshells that open together, and not arithmetic.
		{Pattern: `(\()\(`, InStrings: true, Edit: func(e *mend.Editor, match []int) {
			if end := e.Partner(match[0] + 1); end > 0 {
				e.Replace(match[0]+1, match[0]+2, "")
				e.Replace(end, end+1, "")
			}
		}},
	},
}

func plainName(e *mend.Editor, match []int) {
	if !strings.Contains(e.Source[match[2]:match[3]], "\n") {
		e.Replace(match[2], match[3], strings.Repeat("_", match[3]-match[2]))
	}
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
