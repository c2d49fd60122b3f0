package project

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func newRoot(t *testing.T) string {
	top, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	root := filepath.Join(top, "outer", "root")
	write(t, root, "app.cfg", "one\r\n")
	return root
}

func scan(t *testing.T, root string, p *lang.Project) Tree {
	t.Helper()
	const limit = 20
	listing, err := detect.Scan(context.Background(), detect.Options{Root: root, MaxSourceBytes: limit, IsManifest: p.IsManifest})
	must(t, err)
	return Tree{Root: root, Snapshot: &detect.Snapshot{Files: listing.Files}, MaxBytes: limit}
}

func asking(ask func(lang.Manifests) any) *lang.Project {
	return &lang.Project{
		IsManifest: func(base string) bool { return base == "app.cfg" },
		Load:       func(m lang.Manifests) lang.Settings { return lang.Settings{"answer": fmt.Append(nil, ask(m))} },
	}
}

func read(name string) func(lang.Manifests) any {
	return func(m lang.Manifests) any { text, ok := m.Read(name); return fmt.Sprintf("%q %v", text, ok) }
}

func TestAProjectIsStaleExactlyWhenAnAnswerChanges(t *testing.T) {
	for _, c := range []struct {
		ask           func(lang.Manifests) any
		file, text    string
		before, after string
	}{
		{func(m lang.Manifests) any { return m.Paths() }, "sub/app.cfg", "", "[app.cfg]", "[app.cfg sub/app.cfg]"},
		{func(m lang.Manifests) any { return m.Paths() }, "app.cfg", "two", "[app.cfg]", "[app.cfg]"},
		{func(m lang.Manifests) any { return m.Has("x.bin") }, "x.bin", "", "false", "true"},
		{func(m lang.Manifests) any { p, _ := m.Above("top.cfg"); return p }, "../../top.cfg", "", "", "../../top.cfg"},
		{func(m lang.Manifests) any { return m.RootName(2) }, "x", "", "outer/root", "outer/root"},
		{read("app.cfg"), "app.cfg", "two", `"one\n" true`, `"two" true`},
		{read("app.cfg"), "app.cfg", "more than twenty bytes", `"one\n" true`, `"" false`},
		{read("base.bin"), "base.bin", "", `"" false`, `"" true`},
		{read("../base.cfg"), "../base.cfg", "x", `"" false`, `"x" true`},
		{read("../base.cfg"), "../base.cfg", "more than twenty bytes", `"" false`, `"" false`},
		{read("node_modules/p/base.cfg"), "node_modules/p/base.cfg", "x", `"" false`, `"x" true`},
		{read("folder"), "folder/file", "", `"" false`, `"" false`},
	} {
		root, p := newRoot(t), asking(c.ask)
		first, err := Load(p, scan(t, root, p))
		must(t, err)
		var w wire.Writer
		first.Encode(&w)
		first = Decode(wire.NewReader(w.Data))

		write(t, root, c.file, c.text)
		tree := scan(t, root, p)
		cause, err := first.Stale(p, tree)
		must(t, err)
		second, err := Load(p, tree)
		must(t, err)
		again, err := second.Stale(p, tree)
		must(t, err)
		before, after := string(first.Settings["answer"]), string(second.Settings["answer"])
		if before != c.before || after != c.after || (cause != "") != (before != after) || again != "" {
			t.Errorf("writing %s: %s became %s, want %s and %s; stale because %q, then %q", c.file, before, after, c.before, c.after, cause, again)
		}
	}
}

func TestALinkDoesNotLeadOutOfTheRoot(t *testing.T) {
	root, p := newRoot(t), asking(read("link.cfg"))
	write(t, root, "../other.cfg", "outside")
	if err := os.Symlink("../other.cfg", filepath.Join(root, "link.cfg")); err != nil {
		t.Skipf("can't make a link: %v", err)
	}
	record, err := Load(p, scan(t, root, p))
	must(t, err)
	if got := string(record.Settings["answer"]); got != `"" false` {
		t.Errorf("read %s", got)
	}
}
