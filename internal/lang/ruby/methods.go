package ruby

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// method finds one on an instance of a class, or on the class itself.
func (p *program) method(class eval.Symbol, static bool, receiver *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	m := p.moduleOf(class)
	declared := class // which may be only a patch
	if len(m.parts) > 0 {
		declared = m.parts[0]
	}
	ancestors := p.ancestorsOf(m, static)
	if mode&pastOwn != 0 {
		ancestors = ancestors[slices.Index(ancestors, ancestor{module: m, static: static})+1:]
	}
	found, opaque := p.methodAmong(ancestors, receiver, name)
	if len(found) > 0 {
		return found
	}
	if static && name == "new" && mode&pastOwn == 0 && declared.Decl().Kind == facts.Class {
		return []eval.Meaning{{Syms: []eval.Symbol{declared}, Type: receiver}}
	}
	if found = p.describedMethod(m, static, receiver, name); len(found) > 0 {
		return found
	}
	if mode&unqualified != 0 {
		found = p.topMethod(class.Unit, name)
	}
	if len(found) == 0 && mode&pastOwn == 0 {
		found = p.objectMethod(receiver, name, static)
	}
	switch {
	case len(found) > 0:
		return doubted(found, opaque != nil)
	case opaque != nil:
		return eval.Just(opaque)
	case !static && declared.Decl().Kind == facts.Trait:
		return eval.Just(eval.Unknown) // whoever includes the module may have it
	case mode&pastOwn != 0:
		return eval.Just(eval.Outside) // Object's, or Class's
	}
	return nil
}

// methodAmong returns the first that it finds, and what hides any ancestor before that.
func (p *program) methodAmong(ancestors []ancestor, receiver *eval.Type, name string) (found []eval.Meaning, opaque *eval.Type) {
	for _, a := range ancestors {
		if a.module != nil {
			if found := p.ownMethods(a, receiver, name); len(found) > 0 {
				return doubted(found, opaque != nil), opaque
			}
		}
		// The prelude leaves out most of what a built-in class has.
		if a.module != nil && len(a.parts) > 0 && a.parts[0].Unit.IsPrelude() && a.name != "Object" && a.name != "Kernel" {
			a.opaque = eval.Outside
		}
		if a.opaque != nil && opaque != eval.Unknown {
			opaque = a.opaque
		}
	}
	return nil, opaque
}

// doubted says, of a method of the tree, that an unseen one may come before it.
func doubted(found []eval.Meaning, inDoubt bool) []eval.Meaning {
	if !inDoubt || !isInTree(found) || found[len(found)-1].Type == eval.Unknown {
		return found
	}
	return append(slices.Clip(found), eval.Meaning{Type: eval.Unknown})
}

func isInTree(found []eval.Meaning) bool {
	return len(found) > 0 && len(found[0].Syms) > 0 && !found[0].Syms[0].Unit.IsPrelude()
}

func (p *program) ownMethods(a ancestor, receiver *eval.Type, name string) []eval.Meaning {
	return p.meanings(p.definitions(a, name), func(s eval.Symbol) *eval.Env { return p.envOf(s, receiver) })
}

// envOf gives a member's "self" its receiver.
func (p *program) envOf(member eval.Symbol, receiver *eval.Type) *eval.Env {
	if member.Decl().Is(facts.Static) {
		receiver = p.Instance(receiver)
	}
	return p.EnvOf(eval.InstanceOf(p.Parent(member)), receiver)
}

// objectMethod finds one that every object has, or every class.
func (p *program) objectMethod(receiver *eval.Type, name string, static bool) []eval.Meaning {
	roots := []string{"Class", "Module", "Object", "Kernel"}
	if !static {
		roots = roots[2:]
	}
	for _, root := range roots {
		if found, _ := p.methodAmong(p.ancestorsOf(p.module(root), false), receiver, name); len(found) > 0 {
			return found
		}
	}
	return nil
}

// topMethod finds one that a loaded file defines at its top level, or that a file includes there.
func (p *program) topMethod(from *eval.Unit, name string) []eval.Meaning {
	chosen := eval.Remember(p.Evaluator, function{from, name}, func() choice {
		return p.nearest(slices.DeleteFunc(p.OfferedBy(append(slices.Clip(p.likeliest(functions(), name)), from.Path), functions(), name), func(s eval.Symbol) bool {
			return s.Unit != from && p.nearness(s.Unit) < required
		}))
	})
	if len(chosen.rivals) > 0 {
		return p.meanings(chosen, nil)
	}
	found, _ := p.methodAmong(p.mixins(p.moduleOf(from.Root()), includeField, false), eval.Unknown, name)
	return found
}

// A function is a top-level method's name, as one file uses it.
type function struct {
	from *eval.Unit
	name string
}

// methodOfEither finds one for a block that may run on a class or on an instance.
func (p *program) methodOfEither(class eval.Symbol, instance *eval.Type, name string) []eval.Meaning {
	onInstance := p.method(class, false, instance, name, unqualified)
	onClass := p.method(class, true, eval.MetaOf(instance), name, unqualified)
	switch {
	case isInTree(onInstance) && isInTree(onClass) && onInstance[0].Syms[0] != onClass[0].Syms[0]:
		return slices.Concat(onInstance, onClass)
	case isInTree(onClass) || len(onInstance) == 0 || onInstance[0].Type == eval.Unknown && len(onClass) > 0:
		return doubted(onClass, true)
	}
	return doubted(onInstance, true)
}

// variable returns whatever a module and its ancestors assign to an instance variable.
func (p *program) variable(m *module, static bool, receiver *eval.Type, name string) []eval.Meaning {
	var declared []eval.Symbol
	var values []*eval.Type
	ancestors := p.ancestorsOf(m, static)
	for _, a := range ancestors {
		if a.module == nil {
			continue
		}
		fields := p.members(a.module, name)
		if p.Exceeds(len(fields), eval.MaxCandidates, "bodies that assign one instance variable") {
			return eval.Just(eval.Unknown)
		}
		for _, field := range fields {
			if field.Decl().Is(facts.Static) == a.static {
				declared = append(declared, field)
				values = append(values, p.TypeOfSymbol(field, p.envOf(field, receiver)))
			}
		}
	}
	if len(values) == 0 {
		return eval.Just(eval.Unknown)
	}
	return []eval.Meaning{{Syms: declared, Type: eval.UnionOf(values...)}}
}
