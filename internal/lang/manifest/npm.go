package manifest

import (
	"cmp"
	"slices"
	"strings"
)

// A Package is a package.json.
type Package struct{ *Value }

// ParsePackage reads a package.json.
func ParsePackage(text []byte) (Package, error) {
	document, err := JSON(text)
	return Package{document}, err
}

// Entries returns the files that stand for the whole package where it has no exports, best first.
func (p Package) Entries() []string {
	return slices.Concat(p.Texts("source"), p.Texts("types"), p.Texts("typings"), p.Texts("main"), p.Texts("module"))
}

// Dependencies returns those of every kind. Of two with one name, the later one counts.
func (p Package) Dependencies() []*Value {
	return slices.Concat(p.Items("peerDependencies"), p.Items("devDependencies"), p.Items("dependencies"), p.Items("optionalDependencies"))
}

// Exports returns the exports with their subpaths as keys, however they are written.
func (p Package) Exports() []*Value {
	exports := p.Get("exports")
	if exports == nil || exports.Kind == Null {
		return nil
	} else if strings.HasPrefix(cmp.Or(exports.Keys()...), ".") {
		return exports.Items()
	}
	main := *exports
	main.Key = "."
	return []*Value{&main}
}

// SplitPackage turns "@scope/name/sub" into "@scope/name" and "./sub".
func SplitPackage(specifier string) (name, subpath string) {
	start := 0
	if strings.HasPrefix(specifier, "@") {
		start = strings.IndexByte(specifier, '/') + 1
	}
	if slash := strings.IndexByte(specifier[start:], '/'); slash >= 0 {
		return specifier[:start+slash], "." + specifier[start+slash:]
	}
	return specifier, "."
}

// IsRelative reports whether a specifier starts from the folder of the file that has it.
func IsRelative(specifier string) bool {
	return specifier == "." || specifier == ".." || strings.HasPrefix(specifier, "./") || strings.HasPrefix(specifier, "../")
}

// Match returns the index of the entry of exports or imports that Node picks for a name, or -1,
// and what its '*' stands for. An exact pattern wins, then the longest prefix, then the longest pattern.
func Match[T any](entries []T, pattern func(T) string, name string) (best int, star string) {
	best, bestPrefix, bestSuffix := -1, -1, 0
	for i, entry := range entries {
		prefix, suffix, hasStar := strings.Cut(pattern(entry), "*")
		if !hasStar && prefix == name {
			return i, ""
		}
		rest, starts := strings.CutPrefix(name, prefix)
		rest, ends := strings.CutSuffix(rest, suffix)
		if hasStar && starts && ends && cmp.Or(len(prefix)-bestPrefix, len(suffix)-bestSuffix) > 0 {
			best, star, bestPrefix, bestSuffix = i, rest, len(prefix), len(suffix)
		}
	}
	return best, star
}

// A Target is a path in exports or imports, for the consumers who meet all its conditions.
// An empty path is a null, which ends their search.
type Target struct {
	Conditions []string
	Path       string
}

// Targets flattens an entry of exports or imports, in the order to try.
func (v *Value) Targets(conditions ...string) (targets []Target) {
	if v.Kind == String || v.Kind == Null {
		return []Target{{conditions, v.Literal}}
	}
	for _, item := range v.items {
		targets = append(targets, item.Targets(slices.Concat(conditions, strings.Fields(item.Key))...)...)
	}
	return targets
}
