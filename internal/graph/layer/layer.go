// Package layer reads, checks and writes the layers in .compass/layers.
//
// A layer's file is JSON Lines: a header, and then each fragment followed by its
// records. It comes with the repository, so nothing in it is trusted. The command's
// sources each make one layer; none of them is imported by a build.
package layer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
)

type header struct {
	Schema string `json:"schema"`
	*graphdoc.Layer
}

// A line has one of its fields set.
type line struct {
	Fragment  *graphdoc.LayerFragment `json:"fragment,omitempty"`
	Node      *graphdoc.Node          `json:"node,omitempty"`
	Link      *link                   `json:"link,omitempty"`
	Hyperedge *graphdoc.Hyperedge     `json:"hyperedge,omitempty"`
}

type link struct {
	graphdoc.Link
	Lines []int `json:"lines,omitempty"`
}

// Encode returns the text of a layer, or says why no build would accept it.
func Encode(l *graphdoc.Layer) ([]byte, error) {
	if err := check(l); err != nil {
		return nil, err
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(header{graphdoc.LayerSchema, l})
	write := func(record line) {
		if err == nil {
			err = encoder.Encode(record)
		}
	}
	for i := range l.Fragments {
		f := &l.Fragments[i]
		write(line{Fragment: f})
		for i := range f.Nodes {
			write(line{Node: &f.Nodes[i]})
		}
		for _, each := range f.Links {
			write(line{Link: &link{each, each.Lines}})
		}
		for i := range f.Hyperedges {
			write(line{Hyperedge: &f.Hyperedges[i]})
		}
	}
	if err == nil && text.Len() > MaxBytes {
		err = ErrTooLarge
	}
	return text.Bytes(), err
}

// Decode reads and checks what Encode wrote, also after an editor or git has converted it.
func Decode(name string, data []byte) (*graphdoc.Layer, error) {
	l := &graphdoc.Layer{Name: name}
	first, rest, _ := bytes.Cut(detect.Text(data), []byte("\n"))
	if err := checkSchema(first); err != nil {
		return nil, err
	}
	if err := json.Unmarshal(first, l); err != nil {
		return nil, fmt.Errorf("line 1: %w", err)
	}
	number := 1
	for text := range bytes.Lines(rest) {
		if number++; len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		if err := addLine(l, text); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	return l, check(l)
}

// ErrNewer reports a layer in a later format, which is not damaged and must not be replaced.
var ErrNewer = errors.New("a newer Compass wrote it, so upgrade this one")

// checkSchema reads no other field of a header, as another version may have changed them all.
func checkSchema(first []byte) error {
	var head struct{ Schema string }
	if err := json.Unmarshal(first, &head); err != nil {
		return fmt.Errorf("line 1: %w", err)
	}
	switch {
	case head.Schema == graphdoc.LayerSchema:
		return nil
	case versionOf(head.Schema) > versionOf(graphdoc.LayerSchema):
		return fmt.Errorf("its format is %s, and not %s: %w", head.Schema, graphdoc.LayerSchema, ErrNewer)
	}
	return fmt.Errorf("line 1: the schema is %q, not %q", Summary(head.Schema), graphdoc.LayerSchema)
}

// versionOf returns 0 for what is no layer's schema.
func versionOf(schema string) int {
	number, ok := strings.CutPrefix(schema, "compass.layer/")
	if version, err := strconv.Atoi(number); ok && err == nil {
		return version
	}
	return 0
}

func addLine(l *graphdoc.Layer, text []byte) error {
	var record line
	if err := json.Unmarshal(text, &record); err != nil {
		return err
	}
	if record.Fragment != nil {
		l.Fragments = append(l.Fragments, *record.Fragment)
		return nil
	}
	if len(l.Fragments) == 0 {
		return errors.New("a record comes before the first fragment")
	}
	switch f := &l.Fragments[len(l.Fragments)-1]; {
	case record.Node != nil:
		f.Nodes = append(f.Nodes, *record.Node)
	case record.Link != nil:
		record.Link.Link.Lines = record.Link.Lines
		f.Links = append(f.Links, record.Link.Link)
	case record.Hyperedge != nil:
		f.Hyperedges = append(f.Hyperedges, *record.Hyperedge)
	default:
		return errors.New("it is no fragment, node, link or hyperedge")
	}
	return nil
}
