package engine_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/engine"
)

func ExampleBuild() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	source := "def greet(): pass\ndef main(): greet()\n"
	if err := os.WriteFile(filepath.Join(root, "app.py"), []byte(source), 0o666); err != nil {
		log.Fatal(err)
	}

	for range 2 {
		result, err := engine.Build(context.Background(), engine.Options{Root: root})
		if err != nil {
			log.Fatal(err)
		}
		r := result.Receipt
		fmt.Println(r.Nodes, "nodes;", r.Stages[engine.StageExtract].Computed, "parsed; published:", r.Published)
	}
	// Output:
	// 3 nodes; 1 parsed; published: true
	// 3 nodes; 0 parsed; published: false
}
