package qualification

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
)

// TestMain doubles as a Compass that drifts: it leaves a stray record behind once
// the project has a Go file that is empty.
func TestMain(m *testing.M) {
	if len(os.Args) < 2 || os.Args[1] != "update" {
		os.Exit(m.Run())
	}
	root, out := os.Args[2], os.Args[len(os.Args)-1]
	result, err := engine.Build(context.Background(), engine.Options{Root: root, Out: out})
	if err != nil {
		panic(err)
	}
	sources, _ := filepath.Glob(filepath.Join(root, "*.go"))
	hasEmpty := slices.ContainsFunc(sources, func(path string) bool { data, _ := os.ReadFile(path); return len(data) == 0 })
	if files := result.Receipt.Files; hasEmpty && files.Added < files.Total {
		graph, _ := os.ReadFile(filepath.Join(out, "graph.json"))
		err = os.WriteFile(filepath.Join(out, "graph.json"), append(graph, "stray record\n"...), 0o666)
	}
	if err != nil || json.NewEncoder(os.Stdout).Encode(result.Receipt) != nil {
		os.Exit(1)
	}
}

func TestDriftIsFoundAndCanBeRepeated(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"a", "b"} {
		if err := os.WriteFile(filepath.Join(root, name+".go"), []byte("package p\n\nfunc "+name+"() {}\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	program, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	options := Options{Root: root, Program: program, Random: 100, Seed: 3}
	first, err := Run(t.Context(), options)
	if err != nil || first.Failure == nil {
		t.Fatalf("got %+v with the error %v", first, err)
	}
	if d := first.Failure.Differences; len(d) != 1 || d[0].Artifact != "graph.json" || !slices.Equal(d[0].Extra, []string{"stray record"}) {
		t.Errorf("the differences are %+v", d)
	}
	options.Random = first.Edits
	again, err := Run(t.Context(), options)
	if err != nil || again.Failure == nil || !slices.Equal(again.Failure.Steps, first.Failure.Steps) {
		t.Errorf("the steps %q came again as %+v with the error %v", first.Failure.Steps, again.Failure, err)
	}
}

func TestCompare(t *testing.T) {
	report := func(median, spread float64, parsed int) *Report {
		return &Report{Scenarios: []Scenario{{
			Name: "edit", MedianMS: median, SpreadMS: spread, Stages: map[engine.Stage]engine.Work{engine.StageExtract: {Computed: parsed}},
		}}}
	}
	for _, test := range []struct {
		now  *Report
		want string
	}{
		{report(50, 5, 0), ""},
		{report(114, 2, 1), ""},
		{report(125, 20, 1), ""},
		{report(116, 2, 1), "edit: 116.0 ms, up from 100.0"},
		{report(100, 2, 2), "edit: extract computed 2, up from 1"},
	} {
		test.now.Compare(report(100, 5, 1))
		if got := strings.Join(append(test.now.MoreWork, test.now.Slower...), "; "); got != test.want {
			t.Errorf("%+v: got %q, want %q", test.now.Scenarios, got, test.want)
		}
	}
}
