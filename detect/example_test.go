package detect_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
)

func ExampleScan() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	for name, content := range map[string]string{
		".gitignore": "*_pb2.py\n",
		"app.py":     "def main(): pass\n",
		"app_pb2.py": "# generated\n",
		"deploy":     "#!/bin/sh\n",
	} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(content), 0o666); err != nil {
			log.Fatal(err)
		}
	}

	listing, err := detect.Scan(context.Background(), detect.Options{Root: root})
	if err != nil {
		log.Fatal(err)
	}
	for _, file := range listing.Files {
		if file.Language != nil {
			fmt.Println(file.Path, "is", file.Language.Name)
		}
	}
	fmt.Println(listing.LeftOut)
	// Output:
	// app.py is python
	// deploy is bash
	// [app_pb2.py: matches .gitignore:1: *_pb2.py]
}
