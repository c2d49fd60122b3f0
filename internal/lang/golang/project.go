package golang

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/semver"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// The settings hold no version, so that upgrading a dependency moves nothing.

// scopeKey is set for each module's folder. Its value is the folder of the
// workspace that uses the module, else the module's own.
func scopeKey(folder string) string { return "go/scope/" + folder }

// providerKey is set for each module path that a scope knows. Its value is the
// folder that holds the module, or outsideTree. The module `std` has the empty path.
func providerKey(scope, modulePath string) string { return "go/provider/" + scope + "//" + modulePath }

const outsideTree = ".."

func isManifest(base string) bool { return base == "go.mod" || base == "go.work" }

// A modFile is a go.mod or a go.work. Its folders are slash paths from the root, and may leave it.
type modFile struct {
	folder   string
	module   string
	requires []*modfile.Require
	replaces []*modfile.Replace
	uses     []string
}

type projectLoader struct {
	lang.Manifests
	settings lang.Settings
	// selected holds the highest version of each module that a scope requires, by providerKey.
	selected map[string]string
	// rootName is as much of the root's own path as the manifests above it can name.
	rootName string
}

func loadProject(source lang.Manifests) lang.Settings {
	p := projectLoader{Manifests: source, settings: lang.Settings{}, selected: map[string]string{}}
	paths := slices.Clone(source.Paths())
	levels := 0
	for _, base := range []string{"go.mod", "go.work"} {
		if slices.Contains(paths, base) {
			continue
		}
		if above, ok := source.Above(base); ok {
			paths, levels = append(paths, above), max(levels, strings.Count(above, "../"))
		}
	}
	if levels > 0 {
		p.rootName = source.RootName(levels)
	}
	var modules []*modFile
	workspaces := map[string]*modFile{}
	for _, file := range paths {
		if m := p.read(file); path.Base(file) == "go.work" {
			workspaces[m.folder] = m
		} else {
			modules = append(modules, m)
		}
	}
	scopes := make([]*modFile, len(modules))
	for i, module := range modules {
		scopes[i] = p.scopeOf(module, workspaces)
	}
	// Later passes override earlier ones, as the go command's precedence has it.
	for i, module := range modules {
		for _, required := range module.requires {
			p.provide(scopes[i], required.Mod.Path, outsideTree)
			if key := providerKey(scopes[i].name(), required.Mod.Path); semver.Compare(required.Mod.Version, p.selected[key]) >= 0 {
				p.selected[key] = required.Mod.Version
			}
		}
	}
	for i, module := range modules {
		p.replace(scopes[i], module)
	}
	for _, scope := range scopes {
		p.replace(scope, scope)
	}
	for i, module := range modules {
		p.declare(scopes[i], module, modules)
	}
	return p.settings
}

// read returns a broken manifest too, since it still marks a boundary.
func (p *projectLoader) read(file string) *modFile {
	m := &modFile{folder: path.Dir(file)}
	if path.Base(file) == "go.mod" {
		text, _ := p.Read(file)
		m.module = modfile.ModulePath(text) // survives a syntax error elsewhere
		if mod := manifest.Load(p, file, manifest.GoMod); mod != nil {
			m.requires, m.replaces = mod.Require, mod.Replace
		}
	} else if work := manifest.Load(p, file, manifest.GoWork); work != nil {
		m.replaces = work.Replace
		for _, use := range work.Use {
			m.uses = append(m.uses, p.join(m.folder, use.Path))
		}
	}
	return m
}

// join resolves a manifest's relative folder, which may come back into the root from above.
func (p *projectLoader) join(folder, relative string) string {
	relative = strings.ReplaceAll(relative, `\`, "/")
	if path.IsAbs(relative) || strings.Contains(relative, ":") {
		return "../" + relative // an absolute path would tie the graph to a machine
	}
	joined := path.Join(folder, relative)
	root := strings.Split(p.rootName, "/")
	for {
		levels := strings.Count(joined+"/", "../")
		if levels == 0 || levels > len(root) {
			return joined
		}
		detour := strings.Repeat("../", levels) + root[len(root)-levels] + "/"
		rest, ok := strings.CutPrefix(joined+"/", detour)
		if !ok {
			return joined
		}
		joined = path.Clean(strings.Repeat("../", levels-1) + rest)
	}
}

// scopeOf returns the nearest workspace around a module if it uses the module, else the module.
func (p *projectLoader) scopeOf(module *modFile, workspaces map[string]*modFile) *modFile {
	levels := strings.Count(module.folder, "/") + strings.Count(p.rootName, "/") + 3
	for folder := module.folder; levels > 0; folder, levels = path.Join(folder, ".."), levels-1 {
		if workspace := workspaces[folder]; workspace != nil {
			if slices.Contains(workspace.uses, module.folder) {
				return workspace
			}
			break
		}
	}
	return module
}

func leavesRoot(folder string) bool { return folder == ".." || strings.HasPrefix(folder, "../") }

func (p *projectLoader) provide(scope *modFile, modulePath, folder string) {
	if leavesRoot(folder) {
		folder = outsideTree
	}
	p.settings[providerKey(scope.name(), modulePath)] = []byte(folder)
}

// name tells a workspace from a module in the same folder that it doesn't use.
func (m *modFile) name() string {
	if m.uses != nil {
		return m.folder + "/."
	}
	return m.folder
}

// replace applies the replacements of m. One that names a version holds for that version alone,
// and then wins over one that names none.
func (p *projectLoader) replace(scope, m *modFile) {
	for _, versioned := range [...]bool{false, true} {
		for _, r := range m.replaces {
			switch {
			case versioned != (r.Old.Version != ""):
			case versioned && r.Old.Version != p.selected[providerKey(scope.name(), r.Old.Path)]:
			case r.New.Version == "":
				p.provide(scope, r.Old.Path, p.join(m.folder, r.New.Path))
			default:
				p.provide(scope, r.Old.Path, outsideTree)
			}
		}
	}
}

func (p *projectLoader) declare(scope, module *modFile, modules []*modFile) {
	modulePath, folder := module.module, module.folder
	if modulePath == "std" {
		modulePath = ""
	}
	if leavesRoot(folder) { // the root is a part of this module
		if modulePath != "" {
			p.provide(scope, modulePath, outsideTree)
		}
		root := strings.Split(p.rootName, "/")
		below := root[max(0, len(root)-strings.Count(folder, "..")):]
		modulePath, folder = path.Join(modulePath, path.Join(below...)), "."
	}
	p.settings[scopeKey(folder)] = []byte(scope.name())
	if module.module != "" {
		p.provide(scope, modulePath, folder)
	}
	if module.module == "cmd" { // the toolchain's commands are built with the library around them
		for _, other := range modules {
			if other.module == "std" && other.folder == path.Dir(module.folder) {
				p.provide(scope, "", other.folder)
			}
		}
	}
}
