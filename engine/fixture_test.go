package engine_test

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// A fixture is a copy of testdata/shop.txtar, a project in three languages.
type fixture struct {
	*casetest.Project
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	archive, err := txtar.ParseFile("testdata/shop.txtar")
	must(t, err)
	f := fixture{casetest.NewProject(t), t}
	f.Options.Explain = true
	for _, file := range archive.Files {
		f.Write(file.Name, string(file.Data))
	}
	return f
}

func built(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t)
	f.Update()
	return f
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (f fixture) path(name string) string { return filepath.Join(f.Options.Root, name) }
func (f fixture) out(name string) string  { return filepath.Join(f.Options.Out, name) }

func (f fixture) read(name string) string {
	f.t.Helper()
	data, err := os.ReadFile(f.path(name))
	must(f.t, err)
	return string(data)
}

func (f fixture) replace(name, old, with string) {
	f.t.Helper()
	text := f.read(name)
	if !strings.Contains(text, old) {
		f.t.Fatalf("%s has no %q", name, old)
	}
	f.Write(name, strings.Replace(text, old, with, 1))
}

// edit gives a Go file one more function, so that every artifact changes.
func (f fixture) edit(n int) {
	f.Write("store/extra.go", fmt.Sprintf("package store\n\nfunc Extra%d() { Open() }\n", n))
}

func (f fixture) buildWith(h engine.Host) *engine.Result {
	f.t.Helper()
	result, err := h.Build(context.Background(), f.Options)
	must(f.t, err)
	return result
}

// clean returns what a clean build of the tree publishes.
func (f fixture) clean() map[string]string {
	f.t.Helper()
	p := *f.Project
	p.Options.Out = f.t.TempDir()
	p.Update()
	return p.Published()
}

func (f fixture) tables() store.Size { return store.Measure(f.out("cache/values")) }

// listing describes the output folder so that any write shows.
func (f fixture) listing() string {
	f.t.Helper()
	var text strings.Builder
	must(f.t, filepath.Walk(f.Options.Out, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			fmt.Fprintln(&text, path, info.Size(), info.ModTime())
		}
		return err
	}))
	return text.String()
}

// expectWhole fails unless each artifact is that of one of the generations, and
// a manifest of the last one is there only when everything else is.
func (f fixture) expectWhole(step string, before, after map[string]string) {
	f.t.Helper()
	got := f.Published()
	for name := range after {
		if got[name] != before[name] && got[name] != after[name] {
			f.t.Fatalf("after %s, %s is of neither generation", step, name)
		}
		if got[graphdoc.ManifestName] == after[graphdoc.ManifestName] && got[name] != after[name] {
			f.t.Fatalf("after %s, the manifest is ahead of %s", step, name)
		}
	}
}

func (f fixture) expectNoTemporaries(step string) {
	f.t.Helper()
	if listing := f.listing(); strings.Contains(listing, "compass-tmp") || strings.Contains(listing, ".fresh") {
		f.t.Fatalf("after %s the output folder holds\n%s", step, listing)
	}
}

// subjects lists what the explanations of a stage are about.
func subjects(result *engine.Result, stage engine.Stage) string {
	var names []string
	for _, e := range result.Explanations {
		if e.Stage == stage && e.Subject != "" {
			names = append(names, e.Subject)
		}
	}
	return strings.Join(names, " ")
}

func computed(result *engine.Result, stage engine.Stage) int {
	return result.Receipt.Stages[stage].Computed
}

// altered returns the languages, with a changed copy of one.
func altered(dialect string, change func(*lang.Language)) []*lang.Language {
	languages := slices.Clone(all.Languages())
	at := slices.IndexFunc(languages, func(l *lang.Language) bool { return l.Dialect == dialect })
	language := *languages[at]
	change(&language)
	languages[at] = &language
	return languages
}

// later is a clock by which every file is old enough to trust.
func later() time.Time { return time.Now().Add(time.Minute) }

func soak() bool { return os.Getenv("COMPASS_SOAK") == "1" }
