package engine_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
)

// TestMain lets the test binary stand in for the command. It prints a line just
// before it builds.
func TestMain(m *testing.M) {
	root, out := os.Getenv("COMPASS_TEST_ROOT"), os.Getenv("COMPASS_TEST_OUT")
	if root == "" {
		testkit.IsolateGit()
		os.Exit(m.Run())
	}
	fmt.Println()
	if result, err := childWork(os.Getenv("COMPASS_TEST_WORK"), engine.Options{Root: root, Out: out}); err != nil || len(result.Warnings) > 0 {
		fmt.Fprintln(os.Stderr, result, err)
		os.Exit(1)
	}
}

func childWork(kind string, options engine.Options) (result *engine.Result, err error) {
	switch kind {
	case "query":
		_, result, err = engine.Refresh(context.Background(), options)
	case "resident":
		resident := engine.NewResident(func() {})
		_, result, err = resident.Refresh(context.Background(), options)
		resident.Rest()
	default:
		result, err = engine.Build(context.Background(), options)
	}
	return result, err
}

// buildInChild kills the child after a delay, unless it is done by then.
func (f fixture) buildInChild(kind string, delay time.Duration) (took time.Duration, killed bool) {
	f.t.Helper()
	self, err := os.Executable()
	must(f.t, err)
	child := exec.Command(self)
	child.Env = append(os.Environ(), "COMPASS_TEST_WORK="+kind, "COMPASS_TEST_ROOT="+f.Options.Root, "COMPASS_TEST_OUT="+f.Options.Out, "GORACE=atexit_sleep_ms=0")
	var complaint strings.Builder
	child.Stderr = &complaint
	ready, err := child.StdoutPipe()
	must(f.t, err)
	must(f.t, child.Start())
	_, err = ready.Read(make([]byte, 1))
	must(f.t, err)
	started := time.Now()
	defer time.AfterFunc(delay, func() { _ = child.Process.Kill() }).Stop()
	killed = child.Wait() != nil
	if complaint.Len() > 0 {
		f.t.Fatalf("the child says: %s", &complaint)
	}
	return time.Since(started), killed
}

func TestKilledAtRandomMoments(t *testing.T) {
	for _, kind := range []string{"update", "query", "resident"} {
		t.Run(kind, func(t *testing.T) { killAtRandomMoments(t, kind) })
	}
}

func killAtRandomMoments(t *testing.T, kind string) {
	t.Parallel()
	kills, random := 12, rand.New(rand.NewPCG(1, 2))
	if soak() {
		kills = 200
	}
	f := built(t)
	f.edit(0)
	span, _ := f.buildInChild(kind, time.Hour)
	for round := 1; kills > 0; round++ {
		f.edit(round)
		if random.IntN(8) == 0 {
			must(t, os.RemoveAll(f.out("cache")))
		}
		before, after := f.Published(), f.clean()
		delay := time.Duration(random.Float64() * float64(span))
		if took, killed := f.buildInChild(kind, delay); killed {
			kills, span = kills-1, span+span/10
		} else {
			span = took
		}
		step := fmt.Sprintf("a kill at %v in round %d", delay, round)
		f.expectWhole(step, before, after)
		if random.IntN(3) == 0 { // back to what the surviving state may describe
			f.edit(round - 1)
			after = f.clean()
		}
		if random.IntN(2) == 0 {
			f.expectFresh(step, engine.Refresh)
		}
		f.Update() // which also finds the dead process's lock, and allows no warning
		f.Match(step, after)
		f.expectNoTemporaries(step)
	}
}

func TestAFailureAtEachStepOfPublishing(t *testing.T) {
	for last, noViz := range map[string]bool{"rename": false, "remove": true} {
		t.Run("up to the last "+last, func(t *testing.T) {
			t.Parallel()
			f := built(t)
			before := f.Published()
			f.edit(1)
			f.Options.NoViz = noViz
			after := f.clean()
			var failed []string
			for step := 0; ; step++ {
				operations, err := f.failAt(step)
				if err == nil {
					break
				}
				failed = append(failed, operations[step])
				f.expectFailure(err, syscall.EIO)
				if f.expectWhole(err.Error(), before, after); !slices.Contains(operations[:step], "rename") {
					f.Match(err.Error(), before)
				}
				f.Update()
				f.Match(err.Error(), after)

				f.Remove("store/extra.go")
				f.Options.NoViz = false
				f.Update()
				f.edit(1)
				f.Options.NoViz = noViz
			}
			for _, operation := range []string{"create", "write", "sync", last} {
				if !slices.Contains(failed, operation) {
					t.Errorf("no %s was made to fail: %q", operation, failed)
				}
			}
		})
	}
}

// failAt builds with a disk on which one operation fails, and lists those tried.
func (f fixture) failAt(step int) (operations []string, err error) {
	var mutex sync.Mutex
	_, err = engine.Host{Before: func(operation, _ string) error {
		mutex.Lock()
		defer mutex.Unlock()
		if operations = append(operations, operation); len(operations) == step+1 {
			return syscall.EIO
		}
		return nil
	}}.Build(context.Background(), f.Options)
	return operations, err
}

// expectFailure checks that err names a stage, a path in the output folder and its cause.
func (f fixture) expectFailure(err, cause error) {
	f.t.Helper()
	failed, ok := errors.AsType[*engine.Error](err)
	if !ok || failed.Stage == "" || !strings.HasPrefix(failed.Path, f.Options.Out) || !errors.Is(err, cause) {
		f.t.Fatalf("the error is %v, want one in the output folder with the cause %q", err, cause)
	}
	f.expectNoTemporaries(err.Error())
}

func TestAReadOnlyOutputFolder(t *testing.T) {
	if os.Geteuid() <= 0 {
		t.Skip("permissions don't bind this user")
	}
	f := built(t)
	before := f.Published()
	chmod := func(mode fs.FileMode) {
		for _, name := range []string{".", "cache", "cache/values"} {
			must(t, os.Chmod(f.out(name), mode))
		}
	}
	chmod(0o555)
	defer chmod(0o777)
	f.edit(1)
	_, err := engine.Build(context.Background(), f.Options)
	f.expectFailure(err, fs.ErrPermission)
	f.Match("a refusal", before)
	chmod(0o777)
	f.MatchClean("chmod")
}

func TestCancelledInEachStage(t *testing.T) {
	f := built(t)
	for round, moment := range []string{"start", "extract", "resolve", "analysis", "publish", "write", "sync"} {
		f.edit(round)
		before, options := f.Published(), f.Options
		ctx, cancel := context.WithCancel(context.Background())
		reach := func(now string) {
			if now == moment {
				cancel()
			}
		}
		reach("start")
		options.Progress = func(p engine.Progress) { reach(string(p.Stage)) }
		_, err := engine.Host{Before: func(operation, _ string) error { reach(operation); return nil }}.Build(ctx, options)
		cancel()
		if _, ok := errors.AsType[*engine.Error](err); !ok || !errors.Is(err, context.Canceled) {
			t.Fatalf("cancelled at %s: the error is %v", moment, err)
		}
		f.expectNoTemporaries(moment)
		f.Match(moment, before)
		f.MatchClean(moment)
	}
}

func TestASecondBuildWaitsAndSaysSo(t *testing.T) {
	f := newFixture(t)
	holding, release, done := make(chan struct{}), make(chan struct{}), make(chan error)
	hold := sync.OnceFunc(func() { close(holding); <-release })
	go func() {
		_, err := engine.Host{Before: func(string, string) error { hold(); return nil }}.Build(context.Background(), f.Options)
		done <- err
	}()
	<-holding

	options := f.Options
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	options.Notice = func(string) { cancel() }
	if _, err := engine.Build(ctx, options); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled wait: the error is %v", err)
	}

	var notice string
	options.Notice = func(message string) { notice = message; close(release) }
	result, err := engine.Build(context.Background(), options)
	must(t, errors.Join(err, <-done))
	expectIdle(t, result)
	if !strings.Contains(notice, "waiting") {
		t.Errorf("the notice is %q", notice)
	}
}

var damages = map[string]func(path string, data []byte) error{
	"deleted":   func(path string, _ []byte) error { return os.Remove(path) },
	"emptied":   func(path string, _ []byte) error { return os.Truncate(path, 0) },
	"truncated": func(path string, data []byte) error { return os.Truncate(path, int64(len(data)/2)) },
	"overwritten": func(path string, data []byte) error {
		return os.WriteFile(path, []byte(strings.Repeat("?", len(data))), 0o666)
	},
	"flipped, keeping its mtime": func(path string, data []byte) error {
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		data[len(data)/2] ^= 1
		return errors.Join(os.WriteFile(path, data, 0o666), os.Chtimes(path, info.ModTime(), info.ModTime()))
	},
}

func (f fixture) damage(pattern string, damage func(string, []byte) error) {
	f.t.Helper()
	paths, err := filepath.Glob(f.out(pattern))
	must(f.t, err)
	data, err := os.ReadFile(paths[0])
	must(f.t, err)
	must(f.t, damage(paths[0], data))
}

func TestADamagedCacheIsRebuiltWithAWarning(t *testing.T) {
	for how, damage := range damages {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			f := built(t)
			for round, pattern := range []string{"*.state", "values/SEAL", "values/*.sst"} {
				f.damage("cache/"+pattern, damage)
				f.edit(round)
				warnings := f.buildWith(engine.Host{}).Warnings
				// Without a state file there is simply no earlier build.
				if harmless := how == "deleted" && pattern == "*.state"; harmless != (len(warnings) == 0) {
					t.Errorf("%s: the warnings are %q", pattern, warnings)
				}
				f.Match(pattern, f.clean())
				expectIdle(t, f.Update())
			}
		})
	}
}

func TestALostCacheCostsTimeOnly(t *testing.T) {
	f := built(t)
	must(t, os.RemoveAll(f.out("cache")))
	if f.MatchClean("deleting the cache").Receipt.Published {
		t.Error("the right bytes were written again")
	}
}

func TestAnEditedArtifactIsRepaired(t *testing.T) {
	for how, damage := range damages {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			f := built(t)
			want := f.Published()
			for name := range want {
				f.damage(name, damage)
				result := f.Update()
				f.Match(name, want)
				if expectWork(t, result, "", ""); subjects(result, engine.StagePublish) != name {
					t.Errorf("%s: %v", name, result.Explanations)
				}
			}
			f.damage(graphdoc.GraphName, damage)
			f.edit(1)
			f.MatchClean("an edit of both a source and the graph")
		})
	}
}
