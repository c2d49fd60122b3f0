package ruby

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// An ancestor is one side of a module, or else a base that can't be seen into.
type ancestor struct {
	*module
	static bool
	opaque *eval.Type // Outside or Unknown
}

// ancestorsOf returns the order in which methods are found, on a module's instances
// or on the module itself. It leaves out Object, which ends every such order.
func (p *program) ancestorsOf(m *module, static bool) []ancestor {
	known := &m.ancestors[0]
	if static {
		known = &m.ancestors[1]
	}
	if *known != nil {
		return *known
	}
	*known = []ancestor{{module: m, static: static}} // what a cycle sees
	if !p.Enter() {
		return *known
	}
	defer p.Leave()
	inherited := p.inheritedBy(m, static)
	included := p.mixins(m, includeField, static)
	if static {
		included = slices.Concat(included, p.givenByHooks(m, classMethodsField))
	}
	// Including what a superclass has already changes nothing.
	included = slices.DeleteFunc(included, func(a ancestor) bool { return a.module != nil && slices.Contains(inherited, a) })
	prepended := p.mixins(m, prependField, static)
	if slices.ContainsFunc(p.members(m, prependField), func(field eval.Symbol) bool { return field.Decl().Is(byHook) }) {
		// The hook only includes them, so what the module has brought along stays where it is.
		prepended = slices.DeleteFunc(prepended, func(a ancestor) bool { return a.module != nil && slices.Contains(included, a) })
	}
	if !static {
		prepended = slices.Concat(p.givenByHooks(m, hookPrependField), prepended)
	}
	*known = p.distinct(slices.Concat(prepended, *known, included, inherited, p.optionalMixins(m, static)))
	return *known
}

// maxAncestors keeps a chain of any length from costing its square.
const maxAncestors = 256

func (p *program) tooMany(ancestors int) bool {
	return p.Exceeds(ancestors, maxAncestors, "ancestors of one class")
}

func (p *program) distinct(all []ancestor) (kept []ancestor) {
	for _, a := range all {
		if slices.Contains(kept, a) {
			continue
		} else if p.tooMany(len(kept) + 1) {
			return append(kept, ancestor{opaque: eval.Unknown})
		}
		kept = append(kept, a)
	}
	return kept
}

func (p *program) inheritedBy(m *module, static bool) []ancestor {
	if m.superclass == nil {
		m.superclass = new(eval.Symbol)
		for _, part := range m.parts {
			if fields := p.Named(part, superclassField); len(fields) > 0 {
				*m.superclass = fields[0]
				break
			}
		}
		if m.superclass.Unit == nil && m.inManyFiles {
			for _, field := range p.members(m, superclassField) {
				if p.Parent(field).Decl().Name != "" { // a patch knows no superclass
					*m.superclass = field
					break
				}
			}
		}
	}
	if m.superclass.Unit == nil {
		return nil
	}
	return p.ancestorsOfType(p.DeclaredType(*m.superclass), static)
}

func (p *program) ancestorsOfType(t *eval.Type, static bool) []ancestor {
	switch {
	case t.Kind == eval.External:
		return []ancestor{{opaque: eval.Outside}}
	case t.Kind == eval.Module:
		return []ancestor{{module: p.module(t.Text), static: static}}
	case t.Kind == eval.Meta && t.Args[0].Sym.Unit != nil:
		return p.ancestorsOf(p.moduleOf(t.Args[0].Sym), static)
	}
	return []ancestor{{opaque: eval.Unknown}}
}

// mixins returns the modules in the fields of a name, and their ancestors. A module
// comes before those mixed in earlier, unless one of them brought it along.
func (p *program) mixins(m *module, name string, static bool) []ancestor {
	return p.mixinsAmong(m, name, static, false)
}

// optionalMixins returns those of patches that the file is not known to load. Such a patch
// is often opt-in, as for tests, so it only supplies what the module otherwise lacks.
func (p *program) optionalMixins(m *module, static bool) []ancestor {
	return slices.Concat(p.mixinsAmong(m, prependField, static, true), p.mixinsAmong(m, includeField, static, true))
}

func (p *program) isOptional(m *module, field eval.Symbol) bool {
	return len(p.bodiesOf(m)) > len(m.parts) && p.Parent(field).Decl().Name == "" && p.nearness(field.Unit) < required
}

func (p *program) mixinsAmong(m *module, name string, static, optional bool) (order []ancestor) {
	fields := p.members(m, name)
	if p.tooMany(len(fields)) {
		return []ancestor{{opaque: eval.Unknown}}
	}
	for _, field := range fields {
		if field.Decl().Is(facts.Static) == static && p.isOptional(m, field) == optional && len(order) <= maxAncestors {
			added := slices.Clone(p.ancestorsOfType(p.DeclaredType(field), false))
			added = slices.DeleteFunc(added, func(a ancestor) bool { return a.module != nil && slices.Contains(order, a) })
			order = p.distinct(append(added, order...))
		}
	}
	return order
}

// givenByHooks returns the modules that the hooks of m's mixins give it, in the fields of a name.
func (p *program) givenByHooks(m *module, field string) (order []ancestor) {
	for _, mixin := range p.hooked(m, m, nil) {
		order = append(order, p.mixins(mixin, field, false)...)
		if field == classMethodsField && mixin.isConcern() {
			order = append(order, p.ancestorsOf(p.module(qualify(mixin.name, "ClassMethods")), false)...)
		}
	}
	return order
}

// hooked appends the modules whose hooks run on base when it includes m, or when it is m. A hook runs
// on the direct includer alone, but a concern passes on the concerns that it includes, and a hook may include more.
func (p *program) hooked(base, m *module, found []*module) []*module {
	for _, name := range [...]string{prependField, includeField} {
		fields := p.members(m, name)
		for _, field := range slices.Backward(fields[:min(len(fields), maxAncestors)]) {
			if field.Decl().Is(facts.Static) || p.isOptional(m, field) {
				continue
			}
			mixin := p.moduleNamedBy(p.DeclaredType(field))
			if mixin == nil || mixin == base || slices.Contains(found, mixin) || len(found) > maxAncestors {
				continue
			}
			if m == base || field.Decl().Is(byHook) || m.isConcern() && mixin.isConcern() {
				found = p.hooked(base, mixin, append(found, mixin))
			}
		}
	}
	return found
}

func (m *module) isConcern() bool {
	return slices.ContainsFunc(m.parts, func(part eval.Symbol) bool { return part.Decl().Is(concern) })
}

// moduleNamedBy returns the class or module of the tree that a constant's value is, or nil.
func (p *program) moduleNamedBy(t *eval.Type) *module {
	switch {
	case t.Kind == eval.Module:
		return p.module(t.Text)
	case t.Kind == eval.Meta && t.Args[0].Sym.Unit != nil:
		return p.moduleOf(t.Args[0].Sym)
	}
	return nil
}
