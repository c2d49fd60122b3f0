package query

import (
	"maps"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
)

// Around returns the IDs of a node, of all that it contains, and of whatever lies within
// depth links of those in either direction. The walk does not climb to a container, or pass
// through an outside package, since either would join things that have nothing to do with
// each other. Nor does it go on to outside symbols. parts numbers the fragments that hold those nodes and the links among them, in order.
func (g *Graph) Around(start Node, depth int) (ids map[string]bool, parts []int) {
	kept := map[Node]bool{start: true}
	var reached []Node
	reach := func(n Node) {
		if !kept[n] {
			kept[n], reached = true, append(reached, n)
		}
	}
	var frontier []Node
	for inside := []Node{start}; len(inside) > 0; inside, reached = reached, nil {
		frontier = append(frontier, inside...)
		g.index.Outgoing(inside, func(l index.Link) {
			if l.Relation == graphdoc.Contains {
				reach(l.Target)
			}
		})
	}
	for ; depth > 0 && len(frontier) > 0; depth-- {
		g.index.Outgoing(frontier, func(l index.Link) {
			if l.Relation != graphdoc.Contains && !g.isOutsideSymbol(l.Target) {
				reach(l.Target)
			}
		})
		frontier = slices.DeleteFunc(frontier, func(n Node) bool {
			return n != start && g.index.Traits(n).Kind == kindExternal && !g.isOutsideSymbol(n)
		})
		g.index.Incoming(frontier, func(l index.Link) {
			if l.Relation != graphdoc.Contains {
				reach(l.Source)
			}
		})
		frontier, reached = reached, nil
	}

	ids = make(map[string]bool, len(kept))
	needed := map[int]bool{}
	for n := range kept {
		ids[g.index.Symbol(n).ID], needed[g.index.PartOf(n)] = true, true
	}
	g.index.Outgoing(slices.Sorted(maps.Keys(kept)), func(l index.Link) {
		if kept[l.Target] {
			needed[l.Part] = true
		}
	})
	return ids, slices.Sorted(maps.Keys(needed))
}
