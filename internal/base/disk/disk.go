// Package disk lists, reads and replaces files in a tree that may be changing.
//
// It never blocks on a pipe or a device, and never reads past a given size. When it replaces
// a file or a folder, a reader finds the old content or the new, and never a mixture.
package disk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/compass-graph/compass/internal/base/wire"
)

// The refusals of this package.
var (
	ErrTooLarge   = errors.New("file is too large")
	ErrNotRegular = errors.New("not a regular file")
)

// IsGone reports whether err says that the file or folder is not there, or that
// something of another kind has taken its place.
func IsGone(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, ErrNotRegular) ||
		errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.ELOOP)
}

// Stat holds what a write to a file moves. Times are in Unix nanoseconds.
type Stat struct {
	Size     int64
	Modified int64
	// Changed is the ctime, which no program can set. Where the system has none,
	// it equals Modified.
	Changed int64
	Inode   uint64
}

const (
	// Kernels stamp files from a clock that ticks every 10 ms at worst (Linux at
	// HZ=100; 16 ms on Windows), and exFAT rounds that down by up to 10 ms more.
	fineWindow = 30 * time.Millisecond
	// FAT keeps even seconds; ext3, HFS+ and some network mounts keep whole ones.
	coarseWindow = 2*time.Second + fineWindow
)

// SettledAt reports whether any write after now must give the file another
// Stat. It need not while the file's last change is in the current tick of the
// file system's clock, whose length is judged from the timestamp itself.
func (s Stat) SettledAt(now time.Time) bool {
	window := fineWindow
	if s.Changed%int64(time.Second) == 0 {
		window = coarseWindow
	}
	return s.Changed < now.Add(-window).UnixNano()
}

// Encode writes s.
func (s Stat) Encode(w *wire.Writer) {
	w.Uint(uint64(s.Size))
	w.Fixed(uint64(s.Modified))
	w.Fixed(uint64(s.Changed))
	w.Fixed(s.Inode)
}

// Decode reads what Encode wrote.
func (s *Stat) Decode(r *wire.Reader) {
	*s = Stat{Size: int64(r.Uint()), Modified: int64(r.Fixed()), Changed: int64(r.Fixed()), Inode: r.Fixed()}
}

// Content is the result of one read.
type Content struct {
	Data []byte
	Stat Stat
	// Steady is false if the file kept changing, so that Data may mix versions.
	Steady bool
}

// Read reads the regular file at an operating system path.
func Read(path string, limit int64) (Content, error) {
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return Content{}, err
	}
	return readAndClose(file, limit)
}

// ReadInside reads the regular file at a slash path from root. It stays inside
// root even if a part of the path has become a symbolic link since it was listed.
func ReadInside(root, path string, limit int64) (Content, error) {
	folder, err := os.OpenRoot(root)
	if err != nil {
		// Not wrapped: a lost root must fail the build, and not pass for lost files.
		return Content{}, errors.New(err.Error())
	}
	defer func() { _ = folder.Close() }()
	file, err := folder.OpenFile(filepath.FromSlash(path), readFlags, 0)
	if err != nil {
		// A link that escapes and a socket have no error value of their own.
		if info, statErr := folder.Lstat(filepath.FromSlash(path)); statErr == nil && !info.Mode().IsRegular() {
			err = ErrNotRegular
		}
		return Content{}, err
	}
	return readAndClose(file, limit)
}

// readAttempts bounds the rereading of a file that is written without pause.
const readAttempts = 3

func readAndClose(file *os.File, limit int64) (content Content, err error) {
	defer func() { _ = file.Close() }()
	if content.Stat, err = statOpen(file); err != nil {
		return Content{}, err
	}
	limit = min(limit, math.MaxInt64-1)
	for attempt := 0; attempt < readAttempts && !content.Steady; attempt++ {
		before := content.Stat
		if before.Size > limit {
			return Content{Stat: before}, ErrTooLarge
		}
		buffer := bytes.NewBuffer(make([]byte, 0, before.Size+bytes.MinRead))
		if _, err := buffer.ReadFrom(io.NewSectionReader(file, 0, limit+1)); err != nil {
			return Content{}, err
		}
		after, err := statOpen(file)
		if err != nil {
			return Content{}, err
		}
		content = Content{Data: buffer.Bytes(), Stat: after, Steady: after == before}
	}
	if int64(len(content.Data)) > limit {
		return Content{Stat: content.Stat}, ErrTooLarge
	}
	return content, nil
}
