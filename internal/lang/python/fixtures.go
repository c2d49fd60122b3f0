package python

import (
	"path"

	"github.com/compass-graph/compass/internal/lang/eval"
)

// fixtureNamed returns the fixture that pytest takes for a parameter: the one of
// that name in the same module, or in the nearest conftest.py that has one.
func fixtureNamed(e *eval.Evaluator, from *eval.Unit, name string) []eval.Meaning {
	u := from
	for folder := path.Dir(from.Path); ; folder = path.Join(folder, "..") {
		if u != nil {
			s := search{Evaluator: e, name: name}
			if found := s.in(u); len(found) > 0 && len(found[0].Syms) > 0 && found[0].Syms[0].Decl().Is(fixture) {
				return found
			}
		}
		if folder == aboveRoot {
			return nil
		}
		u = e.File(path.Join(folder, "conftest.py"))
	}
}

// yielded returns what t yields if it is a generator, and otherwise t.
func yielded(e *eval.Evaluator, t *eval.Type) *eval.Type {
	if t.Kind != eval.Instance || !t.Sym.Unit.IsPrelude() {
		return t
	}
	for _, class := range [...]string{"Iterator", "AsyncIterator"} {
		if iterator := e.AsInstanceOf(t, builtinInstance(e, class).Sym); iterator != nil && len(iterator.Args) == 1 {
			return iterator.Args[0]
		}
	}
	return t
}
