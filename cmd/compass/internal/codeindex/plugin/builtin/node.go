package builtin

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
)

var (
	builtExtensions  = []string{".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".mts", ".cts", ".vue", ".svelte"}
	sourceExtensions = []string{".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".d.ts"}
)

// A compilation sends the sources in some of its roots to one folder.
type compilation struct {
	output string
	roots  []string
}

// enterNode maps each entry of package.json to a source file.
func enterNode(p *instance, e *plugin.Entries) {
	var manifest table
	if text, err := p.source.Read("package.json"); err == nil {
		_ = json.Unmarshal([]byte(text), &manifest) // readPackageJSON has reported any fault
	}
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
	main := texts([]any{manifest["source"], manifest["main"], manifest["module"], manifest["types"], manifest["typings"]})
	subpaths := manifest.table("exports")
	if !slices.ContainsFunc(subpaths.keys(), func(key string) bool { return strings.HasPrefix(key, ".") }) {
		subpaths = table{".": manifest["exports"]}
	}
	e.Files = find(append(texts(subpaths["."]), main...))
	for _, key := range subpaths.keys() {
		if key == "." {
			continue
		}
		if files := find(texts(subpaths[key])); len(files) > 0 {
			e.Files, e.SubPackages = append(e.Files, files...), append(e.SubPackages, path.Join(cmp.Or(e.Name, p.source.Name), key))
		}
	}
	for _, command := range texts(manifest["bin"]) {
		e.Commands = append(e.Commands, find([]string{command})...)
	}
	if len(e.Files)+len(e.Commands) > 0 || e.Scan {
		if len(e.Files) == 0 && manifest["bin"] != nil && len(main) == 0 && manifest["exports"] == nil {
			e.Kind = plugin.CLI
		}
		return
	}
	// With no entry declared, a package that has a script to start it is an application.
	starts := slices.ContainsFunc(manifest.table("scripts").keys(), func(name string) bool { return name == "start" || name == "dev" || name == "serve" })
	var found []string
	for _, stem := range []string{"index", "src/index", "src/main", "main", "src/server", "server"} {
		if len(found) == 0 {
			found = p.withExtension(stem)
		}
	}
	isPage := p.source.File("index.html") != nil || p.source.File("public/index.html") != nil
	isBuiltOnly := len(found) == 0 && manifest["private"] == true && manifest.table("scripts")["build"] != nil && !e.Workspace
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

// compilations reads the module's tsconfig files. Without a rootDir, the compiler takes
// the folder that the sources share, which is the first one included, src or the module's own.
func (p *instance) compilations() (all []compilation) {
	for _, file := range p.source.Files {
		if matches, _ := path.Match("tsconfig*.json", file.Path); !matches {
			continue
		}
		options := map[string]string{}
		p.readOptions(path.Join(p.source.Path, file.Path), options, 0)
		roots := []string{"src", "."}
		if root, ok := options["rootDir"]; ok {
			roots = []string{root}
		} else if included := options["include"]; included != "" && !slices.Contains(roots, included) {
			roots = slices.Insert(roots, 0, included)
		}
		for _, key := range []string{"outDir", "declarationDir"} {
			if output, ok := options[key]; ok {
				all = append(all, compilation{output, roots})
			}
		}
	}
	return all
}

// maxExtends ends a cycle of tsconfig files.
const maxExtends = 8

// readOptions adds the folders that a tsconfig names or inherits, as paths from the module.
func (p *instance) readOptions(name string, options map[string]string, depth int) {
	text, ok := p.source.ReadSettings(name)
	standard, err := hujson.Standardize([]byte(text))
	var config table
	if !ok || depth > maxExtends || err != nil || json.Unmarshal(standard, &config) != nil {
		return
	}
	for _, base := range texts(config["extends"]) {
		if strings.HasPrefix(base, ".") {
			p.readOptions(path.Join(path.Dir(name), strings.TrimSuffix(base, ".json")+".json"), options, depth+1)
		}
	}
	if patterns := texts(config["include"]); len(patterns) > 0 {
		folder, _, _ := strings.Cut(patterns[0], "*")
		options["include"] = plugin.Relative(p.source.Path, path.Join(path.Dir(name), folder))
	}
	for _, key := range []string{"outDir", "declarationDir", "rootDir"} {
		value := strings.ReplaceAll(config.table("compilerOptions").text(key), `\`, "/")
		if rest, own := strings.CutPrefix(value, "${configDir}"); own {
			options[key] = cmp.Or(path.Join(".", rest), ".")
		} else if value != "" {
			options[key] = plugin.Relative(p.source.Path, path.Join(path.Dir(name), value))
		}
	}
}
