package golang_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/lang/golang"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", golang.Language()) }

func TestEditsResolveOnlyTheFilesThatAsked(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	const manifest = "module example.com/m\nrequire example.org/far v1.0.0\n"
	p.Write("go.mod", manifest)
	p.Write("lib/open.go", "package lib\nfunc Open() {}\n")
	p.Write("lib/disk.go", "package lib\ntype Disk struct{}\nfunc (Disk) Flush() {}\n")
	p.Write("lib/tape.go", "package lib\ntype Tape struct{}\nfunc (Tape) Rewind() {}\n")
	p.Write("opens.go", "package m\nimport \"example.com/m/lib\"\nfunc opens() { lib.Open() }\n")
	p.Write("closes.go", "package m\nimport \"example.com/m/lib\"\nfunc closes() { lib.Close() }\n")
	p.Write("far.go", "package m\nimport \"example.org/far/away\"\nfunc far() { away.Go() }\n")
	p.Update()
	for _, step := range []struct {
		name, path, text string
		resolved         int
	}{
		{"a body", "lib/open.go", "package lib\nfunc Open() { println() }\n", 1},
		{"a signature", "lib/open.go", "package lib\nfunc Open() error { return nil }\n", 2},
		{"a file that nobody asks for", "lib/more.go", "package lib\nfunc More() {}\n", 1},
		{"a name that was missing", "lib/close.go", "package lib\nfunc Close() {}\n", 2},
		{"an interface", "port.go", "package m\ntype Flusher interface{ Flush() }\n", 2},
		{"a method away from its type", "lib/flush.go", "package lib\nfunc (Tape) Flush() {}\n", 2},
		{"a version", "go.mod", strings.Replace(manifest, "v1.0.0", "v1.2.0", 1), 0},
		{"a requirement", "go.mod", manifest + "require example.org/far/away v1.0.0\n", 1},
	} {
		p.Write(step.path, step.text)
		if got := p.MatchClean(step.name).Receipt.Stages[engine.StageResolve].Computed; got != step.resolved {
			t.Errorf("%s: resolved %d files, want %d", step.name, got, step.resolved)
		}
	}
}

func TestManifestsAboveTheRoot(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	above := func(name, text string) {
		if err := os.WriteFile(filepath.Join(p.Options.Root, "..", name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(step, target string, linked bool) {
		p.MatchClean(step)
		link := `"source":"app/main.go","target":"` + target + `","relation":"imports"`
		if strings.Contains(p.Published()["graph.json"], link) != linked {
			t.Errorf("%s: want %v for the import of %s", step, linked, target)
		}
	}
	p.Write("lib/lib.go", "package lib\n")
	p.Write("app/main.go", "package main\nimport (\n_ \"example.com/top/project/lib\"\n_ \"example.com/top/sibling\"\n)\n")
	expect("no manifest", "package:lib", false)
	above("go.mod", "module example.com/top\n")
	expect("a go.mod above", "package:lib", true)
	expect("a go.mod above", "external:go/example.com/top", true)

	p.Write("lib/go.mod", "module example.com/top/project/lib\n")
	p.Write("app/go.mod", "module example.com/app\n")
	expect("two modules", "package:lib", false)
	above("go.work", "use ./project/lib\nuse ./project/app\n")
	expect("a go.work above", "package:lib", true)
	above("go.work", "use ./project/lib\n")
	expect("a go.work that leaves the importer out", "package:lib", false)
}
