package workspace

import (
	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/graph/index"
)

// A Published is the graph of graph.json, open for queries. The caller closes it.
type Published struct {
	*query.Graph
	Options graphdoc.Options
	from    *Workspace
	index   *index.Index
	whole   *graphdoc.Graph // nil until it has had to be read
}

// OpenPublished reads graph.json only if the index is of another graph, as it is after a refresh.
func (w *Workspace) OpenPublished() (*Published, error) {
	p := &Published{from: w}
	manifest, err := readHead(w.Out)
	if err == nil {
		p.index, err = index.Open(w.cache(), manifest.Artifacts[graphdoc.GraphName].Digest)
	}
	if err != nil {
		if p.whole, manifest, err = w.Read(); err != nil {
			return nil, err
		}
		p.index = index.Of(p.whole)
	}
	p.Graph, p.Options = query.New(w.publishedView(p.index, manifest), w.Root), manifest.Options
	return p, nil
}

// Whole returns all the records.
func (p *Published) Whole() (_ *graphdoc.Graph, err error) {
	if p.whole == nil {
		p.whole, _, err = p.from.Read()
	}
	return p.whole, err
}

// RecordsAround returns the records of [query.Graph.Around]. It reads no others, unless the cache is lost.
func (p *Published) RecordsAround(n query.Node, depth int) (*graphdoc.Graph, error) {
	ids, parts := p.Around(n, depth)
	part := new(graphdoc.Graph)
	add := func(f *graphdoc.Fragment) { export.AddAmong(part, ids, f.Nodes, f.Links) }
	if p.whole == nil && engine.Fragments(p.from.Out, p.index, parts, add) == nil {
		return part, nil
	}
	whole, err := p.Whole()
	if err != nil {
		return nil, err
	}
	part = new(graphdoc.Graph)
	export.AddAmong(part, ids, whole.Nodes, whole.Links)
	return part, nil
}
