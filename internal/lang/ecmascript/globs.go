package ecmascript

// This file finds the files that a glob, a folder, a pattern or a URL imports.

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// linkFiles reports false for an import that is not one of these.
func (c *checker) linkFiles(ref facts.Ref, x facts.Expr) bool {
	own := c.Own().Facts
	var texts, files []string
	for _, arg := range own.Args(x) {
		texts = append(texts, own.Text(own.Expr(arg)))
	}
	rule := ruleGlob
	switch operator := own.Text(x); operator {
	case lower.OpGlob:
		files = c.globbed(texts[0], texts[1:])
	case lower.OpFolder:
		files = c.inFolder(texts[0], texts[1] != "false", texts[2], int(ref.Line))
	case lower.OpImportPattern, lower.OpRequirePattern:
		// Without a bundler, nothing says that require() is ever given all that fits.
		if isWebpack := c.usesWebpack(); isWebpack || operator == lower.OpImportPattern {
			files = c.fitting(texts, isWebpack)
		}
	case lower.OpURL:
		files, rule = []string{c.atURL(texts[0])}, ruleModuleURL
	default:
		return false
	}
	for _, file := range files {
		c.linkFile(ref.Kind, c.File(file), ref.Line, rule)
	}
	return true
}

// globbed follows Vite's import.meta.glob.
func (c *checker) globbed(base string, patterns []string) (files []string) {
	type glob struct{ dir, pattern string }
	var wanted, unwanted []glob
	for _, pattern := range patterns {
		pattern, isNegated := strings.CutPrefix(withoutGroups(pattern), "!")
		if base != "" && strings.HasPrefix(pattern, ".") {
			pattern = strings.TrimSuffix(base, "/") + "/" + pattern
		}
		g := glob{".", pattern}
		if !strings.HasPrefix(pattern, "**") {
			g.dir, g.pattern = doublestar.SplitPattern(pattern)
			g.dir = c.folderOf(c.Own().Path, g.dir)
		} else if !isNegated {
			g.dir = c.projectOf(c.Own().Path)
		}
		if isNegated {
			unwanted = append(unwanted, g)
		} else {
			wanted = append(wanted, g)
		}
	}
	for _, g := range wanted {
		for _, file := range c.below(g.dir) {
			isExcluded := slices.ContainsFunc(unwanted, func(g glob) bool { return matches(g.dir, g.pattern, file) })
			isHidden := strings.Contains("/"+relative(g.dir, file), "/.") && !strings.Contains("/"+g.pattern, "/.")
			if matches(g.dir, g.pattern, file) && !isExcluded && !isHidden {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

var group = lazy.Regexp(`[@+]?\([^()]*\|[^()]*\)`)

// withoutGroups rewrites (a|b), which JavaScript's globs have, as {a,b}.
func withoutGroups(pattern string) string {
	return group().ReplaceAllStringFunc(pattern, func(group string) string {
		return "{" + strings.ReplaceAll(strings.Trim(group, "@+()"), "|", ",") + "}"
	})
}

func matches(dir, pattern, file string) bool {
	return isBelow(dir, file) && doublestar.MatchUnvalidated(pattern, relative(dir, file))
}

// inFolder follows webpack's require.context. filter is a regular expression literal, or empty.
func (c *checker) inFolder(specifier string, isDeep bool, filter string, line int) (files []string) {
	source := ""
	if end := strings.LastIndexByte(filter, '/'); end > 0 {
		if source = filter[1:end]; strings.Contains(filter[end:], "i") {
			source = "(?i)" + source
		}
	}
	wanted, err := regexp.Compile(source)
	if err != nil {
		c.Report(line, "the files of require.context are not linked: "+err.Error())
		return nil
	}
	return c.requested(c.folderOf(c.Own().Path, specifier), func(request string) bool {
		return (isDeep || !strings.Contains(request, "/")) && wanted.MatchString("./"+request)
	})
}

// fitting follows an import whose specifier has unknown parts between these pieces. To
// webpack such a part may hold slashes, and to Vite it may not.
func (c *checker) fitting(pieces []string, isDeep bool) []string {
	dir, start := path.Split(pieces[0])
	if dir == "" || dir[0] == '/' {
		return nil // it could be any package, or any URL
	}
	quoted := append([]string{start}, pieces[1:]...)
	quoted[len(quoted)-1], _, _ = strings.Cut(quoted[len(quoted)-1], "?")
	for i, piece := range quoted {
		quoted[i] = regexp.QuoteMeta(piece)
	}
	unknown := "[^/]*"
	if isDeep {
		unknown = ".*"
	}
	wanted, err := regexp.Compile("^" + strings.Join(quoted, unknown) + "$")
	if err != nil {
		return nil
	}
	return c.requested(c.folderOf(c.Own().Path, dir), wanted.MatchString)
}

// requested returns the modules below a folder that an acceptable request names. A request may leave out the extension.
func (c *checker) requested(dir string, accepts func(request string) bool) (files []string) {
	for _, file := range c.below(dir) {
		request := relative(dir, file)
		if strings.Contains("/"+request, "/.") || isDeclarationFile(file) {
			continue
		}
		// Only a request that spells its extension loads what is no module.
		if u := c.File(file); u.Rules != c.Own().Rules {
			if accepts(request) && !accepts(request+"~") {
				files = append(files, file)
			}
		} else if accepts(request) || accepts(strings.TrimSuffix(request, path.Ext(request))) {
			files = append(files, file)
		}
	}
	return files
}

func (c *checker) usesWebpack() bool {
	return c.hasConfig(c.projectOf(c.Own().Path), "webpack", "vue", "next", "rspack", "craco")
}

// hasConfig reports whether a folder has the configuration file of one of some tools.
func (c *checker) hasConfig(dir string, tools ...string) bool {
	for _, tool := range tools {
		for _, extension := range [...]string{".js", ".ts", ".mjs", ".mts", ".cjs"} {
			if c.Has(path.Join(dir, tool+".config"+extension)) {
				return true
			}
		}
	}
	return false
}

// atURL returns the file that new URL(url, import.meta.url) names, or "".
func (c *checker) atURL(url string) string {
	url, _, _ = strings.Cut(url, "?")
	importer := c.Own().Path
	if strings.HasPrefix(url, "/") || strings.Contains(url, ":") {
		return ""
	}
	if file := path.Join(path.Dir(importer), url); c.Has(file) {
		return file
	}
	if file := c.finder.Find(importer, "./"+url).File; file != "" {
		return file
	}
	return c.finder.Find(importer, url).File
}

// below lists the sources below a folder, which is "" where it isn't known.
func (c *checker) below(dir string) []string {
	if dir == "" {
		return nil
	}
	return c.Below(dir)
}

// projectOf returns the folder in which the bundler of a file runs.
func (c *checker) projectOf(file string) string {
	dir := path.Dir(file)
	for dir != "." && !c.HasOther(path.Join(dir, "package.json")) && !c.hasConfig(dir, "vite") {
		dir = path.Dir(dir)
	}
	return dir
}

// folderOf returns the folder that the start of a specifier names, or "".
func (c *checker) folderOf(importer, specifier string) string {
	switch {
	case strings.HasPrefix(specifier, "/"):
		return path.Join(c.projectOf(importer), specifier)
	case specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../"):
		return path.Join(path.Dir(importer), specifier)
	}
	// An alias leads to files, so ask where it would put one.
	if file := modules.NewFinder(probe{tree{c.Evaluator}}).Find(importer, path.Join(specifier, probeName)).File; file != "" {
		return path.Dir(file)
	}
	return ""
}

const probeName = "any-file.ts"

// A probe is a tree in which every folder has a file called probeName.
type probe struct{ tree }

func (p probe) Exists(file string) bool { return path.Base(file) == probeName || p.tree.Exists(file) }

func isBelow(dir, file string) bool {
	return dir == "." || len(file) > len(dir) && file[len(dir)] == '/' && strings.HasPrefix(file, dir) && dir != ""
}

// relative returns the path of a file within a folder that it is below.
func relative(dir, file string) string {
	if dir == "." {
		return file
	}
	return file[len(dir)+1:]
}

// stem is a file's name without its extension.
func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }
