// Package drive makes the layer of the Google documents that shortcut files point to.
package drive

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/document"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Name is that of the layer.
const Name = "google-workspace"

// Options say how to reach Drive.
type Options struct {
	// BaseURL is by default Google's.
	BaseURL string
	Policy  remote.Policy
	// AllowPartial leaves out a document that can't be fetched, rather than failing.
	AllowPartial bool
}

// An export is a fragment's Data.
type export struct {
	ID      string `json:"id"`
	Version int64  `json:"version"`
	Title   string `json:"title"`
	Text    string `json:"text"`
}

// Text returns the exported text of a fragment of this layer.
func Text(f *graphdoc.LayerFragment) string {
	var e export
	_ = json.Unmarshal(f.Data, &e) // a fragment without one has no text
	return e.Text
}

// formats gives, by a file's type in Drive, that of its export and a name by which it is read.
var formats = map[string]struct{ mime, name string }{
	"application/vnd.google-apps.document":     {"text/markdown", "export.md"},
	"application/vnd.google-apps.spreadsheet":  {"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "export.xlsx"},
	"application/vnd.google-apps.presentation": {"text/plain", "export.txt"},
}

// A skip is why a document is left out on purpose.
type skip struct{ error }

// Extract exports each document whose version the previous layer lacks.
func Extract(ctx context.Context, tree *layer.Tree, previous *graphdoc.Layer, options Options) (*graphdoc.Layer, error) {
	l := &graphdoc.Layer{Name: Name, Provenance: map[string]string{"source": "Drive API v3"}, Skipped: map[string]string{}, Missing: map[string]string{}}
	known := map[string]export{}
	for _, f := range previous.Fragments {
		var e export
		if json.Unmarshal(f.Data, &e) == nil {
			known[e.ID] = e
		}
	}
	var c *client
	for _, file := range tree.Files {
		if !file.Class.Has(detect.Shortcut) {
			continue
		}
		data, f, err := tree.Read(file.Path)
		var s shortcut
		if err == nil {
			s, err = parseShortcut(data)
		}
		if err != nil {
			l.Skipped[file.Path] = err.Error()
			continue
		}
		if c == nil {
			if c, err = connect(ctx, options); err != nil {
				return nil, err
			}
		}
		e, err := c.fetch(ctx, s, known[s.id])
		if _, skipped := errors.AsType[skip](err); skipped {
			l.Skipped[file.Path] = err.Error()
		} else if err != nil && (!options.AllowPartial || ctx.Err() != nil) {
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		} else if err != nil {
			l.Missing[file.Path], e = "it could not be fetched", known[s.id]
		}
		if e.ID != "" {
			known[e.ID], l.Fragments = e, append(l.Fragments, describe(f, e))
		}
	}
	for _, f := range previous.Fragments { // for a return to the branch that has them
		if !tree.Has(f.File) {
			l.Fragments = append(l.Fragments, f)
		}
	}
	return l, nil
}

func (c *client) fetch(ctx context.Context, s shortcut, known export) (export, error) {
	file, err := c.metadata(ctx, s)
	if err != nil {
		return export{}, err
	}
	format, exportable := formats[file.MimeType]
	switch {
	case file.Trashed:
		return export{}, skip{errors.New("it is in the trash")}
	case !exportable:
		return export{}, skip{errors.New("it is no Google document, spreadsheet or presentation")}
	case known.ID == s.id && known.Version == file.Version:
		return known, nil
	}
	data, err := c.export(ctx, s, format.mime)
	if err != nil {
		return export{}, err
	}
	text, err := new(document.Reader).Text(ctx, format.name, data)
	if _, past := errors.AsType[document.LimitError](err); past {
		return export{}, skip{err}
	} else if err != nil {
		return export{}, fmt.Errorf("its export: %w", err)
	}
	if text = inlineImage().ReplaceAllString(text, ""); document.HasSecret(text) {
		return export{}, skip{errors.New("it seems to hold a secret")}
	}
	return export{s.id, file.Version, file.Name, text}, nil
}

var (
	inlineImage = layer.Pattern(`(?m)^\[[^\]]*\]: <data:[^>]*>$`)
	heading     = layer.Pattern(`^(#{1,6}) +(.*?)( *\{#.*\})?\s*$`)
)

const maxSections = 1000

// describe gives the shortcut the document's title, and its headings as sections.
func describe(f graphdoc.LayerFragment, e export) graphdoc.LayerFragment {
	f.Data, _ = json.Marshal(e) // it has only strings and a number
	f.Yields = fingerprint.Of([]byte(e.Text)).String()
	own := layer.FileNode(f.File, "document")
	own.Signature, own.Doc = layer.Summary(e.Title), layer.Summary(e.Text)
	f.Nodes = []graphdoc.Node{own}

	type open struct {
		level int
		id    string
	}
	around, uses := []open{{0, own.ID}}, map[string]int{}
	for line := range strings.Lines(e.Text) {
		match := heading().FindStringSubmatch(line)
		if match == nil || len(f.Nodes) > maxSections {
			continue
		}
		title := layer.Summary(strings.Trim(match[2], "*_"))
		if title == "" {
			continue
		}
		id := own.ID + "#" + layer.Slug(title)
		if uses[id]++; uses[id] > 1 {
			id += fmt.Sprintf("~%d", uses[id])
		}
		for around[len(around)-1].level >= len(match[1]) {
			around = around[:len(around)-1]
		}
		f.Nodes = append(f.Nodes, graphdoc.Node{ID: id, Label: title, Name: title, Kind: "section", FileType: "document", SourceFile: f.File})
		f.Links = append(f.Links, layer.Link(around[len(around)-1].id, graphdoc.Contains, id, ""))
		around = append(around, open{len(match[1]), id})
	}
	return f
}
