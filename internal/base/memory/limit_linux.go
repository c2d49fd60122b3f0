package memory

import (
	"math"
	"syscall"
)

// processLimit is what `ulimit -d` sets.
func processLimit() uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_DATA, &limit) != nil {
		return math.MaxUint64
	}
	return limit.Cur
}
