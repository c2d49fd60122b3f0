package rust

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// The settings hold no version, so that upgrading a dependency moves nothing.

// packageKey is set for each package's folder, to one of the two kinds of path.
func packageKey(folder string) string { return "rust/package/" + folder }

const (
	pathsFromRoot = "2015"
	pathsFromHere = "2018"
)

// crateKey is set for each name by which a package knows a crate. Its value is the
// path of the crate's root file, or else outsideMark and the name of its package.
func crateKey(folder, name string) string { return "rust/crate/" + folder + "//" + name }

const outsideMark = "/"

// rootKey is set for the files that a manifest makes the roots of crates.
func rootKey(file string) string { return "rust/root/" + file }

// dependsKey lists, a line each, the folders of the packages that one needs other than for its tests.
func dependsKey(folder string) string { return "rust/depends/" + folder }

func isManifest(base string) bool { return base == "Cargo.toml" }

type projectLoader struct {
	manifests map[string]manifest.Cargo // by folder
	settings  lang.Settings
}

func loadProject(source lang.Manifests) lang.Settings {
	p := projectLoader{map[string]manifest.Cargo{}, lang.Settings{}}
	for _, file := range source.Paths() {
		p.manifests[path.Dir(file)] = manifest.Load(source, file, manifest.ParseCargo)
	}
	for _, file := range source.Paths() {
		if folder := path.Dir(file); p.isPackage(folder) {
			p.declare(folder)
		}
	}
	return p.settings
}

// isPackage takes a broken manifest for a package's.
func (p *projectLoader) isPackage(folder string) bool {
	cargo, ok := p.manifests[folder]
	return ok && (cargo.Value == nil || cargo.Get("package") != nil)
}

func (p *projectLoader) declare(folder string) {
	cargo, workspace := p.manifests[folder], p.workspaceOf(folder)
	edition := cargo.Text("package", "edition")
	if cargo.IsTrue("package", "edition", "workspace") {
		edition = p.manifests[workspace].Text("workspace", "package", "edition")
	}
	p.settings[packageKey(folder)] = []byte(pathsFromHere)
	if cargo.Value != nil && cargo.Get("package", "edition") == nil || edition == pathsFromRoot {
		p.settings[packageKey(folder)] = []byte(pathsFromRoot)
	}

	name, library := p.library(folder)
	p.settings[crateKey(folder, name)] = []byte(library)
	p.settings[rootKey(library)] = []byte("root")
	for _, root := range slices.Concat(cargo.Binaries(), cargo.Texts("test", "path"), cargo.Texts("example", "path"), cargo.Texts("bench", "path")) {
		p.settings[rootKey(join(folder, root))] = []byte("root")
	}
	p.declareDependencies(folder, workspace)
}

// dependencyKinds has the spellings that Cargo took before edition 2024 too. The last one wins.
var dependencyKinds = [...]string{"dev_dependencies", "dev-dependencies", "build_dependencies", "build-dependencies", "dependencies"}

func (p *projectLoader) declareDependencies(folder, workspace string) {
	sections := append([]*manifest.Value{p.manifests[folder].Value}, p.manifests[folder].Items("target")...)
	var needed []string
	for _, kind := range dependencyKinds {
		for _, section := range sections {
			for _, spec := range section.Items(kind) {
				name, target, provider := p.dependency(spec.Key, spec, folder, workspace)
				p.settings[crateKey(folder, name)] = []byte(target)
				if provider != "" && provider != folder && !strings.HasPrefix(kind, "dev") {
					needed = append(needed, provider)
				}
			}
		}
	}
	p.settings[dependsKey(folder)] = []byte(strings.Join(slices.Compact(slices.Sorted(slices.Values(needed))), "\n"))
}

// dependency returns the name by which code knows a dependency, the value of its
// crateKey, and its folder if it is in the tree.
func (p *projectLoader) dependency(key string, spec *manifest.Value, folder, workspace string) (name, target, provider string) {
	if spec.IsTrue("workspace") {
		spec, folder = p.manifests[workspace].Get("workspace", "dependencies", key), workspace
	}
	name, published := crateName(key), spec.Text("package")
	isRenamed := published != ""
	if !isRenamed {
		published = key
	}
	if spec.Text("path") == "" {
		registry := spec.Text("git")
		if registry == "" {
			registry = "crates-io"
		}
		spec, folder = p.manifests[workspace].Get("patch", registry, published), workspace
	}
	provider = join(folder, spec.Text("path"))
	if spec.Text("path") == "" || !p.isPackage(provider) {
		return name, outsideMark + published, ""
	}
	libraryName, target := p.library(provider)
	if !isRenamed && libraryName != "" {
		name = libraryName
	}
	return name, target, provider
}

func (p *projectLoader) library(folder string) (name, root string) {
	name, root = p.manifests[folder].Library()
	return crateName(name), join(folder, root)
}

// workspaceOf returns the folder of the workspace that a package names or lies in, else its own.
func (p *projectLoader) workspaceOf(folder string) string {
	if named := p.manifests[folder].Text("package", "workspace"); named != "" {
		return join(folder, named)
	}
	for above := folder; ; above = path.Dir(above) {
		if p.manifests[above].Get("workspace") != nil {
			return above
		} else if above == "." {
			return folder
		}
	}
}

func crateName(published string) string { return strings.ReplaceAll(published, "-", "_") }

// join puts an absolute path outside the tree, since it would tie the graph to a machine.
func join(folder, relative string) string {
	if relative = strings.ReplaceAll(relative, `\`, "/"); path.IsAbs(relative) {
		return path.Join("..", relative)
	}
	return path.Join(folder, relative)
}
