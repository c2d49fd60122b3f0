package rust

// This file finds methods and associated items in the compiler's order: for a type
// and then for each of its Deref targets, its bounds and inherent impls before its traits.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A query is the lookup of an associated item.
type query struct {
	name     string
	mode     facts.Mode
	isMethod bool
	// form, unless it is empty, is the only way of taking self that counts.
	form selfForm
	// scope, which may be none, is the caller: traits must be visible from it.
	scope eval.Symbol
	// trait is the one that the path names, or nil.
	trait *eval.Type
	// args and expected are expressions of unit. A receiver is the first argument.
	unit     *eval.Unit
	args     []facts.ExprID
	expected facts.ExprID
}

// admits reports whether an item can be the one that is asked for.
func (q *query) admits(item eval.Symbol) bool {
	d := item.Decl()
	switch {
	case q.isMethod:
		return d.Is(takesSelf) && len(d.Params) == len(q.args) && (q.form == "" || q.form == formOf(item))
	case q.mode&amongTypes != 0:
		return d.Kind == facts.Type
	}
	return d.Kind == facts.Constant || d.Kind == facts.Method && (len(q.args) == 0 || len(d.Params) == len(q.args))
}

// A candidate is an item of an impl or, where the impl lacks it, that of its trait.
type candidate struct {
	application
	item eval.Symbol
	// trait is set for an item of a trait, in the impl's generic form.
	trait *eval.Type
}

func (r *resolver) method(receiver *eval.Type, q query) []eval.Meaning {
	return eachPart(receiver, func(t *eval.Type) []eval.Meaning {
		isOutside, isBoxed, isHidden := true, false, false
		for step := 0; t != nil && step < maxDerefs; step, t = step+1, r.deref(t) {
			if isGap(t) {
				return eval.Just(eval.Unknown)
			} else if t.Kind == eval.Union {
				return r.throughUnion(t, q)
			}
			switch found := r.methodOf(t, q); {
			case isHidden && isOfTree(found):
				return eval.Just(eval.Outside)
			case isBoxed && len(found) > 0:
				return r.throughBox(found)
			case len(found) > 0:
				return found
			}
			// The prelude may describe a type's own method on its target, as it does Vec's as_slice.
			isBoxed, isHidden = isStandard(t, "Box"), isHidden || ownForm(t, q.name) != ""
			if q.name == "project" && t.Kind == eval.Instance && t.Sym.Decl().Is(isPinned) {
				return r.pinProjection(t)
			}
			isOutside = isOutside && r.hasOnlyOutsideItems(t)
		}
		return nothingFound(isOutside)
	})
}

// pinProjection is the method that pin-project generates, whose result has the struct's fields.
func (r *resolver) pinProjection(t *eval.Type) []eval.Meaning {
	trait := r.standard("PinProject")
	return []eval.Meaning{{Syms: r.Named(trait, "project"), Env: r.EnvOf(eval.InstanceOf(trait), marked(t, projected))}}
}

func (r *resolver) throughUnion(t *eval.Type, q query) []eval.Meaning {
	if !r.Enter() {
		return eval.Just(eval.Unknown)
	}
	defer r.Leave()
	return r.method(t, q)
}

// nothingFound is outside the tree only where no macro of the tree can have supplied the item.
func nothingFound(isOutside bool) []eval.Meaning {
	if isOutside {
		return eval.Just(eval.Outside)
	}
	return eval.Just(eval.Unknown)
}

func (r *resolver) hasOnlyOutsideItems(t *eval.Type) bool {
	if isAbstract(t) {
		return !slices.Contains(r.boundsOf(t), eval.Unknown)
	}
	return t.Kind != eval.Instance || t.Sym.Unit.IsPrelude()
}

// pathMember looks up Qualifier::name.
func (r *resolver) pathMember(qualifier *eval.Type, q query) []eval.Meaning {
	return eachPart(qualifier, func(named *eval.Type) []eval.Meaning {
		t := r.Instance(named)
		if isOutsideModule(named) && (isCapitalized(named.Text) || isPrimitive(named.Text)) {
			t = eval.OutsideType(named.Text)
		} else if named.Kind == eval.Module {
			return r.Member(named, q.name, q.mode)
		}
		return eachPart(t, func(t *eval.Type) []eval.Meaning { return r.typeMember(t, q) })
	})
}

func (r *resolver) typeMember(t *eval.Type, q query) []eval.Meaning {
	if t.Kind == eval.Instance && t.Sym.Decl().Kind == facts.Enum && q.trait == nil {
		if found := r.variant(t.Sym, q.name); len(found) > 0 {
			return found
		}
	}
	switch {
	case isGap(t):
		return eval.Just(eval.Unknown)
	case q.mode&amongTypes != 0 && t.Kind == eval.External:
		return eval.Just(eval.Outside)
	case q.mode&amongTypes != 0:
		var trait eval.Symbol
		if q.trait != nil && isTrait(q.trait) {
			trait = q.trait.Sym
		}
		return eval.Just(eval.MetaOf(r.project(t, q.name, trait)))
	case isTrait(t) && q.trait == nil:
		if items := r.itemsOf(t.Sym, q.name); len(items) > 0 {
			return r.throughTrait(t, items[0], q)
		}
	}
	if found := r.associated(t, q); isOfTree(found) && q.trait == nil && ownForm(t, q.name) != "" {
		return eval.Just(eval.Outside)
	} else if len(found) > 0 {
		return found
	}
	if t.Kind == eval.External && t.Text != "" && q.unit != nil && q.trait == nil { // it may be a trait
		q.trait = t
		for _, id := range append(slices.Clip(q.args[:min(len(q.args), 1)]), q.expected) {
			if found := r.associatedBehind(r.Type(q.unit, id), q); len(found) > 0 && r.isSelfAt(found[0], id != q.expected) {
				return found
			}
		}
	}
	return nothingFound(r.hasOnlyOutsideItems(t))
}

// isSelfAt reports whether an impl's function has Self as its first parameter, or else as its result.
func (r *resolver) isSelfAt(function eval.Meaning, first bool) bool {
	if !isDeclared(function) {
		return false
	}
	item := function.Syms[0]
	if first {
		return item.Decl().Is(takesSelf)
	}
	return r.declared(item).Sym == r.declared(r.Parent(item)).Sym
}

// associatedBehind looks in a type and then in what it points to, as an argument is coerced.
func (r *resolver) associatedBehind(t *eval.Type, q query) []eval.Meaning {
	for step := 0; t != nil && !isGap(t) && step < maxDerefs; step, t = step+1, r.deref(t) {
		if found := r.associated(t, q); len(found) > 0 {
			return found
		}
	}
	return nil
}

// throughTrait looks up Trait::name, whose Self comes from an argument or from the expected result.
func (r *resolver) throughTrait(trait *eval.Type, item eval.Symbol, q query) []eval.Meaning {
	self, d := eval.Unknown, item.Decl()
	if len(q.args) > 0 && len(d.Params) > 0 && (d.Is(takesSelf) || isSelfOrPointer(r.Type(item.Unit, d.Params[0].Type))) {
		if self = r.Type(q.unit, q.args[0]); d.Is(takesPin) && isStandard(self, "Pin") || !d.Is(takesSelf) && isStandard(self, pointerType) {
			self = argument(self, 0)
		}
	} else if r.declared(item).Kind == eval.Self && q.unit != nil {
		self = r.Type(q.unit, q.expected)
	}
	q.trait = trait
	if found := r.associatedBehind(self, q); len(found) > 0 {
		return found
	}
	return []eval.Meaning{{Syms: []eval.Symbol{item}, Env: r.EnvOf(trait, self)}}
}

func isSelfOrPointer(t *eval.Type) bool {
	return t.Kind == eval.Self || isStandard(t, pointerType) && argument(t, 0).Kind == eval.Self
}

// associated returns the item that a type itself has of a name.
func (r *resolver) associated(t *eval.Type, q query) []eval.Meaning {
	var inherent, ofTraits []candidate
	for _, c := range r.implItems(t, r.headsOf(t), q) {
		if len(c.impl.Decl().Bases) > 0 {
			ofTraits = append(ofTraits, c)
		} else if r.isAccessible(c.item, q.scope) {
			inherent = append(inherent, c)
		}
	}
	if len(inherent) == 0 || q.trait != nil {
		return r.traitItem(t, q, ofTraits)
	}
	found := r.chosen(inherent, t, q)
	if len(inherent) == 1 && inherent[0].item.Decl().Is(conditional) { // in other builds, nothing hides a trait's
		if hidden := r.traitItem(t, q, ofTraits); isOfTree(hidden) && hidden[0].Syms[0] != q.scope {
			return slices.Concat(found, hidden)
		}
	}
	return found
}

// traitItem returns the item that a type has through a trait, given those of its own impls.
func (r *resolver) traitItem(t *eval.Type, q query, ofTraits []candidate) []eval.Meaning {
	for _, bound := range r.boundsOf(t) {
		if !isTrait(bound) || !q.allows(bound) {
			continue
		}
		for _, item := range r.itemsOf(bound.Sym, q.name) {
			if q.admits(item) {
				return []eval.Meaning{{Syms: []eval.Symbol{item}, Env: r.EnvOf(bound, t)}}
			}
		}
	}
	if ofTraits = r.usable(append(ofTraits, r.inheritedItems(t, q)...), t, q); len(ofTraits) == 0 {
		ofTraits = r.usable(r.implItems(t, []string{anyType}, q), t, q)
	}
	return r.chosen(ofTraits, t, q)
}

func (q *query) allows(trait *eval.Type) bool {
	return q.trait == nil || slices.ContainsFunc(trait.Parts(), func(t *eval.Type) bool {
		return t.Sym == q.trait.Sym && (t.Kind == eval.Instance || t.Text == q.trait.Text)
	})
}

func (r *resolver) implItems(t *eval.Type, heads []string, q query) (found []candidate) {
	for _, head := range heads {
		for _, item := range r.offered(itemSpace(head), q.name) {
			if !r.step() {
				return nil
			} else if !q.admits(item) || q.isMethod && item.Decl().Is(takesPin) && isStandard(t, "Pin") {
				continue
			}
			if in, fits := r.applies(r.Parent(item), t, 0); fits != no {
				found = append(found, candidate{application: application{in, fits}, item: item})
			}
		}
	}
	return found
}

// inheritedItems returns the items that traits provide to a type, or that it derives.
func (r *resolver) inheritedItems(t *eval.Type, q query) (found []candidate) {
	for _, item := range r.offered(traitItemSpace(), q.name) {
		d := item.Decl()
		if !r.step() {
			return nil
		} else if !q.admits(item) || d.Is(facts.Abstract) && !item.Unit.IsPrelude() || q.isMethod && d.Is(takesPin) && isStandard(t, "Pin") {
			continue
		}
		trait := r.Parent(item)
		if r.derives(t, trait) {
			found = append(found, candidate{application{fits: yes}, item, eval.InstanceOf(trait)})
			continue
		}
		for _, a := range r.implsOf(t, trait, 0) {
			if !r.overrides(a.impl, q.name) {
				found = append(found, candidate{a, item, eval.InstanceOf(trait, r.traitOf(a.impl).Args...)})
			}
		}
	}
	return found
}

func (r *resolver) overrides(impl eval.Symbol, name string) bool {
	head, _ := implHeads(impl.Decl())
	return slices.ContainsFunc(r.offered(itemSpace(head), name), func(item eval.Symbol) bool {
		return !r.step() || item.Unit == impl.Unit && item.Decl().Parent == impl.ID
	})
}

// usable keeps the candidates of the named trait, or else those whose trait is in scope.
func (r *resolver) usable(candidates []candidate, t *eval.Type, q query) []candidate {
	isCaller := func(c candidate) bool { return c.item == q.scope }
	if q.trait == nil && !isAbstract(t) && r.hasOnlyOutsideItems(t) && slices.ContainsFunc(candidates, isCaller) {
		return nil // it hands on to the outside type's own method of that name, which comes first
	}
	var kept, certain []candidate
	for _, c := range candidates {
		trait := c.trait
		if trait == nil {
			trait = r.traitOf(c.impl)
		}
		usable := no
		if q.trait == nil {
			usable = r.inScope(trait, q.scope)
		} else if q.allows(trait) {
			usable = yes
		}
		if usable != no {
			kept = append(kept, c)
		}
		if usable == yes {
			certain = append(certain, c)
		}
	}
	// Were another trait in scope beside one that is sure to apply, the call would not compile.
	if slices.ContainsFunc(certain, func(c candidate) bool { return c.fits == yes }) {
		return certain
	}
	return kept
}

// chosen narrows candidates down by the arguments, and gives each its type arguments.
func (r *resolver) chosen(candidates []candidate, t *eval.Type, q query) (found []eval.Meaning) {
	isOutsideToo := false
	for i := range candidates {
		c := &candidates[i]
		// One impl of a generic trait isn't the only one: the library has From<T> for T, and others.
		isGeneric := c.trait == nil && len(c.impl.Decl().Bases) > 0 && len(r.traitOf(c.impl).Args) > 0
		if len(candidates) > 1 || isGeneric || slices.Contains(c.args, nil) {
			c.fits = min(c.fits, r.takesArguments(c, q))
		}
		if isGeneric && q.trait != nil && len(q.trait.Args) > 0 {
			c.fits = min(c.fits, r.unify(c.instantiation, r.traitOf(c.impl), q.trait))
		}
		isOutsideToo = isOutsideToo || isGeneric && c.fits != yes && (t.Kind != eval.Instance || t.Sym.Unit.IsPrelude()) && !r.isOwnTrait(c.impl)
	}
	switch candidates = keepBest(candidates, func(c candidate) verdict { return c.fits }); {
	case len(candidates) == 0:
		return nil
	case candidates[0].fits == no && !r.isOwnTrait(candidates[0].impl):
		return eval.Just(eval.Outside)
	case candidates[0].fits == maybe && (isOutsideToo || r.mayYieldToMacro(candidates[0], t)):
		return eval.Just(eval.Unknown)
	}
	candidates = keepBest(candidates, func(c candidate) verdict { return r.borrowsAlike(c, t, q) })
	for _, c := range candidates {
		env := r.env(c.instantiation)
		if c.trait != nil {
			env = r.EnvOf(r.Substitute(c.trait, env), marked(t, ""))
		}
		if found = addMeaning(found, eval.Meaning{Syms: []eval.Symbol{c.item}, Env: env}); len(found) > maxNamesakes || c.fits != yes && len(found) > maxRivals {
			return eval.Just(eval.Unknown)
		}
	}
	if c := candidates[0]; c.fits != yes && isBlanket(c.impl) && !c.item.Unit.IsPrelude() {
		// Its bounds can't be checked. An alternative that names nothing makes the link INFERRED.
		found = append(found, eval.Meaning{Type: r.TypeOf(found[:1])})
	}
	return found
}

// mayYieldToMacro reports whether a macro's impl for a standard type may stand in a blanket impl's place.
func (r *resolver) mayYieldToMacro(c candidate, t *eval.Type) bool {
	return c.trait == nil && isBlanket(c.impl) && t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() &&
		r.isOwnTrait(c.impl) && r.hasMacroImpls(r.traitOf(c.impl).Sym)
}

// borrowsAlike says whether a candidate has references where the call has them.
func (r *resolver) borrowsAlike(c candidate, t *eval.Type, q query) verdict {
	if c.impl.Unit == nil {
		return yes
	}
	alike := func(wanted, actual *eval.Type) verdict {
		switch {
		case wanted.Kind != eval.Instance || actual.Kind != eval.Instance || wanted.Text == actual.Text || wanted.Text == opBorrow && actual.Text == borrowedTwice:
			return yes
		case wanted.Text == "" || wanted.Text == opBorrow && isReference(actual):
			return maybe
		}
		return no
	}
	d := c.item.Decl()
	if d.Is(borrowsSelf) {
		t = marked(t, "")
	}
	fits := alike(r.declared(c.impl), t)
	for i := 0; i < len(q.args) && len(d.Params) == len(q.args); i++ {
		if i > 0 || !d.Is(takesSelf) {
			fits = min(fits, alike(r.Type(c.item.Unit, d.Params[i].Type), r.Type(q.unit, q.args[i])))
		}
	}
	return fits
}

// maxRivals is the most impls that are still an answer where too little is known to tell them apart.
const maxRivals = 3

func (r *resolver) isOwnTrait(impl eval.Symbol) bool {
	trait := r.traitOf(impl)
	return trait != nil && isTrait(trait) && !trait.Sym.Unit.IsPrelude()
}

func keepBest(candidates []candidate, judge func(candidate) verdict) (kept []candidate) {
	if len(candidates) < 2 {
		return candidates
	}
	top := no
	for _, c := range candidates {
		if v := judge(c); v > top {
			top, kept = v, []candidate{c}
		} else if v == top {
			kept = append(kept, c)
		}
	}
	return kept
}

// takesArguments says whether the arguments suit a candidate, and fixes the parameters of its impl from them.
func (r *resolver) takesArguments(c *candidate, q query) verdict {
	params, fits := c.item.Decl().Params, yes
	if c.trait != nil || len(params) != len(q.args) {
		return fits
	}
	isTraitImpl := len(c.impl.Decl().Bases) > 0
	for i, p := range params {
		pattern := r.Type(c.item.Unit, p.Type)
		if q.isMethod && i == 0 || !isTraitImpl && !pattern.IsGeneric() {
			continue
		}
		actual := r.Type(q.unit, q.args[i])
		if actual.Kind == eval.Function && actual.Sym.Decl().Name == "" && pattern.Kind == eval.Param {
			if fallback, _ := r.Inferred(pattern.Sym); fallback == facts.None {
				continue // the closure is typed by the bound
			}
		}
		v := r.unify(c.instantiation, pattern, actual)
		if isTraitImpl && !isAbstract(pattern) {
			fits = min(fits, v)
		} else if isTraitImpl && slices.Contains(c.params, pattern.Sym) {
			fits = min(fits, maybe, r.meets(actual, r.declared(pattern.Sym), 1))
		}
	}
	return fits
}
