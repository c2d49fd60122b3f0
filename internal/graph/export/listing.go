package export

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// A listing is a file that is its nodes and then its links, each written alone.
type listing struct {
	name       string
	head, foot string
	node       func(*bytes.Buffer, *graphdoc.Node)
	link       func(*bytes.Buffer, *graphdoc.Link)
}

func listingsOf(format Format) []listing {
	switch format {
	case GraphML:
		return []listing{graphMLListing()}
	case Dot:
		return []listing{dotListing()}
	case Cypher:
		return []listing{cypherListing()}
	case CSV:
		return csvListings()
	}
	return nil
}

// A part is some of a graph's records. Its key is zero, or covers them.
type part struct {
	key      fingerprint.Key
	nodes    func() ([]graphdoc.Node, error)
	eachLink func(visit func(*graphdoc.Link)) error
}

// partsOf cuts a graph up, so that it is rendered in parallel and never held whole as text.
func partsOf(g *graphdoc.Graph) (parts []part) {
	const size = 200
	for from := 0; from < max(len(g.Nodes), len(g.Links)); from += size {
		nodes := g.Nodes[min(from, len(g.Nodes)):min(from+size, len(g.Nodes))]
		links := g.Links[min(from, len(g.Links)):min(from+size, len(g.Links))]
		parts = append(parts, part{
			nodes: func() ([]graphdoc.Node, error) { return nodes, nil },
			eachLink: func(visit func(*graphdoc.Link)) error {
				for i := range links {
					visit(&links[i])
				}
				return nil
			},
		})
	}
	return parts
}

func listings(format Format, parts []part) (files []publish.Artifact) {
	for _, l := range listingsOf(format) {
		var nodes, links []publish.Piece
		for _, p := range parts {
			if l.node != nil {
				nodes = append(nodes, l.nodesPiece(p))
			}
			if l.link != nil {
				links = append(links, l.linksPiece(p))
			}
		}
		pieces := slices.Concat([]publish.Piece{publish.Literal(l.head)}, nodes, links, []publish.Piece{publish.Literal(l.foot)})
		files = append(files, publish.Artifact{Name: l.name, Pieces: pieces})
	}
	return files
}

func (l listing) nodesPiece(p part) publish.Piece {
	return publish.Piece{Key: p.key, Render: func(dst []byte) ([]byte, error) {
		out := bytes.NewBuffer(dst)
		nodes, err := p.nodes()
		for i := range nodes {
			l.node(out, &nodes[i])
		}
		return out.Bytes(), err
	}}
}

func (l listing) linksPiece(p part) publish.Piece {
	if p.key != (fingerprint.Key{}) {
		p.key[0] ^= 1 // not that of the part's nodes
	}
	return publish.Piece{Key: p.key, Render: func(dst []byte) ([]byte, error) {
		out := bytes.NewBuffer(dst)
		err := p.eachLink(func(link *graphdoc.Link) { l.link(out, link) })
		return out.Bytes(), err
	}}
}

// A field is an attribute of a record, under its name in graph.json. It is
// absent where its value is empty.
type field struct{ name, kind, value string }

// The kinds of field, as GraphML and Neo4j both name them.
const (
	textField   = "string"
	numberField = "long"
	flagField   = "boolean"
)

func nodeFields(n *graphdoc.Node) [16]field {
	return [...]field{
		text("label", n.Label), text("name", n.Name), text("kind", n.Kind), text("file_type", n.FileType),
		text("language", n.Language), text("source_file", n.SourceFile), number("line", int64(n.Line)),
		number("end_line", int64(n.EndLine)), text("visibility", n.Visibility), text("signature", n.Signature),
		text("doc", n.Doc), flag("test", n.Test), flag("generated", n.Generated),
		number("unresolved_calls", int64(n.UnresolvedCalls)), number("community", int64(n.Community)),
		text("decorators", string(n.Decorators)),
	}
}

func linkFields(l *graphdoc.Link) [7]field {
	lines := make([]string, len(l.Lines))
	for i, line := range l.Lines {
		lines[i] = strconv.Itoa(line)
	}
	return [...]field{
		text("relation", l.Relation), text("context", l.Context), text("confidence", l.Confidence), text("rule", l.Rule),
		text("source_file", l.SourceFile), text("lines", strings.Join(lines, ",")), number("weight", int64(l.Weight)),
	}
}

func text(name, value string) field { return field{name, textField, encodeControls(value)} }

func number(name string, value int64) field {
	if value == 0 {
		return field{name, numberField, ""}
	}
	return field{name, numberField, strconv.FormatInt(value, 10)}
}

func flag(name string, value bool) field {
	if value {
		return field{name, flagField, "true"}
	}
	return field{name, flagField, ""}
}

// encodeControls percent-encodes what XML can't carry and terminals would obey, so
// that distinct IDs stay distinct. Tabs and line feeds stay.
func encodeControls(s string) string {
	suspect := func(r rune) bool {
		return r < ' ' && r != '\t' && r != '\n' ||
			r > '~' && (unicode.IsControl(r) || r == '\u2028' || r == '\u2029' || r >= utf8.RuneError && r <= 0xFFFF)
	}
	if !strings.ContainsFunc(s, suspect) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if suspect(r) && (r != utf8.RuneError || size == 1) {
			for i := range size {
				fmt.Fprintf(&out, "%%%02X", s[i])
			}
		} else {
			out.WriteString(s[:size])
		}
		s = s[size:]
	}
	return out.String()
}

// caption makes text fit a box: one line, cut at the start, where paths and
// qualified names say least.
func caption(s string, length int) string {
	runes := []rune(strings.Join(strings.Fields(encodeControls(s)), " "))
	if len(runes) > length {
		return "…" + string(runes[len(runes)-length+1:])
	}
	return string(runes)
}
