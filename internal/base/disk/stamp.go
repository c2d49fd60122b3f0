package disk

import (
	"io/fs"
	"os"
	"time"

	"github.com/compass-graph/compass/internal/base/wire"
)

// Stamp returns the Stat of a regular file, which tells later whether the file is still as it
// was left. It follows no symbolic link. No file has the zero Stat.
func Stamp(path string) (Stat, error) {
	s, err := Lstat(path)
	if err != nil {
		return Stat{}, &fs.PathError{Op: "stat", Path: path, Err: err}
	}
	return s, nil
}

// Backdate makes a file just written look a moment older, so that another write
// moves its stamp even within the same tick of the file system's clock. Where
// times can't be set, only that tick is at risk, so a failure is not reported.
func Backdate(path string) {
	if s, err := Lstat(path); err == nil {
		_ = os.Chtimes(path, time.Time{}, time.Unix(0, s.Modified).Add(-time.Microsecond))
	}
}

// DecodeStat reads what Stat.Encode wrote.
func DecodeStat(r *wire.Reader) (s Stat) {
	s.Decode(r)
	return s
}
