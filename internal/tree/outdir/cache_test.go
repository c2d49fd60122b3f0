package outdir

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

func TestCleaningLetsOneWaiterInAtATime(t *testing.T) {
	cache := CacheOf(t.TempDir())
	var inside atomic.Int32
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for range 25 {
				unlock, err := cache.Lock(t.Context(), nil)
				if err != nil {
					t.Error(err)
					return
				}
				if inside.Add(1) != 1 {
					t.Error("two hold the lock")
				}
				time.Sleep(time.Millisecond)
				if !cache.isTagged() {
					t.Error("the cache was cleaned under its lock")
				}
				inside.Add(-1)
				unlock()
				if _, _, err := cache.Clean(t.Context(), nil); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}
