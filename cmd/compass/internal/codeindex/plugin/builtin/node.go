package builtin

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

var (
	builtExtensions  = []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte", ".astro"}
	sourceExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"}
)

// A compilation sends the sources in some of its roots to one folder.
type compilation struct {
	output string
	roots  []string
}

// enterNode maps each entry of package.json to a source file.
func enterNode(p *instance, e *plugin.Entries) {
	text, _ := p.source.Read("package.json")
	fields, _ := manifest.ParsePackage([]byte(text)) // readPackageJSON has reported any fault
	compilations := p.compilations()
	for _, c := range compilations {
		if c.output != "." && !slices.ContainsFunc(c.roots, func(root string) bool { return plugin.Within(c.output, root) }) {
			e.Output = append(e.Output, c.output)
		}
	}
	// The targets of one entry are alternatives, so it is enough that one has a source.
	find := func(targets []string) (files []string) {
		targets = slices.DeleteFunc(targets, isAsset)
		for _, target := range targets {
			files = append(files, p.sourcesOf(path.Clean(target), compilations)...)
		}
		if len(files) == 0 && len(targets) > 0 && !e.Scan {
			e.Scan = true
			e.Notes = append(e.Notes, fmt.Sprintf("the entry %s could not be mapped to a source file, so every source file is scanned", path.Clean(targets[0])))
		}
		// An entry that names both its source and its output shows where a bundler puts the others.
		for _, target := range targets {
			if target = path.Clean(target); len(files) > 0 && !p.source.IsCode(target) && path.Base(withoutExtension(target)) == path.Base(withoutExtension(files[0])) {
				compilations = append(compilations, compilation{path.Dir(target), []string{path.Dir(files[0])}})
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
			found = p.withExtension(stem)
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

func (p *instance) withExtension(stem string) []string {
	if !strings.Contains(stem, "*") {
		for _, extension := range sourceExtensions {
			if p.source.IsCode(stem + extension) {
				return []string{stem + extension}
			}
		}
		return nil
	}
	prefix, suffix, _ := strings.Cut(stem, "*")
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

func (p *instance) sourcesOf(target string, compilations []compilation) []string {
	var stems []string
	for _, c := range compilations {
		for _, root := range c.roots {
			if plugin.Within(c.output, target) {
				stems = append(stems, path.Join(root, plugin.Relative(c.output, withoutExtension(target))))
			}
		}
	}
	if len(stems) == 0 && p.source.IsCode(target) {
		return []string{target}
	}
	for _, stem := range append(stems, withoutExtension(target)) {
		if files := p.withExtension(stem); len(files) > 0 {
			return files
		} else if files := p.withExtension(path.Join(stem, "index")); len(files) > 0 {
			return files
		}
	}
	return nil
}

// compilations reads the module's tsconfig files. The graph has reported their faults.
func (p *instance) compilations() (all []compilation) {
	configs := manifest.TSConfigs{Read: p.source.ReadSettings, Member: p.source.Member, Report: func(string, error) {}}
	for _, file := range p.source.Files {
		if matches, _ := path.Match("tsconfig*.json", file.Path); !matches {
			continue
		}
		c := cmp.Or(configs.Load(path.Join(p.source.Path, file.Path)), new(manifest.TSConfig))
		roots := c.SourceRoots()
		for i := range roots {
			roots[i] = plugin.Relative(p.source.Path, roots[i])
		}
		for _, output := range append(c.Paths("outDir"), c.Paths("declarationDir")...) {
			all = append(all, compilation{plugin.Relative(p.source.Path, output), roots})
		}
	}
	return all
}
