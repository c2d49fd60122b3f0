package export_test

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/export"
	"github.com/compass-graph/compass/internal/testkit"
)

type project struct {
	t         *testing.T
	root, out string
}

func newProject(t *testing.T) project {
	root := t.TempDir()
	p := project{t, root, filepath.Join(root, engine.DefaultOut)}
	p.write("main.py", "from store import open_db\n\ndef run():\n    open_db()\n")
	p.write("store.py", "import sqlite3\n\ndef open_db():\n    connect()\n\ndef connect():\n    sqlite3.connect('db')\n")
	p.write("extra.py", "def spare():\n    pass\n")
	return p
}

func (p project) check(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

func (p project) write(name, text string) {
	p.t.Helper()
	path := filepath.Join(p.root, name)
	p.check(errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)))
}

// published lists what is in an output folder, folders too, but not machine state.
func (p project) published(out string) map[string]string {
	files := map[string]string{}
	p.check(fs.WalkDir(os.DirFS(out), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "cache" {
			return fs.SkipDir
		}
		data, _ := os.ReadFile(filepath.Join(out, name))
		files[name] = string(data)
		return err
	}))
	return files
}

// update compares the output folder with a clean build's, and with its manifest.
func (p project) update(formats ...string) *engine.Result {
	p.t.Helper()
	result, err := engine.Build(p.t.Context(), engine.Options{Root: p.root, Exports: formats, Explain: true})
	p.check(err)
	clean := p.t.TempDir()
	_, err = engine.Build(p.t.Context(), engine.Options{Root: p.root, Out: clean, Exports: formats})
	p.check(err)
	got := p.published(p.out)
	if want := p.published(clean); !maps.Equal(got, want) {
		p.t.Errorf("with %q, the %d published paths are not the clean build's %d", formats, len(got), len(want))
	}
	manifest, err := graphdoc.ReadManifest(p.out)
	p.check(err)
	for name, text := range got {
		if strings.HasPrefix(name, "exports/") && text != "" && manifest.Artifacts[name].Digest != fingerprint.Of([]byte(text)).String() {
			p.t.Errorf("the manifest lacks the digest of %s", name)
		}
	}
	return result
}

func TestSidecarsAreACleanBuilds(t *testing.T) {
	p, all := newProject(t), export.Formats()
	p.update(all...)
	graph, manifest, err := graphdoc.Read(p.out)
	p.check(err)
	if got := strings.Join(manifest.Options.Exports, " "); got != "csv cypher dot graphml mermaid obsidian svg" {
		t.Errorf("the manifest records %q", got)
	}
	for format, name := range map[export.Format]string{export.GraphML: "graph.graphml", export.SVG: "graph.svg"} {
		var want strings.Builder
		e, err := export.New(format, graph, "")
		p.check(errors.Join(err, e.Print(&want)))
		if p.published(p.out)["exports/"+name] != want.String() {
			t.Errorf("the sidecar %s is not the export of graph.json", name)
		}
	}
	if p.update(append([]string{"svg"}, all...)...).Receipt.Published {
		t.Error("the same formats in another order were published again")
	}

	p.write("extra.py", "# moved down\ndef spare():\n    pass\n")
	var causes []string
	for _, why := range p.update(all...).Explanations {
		if strings.HasPrefix(why.Subject, "exports/obsidian/") || why.Subject == "exports/graph.graphml" {
			causes = append(causes, why.Subject+": "+why.Cause)
		}
	}
	if got := strings.Join(causes, "; "); got != "exports/graph.graphml: 2 of 10 pieces changed; exports/obsidian/extra.py.md: 1 of 1 pieces changed" {
		t.Errorf("the work for one comment was %s", got)
	}

	p.check(os.Rename(filepath.Join(p.root, "extra.py"), filepath.Join(p.root, "moved.py")))
	p.write("compass-out/exports/graph.dot", "edited by hand")
	p.update(all...)
	p.write("compass-out/exports/nodes.csv", "")
	p.check(os.RemoveAll(filepath.Join(p.out, "cache")))
	p.update("csv", "svg")
	p.update()
}

func TestSidecarsLeaveOtherFilesAlone(t *testing.T) {
	p := newProject(t)
	p.write("compass-out/exports/graph.dot", "mine")
	for _, formats := range [][]string{{"svg"}, {"dot"}, nil} {
		_, err := engine.Build(t.Context(), engine.Options{Root: p.root, Exports: formats})
		if refused := errors.Is(err, export.ErrForeign); refused != (len(formats) > 0 && formats[0] == "dot") || p.published(p.out)["exports/graph.dot"] != "mine" {
			t.Errorf("with %q: %v, or the file changed", formats, err)
		}
	}

	elsewhere := t.TempDir()
	if err := os.Symlink(elsewhere, filepath.Join(p.out, "exports", "obsidian")); err != nil {
		t.Skip("symbolic links are not available")
	}
	_, err := engine.Build(t.Context(), engine.Options{Root: p.root, Exports: []string{"obsidian"}})
	if written, _ := os.ReadDir(elsewhere); err == nil || len(written) > 0 {
		t.Errorf("through a link: %v, and %d files written", err, len(written))
	}
	if _, err := engine.Build(t.Context(), engine.Options{Root: p.root, Exports: []string{"png"}}); !errors.Is(err, engine.ErrOptions) {
		t.Errorf("an unknown format: %v", err)
	}
}

func TestGraphifyExplainsASymbol(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	testkit.Need(t, "graphify", "graphify", "--version")
	p := newProject(t)
	p.update()
	explain := exec.Command("graphify", "explain", "open_db", "--graph", filepath.Join(p.out, graphdoc.GraphName))
	explain.Dir = t.TempDir()
	out, err := explain.CombinedOutput()
	for _, want := range []string{"store.py#open_db", "store.py L3", "<-- run [calls] [EXTRACTED]", "--> connect [calls] [EXTRACTED]"} {
		if err != nil || !strings.Contains(string(out), want) {
			t.Fatalf("want %q; got %v\n%s", want, err, out)
		}
	}
}
