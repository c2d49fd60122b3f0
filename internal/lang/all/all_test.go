package all

import (
	"testing"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang"
)

func TestDetectKnowsExactlyTheseLanguages(t *testing.T) {
	unmatched := lang.ByDialect(Languages())
	for _, known := range detect.Languages() {
		if language := unmatched[known.Dialect]; language == nil || language.Name != known.Name {
			t.Errorf("detect lists the dialect %s of %s, which has no extractor", known.Dialect, known.Name)
		}
		delete(unmatched, known.Dialect)
	}
	for dialect := range unmatched {
		t.Errorf("detect/languages.go doesn't say which files are in %s", dialect)
	}
}
