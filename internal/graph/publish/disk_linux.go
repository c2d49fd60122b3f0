package publish

import (
	"os"

	"golang.org/x/sys/unix"
)

// startWriteback sends a range on its way to the disk, so that the final sync
// has little left to wait for. That sync reports any failure.
func startWriteback(file *os.File, offset, size int64) {
	if size > 0 {
		_ = unix.SyncFileRange(int(file.Fd()), offset, size, unix.SYNC_FILE_RANGE_WRITE)
	}
}

// replace renames a file over another, and frees the other's blocks in the background.
func replace(from, to string) error {
	if old, err := unix.Open(to, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0); err == nil {
		defer func() { go func() { _ = unix.Close(old) }() }()
	}
	return os.Rename(from, to)
}
