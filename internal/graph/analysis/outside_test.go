package analysis_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
)

// Clustering scales by the graph's size, so it is not enough to leave the links out: their number must be, too.
func TestOutsideSymbolsChangeNoFinding(t *testing.T) {
	const symbols, outsideSymbols = 600, 3000
	id := func(i int) string { return fmt.Sprintf("app/p%d/f%d.py#s%d", i/200, i/20, i) }
	p, random := graphtest.Project{}, rand.New(rand.NewPCG(1, 0))
	for i := range symbols {
		p.Link(id(i), "calls", id((i+1+random.IntN(30))%symbols))
	}
	p.Link("app/p0/f0.py", "imports", "external:pypi/requests")
	before := analyse(t, p, analysis.Options{})
	want := communityOf(t, before)

	for i := range outsideSymbols {
		p.Link(id(i%symbols), "calls", fmt.Sprintf("external:pypi/requests#get%d", i))
	}
	after := analyse(t, p, analysis.Options{})
	got := communityOf(t, after)
	for node, community := range want {
		if got[node] != community {
			t.Fatalf("%s moved from community %d to %d", node, community, got[node])
		}
	}
	a, b := after.Analysis, before.Analysis
	if !reflect.DeepEqual(a.Hubs, b.Hubs) || !reflect.DeepEqual(a.Communities, b.Communities) {
		t.Error("the hubs or the communities' figures changed")
	}
	if a.Nodes != b.Nodes+outsideSymbols || a.Links != b.Links+2*outsideSymbols {
		t.Errorf("the graph has %d nodes and %d links, and had %d and %d", a.Nodes, a.Links, b.Nodes, b.Links)
	}
}
