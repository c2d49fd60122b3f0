package modules

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

func (l *loader) addConfig(file string) {
	c, dir := l.configs.Load(file), path.Dir(file)
	if c == nil {
		return
	}
	l.addOutputs(c)
	if base := path.Base(file); base != "tsconfig.json" && base != "jsconfig.json" && base != "tsconfig.base.json" {
		return
	}
	// Paths are sorted, so a folder's tsconfig.json comes last and goes in front.
	var configs []config
	queue := []string{file}
	for i := 0; i < len(queue); i++ {
		next := l.configs.Load(queue[i])
		if next == nil {
			continue
		}
		configs = append(configs, condense(next))
		for _, reference := range next.References {
			// Another folder's tsconfig.json is found from that folder's own files.
			if path.Base(reference) != "tsconfig.json" && !slices.Contains(queue, reference) {
				queue = append(queue, reference)
			}
		}
	}
	f := l.folder(dir)
	f.configs = append(configs, f.configs...)
}

func condense(c *manifest.TSConfig) config {
	condensed := config{baseURL: c.Path("baseUrl"), rootDirs: c.Paths("rootDirs"), exclude: c.Paths("exclude")}
	condensed.include = append(c.Paths("files"), c.Paths("include")...)
	if c.Option("files") == nil && c.Option("include") == nil {
		condensed.include = []string{c.Dir}
	}
	condensed.conditions = c.Option("customConditions").Texts()
	for _, suffix := range c.Option("moduleSuffixes").Items() {
		condensed.suffixes = append(condensed.suffixes, suffix.Text())
	}
	condensed.format, condensed.resolution = strings.ToLower(c.Option("module").Text()), strings.ToLower(c.Option("moduleResolution").Text())
	switch {
	case condensed.resolution == "node":
		condensed.resolution = "node10"
	case condensed.resolution == "" && condensed.format == "preserve":
		condensed.resolution = "bundler"
	case condensed.format == "" && (condensed.resolution == "node16" || condensed.resolution == "nodenext"):
		condensed.format = condensed.resolution
	}
	for _, member := range c.Option("paths").Items() {
		condensed.paths = append(condensed.paths, mapping{member.Key, c.Targets(member)})
	}
	return condensed
}

// addOutputs tells the package around a config where its built files come from.
func (l *loader) addOutputs(c *manifest.TSConfig) {
	for owner := range upward(c.Dir) {
		if f := l.folders[owner]; f != nil && f.isPackage {
			for _, out := range append(c.Paths("outDir"), c.Paths("declarationDir")...) {
				f.outputs = append(f.outputs, mapping{out, c.SourceRoots()})
			}
			return
		}
	}
}
