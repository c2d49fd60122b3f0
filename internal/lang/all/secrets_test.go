package all_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestNoStringValueIsPublished(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/secrets.txtar")
	if err != nil {
		t.Fatal(err)
	}
	p := casetest.NewProject(t)
	p.WriteArchive(string(txtar.Format(archive)))
	graph, _, err := graphdoc.Read(p.Update().Out)
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range p.Published() {
		for line := range strings.Lines(text) {
			if strings.Contains(line, "hunter") {
				t.Errorf("%s has %.400s", name, line)
			}
		}
	}
	_, wanted, _ := strings.Cut(strings.TrimSpace(string(archive.Comment)), "\n\n")
	for signature := range strings.SplitSeq(wanted, "\n") {
		if !slices.ContainsFunc(graph.Nodes, func(n graphdoc.Node) bool { return n.Signature == signature }) {
			t.Errorf("no node has the signature %s", signature)
		}
	}
}

// Wherever a signature is cut, and whatever follows, the first default stays hidden.
func FuzzHide(f *testing.F) {
	f.Add(`", b = 'x' /* " */, c = <<~A)`)
	f.Add("\n")
	f.Fuzz(func(t *testing.T, rest string) {
		for _, language := range all.Languages() {
			shown := language.Quoting.Hide(`f(a = "hunter2`+rest, &facts.Decl{Name: "f", Kind: facts.Function})
			if strings.HasPrefix(shown, `f(a = "hunter2`) && !strings.Contains(rest, `\`) {
				t.Fatalf("%s shows %s", language.Dialect, shown)
			}
		}
	})
}
