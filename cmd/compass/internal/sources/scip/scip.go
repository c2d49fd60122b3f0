// Package scip makes a layer from SCIP indexes.
//
// An index rarely says which version of a file it saw, so each document is held
// against the file as it is now, and left out unless its ranges fit. In a file that
// Compass parses, definitions are matched with its nodes, and references become links
// that settle what it left open. Any other file gets its symbols from the index.
package scip

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/scip-code/scip/bindings/go/scip"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

// Name is that of the layer, and the rule of its links.
const Name = "scip"

type importer struct {
	tree      *layer.Tree
	parsed    *resolved.Tree
	layer     *graphdoc.Layer
	documents map[string]*document
	// defined has the nodes of each symbol. It has several where the symbol is overloaded.
	defined map[string][]*graphdoc.Node
	symbols map[string]*symbol
}

// Extract reads indexes. Of the previous layer it keeps the files that they don't
// cover, so that each language's index can be added by itself.
func Extract(ctx context.Context, tree *layer.Tree, parsed *resolved.Tree, indexes []string, previous *graphdoc.Layer) (*graphdoc.Layer, error) {
	im := &importer{
		tree: tree, parsed: parsed, documents: map[string]*document{}, defined: map[string][]*graphdoc.Node{}, symbols: map[string]*symbol{},
		layer: &graphdoc.Layer{Name: Name, Provenance: map[string]string{}, Skipped: map[string]string{}},
	}
	maps.Copy(im.layer.Provenance, previous.Provenance)
	for _, index := range indexes {
		if err := im.readIndex(ctx, index); err != nil {
			return nil, fmt.Errorf("%s: %w", index, err)
		}
	}
	for _, d := range im.documents {
		im.layer.Fragments = append(im.layer.Fragments, im.finish(d))
	}
	foundNothing, replaced := layer.IsEmpty(im.layer), new(graphdoc.Layer)
	for _, f := range previous.Fragments {
		if d := im.documents[f.File]; d == nil {
			im.layer.Fragments = append(im.layer.Fragments, f)
		} else if d.fragment.Digest == f.Digest {
			replaced.Fragments = append(replaced.Fragments, f)
		}
	}
	if foundNothing && !layer.IsEmpty(replaced) { // as an indexer writes when the project does not compile
		return nil, errors.New("the indexes have no link for files that have some in the layer, which is left as it was")
	}
	slices.SortStableFunc(im.layer.Fragments, func(a, b graphdoc.LayerFragment) int { return strings.Compare(a.File, b.File) })
	return im.layer, nil
}

func (im *importer) readIndex(ctx context.Context, index string) error {
	folders := im.foldersOf(index, "")
	var found []string
	err := stream(ctx, index, scip.IndexVisitor{
		VisitMetadata: func(_ context.Context, m *scip.Metadata) error {
			if folders = im.foldersOf(index, m.ProjectRoot); m.GetToolInfo().GetName() != "" {
				im.layer.Provenance[layer.Summary(m.ToolInfo.Name)] = layer.Summary(m.ToolInfo.Version)
			}
			return nil
		},
		VisitDocument: func(ctx context.Context, d *scip.Document) error {
			for _, folder := range folders {
				if file := path.Join(folder, filepath.ToSlash(d.RelativePath)); im.tree.Has(file) {
					found = append(found, file)
					return errors.Join(im.readDocument(file, d), ctx.Err())
				}
			}
			return ctx.Err()
		},
	})
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return errors.New("none of its documents is among the scanned files; keep an index in the folder that it was made for")
	case !slices.ContainsFunc(found, func(file string) bool { return im.documents[file] != nil }):
		return fmt.Errorf("none of its documents fits its file, so index the project again; %s: %s", found[0], im.layer.Skipped[found[0]])
	}
	return nil
}

// foldersOf lists where a document's path may start. An index that was made on
// another machine has a project root that means nothing here.
func (im *importer) foldersOf(index, projectRoot string) (folders []string) {
	inside := func(folder string) (string, bool) {
		folder, _ = filepath.Abs(folder) // a failure shows in the next line
		folder, err := filepath.EvalSymlinks(folder)
		if err == nil {
			folder, err = filepath.Rel(im.tree.Root, folder)
		}
		return filepath.ToSlash(folder), err == nil && filepath.IsLocal(folder)
	}
	if root, err := url.Parse(projectRoot); err == nil && root.Scheme == "file" {
		if folder, ok := inside(filepath.FromSlash(root.Path)); ok {
			return []string{folder}
		}
	}
	if folder, ok := inside(filepath.Dir(index)); ok {
		folders = append(folders, folder)
	}
	return append(folders, ".")
}

func (im *importer) readDocument(file string, indexed *scip.Document) error {
	if im.documents[file] != nil {
		return nil // a file of several projects is indexed for each
	}
	data, bound, err := im.tree.Read(file)
	if err != nil {
		im.layer.Skipped[file] = err.Error()
		return nil
	}
	nodes, err := im.parsedNodes(file, bound.Digest)
	if err != nil {
		return err
	}
	d := &document{fragment: bound, nodes: nodes, parsed: len(nodes) > 0}
	if err := im.locate(d, indexed, data); err != nil {
		im.layer.Skipped[file] = "stale: " + err.Error()
		return nil
	}
	delete(im.layer.Skipped, file)
	if im.documents[file] = d; d.parsed {
		im.matchDefinitions(d)
	} else {
		im.addDefinitions(d, indexed)
	}
	return nil
}

// parsedNodes returns those that Compass has for a file, if a language reads it.
func (im *importer) parsedNodes(file, digest string) ([]graphdoc.Node, error) {
	source := im.parsed.Source(file)
	if source == nil {
		return nil, nil
	}
	if at, _ := im.parsed.Snapshot.Find(file); im.parsed.Snapshot.Files[at].Digest.String() != digest {
		return nil, fmt.Errorf("%s changed while the index was read", file)
	}
	data, err := im.parsed.Blob(source.Fragment)
	if err != nil {
		return nil, err
	}
	nodes, err := fragment.DecodeNodes(data)
	return graphdoc.DropFields(nodes), err
}
