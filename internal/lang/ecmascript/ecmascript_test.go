package ecmascript_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/lang/ecmascript"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestModules(t *testing.T) { casetest.Run(t, "testdata/modules") }

func TestLibraries(t *testing.T) { casetest.Run(t, "testdata/libraries") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", ecmascript.Languages()...) }
