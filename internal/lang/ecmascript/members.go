package ecmascript

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (rules) Member(e *eval.Evaluator, t, receiver *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	c, instance := checkerOf(e), t
	if t.Kind == eval.Meta {
		if instance = t.Args[0]; name == "prototype" {
			return eval.Just(instance)
		}
	}
	if isBuiltin(t, lower.Component) || isBuiltin(t, lower.Template) {
		return c.instanceMember(t, name)
	}
	if instance.Sym.Decl().Is(lower.Mapped) {
		return c.mappedMember(instance, name)
	}
	found := e.InheritedMember(t, receiver, name, mode)
	if len(found) == 0 && isPiniaStore(t) {
		found = c.storeMember(t, name)
	}
	if isDeclared(found) {
		return c.inheritedInstead(t, name, found)
	}
	isSignature := name == lower.CallMember || name == lower.NewMember || name == lower.Constructor
	if isSignature || !c.begin(instance.Sym, name) {
		return found
	}
	defer c.end()
	for _, ancestor := range e.Ancestors(instance) {
		if ancestor.Kind != eval.Instance {
			continue
		}
		if lent := c.lentMember(ancestor, t.Kind == eval.Meta, name, mode); isDeclared(lent) {
			return lent
		} else if len(found) == 0 {
			found = lent
		}
	}
	if len(found) == 0 && t.Kind == eval.Instance && mode == 0 && name != lower.IndexMember && !isBuiltin(t, "Array") && !isBuiltin(t, "String") {
		if indexed := e.InheritedMember(t, receiver, lower.IndexMember, 0); len(indexed) > 0 {
			return eval.Just(e.TypeOf(indexed))
		}
	}
	if len(found) == 0 && slices.ContainsFunc(e.Ancestors(instance), isOfLibrary) {
		return eval.Just(eval.Outside)
	}
	return found
}

// inheritedInstead prefers a base's member to one that a method merely assigns to.
func (c *checker) inheritedInstead(t *eval.Type, name string, found []eval.Meaning) []eval.Meaning {
	if len(found[0].Syms) == 0 || !found[0].Syms[0].Decl().Is(lower.Assigned) || t.Kind != eval.Instance {
		return found
	}
	if own := c.TypeOf(found); own != eval.Unknown && own != eval.Nothing {
		return found
	}
	for _, ancestor := range slices.Backward(c.Ancestors(t)[1:]) {
		if ancestor.Kind == eval.Instance {
			if inherited := c.InheritedMember(ancestor, t, name, 0); isDeclared(inherited) {
				return inherited
			}
		}
	}
	return found
}

// lentMember looks for a member that a type has without declaring it.
func (c *checker) lentMember(t *eval.Type, static bool, name string, mode facts.Mode) (found []eval.Meaning) {
	d := t.Sym.Decl()
	switch {
	case d.Is(lower.Mapped) && !static:
		return c.mappedMember(t, name)
	case t.Sym.Unit.IsPrelude() && d.Name != "" && !static:
		return c.augmentation(t, name)
	case d.Name != "" && !static:
		found = c.mergedMember(t, name)
	}
	if len(found) > 0 || !d.Is(lower.Spreads) {
		return found
	}
	for _, s := range slices.Backward(c.Named(t.Sym, lower.SpreadMember)) {
		if s.Decl().Is(facts.Static) != static {
			continue
		}
		if lent := c.Member(c.TypeOfSymbol(s, c.EnvOf(t, nil)), name, mode); isDeclared(lent) {
			return lent
		} else if len(lent) > 0 {
			found = lent
		}
	}
	return found
}

// augmentation looks for a member that the project adds to a built-in interface.
func (c *checker) augmentation(t *eval.Type, name string) []eval.Meaning {
	for _, m := range c.global(c.Own(), t.Sym.Decl().Name, facts.AsType) {
		for _, s := range m.Syms {
			if s.Decl().Kind != facts.Interface {
				continue
			}
			if found := c.InheritedMember(eval.InstanceOf(s, t.Args...), t, name, 0); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

// mergedMember looks for a member in the other parts of a type that `declare module` blocks add to.
func (c *checker) mergedMember(t *eval.Type, name string) []eval.Meaning {
	additions := c.Offered(partSpace(), t.Sym.Decl().Name)
	whole := t.Sym
	if slices.Contains(additions, t.Sym) {
		whole = c.addedTo(t.Sym)
	}
	if whole.Unit == nil {
		return nil
	}
	in := func(part eval.Symbol) []eval.Meaning {
		return c.InheritedMember(eval.InstanceOf(part, t.Args...), t, name, 0)
	}
	if whole != t.Sym {
		if found := in(whole); isDeclared(found) {
			return found
		}
	}
	for _, part := range additions {
		if part != t.Sym && c.addedTo(part) == whole {
			if found := in(part); isDeclared(found) {
				return found
			}
		}
	}
	return nil
}

// addedTo returns the type of the tree that an interface in a `declare module` block adds to, if any.
func (c *checker) addedTo(part eval.Symbol) eval.Symbol {
	specifier := strings.TrimPrefix(c.Parent(part).Decl().Name, lower.ModulePrefix)
	if module := (rules{}).Module(c.Evaluator, part.Unit, specifier, 0).Sym.Unit; module != nil {
		if found := c.exported(module, part.Decl().Name, facts.AsType); len(found) > 0 && len(found[0].Syms) > 0 {
			return found[0].Syms[0]
		}
	}
	return eval.Symbol{}
}

func (rules) Apparent(e *eval.Evaluator, t *eval.Type) *eval.Type {
	c := checkerOf(e)
	switch t.Kind {
	case eval.Tuple:
		return c.builtin("Array", eval.UnionOf(t.Args...))
	case eval.Function, eval.Overloads, eval.Meta:
		return c.builtin("Function")
	case eval.Instance:
		if !isBuiltin(t, "Object") {
			return c.builtin("Object")
		}
	case eval.Deferred:
		return c.constraint(t)
	}
	return nil
}
