//go:build unix

package disk

import (
	"errors"
	"io/fs"
	"os"

	"golang.org/x/sys/unix"
)

// Without O_NONBLOCK, opening a pipe waits for a writer.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK

// A Folder is an open folder. Its files are statted relative to it, which spares
// the kernel a walk of each path.
type Folder struct {
	*os.File
	fd int
}

// OpenFolder opens a folder that is not a symbolic link.
func OpenFolder(path string) (Folder, error) {
	var fd int
	err := retry(func() (err error) {
		fd, err = unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
		return err
	})
	if err != nil {
		return Folder{}, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return Folder{os.NewFile(uintptr(fd), path), fd}, nil
}

// StatFile stats the regular file with this name in f.
func (f Folder) StatFile(name string) (Stat, error) {
	var raw unix.Stat_t
	return convert(&raw, retry(func() error { return unix.Fstatat(f.fd, name, &raw, unix.AT_SYMLINK_NOFOLLOW) }))
}

// StatPath stats the regular file at an operating system path.
func StatPath(path string) (Stat, error) {
	var raw unix.Stat_t
	return convert(&raw, retry(func() error { return unix.Stat(path, &raw) }))
}

// Lstat is StatPath, but follows no symbolic link.
func Lstat(path string) (Stat, error) {
	var raw unix.Stat_t
	return convert(&raw, retry(func() error { return unix.Lstat(path, &raw) }))
}

func statOpen(file *os.File) (Stat, error) {
	var raw unix.Stat_t
	return convert(&raw, retry(func() error { return unix.Fstat(int(file.Fd()), &raw) }))
}

func convert(raw *unix.Stat_t, err error) (Stat, error) {
	if err != nil {
		return Stat{}, err
	}
	if raw.Mode&unix.S_IFMT != unix.S_IFREG {
		return Stat{}, ErrNotRegular
	}
	return Stat{Size: raw.Size, Modified: raw.Mtim.Nano(), Changed: raw.Ctim.Nano(), Inode: raw.Ino}, nil
}

// retry repeats a call that a signal cut short, as the scheduler's signals do on
// FUSE and network mounts.
func retry(call func() error) error {
	for {
		if err := call(); !errors.Is(err, unix.EINTR) {
			return err
		}
	}
}

// DropPages takes what has been read out of the process's memory. The system's cache keeps it.
func (m *Mapping) DropPages() { _ = unix.Madvise(m.Data, unix.MADV_DONTNEED) }
