package typescript

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// An entry is a module, and the file that declares it.
type entry struct {
	api.Module
	File string `json:"file"` // a slash path from the package's folder
}

// extensions says what each kind of file is declared in, and made from. Longer ones come first.
var extensions = []struct {
	own, declaration string
	sources          []string
}{
	{".d.ts", ".d.ts", plainSources}, {".d.mts", ".d.mts", moduleSources}, {".d.cts", ".d.cts", commonSources},
	{".js", ".d.ts", plainSources}, {".mjs", ".d.mts", moduleSources}, {".cjs", ".d.cts", commonSources},
	{".ts", ".d.ts", plainSources}, {".mts", ".d.mts", moduleSources}, {".cts", ".d.cts", commonSources},
	{".jsx", ".d.ts", plainSources}, {".tsx", ".d.ts", plainSources},
}

// A bundler makes every format from one .ts file.
var (
	plainSources  = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx"}
	moduleSources = []string{".mts", ".ts", ".tsx", ".d.mts", ".mjs", ".js"}
	commonSources = []string{".cts", ".ts", ".tsx", ".d.cts", ".cjs", ".js"}
)

// variants returns the names that a file's declarations or sources can have. Its extension may be left out.
func variants(file string, asSource bool) (names []string) {
	stems, kind := []string{file, file + "/index"}, extensions[0]
	for _, e := range extensions {
		if stem, ok := strings.CutSuffix(file, e.own); ok {
			stems, kind = []string{stem}, e
			break
		}
	}
	for _, stem := range stems {
		if !asSource {
			names = append(names, stem+kind.declaration)
			continue
		}
		for _, extension := range kind.sources {
			names = append(names, stem+extension)
		}
	}
	return names
}

func isCode(file string) bool {
	extension := path.Ext(file)
	return extension == "" || slices.Contains(strings.Fields(".js .mjs .cjs .jsx .ts .mts .cts .tsx .*"), extension)
}

// moved returns a file's path with one folder in place of another, or nothing if it lies elsewhere.
func moved(file, from, to string) []string {
	if rest, err := filepath.Rel(from, file); from != "" && err == nil && filepath.IsLocal(rest) {
		return []string{path.Join(to, filepath.ToSlash(rest))}
	}
	return nil
}

// findEntries returns the package's modules, and the routes that lead to no file. candidates says
// where a tier looks for a route's file, best first.
func findEntries(in *api.Inputs, dir string, m manifest.Package, candidates func(file string) []string) (entries []*entry, lost []route) {
	routes := routesOf(m)
	for _, r := range routes {
		if m.Exports() != nil && !slices.ContainsFunc(r.files, isCode) {
			continue
		}
		var found map[string]string
		for _, file := range r.files {
			for _, candidate := range candidates(file) {
				if len(found) == 0 {
					found = matches(in, dir, candidate)
				}
			}
		}
		if len(found) == 0 {
			lost = append(lost, r)
		}
		for star, file := range found {
			if subpath := strings.Replace(r.subpath, "*", star, 1); bestPattern(routes, subpath) == r.subpath {
				entries = addEntry(entries, path.Join(m.Text("name"), subpath), subpath, cmp.Or(strings.Join(r.nest, "+"), "default"), file)
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.ExportPath, b.ExportPath) })
	return entries, lost
}

func addEntry(entries []*entry, name, subpath, condition, file string) []*entry {
	for _, e := range entries {
		if e.ExportPath == subpath && slices.Contains(strings.Split(e.Condition, "|"), condition) {
			return entries // the first route wins
		}
	}
	for _, e := range entries {
		if e.ExportPath == subpath && e.File == file {
			e.Condition += "|" + condition
			return entries
		}
	}
	return append(entries, &entry{api.Module{Name: name, ExportPath: subpath, Condition: condition}, file})
}

// matches maps what a pattern's '*' can stand for to the file. A plain path that exists matches "".
func matches(in *api.Inputs, dir, pattern string) map[string]string {
	prefix, suffix, isPattern := strings.Cut(pattern, "*")
	found := map[string]string{}
	if !isPattern {
		if in.Exists(filepath.Join(dir, pattern)) {
			found[""] = pattern
		}
		return found
	}
	folder := path.Dir(prefix + "_")
	for _, name := range in.Find(filepath.Join(dir, folder), []string{"*" + path.Ext(suffix)}, "node_modules") {
		file := path.Join(folder, name)
		if star, ok := between(file, prefix, suffix); ok && !strings.HasSuffix(star, ".d") {
			found[star] = file
		}
	}
	return found
}

func between(text, prefix, suffix string) (string, bool) {
	rest, starts := strings.CutPrefix(text, prefix)
	rest, ends := strings.CutSuffix(rest, suffix)
	return rest, starts && ends && rest != ""
}

// bestPattern returns the key of `exports` that Node picks for a subpath.
func bestPattern(routes []route, subpath string) string {
	if at, _ := manifest.Match(routes, func(r route) string { return r.subpath }, subpath); at >= 0 {
		return routes[at].subpath
	}
	return ""
}
