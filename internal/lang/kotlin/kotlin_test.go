package kotlin_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/lang/kotlin"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", kotlin.Languages()[0]) }

func TestPreludeParses(t *testing.T) {
	if problems := kotlin.Languages()[0].Rules.Prelude().Facts.Diagnostics; len(problems) > 0 {
		t.Error(problems)
	}
}

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", kotlin.Languages()[0]) }
