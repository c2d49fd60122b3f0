package resolve_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/resolve"
)

func ExampleFolder() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	for name, source := range map[string]string{
		"shop.py": "class Cart:\n    def total(self): return 0\n",
		"app.py":  "from shop import Cart\ndef main(cart: Cart): cart.total()\n",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(source), 0o666); err != nil {
			log.Fatal(err)
		}
	}

	graph, _, err := resolve.Folder(context.Background(), detect.Options{Root: root})
	if err != nil {
		log.Fatal(err)
	}
	for _, link := range graph.Links {
		if link.Relation == graphdoc.Calls {
			fmt.Println(link.Source, "calls", link.Target)
		}
	}
	// Output: app.py#main calls shop.py#Cart.total
}
