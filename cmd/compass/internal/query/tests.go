package query

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
)

// A testSelector picks the tests to run from a walk.
type testSelector struct {
	walk    *walk
	changed Node
	linked  map[string]bool // by folder; made on first use
}

// tests returns the steps that reach tests, by depth. Where a runner finds tests
// by their names, those are listed. Elsewhere they are anonymous callbacks, and
// the file is. So it is when the change reaches a file by another way than a
// test: a setUp method, say, which no link joins to the tests that it serves.
func (t *testSelector) tests() (results []*step) {
	w := t.walk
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
		if s.indirect && traits.Language == "go" && !t.isLinkedInto(path.Dir(traits.Path)) {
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

// isLinkedInto reports whether the changed code is in the test program of a Go
// package. If it is not, no interface there can hold it, though nearly every test
// reaches some io.Writer.
func (t *testSelector) isLinkedInto(folder string) bool {
	g := t.walk.Graph
	if t.linked == nil {
		home, ok := g.packageOf(t.changed)
		if !ok {
			return true
		}
		t.linked = map[string]bool{g.folderOf(home): true}
		seen := map[Node]bool{home: true}
		for level := []Node{home}; len(level) > 0; {
			var next []Node
			g.index.Incoming(level, func(l index.Link) {
				switch {
				case l.Relation == graphdoc.Imports:
					t.linked[path.Dir(l.Path)] = true
				case l.Relation == graphdoc.DependsOn && !seen[l.Source]:
					next, seen[l.Source] = append(next, l.Source), true
				}
			})
			level = next
		}
	}
	return t.linked[folder]
}
