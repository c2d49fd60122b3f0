package main

import (
	"path"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
)

func languageOf(t testing.TB, name string) *lang.Language {
	for _, l := range detect.Languages() {
		if slices.Contains(l.Extensions, path.Ext(name)) {
			return lang.ByDialect(all.Languages())[l.Dialect]
		}
	}
	t.Fatalf("%s is in no language", name)
	return nil
}

func load(t testing.TB, name string) []txtar.File {
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestCurrentSyntaxParses(t *testing.T) {
	for _, file := range load(t, "valid.txtar") {
		for probe := range strings.SplitSeq(string(file.Data), "\n\n") {
			if d := syntaxError(languageOf(t, file.Name).Extract([]byte(probe + "\n"))); d != nil {
				t.Errorf("%s: %s on line %d of\n%s", file.Name, d.Message, d.Line, probe)
			}
		}
	}
}
