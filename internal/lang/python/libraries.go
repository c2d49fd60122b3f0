package python

// This file loads the descriptions of outside libraries, and evaluates the forms that only they may write:
//
//	Both[A, B]             a value that is an A and a B
//	Computed[operator, A]  what an operator of django.go makes of A
//	Outside                a value that is known to be of no class of the tree
//
// A library serves its module and all submodules. A class may have more members than it lists, unless its
// docstring says "Complete.". A body says only what the library passes to the methods that subclasses write.

import (
	"embed"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

//go:embed libraries
var libraryFiles embed.FS

var libraries = eval.Libraries{Files: libraryFiles, Extract: extractLibrary, Rules: rules{}, Name: libraryName}

// aboveLibraries lists the packages that are not described, but hold one that is.
const aboveLibraries = " django django.contrib django.db rest_framework "

func extractLibrary(source []byte) *facts.File {
	file := lower(source, true)
	for i := range file.Decls {
		if d := &file.Decls[i]; d.Kind == facts.Class && d.Doc == "Complete." {
			d.Flags |= facts.Abstract
		}
	}
	return file
}

func libraryName(library string) *eval.OutsideName {
	top, rest, _ := strings.Cut(library, ".")
	return eval.NameIn("pypi", top, rest)
}

// libraryOf returns the name of the library that serves a module, or "".
func libraryOf(module string) string {
	for module != "" && !libraries.Has(module) {
		module = module[:max(strings.LastIndexByte(module, '.'), 0)]
	}
	return module
}

// outsideModule returns a module that is not in the tree.
func outsideModule(dotted string) *eval.Type {
	top, rest, _ := strings.Cut(dotted, ".")
	ecosystem := "pypi"
	if listed(standardModules, top) {
		ecosystem = "python"
	}
	module := eval.ExternalPackage(ecosystem, top).At(rest)
	switch {
	case listed(preludeModules, top):
		return eval.NamedModule(top, module.Node).Named(module.Outside)
	case listed(aboveLibraries, dotted) || libraryOf(dotted) != "":
		return eval.NamedModule(dotted, module.Node).Named(module.Outside)
	}
	return module
}

// libraryMember looks a name up in an outside module. It returns nil for one that is not described.
func libraryMember(e *eval.Evaluator, module, name string) []eval.Meaning {
	if child := module + "." + name; listed(aboveLibraries, child) || libraries.Has(child) {
		return eval.Just(outsideModule(child))
	}
	if u := libraries.Unit(libraryOf(module)); u != nil {
		return e.Follow(e.Named(u.Root(), name), nil, 0)
	}
	return nil
}

// isAbridged reports whether a class is a library's, and may have members that are not listed.
func isAbridged(class eval.Symbol) bool {
	return class.Unit.Library() != "" && !class.Decl().Is(facts.Abstract)
}

// libraryInstance returns a value of a class that a library declares.
func libraryInstance(e *eval.Evaluator, library, class string, args ...*eval.Type) *eval.Type {
	return eval.InstanceOf(e.Named(libraries.Unit(library).Root(), class)[0], args...)
}

// asLibraryClass returns t as an instance of a library's class, or nil. It parses no library to find out.
func asLibraryClass(e *eval.Evaluator, t *eval.Type, library, class string) *eval.Type {
	for _, facet := range facets(t) {
		for _, ancestor := range e.Ancestors(e.Widen(facet)) {
			if ancestor.Kind == eval.Instance && ancestor.Sym.Unit.Library() == library && ancestor.Sym.Decl().Name == class {
				return ancestor
			}
		}
	}
	return nil
}

// facets returns the parts of an intersection, or else t alone.
func facets(t *eval.Type) []*eval.Type {
	if t.Kind == eval.Intersection {
		return t.Args
	}
	return []*eval.Type{t}
}

// argumentOf returns the first type argument of t, which may be nil.
func argumentOf(t *eval.Type) *eval.Type {
	if t == nil || len(t.Args) == 0 {
		return eval.Unknown
	}
	return t.Args[0]
}

// libraryForm reads the rest of a form that only a library may write.
func (p *typeParser) libraryForm(spelling string) (typ expr, ok bool) {
	switch spelling {
	case "Both":
		return p.Intersection(p.list()...), true
	case "Computed":
		operator := p.Literal(facts.Unknown, p.name())
		p.accept(',')
		return p.Custom(opComputed, operator, p.list()...), true
	case "Outside":
		return p.Custom(opOutside, facts.Unknown), true
	}
	return facts.None, false
}
