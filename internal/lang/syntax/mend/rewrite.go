package mend

// This file rewrites valid syntax that a grammar lacks into syntax that it has.

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A Rewrite is one row of a language's table. It is tried on every file that fails to parse,
// whatever the cause, so it must leave alone all that the grammar reads rightly.
type Rewrite struct {
	// Pattern is a regular expression. It is matched against [Editor.Code], but never from the middle of a word. One that
	// starts with plain text is much the faster.
	Pattern string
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

// Outside calls visit with each offset from start to end that no bracket in that range encloses,
// until it returns false. It visits an opening bracket, and goes on after its partner.
func (e *Editor) Outside(start, end int, visit func(at int) bool) {
	for at := start; at < end && visit(at); at++ {
		if c := e.Code[at]; c == '(' || c == '[' || c == '{' {
			if at = e.Partner(at); at < 0 {
				return
			}
		}
	}
}

// rewrite applies the language's table, and reports whether that changed the text.
func (m *mender) rewrite() bool {
	if len(m.Rewrites) == 0 {
		return false
	}
	e := &Editor{Source: m.Text}
	e.Code, _ = m.mask(m.Text, false)
	m.compile.Do(func() {
		for _, r := range m.Rewrites {
			m.patterns = append(m.patterns, regexp.MustCompile(r.Pattern))
		}
	})
	for i, r := range m.Rewrites {
		for _, match := range m.patterns[i].FindAllStringSubmatchIndex(e.Code, -1) {
			if at := match[0]; at > 0 && IsWordByte(e.Code[at-1]) && IsWordByte(e.Code[at]) {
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
	}
	slices.SortStableFunc(e.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	m.Text, m.Written = apply(e.Source, e.edits, true), apply(e.Source, e.edits, false)
	return len(e.edits) > 0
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
