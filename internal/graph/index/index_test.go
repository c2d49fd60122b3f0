package index_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

const files = 8

func source(file, version int) string {
	text := fmt.Sprintf("package p\n\nimport \"fmt\"\n\n// T%d is a type.\ntype T%[1]d struct{}\n\nfunc (T%d) M%[1]d() { fmt.Println(F%[2]d) }\n\nfunc F%[1]d() {\n", file, (file+1)%files)
	return text + strings.Repeat(fmt.Sprintf("\tF%d()\n", (file+version)%files), version%3+1) + "}\n\nfunc init() {}\nfunc init() { F0() }\n"
}

func newProject(t *testing.T) *casetest.Project {
	p := casetest.NewProject(t)
	p.Write("go.mod", "module example.com/p\n")
	p.Write("odd #name.py", "import os\n\n\ndef f():\n    os.getcwd()\n")
	for file := range files {
		p.Write(fmt.Sprintf("f%d.go", file), source(file, 0))
	}
	return p
}

func read(t *testing.T, out string) (graph *graphdoc.Graph, generation string) {
	t.Helper()
	graph, manifest, err := graphdoc.Read(out)
	if err != nil {
		t.Fatal(err)
	}
	return graph, manifest.Artifacts[graphdoc.GraphName].Digest
}

// matchGraph checks that an index holds every record of a graph, from both ends, and no other.
func matchGraph(t *testing.T, x *index.Index, graph *graphdoc.Graph) {
	t.Helper()
	if x.Len() != len(graph.Nodes) {
		t.Fatalf("%d nodes, want %d", x.Len(), len(graph.Nodes))
	}
	var all []index.Node
	for i, want := range graph.Nodes {
		n, ok := x.ByID(want.ID)
		s := x.Symbol(n)
		got := want
		got.ID, got.Label, got.Name, got.Kind, got.SourceFile, got.Language = s.ID, s.Label, s.Name, s.Kind, s.Path, s.Language
		got.Line, got.EndLine, got.Signature, got.Doc, got.UnresolvedCalls = s.Line, s.EndLine, s.Signature, s.Doc, s.UnresolvedCalls
		if !ok || int(n) != i || got != want || !slices.Contains(slices.Collect(x.Named(strings.ToUpper(want.Name))), n) {
			t.Fatalf("node %d is %+v, want node %d, %+v", n, got, i, want)
		}
		all = append(all, n)
	}
	var want []string
	for _, l := range graph.Links {
		want = append(want, fmt.Sprintln(l.Source, l.Target, l.Relation, l.Context, l.Confidence, l.Rule, l.SourceFile, l.Weight, l.Lines))
	}
	slices.Sort(want)
	for _, links := range []func([]index.Node, func(index.Link)){x.Incoming, x.Outgoing} {
		var got []string
		for some := range slices.Chunk(all, 3) {
			links(some, func(l index.Link) {
				weight, lines := l.Sites()
				got = append(got, fmt.Sprintln(x.Symbol(l.Source).ID, x.Symbol(l.Target).ID, l.Relation, l.Context, l.Confidence, l.Rule, l.Path, weight, lines))
			})
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Fatalf("links:\n%swant:\n%s", got, want)
		}
	}
}

func TestIndexFollowsEditsInBoundedSpace(t *testing.T) {
	p := newProject(t)
	var cold, appended int
	var previous []byte
	for edit := range 20 {
		out := p.Update().Out
		graph, generation := read(t, out)
		x, err := index.Open(filepath.Join(out, "cache"), generation)
		if err != nil {
			t.Fatal(err)
		}
		matchGraph(t, x, graph)
		pack, err := os.ReadFile(filepath.Join(out, "cache", "index.pack"))
		if err = errors.Join(err, x.Close()); err != nil {
			t.Fatal(err)
		}
		if edit == 0 {
			cold = len(pack)
		} else if bytes.HasPrefix(pack, previous) && len(pack)-len(previous) < cold/3 {
			appended++
		}
		if previous = pack; len(pack) > 2*cold {
			t.Fatalf("after %d edits the pack has %d bytes, from %d", edit, len(pack), cold)
		}
		if name := fmt.Sprintf("f%d.go", edit%files); edit%7 == 6 {
			p.Remove(name)
		} else {
			p.Write(name, source(edit%files, edit+1))
		}
	}
	if appended < 12 {
		t.Errorf("only %d edits merely added to the pack", appended)
	}
}

func TestRebuildFromGraphJSON(t *testing.T) {
	graph, generation := read(t, newProject(t).Update().Out)
	dir := filepath.Join(t.TempDir(), "cache")
	matchGraph(t, index.Rebuild(dir, generation, graph), graph)
	saved, err := index.Open(dir, generation)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = saved.Close() }()
	matchGraph(t, saved, graph)
	if _, err := index.Open(dir, "another"); !errors.Is(err, index.ErrUnusable) {
		t.Errorf("opening another generation: %v", err)
	}
	matchGraph(t, index.Rebuild(filepath.Join(dir, "index", "unwritable"), generation, graph), graph)
}

func TestDamageIsAMiss(t *testing.T) {
	out := newProject(t).Update().Out
	_, generation := read(t, out)
	for _, name := range []string{"index.pack", "index"} {
		path := filepath.Join(out, "cache", name)
		sound, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for at := 0; at < len(sound); at += len(sound)/40 + 1 {
			flipped := slices.Clone(sound)
			flipped[at] ^= 0x10
			for _, damaged := range [][]byte{flipped, sound[:at]} {
				if err := os.WriteFile(path, damaged, 0o666); err != nil {
					t.Fatal(err)
				}
				if _, err := index.Open(filepath.Dir(path), generation); !errors.Is(err, index.ErrUnusable) {
					t.Fatalf("%s, damaged at byte %d: %v", name, at, err)
				}
			}
		}
		if err := os.WriteFile(path, sound, 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// A shelf holds made-up fragments, and counts how many are read.
type shelf struct {
	graph graphdoc.Graph
	parts index.Parts
	reads atomic.Int32
}

// newShelf gives each file of a list of versions one function with a long comment. It calls that of the next file.
func newShelf(versions []int) *shelf {
	s, blobs := new(shelf), map[fingerprint.Digest][]byte{}
	for file, version := range versions {
		path := fmt.Sprintf("f%d.go", file)
		f := &graphdoc.Fragment{
			Nodes: []graphdoc.Node{
				{ID: path, Label: path, Name: path, Kind: "file", SourceFile: path},
				{ID: path + "#F", Label: "F", Name: "F", Kind: "function", SourceFile: path, Line: version, Doc: strings.Repeat("x", 64<<10)},
			},
			Links: []graphdoc.Link{{Source: path + "#F", Target: fmt.Sprintf("f%d.go#F", (file+1+version)%len(versions)), Relation: graphdoc.Calls}},
		}
		data := fragment.Encode(f)
		blobs[fingerprint.Of(data)], s.parts.Digests = data, append(s.parts.Digests, fingerprint.Of(data))
		s.graph.Nodes, s.graph.Links = append(s.graph.Nodes, f.Nodes...), append(s.graph.Links, f.Links...)
	}
	s.parts.Blob = func(digest fingerprint.Digest) ([]byte, error) {
		s.reads.Add(1)
		return blobs[digest], nil
	}
	return s
}

// This pack is large enough for its base to be taken on trust.
func TestABaseWithADeltaOnDiskAndInMemory(t *testing.T) {
	dir, versions := t.TempDir(), make([]int, 48)
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(index.Write(t.Context(), dir, newShelf(versions).parts, false))
	held, err := index.Load(dir)
	check(err)
	defer func() { _ = held.Close() }()
	for edit := range 40 { // which is more than a delta may hold
		versions[edit*7%len(versions)] = edit + 1
		s := newShelf(versions)
		next, err := held.With(t.Context(), s.parts)
		check(errors.Join(err, held.Close(), index.Write(t.Context(), dir, s.parts, false)))
		stored, err := index.Open(dir, s.parts.Generation())
		check(err)
		if held = next; s.reads.Load() != 2 {
			t.Fatalf("edit %d read %d fragments, want one for each index", edit, s.reads.Load())
		}
		matchGraph(t, held, &s.graph) // also after the pack that it maps has been replaced
		matchGraph(t, stored, &s.graph)
		check(stored.Close())
	}
	if held.IsUntouched() {
		t.Error("the first pack is taken to be untouched")
	}

	path := filepath.Join(dir, "index.pack")
	data, err := os.ReadFile(path)
	check(err)
	for at := 100; at < len(data); at += 16 << 10 {
		data[at] ^= 1
	}
	check(os.WriteFile(path, data, 0o666))
	if _, err := index.Load(dir); !errors.Is(err, index.ErrUnusable) {
		t.Errorf("a damaged base: %v", err)
	}
}
