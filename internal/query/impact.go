package query

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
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
	// Deeper says that the walk ended at the depth asked for, with more to come.
	Deeper     bool       `json:"deeper"`
	Unresolved Unresolved `json:"unresolved_calls"`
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

// Impact answers `compass impact`. A depth of zero is any.
func (g *Graph) Impact(n Node, depth int, tests bool, limit int) *Impact {
	answer := &Impact{Symbol: g.Describe(n), Tests: tests, ByDepth: []int{}}
	w := g.newWalk(g.withContents(n), isUse, true)
	start := len(w.steps)
	for level := 1; len(w.advance()) > 0; level++ {
		if depth > 0 && level > depth {
			answer.Deeper, w.steps = true, w.steps[:w.level]
			break
		}
	}

	var results []*step
	if tests {
		results = w.tests()
	} else {
		for i := range w.steps[start:] {
			results = append(results, &w.steps[start+i])
		}
	}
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
	answer.Unresolved = g.unresolvedAround(n)
	return answer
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

// tests returns the steps that reach tests, by depth. Where a runner finds tests
// by their names, those are listed. Elsewhere they are anonymous callbacks, and
// the file is. So it is when the change reaches a file by another way than a
// test: a fixture, say, which no link joins to the tests that it serves.
func (w *walk) tests() (results []*step) {
	type testFile struct {
		first, other *step
		tests        []*step
	}
	byFile := map[Node]*testFile{}
	var order []Node
	for i := range w.steps {
		s := &w.steps[i]
		traits := w.index.Traits(s.node)
		if !traits.Test || traits.Path == "" {
			continue
		}
		file := w.fileOf(s.node)
		f := byFile[file]
		if f == nil {
			f = &testFile{first: s}
			byFile[file], order = f, append(order, file)
		}
		if w.isTest(s.node) {
			f.tests = append(f.tests, s)
		} else if f.other == nil && (s.node == file || isFixture(w.ownName(s.node))) {
			f.other = s
		}
	}
	for _, file := range order {
		f := byFile[file]
		if f.other == nil && len(f.tests) > 0 {
			results = append(results, f.tests...)
		} else if w.holdsTests(file) {
			whole := *f.first
			whole.node = file
			results = append(results, &whole)
		}
	}
	slices.SortStableFunc(results, func(a, b *step) int { return cmp.Compare(a.depth, b.depth) })
	return results
}

// testPrefixes returns how the name of a test starts, in a language whose runners go by that.
func testPrefixes(language string) []string {
	switch language {
	case "go":
		return []string{"Test", "Benchmark", "Fuzz", "Example"}
	case "python":
		return []string{"test"}
	}
	return nil
}

func (g *Graph) isTest(n Node) bool {
	traits, name := g.index.Traits(n), g.ownName(n)
	return isCallable(traits.Kind) && !isFixture(name) &&
		slices.ContainsFunc(testPrefixes(traits.Language), func(prefix string) bool { return bytes.HasPrefix(name, []byte(prefix)) })
}

func isFixture(name []byte) bool {
	lower := strings.ReplaceAll(strings.ToLower(string(name)), "_", "")
	return lower == "testmain" || lower == "init" || strings.HasPrefix(lower, "setup") || strings.HasPrefix(lower, "teardown")
}

// holdsTests is false for a file of helpers.
func (g *Graph) holdsTests(file Node) bool {
	if testPrefixes(g.index.Traits(file).Language) == nil {
		return true
	}
	for n, end := g.index.Siblings(file); n < end; n++ {
		if g.isTest(n) {
			return true
		}
	}
	return false
}

// Lines implements Answer.
func (a *Impact) Lines() []string {
	var p page
	noun := "symbol"
	if a.Tests {
		noun = "test"
	}
	p.add("A change to %s may affect %s in %s", a.Symbol.titleAndPlace(), count(a.Total, noun), count(a.Files, "file"))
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
		p.add("Cut at the depth asked for; there is more beyond it.")
	}
	a.Unresolved.note(&p)
	return p
}
