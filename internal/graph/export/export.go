// Package export writes a graph, or part of one, in other tools' formats.
//
// The bytes are a function of the graph alone. Users' text is escaped for each
// format, so that it stays text. Every file starts with a marker, and only a file
// that has one is ever replaced or removed.
//
// A record's text depends on that record alone, so the formats that list records
// come as a piece for each fragment, and as sidecars cost an edit what it touched.
package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// A Format is one of Formats.
type Format string

// The formats.
const (
	GraphML  Format = "graphml"
	Dot      Format = "dot"
	SVG      Format = "svg"
	Mermaid  Format = "mermaid"
	Cypher   Format = "cypher"
	CSV      Format = "csv"
	Obsidian Format = "obsidian"
)

// Formats lists the names of the formats.
func Formats() []string {
	return []string{string(GraphML), string(Dot), string(SVG), string(Mermaid), string(Cypher), string(CSV), string(Obsidian)}
}

// CheckFormats reports the first name that is not a format.
func CheckFormats(names ...string) error {
	for _, name := range names {
		if !slices.Contains(Formats(), name) {
			return fmt.Errorf("%q is not a format; choose from %s", name, strings.Join(Formats(), ", "))
		}
	}
	return nil
}

// IsFolder reports whether the format takes several files.
func (f Format) IsFolder() bool { return f == CSV || f == Obsidian }

// fileName is for a format that takes one file.
func (f Format) fileName() string {
	if f == Mermaid {
		return "graph.mmd"
	}
	return "graph." + string(f)
}

// An Export is ready to be written.
type Export struct {
	Format Format `json:"format"`
	Level  Level  `json:"level"`
	Nodes  int    `json:"nodes"`
	Links  int    `json:"links"`
	// Warning says what was done about a picture that would be too big.
	Warning string `json:"warning,omitempty"`
	// Kept says, after Write, what became of the notes that the user may have edited.
	Kept []string `json:"kept,omitempty"`

	files []publish.Artifact
}

// New renders a graph at a level. With none it shows symbols, or for a picture
// the finest level that fits. An error means that the level given doesn't fit.
func New(format Format, g *graphdoc.Graph, level Level) (*Export, error) {
	if format == SVG || format == Mermaid {
		p, err := fitPicture(g, level)
		if err != nil {
			return nil, err
		}
		file := publish.Artifact{Name: format.fileName(), Pieces: []publish.Piece{publish.Literal(p.draw(format))}}
		return &Export{format, p.level, len(p.nodes), len(p.arrows), p.warning, nil, []publish.Artifact{file}}, nil
	}
	if level == "" {
		level = Symbols
	}
	g = level.collapse(g)
	e := &Export{Format: format, Level: level, Nodes: len(g.Nodes), Links: len(g.Links)}
	if format == Obsidian {
		e.files = append(notesOf(g, fingerprint.Key{}), indexNote())
	} else {
		e.files = listings(format, partsOf(g))
	}
	if format == Dot && e.Nodes > dotNodes {
		e.Warning = fmt.Sprintf("Graphviz takes very long to lay out %d nodes; %s", e.Nodes, advice)
	}
	return e, nil
}
