package mend

// This file cuts a text into statements without parsing it, by its brackets and indentation.

import (
	"slices"
	"strings"
)

// An outline is the lines of a text that hold code.
type outline struct {
	*Language
	text  string
	lines []line
	// unclosed are the lines on which a string or a comment starts that doesn't end.
	unclosed []int
	// lacksBrace says that more braces open than close.
	lacksBrace bool
}

// A line runs to the next line break that is outside strings and comments.
type line struct {
	Span
	start, end int    // offsets
	indent     int    // in bytes
	code       string // masked, without the space around it
	// under is the nearest line above that is indented less, or -1.
	under int
	// reach is the last line that closes a bracket which this one opens.
	reach int
	// blockEnd is the line that closes the innermost such bracket, if that is a brace.
	blockEnd int
	// isOpen says that a bracket or a quote on the line has no partner.
	isOpen bool
}

func (l *line) startsWithString() bool {
	return strings.HasPrefix(strings.TrimLeft(l.code, "$rf"), string(Quote))
}

// A run is the lines from one index up to another.
type run struct{ from, to int }

// A hole is a run that doesn't parse.
type hole = run

// outline cuts up a text. A half-typed quote pairs with the next one and turns the rest of the text
// inside out, so it takes the wary reading of the strings unless that leaves more of them unclosed.
func (l *Language) outline(text string) *outline {
	plain, wary := l.newOutline(text, false), l.newOutline(text, true)
	if len(wary.unclosed) <= max(len(plain.unclosed), 1) {
		return wary
	}
	return plain
}

func (l *Language) newOutline(text string, wary bool) *outline {
	if l.Visible != nil {
		text = l.Visible(text)
	}
	o := &outline{Language: l, text: text}
	code, unclosed := l.mask(text, wary)
	start, number := 0, 1
	for masked := range strings.SplitSeq(code, "\n") {
		end := start + len(masked)
		next := line{Span: Span{number, number + strings.Count(text[start:end], "\n")}, start: start, end: end, reach: len(o.lines)}
		for len(unclosed) > 0 && unclosed[0] < end {
			next.isOpen, unclosed = true, unclosed[1:]
		}
		if next.code = strings.TrimSpace(masked); next.code != "" {
			next.indent = end - start - len(strings.TrimLeft(text[start:end], " \t"))
			next.under = len(o.lines) - 1
			for next.under >= 0 && o.lines[next.under].indent >= next.indent {
				next.under = o.lines[next.under].under
			}
			if next.isOpen {
				o.unclosed = append(o.unclosed, len(o.lines))
			}
			o.lines = append(o.lines, next)
		}
		start, number = end+1, next.Last+1
	}
	surplus := strings.Count(code, "{") - strings.Count(code, "}")
	o.lacksBrace = surplus > 0
	o.matchBrackets(surplus)
	return o
}

// An opener is a bracket that is not closed yet.
type opener struct {
	bracket byte
	line    int
	// indent is that of the statement that holds the bracket.
	indent int
	// inner is that of the current statement inside it, or -1 on the bracket's own line.
	inner int
}

// maxUnclosed is the most brackets that one closer may show to be unclosed.
const maxUnclosed = 8

// matchBrackets pairs the brackets, and marks the lines of those that are left over. Surplus is
// how many more braces open than close. Only while that shows some to be left over does
// indentation overrule the plain order, since valid code may be indented in any way.
func (o *outline) matchBrackets(surplus int) {
	open := []opener{{inner: -1}} // the first stands for the file
	abandon := func(from int) {
		for _, b := range open[from:] {
			o.lines[b.line].isOpen = true
			if b.bracket == '{' {
				surplus--
			}
		}
		open = open[:from]
	}
	for i := range o.lines {
		l := &o.lines[i]
		// A line that is indented less than its statement ends it, unless it is a string at the margin.
		mayEnd := !isCloser(l.code[0]) && !l.startsWithString()
		for top := len(open) - 1; mayEnd && top > 0 && open[top].bracket != '{' && l.indent < open[top].indent; top-- {
			abandon(top)
		}
		if top := &open[len(open)-1]; top.inner < 0 || l.indent < top.inner || l.code[0] != '{' && o.endsIn(i-1, ";}:") {
			top.inner = l.indent
		}
		for at := range len(l.code) {
			switch c, top := l.code[at], open[len(open)-1]; {
			case c == '(' || c == '[' || c == '{':
				if top.inner >= 0 {
					top.indent = top.inner
				}
				open = append(open, opener{c, i, top.indent, -1})
			case isCloser(c):
				partner := o.partner(open, l, at, surplus)
				if partner == 0 {
					if l.isOpen = true; c == '}' {
						surplus++
					}
					continue
				}
				abandon(partner + 1)
				if first := &o.lines[open[partner].line]; first != l {
					if first.reach == open[partner].line && c == '}' {
						first.blockEnd = i
					}
					first.reach = i
				}
				open = open[:partner]
			}
		}
	}
	abandon(1)
}

func isCloser(c byte) bool { return c == ')' || c == ']' || c == '}' }

// partner returns the index of the opener that the closer at an offset of a line closes, or 0.
func (o *outline) partner(open []opener, l *line, at, surplus int) (nearest int) {
	for i := len(open) - 1; i > 0 && i >= len(open)-maxUnclosed; i-- {
		b := open[i]
		switch {
		case closerOf(b.bracket) != l.code[at]:
			if b.bracket == '{' && surplus <= 0 {
				return 0
			}
		case nearest > 0:
			if b.indent == l.indent || o.lines[b.line].indent == l.indent {
				return i
			}
		case at > 0 || b.bracket != '{':
			return i
		case l.indent > b.indent && l.indent >= o.lines[b.line+1].indent && (surplus < 0 || strings.HasSuffix(l.code, "{")):
			return 0 // it is indented as a statement of the block
		case surplus > 0 && l.indent < b.indent:
			nearest = i
		default:
			return i
		}
	}
	return nearest
}

// endsIn reports whether a line ends in one of these bytes.
func (o *outline) endsIn(i int, set string) bool {
	return i >= 0 && strings.IndexByte(set, o.lines[i].code[len(o.lines[i].code)-1]) >= 0
}

// A statement is a run of lines that should parse in its place without its neighbours. A
// declaration, a member and an element of a list count as statements too.
type statement struct {
	run
	// blocks are the runs inside it that hold further statements.
	blocks []run
}

// statements cuts up a block.
func (o *outline) statements(within run) (all []statement) {
	for from := within.from; from < within.to; from = all[len(all)-1].to {
		all = append(all, o.statement(from, within.to))
	}
	return all
}

// statement returns the one that starts on a line.
func (o *outline) statement(from, limit int) statement {
	s := statement{run: run{from, from}}
	indent, reach, isOpen := o.lines[from].indent, from, false
	for {
		i, l := s.to, &o.lines[s.to]
		reach, isOpen = max(reach, l.reach), isOpen || l.isOpen
		s.to++
		if l.blockEnd > s.to && l.blockEnd < limit && o.skip(s.to, l.blockEnd, -1) == l.blockEnd {
			s.blocks, s.to = append(s.blocks, run{s.to, l.blockEnd}), l.blockEnd
		} else if reach <= i && !isOpen && (o.Indented || o.endsIn(i, ":")) {
			if end := min(o.skip(s.to, limit, indent), limit); end > s.to {
				s.blocks, s.to = append(s.blocks, run{s.to, end}), end
			}
		}
		if s.to >= limit {
			return s
		}
		isDeeper := o.lines[s.to].indent > indent && (isOpen || !o.endsIn(s.to-1, ";}"))
		if s.to > reach && !isDeeper && !o.continues(s) {
			return s
		}
	}
}

// skip returns the first line from an index that is indented no more than indent, and is outside
// the brackets that open on the way. It stops looking at limit.
func (o *outline) skip(from, limit, indent int) int {
	for reach := from - 1; from <= reach || from < limit && o.lines[from].indent > indent; from++ {
		reach = max(reach, o.lines[from].reach)
	}
	return from
}

// continuers start a line that continues the statement above it in any language.
const continuers = " else elif elsif elseif catch except finally extends implements throws where "

// continues reports whether the next line belongs to a statement, though it is not indented.
func (o *outline) continues(s statement) bool {
	next := o.lines[s.to].code
	if o.lines[s.to].startsWithString() && o.endsIn(s.to-1, "=+") {
		return true
	}
	if word := firstWord(next); word != "" && strings.Contains(continuers+o.Continuers+" ", " "+word+" ") {
		return true
	}
	isDecorator := o.Decorator != "" && len(s.blocks) == 0 && strings.HasPrefix(o.lines[s.from].code, o.Decorator) &&
		(strings.HasPrefix(o.lines[s.to-1].code, o.Decorator) || o.endsIn(s.to-1, ")]") || IsWordByte(o.Decorator[0])) && !o.endsIn(s.to-1, ";}")
	// A body's brace may follow a header that ends in one, as the initialisers of a C++ constructor do.
	endsHeader := !o.endsIn(s.to-1, ";},") || o.endsIn(s.to-1, "}") && o.lines[s.to-1].indent > o.lines[s.to].indent
	return isDecorator || next[0] == ',' || next == ";" || endsHeader && !o.lines[s.to-1].isOpen && (next[0] == '{' || next[0] == '.')
}

func firstWord(code string) string {
	end := 0
	for end < len(code) && IsWordByte(code[end]) {
		end++
	}
	return code[:end]
}

// declarers are the words that start a declaration, in the languages where its body would
// still parse without it.
const declarers = " class def fn fun func function module object "

// isHeader reports whether a line may be the head of a declaration whose body follows. Without
// it, the calls of the body would be credited to another function.
func (o *outline) isHeader(i int) bool {
	if i+1 == len(o.lines) {
		return false
	}
	l, next := o.lines[i], o.lines[i+1]
	return next.code[0] == '{' && !l.isOpen || next.indent > l.indent && slices.ContainsFunc(strings.Fields(l.code), func(word string) bool {
		return firstWord(word) != "" && strings.Contains(declarers, " "+firstWord(word)+" ")
	})
}

// maxLoneSuspects is how many lines of one kind are each tried as the only broken one.
const maxLoneSuspects = 8

// loneSuspects returns the lines that may be the usual half-typed one, which needs no search: the
// first with an unclosed string or the only one that leaves anything open, and any that ends in a
// dot. None heads a block.
func (o *outline) loneSuspects() []int {
	suspects := slices.Clone(o.unclosed[:min(len(o.unclosed), maxLoneSuspects)])
	isOpen := func(l line) bool { return l.isOpen }
	if first := slices.IndexFunc(o.lines, isOpen); first >= 0 && !slices.ContainsFunc(o.lines[first+1:], isOpen) {
		suspects = []int{first}
	}
	for i := 0; i+1 < len(o.lines) && len(suspects) < maxLoneSuspects; i++ {
		if o.awaitsMember(i) {
			suspects = append(suspects, i)
		}
	}
	suspects = slices.DeleteFunc(suspects, func(i int) bool { return i+1 < len(o.lines) && o.lines[i+1].under == i })
	if !o.lacksBrace {
		return suspects
	}
	// Where closing braces are indented carelessly, the blame for a missing one can fall elsewhere.
	for i := 0; i+1 < len(o.lines) && len(suspects) < maxLoneSuspects; i++ {
		l, next := o.lines[i], o.lines[i+1]
		if word := firstWord(next.code); l.indent > 0 && next.indent == l.indent && o.endsIn(i, "{") && word != "" && word != "case" && !o.endsIn(i+1, ":") {
			suspects = append(suspects, i)
		}
	}
	return suspects
}

// awaitsMember reports whether a line ends in the dot of "a.b", and is not in a chain of such lines.
// A parser takes the next line's first word for the member, and so blames that line.
func (o *outline) awaitsMember(i int) bool {
	return o.endsIn(i, ".") && !strings.HasSuffix(o.lines[i].code, "..") && !o.endsIn(i-1, ".")
}

// needsFiller reports whether a hole ends an indented block, which would otherwise be empty or end earlier.
func (o *outline) needsFiller(h hole) bool {
	first := o.lines[h.from]
	isLast := h.to == len(o.lines) || o.lines[h.to].indent < first.indent
	return o.Indented && len(o.Fillers) > 0 && isLast && first.under >= 0 && o.lines[first.under].reach < h.from
}

func (o *outline) span(h hole) Span { return Span{o.lines[h.from].First, o.lines[h.to-1].Last} }

func (o *outline) isOpenLine(h hole) bool { return h.to == h.from+1 && o.lines[h.from].isOpen }

func (o *outline) isMostOfFile(h hole) bool { return h.to-h.from > max(len(o.lines)/2, 1) }

// blanked returns a text that has the outline's offsets, with spaces in the holes.
func (o *outline) blanked(text string, holes ...hole) string {
	out := []byte(text)
	for _, h := range holes {
		first := o.lines[h.from]
		for at := first.start; at < o.lines[h.to-1].end; at++ {
			if o.text[at] > ' ' {
				out[at] = ' '
			}
		}
		if o.needsFiller(h) {
			copy(out[first.start+first.indent:first.end], o.Fillers[0])
		}
	}
	return string(out)
}
