package query

import (
	"cmp"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
)

// A connection is an edge to a node, or to a stand-in for it.
type connection struct {
	edge
	to Node
}

// connections returns one link for each pair that has a shown end, those of the best symbols first.
func (g *Graph) connections(shown, related []Node) (found []connection) {
	all := slices.Concat(shown, related)
	rank := make(map[Node]int, len(all))
	for i, n := range all {
		rank[n] = i
	}
	add := func(e edge, to Node) {
		aside := rank[e.Source] >= len(shown) && g.index.Traits(e.Source).Test
		if !aside && e.Source != to && min(rank[to], rank[e.Source]) < len(shown) {
			found = append(found, connection{e, to})
		}
	}
	standsFor := map[Node][]Node{}
	for _, p := range g.standIns(all) {
		if _, listed := rank[p.other]; !listed {
			standsFor[p.other] = append(standsFor[p.other], p.method)
		} else if g.index.Traits(p.other).Kind == kindMethod {
			add(g.override(p.method, p.other, p.confidence), p.other)
		}
	}
	g.outgoing(all, func(e edge) {
		if _, listed := rank[e.Target]; listed && e.Relation != graphdoc.Contains {
			add(e, e.Target)
		} else if methods := standsFor[e.Target]; len(methods) == 1 && e.Relation == graphdoc.Calls {
			add(e, methods[0])
		}
	})

	weight := func(c connection) int {
		weight := rank[c.Source] + rank[c.to]
		if c.Relation == graphdoc.References || c.to != c.Target {
			weight += len(shown)
		}
		return weight
	}
	slices.SortStableFunc(found, func(a, b connection) int { return cmp.Compare(weight(a), weight(b)) })
	joined := map[[2]Node]bool{}
	return slices.DeleteFunc(found, func(c connection) bool {
		pair := [2]Node{c.Source, c.to}
		again := joined[pair]
		joined[pair] = true
		return again
	})
}
