// Package modules finds the file that a JavaScript or TypeScript specifier names.
//
// Load condenses package.json, tsconfig.json, workspace files and bundlers' configs into
// one setting per folder, and a Finder follows the compiler's lookup order over those
// settings and the scanned paths. Nothing installed is consulted: a workspace
// member or a file: dependency is a link, as its package manager would make in
// node_modules, and any other package is outside the tree.
package modules

import "github.com/compass-graph/compass/internal/base/wire"

// ProjectName starts the key of every setting.
const ProjectName = "npm"

func folderKey(dir string) string     { return ProjectName + ":folder:" + dir }
func linkKey(dir, name string) string { return ProjectName + ":link:" + dir + ":" + name }

// A folder is what the manifests in one folder say. Its paths are from the root,
// other than those of a package.json.
type folder struct {
	// configs are the folder's tsconfig.json and then those that it references.
	configs []config
	// hasLinks says that the packages below can import other packages of the tree.
	hasLinks bool

	// aliases are those of bundlers and frameworks, in their order, and moduleDirs are webpack's `resolve.modules`.
	aliases    []mapping
	moduleDirs []string
	// srcDir is the option of a Nuxt config here. prefersApp says that it is unset, in Nuxt 4 or later.
	srcDir     string
	prefersApp bool

	isPackage bool
	isModule  bool // its .js files are ECMAScript modules
	name      string
	entries   []string // types, main and their like, best first
	exports   []mapping
	imports   []mapping
	typePaths []mapping // of typesVersions
	// outputs map each folder of the compiler's output to the folders of its sources.
	outputs []mapping

	// bundles map the names of a bundler's outputs to their sources. Any other has its path below one of bundleRoots.
	bundles     []mapping
	bundleRoots []string
	bundleDirs  []string // the names of the folders that it writes to
	library     string   // the only entry of a library that Vite builds
}

// A config is what a tsconfig says about modules, after its `extends`.
type config struct {
	include, exclude     []string // glob patterns
	baseURL              string
	paths                []mapping
	rootDirs             []string
	conditions, suffixes []string // customConditions and moduleSuffixes
	format, resolution   string   // module and moduleResolution, in lower case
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
		w.Texts(c.conditions)
		w.Texts(c.suffixes)
		w.Text(c.format)
		w.Text(c.resolution)
	}
	flags, texts, lists, tables := f.fields()
	for _, flag := range flags {
		w.Bool(*flag)
	}
	for _, text := range texts {
		w.Text(*text)
	}
	for _, list := range lists {
		w.Texts(*list)
	}
	for _, table := range tables {
		writeMappings(&w, *table)
	}
	return w.Data
}

// fields lists all but the configs, for both encoding and decoding.
func (f *folder) fields() (flags [4]*bool, texts [3]*string, lists [4]*[]string, tables [6]*[]mapping) {
	return [...]*bool{&f.hasLinks, &f.isPackage, &f.isModule, &f.prefersApp}, [...]*string{&f.name, &f.library, &f.srcDir},
		[...]*[]string{&f.moduleDirs, &f.entries, &f.bundleRoots, &f.bundleDirs},
		[...]*[]mapping{&f.aliases, &f.exports, &f.imports, &f.typePaths, &f.outputs, &f.bundles}
}

func decodeFolder(data []byte) *folder {
	r := wire.NewReader(data)
	f := &folder{configs: make([]config, r.Count())}
	for i := range f.configs {
		f.configs[i] = config{r.Texts(), r.Texts(), r.Text(), readMappings(r), r.Texts(), r.Texts(), r.Texts(), r.Text(), r.Text()}
	}
	flags, texts, lists, tables := f.fields()
	for _, flag := range flags {
		*flag = r.Bool()
	}
	for _, text := range texts {
		*text = r.Text()
	}
	for _, list := range lists {
		*list = r.Texts()
	}
	for _, table := range tables {
		*table = readMappings(r)
	}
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
