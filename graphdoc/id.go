package graphdoc

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// FileID returns the ID of the file at a slash path from the root. The
// characters that structure an ID are percent-encoded, and so are bytes that
// JSON can't carry, so that no two paths share one.
func FileID(path string) string {
	if !strings.ContainsAny(path, "#:%") && utf8.ValidString(path) {
		return path
	}
	var id strings.Builder
	for len(path) > 0 {
		r, size := utf8.DecodeRuneInString(path)
		if r == '#' || r == ':' || r == '%' || r == utf8.RuneError && size == 1 {
			fmt.Fprintf(&id, "%%%02X", path[0])
		} else {
			id.WriteString(path[:size])
		}
		path = path[size:]
	}
	return id.String()
}

// SymbolID returns the ID of a symbol, given its qualified name and any suffix.
func SymbolID(path, symbol string) string { return FileID(path) + "#" + symbol }

// PackageID returns the ID of the package in a folder; the root's folder is ".".
func PackageID(folder string) string { return "package:" + FileID(folder) }

// ExternalID returns the ID of the placeholder for an outside package.
func ExternalID(ecosystem, name string) string { return "external:" + ecosystem + "/" + FileID(name) }

// External is the kind of an outside package's placeholder, and of that package's symbols.
const External = "external"

// UnknownPackage is the name of the placeholder, in each ecosystem, that contains
// the outside symbols of which the code doesn't say the package.
const UnknownPackage = "_"

// IsOutsideSymbol reports whether an ID is that of a symbol of an outside package.
func IsOutsideSymbol(id string) bool {
	return strings.HasPrefix(id, "external:") && strings.Contains(id, "#")
}

// OwnerID returns what stands before "#" in an ID: its file, table or other outermost node.
func OwnerID(id string) string {
	owner, _, _ := strings.Cut(id, "#")
	return owner
}
