package all_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/testkit/casetest"
	"github.com/compass-graph/compass/internal/testkit/layertest"
)

// writeRecords writes packages that use the next one's type, and then some of its fields too.
func writeRecords(p *casetest.Project, fields int) {
	const packages = 6
	p.Write("go.mod", "module example.com/m\n")
	for i := range packages {
		var declared, used strings.Builder
		for j := range fields * (1 + i) {
			fmt.Fprintf(&declared, "F%d int; ", j)
		}
		for j := range fields {
			fmt.Fprintf(&used, "r.F%d++; ", j)
		}
		p.Write(fmt.Sprintf("p%d/r.go", i), fmt.Sprintf("package p%d\nimport next \"example.com/m/p%d\"\ntype R struct{ %s }\nfunc Use(r next.R) { %s }\n",
			i, (i+1)%packages, &declared, &used))
	}
}

func TestFieldsLeaveTheViewerAndTheReportAlone(t *testing.T) {
	p := casetest.NewProject(t)
	writeRecords(p, 0)
	p.Update()
	before := p.Published()
	writeRecords(p, 20)
	p.MatchClean("adding fields")
	after := p.Published()
	if !strings.Contains(after[graphdoc.GraphName], `"target":"p1/r.go#R.F19","relation":"references"`) {
		t.Fatal("the fields have no links")
	}
	if before[graphdoc.ViewerName] != after[graphdoc.ViewerName] {
		t.Error("the viewer changed")
	}
	_, was, _ := strings.Cut(before[graphdoc.ReportName], " links.\n")
	if _, is, _ := strings.Cut(after[graphdoc.ReportName], " links.\n"); was == "" || is != was {
		t.Errorf("past its counts, the report changed from\n%s\nto\n%s", was, is)
	}
}

func TestLayersMergeBesideFields(t *testing.T) {
	const text = "package m\n\ntype Cart struct{ flush bool }\n\nfunc flush() {}\n"
	p := layertest.New(t, "-- m.go --\n"+text+"-- plan.xyz --\nplan\n")
	plan := graphdoc.LayerFragment{File: "plan.xyz", Digest: fingerprint.Of([]byte("plan\n")).String()}
	plan.Nodes = []graphdoc.Node{layer.FileNode("plan.xyz", "document")}
	plan.Links = []graphdoc.Link{layer.Link("plan.xyz", "mentions", "name:flush", ""), layer.Link("plan.xyz", "describes", "m.go#Cart.flush", "")}
	p.Store(&graphdoc.Layer{Name: "notes", Fragments: []graphdoc.LayerFragment{plan}}, nil)
	p.Expect("plan.xyz mentions m.go#flush", "plan.xyz describes m.go#Cart.flush")

	p.Write("m.go", strings.Replace(text, "flush bool", "dirty bool", 1))
	p.Build()
	p.Expect("plan.xyz mentions m.go#flush", "!plan.xyz describes")
}
