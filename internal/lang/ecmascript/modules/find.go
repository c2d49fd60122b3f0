package modules

import (
	"cmp"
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
	// HasAppSources reports whether the folder app/ in dir has what Nuxt takes for sources.
	HasAppSources(dir string) bool
}

// A Finder looks up specifiers. It remembers the settings that it has read, so
// it must not outlive the recording of its Tree's questions.
type Finder struct {
	tree    Tree
	folders map[string]*folder
	configs map[string]*config // by importer
}

// NewFinder returns a Finder over a tree.
func NewFinder(tree Tree) *Finder {
	return &Finder{tree, map[string]*folder{}, map[string]*config{}}
}

// A Target is a scanned file, an outside package, or, when empty, a file of the
// project that is missing.
type Target struct {
	File string
	// External is the ecosystem and the name, as in "npm/react" or "node/fs".
	External string
}

// A Form is how a module is asked for, which decides between the conditions `import` and `require`.
type Form int

// Static is an import or export statement, Dynamic is import(), and Required is require().
const (
	Static Form = iota
	Dynamic
	Required
)

// A search is the lookup of one specifier.
type search struct {
	*Finder
	importer string
	form     Form
	config   *config
}

// Find returns what specifier names in an import statement of the file importer.
func (f *Finder) Find(importer, specifier string) Target {
	return f.FindAs(Static, importer, specifier)
}

// FindAs returns what specifier names in the file importer.
func (f *Finder) FindAs(form Form, importer, specifier string) Target {
	if f.configs[importer] == nil {
		f.configs[importer] = cmp.Or(f.configOf(importer), new(config))
	}
	s := &search{f, importer, form, f.configs[importer]}
	specifier, _, _ = strings.Cut(specifier, "?") // a bundler's query
	switch scheme, rest, hasScheme := strings.Cut(specifier, ":"); {
	case specifier == "":
		return Target{}
	case specifier[0] == '/':
		target, _ := s.aliased(specifier)
		return target
	case manifest.IsRelative(specifier):
		return Target{File: s.relative(specifier)}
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
	if file := s.configured(specifier); file != "" {
		return Target{File: file}
	}
	// An alias for one of Node's modules is a shim for the browser, which a script beside it doesn't get.
	if target, ok := s.aliased(specifier); ok && !IsBuiltin(specifier) {
		return target
	}
	// SvelteKit has this alias without any config.
	if rest, ok := below("$lib", specifier); ok {
		return Target{File: s.module(path.Join(f.Scope(importer), "src/lib", rest))}
	}
	if specifier[0] == '#' {
		return s.private(specifier)
	}
	return s.packaged(path.Dir(importer), specifier)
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
		found = decodeFolder(f.tree.Setting(folderKey(dir)))
		f.folders[dir] = found
	}
	return found
}

func (s *search) relative(specifier string) string {
	target := path.Join(path.Dir(s.importer), specifier)
	if last := specifier[strings.LastIndexByte(specifier, '/')+1:]; last == "" || last == "." || last == ".." {
		return s.directory(target)
	}
	if file := s.module(target); file != "" {
		return file
	}
	for _, root := range s.config.rootDirs {
		rest, ok := below(root, target)
		for i := 0; ok && i < len(s.config.rootDirs); i++ {
			if file := s.module(path.Join(s.config.rootDirs[i], rest)); file != "" {
				return file
			}
		}
	}
	return s.unbuilt(target)
}

// configOf returns the tsconfig that includes a file, else the nearest one.
func (f *Finder) configOf(file string) *config {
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
func (s *search) configured(specifier string) string {
	c := s.config
	for _, target := range match(c.paths, specifier) {
		if file := s.module(path.Clean(target)); file != "" {
			return file
		}
	}
	if c.baseURL == "" {
		return ""
	}
	return s.module(path.Join(c.baseURL, specifier))
}

func (s *search) module(target string) string {
	if file := s.file(target); file != "" {
		return file
	}
	return s.directory(target)
}

func (s *search) directory(dir string) string {
	if p := s.folder(dir); p.isPackage {
		return s.entry(dir, p.mainFiles()...)
	}
	return s.file(path.Join(dir, "index"))
}

func (s *search) fileOrIndex(target string) string {
	if file := s.file(target); file != "" {
		return file
	}
	return s.file(path.Join(target, "index"))
}

// file tries the extensions that may stand for the target's own, in the
// compiler's order, and then those that bundlers add. Each is tried after every module suffix.
func (s *search) file(target string) string {
	if strings.HasPrefix(target, "../") {
		return ""
	}
	extension := path.Ext(target)
	stem := strings.TrimSuffix(target, extension)
	var tries []string
	switch extension {
	case ".ts", ".tsx", ".mts", ".cts":
		if len(s.config.suffixes) == 0 && s.tree.Exists(target) {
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
	suffixes := s.config.suffixes
	if len(suffixes) == 0 {
		suffixes = []string{""}
	}
	for _, try := range tries {
		for _, suffix := range suffixes {
			if try == "" { // the target has an extension that the compiler doesn't know, or none
				suffix = ""
			}
			if (try != "" || extension != "") && s.tree.Exists(stem+suffix+try) {
				return stem + suffix + try
			}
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
