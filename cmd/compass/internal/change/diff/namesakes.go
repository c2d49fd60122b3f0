package diff

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// matchNamesakes pairs the symbols that share a name within a file, as Go's init
// functions do. Their IDs are mere ranks, so they go by what they refer to.
// It returns all the symbols that are still to be matched.
func (c *Change) matchNamesakes() matching {
	group := func(n *graphdoc.Node, isOld bool) string { return join(c.fileNow(n, isOld), n.Kind, n.Label) }
	ranked := map[string]bool{}
	for isOld, nodes := range map[bool]map[string]*graphdoc.Node{true: c.Old, false: c.New} {
		for id, n := range nodes {
			if _, symbol, _ := strings.Cut(id, "#"); strings.Contains(symbol, "~") {
				ranked[group(n, isOld)] = true
			}
		}
	}
	split := func(nodes, others map[string]*graphdoc.Node, isOld bool) (namesakes, rest []*graphdoc.Node) {
		for _, id := range slices.Sorted(maps.Keys(nodes)) {
			if n := nodes[id]; len(ranked) > 0 && ranked[group(n, isOld)] {
				namesakes = append(namesakes, n)
			} else if n.Kind != "file" && others[id] == nil {
				rest = append(rest, n)
			}
		}
		slices.SortStableFunc(namesakes, func(a, b *graphdoc.Node) int { return cmp.Compare(a.Line, b.Line) })
		return namesakes, rest
	}
	oldNamesakes, gone := split(c.Old, c.New, true)
	newNamesakes, came := split(c.New, c.Old, false)

	before, after := c.Links()
	uses := map[bool]map[string][]string{true: usesOf(before, oldNamesakes), false: usesOf(after, newNamesakes)}
	m := matching{oldNamesakes, newNamesakes, c.Moved}
	m.pass(true, func(n *graphdoc.Node, isOld bool) string {
		return join(group(n, isOld), n.Signature, strconv.Itoa(n.EndLine-n.Line), spellSet(uses[isOld][n.ID]))
	})
	m.pass(true, func(n *graphdoc.Node, isOld bool) string {
		return join(group(n, isOld), n.Signature, spellSet(uses[isOld][n.ID]))
	})
	m.pass(true, func(n *graphdoc.Node, isOld bool) string { return join(group(n, isOld), n.Signature) })
	m.pass(true, group)
	maps.DeleteFunc(c.Moved, func(from, to string) bool { return from == to })
	for _, n := range m.gone {
		c.displaced[n.ID] = c.New[n.ID] != nil
	}
	return matching{append(gone, m.gone...), append(came, m.came...), c.Moved}
}

// usesOf names what some symbols refer to, without the files, which may have moved.
func usesOf(links []*graphdoc.Link, symbols []*graphdoc.Node) map[string][]string {
	uses := map[string][]string{}
	for _, n := range symbols {
		uses[n.ID] = nil
	}
	for _, l := range links {
		if names, wanted := uses[l.Source]; wanted && l.Relation != graphdoc.Contains {
			uses[l.Source] = append(names, l.Target[strings.IndexByte(l.Target, '#')+1:])
		}
	}
	return uses
}
