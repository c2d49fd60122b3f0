// Package drive makes the layer of the Google documents that shortcut files point to.
package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/document"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/base/secret"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Name is that of the layer.
const Name = layer.Drive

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
	// text is kept apart from the layer.
	text string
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
	l := &graphdoc.Layer{Name: Name, Provenance: map[string]string{"source": layer.DriveSource}, Skipped: map[string]string{}, Missing: map[string]string{}}
	known := map[string]export{}
	for _, f := range previous.Fragments {
		var e export
		if text, found := Text(tree.Root, &f); found && json.Unmarshal(f.Data, &e) == nil {
			e.text = text
			known[e.ID] = e
		}
	}
	var c *client
	var firstFailure error
	answered := false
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
		_, skipped := errors.AsType[skip](err)
		switch {
		case skipped:
			l.Skipped[file.Path], answered = err.Error(), true
		case err == nil:
			if e.text != known[s.id].text || known[s.id].ID == "" {
				if err := keepText(tree.Root, e.text); err != nil {
					return nil, err
				}
			}
			known[s.id], answered = e, true
			l.Fragments = append(l.Fragments, describe(f, e))
		case !options.AllowPartial || ctx.Err() != nil:
			return nil, fmt.Errorf("%s: %w", file.Path, err)
		default:
			firstFailure = cmp.Or(firstFailure, fmt.Errorf("%s: %w", file.Path, err))
			l.Missing[file.Path] = "it could not be fetched"
			if at := slices.IndexFunc(previous.Fragments, func(old graphdoc.LayerFragment) bool { return old.File == f.File }); at >= 0 {
				l.Fragments = append(l.Fragments, previous.Fragments[at])
			}
		}
	}
	if firstFailure != nil && !answered {
		return nil, fmt.Errorf("%w; no document could be fetched, so the layer is left as it was", firstFailure)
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
	if text = inlineImage().ReplaceAllString(text, ""); secret.In(text) {
		return export{}, skip{errors.New("it seems to hold a secret")}
	}
	return export{s.id, file.Version, file.Name, text}, nil
}

var (
	inlineImage = lazy.Regexp(`(?m)^\[[^\]]*\]: <data:[^>]*>$`)
	heading     = lazy.Regexp(`^(#{1,6}) +(.*?)( *\{#.*\})?\s*$`)
)

const maxSections = 1000

// describe gives the shortcut the document's title, and its headings as sections.
func describe(f graphdoc.LayerFragment, e export) graphdoc.LayerFragment {
	f.Data, _ = json.Marshal(e) // it has only strings and a number
	f.Yields = digestOf(e.text)
	own := layer.FileNode(f.File, "document")
	own.Signature = layer.Summary(e.Title)
	f.Nodes = []graphdoc.Node{own}

	type open struct {
		level int
		id    string
	}
	around, uses := []open{{0, own.ID}}, map[string]int{}
	for line := range strings.Lines(e.text) {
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
