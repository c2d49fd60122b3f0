package eval

// This file serves languages whose overloads are separate nodes; see
// Traits.PicksOverloads. Such a language flags every function facts.Overload.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A Fit says how well an argument suits a parameter. The lower is the better, and
// a language may use the values between those that have names.
type Fit int

// The degrees of fit.
const (
	Identical Fit = 0
	Subtype   Fit = 100
	Converted Fit = 200 // by boxing, or by a conversion that the user declared
	// Unsure may be anything from Identical to Misfit: a type is not fully known.
	Unsure Fit = 1000
	// Unlikely is Unsure, but loses to any overload that is not. Only a Judge gives it.
	Unlikely Fit = 1500
	Misfit   Fit = 2000
)

// A Judge is implemented by Rules that can tell more of an argument than its type does.
// Under such rules, a call whose overloads remain in doubt takes the likeliest, as INFERRED.
type Judge interface {
	// Judge returns the argument's Fit, or a worse one.
	Judge(e *Evaluator, a Argument) Fit
}

// An Argument is one of a call, as one overload would take it.
type Argument struct {
	Unit           *Unit
	Expr           facts.ExprID
	Function       Symbol
	Param          facts.Param
	Actual, Wanted *Type
	Fit            Fit
}

// Conversion knows subtyping by declaration, and nothing else.
func (Defaults) Conversion(e *Evaluator, actual, wanted *Type) Fit {
	return e.NominalFit(actual, wanted)
}

// Overrides lets any method override one that an instance inherits.
func (Defaults) Overrides(_ *Evaluator, _, inherited Symbol) bool {
	return !inherited.Decl().Is(facts.Static) && inherited.Decl().Visibility != facts.Private
}

// NominalFit judges by declared supertypes, and ignores type arguments. It asks
// the rules again for the parts of a union and for a bound. A class that all
// others implicitly extend is the rules' own business.
func (e *Evaluator) NominalFit(actual, wanted *Type) Fit {
	if !e.Enter() {
		return Unsure
	}
	defer e.Leave()
	switch {
	case actual.Kind == KindUnknown || wanted.Kind == KindUnknown || actual.Kind == Deferred || wanted.Kind == Deferred:
		return Unsure
	case actual == Nothing:
		return Subtype
	case actual.Kind == Union:
		worst, best := Identical, Misfit
		for _, part := range actual.Args {
			fit := e.rules.Conversion(e, part, wanted)
			worst, best = max(worst, fit), min(best, fit)
		}
		if worst == Misfit && best != Misfit {
			return Unsure
		}
		return worst
	case wanted.Kind == Union:
		return e.bestFit(len(wanted.Args), func(i int) (*Type, *Type) { return actual, wanted.Args[i] })
	case actual.Kind == Intersection:
		return e.bestFit(len(actual.Args), func(i int) (*Type, *Type) { return actual.Args[i], wanted })
	case wanted.Kind == Param:
		if actual.Kind == Param && actual.Sym == wanted.Sym {
			return Identical
		}
		if wanted.Sym.Decl().Type == facts.None {
			return Subtype
		}
		return max(Subtype, e.rules.Conversion(e, actual, e.Widen(wanted)))
	case actual.Kind == Param && actual.Sym.Decl().Type == facts.None:
		return Misfit
	case actual.Kind == Param:
		return max(Subtype, e.rules.Conversion(e, e.Widen(actual), wanted))
	case actual.Kind == Literal || actual.Kind == Self:
		return e.rules.Conversion(e, e.Widen(actual), wanted)
	case wanted.Kind == Self:
		return e.rules.Conversion(e, actual, e.Widen(wanted))
	case actual.Kind == Function || actual.Kind == Overloads || actual.Kind == Extension:
		return e.functionFit(actual, wanted)
	case actual.Kind == External:
		return outsideFit(actual, wanted)
	}
	return e.ancestorFit(actual, wanted)
}

func (e *Evaluator) bestFit(count int, pair func(int) (actual, wanted *Type)) Fit {
	best := Misfit
	for i := range count {
		actual, wanted := pair(i)
		best = min(best, e.rules.Conversion(e, actual, wanted))
	}
	return best
}

// functionFit compares only the number of parameters, as the types of a lambda
// depend on the choice that is being made.
func (e *Evaluator) functionFit(actual, wanted *Type) Fit {
	expected := e.Signatures(wanted, false)
	if len(expected) == 0 {
		if wanted.Kind == External {
			return Unsure
		}
		return Misfit
	}
	if actual.Kind != Function || actual.Sym.Decl().Name != "" {
		return Unsure
	}
	if len(actual.Sym.Decl().Params) == len(expected[0].Params()) {
		return Subtype
	}
	return Misfit
}

// sameOutside reports whether two types are one from outside: they have one name, and no two qualifiers.
func sameOutside(a, b *Type) bool {
	return a.Kind == External && b.Kind == External && a.Text != "" && a.Text == b.Text &&
		(len(a.Args) == 0 || len(b.Args) == 0 || a.Args[0].Text == b.Args[0].Text)
}

// outsideFit relies on no outside type descending from one of the tree.
func outsideFit(actual, wanted *Type) Fit {
	switch {
	case actual.Text == "":
		return Unsure // the result of an outside function can be anything that it was given
	case sameOutside(actual, wanted):
		return Identical
	case wanted.Kind == Instance && !wanted.Sym.Unit.prelude:
		return Misfit
	}
	return Unsure
}

func (e *Evaluator) ancestorFit(actual, wanted *Type) Fit {
	if wanted.Kind == Instance {
		if actual.Kind == Instance && e.sameDeclaration(actual.Sym, wanted.Sym) {
			return Identical
		}
		if e.AsInstanceOf(actual, wanted.Sym) != nil {
			return Subtype
		}
	} else if wanted.Kind != External {
		if actual.Kind == wanted.Kind {
			return Unsure
		}
		return Misfit
	}
	fit, inTree := Misfit, wanted.Kind == Instance && !wanted.Sym.Unit.prelude
	for _, ancestor := range e.Ancestors(actual) {
		switch {
		case sameOutside(ancestor, wanted):
			return Subtype
		case ancestor.Kind == KindUnknown, ancestor.Kind == External && !inTree, wanted.Kind == External && wanted.Text == "":
			fit = Unsure
		}
	}
	return fit
}

// OverloadSet joins the functions among the meanings into one meaning, of which
// a call takes one. A later tier counts only where nothing in the earlier ones
// fits; within a tier, the first of those with the same parameters hides the
// others. Meanings that are no functions stay beside it, as alternatives.
func (e *Evaluator) OverloadSet(tiers ...[]Meaning) []Meaning {
	var set Meaning
	var others []Meaning
	var sets []*Type
	for _, tier := range tiers {
		var functions []*Type
		for _, m := range tier {
			if !m.isFunction() {
				others = append(others, m)
				continue
			}
			set.Syms = append(set.Syms, m.Syms...)
			functions = append(functions, e.typeOfMeaning(m))
		}
		if len(functions) == 1 {
			sets = append(sets, functions[0])
		} else if len(functions) > 1 {
			sets = append(sets, sealed(Type{Kind: Overloads, Args: functions}))
		}
	}
	switch len(sets) {
	case 0:
		return others
	case 1:
		set.Type = sets[0]
	default:
		set.Type = sealed(Type{Kind: Overloads, Args: sets, Text: inTiers})
	}
	return append([]Meaning{set}, others...)
}

// inTiers is the Text of Overloads whose parts are tried in turn.
const inTiers = "tiers"

func (m Meaning) isFunction() bool {
	if m.Type != nil && m.Type.Kind != Function && m.Type.Kind != Overloads && m.Type.Kind != Extension {
		return false // it stands for the function's result
	}
	return len(m.Syms) > 0 && m.Syms[0].Decl().Kind.IsCallable() && !m.Syms[0].Decl().Is(facts.Getter)
}

// Extend gives functions a receiver as their first argument, which makes them
// extension methods. It leaves out what is no function.
func (e *Evaluator) Extend(functions []Meaning, receiver *Type) []Meaning {
	var extended []Meaning
	for _, m := range functions {
		if m.isFunction() {
			m.Type = sealed(Type{Kind: Extension, Args: []*Type{e.typeOfMeaning(m), receiver}})
			extended = append(extended, m)
		}
	}
	return extended
}

// A candidate is a signature with how it takes each argument of a call.
type candidate struct {
	Signature
	wanted     []*Type
	fits       []Fit
	isUnlikely bool
}

func (c *candidate) isSure() bool { return !slices.Contains(c.fits, Unsure) }

// pick returns the signatures that a call may mean: one, unless the types of its
// arguments are too little known, and none if nothing fits.
func (e *Evaluator) pick(signatures []Signature, c callSite) []Signature {
	signatures = slices.DeleteFunc(signatures, func(s Signature) bool { return !takesCount(s, c) })
	if len(signatures) == 0 || len(signatures) == 1 && signatures[0].Receiver == nil {
		return signatures // code that compiles has no other choice, so its arguments cost nothing
	}
	var picked, nearer []*candidate
	for len(signatures) > 0 {
		end := 1
		for end < len(signatures) && signatures[end].tier == signatures[0].tier {
			end++
		}
		best := e.bestCandidates(signatures[:end], c)
		for _, winner := range best {
			if !slices.ContainsFunc(nearer, func(c *candidate) bool {
				return e.sameParams(c.Signature, winner.Signature) || e.fitsWhenever(c, winner)
			}) {
				picked = append(picked, winner)
			}
		}
		nearer = append(nearer, best...)
		if slices.ContainsFunc(best, (*candidate).isSure) {
			break
		}
		signatures = signatures[end:]
	}
	return e.likeliest(picked)
}

// likeliest returns the signatures of rivals that no type could rule out. Under a Judge it
// drops those that a call would mean only by way of a supertype that nothing suggests.
func (e *Evaluator) likeliest(rivals []*candidate) (kept []Signature) {
	_, judges := e.rules.(Judge)
	for _, c := range rivals {
		if !judges || !slices.ContainsFunc(rivals, func(other *candidate) bool { return other.isLikelierThan(c) }) {
			kept = append(kept, c.Signature)
		}
	}
	for i := range kept {
		kept[i].isGuess = len(kept) < len(rivals)
	}
	return kept
}

func (c *candidate) isLikelierThan(other *candidate) bool {
	if c.isUnlikely || c.standsForUnseen() || other.standsForUnseen() || len(c.fits) != len(other.fits) {
		return false
	}
	namesVeryType := false
	for i, fit := range c.fits {
		if fit > other.fits[i] && !other.isUnlikely {
			return false
		}
		namesVeryType = namesVeryType || fit == Identical && other.fits[i] == Unsure
	}
	return other.isUnlikely || namesVeryType
}

// standsForUnseen reports whether a signature is a stand-in for the overloads of an outside supertype.
func (s Signature) standsForUnseen() bool {
	return s.Sym.Unit != nil && s.Sym.Unit.prelude && s.Sym.Decl().Is(facts.MayBeAbsent)
}

// fitsWhenever reports whether a fits if b does: they want the same of each argument that a is unsure of.
func (e *Evaluator) fitsWhenever(a, b *candidate) bool {
	for i, fit := range a.fits {
		if fit == Unsure && (len(a.fits) != len(b.fits) || !e.sameParam(a.wanted[i], b.wanted[i])) {
			return false
		}
	}
	return true
}

func (e *Evaluator) bestCandidates(signatures []Signature, c callSite) []*candidate {
	var best []*candidate
	for _, s := range signatures {
		next := e.candidateOf(s, c)
		if e.steps < 0 {
			return nil // every fit is unsure from here on
		}
		if next == nil || slices.ContainsFunc(best, func(rival *candidate) bool { return e.hides(rival.Signature, s) || e.beats(rival, next) }) {
			continue
		}
		best = append(slices.DeleteFunc(best, func(rival *candidate) bool { return e.beats(next, rival) }), next)
	}
	return best
}

// hides is sameParams, but not where one is generic, nor for two variants of which a build has one.
func (e *Evaluator) hides(nearer, s Signature) bool {
	if len(nearer.TypeParams) != len(s.TypeParams) || !e.sameParams(nearer, s) {
		return false
	}
	return nearer.Sym == s.Sym || nearer.Sym.Unit != s.Sym.Unit || !nearer.Sym.Decl().Is(facts.MayBeAbsent) || nearer.Sym.Decl().Parent != s.Sym.Decl().Parent
}

// candidateOf returns nil where the call can't be of this signature.
func (e *Evaluator) candidateOf(s Signature, c callSite) *candidate {
	taken := &candidate{Signature: s}
	env := s.Env.With(s.TypeParams[:len(s.TypeArgs)], s.TypeArgs)
	takes := func(actual func() *Type, wanted *Type) bool {
		if wanted == nil {
			return false
		}
		wanted = e.Substitute(wanted, env)
		fit := e.rules.Conversion(e, actual(), wanted)
		taken.wanted, taken.fits = append(taken.wanted, wanted), append(taken.fits, fit)
		return fit != Misfit
	}
	if s.Receiver != nil && !takes(func() *Type { return s.Receiver }, e.receiverParam(s)) {
		return nil
	}
	for i := range c.args() {
		arg, keyword := c.argument(i)
		if !takes(func() *Type { return e.Type(c.unit, arg) }, e.ParamType(s, i, keyword)) {
			return nil
		}
		if keyword == "" && i < len(s.Params()) && !e.passesJudge(taken, Argument{Unit: c.unit, Expr: arg, Function: s.Sym, Param: s.Params()[i]}) {
			return nil
		}
	}
	return taken
}

// passesJudge puts the argument that a candidate took last to the rules' Judge, if they have one.
func (e *Evaluator) passesJudge(c *candidate, a Argument) bool {
	judge, ok := e.rules.(Judge)
	if !ok {
		return true
	}
	last := len(c.fits) - 1
	a.Actual, a.Wanted, a.Fit = e.Type(a.Unit, a.Expr), c.wanted[last], c.fits[last]
	fit := judge.Judge(e, a)
	c.isUnlikely = c.isUnlikely || fit == Unlikely
	return fit != Misfit
}

// beats reports whether a is surely the better choice: no worse for any argument,
// and better for one or else plainer.
func (e *Evaluator) beats(a, b *candidate) bool {
	if len(a.fits) != len(b.fits) {
		return false
	}
	better := false
	for i, fit := range a.fits {
		switch rival := b.fits[i]; {
		case e.sameParam(a.wanted[i], b.wanted[i]):
		case fit == Identical && rival != Identical:
			better = true
		case fit == Unsure || rival == Unsure || fit > rival:
			return false
		case fit < rival:
			better = true
		case e.rules.Conversion(e, a.wanted[i], b.wanted[i]) >= Unsure:
			return false
		case e.rules.Conversion(e, b.wanted[i], a.wanted[i]) >= Unsure || b.wanted[i].Kind == Param && a.wanted[i].Kind != Param:
			better = true
		}
	}
	return better || slices.Compare(a.indirection(), b.indirection()) < 0
}

// indirection counts what a call leaves to the compiler, the weightiest first.
func (c *candidate) indirection() []int {
	variadic := 0
	if slices.ContainsFunc(c.Params(), func(p facts.Param) bool { return p.Flags&facts.Variadic != 0 }) {
		variadic = 1
	}
	return []int{variadic, len(c.TypeParams), len(c.Params()) * (1 - 2*variadic)}
}

// sameParam compares two types of parameters, and takes the type parameters of
// any two functions for the same.
func (e *Evaluator) sameParam(a, b *Type) bool {
	if !e.Enter() {
		return false
	}
	defer e.Leave()
	switch {
	case a.Kind != b.Kind || a.Text != b.Text || a.Kind == KindUnknown || a.Kind == External && a.Text == "":
		return false
	case a.Kind == Param && a.Sym != b.Sym:
		return e.Parent(a.Sym).Decl().Kind.IsCallable() && e.Parent(b.Sym).Decl().Kind.IsCallable() &&
			(a.Sym.Decl().Type == facts.None) == (b.Sym.Decl().Type == facts.None) && e.sameErasure(e.Widen(a), e.Widen(b))
	case a.Kind == Function:
		return e.sameParams(e.Signatures(a, false)[0], e.Signatures(b, false)[0])
	}
	return e.sameDeclaration(a.Sym, b.Sym) && (len(a.Args) == 0 || len(b.Args) == 0 || slices.EqualFunc(a.Args, b.Args, func(a, b *Type) bool {
		return a == Unknown && b == Unknown || e.sameParam(a, b)
	}))
}

func (e *Evaluator) sameErasure(a, b *Type) bool {
	return a.Kind == b.Kind && a.Text == b.Text && (a.Kind != Instance || e.sameDeclaration(a.Sym, b.Sym))
}

// sameParams reports whether one signature overrides or hides the other.
func (e *Evaluator) sameParams(a, b Signature) bool {
	return a.Sym == b.Sym || (a.Receiver == nil) == (b.Receiver == nil) && e.matchParams(a, b, e.sameParam)
}

func (e *Evaluator) matchParams(a, b Signature, same func(a, b *Type) bool) bool {
	if a.Sym.Unit == nil || b.Sym.Unit == nil {
		return false
	}
	return slices.EqualFunc(a.Sym.Decl().Params, b.Sym.Decl().Params, func(p, q facts.Param) bool {
		return p.Flags&facts.Variadic == q.Flags&facts.Variadic &&
			same(e.Substitute(e.Type(a.Sym.Unit, p.Type), a.Env), e.Substitute(e.Type(b.Sym.Unit, q.Type), b.Env))
	})
}

// maxRivals is the most overloads that each get a link from a call which can't tell
// them apart. With more, nearly all links would be wrong, so the call is unresolved.
const maxRivals = 3

// addPicked adds the overloads that a call means, of those in m.
func (e *Evaluator) addPicked(called *targets, m Meaning, site callSite, caller Symbol) (found bool) {
	callee := e.typeOfMeaning(m)
	if x := site.unit.Facts.Expr(site.expr.X); x.Op == facts.OpInstantiate {
		callee = e.Instantiate(callee, e.Types(site.unit, site.unit.Facts.Args(x)))
	}
	picked := e.pick(e.Signatures(callee, site.constructs()), site)
	// A method that hands on to an overload of an outside supertype is far more common than recursion.
	mayHandOn := len(picked) == 2 && picked[0].Sym == caller && picked[1].standsForUnseen()
	if len(picked) > maxRivals || mayHandOn {
		called.unknown = true
		return true
	}
	for _, s := range picked {
		if len(picked) > 1 && s.standsForUnseen() {
			called.unknown = called.unknown || len(called.nodes) > 0
		} else {
			called.addSymbol(s.Sym)
			called.unknown = called.unknown || s.isGuess && s.Sym.NodeID() != ""
		}
	}
	return len(picked) > 0
}

// addEveryOverload serves a use of a function that is no call, so has no arguments to pick by.
func (e *Evaluator) addEveryOverload(used *targets, m Meaning) {
	signatures := e.Signatures(e.typeOfMeaning(m), false)
	if e.TooMany(len(signatures)) {
		used.unknown = true
		return
	}
	for i, s := range signatures {
		if !slices.ContainsFunc(signatures[:i], func(nearer Signature) bool { return e.sameParams(nearer, s) }) {
			used.addSymbol(s.Sym)
		}
	}
}

// overridden returns the first of the inherited functions with a method's
// parameters; failing that, those that differ only in types that are not known.
func (e *Evaluator) overridden(method Symbol, inherited []Meaning) (to targets) {
	own := Signature{Sym: method}
	maySame := func(a, b *Type) bool {
		return e.sameErasure(a, b) || a.Kind == KindUnknown || b.Kind == KindUnknown || a.IsAnyOutside() || b.IsAnyOutside()
	}
	for _, m := range inherited {
		if !m.isFunction() {
			continue
		}
		for _, s := range e.Signatures(e.typeOfMeaning(m), false) {
			switch {
			case s.Sym == method || s.Receiver != nil || !e.rules.Overrides(e, method, s.Sym):
			case e.sameParams(own, s):
				to = targets{}
				to.addSymbol(s.Sym)
				return to
			case len(to.nodes) == 0 && e.matchParams(own, s, maySame):
				to.addSymbol(s.Sym)
				to.unknown = true
			}
		}
	}
	return to
}
