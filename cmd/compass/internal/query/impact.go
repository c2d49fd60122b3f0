package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/human"
)

// An Impact lists what depends on a symbol, a file or a package, nearest first.
type Impact struct {
	Symbol Symbol `json:"symbol"`
	// Tests says that the results are only the tests to run.
	Tests bool `json:"tests"`
	List[Affected]
	Files int `json:"files"`
	// ByDepth counts all the results at each depth, from zero.
	ByDepth []int `json:"by_depth"`
	// Deeper says that the walk ended early, so that the counts are only lower bounds.
	Deeper     bool       `json:"deeper"`
	Unresolved Unresolved `json:"unresolved_calls"`
	// Implicit lists, where tests were asked for, the affected code that may be run
	// with no link to it. The tests that reach the change in that way are missing.
	Implicit List[Symbol] `json:"implicit,omitzero"`
	Completeness
	Filtered
}

// An Affected is a node and its first link on a shortest way to the change. Its
// confidence is the weakest on that way.
type Affected struct {
	Use
	Depth int `json:"depth"`
	// On is the ID of the next node on the way.
	On string `json:"on,omitempty"`
	// Indirect says that the way goes through an interface or a base type.
	Indirect bool `json:"indirect,omitempty"`
}

// countedExactly is how far a walk goes on only to count what won't be shown. In
// Go's standard library, a walk to the end can take ten times a whole query.
const countedExactly = 500

// shownImplicit keeps a caveat shorter than its answer.
const shownImplicit = 5

// Impact answers `compass impact`. A depth of zero is any.
func (g *Graph) Impact(n Node, depth int, tests bool, limit int) *Impact {
	answer := &Impact{Symbol: g.Describe(n), Tests: tests, ByDepth: []int{}}
	w := g.newWalk(g.withContents(n))
	start, selector := len(w.steps), testSelector{walk: w, changed: n}
	gather := func() (results []*step) {
		if tests {
			results = selector.tests()
		}
		for i := start; i < len(w.steps) && !tests; i++ {
			results = append(results, &w.steps[i])
		}
		answer.Filtered = Filtered{}
		return slices.DeleteFunc(results, func(s *step) bool { return !g.passes(s.node, &answer.Filtered) })
	}
	for nextCount := countedExactly; !answer.Deeper && w.advance(); {
		if depth > 0 && int(w.depth) > depth {
			answer.Deeper, w.steps = true, w.steps[:w.level]
		} else if limit > 0 && len(w.steps) > nextCount {
			answer.Deeper, nextCount = len(gather()) > limit, len(w.steps)+len(w.steps)/4
		}
	}

	results := gather()
	files := map[Node]bool{}
	for _, s := range results {
		for int(s.depth) >= len(answer.ByDepth) {
			answer.ByDepth = append(answer.ByDepth, 0)
		}
		answer.ByDepth[s.depth]++
		if g.index.Traits(s.node).Path != "" {
			files[g.fileOf(s.node)] = true
		}
	}
	answer.Files = len(files)
	w.sortShown(results, answer.ByDepth, n, limit)
	answer.List = listOf(results, limit, w.affected)
	if tests {
		answer.Implicit = listOf(selector.implicit(), min(limit, shownImplicit), g.mention)
	}
	answer.Unresolved = g.unresolvedAround(n)
	answer.Completeness = w.completeness(answer, depth, limit)
	return answer
}

// completeness looks for the uses that would lead the walk further.
func (w *walk) completeness(answer *Impact, depth, limit int) Completeness {
	q := inquiry{Graph: w.Graph, passesThrough: true, isListed: func(n Node) bool {
		return w.reached[n] > 0 && int(w.reached[n]) <= len(w.steps)
	}}
	var nodes []Node
	for i := range w.steps {
		if s := &w.steps[i]; depth == 0 || int(s.depth) < depth {
			nodes = append(nodes, s.node)
		}
	}
	if answer.Deeper && (depth == 0 || int(w.depth) <= depth) {
		q.caveats = append(q.caveats, "The walk ended at the limit; a limit of 0 walks everything.")
	}
	q.examineAll(nodes, limit)
	return q.conclude(w.steps[0].node, limit)
}

// sortShown orders each depth that the limit lets be seen.
func (w *walk) sortShown(results []*step, byDepth []int, around Node, limit int) {
	home := w.index.Traits(around).Path
	rank := func(s *step) int {
		rank := w.remoteness(s.node)<<8 - sharedFolders(home, w.index.Traits(s.node).Path)
		if s.indirect {
			rank += 1 << 12
		}
		return rank
	}
	for done := 0; len(byDepth) > 0 && (limit == 0 || done < limit); byDepth = byDepth[1:] {
		level := results[done : done+byDepth[0]]
		ranks := make(map[Node]int, len(level))
		for _, s := range level {
			ranks[s.node] = rank(s)
		}
		slices.SortFunc(level, func(a, b *step) int {
			return cmp.Or(cmp.Compare(ranks[a.node], ranks[b.node]), cmp.Compare(a.node, b.node))
		})
		done += len(level)
	}
}

func (w *walk) affected(s *step) Affected {
	a := Affected{Depth: int(s.depth), Indirect: s.indirect}
	if s.previous >= 0 {
		a.Use, a.On = w.describe(s), w.index.Symbol(w.steps[s.previous].node).ID
	}
	a.Symbol, a.Confidence = w.mention(s.node), s.confidence()
	return a
}

// Lines implements Answer.
func (a *Impact) Lines() []string {
	var p page
	noun := "symbol"
	if a.Tests {
		noun = "test"
	}
	affected := human.Count(a.Total, noun) + " in " + human.Count(a.Files, "file")
	if a.Deeper {
		affected = "at least " + affected
	}
	p.add("A change to %s may affect %s", a.Symbol.titleAndPlace(), affected)
	depth := -1
	for _, r := range a.Results {
		if r.Depth != depth {
			depth = r.Depth
			p.add("Depth %d (%d)", depth, a.ByDepth[depth])
		}
		how := ""
		if r.On != "" {
			how = r.Relation + " " + r.On[strings.IndexByte(r.On, '#')+1:]
		}
		if r.Indirect && r.Via == "" {
			how += ", indirectly"
		}
		switch {
		case a.Tests && r.Symbol.Kind == kindFile:
			p.row(cmp.Or(r.site(), r.Symbol.place()), "(whole file)", how, r.evidence())
		case a.Tests:
			p.row(r.Symbol.place(), r.Symbol.name(), how, r.Confidence)
		default:
			p.row(r.site(), r.Symbol.name(), how, r.evidence())
		}
	}
	a.noteCut(&p)
	if a.Deeper {
		p.add("The search was cut short by the depth or the limit; there may be more beyond.")
	}
	if a.Implicit.Total > 0 {
		p.add("Tests may be missing: it affects code that a language, a library or a test runner calls implicitly (%d)", a.Implicit.Total)
		for _, s := range a.Implicit.Results {
			p.row(s.place(), s.name())
		}
		if a.Implicit.Truncated {
			p.row("... a limit of 0 lists them all")
		}
		p.add("For a method, ask for the tests of its type; for a fixture, run those in its folder.")
	} else if a.Tests && a.Total == 0 {
		p.add("A test may still run it: implicit calls, reflection and the programs that a test starts have no links.")
	}
	a.noteFilter(&p)
	a.note(&p, true)
	return p
}
