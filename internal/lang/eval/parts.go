package eval

// This file serves languages whose types are declared in several places; see
// Traits.InParts.

import "slices"

// Parts knows of no other part.
func (Defaults) Parts(*Evaluator, Symbol) []Symbol { return nil }

// otherParts returns the further declarations of a type.
func (e *Evaluator) otherParts(s Symbol) []Symbol {
	if !e.traits.InParts {
		return nil
	}
	return e.parts.get(e, memoKey(s.Unit, 0, int32(s.ID)), func() []Symbol {
		return slices.DeleteFunc(slices.Clone(s.Unit.Rules.Parts(e, s)), func(part Symbol) bool { return part == s })
	})
}

// PartsOf returns an Instance, and then the same as each other part of its type declares it.
func (e *Evaluator) PartsOf(t *Type) []*Type {
	parts := []*Type{t}
	for _, part := range e.otherParts(t.Sym) {
		parts = append(parts, asPart(t, part))
	}
	return parts
}

// sameDeclaration reports whether two symbols are one, or parts of one type.
func (e *Evaluator) sameDeclaration(a, b Symbol) bool {
	if a == b || !e.traits.InParts || a.Unit == nil || b.Unit == nil || a.Decl().Name != b.Decl().Name {
		return a == b
	}
	return slices.Contains(e.otherParts(a), b)
}

func (e *Evaluator) hasBases(s Symbol) bool {
	return len(s.Decl().Bases) > 0 || slices.ContainsFunc(e.otherParts(s), func(part Symbol) bool { return len(part.Decl().Bases) > 0 })
}

// asPart returns an Instance as that of another part of its type.
func asPart(t *Type, part Symbol) *Type {
	seen := *t
	seen.Sym = part
	return &seen
}
