package output_test

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
	"github.com/compass-graph/compass/output"
)

const sample = `
	main.go#run calls store/db.go#Close
	main.go#run references:value store/db.go#Close
	main.go#run references:of_type store/db.go#Close
	store/db.go#Close calls main.go#run
	main.go#run calls store/db.go#Close
	main.go imports external:go/fmt
	store/db.go imports external:go/fmt
	tool.py#é"\ calls tool.py#f`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func analyse(p graphtest.Project) *model.Graph { return must(p.Graph(analysis.Options{})) }

func artifact(g *model.Graph, name string) publish.Artifact {
	for _, a := range must(output.Artifacts(g)) {
		if a.Name == name {
			return a
		}
	}
	panic("no " + name)
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

func writeAll(t *testing.T, g *model.Graph) (dir string) {
	dir = t.TempDir()
	var written []publish.Summary
	for _, a := range must(output.Artifacts(g)) {
		data := must(a.Bytes())
		write(t, filepath.Join(dir, a.Name), data)
		written = append(written, publish.Summary{Name: a.Name, Size: int64(len(data)), Digest: fingerprint.Of(data)})
	}
	write(t, filepath.Join(dir, graphdoc.ManifestName), must(output.Manifest(g, written).Bytes()))
	return dir
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	unlinkedFirst := graphtest.Parse(sample)
	unlinkedFirst.Node("a.py")
	for _, p := range []graphtest.Project{{}, graphtest.Parse(sample), unlinkedFirst} {
		g := analyse(p)
		var want graphdoc.Graph
		for part := range g.Parts() {
			f := must(g.Load(part))
			want.Nodes, want.Links = append(want.Nodes, f.Nodes...), append(want.Links, f.Links...)
		}
		dir := writeAll(t, g)
		got, manifest, err := graphdoc.Read(dir)
		if err != nil {
			t.Fatal(err)
		}
		if fmt.Sprint(*got) != fmt.Sprint(want) || fmt.Sprint(manifest.Files) != fmt.Sprint(g.Scanned) {
			t.Errorf("got  %+v\nwant %+v\nfiles %+v", got, want, manifest.Files)
		}
		lines := bytes.Count(must(os.ReadFile(filepath.Join(dir, graphdoc.GraphName))), []byte("\n"))
		if manifest.Nodes != len(want.Nodes) || manifest.Links != len(want.Links) || lines != manifest.Nodes+manifest.Links+4 {
			t.Errorf("%d nodes and %d links on %d lines", manifest.Nodes, manifest.Links, lines)
		}
	}
}

func TestManifestSumsCallsByLanguage(t *testing.T) {
	g := analyse(graphtest.Parse(sample))
	for i := range g.Sources {
		g.Sources[i].Calls = graphdoc.CallCounts{Resolved: 1, External: 2, Ambiguous: 3, Unresolved: 4}
	}
	want := map[string]graphdoc.LanguageCounts{
		"go": {Files: 2, Calls: graphdoc.CallCounts{Resolved: 2, External: 4, Ambiguous: 6, Unresolved: 8}},
		"py": {Files: 1, Calls: g.Sources[0].Calls},
	}
	if got := must(graphdoc.ReadManifest(writeAll(t, g))).Languages; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestAReaderNoticesAMixedGeneration(t *testing.T) {
	dir := writeAll(t, analyse(graphtest.Parse(sample)))
	path := filepath.Join(dir, graphdoc.GraphName)
	write(t, path, bytes.Replace(must(os.ReadFile(path)), []byte("calls"), []byte("cells"), 1))
	if _, _, err := graphdoc.Read(dir); !errors.Is(err, graphdoc.ErrInconsistent) {
		t.Errorf("edited: %v", err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if _, _, err := graphdoc.Read(dir); !errors.Is(err, graphdoc.ErrInconsistent) {
		t.Errorf("deleted: %v", err)
	}
	if _, _, err := graphdoc.Read(t.TempDir()); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("never built: %v", err)
	}
}

// Publishing copies any piece whose key it has seen, wherever that stood.
func TestAKeyAlwaysMeansTheSameBytes(t *testing.T) {
	seen := map[fingerprint.Key]string{}
	rendered := func(g *model.Graph) (fresh int) {
		for _, piece := range artifact(g, graphdoc.GraphName).Pieces {
			text := string(must(piece.Render(nil)))
			if old, ok := seen[piece.Key]; !ok {
				fresh++
			} else if old != text {
				t.Errorf("one key for %q and %q", old, text)
			}
			seen[piece.Key] = text
		}
		return fresh
	}
	rendered(analyse(graphtest.Parse(sample)))
	commented := graphtest.Parse(sample)
	commented["tool.py"].Nodes[1].Doc = "Changed."
	if fresh := rendered(analyse(commented)); fresh != 2 {
		t.Errorf("a comment in one file changed %d pieces", fresh)
	}
	rendered(analyse(graphtest.Parse(sample + "\na.py#f calls a.py#g")))
	rendered(must(graphtest.Parse(sample).Graph(analysis.Options{NoCluster: true})))
}

func TestNetworkXReadsTheGraph(t *testing.T) {
	testkit.Need(t, "NetworkX", "python3", "-c", "import networkx")
	const script = `
import json, sys, networkx
with open(sys.argv[1], encoding="utf-8") as file:
    g = networkx.node_link_graph(json.load(file), edges="links")
assert all("kind" in data for _, data in g.nodes(data=True))
parallel = g["main.go#run"]["store/db.go#Close"].values()
print(type(g).__name__, len(g), g.number_of_edges(), *(f"{e['relation']}*{e['weight']}" for e in parallel))
`
	g := analyse(graphtest.Parse(sample))
	got, err := exec.Command("python3", "-c", script, filepath.Join(writeAll(t, g), graphdoc.GraphName)).CombinedOutput()
	want := fmt.Sprintf("MultiDiGraph %d %d calls*2 references*1 references*1", g.Analysis.Nodes, g.Analysis.Links)
	if err != nil || strings.TrimSpace(string(got)) != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}
