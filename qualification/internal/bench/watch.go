package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/graph/outdiff"
	"github.com/compass-graph/compass/qualification/internal/trial"
)

const (
	// restTime lets a watch finish its checks and give its memory back, so that
	// each edit is measured from idle, as a person's is.
	restTime = 4 * time.Second
	idleTime = 20 * time.Second
)

// watch measures `compass watch`. It reads /proc, so it needs Linux.
func (b *bench) watch(corpora []string) error {
	table("**`watch`**, with a debounce of "+engine.DefaultDebounce.String(), "", "`update`", "Save to published",
		"Debounce's end to published", "Of `update`", "At most", "Idle, of a core", "Under", "Idle memory")
	if err := eachOf(corpora, b.watchLatency); err != nil {
		return err
	}
	if err := b.watchMemory(); err != nil {
		return err
	}
	return b.watchCheckout()
}

// A watcher is a running `compass watch --json`.
type watcher struct {
	command  *exec.Cmd
	receipts chan engine.Receipt
	stderr   bytes.Buffer
}

// whileWatching runs do between a watch's first receipt and its clean exit.
func (b *bench) whileWatching(tree trial.Tree, do func(*watcher) error, flags ...string) error {
	w := &watcher{receipts: make(chan engine.Receipt, 1024)}
	w.command = exec.CommandContext(b.ctx, b.compass, append([]string{"watch", string(tree), "--json"}, flags...)...)
	w.command.Stderr = &w.stderr
	stdout, err := w.command.StdoutPipe()
	if err == nil {
		err = w.command.Start()
	}
	if err != nil {
		return err
	}
	go func() {
		defer close(w.receipts)
		for lines := json.NewDecoder(stdout); ; {
			var receipt engine.Receipt
			if lines.Decode(&receipt) != nil {
				return
			}
			w.receipts <- receipt
		}
	}()
	if err = w.next(); err == nil {
		err = do(w)
	}
	if err = errors.Join(err, w.command.Process.Signal(os.Interrupt), w.command.Wait()); err != nil {
		return fmt.Errorf("%w: %s", err, &w.stderr)
	}
	return nil
}

func (w *watcher) next() error {
	select {
	case _, running := <-w.receipts:
		if !running {
			return errors.New("the watch ended")
		}
		return nil
	case <-time.After(5 * time.Minute):
		return errors.New("no build followed a change")
	}
}

// usageOf returns the processor time of a running command so far, and its resident size now.
func usageOf(command *exec.Cmd) (cpu time.Duration, resident int64, err error) {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", command.Process.Pid))
	if err != nil {
		return 0, 0, err
	}
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	field := func(number int) int64 { // as proc(5) numbers them
		value, parseErr := strconv.ParseInt(fields[number-3], 10, 64)
		err = errors.Join(err, parseErr)
		return value
	}
	const tick = 10 * time.Millisecond
	cpu, resident = time.Duration(field(14)+field(15))*tick, field(24)*int64(os.Getpagesize())
	return cpu, resident, err
}

func (b *bench) watchLatency(corpus string) error {
	tree, err := b.checkOut(corpus, ".")
	if err != nil {
		return err
	}
	compass := b.compassOn(tree)
	once := compass
	once.runs = 1
	_, edit, err := editScenario(once)
	if err != nil {
		return err
	}
	updates, err := compass.repeat(edit)
	if err != nil {
		return err
	}
	return b.whileWatching(tree, func(w *watcher) error {
		var saves trial.Samples
		for n := range b.runs {
			time.Sleep(restTime)
			if err := edit.Do(b.runs + n); err != nil {
				return err
			}
			saved := time.Now()
			if err := w.next(); err != nil {
				return err
			}
			saves = append(saves, trial.Sample{Wall: time.Since(saved)})
		}
		time.Sleep(restTime)
		before, _, err := usageOf(w.command)
		if err != nil {
			return err
		}
		time.Sleep(idleTime)
		after, resident, err := usageOf(w.command)
		latency := saves.Median().Wall - engine.DefaultDebounce
		share, idle := ratio(latency, updates.Median().Wall), 100*ratio(after-before, idleTime)
		row(corpus, timing(updates.Samples), timing(saves), fmt.Sprintf("%d ms", latency.Milliseconds()),
			fmt.Sprintf("%.2f×", share), b.bound("watch's latency on "+corpus, "1×, goal 0.5×", share <= 1),
			fmt.Sprintf("%.2f%%", idle), b.bound("watch's idle load on "+corpus, "1%", idle < 1), mebibytes(resident))
		return err
	})
}

// watchMemory replaces one function again and again, so that the tree doesn't grow.
func (b *bench) watchMemory() error {
	tree, err := b.checkOut("py-std", ".")
	if err != nil {
		return err
	}
	return b.whileWatching(tree, func(w *watcher) error {
		target, err := b.compassOn(tree).target()
		if err != nil {
			return err
		}
		original, err := os.ReadFile(tree.Path(target.Path))
		if err != nil {
			return err
		}
		early := max(b.edits/10, 1)
		var first, last, largest int64
		for n := range b.edits {
			if err := tree.Write(target.Path, slices.Concat(original, target.Probe(n))); err != nil {
				return err
			}
			if err := w.next(); err != nil {
				return err
			}
			if n+1 == early || n+1 == b.edits {
				time.Sleep(restTime)
			}
			if _, last, err = usageOf(w.command); err != nil {
				return err
			}
			if n+1 == early {
				first = last
			} else if n >= early {
				largest = max(largest, last)
			}
		}
		table(fmt.Sprintf("**`watch` over %d edits of py-std**", b.edits), "", fmt.Sprint("After ", early), "At last", "Growth", "At most")
		row("resident when idle", mebibytes(first), mebibytes(last), times(ratio(last, first)),
			b.bound("watch's memory", "1.2×", ratio(last, first) <= 1.2))
		row("resident after a build, at its largest", "", mebibytes(largest), "", "")
		return nil
	}, "--debounce=20ms")
}

// watchCheckout switches go-std to a branch that edits, renames and deletes files.
func (b *bench) watchCheckout() error {
	tree, err := b.checkOut("go-std", ".")
	if err != nil {
		return err
	}
	git := func(arguments ...string) error { return b.git(tree, arguments...) }
	clean := filepath.Join(b.scratch, "watch-clean")
	if err := errors.Join(git("checkout", "--quiet", "-b", "other"), b.scatterChanges(tree),
		git("add", "--all"), git("commit", "--quiet", "--no-gpg-sign", "-m", "other")); err != nil {
		return err
	}
	if _, err := tree.Update(b.ctx, b.compass, clean); err != nil {
		return err
	}
	manifest, err := os.ReadFile(filepath.Join(clean, "manifest.json"))
	if err = errors.Join(err, git("checkout", "--quiet", "-")); err != nil {
		return err
	}
	return b.whileWatching(tree, func(w *watcher) error {
		time.Sleep(restTime)
		started, builds := time.Now(), 0
		if err := git("checkout", "--quiet", "other"); err != nil {
			return err
		}
		for published := []byte(nil); !bytes.Equal(published, manifest); builds++ {
			if err := w.next(); err != nil {
				return fmt.Errorf("the manifest is not a clean build's: %w", err)
			}
			if published, err = os.ReadFile(tree.Path("compass-out/manifest.json")); err != nil {
				return err
			}
		}
		took := time.Since(started)
		differences, err := outdiff.Compare(tree.Path("compass-out"), clean)
		table("**`watch` through a checkout of go-std**", "Files changed", "Builds", "Checkout to published", "Files unlike a clean build's", "At most")
		row(fmt.Sprint(b.switched), fmt.Sprint(builds), fmt.Sprintf("%d ms", took.Milliseconds()), fmt.Sprint(len(differences)),
			b.bound("watch's output after a checkout", "0", len(differences) == 0))
		return err
	})
}

// scatterChanges deletes a tenth of its Go files, moves a tenth to new folders, and edits the rest.
func (b *bench) scatterChanges(tree trial.Tree) error {
	scanned, err := trial.Scan(b.ctx, string(tree))
	if err != nil {
		return err
	}
	files := slices.DeleteFunc(scanned.Files, func(f detect.File) bool { return !strings.HasSuffix(f.Path, ".go") })
	if b.switched < 1 || b.switched > len(files) {
		return fmt.Errorf("-checkout-files must be from 1 to %d", len(files))
	}
	for n := range b.switched {
		path := files[n*len(files)/b.switched].Path
		data, err := os.ReadFile(tree.Path(path))
		if err != nil {
			return err
		}
		switch n % 10 {
		case 8:
			err = errors.Join(tree.Write("moved/"+path, data), os.Remove(tree.Path(path)))
		case 9:
			err = os.Remove(tree.Path(path))
		default:
			err = tree.Write(path, fmt.Appendf(data, "\nfunc CompassProbe%d() { CompassProbe%d() }\n", n, n+1))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
