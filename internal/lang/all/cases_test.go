package all_test

import (
	"testing"

	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestSyntax(t *testing.T) { casetest.Run(t, "testdata/syntax") }
