package builtin

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/lazy"
)

func hasPart(name string, matches func(part string) bool) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), matches)
}

func isInternal(part string) bool { return part == "internal" }

// enterGo takes every package that another module may import.
func enterGo(p *instance, e *plugin.Entries) {
	for _, r := range p.load() {
		switch {
		case r.Language != "go":
		case r.packageName == "main":
			if r.declaresMain() {
				e.Commands = append(e.Commands, r.Path)
			}
		case !hasPart(r.Path, isInternal):
			e.Files = append(e.Files, r.Path)
			if folder := path.Dir(r.Path); folder != "." {
				e.SubPackages = append(e.SubPackages, folder)
			}
		}
	}
	// A module whose root is no library, and which has a command in the usual place, exists for it.
	isRoot := func(name string) bool { return !strings.Contains(name, "/") }
	if !slices.ContainsFunc(e.Files, isRoot) && slices.ContainsFunc(e.Commands, func(name string) bool { return isRoot(name) || plugin.Within("cmd", name) }) {
		e.Kind = plugin.CLI
	}
}

func (r *record) declaresMain() bool {
	for s := range plugin.All(r.symbols) {
		if (s.Name == "main" && s.Kind == "function") || (strings.EqualFold(s.Name, "main") && s.Kind == "method" && strings.Contains(s.Signature, "static")) {
			return true
		}
	}
	return false
}

func (p *instance) existing(names []string) []string {
	return slices.DeleteFunc(names, func(name string) bool { return !p.source.IsCode(name) })
}

func (p *instance) below(folders ...string) (files []string) {
	for _, name := range p.own {
		if slices.ContainsFunc(folders, func(folder string) bool { return plugin.Within(path.Clean(folder), name) }) {
			files = append(files, name)
		}
	}
	return files
}

func (p *instance) findMains(e *plugin.Entries) {
	e.Commands = p.existing(e.Commands)
	for _, r := range p.load() {
		if slices.Contains(p.languages, r.Language) && (r.declaresMain() || plugin.Within("exe", r.Path)) {
			e.Commands = append(e.Commands, r.Path)
		}
	}
}

// enterFolders suits languages in which every public declaration of the source folder
// can be imported. That is what the manifest names, or else the first of these with code.
func enterFolders(folders ...string) func(*instance, *plugin.Entries) {
	return func(p *instance, e *plugin.Entries) {
		e.Files = p.below(e.Files...)
		for _, folder := range append(slices.Clip(folders), ".") {
			if len(e.Files) == 0 {
				e.Files = p.below(folder)
			}
		}
		e.Files = slices.DeleteFunc(e.Files, func(name string) bool {
			return slices.ContainsFunc(p.manifests, func(m manifestFile) bool { return m.path == name })
		})
		p.findMains(e)
	}
}

// mainSet matches a file of src/main or src/jvmMain, also in a subproject that has no manifest.
var mainSet = lazy.Regexp(`(?:^|/)src/(?:main|\w+Main)/`)

func enterJVM(p *instance, e *plugin.Entries) {
	enterFolders("src")(p, e)
	if main := slices.DeleteFunc(slices.Clone(p.own), func(name string) bool { return !mainSet().MatchString(name) }); len(main) > 0 {
		e.Files = main
	}
	e.Files = slices.DeleteFunc(e.Files, func(name string) bool { return hasPart(name, isInternal) })
	if strings.Contains(e.Manifest, ".gradle") && p.source.Path != "." { // Gradle names a project by its folder
		e.Name = cmp.Or(e.Name, path.Base(p.source.Path))
	}
}

func enterHeaders(p *instance, e *plugin.Entries) {
	for _, folder := range []string{"include", "."} {
		if len(e.Files) == 0 {
			e.Files = slices.DeleteFunc(p.below(folder), func(name string) bool { return !strings.HasPrefix(path.Ext(name), ".h") })
		}
	}
	p.findMains(e)
}

func enterRust(p *instance, e *plugin.Entries) {
	e.Files, e.Commands = p.existing(e.Files), p.existing(e.Commands)
	for _, name := range p.below("src/bin") {
		if path.Dir(name) == "src/bin" || path.Base(name) == "main.rs" {
			e.Commands = append(e.Commands, name)
		}
	}
}

const pythonInit = "__init__.py"

// enterPython takes each public package's __init__.py. Where that of a package offers
// nothing, its users import its public modules.
func enterPython(p *instance, e *plugin.Entries) {
	root := "."
	if len(p.below("src")) > 0 && !p.source.IsCode("src/"+pythonInit) {
		root = "src"
	}
	scripts := e.Commands
	e.Commands = nil
	for _, script := range scripts {
		module, _, _ := strings.Cut(script, ":")
		stem := path.Join(root, strings.ReplaceAll(strings.TrimSpace(module), ".", "/"))
		e.Commands = append(e.Commands, p.existing([]string{stem + ".py", path.Join(stem, pythonInit)})...)
	}
	offers := map[string]bool{} // by the folder of each package
	for _, r := range p.load() {
		if path.Base(r.Path) == pythonInit {
			offers[path.Dir(r.Path)] = r.offersNames()
		}
	}
	isPrivate := func(part string) bool { return strings.HasPrefix(part, "_") && part != pythonInit }
	var modules []string
	for _, name := range p.below(root) {
		folder := path.Dir(name)
		offered, inPackage := offers[folder]
		switch {
		case path.Base(name) == "__main__.py":
			e.Commands = append(e.Commands, name)
		case hasPart(name, isPrivate) || name == "setup.py" || name == "noxfile.py" || plugin.Within("docs", name) || plugin.Within("scripts", name):
		case !inPackage:
			if folder == root || root == "src" {
				modules = append(modules, name)
			}
		case path.Base(name) == pythonInit:
			e.Files, e.SubPackages = append(e.Files, name), append(e.SubPackages, strings.ReplaceAll(plugin.Relative(root, folder), "/", "."))
		case !offered:
			e.Files = append(e.Files, name)
		}
	}
	if len(e.Files) == 0 || root == "src" {
		e.Files = append(e.Files, modules...)
	}
	e.SubPackages = slices.DeleteFunc(e.SubPackages, func(name string) bool { return name == "." })
	// Where a manifest computes its name, that of the only package is the one that users know.
	tops := slices.DeleteFunc(slices.Clone(e.SubPackages), func(name string) bool { return strings.Contains(name, ".") })
	if len(tops) == 1 && e.Manifest != "" {
		e.Name = cmp.Or(e.Name, tops[0])
	}
}

// offersNames reports whether a file declares a public name, or imports from its own folder.
func (r *record) offersNames() bool {
	return slices.ContainsFunc(r.symbols, func(s plugin.Symbol) bool { return s.IsExported() && s.Kind != "variable" }) ||
		slices.ContainsFunc(r.relations, func(relation plugin.Relation) bool {
			to, _ := plugin.Place(relation.To)
			return relation.IsImport() && to != "" && plugin.Within(path.Dir(r.Path), to)
		})
}
