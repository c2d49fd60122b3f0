package semantic_test

import (
	"os"
	"slices"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
)

func TestLayerChangesNoNodeOfALinkedFile(t *testing.T) {
	b := newBench(t, "openai", "-- index.md --\n[a](a.pdf) [b](b.png) [c](c.txt)\n-- c.txt --\nBilling is how we are paid.\n")
	paper, err := os.ReadFile("../document/testdata/sample.pdf")
	b.Must(err)
	b.Write("a.pdf", string(paper))
	b.Write("b.png", "\x89PNG\r\n\x1a\npixels")
	b.Build()
	b.Expect("a.pdf file", "b.png file", "c.txt file")
	before := b.Graph.Nodes
	if read := b.extract(-1).Usage.Read; read != 4 {
		t.Fatalf("%d files were read", read)
	}
	for _, want := range before {
		if !slices.ContainsFunc(b.Graph.Nodes, func(n graphdoc.Node) bool {
			n.Community = want.Community
			return n == want
		}) {
			t.Errorf("the layer changed %+v", want)
		}
	}
}
