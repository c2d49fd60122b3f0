package casetest

import (
	"path/filepath"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/internal/lang"
)

// Seeds returns each file of the cases in dir, whole and cut short.
func Seeds(f *testing.F, dir string) (seeds [][]byte) {
	cases, _ := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if len(cases) == 0 {
		f.Fatalf("no cases in %s", dir)
	}
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			seeds = append(seeds, file.Data, file.Data[:len(file.Data)/2])
		}
	}
	return seeds
}

// FuzzExtract checks that an extractor survives any text, and puts each site on a line of it.
func FuzzExtract(f *testing.F, dir string, language *lang.Language) {
	for _, seed := range Seeds(f, dir) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		file := language.Extract(text)
		for _, ref := range file.Refs {
			if ref.Line < 1 || int(ref.Line) > file.Lines+1 {
				t.Errorf("a site on line %d of %d", ref.Line, file.Lines)
			}
		}
	})
}
