package resolve

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/compass-graph/compass/internal/lang/eval"
)

// A unitCache keeps the units that were used last, within Input.Memory.
//
// An evaluator tells units apart by their addresses, so it must never see two for one
// file. Units are therefore dropped only while no evaluator runs, and which of them
// are loaded can't change a result.
type unitCache struct {
	turns sync.RWMutex // shared by the evaluators, and exclusive for dropping
	clock atomic.Int64 // counts the evaluations
	bytes atomic.Int64

	mutex  sync.Mutex
	loaded map[*file]bool
}

// A cachedUnit is a file's part of the unitCache.
type cachedUnit struct {
	once sync.Once
	unit *eval.Unit
	used atomic.Int64 // by the cache's clock
}

// load returns a file's unit, or nil after a failure.
func (t *tree) load(f *file) *eval.Unit {
	c := &t.units
	if now := c.clock.Load(); f.used.Load() != now { // a store would make the workers contend
		f.used.Store(now)
	}
	f.once.Do(func() {
		loaded, err := t.in.Facts(f.facts)
		if err != nil {
			t.fail(err)
			return
		}
		f.unit = eval.NewUnit(f.path, f.language.Name, loaded, f.language.Rules)
		c.bytes.Add(loaded.Footprint())
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if c.loaded == nil {
			c.loaded = map[*file]bool{}
		}
		c.loaded[f] = true
	})
	return f.unit
}

// withUnits is inParallel for work that loads units, and keeps none when it returns.
func (t *tree) withUnits(ctx context.Context, count int, work func(int) error) error {
	return inParallel(ctx, t.in.Workers, count, func(i int) error {
		defer t.units.trim(t.in)
		t.units.turns.RLock()
		defer t.units.turns.RUnlock()
		return work(i)
	})
}

// trim ends an evaluation. If the units have outgrown their memory, it waits for the
// other evaluations to end, and drops the half that was used longest ago.
func (c *unitCache) trim(in Input) {
	c.clock.Add(1)
	isFull := func() bool { return in.Memory > 0 && c.bytes.Load() > in.Memory }
	if !isFull() {
		return
	}
	c.turns.Lock()
	defer c.turns.Unlock()
	if isFull() { // unless another worker came first
		c.dropOldest(in.Memory / 2)
	}
}

func (c *unitCache) dropOldest(keep int64) {
	files := make([]*file, 0, len(c.loaded))
	for f := range c.loaded {
		files = append(files, f)
	}
	slices.SortFunc(files, func(a, b *file) int { return cmp.Compare(a.used.Load(), b.used.Load()) })
	for _, f := range files {
		if c.bytes.Load() <= keep {
			break
		}
		c.drop(f)
	}
}

func (c *unitCache) drop(f *file) {
	if f.unit != nil {
		c.bytes.Add(-f.unit.Facts.Footprint())
		f.cachedUnit = cachedUnit{}
		delete(c.loaded, f)
	}
}
