package nominal

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// inStatics searches what the name of a type leads to.
func (s *search) inStatics(meta *eval.Type) {
	t := s.Widen(s.Instance(meta))
	if t.Kind != eval.Instance {
		s.in(t)
		return
	}
	if (s.name == "INSTANCE" || s.name == "MODULE$") && s.mode&Strict != 0 && s.want&wantValues != 0 { // as Java reaches an object
		if object := s.rules.Apparent(s.Evaluator, eval.MetaOf(t)); object != nil && (s.name == "MODULE$" || t.Sym.Decl().Is(Singleton)) {
			s.found(eval.Just(object))
			return
		}
	}
	start := len(s.tiers)
	if companion := companionOf(s.Evaluator, t.Sym); companion != nil {
		s.in(companion)
	}
	if len(s.tiers) == start {
		s.staticsOnly = s.isImport && !t.Sym.Decl().Is(Singleton)
		s.inType(t, t, false)
		s.staticsOnly = false
	}
}

// inType collects the functions of every supertype, or else the nearest other member.
func (s *search) inType(t, receiver *eval.Type, inheritedOnly bool) {
	ancestors := s.Ancestors(t)
	if s.want != wantTypes && !slices.ContainsFunc(ancestors, func(t *eval.Type) bool { return builtinName(t) == objectType }) {
		ancestors = append(ancestors, s.rules.builtin(s.Evaluator, objectType))
	}
	if builtinName(t) == arrayType && s.rules.Base != nil {
		ancestors = append(ancestors, s.Ancestors(s.rules.Apparent(s.Evaluator, t))...)
	}
	var tier []eval.Meaning
	var opaque *eval.Type
	hides, overloads := false, false
	skipsInterfaces := s.rules.Platform.CLR && !isInterface(t)
	for i, ancestor := range ancestors {
		switch {
		case i == 0 && inheritedOnly:
		case len(tier) > 0 && !isFunction(tier[0]):
		case skipsInterfaces && (len(tier) > 0 && isInterface(ancestor) || isOutsideInterface(ancestor)):
		case ancestor.Kind == eval.Instance:
			tier = s.declaredIn(tier, ancestor, t, receiver)
			d := ancestor.Sym.Decl()
			s.passed |= d.Flags
			if ancestor.Sym.Unit.IsPrelude() && (i == 0 || d.Name != objectType) && opaque == nil {
				opaque = eval.Outside // a prelude is abridged, though not in what subtypes commonly inherit
			}
			overloads = overloads || i > 0 && s.mayHaveMoreOverloads(ancestor)
		case ancestor.Kind == eval.External && opaque != eval.Unknown:
			opaque, hides, overloads = eval.Outside, true, true
		default:
			opaque, hides, overloads = eval.Unknown, true, true
		}
	}
	if inheritedOnly && opaque != nil { // a call through super runs a body
		tier = slices.DeleteFunc(tier, func(m eval.Meaning) bool { return m.Syms[0].Decl().Is(facts.Abstract) && isFunction(m) })
	}
	if tier = s.accessible(tier); len(tier) == 0 && s.want&wantValues != 0 && s.mode&Sugared != 0 {
		tier = s.javaGetter(t, receiver)
	}
	for _, ancestor := range ancestors {
		if len(tier) == 0 && s.mode&Strict != 0 && ancestor.Kind == eval.Instance && ancestor.Sym.Decl().Is(Open) {
			tier = s.generated(ancestor, receiver)
		}
	}
	if len(tier) > 0 {
		s.overloadable = s.overloadable || overloads && len(s.tiers) == 0 && !tier[0].Syms[0].Unit.IsPrelude()
		for _, part := range s.byClass(tier) {
			s.found(part)
		}
	} else if opaque != nil {
		s.cannotSee(opaque, hides)
	}
}

// mayHaveMoreOverloads reports whether a supertype is one of the standard library's large
// classes, such as PrintWriter, whose methods a prelude leaves out.
func (s *search) mayHaveMoreOverloads(t *eval.Type) bool {
	switch builtinName(t) {
	case "", objectType, "Any", "Enum", "Record", "ValueType", "Attribute":
		return false
	}
	isError := func(t *eval.Type) bool { return builtinName(t) == "Throwable" || builtinName(t) == "Exception" }
	return !isInterface(t) && s.mode&Called != 0 && !slices.ContainsFunc(s.Ancestors(t), isError)
}

// isOutsideInterface goes by .NET's convention. It decides only whether a class's own member is in doubt.
func isOutsideInterface(t *eval.Type) bool {
	return t.Kind == eval.External && strings.HasPrefix(t.Text, "I") && IsCapitalized(t.Text[1:])
}

// byClass divides the overloads of C#, where any that fits hides those of the base
// classes. An override counts as the base's.
func (s *search) byClass(overloads []eval.Meaning) (tiers [][]eval.Meaning) {
	if !s.rules.Platform.CLR || s.mode&Called == 0 || len(overloads) == 1 || !isFunction(overloads[0]) {
		return [][]eval.Meaning{overloads}
	}
	var overrides, inherited []eval.Meaning // the second are those of the classes before the last
	var last *facts.Decl
	for _, m := range overloads {
		class := s.Parent(m.Syms[0]).Decl()
		if last == nil || class.Name != last.Name && class.Kind != facts.Interface && !m.Syms[0].Unit.IsPrelude() {
			inherited = overrides
			tiers = append(tiers, slices.Clone(inherited))
		}
		if last = class; m.Syms[0].Decl().Is(Override) {
			overrides = append(overrides, m)
		} else {
			tiers[len(tiers)-1] = append(tiers[len(tiers)-1], m)
		}
	}
	tiers[len(tiers)-1] = append(slices.Clone(overrides[len(inherited):]), tiers[len(tiers)-1]...)
	return tiers
}

// inherits reports whether a member of a supertype is one of heir too.
func (s *search) inherits(heir, supertype *eval.Type, member eval.Symbol) bool {
	d, u := member.Decl(), member.Unit
	switch {
	case d.Visibility == facts.Private:
		return s.rules.Platform.CLR && u == s.Own()
	case s.rules.Platform.CLR || u.IsPrelude() || rulesOf(u).Base != nil:
		return true
	case d.Visibility == facts.Internal:
		return u.Facts.Package == heir.Sym.Unit.Facts.Package || rulesOf(heir.Sym.Unit).TraitsFirst
	}
	return !isInterface(supertype) || d.Kind != facts.Method || !d.Is(facts.Static)
}

// declaredIn appends the members of heir that t, which is heir or a supertype, declares in any of its parts.
func (s *search) declaredIn(tier []eval.Meaning, t, heir, receiver *eval.Type) []eval.Meaning {
	start := len(tier)
	for _, part := range s.rules.partsWith(s.Evaluator, t, s.name) {
		var env *eval.Env
		for _, symbol := range s.named(part.Sym, s.name) {
			if d := symbol.Decl(); t != heir && !s.inherits(heir, t, symbol) ||
				s.staticsOnly && !d.Is(facts.Static) && !d.Kind.IsType() && !symbol.Unit.IsPrelude() {
				continue
			}
			if env == nil {
				env = s.EnvOf(part, receiver)
			}
			tier = s.admit(tier, symbol, env, true)
		}
		if len(tier) == 0 && s.mode&Strict != 0 && rulesOf(part.Sym.Unit).Base != nil {
			tier = s.accessors(part.Sym, s.EnvOf(part, receiver))
		}
	}
	added := tier[start:]
	if len(added) > 1 && !slices.ContainsFunc(added, isFunction) {
		return append(tier[:start], preferred(added))
	}
	if start > 0 { // only overloads add up
		return append(tier[:start], slices.DeleteFunc(added, func(m eval.Meaning) bool { return !isFunction(m) })...)
	}
	return tier
}

// preferred takes a value before a type of the same name, and one of the parts of a type.
func preferred(namesakes []eval.Meaning) eval.Meaning {
	for _, m := range namesakes {
		if len(m.Syms) > 0 && !m.Syms[0].Decl().Kind.IsType() {
			return m
		}
	}
	return mainPart(namesakes)
}

// accessible leaves out the members that the file can't reach, where others remain.
// A private field also gives way to its getter.
func (s *search) accessible(tier []eval.Meaning) []eval.Meaning {
	own := s.Own()
	barred := func(m eval.Meaning) bool {
		u, d := m.Syms[0].Unit, m.Syms[0].Decl()
		switch {
		case u == own || u.IsPrelude():
			return false
		case d.Visibility == facts.Private:
			return !s.rules.Platform.CLR || !s.Parent(m.Syms[0]).Decl().Is(Partial)
		case s.rules.Platform.CLR:
			return d.Visibility == facts.Internal && !s.rules.seesInternals(s.Evaluator, own, u)
		}
		return d.Visibility == facts.Internal && rulesOf(u).Base == nil && u.Facts.Package != own.Facts.Package
	}
	if !slices.ContainsFunc(tier, barred) {
		return tier
	}
	rest := slices.DeleteFunc(slices.Clone(tier), barred)
	if len(rest) > 0 || s.starred || s.mode&Sugared != 0 && rulesOf(tier[0].Syms[0].Unit).Base == nil {
		return rest
	}
	return tier
}

// isReachable reports whether code in a scope may use a member that is not public.
func (s *search) isReachable(member eval.Symbol, scope *eval.Type) bool {
	if member.Decl().Visibility == facts.Internal && s.rules.Platform.CLR && !member.Unit.IsPrelude() {
		return s.rules.seesInternals(s.Evaluator, scope.Sym.Unit, member.Unit)
	}
	if v := member.Decl().Visibility; v != facts.Private && v != facts.Protected || member.Unit.IsPrelude() {
		return true
	}
	if member.Unit == scope.Sym.Unit || !s.rules.Platform.CLR && rulesOf(member.Unit).Base == nil && member.Unit.Facts.Package == scope.Sym.Unit.Facts.Package {
		return true
	}
	for f := scope; f.Kind == eval.Module && len(f.Args) > 0; f = f.Args[0] {
		if f.Args[1].Kind == eval.Self && s.AsInstanceOf(f.Args[1], s.Parent(member)) != nil {
			return true
		}
	}
	return false
}

func (r *Rules) constructors(e *eval.Evaluator, t *eval.Type) []eval.Meaning {
	if t.Kind != eval.Instance {
		return nil
	}
	if isInterface(t) && !r.Platform.CLR && len(r.functionalMethod(e, t)) > 0 { // Kotlin constructs it from a lambda
		return []eval.Meaning{{Syms: standIns()[2:3:3], Env: (*eval.Env)(nil).With(e.TypeParams(standIns()[1]), []*eval.Type{t})}}
	}
	var found []eval.Meaning
	s := r.newSearch(e, t.Sym.Decl().Name, Called)
	for _, part := range r.partsWith(e, t, s.name) {
		for _, symbol := range s.named(part.Sym, s.name) {
			if symbol.Decl().Is(Constructor) && !symbol.Decl().Is(facts.Static) {
				found = append(found, eval.Meaning{Syms: []eval.Symbol{symbol}, Env: e.EnvOf(part, nil)})
			}
		}
	}
	return r.overloadSet(e, found)
}

// functionalMethod returns the one abstract method of a type that a lambda can stand for.
func (r *Rules) functionalMethod(e *eval.Evaluator, t *eval.Type) []eval.Meaning {
	if t.Kind != eval.Instance || !t.Sym.Decl().Is(Delegate) && (r.Platform.CLR || !isInterface(t)) {
		return nil
	}
	var found []eval.Meaning
	supplied := []string{"equals", "hashCode", "toString"}
	for _, ancestor := range e.Ancestors(t) {
		if ancestor.Kind != eval.Instance {
			continue
		}
		var concrete []string
		for _, member := range e.Children(ancestor.Sym) {
			switch d := member.Decl(); {
			case d.Kind != facts.Method || d.Is(facts.Continued) || slices.Contains(supplied, d.Name):
			case !d.Is(facts.Abstract):
				concrete = append(concrete, d.Name)
			case len(found) > 0:
				return nil
			default:
				found = []eval.Meaning{{Syms: []eval.Symbol{member}, Env: e.EnvOf(ancestor, t)}}
				concrete = append(concrete, d.Name)
			}
		}
		supplied = append(supplied, concrete...)
	}
	return found
}
