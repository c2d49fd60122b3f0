package python

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A module is a file, or a namespace package whose Text is its folders, each
// ended by folderEnd, or an outside module with a Node that the prelude describes.
const folderEnd = "\x00"

// holdsPython is tagged for each folder with a Python file somewhere below it.
func holdsPython(folder string) eval.Space { return eval.SpaceOf("python folder", folder) }

// holdersOf is tagged with each folder that holds a module, or a folder of them, of this name.
func holdersOf(name string) eval.Space { return eval.SpaceOf("python module", name) }

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	offerConstructions(u, offers)
	offerDeclarations(u, offers)
	offerPathChanges(u, offers)
	if !isPackage(u) {
		offers.Tag(holdersOf(strings.TrimSuffix(path.Base(u.Path), path.Ext(u.Path))), path.Dir(u.Path))
	}
	for folder := path.Dir(u.Path); folder != "."; folder = path.Dir(folder) {
		offers.Tag(holdsPython(folder), "")
		offers.Tag(holdersOf(path.Base(folder)), path.Dir(folder))
	}
}

func isPackage(u *eval.Unit) bool { return strings.HasPrefix(path.Base(u.Path), "__init__.") }

func (rules) Module(e *eval.Evaluator, from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	if from.IsPrelude() {
		return outsideModule(specifier)
	}
	f := eval.Local(e, func(f *finder) { f.Evaluator, f.layout = e, eval.Setting(e, layoutKey, decodeLayout) })
	dotted := strings.TrimLeft(specifier, ".")
	if dots := len(specifier) - len(dotted); dots > 0 {
		folder := path.Join(from.Path, strings.Repeat("../", dots))
		if strings.HasPrefix(folder+"/", "../") {
			return eval.Unknown
		}
		return descend(e, packageAt(e, folder), dotted)
	}
	return f.absolute(from, specifier, mode)
}

// A finder looks up the absolute imports that one evaluator meets.
type finder struct {
	*eval.Evaluator
	layout *layout
}

func (f *finder) absolute(from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	top, rest, _ := strings.Cut(specifier, ".")
	standard := listed(standardModules, top)
	var portions []string // of a namespace package, which any other module beats
	for _, root := range f.withChanges(from, top, mode) {
		if root == aboveRoot {
			if top == f.layout.RootPackage {
				return descend(f.Evaluator, packageAt(f.Evaluator, "."), rest)
			}
			continue
		}
		// A script that bears a library's name means the library.
		folder := path.Join(root, top)
		if u := moduleAt(f.Evaluator, folder); u != nil && (u != from || isPackage(u)) {
			return descend(f.Evaluator, eval.FileModule(u), rest)
		} else if !standard && len(f.Tags(holdsPython(f.OwnPath(folder)))) > 0 {
			portions = append(portions, folder)
		}
	}
	if !standard {
		if module := f.inOtherProjects(specifier, &portions); module != nil {
			return module
		}
	}
	if len(portions) > 0 && !f.isDependency(from, top) {
		if module := descend(f.Evaluator, namespacePackage(portions...), rest); module != eval.Unknown {
			return module
		}
	}
	return outsideModule(specifier)
}

// isDependency reports whether a project around a file declares the distribution that has a top-level module.
func (f *finder) isDependency(from *eval.Unit, top string) bool {
	folders := eval.Setting(f.Evaluator, needsKey(top), func(value []byte) []string { return strings.Split(string(value), folderEnd) })
	return slices.ContainsFunc(folders[:len(folders)-1], func(folder string) bool { return contains(folder, from.Path) })
}

// aboveRoot stands in a search path for the folder that holds a root that is a package.
const aboveRoot = ".."

// searchPath returns the folders in which a file of this folder finds top-level modules.
func (f *finder) searchPath(folder string) []string {
	return eval.Remember(f.Evaluator, folder, func() []string { return f.findSearchPath(folder) })
}

func (f *finder) findSearchPath(folder string) (roots []string) {
	add := func(folders ...string) {
		for _, folder := range folders {
			if !slices.Contains(roots, folder) {
				roots = append(roots, folder)
			}
		}
	}
	add(f.abovePackage(folder))
	for _, p := range f.layout.Projects {
		if contains(p.Folder, folder) {
			add(p.Roots...)
			add(p.TestRoots...)
			add(path.Join(p.Folder, "src"), p.Folder)
		}
	}
	add("src", ".")
	// The folder may be a namespace inside a package, or part of a Django project.
	for outer := folder; outer != "."; outer = path.Dir(outer) {
		if outer != folder && f.Has(outer+"/__init__.py") {
			add(f.abovePackage(outer))
		} else if f.Has(outer + "/manage.py") {
			add(outer+"/src", outer)
		}
	}
	if f.layout.RootPackage != "" {
		add(aboveRoot)
	}
	return roots
}

// abovePackage returns the nearest folder, from this one upward, that is no package.
func (f *finder) abovePackage(folder string) string {
	for folder != aboveRoot && (f.Has(path.Join(folder, "__init__.py")) || f.Has(path.Join(folder, "__init__.pyi"))) {
		folder = path.Join(folder, "..")
	}
	return folder
}

func contains(outer, inner string) bool {
	return outer == "." || strings.HasPrefix(inner+"/", outer+"/")
}

// inOtherProjects finds a module that some project of the tree would install.
// It adds to portions the namespace packages that they share.
func (f *finder) inOtherProjects(specifier string, portions *[]string) *eval.Type {
	if len(f.layout.Projects) == 0 {
		return nil
	}
	top, rest, _ := strings.Cut(specifier, ".")
	holders := f.Tags(holdersOf(top))
	var candidates []*eval.Type
	for _, p := range f.layout.Projects {
		for name := specifier; len(p.Packages) > 0 && name != ""; name = name[:max(strings.LastIndexByte(name, '.'), 0)] {
			if folder, ok := p.Packages[name]; ok {
				return descend(f.Evaluator, packageAt(f.Evaluator, folder), strings.TrimPrefix(specifier[len(name):], "."))
			}
		}
		roots := p.Roots
		if len(roots) == 0 && p.IsBuilt {
			roots = append([]string{path.Join(p.Folder, "src"), p.Folder}, p.TestRoots...)
		}
		for _, root := range roots {
			folder := path.Join(root, top)
			if _, holds := slices.BinarySearch(holders, root); !holds && f.OwnPath(folder) == folder {
				continue
			}
			switch u := moduleAt(f.Evaluator, folder); {
			case u == nil && !slices.Contains(*portions, folder):
				*portions = append(*portions, folder)
			case u != nil && (isPackage(u) || root != p.Folder): // nobody installs the scripts beside a manifest
				candidates = append(candidates, descend(f.Evaluator, eval.FileModule(u), rest))
			}
		}
	}
	if candidates = slices.DeleteFunc(candidates, eval.Unknown.Same); len(candidates) == 0 {
		return nil
	}
	return eval.UnionOf(candidates...)
}

// moduleAt returns the package or module at a path without an extension, or nil.
func moduleAt(e *eval.Evaluator, stem string) *eval.Unit {
	for _, suffix := range [...]string{"/__init__.py", ".py", "/__init__.pyi", ".pyi"} {
		if u := e.File(stem + suffix); u != nil {
			return u
		}
	}
	return nil
}

// packageAt returns the package that a folder is, with or without an __init__.
func packageAt(e *eval.Evaluator, folder string) *eval.Type {
	for _, name := range [...]string{"__init__.py", "__init__.pyi"} {
		if u := e.File(path.Join(folder, name)); u != nil {
			return eval.FileModule(u)
		}
	}
	return namespacePackage(folder)
}

func namespacePackage(folders ...string) *eval.Type {
	return eval.NamedModule(strings.Join(folders, folderEnd)+folderEnd, nil)
}

// descend follows a dotted name down from a package.
func descend(e *eval.Evaluator, module *eval.Type, dotted string) *eval.Type {
	for name := range strings.SplitSeq(dotted, ".") {
		if name != "" {
			module = submodule(e, module, name)
		}
	}
	return module
}

func submodule(e *eval.Evaluator, parent *eval.Type, name string) *eval.Type {
	folders := strings.Split(parent.Text, folderEnd)
	folders = folders[:len(folders)-1]
	if u := parent.Sym.Unit; parent.Kind == eval.Module && u != nil && isPackage(u) {
		folders = []string{path.Dir(u.Path)}
	}
	var portions []string
	for _, folder := range folders {
		stem := path.Join(folder, name)
		if u := moduleAt(e, stem); u != nil {
			return eval.FileModule(u)
		} else if len(e.Tags(holdsPython(e.OwnPath(stem)))) > 0 {
			portions = append(portions, stem)
		}
	}
	if len(portions) == 0 {
		return eval.Unknown
	}
	return namespacePackage(portions...)
}
