package typescript

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A tsconfig holds the options that say where files are, as slash paths from the package's folder.
type tsconfig struct {
	*manifest.TSConfig
	project                                       api.Project
	dir, rootDir, outDir, declarationDir, baseURL string
	files, include, exclude                       []string
}

func readTSConfig(in *api.Inputs, p api.Project) (*tsconfig, error) {
	if p.TSConfig == "" {
		return &tsconfig{TSConfig: new(manifest.TSConfig), dir: "."}, nil
	}
	return parseTSConfig(p, func(file string) ([]byte, bool) {
		text, err := in.Text(filepath.FromSlash(file))
		return text, err == nil
	})
}

// parseTSConfig follows `extends`. A base that is not installed or not generated adds nothing.
func parseTSConfig(p api.Project, read func(file string) ([]byte, bool)) (c *tsconfig, err error) {
	configs := manifest.TSConfigs{Read: read, Report: func(file string, fault error) {
		if !errors.Is(fault, manifest.ErrNoBase) {
			err = cmp.Or(err, fmt.Errorf("%s: %w", path.Base(file), fault))
		}
	}}
	c = &tsconfig{TSConfig: configs.Load(filepath.ToSlash(p.TSConfig)), project: p, dir: p.Relative(filepath.Dir(p.TSConfig))}
	if c.TSConfig == nil {
		return nil, fmt.Errorf("%s can't be read", filepath.Base(p.TSConfig))
	}
	paths := func(name string) []string { return c.relative(c.Paths(name)) }
	c.rootDir, c.outDir = cmp.Or(paths("rootDir")...), cmp.Or(paths("outDir")...)
	c.declarationDir, c.baseURL = cmp.Or(paths("declarationDir")...), cmp.Or(paths("baseUrl")...)
	c.files, c.include, c.exclude = paths("files"), paths("include"), paths("exclude")
	return c, err
}

func (c *tsconfig) relative(paths []string) []string {
	for i := range paths {
		paths[i] = c.project.Relative(paths[i])
	}
	return paths
}

// roots returns rootDir, or else its defaults: the sources' common folder until TypeScript 6, and the tsconfig's since.
func (c *tsconfig) roots(in *api.Inputs, dir string) []string {
	if c.rootDir != "" {
		return []string{c.rootDir}
	}
	everything := c.Option("include") == nil && c.Option("files") == nil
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
