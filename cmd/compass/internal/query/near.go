package query

import (
	"bytes"
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/graph/index/words"
)

const (
	// longestName is where a name stops being compared.
	longestName = 64
	// A name may have a slip for every four letters, and at most two. With more, "save" is near "name".
	lettersPerSlip, mostSlips = 4, 2
)

// near returns the nodes whose names are really near one that matched nothing, nearest first: a slip
// or two from it, or else made of the same words, give or take one.
func (g *Graph) near(name string) []Node {
	parts := segments(strings.ToLower(name))
	if len(parts) == 0 {
		return nil
	}
	slips := g.misspelled(name, parts)
	if len(slips) == 0 {
		slips = g.reworded(name)
	}
	// Where its qualifiers don't fit, a name is near only if it is the same.
	qualifiers, least := parts[:len(parts)-1], math.MaxInt
	for n := range slips {
		switch fits := fitsQualifiers(g.index.Symbol(n).ID, qualifiers); {
		case !fits && (slips[n] > 0 || g.index.Traits(n).Kind == kindExternal):
			delete(slips, n)
			continue
		case !fits:
			slips[n] += 2 * mostSlips
		}
		least = min(least, slips[n])
	}
	maps.DeleteFunc(slips, func(_ Node, count int) bool { return count > least+1 })
	nodes := slices.Collect(maps.Keys(slips))
	g.sortByImportance(nodes)
	slices.SortStableFunc(nodes, func(a, b Node) int { return cmp.Compare(slips[a], slips[b]) })
	return nodes
}

// misspelled counts the slips in a name for each node that it may have meant.
func (g *Graph) misspelled(name string, parts []string) map[Node]int {
	last, base := []byte(parts[len(parts)-1]), []byte(strings.ToLower(path.Base(name)))
	found := map[Node]int{}
	g.index.EachLabel(func(n Node, label []byte) {
		slips, ok := slipsBetween(last, label[bytes.LastIndexByte(label, '.')+1:])
		if ok && g.index.Traits(n).Kind == kindFile && bytes.IndexByte(label, '.') >= 0 {
			ok = false // that was its extension
		}
		if !ok && len(parts) > 1 {
			slips, ok = slipsBetween(base, label)
		}
		if ok {
			found[n] = slips
		}
	})
	return found
}

// reworded finds the names that have the same words in another order or style, or one word more.
func (g *Graph) reworded(name string) map[Node]int {
	parts := segments(name)
	last := parts[len(parts)-1]
	wanted, found := stemsOf(last), map[Node]int{}
	candidates, _ := g.search(last, "")
	for _, n := range candidates[:min(len(candidates), reranked)] {
		own := g.index.Symbol(n).Name
		if g.index.Traits(n).Kind == kindFile {
			own = strings.TrimSuffix(own, path.Ext(own))
		}
		stems := stemsOf(own)
		isMissing := func(stem string) bool { return !slices.Contains(stems, stem) }
		if extra := len(stems) - len(wanted); len(wanted) > 0 && extra <= 1 && !slices.ContainsFunc(wanted, isMissing) {
			found[n] = 1 + max(extra, 0)
		}
	}
	return found
}

func stemsOf(name string) (stems []string) {
	words.Each(name, new(words.Scratch), func(word []byte) { stems = append(stems, string(words.Stem(word))) })
	return stems
}

// fitsQualifiers reports whether an ID has each qualifier, or one that is a slip or two from it.
func fitsQualifiers(id string, qualifiers []string) bool {
	own := segments(id)
	for _, qualifier := range qualifiers {
		if !slices.ContainsFunc(own, func(part string) bool { _, few := slipsBetween([]byte(qualifier), []byte(part)); return few }) {
			return false
		}
	}
	return true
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
	most := min(len(a)/lettersPerSlip, mostSlips)
	if len(a)-len(b) > most || len(b)-len(a) > most || len(a) > longestName {
		return 0, false
	}
	var lower [longestName + mostSlips]byte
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
