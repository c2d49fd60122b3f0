package casetest

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/engine"
)

// T is what a Project needs of a test; testing.T and rapid.T both have it.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

// A Project is a tree in a temporary folder, to edit and to build.
type Project struct {
	// Options are those of each build. Root and Out are set already.
	Options engine.Options
	t       T
	scratch string
}

// NewProject returns an empty project.
func NewProject(t T) *Project {
	scratch, err := os.MkdirTemp("", "compass-case-")
	p := &Project{t: t, scratch: scratch}
	p.must(err)
	t.Cleanup(func() { p.must(os.RemoveAll(scratch)) })
	p.Options = engine.Options{Root: filepath.Join(scratch, "project"), Out: filepath.Join(scratch, "out")}
	p.must(os.Mkdir(p.Options.Root, 0o777))
	return p
}

func (p *Project) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatalf("%v", err)
	}
}

func (p *Project) place(path string) string {
	path = filepath.Join(p.Options.Root, filepath.FromSlash(path))
	p.must(os.MkdirAll(filepath.Dir(path), 0o777))
	return path
}

// Write creates or replaces a file.
func (p *Project) Write(path, text string) { p.must(os.WriteFile(p.place(path), []byte(text), 0o666)) }

// WriteArchive writes the files of a txtar archive.
func (p *Project) WriteArchive(archive string) {
	for _, file := range txtar.Parse([]byte(archive)).Files {
		p.Write(file.Name, string(file.Data))
	}
}

// Rename moves a file or a folder.
func (p *Project) Rename(from, to string) { p.must(os.Rename(p.place(from), p.place(to))) }

// Remove deletes a file or a folder.
func (p *Project) Remove(path string) { p.must(os.RemoveAll(p.place(path))) }

// MoveRoot gives the root folder another name. The output folder stays.
func (p *Project) MoveRoot(name string) {
	if root := filepath.Join(p.scratch, name); root != p.Options.Root {
		p.must(os.Rename(p.Options.Root, root))
		p.Options.Root = root
	}
}

// Update builds the project. A warning fails the test, since it means that the
// cache was thrown away and the build proves nothing about reuse.
func (p *Project) Update() *engine.Result {
	p.t.Helper()
	return p.build(p.Options)
}

func (p *Project) build(options engine.Options) *engine.Result {
	p.t.Helper()
	result, err := engine.Build(context.Background(), options)
	p.must(err)
	saysItIsEmpty := result.Receipt.Nodes == 0 && len(result.Warnings) == 1 && strings.HasPrefix(result.Warnings[0], "the graph is empty")
	if len(result.Warnings) > 0 && !saysItIsEmpty {
		p.t.Fatalf("warnings: %q", result.Warnings)
	}
	return result
}

// Published returns the text of each published file, by name.
func (p *Project) Published() map[string]string { return p.published(p.Options.Out) }

func (p *Project) published(out string) map[string]string {
	entries, err := os.ReadDir(out)
	p.must(err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			data, err := os.ReadFile(filepath.Join(out, entry.Name()))
			p.must(err)
			files[entry.Name()] = string(data)
		}
	}
	return files
}

// MatchClean updates the project, and fails unless what it publishes and reports
// is what a clean build does.
func (p *Project) MatchClean(step string) *engine.Result {
	p.t.Helper()
	warm := p.Update()
	options := p.Options
	options.Out = filepath.Join(p.scratch, "clean")
	clean := p.build(options)
	p.Match(step, p.published(options.Out))
	if !slices.Equal(warm.Diagnostics, clean.Diagnostics) {
		p.t.Fatalf("after %s the diagnostics are %v, but a clean build's are %v", step, warm.Diagnostics, clean.Diagnostics)
	}
	p.must(os.RemoveAll(options.Out))
	return warm
}

// Match fails unless the published files are the wanted ones.
func (p *Project) Match(step string, want map[string]string) {
	p.t.Helper()
	got := p.Published()
	if names, wanted := slices.Sorted(maps.Keys(got)), slices.Sorted(maps.Keys(want)); !slices.Equal(names, wanted) {
		p.t.Fatalf("after %s the published files are %v, want %v", step, names, wanted)
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(want))) {
		if got[name] != want[name] && name != "manifest.json" {
			p.t.Fatalf("after %s, %s differs\nextra:\n%smissing:\n%s", step, name, linesOnlyIn(got[name], want[name]), linesOnlyIn(want[name], got[name]))
		}
	}
	if !maps.Equal(got, want) {
		p.t.Fatalf("after %s the manifest is\n%s\nwant\n%s", step, got["manifest.json"], want["manifest.json"])
	}
}

func linesOnlyIn(text, other string) string {
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), func(line string) bool {
		return strings.Contains(other, line)
	}), "")
}
