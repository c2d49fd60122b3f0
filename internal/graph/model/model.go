// Package model is what every renderer reads: one analysed graph, whose
// fragments stay in the cache until a piece that shows them must be rendered.
//
// A renderer never changes it. A piece that shows a fragment has that
// fragment's Key in its own, so that an edit decodes only what it touched.
package model

import (
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/fragment"
)

// A Graph is the input of the publish stage.
type Graph struct {
	Sources []Source        // in the order of analysis.Input.Files, which is by path
	Scanned []graphdoc.File // every scanned file, sorted by path
	Options graphdoc.Options
	// Layers has each layer's state, and Hyperedges come from layers alone.
	Layers     map[string]graphdoc.LayerState
	Hyperedges []graphdoc.Hyperedge
	Analysis   *analysis.Result
	// Blob reads the cache. It is called concurrently.
	Blob func(fingerprint.Digest) ([]byte, error)
}

// A Source is a file that has a fragment, or what a layer adds in a file's place.
type Source struct {
	Path               string
	Owner              string // see analysis.File
	Language           string // empty for what only layers describe
	Fragment, Topology fingerprint.Digest
	Calls              graphdoc.CallCounts
}

// ID returns that of the source's own node.
func (s *Source) ID() string { return (&analysis.File{Path: s.Path, Owner: s.Owner}).ID() }

// Parts returns the number of fragments: one for each source, then one whose
// Nodes and Links are the shared records (packages and placeholders).
func (g *Graph) Parts() int { return len(g.Sources) + 1 }

// Part returns what determines a fragment: its content, and its nodes' communities.
func (g *Graph) Part(index int) (fingerprint.Digest, analysis.Membership) {
	if index == len(g.Sources) {
		return g.Analysis.Shared, g.Analysis.SharedMembership
	}
	return g.Sources[index].Fragment, g.Analysis.Files[index].Membership
}

// Key changes whenever what Load returns for the index does.
func (g *Graph) Key(index int) fingerprint.Key {
	digest, membership := g.Part(index)
	if membership.Each == nil {
		// A digest stays as unique with a number mixed in, and most files need no more.
		for i := range 4 {
			digest[i] ^= byte(membership.Main >> (8 * i))
		}
		return fingerprint.Key(digest)
	}
	return fingerprint.For("part").Digest("fragment", digest).Digest("communities", membership.Digest()).Key()
}

// Load decodes a fragment and sets its nodes' communities. The graph is exactly
// the Nodes and Links of all parts. The caller owns the result.
func (g *Graph) Load(index int) (*graphdoc.Fragment, error) {
	digest, membership := g.Part(index)
	data, err := g.Blob(digest)
	if err != nil {
		return nil, err
	}
	f, err := fragment.Decode(data)
	if err != nil {
		return nil, err
	}
	membership.Apply(f.Nodes)
	return f, nil
}

// Nodes is Load for a part's nodes alone.
func (g *Graph) Nodes(index int) ([]graphdoc.Node, error) {
	digest, membership := g.Part(index)
	data, err := g.Blob(digest)
	if err != nil {
		return nil, err
	}
	nodes, err := fragment.DecodeNodes(data)
	membership.Apply(nodes)
	return nodes, err
}

// EachLink visits a part's links. The link and its Lines are reused for the next visit.
func (g *Graph) EachLink(index int, visit func(*graphdoc.Link)) error {
	digest, _ := g.Part(index)
	data, err := g.Blob(digest)
	if err != nil {
		return err
	}
	return fragment.EachLink(data, visit)
}
