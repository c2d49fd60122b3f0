package engine_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/internal/testkit"
)

// patience only ends a test that has failed.
const patience = 2 * time.Minute

// A watched fixture is under a real watch, whose events a test may tamper with.
type watched struct {
	fixture
	poll   time.Duration
	system watch.System
	before func(operation, path string) error

	reports chan report
	notices chan string
	edits   int
}

type report struct {
	*engine.Result
	err error
}

func newWatched(t *testing.T) *watched {
	t.Parallel()
	return newWatchedAlone(t)
}

// newWatchedAlone is for a test that sets variables.
func newWatchedAlone(t *testing.T) *watched {
	return &watched{fixture: newFixture(t), system: watch.Native(), reports: make(chan report, 256), notices: make(chan string, 256)}
}

// start returns when the first build is reported.
func (w *watched) start() {
	ctx, stop := context.WithCancel(context.Background())
	options, ended := w.Options, make(chan error)
	options.Notice = func(message string) { w.notices <- message }
	go func() {
		ended <- engine.WatchWith(ctx, engine.WatchOptions{
			Options:  func() (engine.Options, error) { return options, nil },
			Debounce: 20 * time.Millisecond, Poll: w.poll,
			Built: func(result *engine.Result, err error) { w.reports <- report{result, err} },
		}, w.system, w.before)
	}()
	w.t.Cleanup(func() {
		stop()
		must(w.t, <-ended)
	})
	must(w.t, w.next("the start").err)
}

// tamper lets a test change each notifier that the watch opens.
func (w *watched) tamper(change func(*watch.Notifier)) {
	w.system.Open = func() (watch.Notifier, error) {
		notifier, err := watch.Native().Open()
		change(&notifier)
		return notifier, err
	}
}

func (w *watched) next(step string) report {
	w.t.Helper()
	select {
	case r := <-w.reports:
		return r
	case <-time.After(patience):
		w.t.Fatalf("no build followed %s", step)
		return report{}
	}
}

// expect waits for a report, and for more until the output is a clean build's.
func (w *watched) expect(step string) {
	w.t.Helper()
	want := w.clean()
	for w.next(step).err != nil || !w.holds(want) {
	}
}

// holds may run during a build, so it names the files and tolerates their absence.
func (w *watched) holds(want map[string]string) bool {
	for name, text := range want {
		if data, _ := os.ReadFile(w.out(name)); string(data) != text {
			return false
		}
	}
	return true
}

// editIn changes a file in a folder twice. The scan that follows a new watch may
// find the first change, but only an event can tell of the second.
func (w *watched) editIn(folder string) {
	w.t.Helper()
	for range 2 {
		w.edits++
		w.Write(folder+"/probe.py", fmt.Sprintf("def probe%d(): pass\n", w.edits))
		w.expect("an edit in " + folder)
	}
}

func TestWatchFollowsFilesAndFolders(t *testing.T) {
	for name, poll := range map[string]time.Duration{"events": 0, "polling": 20 * time.Millisecond} {
		t.Run(name, func(t *testing.T) {
			w := newWatched(t)
			if w.poll = poll; poll > 0 {
				w.system.Open = nil // not to be called
			}
			w.Options.Out = w.path("docs/graph")
			w.start()
			w.editIn("store")

			w.Write("store/db.go.new", w.read("store/db.go")+"\nfunc Saved() {}\n")
			w.Rename("store/db.go.new", "store/db.go")
			w.expect("a save by rename")
			w.replace("go.mod", "shop", "mall")
			w.expect("an edit of a manifest")

			w.editIn("a/b/c")
			w.Rename("a", "x")
			w.expect("a folder's move")
			w.editIn("x/b/c")
			w.Write("y/b/c/other.py", "")
			w.expect("a new folder")
			w.Rename("x", "z")
			w.Rename("y", "x")
			w.Rename("z", "y")
			w.expect("a swap of folders")
			w.editIn("x/b/c")
			w.Remove("x")
			w.editIn("x/b/c")
			w.Remove("y")
			w.expect("a folder's deletion")
		})
	}
}

func TestWatchLeavesOutWhatAScanDoes(t *testing.T) {
	w := newWatched(t)
	var mutex sync.Mutex
	folders := map[string]bool{}
	w.tamper(func(n *watch.Notifier) {
		note := func(do func(string) error, watched bool) func(string) error {
			return func(path string) error {
				mutex.Lock()
				defer mutex.Unlock()
				if folders[filepath.Base(path)] = true; !watched {
					delete(folders, filepath.Base(path))
				}
				return do(path)
			}
		}
		n.Add, n.Remove = note(n.Add, true), note(n.Remove, false)
	})
	expectWatches := func(want string) {
		t.Helper()
		w.editIn("store")
		mutex.Lock()
		defer mutex.Unlock()
		if got := strings.Join(slices.Sorted(maps.Keys(folders)), " "); got != want {
			t.Fatalf("watching %s, want %s", got, want)
		}
	}
	w.Options.Out = w.path("graph")
	w.Write(".gitignore", "lib/\n")
	w.Write("node_modules/left/index.js", "")
	w.Write("tools/pyvenv.cfg", "")
	w.Write("data.bin", "one")
	w.start()
	expectWatches("project store text web")
	w.Write(".gitignore", "web/\n")
	w.expect("an edit of an ignore file")
	w.editIn("lib/billing")
	w.Remove("tools/pyvenv.cfg")
	w.expect("the end of a virtual environment")
	expectWatches("billing lib project store text tools")

	// None of these is news, though the swap file is listed in the manifest.
	w.Write("data.bin", "two")
	w.Write("web/page.ts", "")
	w.Write("graph/notes.py", "")
	must(t, os.Chtimes(w.path("text/pad.go"), later(), later()))
	w.Write(".main.go.swp", "")
	for deadline := time.Now().Add(patience); ; time.Sleep(5 * time.Millisecond) { // there is no line to wait for
		if data, _ := os.ReadFile(w.out("manifest.json")); strings.Contains(string(data), ".main.go.swp") {
			break
		} else if time.Now().After(deadline) {
			t.Fatal("the swap file was never listed")
		}
	}
	w.Remove("run.py")
	r := w.next("a deletion")
	for r.err == nil && subjects(r.Result, engine.StageResolve) == "store/probe.py" { // an edit above took two builds
		r = w.next("a deletion")
	}
	if r.err != nil || r.Receipt.Files.Deleted != 1 {
		t.Errorf("the first report is %+v, %v", r.Result, r.err)
	}
}

func TestWatchSeesInputsOutsideTheScan(t *testing.T) {
	testkit.Need(t, "git", "git", "--version")
	w := newWatched(t)
	git := func(arguments ...string) {
		command := exec.Command("git", arguments...)
		command.Dir = w.path("..")
		must(t, command.Run())
	}
	w.Remove("go.mod")
	w.replace("main.go", "example.com/shop", "example.com/top/project")
	w.Write("../.gitignore", "tools/\n")
	w.Write("web/tsconfig.json", `{"extends": "base/tsconfig.json"}`)
	w.Write("web/node_modules/base/tsconfig.json", "{}")
	w.start()
	w.editIn("store")
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"a repository above", func() { git("init", "--quiet") }},
		{"a go.mod above", func() { w.Write("../go.mod", "module example.com/top\n") }},
		{"an ignore file above", func() { w.Write("../.gitignore", "tools/\ntext/\n") }},
		{"info/exclude", func() { w.Write("../.git/info/exclude", "run.py\n") }},
		{"the index", func() { git("add", "--force", "project/tools/lint.py") }},
		{"what a tsconfig extends", func() {
			w.Write("web/node_modules/base/tsconfig.json", `{"compilerOptions": {"paths": {"@cart": ["../../cart.ts"]}}}`)
		}},
	} {
		step.do()
		w.expect(step.name)
	}
}

func TestWatchSeesTheUsersIgnoreFile(t *testing.T) {
	w := newWatchedAlone(t)
	t.Setenv("GIT_CONFIG_COUNT", "0")
	t.Setenv("GIT_CONFIG_GLOBAL", w.path("../gitconfig"))
	t.Setenv("XDG_CONFIG_HOME", w.path("../xdg"))
	w.Write(".git/HEAD", "ref: refs/heads/main\n")
	w.Write("../other", "text/\n")
	w.start()
	w.Write("../xdg/git/ignore", "tools/\n")
	w.expect("the default ignore file")
	w.Write("../gitconfig", "[core]\nexcludesFile = ../other\n")
	w.expect("naming another")
	w.Write("../other", "web/\n")
	w.expect("an edit of that")
}

func TestWatchMissesNothingDuringABuild(t *testing.T) {
	w := newWatched(t)
	var interfere atomic.Bool
	var edits int
	w.before = func(operation, _ string) error {
		if operation == "rename" && interfere.Swap(false) {
			edits++
			return os.WriteFile(w.path("text/late.py"), fmt.Appendf(nil, "def late%d(): pass\n", edits), 0o666)
		}
		return nil
	}
	interfere.Store(true) // after the first scan, and before any watch
	w.start()
	w.expect("an edit during the first build")
	interfere.Store(true)
	w.edit(1)
	w.next("an edit")
	w.expect("an edit during a later build")
}

func TestWatchSurvivesLosses(t *testing.T) {
	w := newWatched(t)
	var full atomic.Bool
	w.before = func(string, string) error {
		if full.Load() {
			return syscall.ENOSPC
		}
		return nil
	}
	w.start()
	w.editIn("store")

	must(t, os.WriteFile(w.out("graph.json"), []byte("{}"), 0o666))
	w.expect("damage to the graph")
	must(t, os.Rename(w.Options.Out, w.Options.Out+"-gone"))
	w.expect("the loss of the output folder")

	good := w.clean()
	full.Store(true)
	w.edit(1)
	if r := w.next("an edit on a full disk"); r.err == nil || !w.holds(good) {
		t.Fatalf("the error is %v, or the last good graph is gone", r.err)
	}
	full.Store(false)
	w.expect("room on the disk, of which no event tells")

	must(t, os.RemoveAll(w.Options.Root))
	for w.next("the loss of the root").err == nil {
	}
	w.editIn("store")
}

func TestWatchSharesTheOutputFolder(t *testing.T) {
	w := newWatched(t)
	w.start()
	w.editIn("store")
	other := w.Options
	other.Force, other.NoCluster = true, true
	_, err := engine.Build(context.Background(), other)
	must(t, err)
	w.editIn("store")
}

func TestWatchRescansAfterAnOverflow(t *testing.T) {
	w := newWatched(t)
	failures, first := make(chan error), true
	w.tamper(func(n *watch.Notifier) {
		if first {
			// Every event is dropped, as when the kernel's queue is full.
			n.Add, n.Errors, first = func(string) error { return nil }, failures, false
		}
	})
	w.start()
	w.edit(1) // the scan that follows the first watches may see this
	failures <- fsnotify.ErrEventOverflow
	w.expect("an overflow")
	w.editIn("text")
}

func TestWatchPollsWhereWatchesFail(t *testing.T) {
	for want, change := range map[string]func(*watched){
		"run out of watches": func(w *watched) {
			w.tamper(func(n *watch.Notifier) {
				add := n.Add
				n.Add = func(path string) error {
					if filepath.Base(path) == "text" {
						return syscall.ENOSPC
					}
					return add(path)
				}
			})
		},
		"too many open files": func(w *watched) {
			w.system.Open = func() (watch.Notifier, error) { return watch.Notifier{}, syscall.EMFILE }
		},
		"a descriptor each": func(w *watched) { w.system.MaxEntries = 10 },
	} {
		t.Run(want, func(t *testing.T) {
			w := newWatched(t)
			change(w)
			w.start()
			w.Write("text/new.py", "")
			w.expect("an edit")
			if len(w.notices) != 1 {
				t.Fatalf("%d notices", len(w.notices))
			}
			if notice := <-w.notices; !strings.Contains(notice, want) || !strings.Contains(notice, "polling") {
				t.Errorf("the notice is %q", notice)
			}
		})
	}
}
