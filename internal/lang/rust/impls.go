package rust

// This file finds the impls of a type, and says whether it meets a bound.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// itemSpace offers the items of the impls of a type by name, and implSpace its impls by their trait.
func itemSpace(head string) eval.Space { return eval.SpaceOf("rust/items", head) }
func implSpace(head string) eval.Space { return eval.SpaceOf("rust/impls", head) }

// traitItemSpace offers the items of all traits.
func traitItemSpace() eval.Space { return eval.SpaceOf("rust/trait items") }

// renameSpace is tagged with the other names that imports and aliases give to a name.
func renameSpace(name string) eval.Space { return eval.SpaceOf("rust/renames", name) }

// macroImplSpace has a tag if some macro implements a trait of that name.
func macroImplSpace(trait string) eval.Space { return eval.SpaceOf("rust/macro impls", trait) }

func offerMacroImpls(file *facts.File, offers *eval.Offers) {
	for i := range file.Decls {
		if d := &file.Decls[i]; d.Is(isMacroImpl) {
			head, trait := implHeads(d)
			offers.Tag(macroImplSpace(trait), head)
		}
	}
}

func offerItems(file *facts.File, offer func(eval.Space, string, facts.DeclID)) {
	for i := 1; i < len(file.Decls); i++ {
		d, id := &file.Decls[i], facts.DeclID(i)
		switch parent := &file.Decls[d.Parent]; {
		case d.Is(isImpl):
			if head, trait := implHeads(d); trait != "" {
				offer(implSpace(head), trait, id)
			}
		case d.Kind != facts.Method && d.Kind != facts.Constant && d.Kind != facts.Type:
		case parent.Is(isImpl):
			head, _ := implHeads(parent)
			offer(itemSpace(head), d.Name, id)
		case parent.Kind == facts.Trait:
			offer(traitItemSpace(), d.Name, id)
		}
	}
}

func offerRenames(file *facts.File, offers *eval.Offers) {
	for i := range file.Decls {
		d := &file.Decls[i]
		if d.Kind != facts.Alias && (!d.Is(facts.Transparent) || d.Receiver != "") || !isCapitalized(d.Name) {
			continue
		}
		x := file.Expr(d.Type)
		if x.Op == facts.OpInstance {
			x = file.Expr(x.X)
		}
		if name := file.Text(x); (x.Op == facts.OpName || x.Op == facts.OpMember) && name != d.Name {
			offers.Tag(renameSpace(name), d.Name)
		}
	}
}

// maxRenames bounds the names under which the impls of one type are looked for.
const maxRenames = 32

// namesOf returns a name, and those that it is renamed to anywhere.
func (r *resolver) namesOf(name string) []string {
	return r.heads.Get(name, func() []string {
		names := []string{name}
		for i := 0; i < len(names); i++ {
			for _, other := range r.Tags(renameSpace(names[i])) {
				if len(names) < maxRenames && !slices.Contains(names, other) {
					names = append(names, other)
				}
			}
		}
		return names
	})
}

// headsOf returns the names under which a type's own impls are offered.
func (r *resolver) headsOf(t *eval.Type) []string {
	switch t.Kind {
	case eval.Instance:
		return r.namesOf(t.Sym.Decl().Name)
	case eval.External:
		if t.Text != "" {
			return r.namesOf(t.Text)
		}
	case eval.Tuple:
		return []string{tupleHead}
	case eval.Function:
		return []string{fnHead}
	case eval.Intersection:
		return r.headsOf(t.Args[0])
	}
	return nil
}

// offered returns what the prelude and the tree offer.
func (r *resolver) offered(space eval.Space, name string) []eval.Symbol {
	builtIn, inTree := loadPrelude().offered[offerKey{space, name}], r.Offered(space, name)
	if len(builtIn) == 0 {
		return inTree
	}
	return append(slices.Clip(builtIn), inTree...)
}

// itemsOf returns the items of a trait that have a name.
func (r *resolver) itemsOf(trait eval.Symbol, name string) []eval.Symbol {
	return slices.DeleteFunc(r.Named(trait, name), func(s eval.Symbol) bool { return s.Decl().Kind == facts.TypeParam })
}

// A verdict says whether something holds.
type verdict int

const (
	no verdict = iota
	maybe
	yes
)

// An instantiation is an impl with arguments for its parameters. Those that are open are nil.
type instantiation struct {
	impl   eval.Symbol
	params []eval.Symbol
	args   []*eval.Type
}

func (r *resolver) instantiate(impl eval.Symbol) instantiation {
	in := instantiation{impl: impl}
	for _, p := range impl.Decl().Params {
		in.params = append(in.params, r.Type(impl.Unit, p.Type).Sym)
	}
	in.args = make([]*eval.Type, len(in.params))
	return in
}

// env leaves an open parameter unknown, unless its bound can type a closure.
func (r *resolver) env(in instantiation) *eval.Env {
	args := slices.Clone(in.args)
	for i, arg := range args {
		if arg == nil {
			args[i] = eval.Unknown
		}
	}
	known := (*eval.Env)(nil).With(in.params, slices.Clone(args))
	for i, param := range in.params {
		if in.args[i] != nil {
			continue
		}
		if fallback, _ := r.Inferred(param); fallback == facts.None {
			args[i] = r.Substitute(r.declared(param), known)
		}
	}
	return (*eval.Env)(nil).With(in.params, args)
}

// traitOf returns the trait of an impl, in generic form, or nil for an inherent one.
func (r *resolver) traitOf(impl eval.Symbol) *eval.Type {
	for _, id := range impl.Decl().Bases {
		return r.Type(impl.Unit, id)
	}
	return nil
}

// unify says whether a type is the one that a pattern describes, and fixes the parameters in it.
func (r *resolver) unify(in instantiation, pattern, actual *eval.Type) verdict {
	if !r.Enter() {
		return maybe
	}
	defer r.Leave()
	if i := slices.Index(in.params, pattern.Sym); i >= 0 && pattern.Kind == eval.Param {
		if in.args[i] == nil && !isGap(actual) {
			in.args[i] = actual
		}
		return yes
	}
	switch {
	case isGap(pattern) || isGap(actual) || isProjection(pattern) || actual.IsAnyOutside():
		return maybe
	case pattern.Kind == eval.Union:
		return best(pattern.Args, func(part *eval.Type) verdict { return r.unify(in, part, actual) })
	case actual.Kind == eval.Union:
		return best(actual.Args, func(part *eval.Type) verdict { return r.unify(in, pattern, part) })
	case pattern.Kind == eval.Intersection:
		return r.unify(in, pattern.Args[0], actual)
	case actual.Kind == eval.Intersection:
		return r.unify(in, pattern, actual.Args[0])
	case pattern.Kind == eval.Function && actual.Kind == eval.Function:
		return maybe
	case isNumberLiteral(actual):
		return literalFits(pattern, actual)
	case pattern.Kind != actual.Kind || pattern.Sym != actual.Sym || pattern.Kind != eval.Instance && pattern.Text != actual.Text,
		pattern.Kind == eval.Tuple && len(pattern.Args) != len(actual.Args):
		return no
	}
	fits := yes
	args := r.withDefaults(actual)
	for i := 0; i < min(len(pattern.Args), len(args)) && fits != no; i++ {
		fits = min(fits, r.unify(in, pattern.Args[i], args[i]))
	}
	return fits
}

func best(types []*eval.Type, judge func(*eval.Type) verdict) (v verdict) {
	for _, t := range types {
		v = max(v, judge(t))
	}
	return v
}

func isNumberLiteral(t *eval.Type) bool { return isStandard(t, "integer") || isStandard(t, "float") }

func literalFits(wanted, literal *eval.Type) verdict {
	if wanted.Kind != eval.Instance || !wanted.Sym.Unit.IsPrelude() {
		return no
	}
	name, isInteger := wanted.Sym.Decl().Name, isStandard(literal, "integer")
	switch {
	case isInteger && name == "i32", !isInteger && name == "f64":
		return yes
	case isPrimitive(name) && (isInteger && (name[0] == 'i' || name[0] == 'u') || !isInteger && name[0] == 'f'):
		return maybe
	}
	return no
}

// withDefaults returns the type arguments of t. With none written, they are all open.
func (r *resolver) withDefaults(t *eval.Type) []*eval.Type {
	if t.Kind != eval.Instance || len(t.Args) == 0 || len(t.Args) >= len(t.Sym.Decl().TypeParams) {
		return t.Args
	}
	env := r.EnvOf(t, nil)
	args := slices.Clone(t.Args)
	for _, id := range t.Sym.Decl().TypeParams[len(args):] {
		args = append(args, r.Substitute(r.Type(t.Sym.Unit, id), env))
	}
	return args
}

// maxBoundDepth is how many impls deep a bound is followed.
const maxBoundDepth = 3

func isBlanket(impl eval.Symbol) bool {
	head, _ := implHeads(impl.Decl())
	return head == anyType
}

// applies says whether an impl is one of the type t.
func (r *resolver) applies(impl eval.Symbol, t *eval.Type, depth int) (instantiation, verdict) {
	if isBlanket(impl) && impl.Decl().Is(forReference) {
		return instantiation{}, no // it only forwards to the impl that is looked for
	}
	in, self := r.instantiate(impl), r.declared(impl)
	if self == eval.Unknown {
		return in, no
	}
	fits := r.unify(in, self, t)
	for i := 0; i < len(in.params) && fits != no; i++ {
		if in.args[i] != nil && in.params[i].Decl().Type != facts.None && !impl.Unit.IsPrelude() {
			fits = min(fits, r.meets(in.args[i], r.declared(in.params[i]), depth+1))
			r.learnFromBounds(in, i)
		}
	}
	return in, fits
}

// learnFromBounds finds T in `impl<T, I: Iterator<Item = T>>` and in `F: Fn() -> T`, once I and F are known.
func (r *resolver) learnFromBounds(in instantiation, known int) {
	if !slices.Contains(in.args, nil) {
		return
	}
	for _, bound := range conjuncts(r.declared(in.params[known])) {
		if name, ok := bindingName(bound); ok {
			r.unify(in, bound.Args[0], r.project(in.args[known], name, eval.Symbol{}))
		}
	}
}

func conjuncts(t *eval.Type) []*eval.Type {
	if t.Kind == eval.Intersection {
		return t.Args
	}
	return []*eval.Type{t}
}

// meets says whether a type implements all the traits of a bound.
func (r *resolver) meets(t, bound *eval.Type, depth int) verdict {
	fits := yes
	for _, part := range conjuncts(bound) {
		switch {
		case fits == no || part.Kind == eval.Deferred:
		case isGap(t) || depth > maxBoundDepth || t.Kind == eval.Union:
			fits = min(fits, maybe)
		case part.Kind == eval.Function:
			if isStandard(t, "Box") && len(t.Args) > 0 {
				fits = min(fits, r.meets(t.Args[0], part, depth+1))
			} else if t.Kind == eval.Instance || t.Kind == eval.Tuple {
				fits = no
			}
		case isTrait(part):
			fits = min(fits, r.implements(t, part.Sym, depth))
		default:
			fits = min(fits, maybe)
		}
	}
	return fits
}

func (r *resolver) implements(t *eval.Type, trait eval.Symbol, depth int) verdict {
	if r.derives(t, trait) || slices.ContainsFunc(r.boundsOf(t), func(bound *eval.Type) bool { return isTrait(bound) && bound.Sym == trait }) {
		return yes
	}
	found := no
	for _, c := range r.implsOf(t, trait, depth) {
		found = max(found, c.fits)
	}
	// The prelude lacks most of the library's impls.
	isOwn := t.Kind == eval.Instance && !t.Sym.Unit.IsPrelude() || t.Kind == eval.Param || t.Kind == eval.Self
	if found == no && trait.Unit.IsPrelude() && (!isOwn || !isExhaustive(trait)) {
		return maybe
	}
	if found == no && !isAbstract(t) && r.hasMacroImpls(trait) {
		return maybe
	}
	return found
}

func (r *resolver) hasMacroImpls(trait eval.Symbol) bool {
	return !trait.Unit.IsPrelude() && len(r.Tags(macroImplSpace(trait.Decl().Name))) > 0
}

// isExhaustive reports whether a type of the tree has a standard trait only by saying so.
func isExhaustive(trait eval.Symbol) bool {
	name := trait.Decl().Name
	return name == "Iterator" || name == "Future" || name == "Read" || name == "Write" || name == "BufRead"
}

// derives takes a derive to implement the trait that has its name.
func (r *resolver) derives(t *eval.Type, trait eval.Symbol) bool {
	if t.Kind != eval.Instance {
		return false
	}
	return slices.ContainsFunc(t.Sym.Decl().Bases, func(id facts.ExprID) bool { return r.Type(t.Sym.Unit, id).Sym == trait })
}

// An application is an impl that may be one of some type.
type application struct {
	instantiation
	fits verdict
}

// implsOf returns the impls of a trait for a type: its own, or else the blanket ones.
func (r *resolver) implsOf(t *eval.Type, trait eval.Symbol, depth int) (found []application) {
	if !r.Enter() {
		return nil
	}
	defer r.Leave()
	for _, heads := range [...][]string{r.headsOf(t), {anyType}} {
		for _, head := range heads {
			for _, name := range r.namesOf(trait.Decl().Name) {
				for _, impl := range r.offered(implSpace(head), name) {
					if !r.step() {
						return nil
					} else if !namesTrait(r.traitOf(impl), trait) {
						continue
					}
					if in, fits := r.applies(impl, t, depth); fits != no {
						found = append(found, application{in, fits})
					}
				}
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func namesTrait(t *eval.Type, trait eval.Symbol) bool {
	return t != nil && slices.ContainsFunc(t.Parts(), func(part *eval.Type) bool { return part.Kind == eval.Instance && part.Sym == trait })
}
