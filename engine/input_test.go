package engine_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func TestABadFileIsADiagnosticAndTheRestIsBuilt(t *testing.T) {
	for _, bad := range []struct{ name, path, text, message, manifest, node string }{
		{"syntax", "text/bad.go", "package text\n\nfunc Good() {}\n\nfunc Bad( {\n", "", `"partial":"line 5`, "text/bad.go#Good"},
		{"oversized", "text/big.go", "package text\n" + strings.Repeat("// filler\n", 200), "max-source-bytes", `"skipped":"oversized"`, ""},
		{"binary", "web/clip.ts", "G@\x00\x10\x00", "binary", `"skipped":"binary"`, ""},
		{"manifest", "web/deep/package.json", `{"name": `, "", `"partial":"`, ""},
	} {
		t.Run(bad.name, func(t *testing.T) {
			f := newFixture(t)
			f.Options.MaxSourceBytes = 1000
			f.Update()
			f.Write(bad.path, bad.text)
			for _, step := range []string{"adding it", "no change"} {
				found := f.MatchClean(step).Diagnostics
				if len(found) == 0 || found[0].Path != bad.path || !strings.Contains(found[0].Message, bad.message) {
					t.Errorf("after %s the diagnostics are %v", step, found)
				}
			}
			published := f.Published()
			if manifest := published[graphdoc.ManifestName]; !strings.Contains(manifest, bad.manifest) {
				t.Errorf("the manifest lacks %s:\n%s", bad.manifest, manifest)
			}
			if graph := published[graphdoc.GraphName]; !strings.Contains(graph, "main.go#main") || !strings.Contains(graph, bad.node) {
				t.Errorf("the graph is\n%s", graph)
			}
			f.Write(bad.path, map[string]string{".go": "package text\n", ".ts": "", ".json": "{}"}[filepath.Ext(bad.path)])
			if found := f.MatchClean("repairing it").Diagnostics; len(found) > 0 {
				t.Errorf("the diagnostics remain: %v", found)
			}
		})
	}
}

func TestAPanicInAnExtractorCostsOneFile(t *testing.T) {
	f := newFixture(t)
	result := f.buildWith(engine.Host{Languages: altered("go", func(l *lang.Language) {
		extract := l.Extract
		l.Extract = func(text []byte) *facts.File {
			if bytes.Contains(text, []byte("Pad")) {
				panic("no padding")
			}
			return extract(text)
		}
	})})
	if found := result.Diagnostics; len(found) != 1 || found[0].Path != "text/pad.go" || !strings.Contains(found[0].Message, "no padding") {
		t.Errorf("the diagnostics are %v", found)
	}
	if !strings.Contains(f.Published()[graphdoc.GraphName], "store/db.go#Open") {
		t.Error("the other files are missing")
	}
}

func TestFilesAsUsersSaveThemGiveTheSameGraph(t *testing.T) {
	f := built(t)
	want := f.Published()[graphdoc.GraphName]
	f.Write("store/db.go", strings.ReplaceAll(f.read("store/db.go"), "\n", "\r\n"))
	f.Write("go.mod", "\ufeff"+f.read("go.mod"))
	f.Write("run.py", "\xff\xfe"+strings.Join(strings.Split(f.read("run.py"), ""), "\x00")+"\x00")
	if result := f.MatchClean("saving"); f.Published()[graphdoc.GraphName] != want || len(result.Diagnostics) > 0 {
		t.Errorf("the graph changed; diagnostics: %v", result.Diagnostics)
	}
}

func TestFilesThatChangeOrVanishDuringABuild(t *testing.T) {
	for _, stage := range []engine.Stage{engine.StageExtract, engine.StageResolve, engine.StagePublish} {
		f := newFixture(t)
		options := f.Options
		options.Progress = func(p engine.Progress) {
			if p.Stage == stage && p.Done == 0 {
				f.replace("store/db.go", "Close", "Clear")
				f.replace("go.mod", "shop", "mall")
				f.Remove("tools/lint.py")
			}
		}
		_, err := engine.Host{Now: later}.Build(context.Background(), options)
		must(t, err)
		f.MatchClean(fmt.Sprint("edits at the start of ", stage))
		if graph := f.Published()[graphdoc.GraphName]; !strings.Contains(graph, "DB.Clear") || strings.Contains(graph, "lint") {
			t.Errorf("the edits at the start of %s are lost", stage)
		}
	}
}

func TestAnEmptyTree(t *testing.T) {
	options := engine.Options{Root: t.TempDir(), Verify: true}
	for _, published := range []bool{true, false} {
		result, err := engine.Build(context.Background(), options)
		must(t, err)
		if r := result.Receipt; r.Published != published || r.Files.Total+r.Nodes+len(result.Differences) > 0 {
			t.Errorf("%+v", result)
		}
	}
}

func TestBadOptionsWriteNothing(t *testing.T) {
	root := t.TempDir()
	for _, options := range []engine.Options{
		{MaxWorkers: -1}, {MaxSourceBytes: -1}, {Resolution: -1}, {Resolution: math.NaN()}, {Resolution: math.Inf(1)},
		{ExcludeHubs: 101}, {Out: root}, {Out: filepath.Dir(root)},
	} {
		options.Root = root
		if _, err := engine.Build(context.Background(), options); !errors.Is(err, engine.ErrOptions) {
			t.Errorf("%+v: error is %v", options, err)
		}
	}
	missing := filepath.Join(root, "missing")
	_, err := engine.Build(context.Background(), engine.Options{Root: missing})
	if failed, ok := errors.AsType[*engine.Error](err); !ok || failed.Path != missing || !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing root: error is %v", err)
	}
	if entries, _ := os.ReadDir(root); len(entries) > 0 {
		t.Errorf("the root holds %v", entries)
	}
}

func TestTheOutputFoldersGitignore(t *testing.T) {
	f := built(t)
	if got := f.Published()[".gitignore"]; !strings.Contains(got, "\n/graph.json\n") {
		t.Errorf("by default it is %q", got)
	}
	f.Options.CommitOutputs = true
	if f.Update(); !strings.Contains(f.Published()[".gitignore"], "\n/cache/\n") || strings.Contains(f.Published()[".gitignore"], "graph.json") {
		t.Errorf("with commit_outputs it is %q", f.Published()[".gitignore"])
	}
	f.Options.Out = t.TempDir()
	must(t, os.WriteFile(f.out(".gitignore"), []byte("mine\n"), 0o666))
	if f.Update(); f.Published()[".gitignore"] != "mine\n" {
		t.Error("the user's own was overwritten")
	}
	if f.Options.Verify = true; f.Update().Differences != nil {
		t.Error("the user's own counts as a difference")
	}
}

func TestAnEarlierOutputFolderIsNotScanned(t *testing.T) {
	f := built(t)
	want, out := f.Published(), f.Options.Out
	f.Options.Out, f.Options.CommitOutputs = f.path("docs/graph"), true
	f.Update()
	f.Options.Out, f.Options.CommitOutputs = out, false
	f.Update()
	f.Match("a build into docs/graph", want)
}

func TestVerify(t *testing.T) {
	f := newFixture(t)
	f.Options.Out, f.Options.Verify, f.Options.NoGitignore = f.path("docs/graph"), true, true
	if found := f.Update().Differences; found != nil {
		t.Errorf("a sound build differs: %v", found)
	}
	// An extractor that changes without a new version is the drift that it is for.
	found := f.buildWith(engine.Host{Languages: altered("go", func(l *lang.Language) {
		extract := l.Extract
		l.Extract = func(text []byte) *facts.File { return extract(bytes.ReplaceAll(text, []byte("Pad"), []byte("Fill"))) }
	})}).Differences
	if !slices.ContainsFunc(found, func(d engine.Difference) bool {
		return d.Artifact == graphdoc.GraphName && strings.Contains(fmt.Sprint(d.Extra), "pad.go#Pad") && strings.Contains(fmt.Sprint(d.Missing), "pad.go#Fill")
	}) {
		t.Errorf("the differences are %+v", found)
	}
}

func TestProgressCountsUpToItsTotal(t *testing.T) {
	f := newFixture(t)
	last := map[engine.Stage]engine.Progress{}
	f.Options.Progress = func(p engine.Progress) { last[p.Stage] = p }
	f.Update()
	for _, stage := range []engine.Stage{engine.StageExtract, engine.StageResolve, engine.StageAnalysis, engine.StagePublish} {
		if p := last[stage]; p.Total == 0 || p.Done != p.Total {
			t.Errorf("%s ended at %+v", stage, p)
		}
	}
}
