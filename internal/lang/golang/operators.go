package golang

import (
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (r rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	operator, args := u.Facts.Text(x), u.Facts.Args(x)
	if operator == opIfGeneric || operator == opIfVariable {
		return filter(e.Meanings(u, x.X), func(m eval.Meaning) bool {
			return len(m.Syms) == 0 || (m.Syms[0].Decl().Kind == facts.Variable) == (operator == opIfVariable)
		})
	}
	if operator == opIfMethod {
		methods := filter(e.Meanings(u, x.X), func(m eval.Meaning) bool { return len(m.Syms) > 0 && m.Syms[0].Decl().Kind == facts.Method })
		if len(methods) > 0 {
			return methods
		}
		return e.Meanings(u, args[0])
	}
	t := e.Type(u, x.X)
	switch operator {
	case opKey, opItem:
		t = r.element(e, t, operator)
	case opIndex:
		t = eval.Distribute(t, func(t *eval.Type) *eval.Type {
			if t.Kind == eval.Function || t.Kind == eval.Meta {
				return e.Instantiate(t, e.Types(u, args))
			}
			return r.element(e, t, opItem)
		})
	case opEither:
		if t.Kind == eval.KindUnknown || t.Kind == eval.External { // it may be an untyped constant
			if other := e.Type(u, args[0]); other != eval.Unknown {
				t = other
			}
		}
	case opOperand:
		t = eval.Distribute(t, func(t *eval.Type) *eval.Type {
			if t.Kind == eval.Meta {
				return e.Instance(t)
			}
			return t
		})
	case opLiteralKey:
		for _, twin := range t.Parts() {
			if containerName(r.core(e, twin)) != "" {
				return e.Meanings(u, args[0])
			}
		}
		return nil
	case opTypeParams:
		t = eval.Distribute(t, func(t *eval.Type) *eval.Type {
			if t.Kind != eval.Meta || t.Args[0].Kind != eval.Instance {
				return eval.Unknown
			}
			generic := t.Args[0].Sym
			return eval.TupleOf(e.Types(generic.Unit, generic.Decl().TypeParams)...)
		})
	}
	return eval.Just(t)
}

// maxDefinitions bounds a chain of `type A B`. Only a cycle, which Go forbids, comes near it.
const maxDefinitions = 32

// core follows definitions and constraints as far as they go, or to a union of twins.
func (r rules) core(e *eval.Evaluator, t *eval.Type) *eval.Type {
	for range maxDefinitions {
		next := r.Apparent(e, t)
		if t.Kind == eval.Param {
			next = e.Widen(t)
		}
		if next == nil {
			return t
		}
		t = next
	}
	return eval.Unknown
}

// containerName says which of the built-in containers t is, if any.
func containerName(t *eval.Type) string {
	if t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && len(t.Args) > 0 {
		switch name := t.Sym.Decl().Name; name {
		case sliceType, mapType, channelType:
			return name
		}
	}
	return ""
}

// element returns the type of a range's first variable (opKey) or second (opItem).
func (r rules) element(e *eval.Evaluator, ranged *eval.Type, which string) *eval.Type {
	if !e.Enter() {
		return eval.Unknown
	}
	defer e.Leave()
	t := r.core(e, ranged)
	switch container := containerName(t); {
	case t.Kind == eval.Union:
		return eval.Distribute(t, func(twin *eval.Type) *eval.Type { return r.element(e, twin, which) })
	case t.Kind == eval.External:
		return eval.Outside
	case t.Kind == eval.Function:
		index := 0
		if which == opItem {
			index = 1
		}
		return parameter(e, parameter(e, t, 0), index)
	case container == sliceType && which == opKey:
		return eval.Unknown
	case container != "" && which == opKey:
		return t.Args[0]
	case container != "":
		return t.Args[len(t.Args)-1]
	case t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && t.Sym.Decl().Name != "string" && which == opKey:
		return ranged // a range over an integer counts in the integer's type
	}
	return eval.Unknown
}

func parameter(e *eval.Evaluator, function *eval.Type, index int) *eval.Type {
	for _, s := range e.Signatures(function, false) {
		if t := e.ParamType(s, index, ""); t != nil {
			return e.Substitute(t, s.Env)
		}
	}
	return eval.Unknown
}
