package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A moduleImport is an import at the top level. Whether it re-exports is known
// only once __all__ is.
type moduleImport struct {
	name   string
	target expr
	line   int
}

// An exportList is a module's __all__.
type exportList struct {
	declared bool
	open     bool // partly computed, so any public name may be in it
	names    []string
}

// The namespace that holds __all__ has one field a name, so that a new name
// concerns only the files that looked for it. Its own name says whether it is open.
const closedExports, openExports = "<all>", "<all, and more>"

func (e *extractor) declareExports() {
	if !e.exports.declared {
		return
	}
	list := facts.Decl{Name: closedExports, Kind: facts.Namespace}
	if e.exports.open {
		list.Name = openExports
	}
	parent := e.Declare(list)
	for _, name := range e.exports.names {
		e.Declare(facts.Decl{Name: name, Kind: facts.Field, Parent: parent})
	}
}

// starExports reports whether "import *" takes a name from a module, and whether __all__ lists it.
func starExports(e *eval.Evaluator, module *eval.Unit, name string) (taken, inAll bool) {
	closed := e.Named(module.Root(), closedExports)
	for _, list := range append(e.Named(module.Root(), openExports), closed...) {
		inAll = len(e.Named(list, name)) > 0
	}
	return inAll || len(closed) == 0 && !strings.HasPrefix(name, "_"), inAll
}

// export adds the names in n to __all__.
func (e *extractor) export(n *node) {
	switch n.Kind() {
	case kList, kTuple, kParenthesized, kBinary:
		for c := range n.Children() {
			e.export(c)
		}
	default:
		if name, ok := e.stringContent(n); ok {
			e.exports.names = append(e.exports.names, name)
		} else {
			e.exports.open = true
		}
	}
}

func (e *extractor) referToImports() {
	slices.Sort(e.exports.names)
	for _, i := range e.imports {
		kind := facts.Imports
		if _, found := slices.BinarySearch(e.exports.names, i.name); found {
			kind = facts.ImportsToReexport
		}
		e.Refer(kind, facts.Root, i.target, i.line)
	}
}

func (e *extractor) referToImport(name string, target expr, line int, reexport bool) {
	switch {
	case e.typeChecking:
		e.refer(facts.ImportsType, target, line)
	case e.scope.frame != e.module:
		e.refer(facts.ImportsInFunction, target, line)
	case e.asScript:
		e.refer(facts.ImportsDynamically, target, line)
	case reexport:
		e.refer(facts.ImportsToReexport, target, line)
	default:
		e.imports = append(e.imports, moduleImport{name, target, line})
	}
}

// importedName returns the two names of "name as alias"; the alias may be absent.
func (e *extractor) importedName(n *node) (name, alias string) {
	if n.Kind() == kAliasedImport {
		return e.moduleName(n.First()), e.text(n.Child(fAlias))
	}
	return e.moduleName(n), ""
}

// moduleName returns a dotted name without the space that may stand inside it.
func (e *extractor) moduleName(n *node) string {
	text := e.text(n)
	if strings.ContainsAny(text, " \t\n") {
		return strings.Join(strings.Fields(strings.ReplaceAll(text, `\`, "")), "")
	}
	return text
}

func isModuleName(text string) bool {
	return text != "" && text[0] != '.' && !strings.ContainsFunc(text, func(r rune) bool {
		return r < 0x80 && r != '.' && !isNameByte(byte(r))
	})
}

func (e *extractor) importStatement(n *node) {
	for c := range n.Children() {
		module, alias := e.importedName(c)
		if c.Field() != fName || module == "" {
			continue
		}
		e.referToImport(alias, e.Module(module, e.importMode(n)), c.Line(), alias == module)
		if alias == "" {
			module, _, _ = strings.Cut(module, ".")
			alias = module
		}
		e.bindImport(alias, module, module, e.Module(module, e.importMode(n)))
	}
}

func (e *extractor) importFrom(n *node) {
	specifier := e.moduleName(n.Child(fModule))
	if specifier == "" {
		return
	}
	module := e.Module(specifier, e.importMode(n))
	for c := range n.Children() {
		if c.Kind() == kWildcard {
			e.referToImport("", module, n.Line(), false)
			e.importStar(module)
		} else if name, alias := e.importedName(c); c.Field() == fName && name != "" {
			reexport := alias == name
			if alias == "" {
				alias = name
			}
			target := e.Member(module, name, 0)
			e.referToImport(alias, e.Custom(opSource, target), n.Line(), reexport)
			e.bindImport(alias, name, specifier, target)
		}
	}
}

func (e *extractor) importStar(module expr) {
	if e.scope != e.module {
		return
	}
	star := facts.Decl{Name: "*", Kind: facts.Alias, Type: module}
	if e.branches > 0 {
		star.Flags = conditional
	}
	id := e.Declare(star)
	for earlier := id - 1; earlier > e.lastStar; earlier-- {
		if d := e.Decl(earlier); d.Parent == facts.Root {
			d.Flags |= beforeStar | facts.Flags(min(e.stars, maxStarsBefore))<<starsBeforeShift
		}
	}
	e.lastStar = id
	e.stars++
}

func (e *extractor) bindImport(alias, name, module string, target expr) {
	v := e.scope.variable(alias)
	if v.outer != nil {
		v = v.outer
	}
	switch {
	case v.scope.hasMembers() && v.imported == name && name == module && v.value != facts.None:
		return // "import a.b" after "import a.c"
	case v.scope == e.scope && e.scope.hasMembers():
		e.declare(facts.Decl{Name: alias, Kind: facts.Alias, Type: target})
	case v.scope == e.module:
		e.Declare(facts.Decl{Name: alias, Kind: facts.Alias, Type: target})
	default:
		v.values.add(target)
		if v.scope == e.scope {
			e.set(v, binding{value: target})
		}
	}
	v.named, v.imported = true, name
	v.fromTyping = module == "typing" || module == "typing_extensions"
	if alias != name && name != module {
		if e.renamed == nil {
			e.renamed = map[string]string{}
		}
		e.renamed[alias] = name
	}
}
