package gitrepo

import (
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/compass-graph/compass/internal/base/disk"
)

// A Tracker says which paths a repository tracks. It reads the index at the
// first question that earlier answers don't cover. It is safe for concurrent use.
type Tracker struct {
	index   string
	idSize  int
	earlier Answers
	started time.Time

	mutex   sync.Mutex
	answers Answers
	entries []entry
	loaded  bool
	mixed   bool // the index was replaced between the first answer and its read
	err     error
}

// NewTracker starts on a repository at the time now.
func NewTracker(repository Repository, config *Config, earlier Answers, now time.Time) *Tracker {
	return &Tracker{index: repository.Index(), idSize: config.IDSize, earlier: earlier, started: now}
}

// Tracks reports whether the file at a slash path from the top is tracked. With a
// final slash, it asks about a submodule there or any file below.
func (t *Tracker) Tracks(path string) bool {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.answers.tracked == nil {
		t.begin()
	}
	tracked, known := t.earlier.tracked[path]
	if !known {
		t.load()
		tracked = t.lookUp(path)
	}
	t.answers.tracked[path] = tracked
	return tracked
}

// Links returns the sorted paths of the tracked symbolic links.
func (t *Tracker) Links() []string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.answers.tracked == nil {
		t.begin()
	}
	if !t.answers.knowsLinks {
		t.load()
		for _, e := range t.entries {
			if e.isLink {
				t.answers.links = append(t.answers.links, e.path)
			}
		}
		t.answers.knowsLinks = true
	}
	return t.answers.links
}

func (t *Tracker) begin() {
	stat, err := disk.StatPath(t.index)
	if err != nil || stat != t.earlier.index {
		t.earlier = Answers{}
	}
	t.loaded = disk.IsGone(err) // nothing was ever staged
	t.answers = t.earlier
	t.answers.index, t.answers.tracked = stat, make(map[string]bool, len(t.earlier.tracked))
}

func (t *Tracker) load() {
	if !t.loaded {
		var stat disk.Stat
		t.entries, stat, t.err = readIndex(t.index, t.idSize)
		t.loaded, t.mixed = true, stat != t.answers.index
	}
}

func (t *Tracker) lookUp(path string) bool {
	name, isFolder := strings.CutSuffix(path, "/")
	if _, found := t.search(name); found || !isFolder {
		return found
	}
	i, _ := t.search(path)
	return i < len(t.entries) && strings.HasPrefix(t.entries[i].path, path)
}

func (t *Tracker) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.entries, path, func(e entry, path string) int { return strings.Compare(e.path, path) })
}

// Err says why the index could not be read, so that nothing counted as tracked.
func (t *Tracker) Err() error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.err
}

// Answers returns what was answered so far, if a later scan can rely on it.
func (t *Tracker) Answers() (Answers, bool) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	stat := t.answers.index
	if stat == (disk.Stat{}) || t.err != nil || t.mixed || !stat.SettledAt(t.started) {
		return Answers{}, false
	}
	answers := t.answers
	answers.tracked = maps.Clone(answers.tracked)
	return answers, true
}
