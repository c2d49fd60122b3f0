package mend

// This file reads past the markers that a merge leaves in a file.

import (
	"slices"
	"strings"
)

// A conflict is the offsets of its marker lines. Without the common ancestor's text, base is middle.
type conflict struct{ start, base, middle, end int }

// resolveConflicts blanks the markers and the sides that must go, and reports whether the text then
// parses. Both sides stay where each adds code of its own. Otherwise ours does, which is what the
// graph held before the merge.
func (m *mender) resolveConflicts() bool {
	conflicts := findConflicts(m.Text)
	if len(conflicts) == 0 {
		return false
	}
	m.ErrorLine, m.IsConflict = 1+strings.Count(m.Text[:conflicts[0].start], "\n"), true
	var forBoth, forOurs []edit
	for _, c := range conflicts {
		opening := edit{start: c.start, end: lineEnd(m.Text, c.start)}
		theirs := edit{start: c.base, end: lineEnd(m.Text, c.end)}
		forOurs = append(forOurs, opening, theirs)
		middleEnd := lineEnd(m.Text, c.middle)
		if overlap(m.Text[opening.end:c.base], m.Text[middleEnd:c.end]) {
			forBoth = append(forBoth, opening, theirs)
		} else {
			forBoth = append(forBoth, opening, edit{start: c.base, end: middleEnd}, edit{start: c.end, end: theirs.end})
		}
	}
	for _, edits := range slices.CompactFunc([][]edit{forBoth, forOurs}, slices.Equal) {
		if text := apply(m.Text, edits, true); m.passes(text) {
			m.Text, m.Written = text, apply(m.Written, edits, true)
			return true
		}
	}
	m.Text, m.Written = apply(m.Text, forOurs, true), apply(m.Written, forOurs, true)
	return false
}

// hasMarkerInCode reports whether a conflict starts outside the strings and comments.
func (m *mender) hasMarkerInCode() bool {
	if m.isSpent() || !strings.Contains(m.Text, "<<<<<<< ") {
		return false
	}
	code, _ := m.mask(m.Text, false)
	return slices.ContainsFunc(findConflicts(m.Text), func(c conflict) bool { return code[c.start] == '<' })
}

// findConflicts returns those whose markers are all there. A marker on its own is a broken line like any other.
func findConflicts(text string) (conflicts []conflict) {
	c, at := conflict{start: -1}, 0
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "<<<<<<<"):
			c = conflict{start: at}
		case c.start < 0:
		case strings.HasPrefix(line, "|||||||") && c.base == 0:
			c.base = at
		case strings.HasPrefix(line, "=======") && strings.Trim(line, "= \n") == "" && c.middle == 0:
			if c.middle = at; c.base == 0 {
				c.base = at
			}
		case strings.HasPrefix(line, ">>>>>>>") && c.middle > 0:
			c.end = at
			conflicts, c = append(conflicts, c), conflict{start: -1}
		}
		at += len(line)
	}
	return conflicts
}

// overlap reports whether the two sides of a conflict seem to declare one name, which would then
// be declared twice. It compares the last word before a bracket or a sign on their outermost lines.
func overlap(ours, theirs string) bool {
	names := headWords(ours)
	for name := range headWords(theirs) {
		if names[name] {
			return true
		}
	}
	return false
}

func headWords(side string) map[string]bool {
	words, least := map[string]bool{}, len(side)
	for line := range strings.Lines(side) {
		code := strings.TrimLeft(line, " \t")
		if indent := len(line) - len(code); firstWord(code) != "" && indent <= least {
			least = indent
			if receiver, rest, ok := strings.Cut(code, ") "); ok && strings.HasPrefix(receiver, "func (") {
				code = rest
			}
			head := strings.Fields(code[:strings.IndexAny(code+";", "({=:;")])
			if word := head[len(head)-1]; word != "end" {
				words[word] = true
			}
		}
	}
	return words
}
