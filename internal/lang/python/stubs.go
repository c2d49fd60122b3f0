package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Where a .pyi stands beside a .py, links go to the source and types come from the stub.

// stubOf returns the stub beside a source, or nil.
func stubOf(e *eval.Evaluator, source *eval.Unit) *eval.Unit {
	if !strings.HasSuffix(source.Path, ".py") {
		return nil
	}
	return eval.Remember(e, source, func() *eval.Unit { return e.File(source.Path + "i") })
}

// sourceOf returns the source beside a stub, or nil.
func sourceOf(e *eval.Evaluator, stub *eval.Unit) *eval.Unit {
	if !strings.HasSuffix(stub.Path, ".pyi") {
		return nil
	}
	return e.File(strings.TrimSuffix(stub.Path, "i"))
}

// typedByStub gives what a source declares the type that its stub does.
func typedByStub(e *eval.Evaluator, inSource, inStub []eval.Meaning) []eval.Meaning {
	if len(inSource) == 0 || len(inStub) == 0 {
		return append(inSource, inStub...)
	}
	typed := slices.Clone(inSource)
	for i, m := range typed {
		switch {
		case len(m.Syms) == 0 && m.Type.Kind != eval.Module:
			return inStub
		case len(m.Syms) > 0 && !m.Syms[0].Decl().Kind.IsType():
			typed[i].Type = e.TypeOf(inStub)
		}
	}
	return typed
}

// stubMember looks a name up in the stub of a top-level class.
func stubMember(e *eval.Evaluator, class eval.Symbol, receiver *eval.Type, name string) []eval.Meaning {
	stub := stubOf(e, class.Unit)
	if stub == nil || class.Decl().Parent != facts.Root {
		return nil
	}
	for _, twin := range boundIn(e, stub, class.Decl().Name) {
		if twin.Decl().Kind == facts.Class {
			return e.Follow(e.Named(twin, name), e.EnvOf(eval.InstanceOf(twin), receiver), 0)
		}
	}
	return nil
}
