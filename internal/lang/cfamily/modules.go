package cfamily

// This file serves the named modules of C++20. Unlike a header, an imported unit is
// a translation of its own: the importer sees what it exports, and none of its macros or includes.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// unitsOf is tagged with the files that an import of a module or a partition means.
func unitsOf(name string) eval.Space { return eval.SpaceOf("c/module", name) }

func isImport(directive string) bool {
	return directive[0] == preproc.Import || directive[0] == preproc.ExportImport
}

func isImportable(u *eval.Unit) bool { return strings.Contains(u.Facts.Traits, importableTrait) }

// moduleOf returns the name of a file's module without its partition, or "".
func moduleOf(u *eval.Unit) string {
	name, _, _ := strings.Cut(u.Facts.Package, ":")
	return name
}

// findUnits returns the nearest files that an import may mean.
func findUnits(e *eval.Evaluator, from *eval.Unit, directive string) (units []*eval.Unit) {
	files := eval.Around(e.Tags(unitsOf(directive[1:])), from.Path, 1)
	if e.Exceeds(len(files), maxHeaders, "equally near files that one include or import may mean") {
		return nil
	}
	for _, file := range files {
		units = append(units, e.File(file))
	}
	return slices.DeleteFunc(units, func(u *eval.Unit) bool { return u == nil || u == from })
}

func importedModule(e *eval.Evaluator, from *eval.Unit, directive string) *eval.Type {
	var files []*eval.Type
	for _, u := range findUnits(e, from, directive) {
		files = append(files, eval.FileModule(u))
	}
	switch {
	case len(files) > 0:
		return eval.UnionOf(files...)
	case strings.Contains(directive, ":") || len(e.Tags(unitsOf(directive[1:]))) > 0:
		return eval.NamedModule(directive[1:], nil)
	}
	return eval.ExternalPackage("c", directive[1:])
}

// importModule brings a unit into the view of an importer, with the units that it passes on.
// Within one module, every import is passed on.
func (t *translation) importModule(importer, from *eval.Unit, directive string) {
	units := findUnits(t.e, from, directive)
	t.seesOutside = t.seesOutside || len(units) == 0
	for _, u := range units {
		if t.modules[u] || t.e.Exceeds(len(t.modules), maxIncluded, "imported modules") {
			continue
		}
		t.modules[u], t.paths = true, append(t.paths, u.Path)
		for _, next := range outlineOf(t.e, u) {
			if next.Name[0] == preproc.ExportImport || next.Name[0] == preproc.Import && moduleOf(u) == moduleOf(importer) {
				t.importModule(importer, u, next.Name)
			}
		}
	}
}

// imports reports whether a declaration is in view through an import.
func (l *lookup) imports(s eval.Symbol) bool {
	return l.modules[s.Unit] && (s.Decl().Is(facts.Exported) || moduleOf(s.Unit) == moduleOf(l.from))
}

// translationFor returns the one in which the names of a file are looked up.
func translationFor(e *eval.Evaluator, from *eval.Unit) *translation {
	own := translationOf(e)
	if from.Facts.Package == "" || own.files[from] != nil {
		return own
	}
	return eval.Remember(e, from, func() *translation {
		t := new(translation)
		t.reset(e)
		t.read(from, preproc.Yes, 0)
		t.finishWalk()
		return t
	})
}

// inOtherModules reports whether two files belong to different modules, which share no definition.
func inOtherModules(a, b *eval.Unit) bool {
	return moduleOf(a) != "" && moduleOf(b) != "" && moduleOf(a) != moduleOf(b)
}
