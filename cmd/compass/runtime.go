package main

import (
	"errors"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/pprof"
)

const (
	// firstCollection is the memory in use at which the collector first runs.
	firstCollection = 128 << 20
	// laterGrowth is the GOGC from then on. On a cold build of Go's standard library,
	// 200 saved at most 5% of the processor time, and raised the peak from 600 to 810 MB.
	laterGrowth = 100
)

// tuneCollector suits the collector to a batch process, unless the user has.
//
// From its default start at 4 MB, it would run many times during a small update.
// A very high GOGC stops that, but multiplies the peak of a large build; a ballast
// costs a collection, about 2 ms, at every start. So the first one is put off.
// Calling it again puts off the next.
func tuneCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	debug.SetMemoryLimit(firstCollection)
	// The first collection finds this object dead. Holding a pointer keeps it from
	// sharing an allocation with a live one.
	runtime.AddCleanup(new(*byte), func(limit int64) {
		debug.SetGCPercent(laterGrowth)
		debug.SetMemoryLimit(limit)
	}, int64(math.MaxInt64))
}

// startProfiles starts the pprof profiles whose files COMPASS_CPU_PROFILE and
// COMPASS_HEAP_PROFILE name.
func startProfiles() (stop func() error, err error) {
	var cpu *os.File
	if name := os.Getenv("COMPASS_CPU_PROFILE"); name != "" {
		if cpu, err = os.Create(name); err != nil {
			return nil, err
		}
		if err := pprof.StartCPUProfile(cpu); err != nil {
			return nil, errors.Join(err, cpu.Close())
		}
	}
	return func() (err error) {
		if cpu != nil {
			pprof.StopCPUProfile()
			err = cpu.Close()
		}
		if name := os.Getenv("COMPASS_HEAP_PROFILE"); name != "" {
			err = errors.Join(err, writeHeapProfile(name))
		}
		return err
	}, nil
}

func writeHeapProfile(name string) error {
	file, err := os.Create(name)
	if err != nil {
		return err
	}
	runtime.GC() // the profile holds only what a collection has seen
	return errors.Join(pprof.Lookup("allocs").WriteTo(file, 0), file.Close())
}
