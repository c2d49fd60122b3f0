package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// bindingMember and a number name a part of a value, as a structured binding takes it.
const bindingMember = "part "

func (rules) Member(e *eval.Evaluator, t, receiver *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	class := t
	if t.Kind == eval.Meta {
		class = t.Args[0]
	}
	if strings.HasPrefix(name, bindingMember) && class.Sym.Unit.IsPrelude() {
		name = map[string]string{bindingMember + "0": "first", bindingMember + "1": "second"}[name]
	}
	key := memberLookup{class.Sym, name, mode, t.Kind == eval.Meta, isMarked(receiver, constMark), nil}
	if len(class.Args) > 0 || class.Env != nil {
		key.generic = class
	}
	return eval.RememberIf(e, key, func() ([]eval.Meaning, bool) {
		found := e.InheritedMember(t, receiver, name, mode)
		if len(found) > 0 && isPastLimit(e, found[0].Syms) {
			return eval.Just(eval.Unknown), true
		}
		return refineMember(e, class, receiver, name, mode, found), isCrowd(found)
	})
}

type memberLookup struct {
	class                eval.Symbol
	name                 string
	mode                 facts.Mode
	isStatic, isConstant bool
	// generic is the class where it has type arguments.
	generic *eval.Type
}

// refineMember applies what C++ adds to the lookup of a member in a class and its bases.
func refineMember(e *eval.Evaluator, class, receiver *eval.Type, name string, mode facts.Mode, found []eval.Meaning) []eval.Meaning {
	if len(found) == 0 {
		if class.Sym.Unit.IsPrelude() && receiver.Kind != eval.Self {
			return eval.Just(eval.Outside) // the prelude is abridged
		}
		return inheritedName(e, class, name)
	}
	if len(found[0].Syms) == 0 {
		return append(inheritedName(e, class, name), found...)
	}
	isConstant := receiver.Kind == eval.Literal && receiver.Text == constMark
	switch first := found[0].Syms[0]; {
	case first.Decl().Kind.IsType() && first.Decl().Is(declaresOnly):
		found = keep(found, func(m eval.Meaning) bool { return len(m.Syms) > 0 && !m.Syms[0].Decl().Is(declaresOnly) })
		if definitions, _ := definitionsOf(e, first); len(found) == 0 {
			return e.Follow(definitions, nil, mode)
		}
	case first.Decl().Kind.IsType() && found[0].Env != nil && len(first.Decl().TypeParams) == 0:
		// A type inside a template keeps the template's arguments.
		inner := &eval.Type{Kind: eval.Instance, Sym: first, Env: found[0].Env}
		return []eval.Meaning{{Syms: found[0].Syms, Type: eval.MetaOf(e.Instance(eval.MetaOf(inner)))}}
	case first.Decl().Kind == facts.Field && isConstant:
		return []eval.Meaning{{Syms: found[0].Syms, Type: constant(e.TypeOf(found))}}
	case len(found[0].Syms) > 1 && first.Decl().Kind.IsCallable():
		return append(byConstness(e, found[0], isConstant), found[1:]...)
	}
	return found
}

// Linearize puts a shared base after all that derive from it, since their members hide its own.
func (r rules) Linearize(e *eval.Evaluator, bases []*eval.Type) []*eval.Type {
	if len(bases) < 2 {
		return r.Defaults.Linearize(e, bases)
	}
	var all []*eval.Type
	last := map[eval.Symbol]int{}
	for _, base := range bases {
		for _, ancestor := range e.Ancestors(base) {
			last[ancestor.Sym], all = len(all), append(all, ancestor)
		}
	}
	var order []*eval.Type
	for i, ancestor := range all {
		if last[ancestor.Sym] == i || ancestor.Kind != eval.Instance && !slices.Contains(order, ancestor) {
			order = append(order, ancestor)
		}
	}
	return order
}

// inheritedName finds a base by its own name, as Base::f does inside a class.
func inheritedName(e *eval.Evaluator, class *eval.Type, name string) []eval.Meaning {
	for _, ancestor := range e.Ancestors(class)[1:] {
		if ancestor.Kind == eval.Instance && ancestor.Sym.Decl().Name == name {
			return []eval.Meaning{{Syms: []eval.Symbol{ancestor.Sym}, Type: eval.MetaOf(ancestor)}}
		}
	}
	return nil
}

// byConstness puts first the overloads that suit the receiver, which then hide their twins.
func byConstness(e *eval.Evaluator, set eval.Meaning, isConstant bool) []eval.Meaning {
	var suited, others []eval.Meaning
	for _, s := range e.Signatures(e.TypeOf([]eval.Meaning{set}), false) {
		if m := (eval.Meaning{Syms: []eval.Symbol{s.Sym}, Env: s.Env}); s.Sym.Decl().Is(isConst) == isConstant {
			suited = append(suited, m)
		} else {
			others = append(others, m)
		}
	}
	return e.OverloadSet(slices.Concat(suited, others))
}

func constant(t *eval.Type) *eval.Type {
	return eval.Distribute(t, func(t *eval.Type) *eval.Type { return eval.LiteralOf(unmarked(t), constMark) })
}

// unmarked drops const and &&.
func unmarked(t *eval.Type) *eval.Type {
	for t.Kind == eval.Literal {
		t = t.Args[0]
	}
	return t
}

// pointee returns what a pointer points to, or nil.
func pointee(t *eval.Type) *eval.Type {
	if t = unmarked(t); isStandard(t, pointerType) && len(t.Args) == 1 {
		return t.Args[0]
	}
	return nil
}

func isStandard(t *eval.Type, name string) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && t.Sym.Decl().Name == name
}

func (rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	operator, args := u.Facts.Text(x), u.Facts.Args(x)
	switch operator {
	case opScope:
		return eval.Just(&eval.Type{Kind: eval.Module, Sym: e.Declared(u, u.Facts.Expr(x.X).Decl()), Text: opScope, Args: e.Types(u, args)})
	case opGlobal:
		return eval.Just(namespaceType(u, ""))
	case opNamespace:
		return eval.Just(namespaceType(u, textOf(u, x.X)))
	case opPrimitive:
		return eval.Just(eval.OutsideType(textOf(u, x.X)))
	case opThis:
		return eval.Just(this(e, e.Declared(u, u.Facts.Expr(x.X).Decl())))
	case opApplied:
		return eval.Just(resultOfOperator(e, u, x))
	case opUse, opLocals:
		return nil
	}
	return eval.Just(eval.Distribute(e.Type(u, x.X), func(t *eval.Type) *eval.Type {
		switch operator {
		case opArrow:
			return arrow(e, t)
		case opOperator:
			return resultOfMember(e, t, textOf(u, args[0]))
		case opSigned:
			if t = unmarked(t); isArithmetic(t) {
				return eval.OutsideType(promotedNumber(t.Text))
			}
		case opArithmetic:
			return arithmetic(unmarked(t), unmarked(e.Type(u, args[0])))
		}
		return unmarked(t)
	}))
}

func this(e *eval.Evaluator, s eval.Symbol) *eval.Type {
	if owner := ownerOf(e, s); owner.Kind == eval.Instance {
		return e.Instance(e.TypeOf(e.Builtin(pointerType, facts.AsType)), selfOf(e, owner.Sym, s.Decl().Is(isConst)))
	}
	return eval.Unknown
}

// maxArrows bounds a chain of operator->.
const maxArrows = 8

func arrow(e *eval.Evaluator, t *eval.Type) *eval.Type {
	for range maxArrows {
		if to := pointee(t); to != nil {
			return to
		}
		t = resultOfMember(e, t, "operator->")
	}
	return eval.Unknown
}

// resultOfMember calls an operator or a member of the iteration protocol, whose overloads agree.
func resultOfMember(e *eval.Evaluator, t *eval.Type, name string) *eval.Type {
	if to := pointee(t); to != nil {
		if name == "begin" {
			return t
		}
		return to
	}
	for _, s := range e.Signatures(e.MemberType(t, name), false) {
		if len(s.Params()) == 0 || name == "operator[]" {
			result := e.Substitute(e.Result(s), s.Env)
			if t.Kind == eval.Literal && t.Text == constMark && s.Sym.Unit.IsPrelude() && name == "operator[]" {
				return constant(result)
			}
			return result
		}
	}
	return eval.Unknown
}

func arithmetic(a, b *eval.Type) *eval.Type {
	switch {
	case pointee(a) != nil && isArithmetic(b), isStandard(a, "string"), isStandard(a, "iterator_of") && isArithmetic(b):
		return a
	case isStandard(b, "string"):
		return b
	case isArithmetic(a) && isArithmetic(b):
		return eval.OutsideType(commonNumber(a.Text, b.Text))
	}
	return eval.Unknown
}
