//go:build linux || darwin

package store

import "golang.org/x/sys/unix"

const errNoSpace = unix.ENOSPC

func freeBytes(dir string) (free int64, known bool) {
	var s unix.Statfs_t
	// Some virtual file systems report no size at all.
	if err := unix.Statfs(dir, &s); err != nil || s.Blocks == 0 {
		return 0, false
	}
	return int64(s.Bavail * uint64(s.Bsize)), true
}
