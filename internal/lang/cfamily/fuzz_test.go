package cfamily_test

import (
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/lang/cfamily"
	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// FuzzExtract also checks that masking moves no offset and no line.
func FuzzExtract(f *testing.F) {
	for _, seed := range casetest.Seeds(f, "testdata") {
		f.Add(string(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []preproc.Dialect{preproc.C, preproc.CPP, preproc.Either} {
			masked := string(preproc.Prepare(text, dialect).Text)
			if len(masked) != len(text) || strings.Count(masked, "\n") != strings.Count(text, "\n") {
				t.Fatalf("masking moved the text:\n%s", masked)
			}
		}
		for _, language := range cfamily.Languages() {
			language.Extract([]byte(text))
		}
	})
}
