package modules

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A Tree answers the questions of a lookup, and records them.
type Tree interface {
	// Exists reports whether a file was scanned.
	Exists(path string) bool
	// Setting returns a value that Load produced, or nil.
	Setting(key string) []byte
}

// A Finder looks up specifiers. It remembers the settings that it has read, so
// it must not outlive the recording of its Tree's questions.
type Finder struct {
	tree    Tree
	folders map[string]*folder
}

// NewFinder returns a Finder over a tree.
func NewFinder(tree Tree) *Finder { return &Finder{tree: tree} }

// A Target is a scanned file, an outside package, or, when empty, a file of the
// project that is missing.
type Target struct {
	File string
	// External is the ecosystem and the name, as in "npm/react" or "node/fs".
	External string
}

// Find returns what specifier names in the file importer.
func (f *Finder) Find(importer, specifier string) Target {
	specifier, _, _ = strings.Cut(specifier, "?") // a bundler's query
	switch scheme, rest, hasScheme := strings.Cut(specifier, ":"); {
	case specifier == "" || specifier[0] == '/':
		return Target{}
	case manifest.IsRelative(specifier):
		return Target{File: f.relative(importer, specifier)}
	case hasScheme && (scheme == "node" || scheme == "bun"):
		name, _ := manifest.SplitPackage(rest)
		return Target{External: scheme + "/" + name}
	case hasScheme && (scheme == "npm" || scheme == "jsr"):
		name, _ := manifest.SplitPackage(rest)
		if at := strings.LastIndexByte(name, '@'); at > 0 {
			name = name[:at]
		}
		return Target{External: scheme + "/" + name}
	}
	if file := f.configured(importer, specifier); file != "" {
		return Target{File: file}
	}
	// SvelteKit declares its alias in a tsconfig that it generates, and a clone lacks.
	if rest, ok := below("$lib", specifier); ok {
		return Target{File: f.module(path.Join(f.Scope(importer), "src/lib", rest))}
	}
	if specifier[0] == '#' {
		return f.private(importer, specifier)
	}
	return f.packaged(path.Dir(importer), specifier)
}

// Scope returns the folder of the program that a file belongs to: that of the
// nearest tsconfig, else that of the nearest package, else the root.
func (f *Finder) Scope(file string) string {
	scope := ""
	for dir := range upward(path.Dir(file)) {
		here := f.folder(dir)
		if len(here.configs) > 0 {
			return dir
		}
		if here.isPackage && scope == "" {
			scope = dir
		}
	}
	return path.Clean(scope)
}

func (f *Finder) folder(dir string) *folder {
	found, ok := f.folders[dir]
	if !ok {
		if f.folders == nil {
			f.folders = map[string]*folder{}
		}
		found = decodeFolder(f.tree.Setting(folderKey(dir)))
		f.folders[dir] = found
	}
	return found
}

func (f *Finder) relative(importer, specifier string) string {
	target := path.Join(path.Dir(importer), specifier)
	if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; last == "" || last == "." || last == ".." {
		return f.directory(target)
	}
	if file := f.module(target); file != "" {
		return file
	}
	if c := f.config(importer); c != nil {
		for _, root := range c.rootDirs {
			rest, ok := below(root, target)
			for i := 0; ok && i < len(c.rootDirs); i++ {
				if file := f.module(path.Join(c.rootDirs[i], rest)); file != "" {
					return file
				}
			}
		}
	}
	return ""
}

// config returns the tsconfig that includes a file, else the nearest one.
func (f *Finder) config(file string) *config {
	var nearest *config
	for dir := range upward(path.Dir(file)) {
		configs := f.folder(dir).configs
		for i := range configs {
			if c := &configs[i]; covers(c.include, file) && !covers(c.exclude, file) {
				return c
			}
		}
		if nearest == nil && len(configs) > 0 {
			nearest = &configs[0]
		}
	}
	return nearest
}

func covers(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if !strings.ContainsAny(pattern, "*?") {
			_, ok := below(pattern, file)
			return ok
		}
		return doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// configured looks a specifier up in `paths`, then in `baseUrl`.
func (f *Finder) configured(importer, specifier string) string {
	c := f.config(importer)
	if c == nil {
		return ""
	}
	for _, target := range match(c.paths, specifier) {
		if file := f.module(path.Clean(target)); file != "" {
			return file
		}
	}
	if c.baseURL == "" {
		return ""
	}
	return f.module(path.Join(c.baseURL, specifier))
}

// private looks a specifier up in the `imports` of the importer's package.
func (f *Finder) private(importer, specifier string) Target {
	for dir := range upward(path.Dir(importer)) {
		p := f.folder(dir)
		if !p.isPackage {
			continue
		}
		for _, target := range match(p.imports, specifier) {
			if !manifest.IsRelative(target) {
				return f.packaged(dir, strings.TrimPrefix(target, "node:"))
			}
			if file := f.entry(p, path.Join(dir, target)); file != "" {
				return Target{File: file}
			}
		}
		break
	}
	return Target{}
}

func (f *Finder) packaged(from, specifier string) Target {
	name, subpath := manifest.SplitPackage(specifier)
	if IsBuiltin(name) {
		return Target{External: "node/" + name}
	}
	isOwn := true
	for dir := range upward(from) {
		here := f.folder(dir)
		if isOwn && here.isPackage && here.name == name && len(here.exports) > 0 {
			return Target{File: f.enter(dir, subpath)}
		}
		isOwn = isOwn && !here.isPackage
		if here.hasLinks {
			if linked := f.tree.Setting(linkKey(dir, name)); len(linked) > 0 {
				return Target{File: f.enter(string(linked), subpath)}
			}
		}
	}
	if !isPackageName(name) { // a bundler's alias, such as "@/x" or "~/x"
		return Target{}
	}
	return Target{External: "npm/" + name}
}

// enter returns the file that the package in dir offers under a subpath.
func (f *Finder) enter(dir, subpath string) string {
	p := f.folder(dir)
	for _, target := range match(p.exports, subpath) {
		if file := f.entry(p, path.Join(dir, target)); file != "" {
			return file
		}
	}
	switch {
	case subpath == ".":
		return f.directory(dir)
	case len(p.exports) > 0:
		return ""
	}
	return f.entry(p, path.Join(dir, subpath))
}

// entry returns the file that a package names, or its source if it is built.
func (f *Finder) entry(p *folder, target string) string {
	for _, output := range p.outputs {
		rest, ok := below(output.pattern, target)
		for i := 0; ok && i < len(output.targets); i++ {
			if file := f.fileOrIndex(path.Join(output.targets[i], rest)); file != "" {
				return file
			}
		}
	}
	return f.fileOrIndex(target)
}

func (f *Finder) module(target string) string {
	if file := f.file(target); file != "" {
		return file
	}
	return f.directory(target)
}

func (f *Finder) directory(dir string) string {
	p := f.folder(dir)
	for _, target := range p.entries {
		if file := f.entry(p, target); file != "" {
			return file
		}
	}
	return f.file(path.Join(dir, "index"))
}

func (f *Finder) fileOrIndex(target string) string {
	if file := f.file(target); file != "" {
		return file
	}
	return f.file(path.Join(target, "index"))
}

// file tries the extensions that may stand for the target's own, in the
// compiler's order, and then those that bundlers add.
func (f *Finder) file(target string) string {
	if strings.HasPrefix(target, "../") {
		return ""
	}
	extension := path.Ext(target)
	stem := strings.TrimSuffix(target, extension)
	var tries []string
	switch extension {
	case ".ts", ".tsx", ".mts", ".cts":
		if f.tree.Exists(target) {
			return target
		}
		stem = strings.TrimSuffix(stem, ".d")
	}
	switch extension {
	case ".js", ".ts":
		tries = []string{".ts", ".tsx", ".d.ts", ".js", ".jsx"}
	case ".jsx", ".tsx":
		tries = []string{".tsx", ".ts", ".d.ts", ".jsx", ".js"}
	case ".mjs", ".mts":
		tries = []string{".mts", ".d.mts", ".mjs"}
	case ".cjs", ".cts":
		tries = []string{".cts", ".d.cts", ".cjs"}
	default:
		stem, tries = target, []string{".ts", ".tsx", ".d.ts", ".js", ".jsx", "", ".mjs", ".cjs", ".json", ".vue", ".svelte"}
	}
	for _, try := range tries {
		if (try != "" || extension != "") && f.tree.Exists(stem+try) {
			return stem + try
		}
	}
	return ""
}

// match returns the targets of the mapping that fits a name best.
func match(mappings []mapping, name string) []string {
	at, star := manifest.Match(mappings, func(m mapping) string { return m.pattern }, name)
	if at < 0 {
		return nil
	}
	targets := slices.Clone(mappings[at].targets)
	for i, target := range targets {
		targets[i] = strings.ReplaceAll(target, "*", star)
	}
	return targets
}

// upward yields dir and each folder above it, the root last.
func upward(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := dir; yield(at) && at != "." && at != "/"; {
			at = path.Dir(at)
		}
	}
}

// below returns the path of target within dir.
func below(dir, target string) (rest string, ok bool) {
	if dir == "." {
		return target, true
	}
	rest, ok = strings.CutPrefix(target, dir)
	return rest, ok && (rest == "" || rest[0] == '/')
}
