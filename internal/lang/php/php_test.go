package php_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/lang/php"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestLibraries(t *testing.T) { casetest.Run(t, "testdata/libraries") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", php.Languages()...) }

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", php.Languages()[0]) }

func TestANameDefinedAgainAndAgain(t *testing.T) {
	for _, pattern := range []string{
		"<?php «namespace { function m() {} } namespace N{i} { m(); }\n»",
		"<?php class A { «function m() {}\n» } «class C{i} extends A { function f() { parent::m(); } }\n»",
	} {
		casetest.AllocatesInStep(t, "a.php", pattern)
	}
}

func TestTooManyDeclarationsAreReported(t *testing.T) {
	for count, want := range map[int]bool{100: false, 101: true} {
		p := casetest.NewProject(t)
		p.Write("a.php", "<?php\n"+strings.Repeat("if ($a) { function f() {} }\n", count)+"f();\n")
		if got := fmt.Sprint(p.Update().Diagnostics); strings.Contains(got, "more than 100 candidates") != want {
			t.Errorf("%d declarations: %s", count, got)
		}
	}
}
