package ecmascript_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/lang/ecmascript"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", ecmascript.Languages()...) }
