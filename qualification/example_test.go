package qualification_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/qualification"
)

func ExampleRun() {
	root, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(root) }()
	source := "def greet(): pass\ndef main(): greet()\n"
	if err := os.WriteFile(filepath.Join(root, "app.py"), []byte(source), 0o666); err != nil {
		log.Fatal(err)
	}

	// The test program stands in for Compass here. Yours would use exec.LookPath("compass").
	program, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	report, err := qualification.Run(context.Background(), qualification.Options{Root: root, Program: program, Random: 3, Seed: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Edits, "edits; always a clean build's bytes:", report.Failure == nil)
	// Output: 3 edits; always a clean build's bytes: true
}
