package state

import (
	"bytes"
	"reflect"
	"testing"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/tree/project"
)

func sample() *State {
	return &State{
		Program: Program{Digest: fingerprint.Digest{1}}, Extractors: fingerprint.Key{2}, Options: "options",
		Snapshot: &detect.Snapshot{Files: []detect.File{{Path: "LICENSE"}, {Path: "a.go", Class: detect.Source}, {Path: "b.ts", Class: detect.Source}}},
		Sources: []Source{
			{
				Path: "a.go", Facts: fingerprint.Key{3}, Fragment: fingerprint.Digest{4}, Topology: fingerprint.Digest{5},
				Calls:  graphdoc.CallCounts{Resolved: 1, External: 2, Ambiguous: 3, Unresolved: 4},
				Syntax: []facts.Diagnostic{{Line: 7, Message: "syntax"}}, Limits: []facts.Diagnostic{{Message: "limit"}},
			},
			{Path: "b.ts", Binary: true},
		},
		Projects:    []*project.Record{{Name: "go", Settings: lang.Settings{"go": {1}}, Diagnostics: []project.Diagnostic{{Path: "go.mod"}}}},
		Commit:      Commit{Resolve: []byte("resolve"), Shared: []byte("shared"), Generation: "one", Languages: map[string]graphdoc.LanguageCounts{"go": {Files: 1}}},
		Publication: Publication{Analysis: []byte("analysis"), Nodes: 8, Links: 9, Inputs: fingerprint.Digest{10}}, Lags: true,
		Retired: [][]fingerprint.Key{{{6}, {7}}},
	}
}

func TestSaveAndLoad(t *testing.T) {
	cache, want := t.TempDir(), sample()
	if err := want.Save(cache, WorkingTree); err != nil {
		t.Fatal(err)
	}
	got, err := Load(cache, WorkingTree)
	if err != nil || !reflect.DeepEqual(got.Sources, want.Sources) || !bytes.Equal(got.encode(0), want.encode(0)) {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestRetiredFactsAreBoundedAndNewestFirst(t *testing.T) {
	previous := new(State)
	for i := range 2 * retiredSlack {
		next := &State{Sources: []Source{{Path: "edited", Facts: fingerprint.Key{byte(i), byte(i >> 8)}}, {Path: "kept"}}}
		if next.Retire(previous); i > 0 && !reflect.DeepEqual(next.Retired[0], []fingerprint.Key{previous.Sources[0].Facts}) {
			t.Fatalf("build %d retired %v", i, next.Retired[0])
		}
		previous = next
	}
	if count := len(previous.Retired); count < retiredSlack || count > retiredSlack+recentBuilds {
		t.Errorf("%d builds are remembered", count)
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample().encode(0))
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := decode(data)
		if err != nil {
			return
		}
		if again, err := decode(s.encode(0)); err != nil || !bytes.Equal(again.encode(0), s.encode(0)) {
			t.Errorf("a decoded state does not survive encoding: %v", err)
		}
	})
}
