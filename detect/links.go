package detect

// A symbolic link counts only as another name for a scanned file or folder. Its target
// is looked up among the scanned paths, never on disk, so it can't reach outside the
// root or into an ignored folder.

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/symlink"
)

// A foundLink is a symbolic link that has yet to be followed.
type foundLink struct {
	target string // a slash path from the link's folder
	file   File   // what the link is if it leads to a file
}

func (w *walker) addLink(scope *rules.Scope, name string, read func(string) (string, error)) error {
	target, err := read(w.onDisk(name))
	if err != nil {
		return w.tolerate(name, err)
	}
	w.noteLink(scope, name, target)
	return nil
}

// readPlainLink reads a link that git has checked out as a file.
func readPlainLink(file string) (string, error) {
	content, err := disk.Read(file, DefaultMaxSourceBytes)
	return string(content.Data), err
}

func (w *walker) noteLink(scope *rules.Scope, name, target string) {
	if filepath.IsAbs(target) {
		if folder, err := realPath(filepath.Dir(target)); err == nil {
			target = slashFrom(w.onDisk(path.Dir(name)), filepath.Join(folder, filepath.Base(target)))
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.links[name] = foundLink{filepath.ToSlash(target), w.tree.classes.classify(scope, name)}
}

// followLinks adds to the gathered files the links that lead to one of them, and
// notes those that lead to a folder with any.
func (w *walker) followLinks() {
	t := w.tree
	t.targets, t.folderLinks = map[string]string{}, symlink.Folders{}
	t.linked = map[string]bool{}
	regular := t.Files
	for _, name := range slices.Sorted(maps.Keys(w.links)) {
		target, ok := symlink.Resolve(name, func(name string) (string, bool) {
			l, isLink := w.links[name]
			if _, listed := t.linked[name]; !listed {
				t.linked[name] = false
			}
			return l.target, isLink
		})
		t.linked[target] = true
		at, isFile := find(regular, target)
		switch file := w.links[name].file; {
		case ok && isFile && isModule(&file) && isModule(&regular[at]):
			t.folderLinks[name] = target
			w.leaveOut(name, "a symbolic link to the module "+target+", which is scanned under that name")
		case ok && isFile:
			if file.isRead() {
				file.stat = w.statOf(target)
			}
			t.Files, t.targets[name] = append(t.Files, file), target
		case ok && holdsFolder(regular, target):
			t.folderLinks[name] = target
			w.leaveOut(name, "a symbolic link to the folder "+target+", which is scanned under that name")
		default:
			w.leaveOut(name, "a symbolic link that leads to nothing scanned")
		}
	}
	if len(t.targets) > 0 {
		sortByPath(t.Files)
	}
}

// isModule reports whether a file is one module under all of its names. Node and the bundlers load a
// file once, by its own path. Python and the compilers take a link for a second file, with its own symbols.
func isModule(file *File) bool {
	return file.Class == Source && (file.Language.Name == "javascript" || file.Language.Name == "typescript")
}

// holdsFolder reports whether any of the sorted files lies below a folder; the root is ".".
func holdsFolder(files []File, folder string) bool {
	prefix := strings.TrimPrefix(folder+"/", "./")
	first, _ := find(files, prefix)
	return first < len(files) && strings.HasPrefix(files[first].Path, prefix)
}

func (w *walker) statOf(target string) disk.Stat {
	if blob := w.tree.blobAt(target); blob != nil {
		return blobStat(blob.ID)
	}
	stat, _ := disk.StatPath(w.onDisk(target)) // if it is zero, Read will meet and report the cause
	return stat
}
