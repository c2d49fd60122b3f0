package output

import (
	"bufio"
	"context"
	"fmt"
	"io"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/graph/record"
)

// A Format is a way to write a graph. docs/export.md describes each.
type Format string

// The formats. CSV and Obsidian take a folder, and the others one file.
const (
	GraphML  = Format(export.GraphML)
	Dot      = Format(export.Dot)
	SVG      = Format(export.SVG)
	Mermaid  = Format(export.Mermaid)
	Cypher   = Format(export.Cypher)
	CSV      = Format(export.CSV)
	Obsidian = Format(export.Obsidian)
)

// WriteJSON writes a graph in the form of graph.json, with its records in the order given.
func WriteJSON(w io.Writer, g *graphdoc.Graph) error {
	buffer := bufio.NewWriter(w)
	writeRecords(buffer, beforeNodes, g.Nodes, record.AppendNode)
	writeRecords(buffer, beforeLinks, g.Links, record.AppendLink)
	_, _ = buffer.WriteString(afterLinks(g.Hyperedges))
	return buffer.Flush() // it reports the first write that failed
}

func writeRecords[T any](buffer *bufio.Writer, head string, records []T, encode func([]byte, *T) []byte) {
	_, _ = buffer.WriteString(head)
	for i := range records {
		line := separate(buffer.AvailableBuffer(), i == 0)
		_, _ = buffer.Write(encode(line, &records[i]))
	}
}

// Write writes a graph in a format that takes one file. A picture (SVG or Mermaid) of a
// large graph shows its files or its communities in place of its symbols.
func Write(w io.Writer, g *graphdoc.Graph, format Format) error {
	if export.Format(format).IsFolder() {
		return fmt.Errorf("write %s: the format takes a folder, so use Save", format)
	}
	rendered, err := render(g, format)
	if err != nil {
		return err
	}
	return rendered.Print(w)
}

// Save writes a graph to a file or a folder, as `compass export` does. It fails rather than
// replace a file that Compass did not write.
func Save(ctx context.Context, path string, g *graphdoc.Graph, format Format) error {
	rendered, err := render(g, format)
	if err != nil {
		return err
	}
	return rendered.Write(ctx, path)
}

func render(g *graphdoc.Graph, format Format) (*export.Export, error) {
	if err := export.CheckFormats(string(format)); err != nil {
		return nil, err
	}
	return export.New(export.Format(format), g, "")
}
