package layer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/testkit/layertest"
)

func version1(t *testing.T) *layertest.Project {
	archive, err := os.ReadFile("testdata/version1.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return layertest.New(t, string(archive))
}

func TestVersion1StillOpens(t *testing.T) {
	p := version1(t)
	p.Build()
	p.Expect("design.md describes concept:storage /INFERRED/model [2]", "concept:billing implemented_by db.py#save /INFERRED/unique-name [1]",
		"table:s.a#id column id integer", "db.py#save references table:s.a#id /EXTRACTED/ [1]")
	if h := p.Graph.Hyperedges; len(h) != 1 || !slices.Equal(h[0].Nodes, []string{"table:s.a", "concept:storage", "db.py#save"}) {
		t.Errorf("hyperedges: %v", h)
	}
	for _, name := range []string{"semantic", "tables"} {
		if state := p.Manifest.Layers[name]; state.State != graphdoc.LayerCurrent {
			t.Errorf("%s: %+v", name, state)
		}
	}
}

// A link in design.md gives notes.txt a node, and so does the layer.
func TestLinkedFileThatALayerCovers(t *testing.T) {
	p := version1(t)
	p.Build()
	first := p.Published()
	p.Write("notes.txt", "changed")
	p.Build()
	p.Expect("notes.txt file", "!concept:billing")
	p.Write("notes.txt", "Billing is also done by save\n")
	p.Rename("notes.txt", "moved.txt")
	p.Build()
	p.Expect("!notes.txt", "!concept:billing")
	p.Rename("moved.txt", "notes.txt")
	p.Rename("design.md", "design.bak")
	p.Build()
	p.Expect("notes.txt describes concept:billing", "!design.md")
	p.Rename("design.bak", "design.md")
	p.Build()
	p.Match("switching back", first)
}

func TestNewerVersion(t *testing.T) {
	p := layertest.New(t, "-- .compass/layers/next.jsonl --\n"+`{"schema":"compass.layer/2","provenance":["of another type"]}`)
	if _, err := layer.Load(p.Options.Root, "next"); !errors.Is(err, layer.ErrNewer) || strings.Contains(err.Error(), "remove") {
		t.Errorf("error: %v", err)
	}
	if p.Build(); !strings.Contains(p.Manifest.Layers["next"].Error, "compass.layer/2, and not compass.layer/1: a newer Compass wrote it") {
		t.Errorf("state: %+v", p.Manifest.Layers)
	}
}

func TestFailedWriteReplacesNothing(t *testing.T) {
	p := layertest.New(t, "-- .gitignore --\nmine\n-- .compass/layers/a.jsonl --\nmine\n-- .compass/layers/b.jsonl/file --\n")
	root := p.Options.Root
	p.Must(os.Symlink("../..", filepath.Join(root, layer.PendingFolder("a"))))
	for kept, err := range map[string]error{
		".gitignore":    layer.WriteFiles(root, map[string][]byte{layer.PendingFolder("a") + "/.gitignore": []byte("*\n")}),
		layer.Path("a"): layer.Save(root, &graphdoc.Layer{Name: "a"}, &graphdoc.Layer{Name: "b"}),
	} {
		if text, _ := os.ReadFile(filepath.Join(root, kept)); err == nil || string(text) != "mine\n" {
			t.Errorf("%s is now %q; error: %v", kept, text, err)
		}
	}
}

func TestDamagedLayerMakesNoOtherPrunable(t *testing.T) {
	p := layertest.New(t, "-- plan.gdoc --\n{}\n-- .compass/layers/exports.jsonl --\n<<<<<<< HEAD\n")
	_, reader, err := p.Tree().Read("plan.gdoc")
	p.Must(err)
	reader.Reads = "an export"
	p.Must(layer.Save(p.Options.Root, &graphdoc.Layer{Name: "paid", Fragments: []graphdoc.LayerFragment{reader}}))
	if reports, err := p.Tree().Survey(); err != nil || reports[1].Prunable != 0 {
		t.Errorf("beside a damaged layer: %+v, %v", reports, err)
	}
	p.Must(layer.Remove(p.Options.Root, "exports"))
	if reports, err := p.Tree().Survey(); err != nil || reports[0].Prunable != 1 {
		t.Errorf("alone: %+v, %v", reports, err)
	}
}
