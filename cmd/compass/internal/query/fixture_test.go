package query_test

import (
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
)

type asker struct {
	*query.Graph
	t testing.TB
}

func open(t testing.TB, w *workspace.Workspace) asker {
	t.Helper()
	g, err := w.Open()
	if err != nil {
		t.Fatal(err)
	}
	return asker{g, t}
}

func (a asker) node(name string) query.Node {
	a.t.Helper()
	n, err := a.Lookup(name, 0)
	if err != nil {
		a.t.Fatal(err)
	}
	return n
}
