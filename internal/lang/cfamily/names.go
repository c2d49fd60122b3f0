package cfamily

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A Module is a namespace, whose Text is its path after "::", or the scope of the
// declaration Sym, whose Text is opScope. The Unit of Sym is the file that asks.

func namespaceType(from *eval.Unit, path string) *eval.Type {
	return &eval.Type{Kind: eval.Module, Sym: from.Root(), Text: "::" + path}
}

func asNamespace(t *eval.Type) (path string, ok bool) {
	path, ok = strings.CutPrefix(t.Text, "::")
	return path, ok && t.Kind == eval.Module && t.Sym.Unit != nil
}

func (rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	return lookUp(e, from.Root(), name, mode)
}

func (rules) ModuleMember(e *eval.Evaluator, module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	if namespace, ok := asNamespace(module); ok {
		return find(e, module.Sym.Unit, name, mode, func(l *lookup) []eval.Meaning { return l.qualified(namespace) })
	} else if module.Text == opScope && module.Sym.Unit != nil {
		return find(e, module.Sym.Unit, name, mode, func(l *lookup) []eval.Meaning {
			l.function, l.directives = module.Sym, module.Args
			return l.outward(module.Sym)
		})
	}
	return eval.Just(eval.Unknown)
}

// MissingName never finds a name absent: a macro or a header outside the tree may declare it.
func (rules) MissingName(*eval.Evaluator, *eval.Unit, string, facts.Mode) eval.Outcome {
	return eval.Unfollowed
}

// MissingMember is as MissingName.
func (rules) MissingMember(*eval.Evaluator, *eval.Type, string, facts.Mode) eval.Outcome {
	return eval.Unfollowed
}

type lookup struct {
	*translation
	from *eval.Unit
	name string
	mode facts.Mode
	// guessing admits the headers that an includer may have read first.
	guessing bool
	visited  []string
	opaque   *eval.Type // a base that can't be seen into was passed
	// inTemplateBase is what a base that depends on a template's parameter has. Only
	// a lenient compiler looks there, so it counts where nothing else is found.
	inTemplateBase []eval.Meaning
	// directives are the namespaces that are used at the name's place in function, where that is known.
	function   eval.Symbol
	directives []*eval.Type
	// needsFar says that the answer may lie in a file that is neither seen nor near.
	needsFar bool
}

func lookUp(e *eval.Evaluator, scope eval.Symbol, name string, mode facts.Mode) []eval.Meaning {
	return find(e, scope.Unit, name, mode, func(l *lookup) []eval.Meaning { return l.outward(scope) })
}

// lookUpPath is lookUp for a name that may be qualified.
func lookUpPath(e *eval.Evaluator, scope eval.Symbol, path string, mode facts.Mode) (found []eval.Meaning) {
	parts := strings.Split(path, "::")
	for i, part := range parts {
		wanted := facts.AsQualifier
		if i == len(parts)-1 {
			wanted = mode
		}
		switch {
		case part == "":
			found = eval.Just(namespaceType(scope.Unit, ""))
		case i == 0:
			found = lookUp(e, scope, part, wanted)
		default:
			found = e.Member(e.TypeOf(found), part, wanted)
		}
	}
	return found
}

// find marks a guess by an unknown alternative.
func find(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode, search func(*lookup) []eval.Meaning) []eval.Meaning {
	l := lookup{translation: translationFor(e, from), from: from, name: name, mode: mode}
	found := search(&l)
	if len(found) == 0 {
		found = l.inTemplateBase
	}
	if len(found) == 0 && (l.files[from] == nil || l.isFragment()) && !isStandardFunction(name) {
		l.guessing, l.visited = true, nil
		if found = search(&l); len(found) > 0 {
			return append(slices.Clip(found), eval.Meaning{Type: eval.Unknown})
		}
	}
	switch {
	case len(found) > 0:
		return found
	case l.opaque != nil:
		return eval.Just(l.opaque)
	case l.seesOutside && mode != 0:
		return eval.Just(eval.OutsideType(name))
	}
	return nil
}

func (l *lookup) outward(s eval.Symbol) []eval.Meaning {
	e := l.e
	if !e.Enter() {
		return eval.Just(eval.Unknown)
	}
	defer e.Leave()
	var found []eval.Meaning
	switch d := s.Decl(); {
	case s.ID == facts.Root && s.Unit.IsPrelude():
		return e.Builtin(l.name, l.mode)
	case s.ID == facts.Root:
		return l.inNamespace("")
	case d.Kind == facts.Namespace:
		found = l.inNamespace(pathOf(e, s))
	case d.Kind.IsType():
		found = l.inClass(s, false)
	case s == l.function:
		found = l.inUsed(l.directives)
	default:
		found = l.throughDirectives(e.Named(s, usingDirective))
	}
	if len(found) == 0 {
		found = l.inQualifier(s)
	}
	if len(found) == 0 {
		return l.outward(e.Parent(s))
	}
	return found
}

func (l *lookup) inClass(class eval.Symbol, isConstant bool) []eval.Meaning {
	if class.Decl().Name == l.name {
		return []eval.Meaning{{Syms: []eval.Symbol{class}}}
	}
	t := selfOf(l.e, class, isConstant)
	found := l.e.Member(t, l.name, l.mode)
	if len(found) == 1 && len(found[0].Syms) == 0 && (found[0].Type.IsAnyOutside() || found[0].Type == eval.Unknown) {
		l.opaque = found[0].Type
		return nil
	}
	if len(found) > 0 && len(class.Decl().TypeParams) > 0 && l.isOnlyInTemplateBases(class) {
		if l.inTemplateBase == nil {
			l.inTemplateBase = found
		}
		return nil
	}
	return found
}

func (l *lookup) isOnlyInTemplateBases(class eval.Symbol) bool {
	return len(l.e.Named(class, l.name)) == 0 && !slices.ContainsFunc(l.e.Bases(class), func(base *eval.Type) bool {
		return !slices.ContainsFunc(base.Args, isParameter) && len(l.e.Member(base, l.name, l.mode)) > 0
	})
}

func isParameter(t *eval.Type) bool { return unmarked(t).Kind == eval.Param }

func selfOf(e *eval.Evaluator, class eval.Symbol, isConstant bool) *eval.Type {
	t := e.Widen(&eval.Type{Kind: eval.Self, Sym: class})
	if isConstant {
		return eval.LiteralOf(t, constMark)
	}
	return t
}

// inQualifier searches the class of a method, and what a definition's qualifier names.
func (l *lookup) inQualifier(s eval.Symbol) []eval.Meaning {
	e := l.e
	qualifier, _ := contextOf(e, s)
	if qualifier == "" && !s.Decl().Is(isConst) {
		return nil
	}
	owner := ownerOf(e, s)
	if namespace, ok := asNamespace(owner); ok {
		for ; namespace != ""; namespace = outerPart(namespace) {
			if found := l.inNamespace(namespace); len(found) > 0 {
				return found
			}
		}
	} else if owner.Kind != eval.Instance {
		l.opaque = eval.Unknown
	} else if found := l.inClass(owner.Sym, s.Decl().Is(isConst)); len(found) > 0 || qualifier == "" {
		return found
	} else if found := l.inQualifier(owner.Sym); len(found) > 0 {
		return found
	} else if outer := e.Parent(owner.Sym); pathOf(e, outer) != pathOf(e, e.Parent(s)) {
		return l.outward(outer) // which ends in the scopes around s
	}
	return nil
}

// ownerOf returns the class or namespace that a declaration is a member of, or Unknown.
func ownerOf(e *eval.Evaluator, s eval.Symbol) *eval.Type {
	qualifier, _ := contextOf(e, s)
	parent := e.Parent(s)
	if qualifier == "" {
		if parent.Decl().Kind.IsType() {
			return eval.InstanceOf(parent)
		}
		return eval.Unknown
	}
	for _, t := range e.TypeOf(lookUpPath(e, parent, qualifier, facts.AsQualifier|asOwner)).Parts() {
		switch t.Kind {
		case eval.Meta:
			return e.Instance(t)
		case eval.Module:
			return t
		}
	}
	return eval.Unknown
}

// pathOf returns the full name of a declaration, with the qualifiers that it is written with.
func pathOf(e *eval.Evaluator, s eval.Symbol) (path string) {
	for ; s.ID != facts.Root; s = e.Parent(s) {
		qualifier, _ := contextOf(e, s)
		path = join(join(strings.TrimPrefix(qualifier, "::"), s.Decl().Name), path)
	}
	return path
}

// qualified searches a namespace that is named. What lies in one that a macro opens
// is known only as a part of the namespace around it, so finding it there is a guess.
func (l *lookup) qualified(namespace string) []eval.Meaning {
	found := l.inNamespace(namespace)
	if len(found) > 0 || namespace == "" || len(l.e.Tags(openedByMacro(lastPart(namespace)))) == 0 {
		return found
	}
	if found = l.inNamespace(outerPart(namespace)); len(found) > 0 && len(found[0].Syms) > 0 {
		return append(slices.Clip(found), eval.Meaning{Type: eval.Unknown})
	}
	return found
}

func (l *lookup) inNamespace(namespace string) []eval.Meaning {
	e := l.e
	if slices.Contains(l.visited, namespace) {
		return nil
	}
	l.visited = append(l.visited, namespace)
	found := eval.RememberIf(e, namespaceLookup{l.from, namespace, l.name, l.mode, l.guessing}, func() ([]eval.Meaning, bool) {
		near := &nearby{translation: l.translation, to: l.from}
		declared := l.declaredIn(near, namespace)
		l.needsFar = false
		found := l.meanings(declared)
		if near.isCut && l.needsFar {
			declared = l.declaredIn(near.widened(), namespace)
			found = l.meanings(declared)
		}
		// What an alias means may depend on a lookup that is still under way.
		return found, len(declared) > maxNamesakes || len(declared) > minCrowd && !slices.ContainsFunc(declared, isAlias)
	})
	if len(found) > 0 {
		return found
	}
	inner := join(namespace, l.name)
	if l.mode&facts.AsQualifier != 0 && (inner == "std" || len(e.Tags(namespaceAt(inner))) > 0 || namespace == "" && len(e.Tags(openedByMacro(l.name))) > 0) {
		return eval.Just(namespaceType(l.from, inner))
	}
	if namespace == "std" {
		if found := e.Builtin(l.name, l.mode); len(found) > 0 {
			return found
		} else if len(l.visited) == 1 {
			return eval.Just(eval.OutsideType(l.name))
		}
	}
	if !isCPP(l.from) {
		return nil
	}
	near := nearby{translation: l.translation, to: l.from}
	return l.throughDirectives(keep(near.offered(spaceOf(namespace), usingDirective), l.sees))
}

type namespaceLookup struct {
	from            *eval.Unit
	namespace, name string
	mode            facts.Mode
	guessing        bool
}

func isAlias(s eval.Symbol) bool { return s.Decl().Kind == facts.Alias }

func spaceOf(namespace string) func(file string) eval.Space {
	return func(file string) eval.Space { return namesIn(namespace, file) }
}

// declaredIn returns all that the tree declares under the name in one namespace.
func (l *lookup) declaredIn(near *nearby, namespace string) []eval.Symbol {
	e := l.e
	declared := near.offered(spaceOf(namespace), l.name)
	if l.files[l.from] == nil {
		declared = append(declared, e.Offered(namesIn(namespace, l.from.Path), l.name)...)
	}
	if namespace != "" {
		declared = append(declared, keep(near.offeredIn(qualifiedBy(lastPart(namespace)), l.name), func(s eval.Symbol) bool {
			return s.Decl().Kind.IsType() && pathOf(e, s) == join(namespace, l.name)
		})...)
	} else if l.guessing {
		base := path.Base(e.Own().Path)
		includers := e.Tags(includersOf(base))
		if len(e.Tags(filesNamed(base))) > manyFiles { // most of them include another file of the name
			includers = nearestFiles(includers, e.Own().Path)
		}
		for _, includer := range includers {
			declared = append(declared, e.Offered(namesIn(namespace, includer), l.name)...)
		}
	}
	return declared
}

func (l *lookup) throughDirectives(directives []eval.Symbol) []eval.Meaning {
	var used []*eval.Type
	for _, directive := range directives {
		used = append(used, l.e.Type(directive.Unit, directive.Decl().Type))
	}
	return l.inUsed(used)
}

func (l *lookup) inUsed(namespaces []*eval.Type) (found []eval.Meaning) {
	for _, used := range namespaces {
		if namespace, ok := asNamespace(used); ok {
			found = append(found, l.inNamespace(namespace)...)
		}
	}
	if len(found) < 2 {
		return found
	}
	return l.e.OverloadSet(found)
}

// meanings chooses among the declarations of the name in one namespace.
func (l *lookup) meanings(declared []eval.Symbol) []eval.Meaning {
	if isPastLimit(l.e, declared) {
		return eval.Just(eval.Unknown)
	}
	declared = keep(declared, func(s eval.Symbol) bool {
		d := s.Decl()
		return d.Kind == facts.Alias || rules{}.Admits(d, l.mode) && (l.mode&asTag == 0 || d.Kind != facts.Type)
	})
	found := keep(declared, func(s eval.Symbol) bool { return l.sees(s) || s.Unit == l.from || l.imports(s) })
	if len(found) == 0 && (l.guessing || l.mode&asTag != 0 && isCPP(l.from)) {
		found = keep(declared, func(s eval.Symbol) bool { return isHeader(s.Unit) || s.Decl().Is(fileLocal) })
		found = best(found, func(s eval.Symbol) int { return sharedFolders(s.Unit.Path, l.from.Path) })
		l.needsFar = len(found) == 0
	}
	// A specialisation brings no name: std::hash<int> is not the tree's std::hash<Key>.
	if len(found) == 0 || l.mode&asOwner == 0 && !slices.ContainsFunc(found, func(s eval.Symbol) bool { return !s.Decl().Is(specialises) }) {
		return nil
	}
	if l.mode == 0 {
		found = prefer(found, func(s eval.Symbol) bool { return !s.Decl().Kind.IsType() })
	}
	found = prefer(found, l.isBuilt)
	isComplete := func(s eval.Symbol) bool { return !s.Decl().Is(declaresOnly) }
	if first := found[0].Decl(); !first.Kind.IsCallable() || !isCPP(l.e.Own()) {
		found = prefer(found, isComplete)
	}
	if first := found[0]; first.Decl().Kind.IsType() && !isComplete(first) {
		return l.completed(first, keep(declared, isComplete))
	}
	if !isCPP(l.e.Own()) && found[0].Decl().Kind.IsCallable() { // no overloads
		return []eval.Meaning{{Syms: slices.CompactFunc(slices.Clone(found), isRepeatedPrototype)}}
	}
	return l.e.OverloadSet(l.e.Follow(found, nil, l.mode))
}

func isRepeatedPrototype(a, b eval.Symbol) bool {
	return a.Unit == b.Unit && a.Decl().Is(declaresOnly) && a.Decl().Flags == b.Decl().Flags && a.Decl().Kind == b.Decl().Kind
}

// completed returns the definition of a type that is only declared here.
func (l *lookup) completed(forward eval.Symbol, definitions []eval.Symbol) []eval.Meaning {
	l.needsFar = !slices.ContainsFunc(definitions, func(s eval.Symbol) bool { return isHeader(s.Unit) })
	if len(definitions) == 0 {
		return eval.Just(eval.OutsideType(l.name))
	}
	definitions = prefer(definitions, func(s eval.Symbol) bool { return isHeader(s.Unit) })
	return l.e.Follow(best(definitions, func(s eval.Symbol) int { return sharedFolders(s.Unit.Path, forward.Unit.Path) }), nil, l.mode)
}
