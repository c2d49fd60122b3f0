package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/symlink"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

func compare(before, after []File) rescan.Changes {
	var changes rescan.Changes
	var added, deleted []*File
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(before) > 0 && len(after) > 0 && before[0].Path == after[0].Path:
			old, now := &before[0], &after[0]
			// A snapshot that was made from a manifest has neither stats nor origins.
			newOrigin := old.Origin != now.Origin && old.stat != disk.Stat{}
			if old.Digest != now.Digest || old.Class != now.Class || old.Skip != now.Skip || newOrigin {
				changes.Changed = append(changes.Changed, now.Path)
			} else {
				changes.Unchanged++
				if now.trusted && (!old.trusted || old.stat != now.stat) {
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
	added, deleted = pair(&changes, added, deleted, path.Base)
	added, deleted = pair(&changes, added, deleted, func(string) string { return "" })
	slices.SortFunc(changes.Renamed, func(a, b rescan.Rename) int { return strings.Compare(a.To, b.To) })
	for _, file := range added {
		changes.Added = append(changes.Added, file.Path)
	}
	for _, file := range deleted {
		changes.Deleted = append(changes.Deleted, file.Path)
	}
	return changes
}

// withMovedLinks adds to sorted paths the links that lead elsewhere than they did.
func withMovedLinks(paths []string, before, after symlink.Folders) []string {
	for _, links := range [...]symlink.Folders{before, after} {
		for name := range links {
			if before[name] != after[name] {
				paths = append(paths, name)
			}
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// pair records as renames the files that agree in content and in the label of
// their path, and returns the rest.
func pair(c *rescan.Changes, added, deleted []*File, label func(string) string) (_, _ []*File) {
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
			c.Renamed = append(c.Renamed, rescan.Rename{From: deleted[queue[0]].Path, To: file.Path})
			deleted[queue[0]], waiting[key] = nil, queue[1:]
		} else {
			unpaired = append(unpaired, file)
		}
	}
	return unpaired, slices.DeleteFunc(deleted, func(file *File) bool { return file == nil })
}
