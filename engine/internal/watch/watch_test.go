package watch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

const (
	ms        = time.Millisecond
	debounce  = 150 * ms
	buildTime = 50 * ms
)

// A rig runs the loop on a made-up clock, and is its target and its events.
type rig struct {
	view    View
	events  chan fsnotify.Event
	errors  chan error
	started time.Time
	failing bool
	log     chan string
}

func (r *rig) note(what string) { r.log <- fmt.Sprint(what, "@", time.Since(r.started).Milliseconds()) }

func (r *rig) Build(_ context.Context, proceed func() error, _ bool) Outcome {
	r.note("build")
	time.Sleep(buildTime)
	switch {
	case proceed() != nil:
		r.note("abandon")
		return Failed
	case r.failing:
		return Failed
	}
	r.note("publish")
	return Published
}

func (r *rig) Changed(context.Context) (bool, error) { r.note("scan"); return false, nil }
func (r *rig) Whole(context.Context) bool            { return true }
func (r *rig) View() View                            { return r.view }

func (r *rig) write(name string) {
	r.events <- fsnotify.Event{Name: filepath.Join(r.view.Root, name), Op: fsnotify.Write}
}

// play returns what the loop did in the ten seconds after the script began.
func play(t *testing.T, script func(*rig)) (log string) {
	root, out := t.TempDir(), filepath.Join(t.TempDir(), "graph.json")
	for _, path := range []string{filepath.Join(root, "a.md"), filepath.Join(root, "a.bin"), filepath.Join(root, "a.log"), out} {
		if err := os.WriteFile(path, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tree, err := detect.Begin(t.Context(), detect.Options{Root: root, Exclude: []string{"*.log"}}, rescan.Request{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	synctest.Test(t, func(t *testing.T) {
		r := &rig{
			view: View{Root: root, Tree: tree, Outputs: []string{out}}, started: time.Now(),
			events: make(chan fsnotify.Event), errors: make(chan error), log: make(chan string, 1000),
		}
		open := func() (Notifier, error) {
			accept, events := func(string) error { return nil }, make(chan fsnotify.Event)
			r.events = events
			return Notifier{accept, accept, func() error { close(events); return nil }, events, r.errors}, nil
		}
		go Run(t.Context(), r, Config{Debounce: debounce, Idle: func() { r.note("idle") }, System: System{Open: open}})
		drain := func() string {
			time.Sleep(10*time.Second - time.Since(r.started))
			synctest.Wait()
			var lines []string
			for len(r.log) > 0 {
				lines = append(lines, <-r.log)
			}
			r.started = time.Now()
			return strings.Join(lines, " ")
		}
		if got, want := drain(), "build@0 publish@50 scan@200 idle@3050"; got != want {
			t.Errorf("at the start: %s, want %s", got, want)
		}
		script(r)
		log = drain()
	})
	return log
}

func TestTiming(t *testing.T) {
	for _, test := range []struct {
		name   string
		script func(*rig)
		want   string
	}{
		{"a build is ready when the debounce ends", func(r *rig) { r.write("a.md") }, "build@50 publish@150 idle@3150"},
		{"a later hint abandons it", func(r *rig) {
			r.write("a.md")
			time.Sleep(120 * ms)
			r.write("a.md")
		}, "build@50 abandon@120 build@270 publish@320 idle@3320"},
		{"a steady stream still builds", func(r *rig) {
			for range 50 {
				r.write("a.md")
				time.Sleep(37 * ms)
			}
		}, "build@1400 abandon@1450 build@1500 publish@1550 build@1863 publish@1963 idle@4963"},
		{"what is ignored or unread is no hint", func(r *rig) { r.write("a.log"); r.write("a.bin") }, ""},
		{"an overflow is followed by a scan, and so are the new watches", func(r *rig) {
			r.errors <- fsnotify.ErrEventOverflow
		}, "scan@150 scan@300"},
		{"failures are retried less and less often", func(r *rig) {
			r.failing = true
			r.write("a.md")
		}, "build@50 build@1150 build@3200 idle@6250 build@7250"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := play(t, test.script); got != test.want {
				t.Errorf("got  %s\nwant %s", got, test.want)
			}
		})
	}
}
