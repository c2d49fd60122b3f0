package rust

// This file says what a scope can see: private items, and the methods of traits.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// isVisible reports whether an item of a module or a block can be named from a scope.
func (r *resolver) isVisible(item, home, from eval.Symbol) bool {
	switch d := item.Decl(); {
	case from == home || d.Visibility == facts.Public || item.Unit.IsPrelude():
		return true
	case d.Is(toParent):
		return slices.ContainsFunc(r.parentModules(r.moduleAround(home)), func(parent eval.Symbol) bool { return r.isWithin(from, parent) })
	case d.Is(toPath):
		_, path := r.Inferred(item)
		return slices.ContainsFunc(r.Type(item.Unit, path).Parts(), func(module *eval.Type) bool {
			return module.Sym.Unit == nil || r.isWithin(from, module.Sym)
		})
	case d.Visibility == facts.Internal:
		ours, theirs := r.crateRoot(from.Unit).Root(), r.crateRoot(home.Unit).Root()
		return ours == theirs || r.isWithin(home, ours) || r.isWithin(from, theirs)
	}
	return r.isWithin(from, home)
}

// isAccessible is isVisible for a field or an item of an impl. The scope may be none.
func (r *resolver) isAccessible(member, from eval.Symbol) bool {
	return from.Unit == nil || member.Decl().Visibility == facts.Public || r.isVisible(member, r.moduleAround(member), from)
}

// isWithin reports whether a scope lies in a module, in any crate that includes it.
func (r *resolver) isWithin(scope, module eval.Symbol) bool {
	level := []eval.Symbol{r.moduleAround(scope)}
	for depth := 0; len(level) > 0 && depth < maxModuleDepth; depth++ {
		if slices.Contains(level, module) {
			return true
		}
		var above []eval.Symbol
		for _, inner := range level {
			if !r.step() {
				return false
			}
			above = append(above, r.parentModules(inner)...)
		}
		level = above
	}
	return false
}

// inScope says whether a trait's methods can be called from a scope, which may be none.
func (r *resolver) inScope(trait *eval.Type, scope eval.Symbol) verdict {
	name, isOutside := outsideTraitName(trait)
	if scope.Unit == nil || isOutside && needsNoImport(name) || !isOutside && !isTrait(trait) {
		return yes
	}
	// Crates pass each other's traits on, so one from outside is known only by its name.
	isSame := func(t *eval.Type) bool {
		if other, ok := outsideTraitName(t); ok {
			return isOutside && other == name
		}
		return namesTrait(t, trait.Sym)
	}
	meansIt := func(m eval.Meaning) bool {
		if isDeclared(m) {
			return isSame(eval.InstanceOf(m.Syms[0]))
		}
		return isSame(r.Instance(m.Type))
	}
	if !isOutside {
		name = trait.Sym.Decl().Name
	}
	names, found := append(slices.Clip(r.namesOf(name)), "_"), no
	for ; ; scope = r.Parent(scope) {
		if scope = r.host(scope); scope == trait.Sym || scope.Decl().Is(isImpl) && len(scope.Decl().Bases) > 0 && slices.ContainsFunc(r.traitOf(scope).Parts(), isSame) {
			return yes
		} else if scope.ID != facts.Root && scope.Decl().Kind != facts.Namespace {
			continue
		}
		for _, name := range names { // a trait counts even where its name is hidden
			s := search{resolver: r, name: name, mode: facts.AsType}
			if slices.ContainsFunc(s.declaredIn(scope), meansIt) || slices.ContainsFunc(s.throughGlobs(scope), meansIt) {
				return yes
			} else if isOutside && (s.doubtful || len(s.outside) > 0) {
				found = maybe
			}
		}
		if isModuleScope(scope) {
			return found
		}
	}
}

func outsideTraitName(t *eval.Type) (string, bool) {
	if isTrait(t) && t.Sym.Unit.IsPrelude() {
		return t.Sym.Decl().Name, true
	}
	return t.Text, t.Kind == eval.External && t.Text != ""
}

// needsNoImport also holds for the trait that the prelude makes up for the methods of several crates.
func needsNoImport(trait string) bool { return isImplicit(trait) || trait == "WithContext" }
