package main

import (
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/qualification/accuracy"
)

func TestAMissedUseIsCaught(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the program that answers is a shell script")
	}
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "a.py"), []byte("def save(): pass\nsave()\nx.save()\nsaved = 1\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	n := graphdoc.Node{ID: "a.py#save", Name: "save", Kind: "function"}
	real := []accuracy.Site{{File: "a.py", Line: 2, EndLine: 2}, {File: "a.py", Line: 3, EndLine: 3}}
	const results = `"results":[{"path":"a.py","line":2}]`
	for answer, want := range map[string][2]int{
		`{` + results + `,"possible":{"results":[{"path":"a.py","line":3}]}}`: {0, 0},
		`{` + results + `,"caveats":["a library"]}`:                           {2, 0},
		`{` + results + `,"complete":true}`:                                   {2, 2},
	} {
		c := check{program: filepath.Join(t.TempDir(), "compass"), root: root, details: io.Discard}
		if err := os.WriteFile(c.program, []byte("#!/bin/sh\necho '"+answer+"'\n"), 0o777); err != nil {
			t.Fatal(err)
		}
		found, err := c.grep(t.Context(), []graphdoc.Node{n})
		if err != nil || len(found["save"]) != 3 {
			t.Fatalf("grep finds %v: %v", found, err)
		}
		got := &tally{asked: map[string]int{}, complete: map[string]int{}}
		if err := c.judge(t.Context(), got, n, found["save"], real, nil); err != nil {
			t.Fatal(err)
		}
		if [2]int{got.missed, got.wronglyComplete} != want {
			t.Errorf("%s gives %d missed and %d wrongly complete, want %v", answer, got.missed, got.wronglyComplete, want)
		}
	}
}
