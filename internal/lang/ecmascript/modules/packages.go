package modules

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/compass-graph/compass/internal/lang/manifest"
)

// A member is one package.json.
type member struct {
	manifest.Package
	dir, name string
}

func (l *loader) addPackage(file string) {
	fields := manifest.Load(l.manifests, file, manifest.ParsePackage)
	p := &member{fields, path.Dir(file), fields.Text("name")}
	l.packages = append(l.packages, p)

	f := l.folder(p.dir)
	f.isPackage, f.name = true, p.name
	for _, entry := range p.Entries() {
		f.entries = append(f.entries, path.Join(p.dir, entry))
	}
	f.imports, f.exports = subpaths(p.Items("imports")), subpaths(p.Exports())
}

func subpaths(members []*manifest.Value) []mapping {
	mappings := make([]mapping, len(members))
	for i, member := range members {
		mappings[i] = mapping{member.Key, conditionalTargets(nil, member)}
	}
	return mappings
}

// conditionalTargets flattens conditions into an order to try. Those that the
// compiler and Node accept come first. The others still count, because a private
// condition is how a workspace points at its sources while the output is unbuilt.
func conditionalTargets(targets []string, value *manifest.Value) []string {
	if text := value.Text(); text != "" {
		return append(targets, text)
	}
	for _, standard := range [...]bool{true, false} {
		for _, member := range value.Items() {
			if isStandardCondition(member.Key) == standard {
				targets = conditionalTargets(targets, member)
			}
		}
	}
	return targets
}

func isStandardCondition(name string) bool {
	return name == "types" || name == "import" || name == "require" || name == "node" || name == "default"
}

// linkPackages records the links that installing would make.
func (l *loader) linkPackages(paths []string) {
	for _, p := range l.packages {
		l.linkMembers(p.dir, cmp.Or(p.Get("workspaces", "packages"), p.Get("workspaces")).Texts())
	}
	for _, file := range paths {
		switch path.Base(file) {
		case "rush.json":
			var folders []string
			for _, folder := range manifest.Load(l.manifests, file, manifest.JSON).Texts("projects", "projectFolder") {
				folders = append(folders, quoteGlob(folder))
			}
			l.linkMembers(path.Dir(file), folders)
		case "pnpm-workspace.yaml":
			l.linkMembers(path.Dir(file), append(manifest.Load(l.manifests, file, manifest.YAML).Texts("packages"), "."))
		}
	}
	for _, p := range l.packages {
		for _, field := range [...]string{"peerDependencies", "optionalDependencies", "devDependencies", "dependencies"} {
			for _, dependency := range p.Items(field) {
				l.linkDependency(p, dependency.Key, dependency.Text())
			}
		}
	}
}

func (l *loader) linkMembers(root string, patterns []string) {
	if len(patterns) == 0 {
		return
	}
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
		if isMember && p.name != "" {
			l.link(root, p.name, p.dir)
		}
	}
}

func (l *loader) linkDependency(p *member, name, version string) {
	protocol, target, _ := strings.Cut(version, ":")
	switch {
	case protocol == "file" || protocol == "link" || protocol == "portal" || protocol == "workspace" && manifest.IsRelative(target):
		if dir := path.Join(p.dir, target); l.folders[dir] != nil {
			l.link(p.dir, name, dir)
		}
	case protocol == "workspace" && strings.LastIndexByte(target, '@') > 0:
		if dir, ok := l.linked(p.dir, target[:strings.LastIndexByte(target, '@')]); ok {
			l.link(p.dir, name, dir)
		}
	}
}

func (l *loader) link(from, name, dir string) {
	l.folder(from).hasLinks = true
	l.settings[linkKey(from, name)] = []byte(dir)
}

// linked returns the folder of the package that the files in from import as name.
func (l *loader) linked(from, name string) (string, bool) {
	for dir := range upward(from) {
		if target, ok := l.settings[linkKey(dir, name)]; ok {
			return string(target), true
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
