package manifest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A TSConfig is a tsconfig.json or jsconfig.json, with what it inherits.
type TSConfig struct {
	// Dir is its folder. References are the configs that it refers to, which are not inherited.
	Dir        string
	References []string
	options    map[string]option
}

// An option's paths start from the folder of the file that set it.
type option struct {
	*Value
	dir string
}

// Option returns a member of compilerOptions, or else files, include or exclude.
func (c *TSConfig) Option(name string) *Value { return c.options[name].Value }

// Paths returns the paths that an option holds, spelled as Dir is.
func (c *TSConfig) Paths(name string) []string {
	return c.place(c.options[name].dir, c.Option(name).Texts())
}

// Path returns an option's only path, or "".
func (c *TSConfig) Path(name string) string { return cmp.Or(c.Paths(name)...) }

// Targets returns the paths of a member of the option `paths`.
func (c *TSConfig) Targets(member *Value) []string {
	return c.place(cmp.Or(c.Path("baseUrl"), c.options["paths"].dir), member.Texts())
}

func (c *TSConfig) place(dir string, paths []string) []string {
	for i, written := range paths {
		if rest, ok := strings.CutPrefix(written, "${configDir}"); ok {
			paths[i] = join(c.Dir, "./"+rest)
		} else {
			paths[i] = join(dir, written)
		}
	}
	return paths
}

func join(dir, written string) string {
	if written = strings.ReplaceAll(written, `\`, "/"); path.IsAbs(written) {
		return path.Clean(written)
	}
	return path.Join(dir, written)
}

// SourceRoots returns rootDir, or else the folders that the compiler may take for it, likeliest first.
func (c *TSConfig) SourceRoots() (roots []string) {
	if c.Path("rootDir") != "" {
		return c.Paths("rootDir")
	}
	for _, pattern := range append(c.Paths("include"), c.Paths("files")...) {
		root, _, _ := strings.Cut(pattern, "*")
		if root != pattern || path.Ext(root) != "" {
			root = path.Dir(root)
		}
		roots = append(roots, root)
	}
	return append(roots, c.Dir, path.Join(c.Dir, "src"))
}

// TSConfigs reads configs as tsc does. All paths are slash paths, absolute or from one folder.
type TSConfigs struct {
	Read func(file string) (text []byte, ok bool)
	// Member returns the folder of a workspace's package that the files in dir know by a name. It may be nil.
	Member func(dir, name string) (folder string, ok bool)
	// Report is told each file's faults.
	Report func(file string, err error)

	loaded map[string]*TSConfig
	open   []string
}

// ErrNoBase is the fault of a config that extends a missing file. A missing package is no fault,
// since a fresh clone has none.
var ErrNoBase = errors.New("which does not exist")

// Load returns nil for a file that does not exist.
func (r *TSConfigs) Load(file string) *TSConfig {
	if slices.Contains(r.open, file) {
		r.Report(file, errors.New("it extends itself"))
	}
	if c, ok := r.loaded[file]; ok {
		return c
	}
	text, ok := r.Read(file)
	if !ok {
		return nil
	}
	document, err := JSON(text)
	if err != nil && !errors.Is(err, errEmpty) { // which tsc accepts
		r.Report(file, err)
	}
	if r.loaded == nil {
		r.loaded = map[string]*TSConfig{}
	}
	c := &TSConfig{Dir: path.Dir(file), options: map[string]option{}}
	r.loaded[file], r.open = c, append(r.open, file)
	for _, specifier := range document.Texts("extends") {
		specifier = strings.ReplaceAll(specifier, `\`, "/")
		if base := r.base(c.Dir, specifier); base != nil {
			maps.Copy(c.options, base.options)
		} else if IsRelative(specifier) {
			r.Report(file, fmt.Errorf("extends %s, %w", specifier, ErrNoBase))
		}
	}
	r.open = r.open[:len(r.open)-1]
	for _, member := range document.Items("compilerOptions") {
		c.options[member.Key] = option{member, c.Dir}
	}
	for _, name := range [...]string{"files", "include", "exclude"} {
		if document.Is(List, name) {
			c.options[name] = option{document.Get(name), c.Dir}
		}
	}
	for _, target := range c.place(c.Dir, document.Texts("references", "path")) {
		if path.Ext(target) != ".json" {
			target = path.Join(target, "tsconfig.json")
		}
		c.References = append(c.References, target)
	}
	return c
}

// aboveRoot ends the search for the node_modules of an enclosing workspace, three levels up.
const aboveRoot = "../../../.."

func (r *TSConfigs) base(dir, specifier string) *TSConfig {
	if specifier == "." || specifier == ".." {
		return r.inPackage(path.Join(dir, specifier), ".")
	} else if IsRelative(specifier) || path.IsAbs(specifier) {
		return r.first(dir, specifier, strings.TrimSuffix(specifier, ".json")+".json")
	}
	name, subpath := SplitPackage(specifier)
	if r.Member != nil {
		if folder, ok := r.Member(dir, name); ok {
			return r.inPackage(folder, subpath)
		}
	}
	for last := ""; dir != last && !strings.HasPrefix(dir, aboveRoot); dir, last = path.Join(dir, ".."), dir {
		if c := r.inPackage(path.Join(dir, "node_modules", name), subpath); c != nil {
			return c
		}
	}
	return nil
}

func (r *TSConfigs) inPackage(dir, subpath string) *TSConfig {
	text, _ := r.Read(path.Join(dir, "package.json")) // a folder of configs need not have one
	p, _ := ParsePackage(text)
	var files []string
	if exports := p.Exports(); exports != nil {
		if at, star := Match(exports, func(v *Value) string { return v.Key }, subpath); at >= 0 {
			for _, target := range exports[at].Targets() {
				if !slices.ContainsFunc(target.Conditions, func(c string) bool { return c != "types" && c != "require" && c != "node" && c != "default" }) {
					files = append(files, strings.ReplaceAll(target.Path, "*", star))
				}
			}
		}
	} else if subpath == "." {
		files = []string{p.Text("tsconfig"), p.Text("tsconfig") + ".json", "tsconfig.json"}
	} else {
		files = []string{subpath, subpath + ".json", subpath + "/tsconfig.json"}
	}
	return r.first(dir, slices.DeleteFunc(files, func(file string) bool { return path.Ext(file) != ".json" })...)
}

func (r *TSConfigs) first(dir string, files ...string) *TSConfig {
	for _, file := range files {
		if c := r.Load(join(dir, file)); c != nil {
			return c
		}
	}
	return nil
}
