package graphdoc

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	// Field is the kind of a field's node. It is also the context of the link that contains one,
	// and of that by which one overrides another.
	Field = "field"
	// ReadContext and WriteContext are the contexts of a reference to a field.
	ReadContext  = "read"
	WriteContext = "write"
)

// IsField reports whether n is a field that some language's source declares.
func (n *Node) IsField() bool { return n.Kind == Field && n.Language != "" }

// IsAboutField reports whether l is one of the links that a field's declaration or use makes.
func (l *Link) IsAboutField() bool {
	return l.Context == Field || l.Relation == References && (l.Context == ReadContext || l.Context == WriteContext)
}

// DropFields removes the fields from a list of nodes, in place. It is for what shows a
// project's outline, where a type stands for its fields.
func DropFields(nodes []Node) []Node {
	return slices.DeleteFunc(nodes, func(n Node) bool { return n.IsField() })
}

// DropFieldLinks is DropFields for links.
func DropFieldLinks(links []Link) []Link {
	return slices.DeleteFunc(links, func(l Link) bool { return l.IsAboutField() })
}

// Names is a list of names, with a space between them. It is a string so that nodes can be
// compared with ==. In JSON it is an array.
type Names string

// NamesOf joins names that hold no space.
func NamesOf(list []string) Names { return Names(strings.Join(list, " ")) }

// List returns the names in order.
func (n Names) List() []string { return strings.Fields(string(n)) }

// MarshalJSON implements json.Marshaler.
func (n Names) MarshalJSON() ([]byte, error) { return json.Marshal(n.List()) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Names) UnmarshalJSON(data []byte) error {
	var list []string
	err := json.Unmarshal(data, &list)
	*n = NamesOf(list)
	return err
}
