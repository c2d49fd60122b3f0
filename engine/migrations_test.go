package engine_test

import (
	"slices"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/testkit/layertest"
)

func TestDatabaseLayerFollowsTheMigrations(t *testing.T) {
	p := layertest.New(t, "-- app.py --\n")
	extract := func() {
		p.Store(&graphdoc.Layer{
			Name: "postgres", Provenance: map[string]string{"source": layer.PostgresSource}, Migrations: p.Tree().Migrations(),
			Fragments: []graphdoc.LayerFragment{{Nodes: []graphdoc.Node{{ID: "table:s.t", Label: "t", Kind: "table"}}}},
		}, nil)
	}
	expect := func(want string, changed ...string) {
		t.Helper()
		p.Build()
		p.Expect("table:s.t table")
		reports, err := p.Tree().Survey()
		p.Must(err)
		for _, state := range []graphdoc.LayerState{p.Manifest.Layers["postgres"], reports[0].LayerState} {
			if state.State != want || !slices.Equal(state.Migrations, changed) {
				t.Errorf("the layer is %s, with %v; want %s, with %v", state.State, state.Migrations, want, changed)
			}
		}
	}
	extract()
	p.Write("queries/users.sql", "select 1;")
	p.Write("db/migration/README.md", "Notes")
	expect("snapshot")
	p.Write("db/migration/V1__users.sql", "create table users ();")
	expect("stale", "db/migration/V1__users.sql")
	p.Write("shop/migrations/0001_initial.py", "operations = []")
	extract()
	expect("snapshot")
	p.Write("db/migration/V1__users.sql", "create table people ();")
	expect("stale", "db/migration/V1__users.sql")
	p.Write("db/migration/V1__users.sql", "create table users ();")
	expect("snapshot")
	p.Remove("shop")
	expect("stale", "shop/migrations/0001_initial.py")
}
