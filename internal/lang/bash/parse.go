package bash

// This file parses a script, and finds the text and the lines of its nodes.

import (
	"errors"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/compass-graph/compass/internal/lang/lowering"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// A script is a parsed text.
type script struct {
	mend.Result
	statements []*syntax.Stmt
	// starts holds the offset of each line. The parser's own count ends at line 262,143.
	starts []int
	// isTooDeep says that the parser met its own limit on nesting.
	isTooDeep bool
}

func parse(text string) (s script) {
	parser := syntax.NewParser()
	s.Result = mending.Parse(text, func(r mend.Request) (outcome mend.Outcome) {
		s.statements = nil
		for statement, err := range parser.StmtsSeq(strings.NewReader(r.Text)) {
			if err != nil { // the parser can't go on, so the rest of the text is the fault
				outcome.Faults = []mend.Span{{First: errorLine(r.Text, err), Last: strings.Count(r.Text, "\n") + 1}}
				s.isTooDeep = s.isTooDeep || strings.Contains(err.Error(), "nesting is deeper")
				break
			}
			s.statements = append(s.statements, statement)
		}
		return outcome
	})
	at := 0
	for line := range strings.Lines(s.Text) {
		s.starts, at = append(s.starts, at), at+len(line)
	}
	return s
}

func errorLine(text string, err error) int {
	var at syntax.Pos
	if fault, ok := errors.AsType[syntax.ParseError](err); ok {
		at = fault.Pos
	} else if fault, ok := errors.AsType[syntax.LangError](err); ok {
		at = fault.Pos
	}
	return 1 + strings.Count(text[:min(int(at.Offset()), len(text))], "\n")
}

func (s *script) line(at syntax.Pos) int {
	after, _ := slices.BinarySearch(s.starts, int(at.Offset())+1)
	return after
}

func (s *script) text(n syntax.Node) string { return s.between(n.Pos(), n.End()) }

func (s *script) between(from, to syntax.Pos) string {
	end := min(int(to.Offset()), len(s.Written))
	return s.Written[min(int(from.Offset()), end):end]
}

// maxIndent bounds the space that is looked through, so that cost stays in step with the text.
const maxIndent = 256

// docAbove returns the comments on the lines just above a node that starts its line.
func (s *script) docAbove(n syntax.Node) string {
	own := s.line(n.Pos()) - 1
	if before := s.Written[s.starts[own]:min(int(n.Pos().Offset()), len(s.Written))]; len(before) > maxIndent || strings.TrimSpace(before) != "" {
		return ""
	}
	first := own
	for first > 0 && strings.HasPrefix(strings.TrimLeft(s.Written[s.starts[first-1]:s.starts[first]], " \t"), "#") {
		first--
	}
	return lowering.DocIn(s.Written[s.starts[first]:s.starts[own]])
}
