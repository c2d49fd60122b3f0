package python

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (rules) Name(e *eval.Evaluator, from *eval.Unit, name string, _ facts.Mode) []eval.Meaning {
	if source := sourceOf(e, from); source != nil {
		// A stub's classes stand for those of its source, so that links reach the code.
		if found := boundIn(e, source, name); len(found) > 0 && found[0].Decl().Kind == facts.Class {
			return e.Follow(found, nil, 0)
		}
	}
	s := search{Evaluator: e, name: name}
	if found := s.in(from); len(found) > 0 {
		return found
	}
	if isBuiltin(name) {
		return preludeMember(e, name)
	}
	// Importing a submodule binds its name in its package.
	return s.orSubmodule(eval.FileModule(from))
}

func (rules) ModuleMember(e *eval.Evaluator, module *eval.Type, name string, _ facts.Mode) []eval.Meaning {
	if module.Node != nil {
		if !listed(preludeModules, module.Text) {
			if found := libraryMember(e, module.Text, name); len(found) > 0 {
				return found
			}
			return eval.Just(eval.Outside)
		}
		if name == "abc" || name == "futures" {
			return eval.Just(module)
		}
		return preludeMember(e, name)
	}
	s := search{Evaluator: e, name: name}
	u := module.Sym.Unit
	if u != nil {
		if found := s.withStub(u); len(found) > 0 {
			return found
		}
	}
	return s.orSubmodule(module)
}

// orSubmodule answers for a name that a module doesn't bind.
func (s *search) orSubmodule(module *eval.Type) []eval.Meaning {
	switch child := submodule(s.Evaluator, module, s.name); {
	case child != eval.Unknown:
		return eval.Just(child)
	case s.opaque != nil:
		return eval.Just(s.opaque)
	}
	return nil
}

func preludeMember(e *eval.Evaluator, name string) []eval.Meaning {
	if found := e.Builtin(name, 0); len(found) > 0 {
		return found
	}
	return eval.Just(eval.Outside)
}

// boundIn returns the declarations that hold a name when its module has run.
func boundIn(e *eval.Evaluator, u *eval.Unit, name string) []eval.Symbol {
	return slices.DeleteFunc(e.Named(u.Root(), name), func(s eval.Symbol) bool { return s.Decl().Is(superseded) })
}

// A search looks for a name in a module and in those that it imports with a star.
type search struct {
	*eval.Evaluator
	name    string
	visited map[*eval.Unit]bool
	opaque  *eval.Type // of a star import that can't be seen into
}

func (s *search) in(u *eval.Unit) []eval.Meaning {
	own, earlierStars := boundIn(s.Evaluator, u, s.name), 0
	if len(own) > 0 {
		last := own[len(own)-1].Decl()
		if found := s.Follow(own, nil, 0); !last.Is(beforeStar) && len(found) > 0 {
			return found
		}
		earlierStars = int(last.Flags >> starsBeforeShift)
	}
	var found []eval.Meaning
	stars := s.Named(u.Root(), "*")
	for _, star := range slices.Backward(stars[min(earlierStars, len(stars)):]) {
		if s.visited == nil {
			s.visited = map[*eval.Unit]bool{u: true}
		}
		before := len(found)
		for _, module := range s.Type(u, star.Decl().Type).Parts() {
			found = append(found, s.throughStar(module)...)
		}
		if len(found) > before && !star.Decl().Is(conditional) {
			return found
		}
	}
	return append(found, s.Follow(own, nil, 0)...)
}

func (s *search) throughStar(module *eval.Type) []eval.Meaning {
	u := module.Sym.Unit
	if u == nil {
		if module.Kind == eval.Module && module.Node != nil && !isBuiltin(s.name) {
			if found := s.Builtin(s.name, 0); module.Text == "typing" && len(found) > 0 {
				return found
			}
			if found := libraryMember(s.Evaluator, module.Text, s.name); len(found) > 0 && len(found[0].Syms) > 0 {
				return eval.NameOutside(found, module.Outside.Member(s.name))
			}
		}
		switch {
		case module.Node == nil:
			s.opaque = eval.Unknown
		case s.opaque == nil && !isBuiltin(s.name):
			s.opaque = eval.Outside.Named(module.Outside.Member(s.name))
		default:
			s.opaque = eval.Outside // any of several may have it
		}
		return nil
	}
	taken, inAll := starExports(s.Evaluator, u, s.name)
	if s.visited[u] || !taken || !s.Enter() {
		return nil
	}
	defer s.Leave()
	s.visited[u] = true
	found := s.withStub(u)
	if len(found) == 0 && inAll {
		if child := submodule(s.Evaluator, module, s.name); child != eval.Unknown {
			return eval.Just(child)
		}
	}
	return found
}

// withStub looks in a module as its importers do.
func (s *search) withStub(u *eval.Unit) []eval.Meaning {
	found := s.in(u)
	if stub := stubOf(s.Evaluator, u); stub != nil {
		return typedByStub(s.Evaluator, found, s.in(stub))
	}
	return found
}
