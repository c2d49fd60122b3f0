package detect

import (
	"fmt"
	"testing"

	"github.com/compass-graph/compass/internal/tree/rescan"
)

func TestScriptsAreKnownByTheirFirstLine(t *testing.T) {
	root := t.TempDir()
	options := optionsFor(root)
	options.Languages = []Language{{Name: "shell", Interpreters: []string{"sh", "bash"}}}
	var previous *Snapshot
	step := func(name string, wantPending []string, want ...string) rescan.Changes {
		t.Helper()
		tree := scan(t, options, previous)
		expect(t, name+": pending", pendingOf(tree), wantPending...)
		snapshot, changes := finish(t, tree)
		var classes []string
		for _, file := range tree.Files {
			classes = append(classes, fmt.Sprint(file.Path, " ", file.Class, " ", file.Language != nil))
		}
		expect(t, name, classes, want...)
		var err error
		previous, err = decode(snapshot.Encode())
		must(t, err)
		return changes
	}

	write(t, root, "LICENSE", "words\n", "run", "\ufeff#!/usr/bin/env bash5\r\n")
	step("cold", []string{"LICENSE", "run"}, "LICENSE unsupported false", "run source true")
	step("warm", nil, "LICENSE unsupported false", "run source true")

	write(t, root, "LICENSE", "other words\n")
	if changes := step("edited", []string{"LICENSE"}, "LICENSE unsupported false", "run source true"); !changes.None() {
		t.Errorf("an edit of what is no script is a change: %+v", changes)
	}

	write(t, root, "LICENSE", "#!/bin/sh\n", "run", "#!/usr/bin/perl\n")
	step("swapped", []string{"LICENSE", "run"}, "LICENSE source true", "run unsupported false")

	options.MaxSourceBytes = 4
	step("too large", nil, "LICENSE unsupported false", "run unsupported false")
	options.MaxSourceBytes = 0
	step("read again", []string{"LICENSE", "run"}, "LICENSE source true", "run unsupported false")

	options.Languages = []Language{{Name: "perl", Interpreters: []string{"perl"}}}
	step("a new language", []string{"run"}, "LICENSE unsupported false", "run source true")
}
