package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func boundTo(path, text string) graphdoc.LayerFragment {
	return graphdoc.LayerFragment{File: path, Digest: fingerprint.Of([]byte(text)).String()}
}

func node(id, kind string) graphdoc.Node {
	name := id[strings.LastIndexAny(id, ":#.")+1:]
	return graphdoc.Node{ID: id, Label: name, Name: name, Kind: kind, FileType: "code"}
}

// notes describes a file that no language reads, a source, and two tables.
func (f fixture) notes() *graphdoc.Layer {
	f.Write("plan.xyz", "plan")
	plan, db := boundTo("plan.xyz", "plan"), boundTo("store/db.go", f.read("store/db.go"))
	plan.Nodes = []graphdoc.Node{layer.FileNode("plan.xyz", "code"), node("plan.xyz#step", "function")}
	plan.Links = []graphdoc.Link{
		layer.Link("plan.xyz#step", "calls", "text/pad.go#Pad", ""), layer.Link("plan.xyz#step", "mentions", "name:flush", ""),
	}
	plan.Hyperedges = []graphdoc.Hyperedge{{
		ID: "trio", Relation: "group", Confidence: graphdoc.Inferred, Nodes: []string{"plan.xyz#step", "name:flush", "table:s.a"},
	}}
	db.Links = []graphdoc.Link{layer.Link("store/db.go#Open", "references", "table:s.a", "")}
	tables := graphdoc.LayerFragment{
		Nodes: []graphdoc.Node{node("table:s.a#id", "column"), node("table:s.a", "table"), node("table:s.b", "table"), node("external:pg/x", "external")},
		Links: []graphdoc.Link{layer.Link("table:s.b", "references", "table:s.a#id", ""), layer.Link("table:s.b", "depends_on", "external:pg/x", "")},
	}
	return &graphdoc.Layer{Name: "notes", Fragments: []graphdoc.LayerFragment{plan, db, tables}}
}

// expect checks the links that the graph has, and after a "!" those that it lacks.
func (f fixture) expect(step string, links ...string) (*graphdoc.Graph, graphdoc.LayerState) {
	f.t.Helper()
	f.MatchClean(step)
	graph, manifest, err := graphdoc.Read(f.Options.Out)
	must(f.t, err)
	for _, want := range links {
		text, absent := strings.CutPrefix(want, "!")
		if slices.ContainsFunc(graph.Links, func(l graphdoc.Link) bool { return l.Source+" "+l.Target == text }) == absent {
			f.t.Errorf("after %s, %s does not hold", step, want)
		}
	}
	return graph, manifest.Layers["notes"]
}

func TestLayersFollowTheirFiles(t *testing.T) {
	f := built(t)
	must(t, layer.Save(f.Options.Root, f.notes()))
	const call, mention, use = "plan.xyz#step text/pad.go#Pad", "plan.xyz#step store/db.go#flush", "store/db.go#Open table:s.a"
	graph, state := f.expect("adding it", call, mention, use, "table:s.b external:pg/x")
	if state.State != "current" || state.Fragments != 3 || len(graph.Hyperedges) != 1 || graph.Hyperedges[0].Nodes[1] != "store/db.go#flush" {
		t.Fatalf("state %+v, hyperedges %v", state, graph.Hyperedges)
	}
	whole := f.Published()

	f.Write("plan.xyz", "PLAN")
	if status, err := engine.Inspect(context.Background(), f.Options); err != nil || status.Current {
		t.Errorf("status %+v, %v", status, err)
	}
	if _, state = f.expect("editing a file that only the layer reads", "!"+call, use); state.State != "stale" || !slices.Equal(state.Stale, []string{"plan.xyz"}) {
		t.Errorf("state %+v", state)
	}
	f.Write("plan.xyz", "plan")
	f.replace("text/pad.go", "Pad", "Fill")
	if _, state = f.expect("renaming a target", "!"+call, mention); state.State != "stale" || state.DroppedLinks != 1 {
		t.Errorf("state %+v", state)
	}
	f.replace("text/pad.go", "Fill", "flush")
	if graph, state = f.expect("a second symbol of the name", "!"+mention); state.UnboundLinks != 1 || len(graph.Hyperedges) != 0 {
		t.Errorf("state %+v, hyperedges %v", state, graph.Hyperedges)
	}
	f.replace("text/pad.go", "flush", "Pad")
	f.Update()
	f.Match("switching back", whole)

	f.replace("tools/lint.py", "2", "3")
	if merged := subjects(f.Update(), engine.StageMerge); merged != "" {
		t.Errorf("an edit elsewhere merged %s again", merged)
	}
	if f.Update().Receipt.Published {
		t.Error("a run with no change published")
	}
	must(t, layer.Remove(f.Options.Root, "notes"))
	f.expect("removing it", "!"+use)
}

func TestGivenLayersAreStoredOnes(t *testing.T) {
	f := newFixture(t)
	notes := f.notes()
	f.Options.Layers = []graphdoc.Layer{*notes}
	f.Update()
	given := f.Published()
	f.Options.Layers = nil
	must(t, layer.Save(f.Options.Root, notes))
	f.Write(layer.Path("notes"), "\ufeff"+strings.ReplaceAll(f.read(layer.Path("notes")), "\n", "\r\n"))
	f.Update()
	f.Match("storing it with a BOM and CRLF", given)

	notes.Fragments[0].Nodes[1].ID = "main.go#step"
	f.Options.Layers = []graphdoc.Layer{*notes}
	if _, err := engine.Build(context.Background(), f.Options); !errors.Is(err, engine.ErrOptions) {
		t.Errorf("a node of another file: %v", err)
	}
}

func TestDamagedLayerIsADiagnostic(t *testing.T) {
	f := newFixture(t)
	must(t, layer.Save(f.Options.Root, f.notes()))
	f.Update()
	f.Write(layer.Path("notes"), f.read(layer.Path("notes"))+"<<<<<<< HEAD\n")
	_, state := f.expect("a conflict marker", "!store/db.go#Open table:s.a")
	if got := fmt.Sprint(f.Update().Diagnostics); state.State != "damaged" || !strings.Contains(got, "notes.jsonl: the layer is left out: line 17") {
		t.Errorf("state %+v, diagnostics %s", state, got)
	}
}

func TestStagedBuildReadsStagedLayers(t *testing.T) {
	testkit.Need(t, "git", "git", "version")
	f := newFixture(t)
	must(t, layer.Save(f.Options.Root, f.notes()))
	for _, arguments := range [][]string{{"init"}, {"add", "."}} {
		must(t, exec.Command("git", append([]string{"-C", f.Options.Root}, arguments...)...).Run())
	}
	f.Update()
	want := f.Published()
	must(t, os.Remove(f.path(layer.Path("notes"))))
	f.Write("plan.xyz", "changed")
	f.Update()
	f.Options.Staged = true
	f.Update()
	f.Match("a staged build", want)
}

func TestWatchSeesLayers(t *testing.T) {
	w := newWatched(t)
	notes := w.notes()
	must(t, layer.Save(w.Options.Root, &graphdoc.Layer{Name: "empty"}))
	w.start()
	await := func(text string) {
		for !strings.Contains(w.Published()[graphdoc.ManifestName], text) {
			must(t, (<-w.reports).err)
		}
	}
	must(t, layer.Save(w.Options.Root, notes))
	await(`"notes"`)
	w.Write("plan.xyz", "changed")
	await(`"stale"`)
}

func TestCompilerSettlesCalls(t *testing.T) {
	f := newFixture(t)
	const text = "try:\n    from a import go\nexcept ImportError:\n    from b import go\n\ndef run(x):\n    go()\n    x.go()\n"
	f.Write("a.py", "def go(): pass\n")
	f.Write("b.py", "def go(): pass\n")
	f.Write("c.py", "class C:\n    def go(self): pass\n")
	f.Write("use.py", text)
	f.expect("no layer", "use.py#run a.py#go", "use.py#run b.py#go", "!use.py#run c.py#C.go")

	settled := boundTo("use.py", text)
	settled.Settles, settled.Links = true, []graphdoc.Link{layer.Link("use.py#run", "calls", "a.py#go", ""), layer.Link("use.py#run", "calls", "c.py#C.go", "")}
	settled.Links[0].Lines, settled.Links[1].Lines = []int{7}, []int{8}
	f.Options.Layers = []graphdoc.Layer{{Name: "notes", Fragments: []graphdoc.LayerFragment{settled}}}
	graph, _ := f.expect("a layer", "use.py#run a.py#go", "!use.py#run b.py#go", "use.py#run c.py#C.go")
	manifest, err := graphdoc.ReadManifest(f.Options.Out)
	must(t, err)
	if calls := manifest.Languages["python"].Calls; calls.Ambiguous+calls.Unresolved != 0 ||
		slices.ContainsFunc(graph.Nodes, func(n graphdoc.Node) bool { return n.ID == "use.py#run" && n.UnresolvedCalls > 0 }) ||
		slices.ContainsFunc(graph.Links, func(l graphdoc.Link) bool { return l.Source == "use.py#run" && l.Confidence != graphdoc.Extracted }) {
		t.Errorf("still open: %+v", calls)
	}
}

// Histories are long enough for the cache to be collected on the way.
func TestAnyHistoryWithLayersMatchesClean(t *testing.T) {
	files := []string{"a.py", "b.py", "c.xyz", "d.md"}
	texts := []string{"def f(): pass # [plan](c.xyz)\n", "def g(x): x.f()\n", "from a import f\ndef g(x): f(); x.f()\n"}
	ids := []string{"a.py", "a.py#f", "b.py#g", "b.py#f", "c.xyz", "c.xyz#f", "d.md", "table:s.t", "table:s.t#f", "concept:k"}
	id := rapid.SampledFrom(ids)
	fragment := rapid.Custom(func(t *rapid.T) graphdoc.LayerFragment {
		f := boundTo(rapid.SampledFrom(files).Draw(t, "file"), rapid.SampledFrom(texts).Draw(t, "text"))
		owner := rapid.SampledFrom([]string{"table:s.t", "concept:k"}).Draw(t, "owner")
		f.Settles, f.Nodes = rapid.Bool().Draw(t, "settles"), []graphdoc.Node{layer.FileNode(f.File, "code"), node(f.File+"#f", "function"), node(owner, "thing"), node(owner+"#f", "part")}
		f.Nodes = f.Nodes[:rapid.IntRange(0, 4).Draw(t, "nodes")]
		for range 4 {
			l := layer.Link(id.Draw(t, "source"), "calls", rapid.SampledFrom(append(ids, "name:f", "name:g")).Draw(t, "target"), "")
			l.Lines = []int{1, 2}
			f.Links = append(f.Links, l)
		}
		return f
	})
	histories := 0
	rapid.Check(t, func(t *rapid.T) {
		if histories++; histories > 5 && !soak() {
			return
		}
		p := casetest.NewProject(t)
		for step := range 30 {
			name := rapid.SampledFrom([]string{"one", "two"}).Draw(t, "layer")
			switch file := rapid.SampledFrom(files).Draw(t, "file"); rapid.IntRange(0, 9).Draw(t, "edit") {
			case 0, 1:
				if err := layer.Save(p.Options.Root, &graphdoc.Layer{Name: name, Fragments: rapid.SliceOfN(fragment, 4, 8).Draw(t, "fragments")}); err != nil {
					t.Fatal(err)
				}
			case 8:
				p.Remove(file)
			case 9:
				p.Remove(layer.Path(name))
			default:
				p.Write(file, rapid.SampledFrom(texts).Draw(t, "text"))
			}
			p.MatchClean(fmt.Sprint("step ", step))
		}
	})
}
