package output_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
	"github.com/compass-graph/compass/output"
)

func builtGraph(t *testing.T) (*graphdoc.Graph, *casetest.Project) {
	p := casetest.NewProject(t)
	p.Write("app.py", "import os\nfrom shop import total\ndef main():\n    total()\n    total()\n")
	p.Write("shop.py", "def total(): pass\n")
	graph, _, err := graphdoc.Read(p.Update().Out)
	if err != nil {
		t.Fatal(err)
	}
	return graph, p
}

func TestWriteJSONGivesThePublishedBytes(t *testing.T) {
	graph, p := builtGraph(t)
	var got strings.Builder
	if err := output.WriteJSON(&got, graph); err != nil {
		t.Fatal(err)
	}
	if want := p.Published()[graphdoc.GraphName]; got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
}

func TestWriteAndSaveAgree(t *testing.T) {
	graph, _ := builtGraph(t)
	for _, format := range []output.Format{output.GraphML, output.Dot, output.SVG, output.Mermaid, output.Cypher} {
		var written strings.Builder
		if err := output.Write(&written, graph, format); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), "graph")
		if err := output.Save(t.Context(), path, graph, format); err != nil {
			t.Fatal(err)
		}
		saved, err := os.ReadFile(path)
		if err != nil || string(saved) != written.String() || !strings.Contains(written.String(), "total") {
			t.Errorf("%s: Write gave\n%s\nand Save\n%s\n%v", format, &written, saved, err)
		}
	}
}

func TestWriteRefusesWhatIsNotOneFile(t *testing.T) {
	for format, want := range map[output.Format]string{output.CSV: "use Save", "pdf": "is not a format"} {
		if err := output.Write(new(strings.Builder), new(graphdoc.Graph), format); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", format, err, want)
		}
	}
}
