package java_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/java"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", java.Languages()[0]) }

func TestPreludeParses(t *testing.T) {
	if problems := java.Languages()[0].Rules.Prelude().Facts.Diagnostics; len(problems) > 0 {
		t.Error(problems)
	}
}

func TestCallsPastTheLimitsAreUnresolved(t *testing.T) {
	var source strings.Builder
	source.WriteString("class C0 { void root() {} }\n")
	for i := 1; i <= 1100; i++ {
		fmt.Fprintf(&source, "class C%d extends C%d { void near() { root(); } }\n", i, i-1)
	}
	source.WriteString("class Crowd {\nvoid use(C1 c) { take(c); }\n")
	for i := range 1001 {
		fmt.Fprintf(&source, "void take(C%d c) {}\n", i)
	}
	p := casetest.NewProject(t)
	p.Write("A.java", source.String()+"}\n")
	result := p.Update()
	graph, _, err := graphdoc.Read(result.Out)
	if err != nil {
		t.Fatal(err)
	}
	for _, limit := range []string{"more than 200 supertypes", "more than 1000 overloads"} {
		if !strings.Contains(fmt.Sprint(result.Diagnostics), limit) {
			t.Errorf("no diagnostic says %q", limit)
		}
	}
	unresolved := map[string]int{}
	for _, n := range graph.Nodes {
		unresolved[n.Label] = n.UnresolvedCalls
	}
	for label, want := range map[string]int{"C200.near": 0, "C201.near": 1, "C1100.near": 1, "Crowd.use": 1} {
		if got, ok := unresolved[label]; !ok || got != want {
			t.Errorf("%s has %d unresolved calls, want %d", label, got, want)
		}
	}
}

func TestLibraries(t *testing.T) { casetest.Run(t, "testdata/libraries") }

func FuzzExtract(f *testing.F) { casetest.FuzzExtract(f, "testdata", java.Languages()[0]) }
