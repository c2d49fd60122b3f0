package python

// This file follows self and super() out of a class, into the classes that use it. In a mixin they reach the
// classes beside it, in the order of each class that combines them.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// ruleMixin is the evidence of a call that reaches its target only in a class that combines the two.
const ruleMixin = "mixin"

// maxHeirs is the most subclasses of one class that are looked at.
const maxHeirs = 400

// A family is what the tree's subclasses of a class add to it.
type family struct {
	heirs []eval.Symbol
	// orders holds the method resolution order of each heir that has several bases.
	orders [][]*eval.Type
	// beside lists the other classes in those orders, but for the ancestors of the class itself.
	beside []eval.Symbol
}

func familyOf(e *eval.Evaluator, class eval.Symbol) *family {
	return eval.Remember(e, class, func() *family {
		f := &family{heirs: heirsOf(e, class)}
		seen := map[eval.Symbol]bool{}
		for _, heir := range f.heirs {
			seen[heir] = true
		}
		for _, ancestor := range e.Ancestors(eval.InstanceOf(class)) {
			seen[ancestor.Sym] = true
		}
		for _, heir := range f.heirs {
			if len(heir.Decl().Bases) < 2 {
				continue
			}
			order := e.Ancestors(eval.InstanceOf(heir))
			f.orders = append(f.orders, order)
			for _, other := range order {
				if other.Kind == eval.Instance && !seen[other.Sym] && !other.Sym.Unit.IsPrelude() {
					seen[other.Sym], f.beside = true, append(f.beside, other.Sym)
				}
			}
		}
		return f
	})
}

func heirsOf(e *eval.Evaluator, class eval.Symbol) []eval.Symbol {
	all := []eval.Symbol{class}
	for i := 0; i < len(all); i++ {
		for _, s := range offered(e, keySubclass+all[i].Decl().Name, class.Unit) {
			isBase := func(base *eval.Type) bool { return base.Sym == all[i] }
			if len(all) <= maxHeirs && !slices.Contains(all, s) && slices.ContainsFunc(e.Bases(s), isBase) {
				all = append(all, s)
			}
		}
	}
	return all[1:]
}

func declaring(e *eval.Evaluator, classes []eval.Symbol, name string) []eval.Symbol {
	var found []eval.Symbol
	for _, class := range classes {
		if len(e.Named(class, name)) > 0 {
			found = append(found, class)
		}
	}
	return found
}

// firstIn returns the first class of an order that declares a name, unless one that can't be seen into comes before it.
func firstIn(e *eval.Evaluator, order []*eval.Type, name string) (class eval.Symbol) {
	for _, t := range order {
		if t.Kind != eval.Instance {
			break
		}
		if len(e.Named(t.Sym, name)) > 0 {
			return t.Sym
		}
		if isAbridged(t.Sym) {
			break
		}
	}
	return class
}

// siblingsWith returns the classes beside a class in which self.name or super().name ends, for some heir.
func siblingsWith(e *eval.Evaluator, class eval.Symbol, name string, viaSuper bool) (reached []eval.Symbol) {
	f := familyOf(e, class)
	candidates := declaring(e, f.beside, name)
	for i := 0; i < len(f.orders) && len(reached) < len(candidates); i++ {
		order := f.orders[i]
		if viaSuper {
			order = order[slices.IndexFunc(order, func(t *eval.Type) bool { return t.Sym == class })+1:]
		}
		if first := firstIn(e, order, name); slices.Contains(candidates, first) && !slices.Contains(reached, first) {
			reached = append(reached, first)
		}
	}
	return reached
}

// heirsMember looks up a member of self that its class and the ancestors lack.
func heirsMember(e *eval.Evaluator, class eval.Symbol, name string) (found []eval.Meaning) {
	holders := append(declaring(e, familyOf(e, class).heirs, name), siblingsWith(e, class, name, false)...)
	// A call of a method stands for the calls of its overrides.
	var topmost []eval.Symbol
	for _, holder := range holders {
		if !slices.ContainsFunc(e.Ancestors(eval.InstanceOf(holder))[1:], func(t *eval.Type) bool { return slices.Contains(holders, t.Sym) }) {
			topmost = append(topmost, holder)
		}
	}
	if len(topmost) == 0 || len(topmost) > maxAlternatives {
		return nil
	}
	for _, holder := range topmost {
		found = append(found, e.Member(eval.InstanceOf(holder), name, 0)...)
	}
	return append(found, eval.Meaning{Type: eval.Unknown}) // a class outside the tree may use it too
}

// siblingsCalled returns the methods beside a class that a callee on self or super() reaches, other than the
// ones that the class's own order gives and their overrides.
func siblingsCalled(e *eval.Evaluator, callee expr) (methods []eval.Symbol) {
	own := e.Own()
	x := own.Facts.Expr(callee)
	if x.Op != facts.OpMember {
		return nil
	}
	receiver, name := e.Type(own, x.X), own.Facts.Text(x)
	if receiver.Kind == eval.Meta {
		receiver = receiver.Args[0]
	}
	viaSuper := receiver.Kind == eval.Super
	if !viaSuper && receiver.Kind != eval.Self || receiver.Sym.Unit != own {
		return nil
	}
	known := e.Meanings(own, callee)
	for _, sibling := range siblingsWith(e, receiver.Sym, name, viaSuper) {
		if !viaSuper && slices.ContainsFunc(known, func(m eval.Meaning) bool {
			return inTree([]eval.Meaning{m}) && e.AsInstanceOf(eval.InstanceOf(sibling), e.Parent(m.Syms[0])) != nil
		}) {
			continue
		}
		methods = append(methods, methodsAmong(e.Member(eval.InstanceOf(sibling), name, 0))...)
	}
	return methods
}

// methodsAmong returns the methods of the tree that a lookup found.
func methodsAmong(found []eval.Meaning) (methods []eval.Symbol) {
	for i, m := range found {
		if inTree(found[i:]) && m.Syms[0].Decl().Kind.IsCallable() && !m.Syms[0].Decl().Is(facts.Getter) {
			methods = append(methods, m.Syms[0])
		}
	}
	return methods
}
