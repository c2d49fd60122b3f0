package modules

// This file reads the aliases of bundlers and frameworks from their configs.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

func (l *loader) addTool(file string) {
	dir, tool := path.Dir(file), manifest.ToolOf(path.Base(file))
	if tool == "webpack" { // its configs are often in a folder of their own
		for dir = range upward(dir) {
			if l.folders[dir] != nil && l.folders[dir].isPackage {
				break
			}
		}
	}
	text, _ := l.manifests.Read(file)
	config := manifest.ParseToolConfig(file, dir, text)
	switch tool {
	case "tsup", "tsdown":
		for _, options := range config.Objects.Items() {
			l.addEntries(dir, append(options.All("entry"), options.All("entryPoints")...), options.Texts("outDir"))
		}
		return
	case "vite":
		l.addLibrary(dir, config)
	case "nuxt":
		l.addNuxt(dir, config.Exported)
	}
	for _, kit := range append(config.Objects.All("kit"), config.Objects.All("sveltekit")...) {
		l.addSvelteKit(dir, kit)
	}
	for _, aliases := range append(config.Objects.All("resolve", "alias"), config.Objects.All("webpack", "alias")...) {
		l.addAliases(dir, aliases, tool != "webpack")
	}
	for _, folder := range config.Objects.Texts("resolve", "modules") {
		if path.Base(folder) != "node_modules" {
			l.folder(dir).moduleDirs = append(l.folder(dir).moduleDirs, placed(dir, folder))
		}
	}
}

// placed returns the path from the root of a file that a tool in dir is given.
func placed(dir, written string) string {
	if rest, ok := strings.CutPrefix(written, manifest.Placed); ok {
		return path.Join(".", rest)
	}
	return path.Join(dir, written)
}

// addAliases takes a table, or one item of a list. For Vite, a leading slash is the project's folder.
func (l *loader) addAliases(dir string, aliases *manifest.Value, isVite bool) {
	add := func(name string, value *manifest.Value) {
		targets := value.Texts()
		for i, target := range targets {
			if isVite && path.IsAbs(target) {
				targets[i] = manifest.Placed + dir + target
			}
		}
		l.addAlias(dir, name, targets...)
	}
	if find := aliases.Get("find"); find != nil && aliases.Get("replacement") != nil {
		add(cmp.Or(find.Text(), literalPattern(find.Literal, aliases.Text("replacement"))), aliases.Get("replacement"))
		return
	}
	for _, alias := range aliases.Items() {
		add(alias.Key, alias)
	}
}

// literalPattern turns a regular expression such as /^@\// or /^~(.*)/ into a name for addAlias, or "".
// One without an anchor is followed only at the start of a specifier.
func literalPattern(expression, replacement string) string {
	body, isPlain := strings.CutSuffix(strings.TrimPrefix(strings.TrimPrefix(expression, "/"), "^"), "/")
	end := "*"
	for _, rest := range [...]string{"(.*)$", "(.+)$", "(.*)", "(.+)", "$"} {
		if before, ok := strings.CutSuffix(body, rest); ok && (rest == "$" || strings.HasSuffix(replacement, "$1")) {
			if body = before; rest == "$" {
				end = rest
			}
			break
		}
	}
	if !isPlain || strings.ContainsAny(body, "()[]{}|*+?") {
		return ""
	}
	return strings.ReplaceAll(body, `\`, "") + end
}

// addAlias makes a name stand for the first of some targets that exists, also at the start of a
// path. A name that ends in '$' stands only alone, and one that ends in '*' or '/' before anything.
func (l *loader) addAlias(dir, name string, targets ...string) {
	add := func(pattern, end string) {
		alias := mapping{pattern: pattern}
		for _, target := range targets {
			target = strings.TrimSuffix(strings.TrimSuffix(target, "$1"), "*")
			if end == "*" && strings.HasPrefix(target, manifest.Placed) { // which lost its last slash
				target += "/"
			}
			alias.targets = append(alias.targets, target+end)
		}
		l.folder(dir).aliases = append(l.folder(dir).aliases, alias)
	}
	switch bare := strings.TrimRight(name, "$*"); {
	case bare == "" || len(targets) == 0:
	case strings.HasSuffix(name, "$"):
		add(bare, "")
	case bare != name || strings.HasSuffix(name, "/"):
		add(bare+"*", "*")
	default:
		add(name, "")
		add(name+"/*", "/*")
	}
}

func (l *loader) addSvelteKit(dir string, kit *manifest.Value) {
	lib := cmp.Or(kit.Text("files", "lib"), cmp.Or(kit.Text("files", "src"), "src")+"/lib")
	l.addAlias(dir, "$lib", manifest.Placed+placed(dir, lib))
	for _, alias := range kit.Items("alias") {
		if alias.Text() != "" {
			l.addAlias(dir, alias.Key, manifest.Placed+placed(dir, alias.Text()))
		}
	}
	l.generated = append(l.generated, placed(dir, cmp.Or(kit.Text("outDir"), ".svelte-kit")))
}

// nuxtSources stands in an alias for the folder that NuxtSources returns. That depends on the
// source files, which the loader doesn't see.
const nuxtSources = "\x01"

// NuxtSources returns the source folder of the Nuxt application or layer in dir.
func (f *Finder) NuxtSources(dir string) string {
	here := f.folder(dir)
	if here.prefersApp && f.tree.HasAppSources(dir) {
		return path.Join(dir, "app")
	}
	return cmp.Or(here.srcDir, dir)
}

func (l *loader) addNuxt(dir string, config *manifest.Value) {
	in := func(written string) []string { return []string{manifest.Placed + placed(dir, written)} }
	l.folder(dir).srcDir = placed(dir, config.Text("srcDir"))
	l.folder(dir).prefersApp = config.Text("srcDir") == "" && l.isNuxt4(dir, config)
	sources := []string{manifest.Placed + nuxtSources}
	builtIn := map[string][]string{
		"~": sources, "@": sources, "~~": in("."), "@@": in("."), "#layers": in("layers"),
		"#shared": in(cmp.Or(config.Text("dir", "shared"), "shared")), "#server": in(cmp.Or(config.Text("serverDir"), "server")),
	}
	for _, alias := range config.Items("alias") {
		targets := alias.Texts()
		if first, rest, _ := strings.Cut(alias.Text(), "/"); builtIn[first] != nil {
			targets = slices.Clone(builtIn[first])
			for i := range targets {
				targets[i] += "/" + rest
			}
		} else if manifest.IsRelative(alias.Text()) {
			targets = in(alias.Text())
		}
		l.addAlias(dir, alias.Key, targets...)
	}
	for _, name := range slices.Sorted(maps.Keys(builtIn)) {
		l.addAlias(dir, name, builtIn[name]...)
	}
	l.generated = append(l.generated, placed(dir, cmp.Or(config.Text("buildDir"), ".nuxt")))
}

// isNuxt4 goes by the nearest package that names a version of Nuxt.
func (l *loader) isNuxt4(dir string, config *manifest.Value) bool {
	if version := config.Get("future", "compatibilityVersion"); version != nil {
		return version.Literal != "3"
	}
	for above := range upward(dir) {
		for _, p := range l.packages {
			if version := cmp.Or(p.Text("dependencies", "nuxt"), p.Text("devDependencies", "nuxt")); p.dir == above && version != "" {
				major, _, _ := strings.Cut(strings.TrimLeft(version, "^~="), ".")
				return major != "2" && major != "3"
			}
		}
	}
	return true
}

// readConfig stands in for a tsconfig that a framework generates, whether it is there or not. So a
// fresh clone has the same graph as a prepared one, and both get their aliases from the framework's config.
func (l *loader) readConfig(file string) ([]byte, bool) {
	dir := path.Dir(file)
	if name := path.Base(dir); name == ".nuxt" || name == ".svelte-kit" || slices.Contains(l.generated, dir) {
		return []byte(`{"compilerOptions": {"moduleResolution": "bundler"}}`), true
	}
	return l.manifests.Read(file)
}

// aliased looks a specifier up in the aliases of the importer's package. It reports false if none applies.
func (s *search) aliased(specifier string) (Target, bool) {
	applies := false
	for dir := range upward(path.Dir(s.importer)) {
		here := s.folder(dir)
		for _, target := range s.aliasTargets(here.aliases, specifier) {
			file, isPlaced := strings.CutPrefix(target, manifest.Placed)
			if rest, ok := strings.CutPrefix(file, nuxtSources); ok {
				file = s.NuxtSources(dir) + rest
			}
			switch {
			case manifest.IsRelative(target):
				file = s.relative(target)
			case !isPlaced:
				found := s.packaged(path.Dir(s.importer), target)
				return found, found != Target{}
			case strings.Contains("/"+file, "/node_modules/"):
				continue
			default:
				file = s.module(path.Clean(file))
			}
			if applies = true; file != "" {
				return Target{File: file}, true
			}
		}
		for _, folder := range here.moduleDirs {
			if file := s.module(path.Join(folder, specifier)); file != "" {
				return Target{File: file}, true
			}
		}
		if here.isPackage {
			break
		}
	}
	return Target{}, applies
}

// aliasTargets returns the targets of the first alias that fits. A config that builds several
// programs may give each its own, and then those around the importer come first.
func (s *search) aliasTargets(aliases []mapping, specifier string) []string {
	first := slices.IndexFunc(aliases, func(m mapping) bool { return match([]mapping{m}, specifier) != nil })
	var all, near []string
	for i := first; i >= 0 && i < len(aliases); i++ {
		if aliases[i].pattern != aliases[first].pattern {
			continue
		}
		for _, target := range aliases[i].targets {
			if _, holds := below(path.Clean(strings.Trim(target, manifest.Placed+"*")), s.importer); holds {
				near = append(near, match(aliases[i:i+1], specifier)...)
				break
			}
		}
		all = append(all, match(aliases[i:i+1], specifier)...)
	}
	return append(near, all...)
}
