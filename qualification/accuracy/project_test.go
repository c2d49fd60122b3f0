package accuracy

import (
	"os"
	"reflect"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
)

func buildProject(t *testing.T, archive string) (string, *graphdoc.Graph) {
	t.Helper()
	root, out := t.TempDir(), t.TempDir()
	files, err := txtar.FS(txtar.Parse([]byte(archive)))
	if err == nil {
		err = os.CopyFS(root, files)
	}
	if err == nil {
		_, err = engine.Build(t.Context(), engine.Options{Root: root, Out: out})
	}
	if err != nil {
		t.Fatal(err)
	}
	graph, _, err := graphdoc.Read(out)
	if err != nil {
		t.Fatal(err)
	}
	return root, graph
}

func measure(t *testing.T, root string, graph *graphdoc.Graph) *Report {
	t.Helper()
	report, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root, Examples: 3})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// expectScores compares, by relation, the right and claimed pairs, the found and expected ones, and the undecided sites.
func expectScores(t *testing.T, archive string, want map[string][5]int) {
	t.Helper()
	root, graph := buildProject(t, archive)
	report, got := measure(t, root, graph), map[string][5]int{}
	for _, s := range report.Scores {
		got[s.Relation] = [5]int{s.Right, s.Claimed, s.Found, s.Expected, s.Apart.UndecidedSites}
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}
}
