package modules

// This file records the links that installing would make in node_modules.

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

// fromRegistry is the link of a dependency that has a member's name, and is not that member.
const fromRegistry = "/"

type workspace struct {
	members map[string]*member
	// linksRanges says that a member serves any range that its version is in. Otherwise only
	// the workspace: protocol names it.
	linksRanges bool
	isPnpm      bool
	// settings holds catalogs, and overrides the tables that replace a dependency's version everywhere.
	settings  *manifest.Value
	overrides []*manifest.Value
}

func (l *loader) linkPackages(paths []string) {
	for _, file := range paths {
		if path.Base(file) == "pnpm-workspace.yaml" {
			l.addPnpm(file)
		}
	}
	for _, p := range l.packages {
		if patterns := cmp.Or(p.Get("workspaces", "packages"), p.Get("workspaces")).Texts(); patterns != nil && l.workspaces[p.dir] == nil {
			w := l.addWorkspace(p.dir, patterns, "*")
			w.linksRanges, w.overrides = true, []*manifest.Value{p.Get("overrides"), p.Get("resolutions")}
			if w.settings = p.Value; p.Get("catalog") == nil && p.Get("catalogs") == nil { // Bun has them in either place
				w.settings = p.Get("workspaces")
			}
		}
	}
	for _, file := range paths {
		if path.Base(file) == "rush.json" {
			var folders []string
			for _, folder := range manifest.Load(l.manifests, file, manifest.JSON).Texts("projects", "projectFolder") {
				folders = append(folders, quoteGlob(folder))
			}
			l.addWorkspace(path.Dir(file), folders, "*").linksRanges = true
		}
	}
	for _, p := range l.packages {
		for _, dependency := range p.Dependencies() {
			l.linkDependency(p, dependency.Key, dependency.Text())
		}
	}
}

func (l *loader) addPnpm(file string) {
	root, settings := path.Dir(file), manifest.Load(l.manifests, file, manifest.YAML)
	var p manifest.Package
	if at := slices.IndexFunc(l.packages, func(p *member) bool { return p.dir == root }); at >= 0 {
		p = l.packages[at].Package
	}
	text, _ := l.manifests.Read(path.Join(root, ".npmrc"))
	npmrc, _ := manifest.INI(text)
	setting := func(inYAML, inNpmrc string) string {
		return cmp.Or(settings.Get(inYAML), npmrc.Get(inNpmrc), new(manifest.Value)).Literal
	}
	hoisted := append(settings.Texts("publicHoistPattern"), npmrc.Texts("public-hoist-pattern[]")...)
	if setting("hoistWorkspacePackages", "hoist-workspace-packages") == "false" {
		hoisted = nil
	} else if setting("shamefullyHoist", "shamefully-hoist") == "true" || setting("nodeLinker", "node-linker") == "hoisted" {
		hoisted = []string{"*"}
	}
	w := l.addWorkspace(root, append(settings.Texts("packages"), "."), hoisted...)
	w.isPnpm = true
	w.settings, w.overrides = settings, []*manifest.Value{settings.Get("overrides"), p.Get("pnpm", "overrides"), p.Get("resolutions")}
	if links := setting("linkWorkspacePackages", "link-workspace-packages"); links != "" {
		w.linksRanges = links != "false"
	} else if version, ok := strings.CutPrefix(p.Text("packageManager"), "pnpm@"); ok { // it was the default until pnpm 9
		w.linksRanges = meets("v"+version, "<", "9")
	} else {
		lock, _ := l.manifests.Read(path.Join(root, "pnpm-lock.yaml"))
		format := strings.TrimLeft(strings.TrimPrefix(string(lock[:min(len(lock), 30)]), "lockfileVersion:"), ` '"`)
		w.linksRanges = strings.HasPrefix(format, "5.") || strings.HasPrefix(format, "6.")
	}
}

// addWorkspace finds the members. Any file below the root can import one whose name fits a hoisted pattern.
func (l *loader) addWorkspace(root string, patterns []string, hoisted ...string) *workspace {
	w := &workspace{members: map[string]*member{}}
	l.workspaces[root] = w
	for _, p := range slices.Backward(l.packages) { // so that the first of two namesakes wins
		isMember := false
		for _, pattern := range patterns {
			pattern, negated := strings.CutPrefix(pattern, "!")
			if doublestar.MatchUnvalidated(path.Join(quoteGlob(root), pattern), p.dir) {
				if isMember = !negated; negated {
					break
				}
			}
		}
		if !isMember || p.name == "" {
			continue
		}
		w.members[p.name] = p
		fits := func(pattern string) bool { // here a star matches a slash too
			return doublestar.MatchUnvalidated(strings.ReplaceAll(pattern, "/", ":"), strings.ReplaceAll(p.name, "/", ":"))
		}
		if slices.ContainsFunc(hoisted, fits) {
			l.link(root, p.name, p.dir)
		}
	}
	return w
}

func (l *loader) linkDependency(p *member, name, version string) {
	base := p.dir
	for dir := range upward(p.dir) {
		w := l.workspaces[dir]
		if w == nil {
			continue
		}
		for _, overrides := range w.overrides {
			if override := overrides.Text(name); override != "" && override[0] != '$' {
				version, base = override, dir
			}
		}
		if catalog, ok := strings.CutPrefix(version, "catalog:"); ok {
			version, base = w.settings.Text("catalogs", cmp.Or(catalog, "default"), name), dir
			if version == "" {
				version = w.settings.Text("catalog", name)
			}
		}
		if target, ok := w.serving(name, version); ok {
			l.link(p.dir, name, target)
			break
		}
	}
	protocol, target, _ := strings.Cut(version, ":")
	if manifest.IsRelative(version) {
		protocol, target = "file", version
	}
	if protocol == "file" || protocol == "link" || protocol == "portal" || protocol == "workspace" && manifest.IsRelative(target) {
		if dir := path.Join(base, target); l.folders[dir] != nil && l.folders[dir].isPackage {
			l.link(p.dir, name, dir)
		}
	}
}

// serving returns the folder of the member that a dependency gets, or fromRegistry. It reports
// false if no member has the name.
func (w *workspace) serving(name, version string) (string, bool) {
	protocol, rest, _ := strings.Cut(version, ":")
	isExplicit, isAlias := protocol == "workspace", protocol == "npm" && w.isPnpm // the others take an alias to the registry
	if at := strings.LastIndexByte(rest, '@'); at > 0 && (isExplicit || isAlias) {
		name, version = rest[:at], rest[at+1:]
	} else if isAlias {
		name, version = rest, "*"
	}
	switch p := w.members[name]; {
	case p == nil:
		return "", false
	case isExplicit, w.linksRanges && (version == "*" || version == "" || satisfies(p.Text("version"), version)):
		return p.dir, true
	}
	return fromRegistry, true
}

func (l *loader) link(from, name, dir string) {
	l.folder(from).hasLinks = true
	l.settings[linkKey(from, name)] = []byte(dir)
}

// linked returns the folder of the package that the files in from import as name.
func (l *loader) linked(from, name string) (string, bool) {
	for dir := range upward(from) {
		if target, ok := l.settings[linkKey(dir, name)]; ok {
			return string(target), string(target) != fromRegistry
		}
	}
	return "", false
}

// quoteGlob makes a path match only itself.
func quoteGlob(literal string) string {
	var quoted strings.Builder
	for _, r := range literal {
		if strings.ContainsRune(`\*?[]{}`, r) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	return quoted.String()
}
