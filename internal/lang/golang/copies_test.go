package golang_test

import (
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestARepeatedInterfaceMeetsOnlyRelatedPackages(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	p.WriteArchive(casetest.Repeat(`-- go.mod --
module m
«-- p{i}/a.go --
package p{i}
type closer interface{ Close() error }
type T struct{}
func (T) Close() error { return nil }
func Use(c closer) {}
»`, 40))
	p.Update()
	p.Write("main.go", "package main\nimport (\"m/p1\"; \"m/p2\")\nfunc main() { p1.Use(p2.T{}) }\n")
	p.MatchClean("a file connects two packages")
	graph := p.Published()["graph.json"]
	for link, want := range map[string]bool{
		`"source":"p3/a.go#T","target":"p3/a.go#closer"`: true,
		`"source":"p2/a.go#T","target":"p1/a.go#closer"`: true,
		`"source":"p3/a.go#T","target":"p1/a.go#closer"`: false,
	} {
		if strings.Contains(graph, link) != want {
			t.Errorf("%s: want %v", link, want)
		}
	}
}
