// Package modules finds the file that a JavaScript or TypeScript specifier names.
//
// Load condenses package.json, tsconfig.json and workspace files into one
// setting per folder, and a Finder follows the compiler's lookup order over those
// settings and the scanned paths. Nothing installed is consulted: a workspace
// member or a file: dependency is a link, as its package manager would make in
// node_modules, and any other package is outside the tree.
package modules

import "github.com/compass-graph/compass/internal/base/wire"

// ProjectName starts the key of every setting.
const ProjectName = "npm"

func folderKey(dir string) string     { return ProjectName + ":folder:" + dir }
func linkKey(dir, name string) string { return ProjectName + ":link:" + dir + ":" + name }

// A folder is what the manifests in one folder say. All its paths are from the root.
type folder struct {
	// configs are the folder's tsconfig.json and then those that it references.
	configs []config
	// hasLinks says that the packages below can import other packages of the tree.
	hasLinks bool

	isPackage bool
	name      string
	entries   []string // types, main and their like, best first
	exports   []mapping
	imports   []mapping
	// outputs map each folder of build output to the folders of its sources.
	outputs []mapping
}

// A config is what a tsconfig says about modules, after its `extends`.
type config struct {
	include, exclude []string // glob patterns
	baseURL          string
	paths            []mapping
	rootDirs         []string
}

// A mapping sends the names that match a pattern, which has at most one '*', to
// the first of its targets that exists.
type mapping struct {
	pattern string
	targets []string
}

func (f *folder) encode() []byte {
	var w wire.Writer
	w.Int(len(f.configs))
	for _, c := range f.configs {
		w.Texts(c.include)
		w.Texts(c.exclude)
		w.Text(c.baseURL)
		writeMappings(&w, c.paths)
		w.Texts(c.rootDirs)
	}
	w.Bool(f.hasLinks)
	w.Bool(f.isPackage)
	w.Text(f.name)
	w.Texts(f.entries)
	writeMappings(&w, f.exports)
	writeMappings(&w, f.imports)
	writeMappings(&w, f.outputs)
	return w.Data
}

func decodeFolder(data []byte) *folder {
	r := wire.NewReader(data)
	f := &folder{configs: make([]config, r.Count())}
	for i := range f.configs {
		f.configs[i] = config{r.Texts(), r.Texts(), r.Text(), readMappings(r), r.Texts()}
	}
	f.hasLinks, f.isPackage, f.name, f.entries = r.Bool(), r.Bool(), r.Text(), r.Texts()
	f.exports, f.imports, f.outputs = readMappings(r), readMappings(r), readMappings(r)
	return f
}

func writeMappings(w *wire.Writer, mappings []mapping) {
	w.Int(len(mappings))
	for _, m := range mappings {
		w.Text(m.pattern)
		w.Texts(m.targets)
	}
}

func readMappings(r *wire.Reader) []mapping {
	mappings := make([]mapping, r.Count())
	for i := range mappings {
		mappings[i] = mapping{r.Text(), r.Texts()}
	}
	return mappings
}
