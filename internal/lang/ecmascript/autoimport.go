package ecmascript

// Nuxt, unplugin-auto-import and unplugin-vue-components import names that a file
// only uses. They record those in generated declaration files, which a fresh clone
// may lack. So the names are worked out from the tools' options, and the generated
// files serve only where the options can't be read.
//
// No folder is listed. Each file offers itself under the names that it could go by,
// and a use checks those few candidates against the options. So a new component
// disturbs only the files that spell its name.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// An importer is what one tool imports for the files of one application.
type importer struct {
	// components and exports have an entry for each layer, the one that wins first.
	components []componentSource
	exports    []func(file string) bool
	// listed are the names that the options give a module for.
	listed map[string]listedImport
	// presets are the packages whose exports are all imported.
	presets             []string
	inTemplates, isNuxt bool
	// isExplicit says that Nuxt gives its names only to those who import them from #imports.
	isExplicit bool
}

// A componentSource is the component folders of one layer.
type componentSource struct {
	isNamed func(file string, wanted use) bool
	// prefix is the most bytes that a name may have before one of its file's componentKeys.
	prefix int
}

type listedImport struct {
	config          *eval.Unit
	specifier, name string
}

// configSpace holds Nuxt's config files and the plugins' notes, by each folder that they may serve.
// It has a tag while there is any.
func configSpace() eval.Space { return eval.SpaceOf("ecmascript", "auto-import configs") }

// componentSpace holds the files that may be Vue components, by their componentKeys.
func componentSpace() eval.Space { return eval.SpaceOf("ecmascript", "components") }

// offerToFrameworks offers a file as a component, and what it notes.
func offerToFrameworks(u *eval.Unit, offers *eval.Offers) {
	// A script is a component only in a folder of that name, which spares other projects most keys.
	_, named, isCandidate := strings.Cut(u.Path, "components/")
	if path.Ext(u.Path) == ".vue" {
		named, isCandidate = u.Path, true
	}
	if isCandidate {
		for _, key := range componentKeys(named) {
			offers.Symbol(componentSpace(), key, facts.Root)
		}
	}
	var nuxt options
	for _, notes := range u.Facts.Named(facts.Root, facts.Hash(lower.Notes)) {
		for _, id := range u.Facts.Children(notes) {
			switch note := (eval.Symbol{Unit: u, ID: id}); note.Decl().Name {
			case lower.NuxtOptions:
				nuxt = noteOptions(note)
			case lower.ComponentsOptions, lower.AutoImportOptions:
				offerPlugin(note, offers)
			default:
				offers.Symbol(registeredSpace(), note.Decl().Name, id)
			}
		}
	}
	offerToNuxt(u, nuxt, offers)
}

// importers returns those of the nearest application around a file.
func (c *checker) importers(from *eval.Unit) []*importer {
	return eval.Remember(c.Evaluator, from, func() (found []*importer) {
		if len(c.Tags(configSpace())) == 0 {
			return nil
		}
		for dir := path.Dir(from.Path); ; dir = path.Dir(dir) {
			found = c.nuxtImporters(dir, from.Path)
			for _, note := range c.Offered(configSpace(), dir) {
				if plugin := c.pluginImporter(note, dir); plugin != nil {
					found = append(found, plugin)
				}
			}
			if len(found) > 0 || dir == "." || c.hasConfig(dir, "vite") {
				return found
			}
		}
	})
}

// autoImported finds a name that a script or a template uses without importing it, or returns nil.
func (c *checker) autoImported(from *eval.Unit, wanted use) []eval.Meaning {
	how := convention{rule: ruleAutoImport}
	var found []eval.Meaning
	for _, tool := range c.importers(from) {
		if wanted.in == lower.Template && !tool.inTemplates || tool.isExplicit && wanted.in != nuxtImports {
			continue
		}
		if listed, ok := tool.listed[wanted.name]; ok {
			module := rules{}.Module(c.Evaluator, listed.config, listed.specifier, 0)
			found, how.imported = append(found, c.Member(module, listed.name, wanted.mode)...), append(how.imported, module.Sym.Unit)
			continue
		}
		for _, isScanned := range tool.exports {
			if meanings, modules := c.scannedExport(isScanned, wanted); len(meanings) > 0 {
				found, how.imported = append(found, meanings...), append(how.imported, modules...)
				break
			}
		}
		for _, preset := range tool.presets {
			for _, block := range c.described(preset) {
				if found == nil && len(c.Named(block, wanted.name)) > 0 {
					found = c.Member(rules{}.Module(c.Evaluator, from, preset, 0), wanted.name, wanted.mode)
				}
			}
		}
	}
	how.imported = slices.Compact(how.imported)
	return c.noted(from, wanted, how, merged(found))
}

// scannedExport finds a name among the exports of the files that a tool scans.
func (c *checker) scannedExport(isScanned func(file string) bool, wanted use) (found []eval.Meaning, modules []*eval.Unit) {
	add := func(module *eval.Unit, meanings []eval.Meaning) {
		isNew := len(found) == 0 || len(merged(slices.Concat(found[len(found)-1:], meanings))) > 1
		if len(meanings) > 0 && isNew {
			found, modules = append(found, meanings...), append(modules, module)
		}
	}
	through := c.exporters(wanted.name)
	var scanned []*eval.Unit
	for module := range through {
		if isScanned(module.Path) {
			scanned = append(scanned, module)
		}
	}
	slices.SortFunc(scanned, func(a, b *eval.Unit) int { return strings.Compare(a.Path, b.Path) })
	for _, module := range scanned {
		// The tools import a name that a barrel passes on from the module that has it.
		add(through[module][0], c.firstExport(through[module], wanted.name, wanted.mode))
	}
	for _, s := range c.Offered(exportSpace(), defaultPrefix+wanted.name) {
		if isScanned(s.Unit.Path) {
			add(s.Unit, c.ownExport(s.Unit, "default", wanted.mode))
		}
	}
	return found, modules
}

// autoComponent finds a tag that no script imports, or returns nil.
func (c *checker) autoComponent(from *eval.Unit, wanted use) []eval.Meaning {
	how := convention{rule: ruleAutoImport}
	for _, tool := range c.importers(from) {
		files := c.componentFiles(tool, wanted)
		if name, ok := strings.CutPrefix(pascal(wanted.name), "Lazy"); ok && tool.isNuxt && len(files) == 0 {
			if kebab, ok := strings.CutPrefix(wanted.name, "lazy-"); ok {
				name = kebab
			}
			files, how.isLazy = c.componentFiles(tool, use{wanted.in, name, 0}), true
		}
		how.imported = append(how.imported, files...)
	}
	how.imported = slices.Compact(how.imported)
	var found []eval.Meaning
	for _, file := range how.imported {
		found = append(found, c.ownExport(file, "default", 0)...)
	}
	if found == nil {
		found, how = c.declaredComponent(from, pascal(wanted.name))
	}
	return c.noted(from, wanted, how, found)
}

func (c *checker) componentFiles(tool *importer, wanted use) (files []*eval.Unit) {
	key := fold(wanted.name)
	for _, source := range tool.components {
		for start := range min(source.prefix+1, len(key)) {
			for _, s := range c.Offered(componentSpace(), key[start:]) {
				if source.isNamed(s.Unit.Path, wanted) && !slices.Contains(files, s.Unit) {
					files = append(files, s.Unit)
				}
			}
		}
		if len(files) > 0 {
			break
		}
	}
	return files
}

// declaredComponent finds a tag in the GlobalComponents interface, which the tools generate and people write.
func (c *checker) declaredComponent(from *eval.Unit, name string) (found []eval.Meaning, how convention) {
	how.rule = ruleAutoImport
	for _, declared := range c.Offered(partSpace(), "GlobalComponents") {
		if !c.isInProgramOf(from, declared.Unit) {
			continue
		}
		for _, member := range c.Named(declared, name) {
			if meanings, module := c.queried(member, 0); isOwn(meanings) {
				found, how.imported = append(found, meanings...), append(how.imported, module)
			}
		}
	}
	how.imported = slices.Compact(how.imported)
	return merged(found), how
}

// queried returns what x names in a declaration whose type is `typeof x`. Where x is an export
// of import("…"), it also returns that module, if it is in the tree.
func (c *checker) queried(s eval.Symbol, mode facts.Mode) ([]eval.Meaning, *eval.Unit) {
	file := s.Unit.Facts
	if module, name := importedExport(s); module != facts.None {
		t := c.Type(s.Unit, module)
		return c.Member(t, name, mode), t.Sym.Unit
	}
	if x := file.Expr(s.Decl().Type); x.Op == facts.OpValue {
		return c.Meanings(s.Unit, x.X), nil
	}
	return nil, nil
}

// importedExport takes apart the type `typeof import("m").name` or `typeof import("m")["name"]`.
func importedExport(s eval.Symbol) (module facts.ExprID, name string) {
	file := s.Unit.Facts
	inner := func(id facts.ExprID) facts.Expr {
		if x := file.Expr(id); x.Op == facts.OpValue {
			id = x.X
		}
		return file.Expr(id)
	}
	x := inner(s.Decl().Type)
	if name = file.Text(x); x.Op == facts.OpCustom && name == lower.OpIndex {
		name = file.Text(file.Expr(file.Args(x)[0]))
	} else if x.Op != facts.OpMember {
		return facts.None, ""
	}
	if whole := inner(x.X); whole.Op == facts.OpCustom && file.Text(whole) == lower.OpRequire {
		return whole.X, name
	}
	return facts.None, ""
}

// declaredImport follows a generated `declare global { const f: typeof import("m").f }` to what it stands for.
func (c *checker) declaredImport(from *eval.Unit, wanted use) []eval.Meaning {
	for _, s := range c.Offered(globalSpace(), wanted.name) {
		if isDeclaredImport(s) && wanted.mode == 0 && c.isInProgramOf(from, s.Unit) {
			found, module := c.queried(s, 0)
			if isDeclared(found) {
				return c.noted(from, wanted, convention{rule: ruleAutoImport, imported: []*eval.Unit{module}}, found)
			}
			if module == nil {
				// A fresh clone can't tell which package has the name, and the graph must be the same there.
				return eval.Just(eval.Outside)
			}
		}
	}
	return nil
}

func isDeclaredImport(s eval.Symbol) bool {
	module, _ := importedExport(s)
	return module != facts.None && s.Decl().Parent != facts.Root
}
