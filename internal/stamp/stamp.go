// Package stamp tells, without reading it, whether a file that Compass wrote is
// still as it was left.
package stamp

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/compass-graph/compass/internal/wire"
)

// A Stamp holds what a write to a file moves. No file has the zero Stamp.
type Stamp struct {
	Size              int64
	modified, changed int64
	inode             uint64
}

var errNotRegular = errors.New("not a regular file")

// Of returns the stamp of a regular file. It follows no symbolic link.
func Of(path string) (Stamp, error) {
	s, err := lstat(path)
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return s, nil
}

// Backdate makes a file just written look a moment older, so that another write
// moves its stamp even within the same tick of the file system's clock. Where
// times can't be set, only that tick is at risk, so a failure is not reported.
func Backdate(path string) {
	if s, err := lstat(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Unix(0, s.modified).Add(-time.Microsecond))
	}
}

// Encode writes s.
func (s Stamp) Encode(w *wire.Writer) {
	for _, v := range [...]uint64{uint64(s.Size), uint64(s.modified), uint64(s.changed), s.inode} {
		w.Uint(v)
	}
}

// Decode reads what Encode wrote.
func Decode(r *wire.Reader) Stamp {
	return Stamp{int64(r.Uint()), int64(r.Uint()), int64(r.Uint()), r.Uint()}
}
