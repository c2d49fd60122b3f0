package graphdoc_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// Decode takes the text of a graph.json. To read an output folder, use Read, which also checks
// that the graph is the one that the manifest describes.
func ExampleDecode() {
	graph, err := graphdoc.Decode(strings.NewReader(`{"graph":{"schema":"compass.nodelink/1"},
		"nodes":[{"id":"app.py#main"},{"id":"app.py#greet"}],
		"links":[{"source":"app.py#main","target":"app.py#greet","relation":"calls","source_location":"L2"}]}`))
	if err != nil {
		log.Fatal(err)
	}
	for _, link := range graph.Links {
		if link.Relation == graphdoc.Calls {
			fmt.Println(link.Source, "calls", link.Target, "on line", link.Lines[0])
		}
	}
	// Output: app.py#main calls app.py#greet on line 2
}
