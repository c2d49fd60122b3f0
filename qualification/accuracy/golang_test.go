package accuracy

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
)

// goProject imports nothing from the standard library, which would take seconds to check.
const goProject = `
-- go.mod --
module example.com/m

go 1.22
-- port/port.go --
package port

type Key int
type Store interface{ Get(Key) error }

func First[T any](all ...T) T { return all[0] }
-- main.go --
package main

import "example.com/m/port"

type disk struct{}
type tape struct{}

func (*disk) Get(port.Key) error { return nil }
func (tape) Get(int) error       { return nil }

var hook = func() { platform() }

//line grammar.y:500
func main() {
	var s port.Store = &disk{}
	_ = s.Get(port.Key(len("a"))).Error()
	_ = port.First[tape](tape{}).Get(1)
	hook()
}
-- here.go --
//go:build !elsewhere

package main

func platform() {}
-- elsewhere.go --
//go:build elsewhere

package main

func platform() {}
`

func TestGoOracleOnACopyOfTheStandardLibrary(t *testing.T) {
	root, graph := buildProject(t, `
-- go.mod --
module std

go 1.26
-- errors/errors.go --
package errors

func OnlyInTheCopy() {}
-- unsafe/unsafe.go --
package unsafe
-- io/io.go --
package io

import (
	_ "absent"
	"errors"
)

func Use() { errors.OnlyInTheCopy() }
`)
	report, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root})
	if err != nil || len(report.Scores) != 2 || report.Scores[0].Found != 1 || report.Scores[1].Found != 1 ||
		report.Scores[1].Expected != 1 || report.Scores[1].Apart.UndecidedSites != 1 {
		t.Errorf("%v\n%v", err, report)
	}
}

func TestGoOracle(t *testing.T) {
	root, graph := buildProject(t, goProject)
	options := Options{Root: root, Answers: t.TempDir()}
	report, err := Measure(t.Context(), graph.Nodes, graph.Links, options)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][5]int{}
	for _, s := range report.Scores {
		got[s.Relation] = [5]int{s.Right, s.Claimed, s.Found, s.Expected, s.Apart.UncompiledLinks}
	}
	want := map[string][5]int{"calls": {5, 5, 4, 4, 1}, "imports": {1, 1, 1, 1, 0}, "implements": {1, 1, 1, 1, 0}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}

	t.Setenv("PATH", "")
	if again, err := Measure(t.Context(), graph.Nodes, graph.Links, options); err != nil || !reflect.DeepEqual(again, report) {
		t.Errorf("from saved answers, with no toolchain: %v\n%v", err, again)
	}
	if err := os.WriteFile(filepath.Join(options.Answers, "go.ndjson"), []byte("{"), 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := Measure(t.Context(), graph.Nodes, graph.Links, options); err == nil || !strings.Contains(err.Error(), "go.ndjson") {
		t.Errorf("from damaged answers: %v", err)
	}
	if _, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root}); err == nil || !strings.Contains(err.Error(), "go oracle") {
		t.Errorf("with no toolchain: %v", err)
	}
}

func TestGoOracleOnGenericInterfaces(t *testing.T) {
	root, graph := buildProject(t, `
-- go.mod --
module example.com/m

go 1.22
-- a.go --
package m

type Box[T any] interface {
	Get() T
	Put([]T)
}
type Counter[T ~int] interface{ Get() T }

type Ints struct{}
type Mixed struct{}
type Cell[V ~int] struct{}

func (Ints) Get() int      { return 0 }
func (Ints) Put([]int)     {}
func (Mixed) Get() string  { return "" }
func (Mixed) Put([]int)    {}
func (Cell[A]) Get() (a A) { return }
func (Cell[B]) Put([]B)    {}
`)
	report, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root})
	if err != nil {
		t.Fatal(err)
	}
	// Only the oracle checks lists of types, so the link from Mixed to Counter is an error.
	s := report.Scores[len(report.Scores)-1]
	if s.Relation != graphdoc.Implements || [4]int{s.Right, s.Claimed, s.Found, s.Expected} != [4]int{4, 5, 4, 4} {
		t.Errorf("%+v\n%s", s, report)
	}
}
