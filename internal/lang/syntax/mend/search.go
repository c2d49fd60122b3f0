package mend

// This file finds the broken pieces of a text by parsing its statements apart.

import (
	"slices"
	"strings"
)

// A search descends from the file into each statement that doesn't parse. A probe is a small
// text: one statement, inside the first and last lines of the statements around it.
type search struct {
	*mender
	outline *outline
	holes   []hole
	guesses []edit
	// changed holds what stands for each line that is in a hole, or that a guess has rewritten.
	changed map[int]string
}

// A context is the text before and after the statements of a block.
type context struct{ before, after string }

const (
	// maxJoined is how many statements are tried together, in case the outline cut one in pieces.
	maxJoined = 3
	// maxSuspects is how many lines of a statement are each tried as its only broken one.
	maxSuspects = 8
)

// run returns the holes and the guesses, in order. Where the work runs out, it returns those found so far.
func (s *search) run() ([]hole, []edit) {
	s.changed = map[int]string{}
	s.block(run{0, len(s.outline.lines)}, context{})
	slices.SortFunc(s.holes, func(a, b hole) int { return a.from - b.from })
	return s.holes, inOrder(s.guesses)
}

// block finds the holes in a block. It goes backwards, so that a line which only parses with
// the statement below it is tried when that has been mended.
func (s *search) block(within run, c context) {
	statements := s.outline.statements(within)
	next := within.to // the end of the last statement that parsed
	for i := len(statements) - 1; i >= 0 && !s.isSpent(); i-- {
		this := statements[i]
		switch {
		case s.parses(this.run, c):
			next = this.to
		case next > this.to && s.parses(run{this.from, next}, c):
		default:
			i -= s.mend(statements[max(i+1-maxJoined, 0):i+1], c) - 1
			next = this.to
		}
	}
}

// mend finds the holes in the last of some statements, and returns how many it has dealt with.
func (s *search) mend(statements []statement, c context) (count int) {
	last := statements[len(statements)-1]
	joined := statement{run: run{last.to, last.to}}
	for i, earlier := range slices.Backward(statements) {
		joined.from, joined.blocks = earlier.from, slices.Concat(earlier.blocks, joined.blocks)
		if earlier.from < last.from && s.parses(joined.run, c) || s.descend(joined, c) {
			return len(statements) - i
		}
	}
	mended := s.guess(last, c) || s.removeLine(last, last.run, c)
	if !mended && len(statements) > 1 {
		previous := statements[len(statements)-2]
		mended = s.removeLine(last, run{previous.from, last.to}, c)
	}
	if !mended && !s.isSpent() {
		s.remove(last.run)
	}
	return 1
}

// descend searches the blocks of a statement, if it parses without what they hold.
func (s *search) descend(st statement, c context) bool {
	if len(st.blocks) == 0 {
		return false
	}
	// Whether a block may be empty, and what it may hold, depends on what it is.
	text, gaps := s.skeleton(st, c, "")
	for fillers := s.Fillers; !s.passes(text); fillers = fillers[1:] {
		if len(fillers) == 0 {
			return false
		}
		text, gaps = s.skeleton(st, c, fillers[0])
	}
	for i, b := range st.blocks {
		if inner := (context{text[:gaps[i].from], text[gaps[i].to:]}); len(st.blocks) == 1 || !s.parses(b, inner) {
			s.block(b, inner)
		}
	}
	return true
}

// skeleton returns a probe of a statement's own lines, and the offsets of what stands for each block.
func (s *search) skeleton(st statement, c context, filler string) (probe string, gaps []run) {
	var text strings.Builder
	text.WriteString(s.opening(st.from, c))
	from := st.from
	for _, b := range st.blocks {
		text.WriteString(s.text(run{from, b.from}))
		start := text.Len()
		text.WriteString(s.indented(filler, b.from))
		gaps, from = append(gaps, run{start, text.Len()}), b.to
	}
	return text.String() + s.text(run{from, st.to}) + c.after, gaps
}

// removeLine looks for one line of a statement without which the lines around it parse.
func (s *search) removeLine(st statement, around run, c context) bool {
	if st.to == st.from+1 || s.isSpent() {
		return false
	}
	for _, i := range s.suspects(st, c) {
		s.changed[i] = s.standIn(hole{i, i + 1})
		if s.parses(around, c) {
			s.remove(hole{i, i + 1})
			return true
		}
		delete(s.changed, i)
	}
	return false
}

// suspects returns the lines that leave something open, and then those at the parser's first error.
func (s *search) suspects(st statement, c context) (lines []int) {
	o := s.outline
	for i := st.from; i < st.to && len(lines) < maxSuspects; i++ {
		if o.lines[i].isOpen {
			lines = append(lines, i)
		}
	}
	opening := s.opening(st.from, c)
	if faults := s.parse(opening+s.text(st.run)+c.after, true).Faults; len(faults) > 0 {
		i, number := st.from, strings.Count(opening, "\n")
		for ; i < st.to-1; i++ {
			if number += o.lines[i].Last - o.lines[i].First + 1; number >= faults[0].First {
				break
			}
		}
		lines = append(lines, i, max(i-1, st.from), min(i+1, st.to-1))
	}
	return slices.DeleteFunc(slices.Compact(lines), o.isHeader)
}

func (s *search) remove(h hole) {
	s.holes = append(s.holes, h)
	for i := h.from; i < h.to; i++ {
		s.changed[i] = ""
	}
	s.changed[h.from] = s.standIn(h)
}

func (s *search) standIn(h hole) string {
	if s.outline.needsFiller(h) {
		return s.indented(s.Fillers[0], h.from)
	}
	return ""
}

// parses reports whether some lines parse in a context.
func (s *search) parses(lines run, c context) bool {
	return !s.isSpent() && s.passes(s.opening(lines.from, c)+s.text(lines)+c.after)
}

// opening returns what a probe has before a line.
func (s *search) opening(from int, c context) string {
	if c.before == "" && from > 0 {
		return s.Preamble
	}
	return c.before
}

// text returns some lines, without the holes and the comments between them.
func (s *search) text(lines run) string {
	var text strings.Builder
	for i := lines.from; i < lines.to; i++ {
		if standIn, ok := s.changed[i]; ok {
			text.WriteString(standIn)
			continue
		}
		text.WriteString(s.outline.text[s.outline.lines[i].start:s.outline.lines[i].end])
		text.WriteByte('\n')
	}
	return text.String()
}

// indented returns a line of code with the indentation of another.
func (s *search) indented(code string, i int) string {
	l := s.outline.lines[i]
	return s.outline.text[l.start:l.start+l.indent] + code + "\n"
}
