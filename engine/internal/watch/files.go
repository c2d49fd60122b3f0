package watch

import (
	"io/fs"
	"os"
	"time"

	"github.com/compass-graph/compass/internal/base/disk"
)

// files are the paths that are checked by stat, present or not.
type files map[string]*file

type file struct {
	needs need
	info  fs.FileInfo // nil if it is absent
	stamp disk.Stat   // adds the ctime, where the path is no link
	// changed is the verdict of the last check, and doubted decides that of the next.
	changed, doubted bool
}

// The rest between checks grows with the number of files, so that checking takes
// about 0.5% of a core at most: a stat costs a few microseconds.
const (
	minInterval     = 500 * time.Millisecond
	intervalPerFile = time.Millisecond
)

func (f files) interval() time.Duration {
	return max(minInterval, time.Duration(len(f))*intervalPerFile)
}

// follow replaces the paths by the view's. It returns what the new ones call for,
// as they may have changed since they were read.
func (f *files) follow(view View) (needs need) {
	next := make(files, len(*f))
	for kind, paths := range map[need][]string{needScan: view.ScanInputs, needBuild: view.BuildInputs, needAudit: view.Outputs} {
		for _, path := range paths {
			if next[path] == nil {
				if next[path] = (*f)[path]; next[path] == nil {
					next[path] = new(file)
					next[path].look(path)
				}
			}
			needs |= kind &^ next[path].needs
			next[path].needs |= kind
		}
	}
	*f = next
	return needs
}

// check returns what the changes since the last check call for.
func (f files) check() (needs need) {
	for path, file := range f {
		if file.look(path) {
			file.changed = true
			needs |= file.needs
		}
	}
	return needs
}

func (f files) doubt(kind need) {
	for _, file := range f {
		file.doubted = file.doubted || file.needs == kind
	}
}

func (f files) exists(path string) bool { return f[path] != nil && f[path].info != nil }

// look reports whether the file has changed. A folder changes only by being replaced,
// unless its path ends in a separator: then its list of names counts too.
func (f *file) look(path string) (changed bool) {
	old, now := *f, time.Now()
	*f = file{needs: old.needs}
	info, err := os.Stat(path)
	if err != nil {
		return old.doubted || old.info != nil
	}
	f.info = info
	changed = old.doubted || old.info == nil || !os.SameFile(old.info, info) || old.info.Mode() != info.Mode()
	if info.IsDir() && !os.IsPathSeparator(path[len(path)-1]) {
		return changed
	}
	f.stamp, _ = disk.Stamp(path)
	// Another write within this tick of the file system's clock would not show.
	written := info.ModTime()
	f.doubted = !disk.Stat{Changed: written.UnixNano()}.SettledAt(now) && written.Before(now.Add(minInterval))
	return changed || old.stamp != f.stamp || old.info.Size() != info.Size() || !old.info.ModTime().Equal(written)
}
