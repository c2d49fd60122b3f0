package query_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/export"
)

func TestAround(t *testing.T) {
	g, w := build(t, map[string]string{
		"main.py": "import click\nimport db\n\ndef run():\n    db.start()\n",
		"cli.py":  "import click\n",
		"db.py":   "import pool\n\ndef start():\n    connect()\n\ndef connect():\n    pool.grow()\n",
		"pool.py": "def grow():\n    pass\n",
	})
	whole, _, err := graphdoc.Read(w.Out)
	if err != nil {
		t.Fatal(err)
	}
	// Nothing below may read it.
	if err := os.Truncate(filepath.Join(w.Out, graphdoc.GraphName), 0); err != nil {
		t.Fatal(err)
	}
	published, err := w.OpenPublished()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = published.Close() }()

	for _, test := range []struct {
		start string
		depth int
		want  string
	}{
		{"connect", 1, "db.py#connect db.py#start pool.py#grow"},
		{"pool.py", 0, "pool.py pool.py#grow"},
		{"grow", 3, "db.py#connect db.py#start main.py#run pool.py#grow"},
		{"external:pypi/click", 1, "cli.py external:pypi/click main.py"},
		// Sharing an outside package doesn't make two files neighbours.
		{"cli.py", 5, "cli.py external:pypi/click"},
	} {
		ids, _ := g.Around(g.node(test.start), test.depth)
		if got := strings.Join(slices.Sorted(maps.Keys(ids)), " "); got != test.want {
			t.Errorf("around %s: got %s, want %s", test.start, got, test.want)
		}
		want := new(graphdoc.Graph)
		export.AddAmong(want, ids, whole.Nodes, whole.Links)
		if got, err := published.RecordsAround(g.node(test.start), test.depth); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("around %s: the records are %+v (%v), but graph.json has %+v", test.start, got, err, want)
		}
	}
}
