package mend

// This file tries a language's guesses on a statement that doesn't parse.

import (
	"slices"
	"strings"
)

// maxSingles is how many edits are each tried alone.
const maxSingles = 8

// guess reports whether some guesses make a statement's own lines parse. If so, it keeps them and
// searches the statement's blocks. It tries the fewest first: one edit, one row's, and then all.
func (s *search) guess(st statement, c context) bool {
	lines := st.ownLines()
	if len(s.Guesses) == 0 || s.isSpent() {
		return false
	}
	var own strings.Builder
	for _, i := range lines {
		own.WriteString(s.text(run{i, i + 1}))
	}
	byRow := s.Language.guesses.edits(s.Language, s.Guesses, own.String())
	singles := slices.Concat(byRow...)
	attempts := slices.Collect(slices.Chunk(singles[:min(len(singles), maxSingles)], 1))
	for count, row := range byRow {
		if len(row) > 1 || len(row) == 1 && len(singles) > maxSingles {
			attempts = append(attempts, inOrder(row))
		}
		if earlier := inOrder(byRow[:count+1]...); len(row) > 0 && len(earlier) > len(row) {
			attempts = append(attempts, earlier)
		}
	}
	for _, edits := range attempts {
		guessed := apply(own.String(), edits, true)
		if len(guessed) != own.Len() {
			continue
		}
		rest := guessed
		for _, i := range lines {
			size := s.outline.lines[i].end - s.outline.lines[i].start + 1
			s.changed[i], rest = rest[:size], rest[size:]
		}
		if len(st.blocks) == 0 && s.parses(st.run, c) || s.descend(st, c) {
			s.keep(lines)
			return true
		}
	}
	for _, i := range lines {
		delete(s.changed, i)
	}
	return false
}

// keep records how some lines were changed.
func (s *search) keep(lines []int) {
	for _, i := range lines {
		start, changed := s.outline.lines[i].start, s.changed[i]
		for at := range len(changed) - 1 {
			if changed[at] != s.outline.text[start+at] {
				s.guesses = append(s.guesses, edit{start + at, start + at + 1, changed[at : at+1]})
			}
		}
	}
}

// ownLines returns those of a statement that are in none of its blocks.
func (st statement) ownLines() (lines []int) {
	blocks := st.blocks
	for i := st.from; i < st.to; i++ {
		if len(blocks) > 0 && i == blocks[0].from {
			i, blocks = blocks[0].to-1, blocks[1:]
		} else {
			lines = append(lines, i)
		}
	}
	return lines
}
