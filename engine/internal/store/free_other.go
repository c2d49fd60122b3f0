//go:build !linux && !darwin

package store

import "syscall"

const errNoSpace = syscall.ENOSPC

// freeBytes is not needed on Windows, which allocates a file when it is sized:
// there Badger gets an error, not a signal.
func freeBytes(string) (free int64, known bool) { return 0, false }
