// Package collector tunes the garbage collector.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/compass-graph/compass/internal/base/memory"
)

const (
	// firstCollection is the memory in use at which the collector first runs.
	firstCollection = 128 << 20
	// laterGrowth is the GOGC from then on. On a cold build of Go's standard library,
	// 200 saved at most 5% of the processor time, and raised the peak from 600 to 810 MB.
	laterGrowth = 100
)

// Tune suits the collector to a batch process, unless the user has.
//
// From its default start at 4 MB, it would run many times during a small update.
// A very high GOGC stops that, but multiplies the peak of a large build; a ballast
// costs a collection, about 2 ms, at every start. So the first one is put off.
// Calling it again puts off the next.
func Tune() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The first collection finds this object dead. Holding a pointer keeps it from
	// sharing an allocation with a live one.
	runtime.AddCleanup(new(*byte), func(struct{}) {
		debug.SetGCPercent(laterGrowth)
		// Near the limit, it collects more often. The rest is for the parsers and for mapped files.
		debug.SetMemoryLimit(memory.Limit() / 4 * 3)
	}, struct{}{})
}
