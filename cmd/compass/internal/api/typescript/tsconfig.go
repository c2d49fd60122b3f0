package typescript

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tailscale/hujson"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
)

// A tsconfig holds the options that say where files are, as slash paths from the package's folder.
type tsconfig struct {
	rootDir, outDir, declarationDir, baseURL string
	files, include, exclude                  []string
	paths                                    map[string][]string
	stripInternal                            bool
	dir, pathsDir                            string
}

// tsconfigFile is a tsconfig as written, or as tsc --showConfig prints it.
type tsconfigFile struct {
	Extends                 json.RawMessage
	Files, Include, Exclude []string
	CompilerOptions         struct {
		RootDir, OutDir, DeclarationDir, BaseURL string
		StripInternal                            *bool
		Paths                                    map[string][]string
	}
}

// readTSConfig reads the chain of `extends`. A base that is not installed adds nothing.
func readTSConfig(in *api.Inputs, p api.Project) (*tsconfig, error) {
	c := &tsconfig{dir: "."}
	if p.TSConfig == "" {
		return c, nil
	}
	c.dir = p.Relative(filepath.Dir(p.TSConfig))
	var read func(file string, chain []string) error
	read = func(file string, chain []string) error {
		var written tsconfigFile
		if slices.Contains(chain, file) {
			return fmt.Errorf("%s extends itself", filepath.Base(file))
		} else if err := readJSON(in, file, &written); err != nil {
			return err
		}
		bases := []string{""}
		if json.Unmarshal(written.Extends, &bases[0]) != nil {
			_ = json.Unmarshal(written.Extends, &bases) // or there is none
		}
		for _, base := range bases {
			if found := findBase(in, filepath.Dir(file), base); found != "" {
				if err := read(found, append(chain, file)); err != nil {
					return err
				}
			}
		}
		c.apply(p, filepath.Dir(file), written)
		return nil
	}
	return c, read(p.TSConfig, nil)
}

func findBase(in *api.Inputs, dir, base string) string {
	first := func(dir string, targets ...string) string {
		for _, target := range targets {
			for _, file := range []string{filepath.Join(dir, target), filepath.Join(dir, target) + ".json"} {
				if strings.HasSuffix(file, ".json") && in.Exists(file) {
					return file
				}
			}
		}
		return ""
	}
	if base == "" {
		return ""
	} else if filepath.IsAbs(base) {
		return first("", base)
	} else if file := filepath.Join(dir, base); strings.HasPrefix(base, ".") && in.Exists(file) {
		return file
	} else if strings.HasPrefix(base, ".") {
		return first(dir, base)
	}
	for name, subpath := modules.SplitPackage(base); ; dir = filepath.Dir(dir) {
		folder := filepath.Join(dir, "node_modules", name)
		text, _ := in.Text(filepath.Join(folder, "package.json")) // a folder of configs need not have one
		parsed, _ := hujson.Parse(text)
		manifest, _ := parsed.Value.(*hujson.Object)
		found := first(folder, modules.PackagedConfigs(cmp.Or(manifest, new(hujson.Object)).Members, subpath)...)
		if found != "" || dir == filepath.Dir(dir) {
			return found
		}
	}
}

func (c *tsconfig) apply(p api.Project, dir string, written tsconfigFile) {
	place := func(value string) string {
		if value = strings.ReplaceAll(value, `\`, "/"); value == "" {
			return ""
		} else if rest, ok := strings.CutPrefix(value, "${configDir}"); ok {
			return path.Join(c.dir, rest)
		} else if filepath.IsAbs(value) {
			return p.Relative(value)
		}
		return p.Relative(filepath.Join(dir, value))
	}
	places := func(inherited, values []string) []string {
		for i := range values {
			values[i] = place(values[i])
		}
		if values == nil {
			return inherited
		}
		return values
	}
	o := written.CompilerOptions
	c.rootDir, c.outDir = cmp.Or(place(o.RootDir), c.rootDir), cmp.Or(place(o.OutDir), c.outDir)
	c.declarationDir, c.baseURL = cmp.Or(place(o.DeclarationDir), c.declarationDir), cmp.Or(place(o.BaseURL), c.baseURL)
	c.files, c.include, c.exclude = places(c.files, written.Files), places(c.include, written.Include), places(c.exclude, written.Exclude)
	if o.StripInternal != nil {
		c.stripInternal = *o.StripInternal
	}
	if o.Paths != nil {
		c.paths, c.pathsDir = o.Paths, place(".")
	}
}

// roots returns rootDir, or else its defaults: the sources' common folder until TypeScript 6, and the tsconfig's since.
func (c *tsconfig) roots(in *api.Inputs, dir string) []string {
	if c.rootDir != "" {
		return []string{c.rootDir}
	}
	everything := c.include == nil && c.files == nil
	sources := slices.DeleteFunc(in.Find(dir, []string{"*.ts", "*.tsx", "*.mts", "*.cts"}, "node_modules", ".*"), func(file string) bool {
		return !slices.Contains(c.files, file) && (!everything && !covers(c.include, file) || covers(c.exclude, file))
	})
	return []string{commonFolder(sources, c.dir), c.dir}
}

func covers(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return pattern == "." || doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**", file)
	})
}

// commonFolder takes paths inside the package, and ignores declaration files.
func commonFolder(files []string, otherwise string) (common string) {
	for _, file := range files {
		if !strings.Contains(path.Base(file), ".d.") {
			for common = cmp.Or(common, path.Dir(file)); moved(file, common, "") == nil; {
				common = path.Dir(common)
			}
		}
	}
	return cmp.Or(common, otherwise)
}
