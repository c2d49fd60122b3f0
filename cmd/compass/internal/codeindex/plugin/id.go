package plugin

import (
	"net/url"
	"path"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// The prefixes of a relation's end that is no file or symbol.
const (
	PackagePrefix  = "package:"
	ExternalPrefix = "external:"
)

// ID returns the symbol as a relation's end. Ends are written as the graph's IDs are:
// FILE, FILE#NAME, package:FOLDER or external:ECOSYSTEM/NAME. A path in another
// module leads there from this one, as in ../core/a.ts.
func (s *Symbol) ID() string { return graphdoc.SymbolID(s.File, s.QualifiedName) }

// Place returns the file or folder of a relation's end, and its qualified name if it
// has one. The place of what is outside the repository is empty.
func Place(id string) (place, name string) {
	place, name, _ = strings.Cut(strings.TrimPrefix(id, PackagePrefix), "#")
	if strings.Contains(place, ":") {
		return "", ""
	}
	if strings.Contains(place, "%") {
		if plain, err := url.PathUnescape(place); err == nil {
			place = plain
		}
	}
	return place, name
}

// Move returns a relation's end with its place rewritten.
func Move(id string, rewrite func(place string) string) string {
	switch place, name := Place(id); {
	case place == "":
		return id
	case strings.HasPrefix(id, PackagePrefix):
		return graphdoc.PackageID(rewrite(place))
	case name == "":
		return graphdoc.FileID(rewrite(place))
	default:
		return graphdoc.SymbolID(rewrite(place), name)
	}
}

// Relative returns the path that leads from a folder to a target. Both are from the root.
func Relative(folder, target string) string {
	up := ""
	for ; !Within(folder, target); folder = path.Dir(folder) {
		up += "../"
	}
	if folder != "." {
		target = strings.TrimPrefix(target[len(folder):], "/")
	}
	return path.Clean(up + target)
}

// Within reports whether a path is a folder, or lies below it. The root is ".".
func Within(folder, name string) bool {
	return folder == "." || strings.HasPrefix(name, folder) && (len(name) == len(folder) || name[len(folder)] == '/')
}
