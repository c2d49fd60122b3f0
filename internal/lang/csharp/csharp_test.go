package csharp_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/lang/csharp"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", csharp.Languages()[0]) }

func TestPreludeParses(t *testing.T) {
	if problems := csharp.Languages()[0].Rules.Prelude().Facts.Diagnostics; len(problems) > 0 {
		t.Error(problems)
	}
}

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", csharp.Languages()[0]) }
