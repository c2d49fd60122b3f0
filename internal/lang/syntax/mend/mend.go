// Package mend finds a text that a parser can read, where it can't read a file as it stands.
//
// A parser's own recovery is not enough. After a half-typed "if (x) {", every later function
// is valid code inside the broken one, so the parser reports the end of the file and the graph
// credits all later calls to one function. The author's indentation still shows what was meant.
//
// A file that parses costs one parse and nothing else. For any other, [Language.Parse] takes
// these steps, and stops at the first that leaves no error:
//
//  1. Remove the markers of a merge conflict (conflict.go).
//  2. Rewrite valid syntax that the grammar lacks, by the language's table (rewrite.go).
//  3. Blank one line that leaves a bracket or a quote open.
//  4. Cut the file into statements by brackets and indentation (outline.go) and parse them apart
//     (search.go). Try the language's guesses on those that fail (guess.go), and blank the rest.
//
// Every line keeps its number. The result depends on the text alone: the last good parse of a
// file is history, which a clean build doesn't have. The outline only proposes cuts, and the
// parser judges them, so a lexer that is slightly wrong makes a hole larger and nothing worse.
package mend

import (
	"slices"
	"strings"
)

// All the parses of one text may together do this much work. A unit is about one step or one
// allocation of a parser. Each of 1,152 real Python and TypeScript files took less than a
// quarter of it.
const (
	workPerByte = 64
	workPerFile = 1 << 20
)

// WorkLimit returns the work that may be spent on a text.
func WorkLimit(text string) int64 { return workPerFile + workPerByte*int64(len(text)) }

// A Language is what this package must know of one. It does no work before a parse fails.
type Language struct {
	// Literals are the strings and comments. Where several open at one place, the first wins.
	Literals []Literal
	// Heredoc is the operator that starts a here document, if there is one.
	Heredoc string
	// Indented says that lines can form a block by their indentation, with no bracket around them.
	Indented bool
	// Fillers do nothing, and stand in a block that may not be empty. The first is a statement,
	// and any others are for special blocks.
	Fillers []string
	// Continuers are the words, beyond the usual ones such as "else", by which a line continues
	// the statement above it. They are separated by spaces.
	Continuers string
	// Decorator starts a line that belongs to the declaration below it. If it is a word, as C++'s
	// "template" is, so do all the lines up to a semicolon or a body.
	Decorator string
	// Preamble is what a piece from the middle of a file needs in front, in order to parse.
	Preamble string
	// Visible blanks what a preprocessor hides from the parser. It is nil for most languages.
	Visible func(text string) string
	// Rewrites turn valid syntax that the grammar lacks into syntax that it has.
	Rewrites []Rewrite
	// Guesses are rewrites that may be wrong, and that keep every offset. They are tried only on a
	// statement that doesn't parse, and kept only if it then does.
	Guesses []Rewrite
	// Misread holds texts that may stand in syntax which the grammar lacks, and yet gives no error for.
	// A file that has one is rewritten even if it parses.
	Misread []string

	rewrites, guesses table
}

// A Span is a range of lines, from 1, with both ends included.
type Span struct{ First, Last int }

// A Request asks for one parse.
type Request struct {
	Text string
	// Recover asks the parser to go on after an error. Otherwise it may stop there.
	Recover bool
	// Limit is the work past which the parser gives up.
	Limit int64
}

// An Outcome says how a parse went.
type Outcome struct {
	// Faults are the pieces that did not parse, in order.
	Faults []Span
	// Stopped says that the parser did not reach the end: it met an error, or its limit.
	Stopped bool
	Work    int64
}

func (o Outcome) isClean() bool { return !o.Stopped && len(o.Faults) == 0 }

// A Parser parses a text, and keeps the tree until it is called again.
type Parser func(Request) Outcome

// A Result describes the text that the Parser was given last.
type Result struct {
	// Text is what was parsed. Written has the same offsets, and the author's own words where
	// Text has a rewrite.
	Text, Written string
	// ErrorLine is the first line of the first broken piece, or 0 for a valid file.
	ErrorLine int
	// IsConflict says that ErrorLine holds the marker of a merge conflict.
	IsConflict bool
}

// Message returns the diagnostic for ErrorLine.
func (r Result) Message() string {
	if r.IsConflict {
		return "syntax error: merge conflict"
	}
	return "syntax error"
}

// A mender holds one file while it is mended.
type mender struct {
	*Language
	Result
	parser Parser
	// left is the work that remains, of which reserve is kept for the last parse.
	left, reserve int64
}

// Parse calls the parser until it has read as much of the source as it can. The tree of its
// last call is the one to use.
func (l *Language) Parse(source string, parser Parser) Result {
	m := l.start(source, parser)
	// Markers go first, since some grammars read them as operators.
	texts, line := l.withoutConflicts(source)
	m.ErrorLine, m.IsConflict = line, line != 0
	for _, text := range texts {
		if m.read(text) {
			return m.Result
		}
	}
	if !m.blankSuspect(texts[len(texts)-1]) {
		m.blankBroken()
	}
	return m.Result
}

// ParseValid is Parse for a text that is of no use unless it is valid, and so only tries the
// rewrites. After an error there may be no tree.
func (l *Language) ParseValid(source string, parser Parser) Result {
	m := l.start(source, parser)
	if !m.read(source) {
		m.blame(1)
	}
	return m.Result
}

func (l *Language) start(source string, parser Parser) *mender {
	return &mender{Language: l, parser: parser, left: WorkLimit(source)}
}

// read parses a text as it stands, and then rewritten. It reports whether that is the end of it:
// one of the two parses, or no work is left.
func (m *mender) read(text string) bool {
	m.Text, m.Written = text, text
	first := m.parse(text, false)
	if m.left <= 0 {
		if len(first.Faults) > 0 {
			m.blame(first.Faults[0].First)
		}
		return true
	}
	if m.reserve == 0 {
		m.reserve = m.left / 2
	}
	if !first.isClean() {
		return m.rewrite() && m.passes(m.Text)
	}
	mayBeMisread := slices.ContainsFunc(m.Misread, func(sign string) bool { return strings.Contains(text, sign) })
	if mayBeMisread && m.rewrite() && !m.passes(m.Text) {
		m.Text, m.Written, m.reserve = text, text, 0
		m.parse(text, true)
	}
	return true
}

// A Reading is a Language's Parse or ParseValid.
type Reading func(source string, parser Parser) Result

// overhead is the work of starting a parser.
const overhead = 200

func (m *mender) parse(text string, recover bool) Outcome {
	outcome := m.parser(Request{text, recover, max(m.left-m.reserve, 0)})
	m.left -= overhead + max(outcome.Work, int64(len(text)))
	return outcome
}

func (m *mender) isSpent() bool { return m.left <= m.reserve }

// passes reports whether a text parses with no error.
func (m *mender) passes(text string) bool { return !m.isSpent() && m.parse(text, false).isClean() }

// blankSuspect reports whether a text reads without one line that leaves something open. It
// starts from before the rewrites, which such a line can mislead.
func (m *mender) blankSuspect(text string) bool {
	failed, tried := m.Result, map[int]bool{}
	for _, wary := range [...]bool{true, false} {
		o := m.newOutline(text, wary)
		for _, i := range o.loneSuspects() {
			line := o.lines[i].First
			if tried[line] || m.isSpent() {
				continue
			}
			tried[line] = true
			if m.read(o.blanked(text, hole{i, i + 1})) {
				m.blame(line)
				return true
			}
		}
	}
	m.Result = failed
	return false
}

// blankBroken removes the pieces that keep the rest from parsing, and makes the last parse.
func (m *mender) blankBroken() {
	o := m.outline(m.Text)
	holes, guesses := (&search{mender: m, outline: o}).run()
	m.Text = apply(m.Text, guesses, true)

	// The parser's own recovery keeps more of a piece than blanking does, such as a function whose
	// header it can't read. So only a line that leaves something open goes at once. Any other piece
	// stays, unless its errors spread to the code around it.
	var open, kept []hole
	var spans []Span
	for _, h := range holes {
		if o.isOpenLine(h) {
			open = append(open, h)
		} else {
			kept, spans = append(kept, h), append(spans, o.span(h))
		}
	}
	m.blank(o, open...)
	m.reserve = min(m.reserve, m.left) / 3 // for a second try, since recovery may take all that it is given
	if len(kept) == 0 {
		m.reserve = 0
	}
	outcome := m.parse(m.Text, true)
	m.reserve = 0
	if kept = slices.DeleteFunc(kept, o.isMostOfFile); len(kept) > 0 && (outcome.Stopped || !areWithin(outcome.Faults, spans)) {
		outcome = m.blankIfBetter(o, kept, outcome)
	}
	if len(outcome.Faults) > 0 {
		m.blame(outcome.Faults[0].First)
	}
}

// blankIfBetter blanks some holes if that loses fewer lines than the last parse did. The blanked
// lines are lost too: a block after a macro such as Try has an error of one line, and its calls are sound.
func (m *mender) blankIfBetter(o *outline, holes []hole, last Outcome) Outcome {
	if m.left < 2*last.Work && !last.Stopped {
		return last // there would be no way back
	}
	blanked := m.parse(o.blanked(m.Text, holes...), true)
	lost := faultyLines(blanked)
	for _, h := range holes {
		lost += o.span(h).Last - o.span(h).First + 1
	}
	if last.Stopped || !blanked.Stopped && lost < faultyLines(last) {
		m.blank(o, holes...)
		return blanked
	}
	return m.parse(m.Text, true)
}

func faultyLines(o Outcome) (count int) {
	for _, fault := range o.Faults {
		count += fault.Last - fault.First + 1
	}
	return count
}

// blank takes holes that are in order.
func (m *mender) blank(o *outline, holes ...hole) {
	if len(holes) > 0 {
		m.Text, m.Written = o.blanked(m.Text, holes...), o.blanked(m.Written, holes...)
		m.blame(o.span(holes[0]).First)
	}
}

// blame records the line of an error, unless an earlier one is known.
func (m *mender) blame(line int) {
	if m.ErrorLine == 0 || line < m.ErrorLine {
		m.ErrorLine, m.IsConflict = line, false
	}
}

// areWithin reports whether each fault lies in one of the spans. Both are in order.
func areWithin(faults, spans []Span) bool {
	for _, fault := range faults {
		for len(spans) > 0 && spans[0].Last < fault.Last {
			spans = spans[1:]
		}
		if len(spans) == 0 || fault.First < spans[0].First {
			return false
		}
	}
	return true
}
