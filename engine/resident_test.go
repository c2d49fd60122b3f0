package engine_test

import (
	"fmt"
	"os"
	"runtime"
	"sync"
	"testing"

	"github.com/fsnotify/fsnotify"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/internal/testkit"
)

// A served fixture has a resident engine.
type served struct {
	fixture
	*engine.Resident
}

func serve(f fixture, system watch.System) served {
	s := served{f, engine.Host{Now: later}.NewResident(system)}
	f.t.Cleanup(s.Close)
	s.settle()
	return s
}

// settle asks until the engine goes by events, where the system has any that it trusts.
func (s served) settle() {
	for range 4 {
		s.Answers(s.Refresh)
	}
}

func (s served) expect(step string) *engine.Result {
	s.t.Helper()
	return s.expectFresh(step, s.Refresh)
}

func TestAResidentEditCostsWhatItTouches(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("other systems' events are not trusted")
	}
	t.Parallel()
	s := serve(built(t), watch.Native())
	tables := s.tables()
	for name, save := range map[string]func(text string){
		"a write": func(text string) { s.Write("store/extra.go", text) },
		"a rename": func(text string) {
			s.Write("store/extra.go~", text)
			s.Rename("store/extra.go~", "store/extra.go")
		},
	} {
		for i := range 20 {
			save(fmt.Sprintf("package store\n\n// By %s.\nfunc Extra%d() { Open() }\n", name, i))
			view, result, err := s.Refresh(t.Context(), s.Options)
			must(t, err)
			if _, found := view.Index.ByID(fmt.Sprintf("store/extra.go#Extra%d", i)); !found || view.Index.Close() != nil {
				t.Fatalf("%s, edit %d is not in the answer", name, i)
			}
			if expectWork(t, result, "store/extra.go", "store/extra.go"); s.Scanned() || computed(result, engine.StageDetect) != 1 {
				t.Fatalf("%s, edit %d scanned the tree, or read other files: %+v", name, i, result.Receipt)
			}
		}
	}
	if s.tables() != tables {
		t.Error("an answer wrote to the store")
	}
	s.Rest()
	expectWork(t, s.expectFresh("a rest", engine.Refresh), "", "")
	expectWork(t, s.MatchClean("a rest"), "", "")
}

func TestAResidentMissesNoKindOfChange(t *testing.T) {
	testkit.Need(t, "git", "git", "--version")
	t.Parallel()
	f := newFixture(t)
	f.Options.Out = f.path(engine.DefaultOut)
	f.Write("../outside.py", "def outside(): pass\n")
	must(t, os.Link(f.path("../outside.py"), f.path("linked.py")))
	must(t, os.Symlink("tools/later.py", f.path("alias.py")))
	s := serve(f, watch.Native())
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a new file", func() { s.edit(1) }},
		{"an edit of the same size", func() { s.edit(2) }},
		{"a deletion", func() { s.Remove("text/pad.go") }},
		{"a new script", func() { s.Write("tools/start", "#!/bin/sh\nstart() { :; }\n") }},
		{"a script that is none any more", func() { s.Write("tools/start", "start\n") }},
		{"a new folder", func() { s.Write("a/b/one.py", "def one(): pass\n") }},
		{"an edit in it", func() { s.Write("a/b/one.py", "def two(): pass\n") }},
		{"a folder's move", func() { s.Rename("a", "x") }},
		{"an edit in the moved folder", func() { s.Write("x/b/one.py", "def three(): pass\n") }},
		{"a file in a folder's place", func() { s.Remove("x"); s.Write("x", "#!/bin/sh\nx() { :; }\n") }},
		{"a manifest", func() { s.replace("go.mod", "shop", "mall") }},
		{"a write through another hard link", func() { s.Write("../outside.py", "def changed(): pass\n") }},
		{"the target of a dangling link", func() { s.Write("tools/later.py", "def later(): pass\n") }},
		{"an edit of a link's target", func() { s.Write("tools/later.py", "def sooner(): pass\n") }},
		{"a link to a folder that is empty", func() {
			must(t, os.Mkdir(s.path("empty"), 0o777))
			must(t, os.Symlink("../empty", s.path("web/shared")))
			s.Write("web/user.ts", "import { shared } from './shared/code'\nshared()\n")
		}},
		{"the first file in it", func() { s.Write("empty/code.ts", "export function shared() {}\n") }},
		{"a git attribute", func() { s.Write(".gitattributes", "*.py linguist-generated\n") }},
		{"an ignore file", func() { s.Write(".gitignore", "web/\nrun.py\n") }},
		{"a repository", func() { s.git("init", "--quiet"); s.commitAll() }},
		{"git's index", func() { s.git("add", "--force", "run.py") }},
		{"info/exclude", func() { s.Write("new.py", ""); s.Write(".git/info/exclude", "new.py\n") }},
		{"a new branch", func() { s.git("switch", "--quiet", "-c", "other"); s.Remove("lib"); s.edit(3); s.commitAll() }},
		{"a branch switch", func() { s.git("switch", "--quiet", "-") }},
		{"a virtual environment", func() { s.Write("tools/pyvenv.cfg", "") }},
		{"the end of it", func() { s.Remove("tools/pyvenv.cfg") }},
		{"the marks of another output folder", func() {
			for _, name := range []string{"GRAPH_REPORT.md", "graph.json", "manifest.json"} {
				s.Write("tools/"+name, "{}")
			}
		}},
		{"the loss of one mark", func() { s.Remove("tools/graph.json") }},
		{"an option", func() { s.Options.Exclude = []string{"store/"} }},
		{"a replaced root", func() {
			s.Rename(".", "../old")
			must(t, os.CopyFS(s.Options.Root, os.DirFS(s.path("../old"))))
			s.Remove("main.go")
		}},
		{"an edit in the new root", func() { s.Write("tools/lint.py", "def linted(): pass\n") }},
		{"the loss of the output folder", func() { must(t, os.RemoveAll(s.Options.Out)); s.Remove("new.py") }},
		{"many files at once", func() {
			for i := range 300 {
				s.Write(fmt.Sprintf("tools/many%d.py", i), "")
			}
		}},
	} {
		step.do()
		s.expect(step.name)
		s.settle()
	}
	s.Rest()
	s.Update()
	_, published := s.Clean()
	s.Match("all changes", published)
}

func TestAResidentSharesTheCache(t *testing.T) {
	t.Parallel()
	s := serve(built(t), watch.Native())
	forced := s.Options
	forced.Force = true
	for round, other := range []func(){
		func() { s.Update() },
		func() { s.Answers(engine.Refresh) },
		func() { _, err := engine.Build(t.Context(), forced); must(t, err) },
		func() { must(t, os.RemoveAll(s.out("cache"))); s.Update() },
	} {
		s.edit(3 * round)
		s.expect("an edit that is not saved")
		s.Write("text/other.go", fmt.Sprintf("package text\n\nfunc Other%d() { Pad(\"\") }\n", round))
		other()
		s.edit(3*round + 1)
		s.expect("another process's work")
		s.Rest()
		expectWork(t, s.MatchClean("a rest after another process's work"), "", "")
	}
}

func TestAResidentScansAfterAnOverflow(t *testing.T) {
	t.Parallel()
	failures, first := make(chan error), true
	var stop func(folder string) error
	system := watch.Native()
	system.Open = func() (watch.Notifier, error) {
		notifier, err := watch.Native().Open()
		if first {
			notifier.Errors, stop, first = failures, notifier.Remove, false
		}
		return notifier, err
	}
	s := serve(built(t), system)
	if first {
		t.Skip("this system's events are not trusted")
	}
	must(t, stop(s.path("store"))) // its events are lost, as when the kernel's queue is full
	s.edit(1)
	failures <- fsnotify.ErrEventOverflow
	s.expect("an overflow")
	s.settle()
	s.edit(2)
	if s.expect("an edit after an overflow"); s.Scanned() {
		t.Error("the engine did not go back to events")
	}
}

func TestAResidentScansWhereEventsFail(t *testing.T) {
	t.Parallel()
	for name, change := range map[string]func(*watch.System){
		"unordered events": func(s *watch.System) { s.Ordered = false },
		"too few watches":  func(s *watch.System) { s.MaxEntries = 3 },
	} {
		system := watch.Native()
		change(&system)
		s := serve(built(t), system)
		s.edit(1)
		if s.expect(name); !s.Scanned() {
			t.Errorf("%s: the engine did not scan", name)
		}
	}
}

func TestAnAnswerOutlivesLaterRefreshes(t *testing.T) {
	t.Parallel()
	s := serve(built(t), watch.Native())
	var readers sync.WaitGroup
	rested := make(chan struct{})
	for i := range 8 {
		s.edit(i)
		view, _, err := s.Refresh(t.Context(), s.Options)
		must(t, err)
		readers.Go(func() {
			<-rested
			_, own := view.Index.ByID(fmt.Sprintf("store/extra.go#Extra%d", i))
			if _, old := view.Index.ByID("store/db.go#Open"); !own || !old || view.Index.Close() != nil {
				t.Errorf("answer %d has lost a symbol", i)
			}
		})
		s.Rest()
	}
	close(rested)
	readers.Wait()
}

func TestAResidentAnswersWhileItPublishes(t *testing.T) {
	t.Parallel()
	f := built(t)
	holding, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	hold := sync.OnceFunc(func() { close(holding); <-release })
	s := served{f, engine.Host{Before: func(string, string) error { hold(); return nil }}.NewResident(watch.Native())}
	defer s.Close()
	s.settle()
	s.edit(1)
	go func() {
		_, err := s.Build(t.Context(), s.Options)
		done <- err
	}()
	<-holding
	func() {
		defer close(release)
		s.edit(2)
		s.expect("an edit during a build")
	}()
	must(t, <-done)
	s.expect("the end of the build")
}

func TestAResidentKeepsTheCacheSmall(t *testing.T) {
	t.Parallel()
	s := serve(built(t), watch.Native())
	cold := s.tables()
	for i := range 60 {
		s.edit(i)
		if s.Answers(s.Refresh); i%3 == 2 {
			s.Rest()
		}
		if now := s.tables(); now.Bytes > 2*cold.Bytes {
			t.Fatalf("after %d edits the cache is %+v; cold, it was %+v", i+1, now, cold)
		}
	}
	s.MatchClean("the edits")
}

func TestAResidentRestsByItself(t *testing.T) {
	t.Parallel()
	f, idle := built(t), make(chan struct{}, 1)
	resident := engine.NewResident(func() { idle <- struct{}{} })
	defer resident.Close()
	f.edit(1)
	f.Answers(resident.Refresh)
	<-idle
	expectWork(t, f.MatchClean("a pause"), "", "")
}
