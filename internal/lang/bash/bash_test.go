package bash_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/lang/bash"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", bash.Languages()...) }

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", bash.Languages()[0]) }
