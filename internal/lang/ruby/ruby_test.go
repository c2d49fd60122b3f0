package ruby_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/lang/ruby"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestLibraries(t *testing.T) { casetest.Run(t, "testdata/libraries") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", ruby.Languages()...) }

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", ruby.Languages()[0]) }

func TestANameDefinedAgainAndAgain(t *testing.T) {
	for _, pattern := range []string{
		"«class A; def m; m; end; end\n»",
		"«class A; def m{i}; @a = A.new; @a.m0; end; end\n»",
		"«def m; end\nclass C{i}; def f; m; end; end\n»",
		"«X = 1\nclass C{i}; def f; X; end; end\n»",
	} {
		casetest.AllocatesInStep(t, "a.rb", pattern)
	}
}

func TestTooManyAncestorsAreReported(t *testing.T) {
	for depth, want := range map[int]bool{250: false, 260: true} {
		var source strings.Builder
		source.WriteString("class C0; def root; end; end\n")
		for i := range depth {
			fmt.Fprintf(&source, "class C%d < C%d; end\n", i+1, i)
		}
		p := casetest.NewProject(t)
		p.Write("a.rb", fmt.Sprintf("%sC%d.new.root\n", source.String(), depth))
		if got := fmt.Sprint(p.Update().Diagnostics); strings.Contains(got, "more than 256 ancestors") != want {
			t.Errorf("%d deep: %s", depth, got)
		}
	}
}
