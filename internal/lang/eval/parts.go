package eval

// This file serves languages whose types are declared in several places; see
// Traits.InParts.

import "slices"

// PartsWithBases knows of no other part.
func (Defaults) PartsWithBases(*Evaluator, Symbol) []Symbol { return nil }

// SameType takes each declaration for a type of its own.
func (Defaults) SameType(*Evaluator, Symbol, Symbol) bool { return false }

// partsWithBases returns the further declarations of a type that add to its bases.
func (e *Evaluator) partsWithBases(s Symbol) []Symbol {
	if !e.traits.InParts {
		return nil
	}
	return e.parts.get(e, memoKey(s.Unit, 0, int32(s.ID)), func() []Symbol {
		return slices.DeleteFunc(s.Unit.Rules.PartsWithBases(e, s), func(part Symbol) bool { return part == s })
	})
}

// sameDeclaration reports whether two symbols are one, or parts of one type.
func (e *Evaluator) sameDeclaration(a, b Symbol) bool {
	if a == b || !e.traits.InParts || a.Unit == nil || b.Unit == nil || a.Decl().Name != b.Decl().Name {
		return a == b
	}
	return e.rules.SameType(e, a, b)
}

func (e *Evaluator) hasBases(s Symbol) bool {
	return len(s.Decl().Bases) > 0 || len(e.partsWithBases(s)) > 0
}

// AsPart returns an Instance as that of another part of its type.
func AsPart(t *Type, part Symbol) *Type {
	seen := *t
	seen.Sym = part
	return &seen
}
