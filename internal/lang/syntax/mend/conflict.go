package mend

// This file reads past the markers that a merge leaves in a file.

import (
	"slices"
	"strings"
)

// A conflict is the offsets of its marker lines. Without the common ancestor's text, base is middle.
type conflict struct{ start, base, middle, end int }

// withoutConflicts returns the texts to try in place of a source, and the line of its first conflict
// or 0. In the first, both sides stay where each adds code of its own. In the last only ours does,
// which is what the graph held before the merge.
func (l *Language) withoutConflicts(source string) (texts []string, line int) {
	if !strings.Contains(source, "<<<<<<<") {
		return []string{source}, 0
	}
	code, _ := l.mask(source, false)
	conflicts := slices.DeleteFunc(findConflicts(source), func(c conflict) bool {
		return code[c.start] != '<' && code[c.middle] != '=' && code[c.end] != '>' // it is in a string or a comment
	})
	if len(conflicts) == 0 {
		return []string{source}, 0
	}
	var forBoth, forOurs []edit
	for _, c := range conflicts {
		opening := edit{start: c.start, end: lineEnd(source, c.start)}
		theirs := edit{start: c.base, end: lineEnd(source, c.end)}
		forOurs = append(forOurs, opening, theirs)
		middleEnd := lineEnd(source, c.middle)
		if overlap(source[opening.end:c.base], source[middleEnd:c.end]) {
			forBoth = append(forBoth, opening, theirs)
		} else {
			forBoth = append(forBoth, opening, edit{start: c.base, end: middleEnd}, edit{start: c.end, end: theirs.end})
		}
	}
	texts = slices.Compact([]string{apply(source, forBoth, true), apply(source, forOurs, true)})
	return texts, 1 + strings.Count(source[:conflicts[0].start], "\n")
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
