// Package rescan holds what passes between the engine and package detect beyond a
// plain scan: which tree to scan and how, and what has changed since the last time.
//
// The entry points of detect that take or return these types are for the engine alone.
package rescan

import (
	"time"

	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// A Request adds to the options of a scan.
type Request struct {
	// Stored, if set, is the index or the commit to scan in place of the files on disk.
	Stored *gitsource.Tree
	// Sparse, if set, is an index. Its files that a sparse checkout leaves out are
	// scanned along with those on disk.
	Sparse *gitsource.Tree
	// Generated lists folders that Compass writes, such as the output folder.
	// They are absolute or relative to the working directory, and need not exist.
	Generated []string
	// Explain asks why each path was left out.
	Explain bool
	// Now is the clock that file times are compared with; nil is time.Now.
	Now func() time.Time
}

// Changes sort the files of two snapshots. Every list is in order of path.
//
// An unsupported or skipped file has no digest: it can come and go, but an edit
// of it is no change, and a move is a deletion and an addition.
type Changes struct {
	Added   []string
	Changed []string // in digest, class, origin or skip; also a link to a folder that came, went or moved
	Renamed []Rename // in order of the new path; in neither Added nor Deleted
	Deleted []string
	// Unchanged counts the other files.
	Unchanged int
	// Settled reports that the new snapshot is worth storing even if None is true:
	// a stat moved or a fresh entry has aged, and storing it spares the next scan
	// a read.
	Settled bool
}

// A Rename is a deleted file whose content an added file has.
type Rename struct{ From, To string }

// None reports whether both snapshots hold the same paths and content.
func (c *Changes) None() bool {
	return len(c.Added)+len(c.Changed)+len(c.Renamed)+len(c.Deleted) == 0
}
