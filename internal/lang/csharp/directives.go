package csharp

// This file hides the directives that the grammar can't read where they stand.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// A directive is the offsets of its line.
type directive struct{ start, end int }

// directives leaves only the conditionals whose branches parse side by side. Of any other, it
// leaves the code of the first branch.
func directives(e *mend.Editor, _ []int) {
	var open [][]directive
	at := 0
	for line := range strings.Lines(e.Source) {
		d := directive{at, at + len(line)}
		at = d.end
		text, ok := strings.CutPrefix(strings.TrimSpace(line), "#")
		if !ok || e.Code[d.start+strings.IndexByte(line, '#')] != ' ' {
			continue
		}
		switch text, last := strings.TrimSpace(text), len(open)-1; {
		case strings.HasPrefix(text, "if"):
			open = append(open, []directive{d})
		case strings.HasPrefix(text, "el") && last >= 0:
			open[last] = append(open[last], d)
		case strings.HasPrefix(text, "endif") && last >= 0:
			conditional(e, append(open[last], d))
			open = open[:last]
		default:
			e.Replace(d.start, d.end, "")
		}
	}
}

// conditional takes the lines from an #if to its #endif.
func conditional(e *mend.Editor, lines []directive) {
	first, last := lines[0], lines[len(lines)-1]
	areWhole := endsStatement(e.Before(first.start)) && !continuesStatement(e.After(last.end))
	unbalanced := 0
	for i := 1; i < len(lines); i++ {
		start, end := lines[i-1].end, lines[i].start
		code := strings.TrimSpace(e.Code[start:end])
		areWhole = areWhole && endsStatement(code) && !continuesStatement(code)
		if !isBalanced(e, start, end) {
			unbalanced++
		}
	}
	// Where just one of several branches has a bracket too many, it holds a half-typed line. That
	// must not cost the other branches.
	if !areWhole || unbalanced > 1 || unbalanced == 1 && len(lines) == 2 {
		e.Replace(first.start, first.end, "")
		e.Replace(lines[1].start, last.end, "")
	}
}

func isBalanced(e *mend.Editor, start, end int) bool {
	reached := start
	for at := range e.Outside(start, end) {
		reached = max(at, e.Partner(at)) + 1
	}
	return reached == end
}

func endsStatement(code string) bool {
	return code == "" || strings.IndexByte(";{}", code[len(code)-1]) >= 0
}

func continuesStatement(code string) bool {
	return code != "" && strings.IndexByte("{.,);", code[0]) >= 0 || startsWithWord(code, "else catch finally case default get set init add remove")
}

func startsWithWord(code, words string) bool {
	for word := range strings.FieldsSeq(words) {
		if rest, ok := strings.CutPrefix(code, word); ok && (rest == "" || !mend.IsWordByte(rest[0])) {
			return true
		}
	}
	return false
}
