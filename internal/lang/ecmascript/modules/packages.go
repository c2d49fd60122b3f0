package modules

// This file reads what a package offers, and finds the file behind an offer.

import (
	"path"
	"slices"
	"strings"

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
	f.isPackage, f.isModule, f.name, f.entries = true, p.Text("type") == "module", p.name, p.Entries()
	f.imports, f.exports = subpaths(p.Items("imports")), subpaths(p.Exports())
	versions := p.Items("typesVersions")
	if at := slices.IndexFunc(versions, func(v *manifest.Value) bool { return suitsCompiler(v.Key) }); at >= 0 {
		f.typePaths = subpaths(versions[at].Items())
	}
	l.addBuilds(p)
}

// subpaths writes each target after the conditions that lead to it, with conditionEnd after each.
func subpaths(members []*manifest.Value) []mapping {
	mappings := make([]mapping, len(members))
	for i, member := range members {
		mappings[i].pattern = member.Key
		for _, target := range member.Targets() {
			mappings[i].targets = append(mappings[i].targets, strings.Join(append(target.Conditions, target.Path), conditionEnd))
		}
	}
	return mappings
}

const conditionEnd = "\x00"

// publicConditions are those of Node and of other platforms. Any other is private to some project.
const publicConditions = " import require node node-addons module-sync module browser react-native react-server electron deno bun worker workerd edge-light "

// targets returns the paths that exports or imports give a name under the importer's conditions.
// A private condition counts after those: it is how a workspace points at its sources.
func (s *search) targets(mappings []mapping, name string) (paths []string) {
	var private []string
	for _, target := range match(mappings, name) {
		conditions := strings.Split(target, conditionEnd)
		target, conditions = conditions[len(conditions)-1], slices.DeleteFunc(conditions[:len(conditions)-1], s.meets)
		isPublic := func(condition string) bool {
			return strings.Contains(publicConditions, " "+condition+" ") || strings.HasPrefix(condition, "types@")
		}
		if len(conditions) == 0 && target == "" {
			break
		} else if len(conditions) == 0 {
			paths = append(paths, target)
		} else if target != "" && !slices.ContainsFunc(conditions, isPublic) {
			private = append(private, target)
		}
	}
	return append(paths, private...)
}

func (s *search) meets(condition string) bool {
	switch versions, isVersioned := strings.CutPrefix(condition, "types@"); {
	case isVersioned:
		return suitsCompiler(versions)
	case condition == "import" || condition == "require":
		return s.isRequired() == (condition == "require")
	case condition == "node":
		return s.config.resolution != "bundler" || slices.Contains(s.config.conditions, condition)
	}
	return condition == "default" || condition == "types" || slices.Contains(s.config.conditions, condition)
}

// isRequired reports whether the import is a require(), or is compiled to one.
func (s *search) isRequired() bool {
	switch extension := path.Ext(s.importer); {
	case s.form != Static:
		return s.form == Required
	case extension != ".ts" && extension != ".tsx":
		return extension == ".cts"
	case s.config.format == "commonjs":
		return true
	case !strings.HasPrefix(s.config.format, "node"):
		return false
	}
	_, p := s.packageAround(path.Dir(s.importer))
	return !p.isModule
}

// packageAround returns the nearest package at or above a folder, or an empty one.
func (f *Finder) packageAround(from string) (string, *folder) {
	for dir := range upward(from) {
		if p := f.folder(dir); p.isPackage {
			return dir, p
		}
	}
	return ".", new(folder)
}

// private looks a specifier up in the `imports` of the importer's package.
func (s *search) private(specifier string) Target {
	dir, p := s.packageAround(path.Dir(s.importer))
	targets := s.targets(p.imports, specifier)
	at := slices.IndexFunc(targets, func(target string) bool { return !manifest.IsRelative(target) })
	if at < 0 {
		return Target{File: s.entry(dir, targets...)}
	} else if file := s.entry(dir, targets[:at]...); file != "" {
		return Target{File: file}
	}
	return s.packaged(dir, strings.TrimPrefix(targets[at], "node:"))
}

func (s *search) packaged(from, specifier string) Target {
	name, subpath := manifest.SplitPackage(specifier)
	if IsBuiltin(name) {
		return Target{External: "node/" + name}
	}
	if dir, own := s.packageAround(from); own.name == name && len(own.exports) > 0 {
		return Target{File: s.enter(dir, subpath)}
	}
	for dir := range upward(from) {
		if !s.folder(dir).hasLinks {
			continue
		}
		if linked := string(s.tree.Setting(linkKey(dir, name))); linked == fromRegistry {
			break
		} else if linked != "" {
			return Target{File: s.enter(linked, subpath)}
		}
	}
	if !isPackageName(name) { // an alias that nothing declares, such as "@/x" or "~/x"
		return Target{}
	}
	return Target{External: "npm/" + name}
}

// enter returns the file that the package in dir offers under a subpath.
func (s *search) enter(dir, subpath string) string {
	p := s.folder(dir)
	var exported, plain []string
	if exported = s.targets(p.exports, subpath); subpath == "." {
		plain = p.mainFiles()
	} else if len(p.exports) == 0 || s.config.resolution == "node10" {
		plain = append(match(p.typePaths, subpath[2:]), subpath)
	}
	if s.config.resolution == "node10" { // the compiler ignores exports, though a bundler may not
		exported, plain = plain, exported
	}
	exists := func(target string) bool { return s.tree.Exists(path.Join(dir, target)) }
	if subpath == "." && p.library != "" && !slices.ContainsFunc(slices.Concat(exported, p.entries), exists) {
		return s.fileOrIndex(p.library)
	} else if file := s.entry(dir, exported...); file != "" {
		return file
	}
	return s.entry(dir, plain...)
}

// mainFiles lists the files that stand for a folder, without its exports.
func (p *folder) mainFiles() (files []string) {
	for _, entry := range append(slices.Clip(p.entries), "index") {
		files = append(append(files, match(p.typePaths, path.Clean(entry))...), entry)
	}
	return files
}

// entry returns the first of some files that the package in dir names, or its source if it is built.
func (s *search) entry(dir string, targets ...string) string {
	p := s.folder(dir)
	for _, target := range targets {
		target = path.Join(dir, target)
		for _, output := range p.outputs {
			rest, ok := below(output.pattern, target)
			for i := 0; ok && i < len(output.targets); i++ {
				if file := s.fileOrIndex(path.Join(output.targets[i], rest)); file != "" {
					return file
				}
			}
		}
		if file := s.fileOrIndex(target); file != "" {
			return file
		}
	}
	for i := 0; p.isPackage && i < len(targets); i++ {
		if file := s.bundled(dir, targets[i]); file != "" {
			return file
		}
	}
	return ""
}
