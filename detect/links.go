package detect

// A symbolic link counts only as another name for a scanned file. Its target is
// looked up among the scanned paths, never on disk, so it can't reach outside the
// root or into an ignored folder, and means the same wherever the root is.

import (
	"os"
	"path"
	"path/filepath"

	"github.com/compass-graph/compass/internal/base/disk"
)

// maxLinkHops is Linux's limit on a chain of links.
const maxLinkHops = 40

func (w *walker) addLink(link string) error {
	target, err := os.Readlink(w.onDisk(link))
	if err != nil {
		return w.tolerate(link, err)
	}
	w.noteLink(link, target)
	return nil
}

func (w *walker) noteLink(link, target string) {
	if filepath.IsAbs(target) || path.IsAbs(filepath.ToSlash(target)) {
		w.leaveOut(link, "a symbolic link to an absolute path")
		return
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.links[link] = path.Join(path.Dir(link), filepath.ToSlash(target))
}

// followLinks adds to the gathered files the links that lead to one of them.
func (w *walker) followLinks() {
	t := w.tree
	t.targets = map[string]string{}
	regular := t.Files
	for link, target := range w.links {
		for hops := 1; hops < maxLinkHops && w.links[target] != ""; hops++ {
			target = w.links[target]
		}
		if _, scanned := find(regular, target); !scanned {
			w.leaveOut(link, "a symbolic link that leads to no scanned file")
			continue
		}
		file := t.classes.classify(link)
		if file.isRead() {
			file.stat = w.statOf(target)
		}
		t.Files, t.targets[link] = append(t.Files, file), target
	}
	if len(t.targets) > 0 {
		sortByPath(t.Files)
	}
}

func (w *walker) statOf(target string) disk.Stat {
	if w.tree.request.Stored != nil {
		return blobStat(w.tree.blobAt(target).ID)
	}
	stat, _ := disk.StatPath(w.onDisk(target)) // if it is zero, Read will meet and report the cause
	return stat
}
