package ecmascript

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// narrow returns what is left of t where a test holds, or fails. The test's
// operands are evaluated only if they can matter.
func (c *checker) narrow(t *eval.Type, test string, holds bool, arg func(int) *eval.Type) *eval.Type {
	whole := t
	if isOpen(t) {
		if bound := c.closed(t); bound.Kind == eval.Union {
			whole = bound
		}
	}
	isUnion := whole.Kind == eval.Union
	switch {
	case test == lower.OpEquals && whole.Kind == eval.Intersection: // as in (A | B) & Extra
		parts := slices.Clone(whole.Args)
		for i, part := range parts {
			if part.Kind == eval.Union {
				parts[i] = c.narrow(part, test, holds, arg)
			}
		}
		if slices.Equal(parts, whole.Args) {
			return t
		}
		return eval.IntersectionOf(parts...)
	case test == lower.OpInstanceof && (holds || isUnion):
		return c.narrowTo(whole, c.Instance(arg(0)), holds, true)
	case test == lower.OpGuard && (holds || isUnion):
		if guard := arg(0); isBuiltin(guard, lower.Guard) && len(guard.Args) == 2 && guard.Args[1].Text == arg(1).Text {
			return c.narrowTo(whole, guard.Args[0], holds, false)
		}
		return t
	case !isUnion:
		return t
	}
	operand := arg(0)
	return keep(whole, func(part *eval.Type) bool {
		v := maybe
		switch {
		case part.Kind == eval.KindUnknown:
		case test == lower.OpTypeof:
			v = c.hasTypeof(part, operand)
		case test == lower.OpIn && operand.Kind == eval.Literal:
			v = c.hasProperty(part, operand.Text)
		case test == lower.OpEquals:
			v = equals(c.MemberType(part, operand.Text), arg(1))
		case test == lower.OpTruthy:
			v = isTruthy(c.MemberType(part, operand.Text))
		case test == lower.OpAssigned:
			v = no
			for _, value := range operand.Parts() {
				v = max(v, c.assignable(value, part, 0))
			}
		}
		return v == maybe || (v == yes) == holds
	})
}

// keep filters a union. A test that would leave nothing has been misjudged, and leaves all.
func keep(t *eval.Type, wanted func(*eval.Type) bool) *eval.Type {
	kept := slices.DeleteFunc(slices.Clone(t.Parts()), func(part *eval.Type) bool { return !wanted(part) })
	if len(kept) == 0 || len(kept) == len(t.Parts()) {
		return t
	}
	return eval.UnionOf(kept...)
}

// narrowTo narrows t by whether it is of the type to. A class is tested by descent.
func (c *checker) narrowTo(t, to *eval.Type, holds, byDescent bool) *eval.Type {
	is := func(a, b *eval.Type) bool {
		if byDescent {
			return b.Kind == eval.Instance && c.AsInstanceOf(a, b.Sym) != nil
		}
		return b.Kind != eval.KindUnknown && c.assignable(a, b, 0) == yes
	}
	if !holds {
		return keep(t, func(part *eval.Type) bool {
			return !slices.ContainsFunc(to.Parts(), func(wanted *eval.Type) bool { return is(part, wanted) })
		})
	}
	if to.Kind == eval.KindUnknown || to.Kind == eval.External {
		return eval.IntersectionOf(t, to)
	}
	var kept []*eval.Type
	for _, wanted := range to.Parts() {
		for _, part := range t.Parts() {
			switch descends := wanted.Kind == eval.Instance && c.AsInstanceOf(part, wanted.Sym) != nil; {
			case descends:
				kept = append(kept, part)
			case part.Kind == eval.KindUnknown || part.Kind == eval.External || is(wanted, part):
				kept = append(kept, wanted)
			case is(part, wanted):
				kept = append(kept, part)
			}
		}
	}
	switch {
	case len(kept) > 0:
		return eval.UnionOf(kept...)
	case byDescent || t.Kind == eval.Union:
		return eval.IntersectionOf(to, t)
	}
	return eval.Distribute(to, func(wanted *eval.Type) *eval.Type { return eval.IntersectionOf(wanted, t) })
}

func (c *checker) hasTypeof(t, names *eval.Type) verdict {
	if t = c.closed(t); t.Kind == eval.Literal {
		t = t.Args[0]
	}
	name := "object"
	switch {
	case t.Kind == eval.KindUnknown || t.Kind == eval.External || t.Kind == eval.Intersection || t.Kind == eval.Union:
		return maybe
	case isBuiltin(t, "String"):
		name = "string"
	case isBuiltin(t, "Number"):
		name = "number"
	case isBuiltin(t, "Boolean"):
		name = "boolean"
	case isBuiltin(t, "Symbol"):
		name = "symbol"
	case isBuiltin(t, "BigInt"):
		name = "bigint"
	case isBuiltin(t, "Function") || len(c.Signatures(t, false)) > 0 || len(c.Signatures(t, true)) > 0:
		name = "function"
	}
	return equals(eval.LiteralOf(t, name), names)
}

func (c *checker) hasProperty(t *eval.Type, name string) verdict {
	found := c.Member(t, name, 0)
	switch {
	case len(found) == 0:
		return no
	case len(found[0].Syms) == 0 || found[0].Syms[0].Decl().Is(facts.MayBeAbsent):
		return maybe
	}
	return yes
}

// equals reports whether a value of type t is one of the literals in values.
func equals(t, values *eval.Type) verdict {
	isLiteral := func(part *eval.Type) bool { return part.Kind == eval.Literal }
	matches := 0
	for _, part := range slices.Concat(t.Parts(), values.Parts()) {
		if !isLiteral(part) {
			return maybe
		}
	}
	for _, part := range t.Parts() {
		if slices.ContainsFunc(values.Parts(), func(value *eval.Type) bool { return value.Text == part.Text }) {
			matches++
		}
	}
	switch matches {
	case 0:
		return no
	case len(t.Parts()):
		return yes
	}
	return maybe
}

func isTruthy(t *eval.Type) verdict {
	switch {
	case t == eval.Nothing:
		return no
	case t.Kind == eval.Literal && isBuiltin(t.Args[0], "Boolean"):
		return verdictOf(t.Text == "true")
	}
	return maybe
}
