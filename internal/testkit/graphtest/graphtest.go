// Package graphtest builds small graphs from text, for the tests of the stages
// that follow resolution.
package graphtest

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/model"
)

// Blobs is a store in memory that counts its reads.
type Blobs struct {
	mu     sync.Mutex
	Values map[fingerprint.Digest][]byte
	Reads  map[fingerprint.Digest]int
}

// NewBlobs returns an empty store.
func NewBlobs() *Blobs {
	return &Blobs{Values: map[fingerprint.Digest][]byte{}, Reads: map[fingerprint.Digest]int{}}
}

// Get returns a value that Put stored.
func (b *Blobs) Get(digest fingerprint.Digest) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Reads[digest]++
	if data, ok := b.Values[digest]; ok {
		return data, nil
	}
	return nil, fmt.Errorf("no blob %s", digest)
}

// Put stores a value under its digest.
func (b *Blobs) Put(data []byte) (fingerprint.Digest, error) {
	digest := fingerprint.Of(data)
	b.mu.Lock()
	defer b.mu.Unlock()
	b.Values[digest] = data
	return digest, nil
}

// A Project maps each path to its fragment.
type Project map[string]*graphdoc.Fragment

// Parse makes a project from lines of the form "SOURCE RELATION[:CONTEXT] TARGET".
func Parse(text string) Project {
	p := Project{}
	for line := range strings.Lines(text) {
		if fields := strings.Fields(line); len(fields) > 0 {
			p.Link(fields[0], fields[1], fields[2])
		}
	}
	return p
}

// Node adds a file, or a function and its file, unless it exists. It returns the
// file's fragment. A path that holds "_test" is a test, and "_gen" generated.
func (p Project) Node(id string) *graphdoc.Fragment {
	file, name, isSymbol := strings.Cut(id, "#")
	f := p[file]
	if f == nil {
		f = &graphdoc.Fragment{Nodes: []graphdoc.Node{{
			ID: file, Label: path.Base(file), Kind: "file", FileType: "code", SourceFile: file,
			Test: strings.Contains(file, "_test"), Generated: strings.Contains(file, "_gen"),
		}}}
		if strings.HasSuffix(file, ".go") {
			folder := graphdoc.PackageID(path.Dir(file))
			f.SharedNodes = []graphdoc.Node{{ID: folder, Label: path.Dir(file), Kind: "package"}}
			f.SharedLinks = []graphdoc.Link{{Source: folder, Target: file, Relation: graphdoc.Contains, Confidence: graphdoc.Extracted, Weight: 1}}
		}
		p[file] = f
	}
	if isSymbol && !slices.ContainsFunc(f.Nodes, func(n graphdoc.Node) bool { return n.ID == id }) {
		line := len(f.Nodes)
		f.Nodes = append(f.Nodes, graphdoc.Node{ID: id, Label: name, Name: name, Kind: "function", FileType: "code", SourceFile: file, Line: line, EndLine: line})
		p.Link(file, graphdoc.Contains, id)
	}
	return f
}

// Link adds a link, and its ends unless they are packages.
func (p Project) Link(source, relation, target string) {
	f := p.Node(source)
	if strings.HasPrefix(target, "external:") {
		f.SharedNodes = append(f.SharedNodes, graphdoc.Node{ID: target, Label: path.Base(target), Kind: "external"})
	} else if !strings.HasPrefix(target, "package:") {
		p.Node(target)
	} else if !f.Nodes[0].Test {
		f.SharedLinks = append(f.SharedLinks, graphdoc.Link{Source: f.SharedNodes[0].ID, Target: target, Relation: graphdoc.DependsOn, Weight: 1})
	}
	if relation == graphdoc.Contains { // as for a Go method, the member's file has the link
		f = p.Node(target)
	}
	relation, context, _ := strings.Cut(relation, ":")
	f.Links = append(f.Links, graphdoc.Link{
		Source: source, Target: target, Relation: relation, Context: context,
		Confidence: graphdoc.Extracted, SourceFile: f.Nodes[0].SourceFile, Lines: []int{len(f.Links) + 1}, Weight: 1,
	})
}

// Store stores the project's fragments.
func (p Project) Store(blobs *Blobs) (files []analysis.File, err error) {
	for _, name := range slices.Sorted(maps.Keys(p)) {
		file, err := analysis.Store(blobs, name, p[name])
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// Graph analyses the project from nothing.
func (p Project) Graph(options analysis.Options) (*model.Graph, error) {
	blobs := NewBlobs()
	files, err := p.Store(blobs)
	if err != nil {
		return nil, err
	}
	g := &model.Graph{Blob: blobs.Get, Options: graphdoc.Options{NoCluster: options.NoCluster}}
	for _, file := range files {
		language := strings.TrimPrefix(path.Ext(file.Path), ".")
		g.Sources = append(g.Sources, model.Source{Path: file.Path, Language: language, Fragment: file.Fragment})
		g.Scanned = append(g.Scanned, graphdoc.File{Path: file.Path, Class: "source", Language: language})
	}
	g.Analysis, _, err = analysis.Update(context.Background(), nil, analysis.Input{Files: files, Blobs: blobs, Options: options})
	return g, err
}
