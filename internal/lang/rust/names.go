package rust

// This file looks up names in blocks and modules. A lookup with mode 0 is among
// values; any other is among types and modules.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

const amongTypes = facts.AsType | facts.AsQualifier

// maxNamesakes is the evaluator's limit on the candidates for one name.
const maxNamesakes = 100

// A search is the lookup of one name.
type search struct {
	*resolver
	name string
	mode facts.Mode
	// visited holds the modules that globs have led to.
	visited map[eval.Symbol]bool
	// importers are the scopes whose globs have led to the current one.
	importers []eval.Symbol
	// outside holds the outside modules that globs have led to. They come last, as their names aren't known.
	outside []*eval.Type
	// doubtful says that a macro, or an import that can't be followed, may supply the name.
	doubtful bool
	// followed holds the re-exports so far, in a search that follows only a few. It is nil in any other.
	followed map[eval.Symbol]bool
}

// lookUp finds the first name of a path, from a scope outward.
func (r *resolver) lookUp(scope eval.Symbol, name string, mode facts.Mode) []eval.Meaning {
	s, u := search{resolver: r, name: name, mode: mode & amongTypes}, scope.Unit
	if u.IsPrelude() {
		if found := s.declaredIn(r.moduleAround(scope)); len(found) > 0 {
			return found
		}
		return s.declaredIn(u.Root())
	}
	isImport := mode&inUse != 0
	if isImport && r.pathsStartAtRoot(u) {
		return r.global(u, name, mode)
	}
	for ; ; scope = r.Parent(scope) {
		if scope = r.host(scope); scope.ID != facts.Root && scope.Decl().Kind != facts.Namespace {
			continue
		}
		found := s.declaredIn(scope)
		if len(found) == 0 && isImport { // a glob can't hide a crate from an import
			found = s.crate(u)
		}
		if len(found) == 0 {
			found = s.throughGlobs(scope)
		}
		if len(found) > 0 {
			return found
		} else if isModuleScope(scope) {
			break
		}
	}
	if found := s.crate(u); len(found) > 0 {
		return found
	}
	if found := r.implicit(name, s.mode); len(found) > 0 {
		return found
	}
	return s.lastResort()
}

// global is `::name`: a crate or, in the edition of 2015, a name in the root of this one.
func (r *resolver) global(from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	if r.pathsStartAtRoot(from) {
		if found := r.moduleMember(r.crateRoot(from).Root(), name, mode); slices.ContainsFunc(found, isKnown) {
			return found
		}
	}
	if crate := r.externCrate(from, name); crate != nil {
		return eval.Just(crate)
	}
	return eval.Just(eval.Unknown)
}

func (r *resolver) moduleMember(module eval.Symbol, name string, mode facts.Mode) []eval.Meaning {
	s := search{resolver: r, name: name, mode: mode & amongTypes}
	return s.inModule(module)
}

func (s *search) inModule(module eval.Symbol) []eval.Meaning {
	if found := s.declaredIn(module); len(found) > 0 {
		return found
	}
	if found := s.throughGlobs(module); len(found) > 0 {
		return found
	}
	return s.lastResort()
}

func (s *search) crate(from *eval.Unit) []eval.Meaning {
	if s.mode&facts.AsQualifier == 0 || isCapitalized(s.name) {
		return nil
	}
	root := s.crateRoot(from).Root()
	for _, alias := range s.Named(root, s.name) {
		if alias.Decl().Is(isCrateAlias) {
			return eval.Just(s.declared(alias))
		}
	}
	if crate := s.externCrate(from, s.name); crate != nil {
		return eval.Just(crate)
	}
	return nil
}

func (s *search) lastResort() []eval.Meaning {
	for _, module := range s.outside {
		if found := s.knownOutside(module, s.name, s.mode); len(found) > 0 {
			return s.NameMembers(found, module, s.name)
		}
	}
	switch {
	case s.doubtful:
		return eval.Just(eval.Unknown)
	case len(s.outside) == 1:
		return s.NameMembers(s.outsideMember(s.outside[0], s.name, s.mode), s.outside[0], s.name)
	case len(s.outside) > 0:
		return s.outsideMember(s.outside[0], s.name, s.mode)
	}
	return nil
}

func isDeclared(m eval.Meaning) bool { return len(m.Syms) > 0 }

func isKnown(m eval.Meaning) bool { return isDeclared(m) || m.Type != eval.Unknown }

func isOutside(m eval.Meaning) bool {
	if len(m.Syms) > 0 {
		return m.Syms[0].Unit.IsPrelude()
	}
	return m.Type.Kind == eval.External || isOutsideModule(m.Type)
}

// isImportable reports whether every glob on the way passes an item on.
func (s *search) isImportable(item, home eval.Symbol) bool {
	return item.Decl().Visibility == facts.Public ||
		!slices.ContainsFunc(s.importers, func(importer eval.Symbol) bool { return !s.isVisible(item, home, importer) })
}

// declaredIn returns what a scope itself has of the name.
func (s *search) declaredIn(scope eval.Symbol) (found []eval.Meaning) {
	s.doubtful = s.doubtful || scope.Decl().Is(hasMacros)
	// An import from outside may be of another namespace, as a macro's is, and then yields to what is declared.
	var assumed []eval.Meaning
	isLost := false
	for _, item := range s.namedIn(scope, s.name) {
		if !s.step() || len(found) > maxNamesakes {
			return eval.Just(eval.Unknown)
		} else if !s.isImportable(item, scope) {
			continue
		}
		for _, m := range s.meaningsOf(item) {
			switch {
			case !isKnown(m):
				s.doubtful, isLost = true, true
			case item.Decl().Kind == facts.Alias && !item.Decl().Is(conditional) && isOutside(m):
				assumed = addMeaning(assumed, m)
			default:
				found = addMeaning(found, m)
			}
		}
	}
	switch {
	case len(found) > 0:
		return found
	case len(assumed) == 0 && isLost && s.isHiddenByLostImport():
		return eval.Just(eval.Unknown)
	}
	return assumed
}

// isHiddenByLostImport reports whether an import that can't be followed ends the search. It doesn't for a
// module, since `use parse::parse` leads through its own name, or for a stand-in for a standard name.
func (s *search) isHiddenByLostImport() bool {
	return (s.mode&facts.AsQualifier == 0 || isCapitalized(s.name)) && !isImplicit(s.name)
}

func addMeaning(all []eval.Meaning, m eval.Meaning) []eval.Meaning {
	for _, other := range all {
		if slices.Equal(other.Syms, m.Syms) && (len(m.Syms) > 0 || other.Type.Same(m.Type)) {
			return all
		}
	}
	return append(all, m)
}

func (s *search) meaningsOf(item eval.Symbol) []eval.Meaning {
	d, isValue := item.Decl(), s.mode == 0
	switch {
	case d.Kind == facts.Alias && s.followed != nil && isLaterName(item.Unit.Facts.Expr(d.Type)):
		return s.followNearby(item)
	case d.Kind == facts.Alias:
		found := s.Follow([]eval.Symbol{item}, nil, s.mode)
		if isValue {
			return slices.DeleteFunc(found, func(m eval.Meaning) bool { return len(m.Syms) == 0 && m.Type.Kind == eval.Module })
		}
		return found
	case d.Is(isModule) && !isValue:
		return eval.Just(moduleOf(item))
	case d.Kind == facts.Struct && isValue:
		return s.structValue(item, nil)
	case d.Kind.IsType() && !isValue, isValue && (d.Kind == facts.Function || d.Kind == facts.Constant || d.Kind == facts.Variable):
		return []eval.Meaning{{Syms: []eval.Symbol{item}}}
	}
	return nil
}

// structValue is what the name of a struct means as a value: its constructor, or its only instance.
func (r *resolver) structValue(s eval.Symbol, env *eval.Env) []eval.Meaning {
	if s.Decl().Is(isUnit) {
		return []eval.Meaning{{Syms: []eval.Symbol{s}, Type: eval.InstanceOf(s)}}
	}
	for _, constructor := range r.Named(s, constructorName) {
		return []eval.Meaning{{Syms: []eval.Symbol{constructor, s}, Type: eval.FunctionOf(constructor, env)}}
	}
	return nil
}

// variant links to its enum, since it is no node itself.
func (r *resolver) variant(enum eval.Symbol, name string) []eval.Meaning {
	for _, v := range r.Named(enum, name) {
		if v.Decl().Is(isUnit) {
			return []eval.Meaning{{Syms: []eval.Symbol{enum, v}, Type: eval.InstanceOf(enum)}}
		} else if v.Decl().Is(isVariant) {
			return []eval.Meaning{{Syms: []eval.Symbol{enum, v}, Type: eval.FunctionOf(v, nil)}}
		}
	}
	return nil
}

func (s *search) throughGlobs(scope eval.Symbol) (found []eval.Meaning) {
	globs := s.namedIn(scope, globName)
	if len(globs) == 0 {
		return nil
	}
	if !s.Enter() {
		s.doubtful = true
		return nil
	}
	defer s.Leave()
	if s.visited == nil {
		s.visited = map[eval.Symbol]bool{}
	}
	s.visited[scope] = true
	for _, glob := range globs {
		if !s.step() || len(found) > maxNamesakes {
			return eval.Just(eval.Unknown)
		} else if !s.isImportable(glob, scope) {
			continue
		}
		for _, source := range s.declared(glob).Parts() {
			for _, m := range s.inGlob(source, scope) {
				found = addMeaning(found, m)
			}
		}
	}
	return found
}

func (s *search) inGlob(source *eval.Type, importer eval.Symbol) []eval.Meaning {
	switch {
	case isOutsideModule(source):
		s.outside = append(s.outside, source)
	case source.Kind == eval.Meta && source.Args[0].Kind == eval.Instance:
		return s.variant(source.Args[0].Sym, s.name)
	case source.Kind != eval.Module:
		s.doubtful = true
	case !s.visited[source.Sym] || len(s.importers) == 0: // a glob of the scope's own may see more than one that came by
		s.importers = append(s.importers, importer)
		defer func() { s.importers = s.importers[:len(s.importers)-1] }()
		found := s.declaredIn(source.Sym)
		if len(found) == 0 || s.name == "_" { // an import without a name hides nothing
			found = append(found, s.throughGlobs(source.Sym)...)
		}
		return found
	}
	return nil
}
