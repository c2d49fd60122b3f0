package mend

// This file rewrites valid syntax that a grammar lacks into syntax that it has.

import (
	"cmp"
	"iter"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Rewrite is one row of a language's table. It is tried on every file that fails to parse,
// whatever the cause, so it must leave alone all that the grammar reads rightly.
type Rewrite struct {
	// Pattern is a regular expression. It is matched against [Editor.Code], but never from the middle of a word. One that
	// starts with plain text is much the faster.
	Pattern string
	// InStrings matches the pattern against the source instead, with its strings and comments.
	InStrings bool
	// With replaces each group of the pattern. It is padded with spaces, so "" blanks the group.
	With string
	// Edit, if set, is called for each match instead, with the offsets of the match and its groups.
	Edit func(e *Editor, match []int)
}

// An Editor collects the changes to one text. All offsets are those of Source.
type Editor struct {
	Source string
	// Code is Source with a Quote for each byte of a string, and a space for each of a comment.
	Code string

	edits    []edit
	partners map[int]int
	fuel     int // bounds all walks together, since each match may start one
}

type edit struct {
	start, end int
	with       string
}

// Replace puts text in the place of a range, whose line breaks stay. The text may be longer than the range.
func (e *Editor) Replace(start, end int, text string) {
	e.edits = append(e.edits, edit{start, end, text})
}

// Partner returns the offset of the bracket that pairs with the one at an offset, or -1.
func (e *Editor) Partner(at int) int {
	if e.partners == nil {
		e.partners = map[int]int{}
		var open []int
		for i := range len(e.Code) {
			switch c := e.Code[i]; {
			case c == '(' || c == '[' || c == '{':
				open = append(open, i)
			case isCloser(c):
				for top := len(open) - 1; top >= 0 && top >= len(open)-maxUnclosed; top-- {
					if closerOf(e.Code[open[top]]) == c {
						e.partners[open[top]], e.partners[i], open = i, open[top], open[:top]
						break
					}
				}
			}
		}
	}
	if partner, ok := e.partners[at]; ok {
		return partner
	}
	return -1
}

// Outside yields each offset from start to end that no bracket in that range encloses. It yields an
// opening bracket, and goes on after its partner. It stops at a bracket that has none.
func (e *Editor) Outside(start, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at := start; at < end && e.fuel > 0 && !isCloser(e.Code[at]) && yield(at); at++ {
			e.fuel--
			if c := e.Code[at]; c == '(' || c == '[' || c == '{' {
				if at = e.Partner(at); at < 0 {
					return
				}
			}
		}
	}
}

// Before returns the code before an offset, without the space that ends it.
func (e *Editor) Before(at int) string { return strings.TrimRight(e.Code[:at], " \t\n") }

// After returns the code from an offset, without the space that starts it.
func (e *Editor) After(at int) string { return strings.TrimLeft(e.Code[at:], " \t\n") }

// Pieces yields the start and the end of each piece between the commas of the bracket at an offset.
func (e *Editor) Pieces(open int) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		start, end := open+1, e.Partner(open)
		for at := range e.Outside(start, end) {
			if e.Code[at] == ',' {
				if !yield(start, at) {
					return
				}
				start = at + 1
			}
		}
		if end > 0 {
			yield(start, end)
		}
	}
}

// AsName is an Edit that turns the keyword in each of the pattern's groups into a plain name. The
// extractor still reads the word as it was written.
func AsName(e *Editor, match []int) {
	for group := range slices.Chunk(match[2:], 2) {
		if group[0] >= 0 {
			e.Replace(group[0], group[0]+1, "_")
		}
	}
}

// A table is a list of rewrites with their patterns, which are compiled on first use.
type table struct {
	once     sync.Once
	patterns []*regexp.Regexp
}

// edits returns the changes that each of the rows makes to a text.
func (t *table) edits(l *Language, rows []Rewrite, text string) (byRow [][]edit) {
	t.once.Do(func() {
		for _, r := range rows {
			t.patterns = append(t.patterns, regexp.MustCompile(r.Pattern))
		}
	})
	e := &Editor{Source: text, fuel: workPerFile + fuelPerByte*len(text)}
	e.Code, _ = l.mask(text, false)
	for i, r := range rows {
		subject := e.Code
		if r.InStrings {
			subject = e.Source
		}
		for _, match := range t.patterns[i].FindAllStringSubmatchIndex(subject, -1) {
			if at := match[0]; at > 0 && at < len(subject) && IsWordByte(subject[at-1]) && IsWordByte(subject[at]) {
				continue
			}
			if r.Edit != nil {
				r.Edit(e, match)
				continue
			}
			for group := range slices.Chunk(match[2:], 2) {
				if group[0] >= 0 {
					e.Replace(group[0], group[1], r.With)
				}
			}
		}
		byRow, e.edits = append(byRow, e.edits), nil
	}
	return byRow
}

// inOrder joins lists of edits. An insertion comes before a replacement at the same place.
func inOrder(lists ...[]edit) []edit {
	edits := slices.Concat(lists...)
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	return edits
}

// rewrite applies the language's table, and reports whether that changed the text.
func (m *mender) rewrite() bool {
	edits := inOrder(m.rewrites.edits(m.Language, m.Rewrites, m.Text)...)
	added := 0
	for _, e := range edits {
		added += len(e.with)
	}
	if added > len(m.Text)+workPerFile { // a parse of so much more would pass its limit
		return false
	}
	m.Text, m.Written = apply(m.Text, edits, true), apply(m.Text, edits, false)
	return len(edits) > 0
}

// apply makes edits, which are in order, and skips any that overlaps an earlier one. Unless replace
// is set, it keeps the old text and only makes the room that the new text would need.
func apply(text string, edits []edit, replace bool) string {
	out, copied := make([]byte, 0, len(text)), 0
	for _, e := range edits {
		if e.start < copied {
			continue
		}
		out = append(out, text[copied:e.start]...)
		firstLine, _, _ := strings.Cut(text[e.start:e.end], "\n")
		start := len(out)
		out = append(out, firstLine...)
		for range len(e.with) - len(firstLine) {
			out = append(out, ' ')
		}
		out, copied = append(out, text[e.start+len(firstLine):e.end]...), e.end
		if replace {
			for i := start; i < len(out); i++ {
				if out[i] != '\n' {
					out[i] = ' '
				}
			}
			copy(out[start:], e.with)
		}
	}
	return string(append(out, text[copied:]...))
}
