package manifest

import (
	"cmp"
	"path"
	"strings"
)

// A Pom is a pom.xml. Its Value is nil if it could not be read.
type Pom struct{ *Value }

// ParsePom reads a pom.xml.
func ParsePom(text []byte) (Pom, error) {
	root, err := parseXML(text)
	return Pom{root}, err
}

// Coordinate returns the groupId or the version, which a pom may leave to its parent.
func (p Pom) Coordinate(name string) string { return cmp.Or(p.Text(name), p.Text("parent", name)) }

// ParentFile returns the slash path from the pom's folder at which Maven looks for its parent, or "".
func (p Pom) ParentFile() string {
	written := strings.ReplaceAll(p.Text("parent", "relativePath"), `\`, "/")
	switch {
	case p.Get("parent") == nil, written == "" && p.Get("parent", "relativePath") != nil:
		return ""
	case path.Ext(written) == ".xml":
		return written
	}
	return path.Join(cmp.Or(written, ".."), "pom.xml")
}

// IsChildOf reports whether the pom at ParentFile is the one meant. Since Maven 4, a pom need not name it.
func (p Pom) IsChildOf(parent Pom) bool {
	named := p.Text("parent", "artifactId")
	return parent.Value != nil && (named == "" || named == parent.Text("artifactId"))
}
