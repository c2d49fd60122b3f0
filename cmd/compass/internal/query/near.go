package query

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/graph/index/words"
)

// longestName is where a name stops being compared.
const longestName = 64

// near returns the nodes whose names are a slip or two from a name that matched
// nothing, nearest first, or else what a search for it finds.
func (g *Graph) near(name string) []Node {
	parts := segments(strings.ToLower(name))
	if len(parts) == 0 {
		return nil
	}
	last, base := []byte(parts[len(parts)-1]), []byte(strings.ToLower(path.Base(name)))
	distance := map[Node]int{}
	var nodes []Node
	g.index.EachLabel(func(n Node, label []byte) {
		slips, ok := slipsBetween(last, label[bytes.LastIndexByte(label, '.')+1:])
		if ok && g.index.Traits(n).Kind == kindFile && bytes.IndexByte(label, '.') >= 0 {
			ok = false // that was its extension
		}
		if !ok && len(parts) > 1 {
			slips, ok = slipsBetween(base, label)
		}
		if !ok {
			return
		}
		id := strings.ToLower(g.index.Symbol(n).ID)
		for _, qualifier := range parts[:len(parts)-1] {
			if !strings.Contains(id, qualifier) {
				slips += 2
			}
		}
		nodes, distance[n] = append(nodes, n), slips
	})
	if len(nodes) == 0 {
		if found, missing := g.search(name, ""); len(missing) == 0 {
			return found
		}
	}
	g.sortByImportance(nodes)
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(distance[a], distance[b]) })
	return nodes
}

func appendLower(dst, text []byte) []byte {
	for _, c := range text {
		dst = append(dst, words.Lower(c))
	}
	return dst
}

// slipsBetween counts the letters added, dropped, changed or swapped between two
// names, if they are few for the length of the first. It runs for every node, so
// it gives up early and allocates nothing.
func slipsBetween(a, b []byte) (slips int, few bool) {
	most := min(len(a)/3, 2)
	if len(a)-len(b) > most || len(b)-len(a) > most || len(a) > longestName {
		return 0, false
	}
	var lower [longestName + 2]byte
	b = appendLower(lower[:0], b)
	for slips = range most + 1 {
		if withinSlips(a, b, slips) {
			return slips, true
		}
	}
	return 0, false
}

func withinSlips(a, b []byte, slips int) bool {
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if len(a) == 0 || len(b) == 0 {
		return len(a)+len(b) <= slips
	}
	if slips--; slips < 0 {
		return false
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return swapped && withinSlips(a[2:], b[2:], slips) ||
		withinSlips(a[1:], b[1:], slips) || withinSlips(a[1:], b, slips) || withinSlips(a, b[1:], slips)
}
