package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
)

// Changes sort the files of two snapshots. Every list is in order of path.
//
// An Unsupported or skipped file has no digest: it can come and go, but an edit
// of it is no change, and a move is a deletion and an addition.
type Changes struct {
	Added   []string
	Changed []string // in digest, class or skip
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

func compare(before, after []File) Changes {
	var changes Changes
	var added, deleted []*File
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0].Path == after[0].Path:
			old, now := &before[0], &after[0]
			if old.Digest != now.Digest || old.Class != now.Class || old.Skip != now.Skip {
				changes.Changed = append(changes.Changed, now.Path)
			} else {
				changes.Unchanged++
				if now.trusted && (!old.trusted || old.Stat != now.Stat) {
					changes.Settled = true
				}
			}
			before, after = before[1:], after[1:]
		case len(after) == 0 || len(before) > 0 && before[0].Path < after[0].Path:
			deleted, before = append(deleted, &before[0]), before[1:]
		default:
			added, after = append(added, &after[0]), after[1:]
		}
	}

	// Many files can share a content, as empty __init__.py do. Those that also
	// kept their name pair up first.
	added, deleted = changes.pair(added, deleted, path.Base)
	added, deleted = changes.pair(added, deleted, func(string) string { return "" })
	slices.SortFunc(changes.Renamed, func(a, b Rename) int { return strings.Compare(a.To, b.To) })
	for _, file := range added {
		changes.Added = append(changes.Added, file.Path)
	}
	for _, file := range deleted {
		changes.Deleted = append(changes.Deleted, file.Path)
	}
	return changes
}

// pair records as renames the files that agree in content and in the label of
// their path, and returns the rest.
func (c *Changes) pair(added, deleted []*File, label func(string) string) (_, _ []*File) {
	if len(added) == 0 || len(deleted) == 0 {
		return added, deleted
	}
	type identity struct {
		digest fingerprint.Digest
		label  string
	}
	waiting := map[identity][]int{}
	for i, file := range deleted {
		if file.HasContent() {
			key := identity{file.Digest, label(file.Path)}
			waiting[key] = append(waiting[key], i)
		}
	}
	var unpaired []*File
	for _, file := range added {
		key := identity{file.Digest, label(file.Path)}
		if queue := waiting[key]; len(queue) > 0 {
			c.Renamed = append(c.Renamed, Rename{From: deleted[queue[0]].Path, To: file.Path})
			deleted[queue[0]], waiting[key] = nil, queue[1:]
		} else {
			unpaired = append(unpaired, file)
		}
	}
	return unpaired, slices.DeleteFunc(deleted, func(file *File) bool { return file == nil })
}
