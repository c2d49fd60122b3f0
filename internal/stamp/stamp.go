// Package stamp tells, without reading it, whether a file that Compass wrote is
// still as it was left.
package stamp

import (
	"io/fs"
	"os"
	"time"

	"github.com/compass-graph/compass/internal/disk"
	"github.com/compass-graph/compass/internal/wire"
)

// A Stamp holds what a write to a file moves. No file has the zero Stamp.
type Stamp = disk.Stat

// Of returns the stamp of a regular file. It follows no symbolic link.
func Of(path string) (Stamp, error) {
	s, err := disk.Lstat(path)
	if err != nil {
		return Stamp{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return s, nil
}

// Backdate makes a file just written look a moment older, so that another write
// moves its stamp even within the same tick of the file system's clock. Where
// times can't be set, only that tick is at risk, so a failure is not reported.
func Backdate(path string) {
	if s, err := disk.Lstat(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Unix(0, s.Modified).Add(-time.Microsecond))
	}
}

// Decode reads what Stamp.Encode wrote.
func Decode(r *wire.Reader) (s Stamp) {
	s.Decode(r)
	return s
}
