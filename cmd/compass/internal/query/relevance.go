package query

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/graphdoc"
)

const (
	// shortlisted is how many of the best matches by words have their links read.
	shortlisted = 120
	// sources is how many of those pass some of their score to their neighbours.
	sources = 12
	// sameName is the discount on each further symbol of one name, as one variant
	// or implementation tells most of what the next would.
	sameName = 0.55
	// leastShare of the best score, or less, is not worth the reader's time.
	leastShare = 0.2
)

// relevant ranks the symbols that bear on a question. Words find the candidates.
// Links then favour those that work together, and bring in the helpers and
// callers of the best, which often share no word with the question.
func (g *Graph) relevant(text string, q *question) []match {
	byWords := g.shortlist(text, q) // which also weighs the words, for the excerpts
	if n, ok := g.index.ByID(strings.TrimSpace(text)); ok && isSymbol(g.index.Traits(n).Kind) {
		return g.surroundings(n, q)
	}
	if len(byWords) == 0 {
		return nil
	}
	words := make(map[Node]float64, len(byWords))
	for _, m := range byWords {
		words[m.node] = m.score
	}
	top := byWords[:min(len(byWords), shortlisted)]
	around := g.neighbours(nodesOf(top))
	for i := range top {
		top[i].score *= popularity(len(around[top[i].node]))
	}

	// A match among other matches is likelier to be the subject than one alone.
	scores := make(map[Node]float64, len(top))
	for _, m := range top {
		support := 0.0
		for _, other := range around[m.node] {
			support += words[other] * words[other]
		}
		scores[m.node] = m.score + min(0.3*math.Sqrt(support/math.Sqrt(float64(1+len(around[m.node])))), 0.5*m.score)
	}
	top = ordered(scores)

	gifts := map[Node]float64{}
	for i, m := range top[:min(len(top), sources)] {
		for _, other := range around[m.node] {
			gifts[other] += m.score / math.Sqrt(float64((2+len(around[m.node]))*(1+i)))
		}
	}
	receivers := slices.Sorted(maps.Keys(gifts))
	uses := g.useCounts(receivers)
	for _, n := range receivers {
		// What everything uses, such as an error constructor, says nothing about this.
		gift := 0.8 * gifts[n] * g.worth(n, q) / math.Sqrt(1+float64(uses[n])/8)
		scores[n] = max(scores[n], words[n]) + min(gift, 0.35*top[0].score)
	}
	return g.diversify(ordered(scores))
}

// surroundings ranks a symbol first, and then those that it is linked with: the near and the much used.
func (g *Graph) surroundings(n Node, q *question) []match {
	others := g.neighbours([]Node{n})[n]
	uses, home := g.useCounts(others), g.index.Traits(n).Path
	scores, best := map[Node]float64{}, 1.0
	for _, other := range others {
		nearness := float64(1 + sharedFolders(home, g.index.Traits(other).Path))
		scores[other] = g.worth(other, q) * popularity(uses[other]) * nearness
		best = max(best, scores[other])
	}
	scores[n] = 1.5 * best
	return g.diversify(ordered(scores))
}

// shortlist ranks by words alone. A symbol that the question names outright comes first.
func (g *Graph) shortlist(text string, q *question) []match {
	matches := g.rank(q)
	best := 1e-9 // a name may have no word that counts
	for _, m := range matches {
		best = max(best, m.score)
	}
	matches = slices.DeleteFunc(matches, func(m match) bool { return m.score < best/8 })
	scores := make(map[Node]float64, len(matches))
	for _, m := range matches {
		scores[m.node] = m.score
	}
	for _, name := range namesIn(text) {
		named := g.matches(name)
		for _, n := range named {
			scores[n] += best / math.Sqrt(float64(len(named)))
			if kind := g.index.Traits(n).Kind; !isSymbol(kind) && len(named) == 1 {
				for _, member := range g.withContents(n)[1:] {
					if !g.isField(member) {
						scores[member] += best / 2
					}
				}
			}
		}
	}
	for n := range scores {
		scores[n] *= g.worth(n, q)
	}
	return slices.DeleteFunc(ordered(scores), func(m match) bool { return m.score == 0 })
}

// namesIn returns the words of a text that are written as only code is.
func namesIn(text string) (names []string) {
	for i, field := range strings.Fields(text) {
		name := strings.Trim(field, "`'\"()[],;:.?!")
		capital := strings.LastIndexFunc(name, unicode.IsUpper)
		isName := strings.ContainsAny(name, "._/#") || strings.ContainsAny(field, "`(") || capital > 0 || capital == 0 && i > 0
		if isName && len(name) > 1 && len(names) < maxWords {
			names = append(names, name)
		}
	}
	return names
}

// worth is the prior, for a reader who wants to see code.
func (g *Graph) worth(n Node, q *question) float64 {
	kind := g.index.Traits(n).Kind
	if kind == kindPackage || kind == kindExternal {
		return 0
	}
	worth := g.prior(n, q.wantsTests())
	if b := g.index.Brief(n); kind == kindFile || b.EndLine == b.Line {
		worth *= 0.7
	}
	return worth
}

// neighbours returns, for each node, the others that it is linked with, once each.
func (g *Graph) neighbours(nodes []Node) map[Node][]Node {
	around := make(map[Node][]Node, len(nodes))
	add := func(e edge, n, other Node) {
		if e.Relation != graphdoc.Imports && other != n && isSymbol(g.index.Traits(other).Kind) && !g.isField(other) {
			around[n] = append(around[n], other)
		}
	}
	g.outgoing(nodes, func(e edge) { add(e, e.Source, e.Target) })
	g.incoming(nodes, func(e edge) { add(e, e.Target, e.Source) })
	for n, others := range around {
		slices.Sort(others)
		around[n] = slices.Compact(others)
	}
	return around
}

func ordered(scores map[Node]float64) []match {
	matches := make([]match, 0, len(scores))
	for n, score := range scores {
		matches = append(matches, match{node: n, score: score})
	}
	sortMatches(matches)
	return matches
}

func (g *Graph) diversify(matches []match) []match {
	seen := map[string]float64{}
	for i := range matches {
		name := string(g.ownName(matches[i].node))
		matches[i].score *= math.Pow(sameName, seen[name])
		seen[name]++
	}
	sortMatches(matches)
	least := leastShare * matches[0].score
	return slices.DeleteFunc(matches, func(m match) bool { return m.score < least })
}
