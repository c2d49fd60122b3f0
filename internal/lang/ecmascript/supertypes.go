package ecmascript

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// namedConstructor returns the interface that a value to be extended has, alone or
// first in an intersection, or nil.
func namedConstructor(t *eval.Type) *eval.Type {
	if t.Kind == eval.Intersection {
		t = t.Args[0]
	}
	if t.Kind != eval.Instance || t.Sym.Decl().Name == "" {
		return nil
	}
	return t
}

// namedBase returns the type that names what a class extends. Of several, it takes
// the last class, which is the one that mixins were applied to.
func namedBase(t *eval.Type) []eval.Meaning {
	if t.Kind == eval.Instance {
		return []eval.Meaning{{Syms: []eval.Symbol{t.Sym}}}
	}
	if t.Kind == eval.Intersection {
		for _, part := range slices.Backward(t.Args) {
			if part.Kind == eval.Instance && part.Sym.Decl().Kind == facts.Class && part.Sym.NodeID() != "" {
				return namedBase(part)
			}
		}
	}
	return eval.Just(eval.Unknown)
}

// Finish links the methods of object literals to those of the types expected of them.
func (rules) Finish(e *eval.Evaluator) {
	u := e.Own()
	for i := range u.Facts.Decls {
		if d := &u.Facts.Decls[i]; d.Name == lower.FulfilsMember && d.Kind == facts.Field {
			method := e.Declared(u, d.Parent)
			e.Budgeted(int(method.Decl().Line), func() { linkFulfilled(e, method, e.Type(u, d.Type)) })
		}
	}
}

func linkFulfilled(e *eval.Evaluator, method eval.Symbol, expected *eval.Type) {
	if method.NodeID() == "" {
		return
	}
	var targets []string
	for _, m := range e.Member(expected, method.Decl().Name, 0) {
		if len(m.Syms) == 0 {
			continue
		}
		// A method of another literal is expected only because a type was inferred from it.
		s := m.Syms[len(m.Syms)-1]
		if d := s.Decl(); d.Kind == facts.Method && s.NodeID() != "" && !slices.Contains(targets, s.NodeID()) &&
			(d.Is(facts.Abstract) || e.Parent(s).Decl().Kind == facts.Class) {
			targets = append(targets, s.NodeID())
		}
	}
	link := graphdoc.Link{Source: method.NodeID(), Relation: graphdoc.Overrides, Confidence: graphdoc.Extracted}
	if len(targets) > 1 {
		link.Confidence = graphdoc.Ambiguous
	}
	for _, link.Target = range targets {
		e.Link(link, int(method.Decl().Line))
	}
}
