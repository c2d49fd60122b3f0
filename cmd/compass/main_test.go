package main

import (
	"errors"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/tree/config"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"compass": main})
}

// TestScripts runs testdata/script. Beyond testscript's own commands, there is
//
//	exits CODE PROGRAM ARGUMENT...
//
// which runs a program and checks its exit code.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(script *testscript.TestScript, negated bool, arguments []string) {
	if negated || len(arguments) < 2 {
		script.Fatalf("usage: exits CODE PROGRAM ARGUMENT...")
	}
	code, err := 0, script.Exec(arguments[1], arguments[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	script.Check(err)
	if strconv.Itoa(code) != arguments[0] {
		script.Fatalf("exit code %d, want %s", code, arguments[0])
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	for _, command := range newRootCommand().Commands() {
		if !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s has no example", command.CommandPath())
		}
	}
}

// No script can make a build differ from a clean one, short of a bug.
func TestDifferencesShowTheirRecords(t *testing.T) {
	var stdout, stderr strings.Builder
	result := &engine.Result{Differences: []engine.Difference{
		{Artifact: "graph.json", Extra: []string{"stale\x1b[2J"}, Missing: []string{"fresh"}, Omitted: 2},
	}}
	err := report(&printer{to: &stdout}, &printer{to: &stderr}, result, config.Settings{Verify: true, JSON: true})
	if exit, ok := errors.AsType[exitError](err); !ok || exit.code != exitFound {
		t.Errorf("error: %#v", err)
	}
	if want := "graph.json differs (- published, + clean build):\n- stale\uFFFD[2J\n+ fresh\n  and 2 more\n"; stderr.String() != want {
		t.Errorf("stderr: %q", stderr.String())
	}
	if !strings.HasPrefix(stdout.String(), `{"files":`) || strings.Count(stdout.String(), "\n") != 1 {
		t.Errorf("stdout: %q", stdout.String())
	}
}

func TestProgressBar(t *testing.T) {
	var screen strings.Builder
	if newProgress(&screen) != nil {
		t.Error("a bar is drawn on what is no terminal")
	}
	bar := &progress{to: &screen}
	bar.show(engine.Progress{Stage: engine.StageExtract, Done: 1, Total: 4})
	bar.show(engine.Progress{Stage: engine.StageResolve, Done: 2, Total: 4})
	bar.clear()
	for _, want := range []string{"extract", "1/4", "resolve", "2/4"} {
		if !strings.Contains(screen.String(), want) {
			t.Errorf("%q is not in %q", want, screen.String())
		}
	}
	if !strings.HasSuffix(screen.String(), " \r") {
		t.Errorf("the line is not cleared: %q", screen.String())
	}
}
