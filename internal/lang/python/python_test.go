package python_test

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/internal/casetest"
	"github.com/compass-graph/compass/internal/lang/python"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func FuzzExtract(f *testing.F) {
	cases, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if strings.Contains(file.Name, ".py") {
				f.Add(file.Data)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := python.Language().Extract(text)
		for _, ref := range file.Refs {
			if ref.Line < 1 || int(ref.Line) > file.Lines+1 {
				t.Errorf("a site on line %d of %d", ref.Line, file.Lines)
			}
		}
	})
}
