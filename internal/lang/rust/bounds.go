package rust

// This file serves the types that are known only by their traits: type parameters,
// Self in a trait, dyn and impl types, and associated types of those.
//
// Iterator<Item = T> is the Intersection of the trait and a binding. A binding and
// a projection that can't be reduced yet are both Deferred.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	projectionMark = "::"
	bindingMark    = "="
)

func isTrait(t *eval.Type) bool { return t.Kind == eval.Instance && t.Sym.Decl().Kind == facts.Trait }

func isProjection(t *eval.Type) bool {
	return t.Kind == eval.Deferred && strings.HasPrefix(t.Text, projectionMark)
}

func bindingName(t *eval.Type) (string, bool) {
	if t.Kind != eval.Deferred {
		return "", false
	}
	return strings.CutPrefix(t.Text, bindingMark)
}

func isAbstract(t *eval.Type) bool {
	return t.Kind == eval.Param || t.Kind == eval.Self || t.Kind == eval.Intersection || isTrait(t) || isProjection(t)
}

// A gathering is the bounds of a type so far. They are the answer to a bound that
// speaks of the type itself, as in `trait A: Into<Self::B>`.
type gathering struct {
	of     *eval.Type
	bounds []*eval.Type
}

// boundsOf returns all that is said of an abstract type: traits and their supertraits,
// bindings, and what lies outside the tree or is unknown.
func (r *resolver) boundsOf(t *eval.Type) []*eval.Type {
	if !isAbstract(t) {
		return nil
	}
	for _, g := range r.gathering {
		if g.of.Same(t) {
			return g.bounds
		}
	}
	g := &gathering{of: t}
	r.gathering = append(r.gathering, g)
	defer func() { r.gathering = r.gathering[:len(r.gathering)-1] }()
	var add func(*eval.Type)
	add = func(part *eval.Type) {
		if !r.Enter() {
			return
		}
		defer r.Leave()
		switch {
		case part.Kind == eval.Intersection || part.Kind == eval.Union:
			for _, inner := range part.Args {
				add(inner)
			}
		case part.Kind == eval.Self || part.Kind == eval.Param && part.Sym.Decl().Type != facts.None:
			add(r.Widen(part))
		case isProjection(part):
			if inner := r.projectionBounds(part); inner != nil {
				add(inner)
			}
		case part.Kind == eval.Param:
		case !isTrait(part):
			g.bounds = append(g.bounds, part)
		case !slices.ContainsFunc(g.bounds, func(known *eval.Type) bool { return known.Sym == part.Sym }):
			if g.bounds = append(g.bounds, part); part.Sym.Decl().Type != facts.None {
				add(r.Substitute(r.declared(part.Sym), r.EnvOf(part, t)))
			}
		}
	}
	add(t)
	return g.bounds
}

// projectionBounds returns what the trait of a projection says of it, or nil.
func (r *resolver) projectionBounds(t *eval.Type) *eval.Type {
	if t.Sym.Unit == nil {
		return nil
	}
	items := r.itemsOf(t.Sym, t.Text[len(projectionMark):])
	if len(items) == 0 || items[0].Decl().Type == facts.None {
		return nil
	}
	base, trait := t.Args[0], eval.InstanceOf(t.Sym)
	for _, bound := range r.boundsOf(base) {
		if isTrait(bound) && bound.Sym == t.Sym {
			trait = bound
		}
	}
	return r.Substitute(r.declared(items[0]), r.EnvOf(trait, base))
}

// maxDerefs bounds a chain of Deref targets.
const maxDerefs = 8

// project returns an associated type of t, or of what t points to. The trait may be none.
func (r *resolver) project(t *eval.Type, name string, trait eval.Symbol) *eval.Type {
	if t.Kind == eval.Union {
		return eval.Distribute(t, func(part *eval.Type) *eval.Type { return r.project(part, name, trait) })
	}
	for step, target := 0, t; target != nil && step < maxDerefs; step, target = step+1, r.deref(target) {
		if found := r.associatedType(target, name, trait); found != nil {
			return found
		}
	}
	if t.Kind == eval.Param || t.Kind == eval.Self || isProjection(t) {
		return eval.DeferredOf(projectionMark+name, trait, t)
	}
	return eval.Unknown
}

type projection struct {
	of   *eval.Type
	name string
}

// associatedType returns nil where t has none of that name.
func (r *resolver) associatedType(t *eval.Type, name string, trait eval.Symbol) *eval.Type {
	if isGap(t) || !r.Enter() {
		return eval.Unknown
	}
	defer r.Leave()
	bounds := r.boundsOf(t)
	for _, bound := range bounds {
		if bindsName, ok := bindingName(bound); ok && bindsName == name {
			return bound.Args[0]
		}
	}
	for _, bound := range bounds {
		if isTrait(bound) && len(r.itemsOf(bound.Sym, name)) > 0 {
			return eval.DeferredOf(projectionMark+name, bound.Sym, t)
		}
	}
	// A blanket impl may have a bound that asks for the very type that it supplies.
	if slices.ContainsFunc(r.projecting, func(p projection) bool { return p.name == name && p.of.Same(t) }) {
		return nil
	}
	r.projecting = append(r.projecting, projection{t, name})
	defer func() { r.projecting = r.projecting[:len(r.projecting)-1] }()
	var found *eval.Type
	for _, heads := range [...][]string{r.headsOf(t), {anyType}} {
		for _, c := range r.implItems(t, heads, query{name: name, mode: facts.AsType}) {
			value := r.Substitute(r.declared(c.item), r.env(c.instantiation))
			if trait.Unit != nil && namesTrait(r.traitOf(c.impl), trait) {
				return value
			} else if found == nil && (heads[0] != anyType || trait.Unit == nil) {
				found = value
			}
		}
	}
	return found
}

// deref returns the Deref target of a type, or nil.
func (r *resolver) deref(t *eval.Type) *eval.Type {
	if t.Kind != eval.Instance && !isAbstract(t) {
		return nil
	}
	trait := r.standard("Deref")
	if isAbstract(t) {
		if r.implements(t, trait, maxBoundDepth) != yes {
			return nil
		}
		return r.associatedType(t, "Target", trait)
	}
	for _, c := range r.implItems(t, r.headsOf(t), query{name: "Target", mode: facts.AsType}) {
		if namesTrait(r.traitOf(c.impl), trait) {
			return r.Substitute(r.declared(c.item), r.env(c.instantiation))
		}
	}
	return nil
}
