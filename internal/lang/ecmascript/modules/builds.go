package modules

// This file finds the source of a file that a bundler has not built yet.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

// outputNames are the usual names of a bundler's output: of its folders, and before a file's extension.
const outputNames = " dist build lib out output esm cjs mjs es umd iife module modern commonjs types typings dts d min "

func isOutputName(name string) bool { return strings.Contains(outputNames, " "+name+" ") }

// addBuilds reads the options that a package.json gives to tsup and tsdown, also in its scripts.
func (l *loader) addBuilds(p *member) {
	for _, tool := range [...]string{"tsup", "tsdown"} {
		l.addEntries(p.dir, p.All(tool, "entry"), p.Texts(tool, "outDir"))
		for _, script := range p.Texts("scripts") {
			words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(script))
			at := slices.Index(words, tool)
			var files []string
			for i := at + 1; at >= 0 && i < len(words) && !strings.ContainsAny(words[i], "&|;"); i++ {
				if strings.Contains(words[i], ".") && words[i][0] != '-' && (words[i-1][0] != '-' || words[i-1] == "--entry") {
					files = append(files, path.Join(p.dir, words[i]))
				}
			}
			l.addEntryFiles(p.dir, files)
		}
	}
}

// addEntries takes a bundler's entries: files, globs, or a table from the name of an output to its source.
func (l *loader) addEntries(dir string, entries []*manifest.Value, outDirs []string) {
	f := l.folder(dir)
	var files []string
	for _, entry := range entries {
		if text := entry.Text(); text != "" && text[0] != '!' {
			files = append(files, placed(dir, text))
		}
		for _, named := range entry.Items() {
			if named.Text() != "" {
				f.bundles = append(f.bundles, mapping{path.Clean(named.Key), []string{placed(dir, named.Text())}})
			}
		}
	}
	l.addEntryFiles(dir, files)
	for _, outDir := range outDirs {
		if rest, ok := below(dir, placed(dir, outDir)); ok {
			f.bundleDirs = append(f.bundleDirs, strings.Split(rest, "/")...)
		}
	}
}

// addEntryFiles notes that each output is named by its source's path from the folder that they all share.
func (l *loader) addEntryFiles(dir string, files []string) {
	if len(files) == 0 {
		return
	}
	root, _, _ := strings.Cut(files[0], "*")
	for root = path.Dir(root); slices.ContainsFunc(files, func(file string) bool { _, ok := below(root, file); return !ok }); {
		root = path.Dir(root)
	}
	l.folder(dir).bundleRoots = append(l.folder(dir).bundleRoots, root)
}

// addLibrary reads Vite's library mode, where an output is named by its source's base name, or by
// anything at all if there is only one.
func (l *loader) addLibrary(dir string, config *manifest.ToolConfig) {
	entries := config.Objects.All("lib", "entry")
	if len(entries) == 0 && len(config.Objects.All("build", "lib")) == 0 {
		return
	}
	entries = append(entries, config.Objects.All("rollupOptions", "input")...)
	l.addEntries(dir, entries, config.Objects.Texts("build", "outDir"))
	f := l.folder(dir)
	for _, entry := range entries {
		if file := placed(dir, entry.Text()); entry.Text() != "" {
			f.bundles = append(f.bundles, mapping{strings.TrimSuffix(path.Base(file), path.Ext(file)), []string{file}})
		}
	}
	if len(entries) == 1 && entries[0].Text() != "" {
		f.library = placed(dir, entries[0].Text())
	}
}

// Source returns the file that the package in dir names by a path, or its source if it is built.
func (f *Finder) Source(dir, target string) string {
	return (&search{Finder: f, config: new(config)}).entry(dir, target)
}

// Outputs returns the folders to which the compiler writes the package in dir, and that hold no sources.
func (f *Finder) Outputs(dir string) (folders []string) {
	for _, output := range f.folder(dir).outputs {
		if !slices.ContainsFunc(output.targets, func(root string) bool { _, ok := below(output.pattern, root); return ok }) {
			folders = append(folders, output.pattern)
		}
	}
	return folders
}

// unbuilt returns the source of a missing file that a relative path names in a package's output,
// as a launcher or a handwritten declaration file does. A folder such as lib/ may as well hold sources.
func (s *search) unbuilt(target string) string {
	for dir := range upward(path.Dir(s.importer)) {
		if rest, ok := below(dir, target); ok && s.folder(dir).isPackage {
			rest = strings.TrimPrefix(rest, "/")
			if first, _, _ := strings.Cut(rest, "/"); first == "dist" || slices.Contains(s.folder(dir).bundleDirs, first) {
				return s.entry(dir, rest)
			}
			break
		}
	}
	return ""
}

// bundled returns the source of a missing file of the package in dir. Without a bundler's config
// to say otherwise, dist/esm/a.mjs comes from src/a.ts.
func (s *search) bundled(dir, target string) string {
	p, name := s.folder(dir), path.Clean(target)
	if slices.Contains([]string{".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts"}, path.Ext(name)) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for path.Ext(name) != "" && isOutputName(path.Ext(name)[1:]) {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	for {
		first, rest, ok := strings.Cut(name, "/")
		if name = rest; !ok || !isOutputName(first) && !slices.Contains(p.bundleDirs, first) {
			return ""
		}
		sources := match(p.bundles, name)
		for _, root := range append(slices.Clip(p.bundleRoots), path.Join(dir, "src")) {
			sources = append(sources, path.Join(root, name))
		}
		for _, source := range sources {
			if file := cmp.Or(s.fileOrIndex(source), s.file(source+".mts"), s.file(source+".cts")); file != "" {
				return file
			}
		}
	}
}
