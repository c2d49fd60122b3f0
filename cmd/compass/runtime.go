package main

import (
	"errors"
	"os"
	"runtime"
	"runtime/pprof"
)

// heapHeadroom is garbage that may pile up, beyond the usual, before a collection.
const heapHeadroom = 96 << 20

// tuneCollector suits the collector to a batch process, unless the user has.
//
// From its default start at 4 MB, it would run many times during a small update.
// A higher GOGC stops that, but multiplies the peak of a large build. A block that
// is never touched counts as live and takes no memory, so it adds a constant.
func tuneCollector() (release func()) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return func() {}
	}
	ballast := make([]byte, heapHeadroom)
	return func() { runtime.KeepAlive(ballast) }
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
