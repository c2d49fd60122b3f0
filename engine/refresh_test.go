package engine_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// expectFresh asks first, and builds clean afterwards, so that no time passes between a save and the call.
func (f fixture) expectFresh(step string, refresh casetest.Refresher) *engine.Result {
	f.t.Helper()
	got, result := f.Answers(refresh)
	want, _ := f.Clean()
	f.MatchText(step, got, want)
	return result
}

func (f fixture) status() *engine.Status {
	f.t.Helper()
	status, err := engine.Inspect(f.t.Context(), f.Options)
	must(f.t, err)
	return status
}

func TestARefreshLeavesPublishingToTheNextUpdate(t *testing.T) {
	f := built(t)
	before := f.Published()
	f.edit(1)
	if s := f.status(); s.Current || s.Lagging {
		t.Errorf("after an edit: %+v", s)
	}
	result := f.expectFresh("an edit", engine.Refresh)
	if expectWork(t, result, "store/extra.go", "store/extra.go"); computed(result, engine.StageAnalysis) > 0 {
		t.Error("a refresh analysed the graph")
	}
	f.Match("a refresh", before)
	if s := f.status(); s.Current || !s.Lagging || !s.Whole || !slices.Equal(s.Added, []string{"store/extra.go"}) {
		t.Errorf("after a refresh: %+v", s)
	}
	expectWork(t, f.expectFresh("nothing", engine.Refresh), "", "")

	result = f.MatchClean("a refresh")
	if expectWork(t, result, "", ""); !result.Receipt.Published || result.Receipt.Files.Added != 1 {
		t.Errorf("the update after a refresh: %+v", result.Receipt)
	}
	if s := f.status(); !s.Current || s.Lagging {
		t.Errorf("after an update: %+v", s)
	}
}

func TestStatusJudgesThePublishedFilesAndNotTheLastRefresh(t *testing.T) {
	f := newFixture(t)
	f.Remove("go.mod")
	f.Update()
	f.edit(1)
	f.expectFresh("an edit", engine.Refresh)
	f.Remove("store/extra.go")
	if s := f.status(); !s.Current {
		t.Errorf("after an edit was refreshed and undone: %+v", s)
	}
	f.Write("../go.mod", "module example.com/top\n")
	f.expectFresh("a go.mod above the root", engine.Refresh)
	if s := f.status(); s.Current || !s.Lagging || len(s.Other) == 0 {
		t.Errorf("after an outside input was refreshed: %+v", s)
	}
	f.MatchClean("an outside input")
}

func TestAnUpdateAfterManyRefreshesAndCollections(t *testing.T) {
	f := built(t)
	f.replace("store/db.go", "func Open(", "func Added() {}\n\nfunc Open(")
	collections := 0
	for i, last := 0, f.tables(); i < 30; i, last = i+1, f.tables() {
		f.edit(i)
		if f.Answers(engine.Refresh); f.tables().Tables <= last.Tables {
			collections++
		}
	}
	if collections == 0 {
		t.Error("nothing was collected, so this shows nothing")
	}
	f.MatchClean("the refreshes") // the analysis subtracts topologies that no source has had since
}

func TestQueriesWaitForNobody(t *testing.T) {
	f := built(t)
	f.edit(1)
	holding, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	hold := sync.OnceFunc(func() { close(holding); <-release })
	go func(options engine.Options) {
		_, err := engine.Host{Before: func(string, string) error { hold(); return nil }}.Build(context.Background(), options)
		done <- err
	}(f.Options)
	<-holding

	f.edit(2)
	want, _ := f.Clean()
	f.Options.Notice = func(message string) { t.Error(message) }
	var queries sync.WaitGroup
	for range 4 {
		queries.Go(func() { f.MatchAnswers("an edit during an update", engine.Refresh, want) })
	}
	queries.Wait()
	close(release)
	must(t, <-done)

	f.edit(3)
	want, _ = f.Clean()
	for range 4 {
		queries.Go(func() { f.MatchAnswers("an edit", engine.Refresh, want) })
	}
	queries.Wait()
	expectWork(t, f.MatchClean("the queries"), "", "")
}

func TestARefreshRepairsTheCache(t *testing.T) {
	for _, pattern := range []string{"*.state", "values/SEAL", "values/*.sst", "index", "index.pack"} {
		f := built(t)
		f.damage("cache/"+pattern, damages["overwritten"])
		f.edit(1)
		view, _, err := engine.Refresh(t.Context(), f.Options)
		must(t, err)
		if _, found := view.Index.ByID("store/extra.go#Extra1"); !found || view.Index.Close() != nil {
			t.Errorf("%s: the edit is missing", pattern)
		}
		expectWork(t, f.expectFresh(pattern, engine.Refresh), "", "")
		f.MatchClean(pattern)
	}
}

func TestTheBudgetDoesNotChangeTheOutput(t *testing.T) {
	f := newFixture(t)
	for i := range 40 {
		f.Write(fmt.Sprintf("text/chain%d.go", i), fmt.Sprintf("package text\n\ntype T%d struct{ Next T%d }\n\nfunc (t T%[1]d) M() { t.Next.Next.M() }\n", i, (i+1)%40))
	}
	f.Options.MaxWorkers = 4
	f.buildWith(engine.Host{Memory: 1}) // every parse runs alone, and no facts stay loaded
	f.Match("a build in no memory", f.clean())
	f.Remove("text/chain7.go")
	f.buildWith(engine.Host{Memory: 1})
	f.Match("an update in no memory", f.clean())
}

// interrupt cancels a build on one worker once a stage has done so many items.
func (f fixture) interrupt(stage engine.Stage, done int) {
	f.t.Helper()
	ctx, cancel := context.WithCancel(f.t.Context())
	defer cancel()
	options := f.Options
	options.MaxWorkers = 1
	options.Progress = func(p engine.Progress) {
		if p.Stage == stage && p.Done == done {
			cancel()
		}
	}
	if _, err := engine.Build(ctx, options); !errors.Is(err, context.Canceled) {
		f.t.Fatalf("interrupted in %s: the error is %v", stage, err)
	}
}

func TestAnInterruptedBuildKeepsItsWork(t *testing.T) {
	sources := computed(newFixture(t).Update(), engine.StageResolve)
	for _, test := range []struct {
		stage                      engine.Stage
		done, mostParsed, resolved int
	}{
		{engine.StageExtract, 8, sources - 4, sources}, // some of the eight are manifests
		{engine.StageResolve, 5, 0, sources - 5},
		{engine.StageAnalysis, 0, 0, 0},
	} {
		f := newFixture(t)
		f.interrupt(test.stage, test.done)
		result := f.MatchClean("an interrupt")
		if computed(result, engine.StageExtract) > test.mostParsed || computed(result, engine.StageResolve) != test.resolved {
			t.Errorf("after an interrupt in %s: %+v", test.stage, result.Receipt)
		}
	}
}

func TestEditsBetweenInterruptsAreNotLost(t *testing.T) {
	f := built(t)
	original := f.read("store/db.go")
	f.replace("store/db.go", "func Open(", "func Opened(")
	f.replace("go.mod", "shop", "mall")
	f.interrupt(engine.StageResolve, 1)
	if s := f.status(); s.Current || s.Lagging {
		t.Errorf("after an interrupt: %+v", s)
	}
	f.Write("store/db.go", original)
	f.Remove("text/pad.go")
	f.interrupt(engine.StageResolve, 1)
	f.expectFresh("two interrupts", engine.Refresh)
	f.MatchClean("two interrupts")
}

func (f fixture) git(arguments ...string) {
	f.t.Helper()
	command := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, arguments...)...)
	command.Dir = f.Options.Root
	if output, err := command.CombinedOutput(); err != nil {
		f.t.Fatalf("git %s: %v\n%s", strings.Join(arguments, " "), err, output)
	}
}

func (f fixture) commitAll() {
	f.git("add", "--all")
	f.git("commit", "--quiet", "--no-gpg-sign", "-m", "work")
}

func TestANewWorktreeStartsFromASibling(t *testing.T) {
	testkit.Need(t, "git", "git", "--version")
	f := newFixture(t)
	f.Options.Out = f.path(engine.DefaultOut)
	f.git("init", "--quiet")
	f.commitAll()
	f.Update()
	before := f.Published()

	other := fixture{new(*f.Project), t}
	other.Options.Root = filepath.Join(t.TempDir(), "other")
	other.Options.Out = other.path(engine.DefaultOut)
	f.git("worktree", "add", "--quiet", "--detach", other.Options.Root)
	other.edit(1)
	result := other.Update()
	if expectWork(t, result, "store/extra.go", "store/extra.go"); result.Receipt.Files.Added != result.Receipt.Files.Total {
		t.Errorf("the first build of a worktree counts %+v", result.Receipt.Files)
	}
	if work := result.Receipt.Stages[engine.StagePublish]; work.Reused < work.Computed {
		t.Errorf("few pieces were copied from the sibling's files: %+v", work)
	}
	answers, published := other.Clean()
	other.Match("a start from a sibling", published)
	other.MatchAnswers("a start from a sibling", engine.Refresh, answers)

	// Neither depends on the other afterwards, and the first can start from the second.
	f.Match("the sibling's build", before)
	must(t, os.RemoveAll(f.Options.Out))
	expectWork(t, f.Update(), "", "")
	f.Match("a start from a linked worktree", before)
	must(t, os.RemoveAll(other.Options.Out))
	f.damage("cache/values/*.sst", damages["overwritten"])
	other.Update()
	other.Match("a damaged sibling", published)
}
