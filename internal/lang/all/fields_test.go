package all_test

import (
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestFields(t *testing.T) { casetest.Run(t, "testdata/fields") }

func TestDecoratorsAreNamedWithoutTheirArguments(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/decorators.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := casetest.NewProject(t)
	p.WriteArchive(string(txtar.Format(archive)))
	graph, _, err := graphdoc.Read(p.Update().Out)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]graphdoc.Names{}
	for _, n := range graph.Nodes {
		got[n.ID] = n.Decorators
	}
	_, wanted, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
	for line := range strings.SplitSeq(wanted, "\n") {
		if id, names, _ := strings.Cut(line, " "); string(got[id]) != names {
			t.Errorf("%s has %q, want %q", id, got[id], names)
		}
	}
	for name, text := range p.Published() {
		if strings.Contains(text, "hunter") {
			t.Errorf("%s has the value of a string", name)
		}
	}
}
