package engine_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/engine/internal/store"
)

func TestTheCacheStaysSmallOverManyEdits(t *testing.T) {
	t.Parallel()
	edits := 40
	if soak() {
		edits = 1000
	}
	f := newFixture(t)
	for i := range 60 {
		f.Write(fmt.Sprintf("text/words%d.go", i), fmt.Sprintf("package text\n\nfunc Word%d() {\n%s}\n", i, strings.Repeat("\tPad(\"\")\n", i)))
	}
	f.Update()
	cold, collections := f.tables(), 0
	for i, last := 0, cold; i < edits; i++ {
		f.edit(i)
		if result := f.Update(); computed(result, engine.StageExtract) != 1 || computed(result, engine.StageResolve) != 1 {
			t.Fatalf("edit %d: %+v", i, result.Receipt)
		}
		now := f.tables()
		if now.Bytes > 2*cold.Bytes {
			t.Fatalf("after %d edits the cache is %+v; cold, it was %+v", i+1, now, cold)
		}
		if now.Tables < last.Tables {
			collections++
			f.edit(i - 1)
			if parsed := subjects(f.MatchClean("a collection"), engine.StageExtract); parsed != "" {
				t.Fatalf("an undo after a collection parsed %s", parsed)
			}
		}
		last = f.tables()
	}
	if collections == 0 || collections > edits/2 {
		t.Errorf("%d edits made %d collections", edits, collections)
	}
	// Rendering and resolving everything reads every value that must have been kept.
	f.Remove("../out/graph.json")
	f.replace("go.mod", "shop", "mall")
	f.MatchClean("all edits")
}

func TestAStateOfAnotherVersion(t *testing.T) {
	f := built(t)
	must(t, store.WriteFile(f.out("cache/worktree.state"), []byte("\x0fcompass state 0 and more")))
	result := f.buildWith(engine.Host{})
	if len(result.Warnings) != 0 || result.Receipt.Published {
		t.Errorf("%+v", result)
	}
	expectIdle(t, f.MatchClean("an upgrade"))
}

func TestNoLinkLeadsOutOfTheCache(t *testing.T) {
	for _, link := range []string{"cache", "cache/values", "cache/values.stale"} {
		f, elsewhere := newFixture(t), t.TempDir()
		must(t, os.WriteFile(filepath.Join(elsewhere, "precious"), nil, 0o666))
		must(t, os.MkdirAll(filepath.Dir(f.out(link)), 0o777))
		must(t, os.Symlink(elsewhere, f.out(link)))
		must(t, os.WriteFile(f.out(".gitignore"), []byte("# Written by Compass.\n"), 0o666))
		f.MatchClean("linking " + link)
		if entries, err := os.ReadDir(elsewhere); err != nil || len(entries) != 1 || entries[0].Name() != "precious" {
			t.Errorf("through %s, the other folder came to hold %v (%v)", link, entries, err)
		}
	}
}

func TestAnotherProgramsFilesAreNotReplaced(t *testing.T) {
	for _, name := range []string{"manifest.json", "graph.html", "cache/values/mine"} {
		f := newFixture(t)
		must(t, os.MkdirAll(filepath.Dir(f.out(name)), 0o777))
		must(t, os.WriteFile(f.out(name), []byte("{}"), 0o666))
		_, err := engine.Build(t.Context(), f.Options)
		if kept, _ := os.ReadFile(f.out(name)); !errors.Is(err, engine.ErrOptions) || string(kept) != "{}" {
			t.Errorf("%s became %q, with the error %v", name, kept, err)
		}
	}
}
