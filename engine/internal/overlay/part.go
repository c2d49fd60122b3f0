package overlay

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/graph/layer"
)

type linkKey struct{ source, relation, target, context string }

func keyOf(l *graphdoc.Link) linkKey { return linkKey{l.Source, l.Relation, l.Target, l.Context} }

// mergePart adds an owner's pieces to its fragment. The source's own records win
// over a layer's, and an earlier layer's nodes over a later one's.
func (m *merger) mergePart(owner string) (merged memo, err error) {
	part, source := new(graphdoc.Fragment), m.sources[owner]
	if source != nil {
		if part, err = m.load(source.Fragment); err != nil {
			return merged, err
		}
	}
	listed := map[string]bool{}
	for i := range part.Nodes {
		listed[part.Nodes[i].ID] = true
	}
	var added, settling []graphdoc.Link
	for _, p := range m.pieces[owner] {
		records, err := m.load(p.Records)
		if err != nil {
			return merged, err
		}
		for _, n := range records.Nodes {
			if !listed[n.ID] {
				listed[n.ID], part.Nodes = true, append(part.Nodes, n)
			}
		}
		b := m.Bindings[p.Binding]
		links, lost, err := m.keepLinks(records, part)
		if err != nil {
			return merged, err
		}
		if lost != (loss{}) {
			merged.Losses = append(merged.Losses, loss{b.Layer, lost.Dropped, lost.Unbound})
		}
		if b.Settles && source != nil {
			settling = append(settling, links...)
		} else {
			added = append(added, links...)
		}
	}
	own := slices.IndexFunc(part.Nodes, func(n graphdoc.Node) bool { return n.ID == owner })
	part.Nodes[0], part.Nodes[own] = part.Nodes[own], part.Nodes[0]

	merged.Settled = settle(part, settling)
	structural := make(map[linkKey]bool, len(part.Links))
	for i := range part.Links {
		structural[keyOf(&part.Links[i])] = true
	}
	part.Links = append(part.Links, slices.DeleteFunc(added, func(l graphdoc.Link) bool { return structural[keyOf(&l)] })...)
	stored, err := analysis.StorePart(m.blobs, owner, part)
	merged.Fragment, merged.Topology = stored.Fragment, stored.Topology
	return merged, err
}

func (m *merger) load(digest fingerprint.Digest) (*graphdoc.Fragment, error) {
	data, err := m.blobs.Get(digest)
	if err != nil {
		return nil, err
	}
	return fragment.Decode(data)
}

// keepLinks returns the links of a piece that have both ends, and gives the part their placeholders.
func (m *merger) keepLinks(records, part *graphdoc.Fragment) (kept []graphdoc.Link, lost loss, err error) {
	placeholders := make(map[string]graphdoc.Node, len(records.SharedNodes))
	for _, n := range records.SharedNodes {
		placeholders[n.ID] = n
	}
	for _, l := range records.Links {
		whole, err := m.exists(l.Source)
		switch {
		case err != nil || !whole:
		case layer.IsExternal(l.Target):
			part.SharedNodes = append(part.SharedNodes, placeholders[l.Target])
		case strings.HasPrefix(l.Target, graphdoc.NamePrefix):
			if l.Target = m.bound[l.Target]; l.Target == "" {
				lost.Unbound++
				continue
			}
		default:
			whole, err = m.exists(l.Target)
		}
		if err != nil {
			return nil, lost, err
		}
		if whole {
			kept = append(kept, l)
		} else {
			lost.Dropped++
		}
	}
	return kept, lost, nil
}
