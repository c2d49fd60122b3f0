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

// hold keeps a file alive while it is replaced, so that release can free its blocks in the background.
func hold(path string) (release func()) {
	old, err := unix.Open(path, unix.O_PATH|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return func() {}
	}
	return func() { go func() { _ = unix.Close(old) }() }
}
