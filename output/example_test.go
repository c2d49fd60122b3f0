package output_test

import (
	"log"
	"os"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/output"
)

func ExampleWriteJSON() {
	graph := &graphdoc.Graph{
		Nodes: []graphdoc.Node{{ID: "app.py", Kind: "file"}, {ID: "shop.py", Kind: "file"}},
		Links: []graphdoc.Link{{Source: "app.py", Target: "shop.py", Relation: graphdoc.Imports}},
	}
	if err := output.WriteJSON(os.Stdout, graph); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"directed":true,"multigraph":true,"graph":{"schema":"compass.nodelink/1"},
	// "nodes":[
	// {"id":"app.py","kind":"file"},
	// {"id":"shop.py","kind":"file"}
	// ],"links":[
	// {"source":"app.py","target":"shop.py","relation":"imports"}
	// ],"hyperedges":[]}
}
