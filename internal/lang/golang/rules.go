package golang

import (
	"path"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits {
	return eval.Traits{InertBases: " sync_Mutex sync_RWMutex ", Converts: true, ClosedWorld: true}
}

// A source is where a file stands in a build.
type source struct {
	folder    string
	members   eval.Space // the top-level names of the folder
	condition *condition
	test      bool
}

func sourceOf(u *eval.Unit) *source {
	return eval.Derived(u, func(u *eval.Unit) *source {
		if u.IsPrelude() {
			return new(source)
		}
		folder := path.Dir(u.Path)
		return &source{folder, membersOf(folder), conditionOf(buildCondition(u.Path, u.Facts.Traits)), isTest(u.Path)}
	})
}

// isImported reports whether the file is a part of its package as importers see it.
func (s *source) isImported() bool {
	return !s.test && (s.condition == nil || !s.condition.ignored)
}

func membersOf(folder string) eval.Space { return eval.SpaceOf("go/members", folder) }

// packagesIn is tagged with the names under which a folder can be imported.
func packagesIn(folder string) eval.Space { return eval.SpaceOf("go/packages", folder) }

// methodsOf holds a type's methods by name, and all of them under everyMethod.
func (s *source) methodsOf(typeName string) eval.Space {
	return eval.Space(facts.Mix(uint64(s.members), facts.Hash(typeName)))
}

const everyMethod = ""

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	src := sourceOf(u)
	if src.isImported() && u.Facts.Package != "" {
		offers.Tag(packagesIn(src.folder), u.Facts.Package)
	}
	offerImports(u, offers)
	for i := 1; i < len(u.Facts.Decls); i++ {
		d, id := &u.Facts.Decls[i], facts.DeclID(i)
		switch {
		case !d.IsNode():
			continue
		case d.Receiver != "":
			offers.Symbol(src.methodsOf(d.Receiver), d.Name, id)
			offers.Symbol(src.methodsOf(d.Receiver), everyMethod, id)
		case d.Parent == facts.Root && d.Name != "init":
			offers.Symbol(src.members, d.Name, id)
		}
		if d.Kind.IsType() {
			offerInterface(u, id, offers)
		}
	}
}

// canSee reports whether the file being resolved, on its way through another
// file, can be built together with a candidate's.
func canSee(e *eval.Evaluator, via, candidate *eval.Unit) bool {
	origin, through, found := sourceOf(e.Own()), sourceOf(via), sourceOf(candidate)
	if found.test && (!origin.test || origin.folder != found.folder) && (!through.test || through.folder != found.folder) {
		return false
	}
	return buildable(origin.condition, through.condition, found.condition)
}

// inPackage returns what the package of a file offers under a name.
func inPackage(e *eval.Evaluator, via *eval.Unit, space eval.Space, name string) []eval.Symbol {
	return filter(e.Offered(space, name), func(s eval.Symbol) bool {
		return s.Unit == via || s.Unit.Facts.Package == via.Facts.Package && canSee(e, via, s.Unit)
	})
}

// preferFile drops the twins of what a file declares itself, which can't be in its build.
func preferFile(found []eval.Symbol, u *eval.Unit) []eval.Symbol {
	if len(found) > 1 {
		if own := filter(found, func(s eval.Symbol) bool { return s.Unit == u }); len(own) > 0 {
			return own
		}
	}
	return found
}

// filter leaves its argument as it is, and copies only if it drops something.
func filter[T any](all []T, keep func(T) bool) []T {
	for i, item := range all {
		if !keep(item) {
			kept := all[:i:i]
			for _, item := range all[i+1:] {
				if keep(item) {
					kept = append(kept, item)
				}
			}
			return kept
		}
	}
	return all
}

// Name needs no order between the file's scope and the package's, since Go forbids a name in both.
func (r rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	if mode&likelyImport != 0 {
		for _, namespace := range e.Named(from.Root(), namedImports) {
			for _, imported := range e.Named(namespace, name) {
				if module := e.Type(from, imported.Decl().Type); !isInTree(module) || hasName(e, module, name) {
					return eval.Just(module)
				}
			}
		}
	}
	if from == e.Own() {
		if found := e.Named(from.Root(), name); len(found) > 0 {
			return e.Follow(found, nil, 0)
		}
	}
	if found := inPackage(e, from, sourceOf(from).members, name); len(found) > 0 {
		return e.Follow(preferFile(preferFile(found, from), e.Own()), nil, 0)
	}
	if mode&likelyBuiltin != 0 {
		name = "any" // a built-in is no call, just as a conversion is none
	}
	if isPredeclaredType(name) || isBuiltinFunction(name) {
		return e.Builtin(name, 0)
	}
	return r.imported(e, from, name, mode)
}

// imported looks among the names that only the imported packages can confirm.
func (r rules) imported(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	var outside []eval.Meaning
	for _, imported := range importsIn(e, from, dotImports) {
		found := e.Member(e.Type(from, imported.Decl().Type), name, 0)
		if len(found) > 0 && len(found[0].Syms) > 0 {
			return found
		} else if len(found) > 0 && outside == nil {
			outside = found
		} else if len(found) > 0 { // either package may have it
			outside = eval.NameOutside(eval.Just(eval.Outside), eval.NameIn("go", graphdoc.UnknownPackage, name))
		}
	}
	if mode&facts.AsQualifier == 0 {
		return outside
	}
	for _, imported := range importsIn(e, from, namedImports) {
		if d := imported.Decl(); d.Is(guessedName) {
			if module := e.Type(from, d.Type); isInTree(module) && hasName(e, module, name) {
				return eval.Just(module)
			} else if module.Kind == eval.External && !d.Is(nameInUse) {
				outside = eval.Just(module) // an import must be used, so the guess was wrong
			}
		}
	}
	return outside
}

func importsIn(e *eval.Evaluator, u *eval.Unit, namespace string) []eval.Symbol {
	if found := e.Named(u.Root(), namespace); len(found) > 0 {
		return e.Children(found[0])
	}
	return nil
}

func (rules) Finish(e *eval.Evaluator) {
	own := e.Own()
	linkPackage(e)
	asserted := assertions(e)
	for i := range own.Facts.Decls {
		s := eval.Symbol{Unit: own, ID: facts.DeclID(i)}
		switch d := s.Decl(); {
		case !d.IsNode():
		case d.Receiver != "":
			e.Budgeted(int(d.Line), func() { linkReceiver(e, s) })
		case (d.Kind == facts.Struct || d.Kind == facts.Type) && !d.Is(facts.Transparent|aliasOfLiteral):
			e.Budgeted(int(d.Line), func() { linkImplements(e, s, asserted[s]) })
		}
	}
}

// linkReceiver has a method contained by its type, or by its file where the type is missing.
func linkReceiver(e *eval.Evaluator, method eval.Symbol) {
	own := e.Own()
	owners := filter(preferFile(inPackage(e, own, sourceOf(own).members, method.Decl().Receiver), own),
		func(s eval.Symbol) bool { return s.Decl().Kind.IsType() })
	link := graphdoc.Link{Target: method.NodeID(), Relation: graphdoc.Contains, Confidence: graphdoc.Extracted}
	if len(owners) == 0 {
		owners = []eval.Symbol{own.Root()}
	} else if len(owners) > 1 {
		link.Confidence = graphdoc.Ambiguous
	}
	for _, owner := range owners {
		link.Source = owner.NodeID()
		e.Link(link, int(method.Decl().Line))
	}
}
