package builtin

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

var builtExtensions = []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro"}

// nodeTree shows a module's code to the graph's own lookup. A path with a star exists if any file fits it.
type nodeTree struct{ *instance }

func (t nodeTree) Setting(key string) []byte { return t.source.NodeSettings()[key] }

// HasAppSources matters only to aliases, which the entries of a package don't use.
func (nodeTree) HasAppSources(string) bool { return false }

func (t nodeTree) Exists(name string) bool {
	return len(t.fitting(plugin.Relative(t.source.Path, name))) > 0
}

// enterNode maps each entry of package.json to a source file.
func enterNode(p *instance, e *plugin.Entries) {
	text, _ := p.source.Read("package.json")
	fields, _ := manifest.ParsePackage([]byte(text)) // readPackageJSON has reported any fault
	finder := modules.NewFinder(nodeTree{p})
	for _, output := range finder.Outputs(p.source.Path) {
		e.Output = append(e.Output, plugin.Relative(p.source.Path, output))
	}
	var moves [][2]string // from a folder of output to that of its sources
	sourcesOf := func(target string) []string {
		if p.source.IsCode(target) && !slices.ContainsFunc(e.Output, func(output string) bool { return plugin.Within(output, target) }) {
			return []string{target}
		}
		file := finder.Source(p.source.Path, target)
		for _, move := range moves {
			if file == "" && plugin.Within(move[0], target) {
				file = finder.Source(p.source.Path, path.Join(move[1], plugin.Relative(move[0], withoutExtension(target))))
			}
		}
		if file == "" {
			return nil
		}
		return p.fitting(plugin.Relative(p.source.Path, file))
	}
	// The targets of one entry are alternatives, so it is enough that one has a source.
	find := func(targets []string) (files []string) {
		targets = slices.DeleteFunc(targets, isAsset)
		for _, target := range targets {
			files = append(files, sourcesOf(path.Clean(target))...)
		}
		if len(files) == 0 && len(targets) > 0 && !e.Scan {
			e.Scan = true
			e.Notes = append(e.Notes, fmt.Sprintf("the entry %s could not be mapped to a source file, so every source file is scanned", path.Clean(targets[0])))
		}
		// An entry that names both its source and its output shows where a bundler puts the others.
		for _, target := range targets {
			if target = path.Clean(target); len(files) > 0 && !p.source.IsCode(target) && path.Base(withoutExtension(target)) == path.Base(withoutExtension(files[0])) {
				moves = append(moves, [2]string{path.Dir(target), path.Dir(files[0])})
			}
		}
		return files
	}
	main, exports := fields.Entries(), fields.Exports()
	var whole []string
	if at := slices.IndexFunc(exports, func(export *manifest.Value) bool { return export.Key == "." }); at >= 0 {
		whole = exports[at].Texts()
	}
	e.Files = find(append(whole, main...))
	for _, export := range exports {
		if export.Key == "." {
			continue
		}
		if files := find(export.Texts()); len(files) > 0 {
			e.Files, e.SubPackages = append(e.Files, files...), append(e.SubPackages, path.Join(cmp.Or(e.Name, p.source.Name), export.Key))
		}
	}
	for _, command := range fields.Texts("bin") {
		e.Commands = append(e.Commands, find([]string{command})...)
	}
	if len(e.Files)+len(e.Commands) > 0 || e.Scan {
		if len(e.Files) == 0 && fields.Get("bin") != nil && len(main) == 0 && exports == nil {
			e.Kind = plugin.CLI
		}
		return
	}
	// With no entry declared, a package that has a script to start it is an application.
	starts := slices.ContainsFunc(fields.Keys("scripts"), func(name string) bool { return name == "start" || name == "dev" || name == "serve" })
	var found []string
	for _, stem := range []string{"index", "src/index", "src/main", "main", "src/server", "server"} {
		if len(found) == 0 {
			found = sourcesOf(stem)
		}
	}
	isPage := p.source.File("index.html") != nil || p.source.File("public/index.html") != nil
	isBuiltOnly := len(found) == 0 && fields.IsTrue("private") && fields.Get("scripts", "build") != nil && !e.Workspace
	if starts && !e.Workspace || isPage || isBuiltOnly || len(found) > 0 && path.Base(withoutExtension(found[0])) != "index" {
		e.Kind, e.Commands = plugin.Application, found
	} else {
		e.Files = found
	}
}

func isAsset(target string) bool {
	extension := path.Ext(target)
	return extension != "" && !slices.Contains(builtExtensions, extension)
}

// fitting returns the code at a path. A star stands for anything, and then the extension does not count.
func (p *instance) fitting(name string) []string {
	prefix, suffix, hasStar := strings.Cut(withoutExtension(name), "*")
	if !hasStar {
		return p.existing([]string{name})
	}
	return slices.DeleteFunc(slices.Clone(p.own), func(name string) bool {
		return !strings.HasPrefix(name, prefix) || !strings.HasSuffix(withoutExtension(name), suffix)
	})
}

func withoutExtension(name string) string {
	for _, extension := range builtExtensions {
		if stem, ok := strings.CutSuffix(name, extension); ok {
			return stem
		}
	}
	return name
}
