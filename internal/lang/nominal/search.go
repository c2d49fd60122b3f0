package nominal

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A want is a set of the kinds of declaration that a pass of a search takes.
type want uint8

const (
	wantTypes want = 1 << iota
	wantValues
	wantFunctions
	wantExtensions // of the other kinds wanted, the extensions alone
	wantAnything
)

// A search looks up one name.
type search struct {
	*eval.Evaluator
	rules *Rules
	name  string
	arity int // the number of type arguments written after a type's name
	mode  facts.Mode
	want  want
	// isImport says that an import is followed, and starred that it is one of every member.
	// It takes only the statics of a class, and staticsOnly is set while it looks in one.
	isImport, starred, staticsOnly bool

	// tiers holds what was found, the nearest first.
	tiers [][]eval.Meaning
	// opaque is Outside or Unknown once a place was passed that can't be seen into.
	opaque *eval.Type
	// shadowable says that such a place came before the first find, and
	// overloadable that one lay beside it.
	shadowable, overloadable bool
	// hiding says that an opaque place so far could hide a name of the tree.
	hiding bool
	// passed joins the flags of the types that were looked in.
	passed facts.Flags
	// imported is what an import takes the name from, where the tree lacks it there.
	imported     *eval.Type
	importedName string

	// outside is the name under which an import found a declaration of a prelude.
	outside *eval.OutsideName
	// passedWildcard says that all of some outside package is imported, and
	// wildcardClasses lists the outside classes whose members all are.
	passedWildcard  bool
	wildcardClasses []*eval.Type
}

func (r *Rules) newSearch(e *eval.Evaluator, name string, mode facts.Mode) *search {
	s := &search{Evaluator: e, rules: r, name: name, mode: mode}
	if at := strings.IndexByte(name, '`'); at > 0 && r.Platform.CLR {
		s.name = name[:at]
		s.arity, _ = strconv.Atoi(name[at+1:])
	}
	return s
}

func (r *Rules) lookUp(e *eval.Evaluator, in *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	s := r.newSearch(e, name, mode)
	if s.run(in) {
		return s.nameOutside(in, s.result())
	}
	if s.imported != nil {
		s.name, s.opaque, in = s.importedName, nil, s.imported
		s.in(in)
	}
	if in.Text == frameReceiver && s.isOutsidePackage(in.Args[1]) {
		in = in.Args[1]
	}
	return s.nameOutside(in, s.absent(in))
}

// run makes the passes that the mode asks for, until one finds something.
func (s *search) run(in *eval.Type) bool {
	first, second := wantAnything, want(0)
	switch {
	case s.mode&(facts.AsType|facts.AsQualifier) != 0 && s.mode&Read == 0:
		first = wantTypes
	case s.mode&Called != 0 && s.mode&Sugared != 0:
		first, second = wantFunctions|wantTypes, wantValues
	case s.mode&Called != 0:
		first, second = wantFunctions, wantValues
	case s.mode&Read != 0:
		first, second = wantValues|wantTypes, wantFunctions
	}
	s.want = first
	if s.in(in); len(s.tiers) == 0 && second != 0 && s.mode&Strict == 0 {
		s.want, s.hiding = second, false
		s.in(in)
	}
	return len(s.tiers) > 0
}

// in searches a frame, a package, a file, or the members of a type or a value.
func (s *search) in(t *eval.Type) {
	if !s.Enter() {
		s.cannotSee(eval.Unknown, true)
		return
	}
	defer s.Leave()
	switch t.Kind {
	case eval.Module:
		s.inModule(t)
	case eval.Instance:
		s.inType(t, t, false)
	case eval.Meta:
		s.inStatics(t)
	case eval.Self:
		s.inType(s.Widen(t), t, false)
	case eval.Literal, eval.Param:
		s.in(s.Widen(t))
	case eval.Intersection:
		for _, part := range t.Args {
			if len(s.tiers) == 0 {
				s.in(part)
			}
		}
	case eval.External, eval.Function:
		s.cannotSee(eval.Outside, true)
	default:
		if t != eval.Nothing {
			s.cannotSee(eval.Unknown, true)
		}
	}
}

// maxNamesakes is the most overloads, or imports of every member, that one declaration may hold.
const maxNamesakes = 1000

func (s *search) crowded(namesakes []eval.Symbol) bool {
	return s.Exceeds(len(namesakes), maxNamesakes, "overloads or starred imports in one place")
}

type memberKey struct {
	parent eval.Symbol
	name   string
}

// named is Named, but can't see into a crowd. That is remembered, so that each is listed once.
func (s *search) named(parent eval.Symbol, name string) (found []eval.Symbol) {
	isCrowd := eval.RememberIf(s.Evaluator, memberKey{parent, name}, func() (bool, bool) {
		found = s.Named(parent, name)
		isCrowd := s.crowded(found)
		return isCrowd, isCrowd
	})
	if isCrowd {
		s.cannotSee(eval.Unknown, true)
		return nil
	}
	return found
}

// offered is the same for the members of a package.
func (s *search) offered(from *eval.Unit, pkg, name string) (found []eval.Symbol) {
	space := s.rules.Platform.members(pkg)
	if files := s.Offerers(space, name); s.rules.Platform.CLR && len(files) > manyParts {
		found = s.OfferedBy(s.filesInReach(from, files, typeKey(pkg, name, s.arity)), space, name)
	} else {
		found = s.Offered(space, name)
	}
	if s.crowded(found) {
		s.cannotSee(eval.Unknown, true)
		return nil
	}
	return found
}

func (s *search) cannotSee(what *eval.Type, hides bool) {
	if s.opaque != eval.Unknown {
		s.opaque = what
	}
	s.hiding = s.hiding || hides
}

// settled reports whether a search can stop. Where a call may pass over functions
// that don't fit, it goes on to collect the further ones.
func (s *search) settled() bool {
	if len(s.tiers) == 0 {
		return s.imported != nil
	}
	goesOn := s.want&wantExtensions != 0 || s.mode&Sugared != 0 && s.want&wantFunctions != 0
	return !goesOn || s.want&wantExtensions == 0 && !isFunction(s.tiers[0][0])
}

func isFunction(m eval.Meaning) bool {
	return len(m.Syms) > 0 && m.Syms[0].Decl().Kind.IsCallable() && !m.Syms[0].Decl().Is(facts.Getter)
}

func (s *search) found(tier []eval.Meaning) {
	if len(tier) == 0 {
		return
	}
	if len(s.tiers) == 0 {
		s.shadowable = s.hiding
	}
	s.tiers = append(s.tiers, tier)
}

// admit appends what a declaration means, if it is wanted. As a member of a
// type, a static extension is an ordinary function too.
func (s *search) admit(tier []eval.Meaning, symbol eval.Symbol, env *eval.Env, asMember bool) []eval.Meaning {
	d := symbol.Decl()
	kind := wantValues
	switch {
	case d.Is(Hidden|Constructor) || d.Kind == facts.TypeParam || d.Kind == facts.Namespace:
		return tier
	case d.Kind == facts.Alias:
		if d.Is(facts.Exported) && s.want&(wantExtensions|wantAnything) != 0 { // it forwards to an extension
			return s.admit(tier, s.Meanings(symbol.Unit, d.Type)[0].Syms[0], env, false)
		}
		return tier
	case d.Kind.IsType() || d.Kind == facts.KindFile:
		if kind = wantTypes; s.rules.Platform.CLR && len(d.TypeParams) != s.arity {
			return tier
		}
	case d.Kind.IsCallable() && !d.Is(facts.Getter):
		kind = wantFunctions
	}
	extends := d.Is(Extension) && (s.want&wantExtensions != 0 || !asMember || !d.Is(facts.Static))
	if s.want == wantAnything || s.want&kind != 0 && extends == (s.want&wantExtensions != 0) {
		return append(tier, eval.Meaning{Syms: []eval.Symbol{symbol}, Env: env})
	}
	return tier
}

// result joins the functions that were found into one set of overloads.
func (s *search) result() []eval.Meaning {
	found := s.tiers[0]
	if s.mode&Sugared != 0 {
		found = s.desugared(found)
	}
	if slices.ContainsFunc(found, isFunction) && (s.mode&Sugared == 0 || s.mode&Read == 0 || found[0].Type == nil) {
		tiers := [][]eval.Meaning{found}
		for _, tier := range s.tiers[1:] {
			tiers = append(tiers, slices.DeleteFunc(tier, func(m eval.Meaning) bool { return !isFunction(m) }))
		}
		if s.overloadable && s.mode&Called != 0 {
			tiers = append(tiers, outsideOverload())
		}
		found = s.rules.overloadSet(s.Evaluator, tiers...)
	}
	if first := found[0].Syms; s.shadowable && len(first) > 0 && !first[0].Unit.IsPrelude() && !first[0].Decl().Kind.IsType() && first[0].ID != facts.Root {
		found = append(found, eval.Meaning{Type: eval.Unknown})
	}
	return found
}

// overloadSet lets variadic functions count only where no other fits, as the JVM's languages do.
func (r *Rules) overloadSet(e *eval.Evaluator, tiers ...[]eval.Meaning) []eval.Meaning {
	isVariadic := func(m eval.Meaning) bool {
		return isFunction(m) && slices.ContainsFunc(m.Syms[0].Decl().Params, func(p facts.Param) bool { return p.Flags&facts.Variadic != 0 })
	}
	var split [][]eval.Meaning
	for _, tier := range tiers {
		if r.Platform.CLR || !slices.ContainsFunc(tier, isVariadic) {
			split = append(split, tier)
			continue
		}
		split = append(split, slices.DeleteFunc(slices.Clone(tier), isVariadic),
			slices.DeleteFunc(slices.Clone(tier), func(m eval.Meaning) bool { return !isVariadic(m) }))
	}
	return e.OverloadSet(split...)
}

// absent says what a name is that neither the tree nor a prelude has.
func (s *search) absent(in *eval.Type) []eval.Meaning {
	namesType := s.mode&facts.AsType != 0 || s.mode&Called != 0 && s.mode&Sugared != 0 && IsCapitalized(s.name)
	isScope := in.Kind == eval.Module && !isPackage(in) && in.Text != frameReceiver && in.Text != frameSuper && in.Text != ""
	switch {
	case isPackage(in) || isScope:
		from := in.Sym.Unit
		if isPackage(in) && !s.rules.Platform.CLR && IsCapitalized(s.name) && holdsTree(s.Evaluator, in) {
			return nil // the tree's own, but generated or gone
		}
		isDomain := s.opaque == nil && (s.name == "com" || s.name == "org")
		mayBePackage := s.mode&facts.AsQualifier != 0 || s.mode&Read != 0 && (isPackage(in) || isDomain)
		if mayBePackage && (!IsCapitalized(s.name) || s.rules.Platform.CLR) {
			return eval.Just(packageType(from, qualified(packageName(in), s.name)))
		}
		switch {
		case namesType, s.mode&(facts.AsQualifier|Read) == facts.AsQualifier:
			return eval.Just(s.outsideType(in))
		case s.opaque == nil && (isPackage(in) || s.mode&Sugared != 0 || s.mode&Called == 0 && IsCapitalized(s.name)):
			return eval.Just(eval.Outside)
		}
	case namesType && s.opaque != nil && s.opaque.IsAnyOutside():
		return eval.Just(s.outsideType(in))
	case s.opaque == nil && in.Text == frameReceiver && s.mode&Sugared != 0:
		return eval.Just(eval.Outside) // an extension that the prelude leaves out
	}
	if s.opaque != nil {
		return eval.Just(s.opaque)
	}
	return nil
}

// outsideType names the type that was not found in a scope, a package or an outside type.
func (s *search) outsideType(in *eval.Type) *eval.Type {
	qualifier := packageName(in)
	if in.Kind == eval.External {
		qualifier = in.Text
	}
	switch {
	case s.arity > 0:
		return eval.OutsideType(s.name + "`" + strconv.Itoa(s.arity))
	case qualifier != "":
		return eval.OutsideTypeIn(qualifier, s.name)
	}
	return eval.OutsideType(s.name)
}

// IsCapitalized reports whether a name starts as that of a type does, by convention.
func IsCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}
