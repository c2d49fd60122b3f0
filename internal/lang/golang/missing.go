package golang

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

var _ eval.Doubts = rules{}

// A name that some file of the folder declares is never absent, whatever its
// build constraint: which constraints go together is the project's business.

func (r rules) MissingName(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) eval.Outcome {
	if len(r.Name(e, from, name, mode)) > 0 || len(e.Offered(sourceOf(from).members, name)) > 0 {
		return eval.Unfollowed
	}
	return eval.Absent
}

func (r rules) MissingMember(e *eval.Evaluator, t *eval.Type, name string, _ facts.Mode) eval.Outcome {
	if t.Kind == eval.Module {
		if !isInTree(t) || len(r.ModuleMember(e, t, name, 0)) > 0 || len(e.Offered(membersOf(t.Text), name)) > 0 {
			return eval.Unfollowed
		}
		return eval.Absent
	}
	if t.Kind == eval.Meta {
		t = t.Args[0]
	}
	s := selection{Evaluator: e, name: name, next: []*eval.Type{t}}
	for len(s.found) == 0 && len(s.next) > 0 {
		level := s.next
		s.next = nil
		for _, embedded := range level {
			s.search(embedded, true)
		}
	}
	hasTwin := func(of eval.Symbol) bool {
		return of.Unit != nil && len(e.Offered(sourceOf(of.Unit).methodsOf(of.Decl().Name), name)) > 0
	}
	if len(s.found) > 0 || s.opaque != nil || s.partial || slices.ContainsFunc(append(s.seen, t.Sym), hasTwin) {
		return eval.Unfollowed
	}
	return eval.Absent
}
