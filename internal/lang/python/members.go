package python

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (rules) Member(e *eval.Evaluator, t, receiver *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	onClass := t.Kind == eval.Meta
	if onClass {
		t, receiver = t.Args[0], e.Instance(receiver)
	}
	found := attribute(e, t, receiver, name)
	if onClass && mode&implicitly != 0 && inTree(found) {
		found = nil // it serves the instances. The prelude gives an Enum its metaclass's.
	}
	isDeclared := len(found) > 0 && len(found[0].Syms) > 0
	if !onClass && !inTree(found) {
		if supplied := suppliedMember(e, t, receiver, name, isDeclared); supplied != nil {
			return supplied
		}
	}
	isSelf := receiver.Kind == eval.Self && receiver.Sym == t.Sym && !t.Sym.Unit.IsPrelude()
	if isDeclared {
		if isSelf {
			found = filledIn(e, found, receiver)
		}
		if onClass {
			return boundManagers(e, found, receiver)
		}
		return described(e, found, t)
	}
	if onClass {
		if metaclass := attribute(e, t, receiver, metaclassField); len(metaclass) > 0 && len(metaclass[0].Syms) > 0 {
			return e.Member(e.TypeOf(metaclass[:1]), name, 0)
		}
	} else if len(found) == 0 && !isSpecial(name) {
		if hook := attribute(e, t, receiver, "__getattr__"); len(hook) > 0 {
			return eval.Just(resultOf(e, e.TypeOf(hook)))
		}
	}
	if len(found) == 0 && isSelf && mode&implicitly == 0 {
		return heirsMember(e, t.Sym, name)
	}
	return found
}

// attribute looks along the method resolution order. A class that can't be seen
// into may have the name too, which makes a later find uncertain.
func attribute(e *eval.Evaluator, t, receiver *eval.Type, name string) (found []eval.Meaning) {
	var opaque *eval.Type
	builtin, abridged := false, false
	for _, class := range e.Ancestors(t) {
		if class.Kind != eval.Instance {
			if opaque != eval.Unknown {
				opaque = eval.Unknown
				if class.Kind == eval.External {
					opaque = eval.Outside
				}
			}
			continue
		}
		var own []eval.Meaning
		if declared := e.Named(class.Sym, name); len(declared) > 0 {
			own = e.Follow(declared, e.EnvOf(class, receiver), 0)
		}
		if own = typedByStub(e, own, stubMember(e, class.Sym, receiver, name)); len(own) == 0 {
			builtin = builtin || class.Sym.Unit.IsPrelude() && mayHave(class.Sym.Decl(), name)
			abridged = abridged || isAbridged(class.Sym)
			continue
		}
		// Assigning to self.x declares nothing: x may be a base's property or typed field.
		if len(own[0].Syms) > 0 && own[0].Type == nil {
			d := own[0].Syms[0].Decl()
			if d.Is(onInstance) && d.Type == facts.None {
				found = append(found, own...)
				continue
			}
			if (d.Is(facts.Getter) || d.Kind == facts.Field && d.Type != facts.None) && class.Sym.Unit.Library() == "" {
				found = nil
			}
		}
		if found = append(found, own...); opaque != nil && class.Sym.Unit.Library() == "" || abridged && inTree(own) {
			found = append(found, eval.Meaning{Type: eval.Unknown})
		}
		return found
	}
	switch {
	case len(found) > 0:
	case opaque != nil:
		return eval.Just(opaque)
	case builtin:
		return eval.Just(eval.Outside)
	}
	return found
}

// mayHave reports whether a class of the prelude may have a member that is not declared there.
func mayHave(class *facts.Decl, name string) bool {
	if class.Is(facts.Abstract) || isSpecial(name) || name == metaclassField {
		return false
	}
	return !class.Is(plainData) || listed(builtinMembers, name)
}

// described replaces the type of a field that holds a descriptor by what reading it gives.
func described(e *eval.Evaluator, found []eval.Meaning, owner *eval.Type) []eval.Meaning {
	for i, m := range found {
		if len(m.Syms) == 0 || !m.Syms[0].Decl().Is(mayDescribe) {
			continue
		}
		declared := e.TypeOf(found[i : i+1])
		held := declared
		if m.Syms[0].Decl().Kind == facts.Method {
			held = decoratedObject(e, m.Syms[0])
		}
		if held == nil || held.Kind != eval.Instance {
			continue
		}
		get := attribute(e, held, held, "__get__")
		switch {
		case len(get) == 0 || len(get[0].Syms) == 0:
		case held == declared:
			found[i].Type = resultOf(e, e.TypeOf(get), owner)
		case len(e.Signatures(held, false)) == 0 && len(m.Syms[0].Decl().Params) == 0:
			// A descriptor that wraps a method and can't be called is a kind of property.
			found[i].Type = eval.UnionOf(resultOf(e, declared), declared)
		}
	}
	return found
}

// decoratedObject returns the object that a function's decorators replace it with, or nil.
func decoratedObject(e *eval.Evaluator, function eval.Symbol) *eval.Type {
	if !function.Decl().Is(mayDescribe) {
		return nil
	}
	_, decorated := e.Inferred(function)
	if t := e.Type(function.Unit, decorated); t.Kind == eval.Instance {
		return t
	}
	return nil
}

// resultOf returns what calling t gives, by the first signature that these leading arguments fit.
func resultOf(e *eval.Evaluator, t *eval.Type, arguments ...*eval.Type) *eval.Type {
	return eval.Distribute(t, func(callee *eval.Type) *eval.Type {
		signatures := e.Signatures(callee, false)
		if len(signatures) == 0 {
			return eval.Unknown
		}
		chosen := signatures[max(0, slices.IndexFunc(signatures, func(s eval.Signature) bool {
			for i, argument := range arguments {
				if wanted := e.ParamType(s, i, ""); wanted != nil && !e.MayFit(argument, wanted) {
					return false
				}
			}
			return true
		}))]
		return e.Substitute(e.Result(chosen), e.Bind(chosen, nil))
	})
}

// Linearize is the C3 merge. Where the bases allow no order, as they may when some
// can't be told apart, it goes on with the first that is left.
func (rules) Linearize(e *eval.Evaluator, bases []*eval.Type) []*eval.Type {
	if len(bases) == 1 {
		return e.Ancestors(bases[0])
	}
	var lists [][]*eval.Type
	for _, base := range bases {
		lists = append(lists, e.Ancestors(base))
	}
	lists = append(lists, slices.Clone(bases))
	var order []*eval.Type
	for len(lists) > 0 && len(bases) > 0 {
		if !e.Enter() {
			return append(order, eval.Unknown)
		}
		e.Leave()
		next := lists[0][0]
		for _, list := range lists {
			if !slices.ContainsFunc(lists, func(other []*eval.Type) bool { return slices.ContainsFunc(other[1:], sameClass(list[0])) }) {
				next = list[0]
				break
			}
		}
		order = append(order, next)
		for i := range lists {
			lists[i] = slices.DeleteFunc(lists[i], sameClass(next))
		}
		lists = slices.DeleteFunc(lists, func(list []*eval.Type) bool { return len(list) == 0 })
	}
	return order
}

func sameClass(a *eval.Type) func(*eval.Type) bool {
	return func(b *eval.Type) bool { return a.Kind == b.Kind && a.Sym == b.Sym }
}
