package detect

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/detect/internal/gitrepo"
	"github.com/compass-graph/compass/detect/internal/rules"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// Revisit returns what [Begin] would, if nothing but these slash paths has changed since t
// was scanned. previous is the snapshot that t gave. Only plain files are followed up in
// this way: where a folder, a link or a rule may have changed, it returns nil, and the
// caller must scan. It is for the engine alone.
func (t *Tree) Revisit(paths []string, previous *Snapshot) *Tree {
	next := *t
	next.previous, next.pending, next.Warnings, next.revisits = previous, nil, nil, true
	w := &walker{tree: &next, root: t.options.Root, links: map[string]foundLink{}}
	paths = slices.Compact(slices.Sorted(slices.Values(paths)))
	var found folder
	for _, name := range paths {
		count := len(found.files)
		if !w.revisit(&found, name) {
			return nil
		}
		// A link to a folder counts only while that holds a file.
		if _, was := previous.Find(name); was != (len(found.files) > count) && t.isBelowALink(name) {
			return nil
		}
	}
	if len(w.links)+len(next.Warnings) > 0 {
		return nil
	}

	// Only what was found has to be compared with what is known.
	next.Warnings = t.Warnings
	for i := range found.files {
		at, _ := previous.Find(found.files[i].Path)
		next.Files = found.files[i : i+1]
		next.trust(previous.Files[at:])
	}
	next.Files, next.pending = replaceFiles(previous.Files, paths, found.files), nil
	for i := range next.Files {
		if file := &next.Files[i]; file.isRead() && !file.trusted && file.stat.Size <= t.options.MaxSourceBytes {
			next.pending = append(next.pending, i)
		}
	}
	if checkCount(len(next.Files)) != nil {
		return nil
	}
	return &next
}

// revisit adds the file at a path to found, if a scan would. It returns false if only a scan can tell.
func (w *walker) revisit(found *folder, name string) bool {
	t := w.tree
	scope := t.scopes[path.Dir(name)]
	if _, isLinked := t.linked[name]; isLinked || scope == nil || steersScan(path.Base(name)) || t.scopes[name] != nil {
		return false
	}
	found.scope, found.checkout = *scope, t.checkouts[path.Dir(name)]
	handle, err := disk.OpenFolder(w.onDisk(path.Dir(name)))
	if err != nil {
		return false
	}
	defer func() { _ = handle.Close() }()
	info, err := os.Lstat(w.onDisk(name))
	switch {
	case err != nil:
		return disk.IsGone(err)
	case info.IsDir():
		return !t.Affects(name, true)
	}
	return !w.admits(name, scope.File(name)) || w.addFile(found, handle, name, fs.FileInfoToDirEntry(info)) == nil
}

// steersScan reports whether a file of this name can decide what else is scanned.
func steersScan(name string) bool {
	return slices.Contains(rules.OutputMarks[:], name) || isRuleFile(name) || name == rules.GitName || name == rules.VirtualEnvName
}

func (t *Tree) isBelowALink(name string) bool {
	for name != "." {
		if name = path.Dir(name); t.linked[name] {
			return true
		}
	}
	return false
}

// replaceFiles returns files without those at the paths, and with the found ones. All three are sorted.
func replaceFiles(files []File, paths []string, found []File) []File {
	result := make([]File, 0, len(files)+len(found))
	for _, name := range paths {
		at, present := find(files, name)
		result, files = append(result, files[:at]...), files[at:]
		if present {
			files = files[1:]
		}
		if len(found) > 0 && found[0].Path == name {
			result, found = append(result, found[0]), found[1:]
		}
	}
	return append(result, files...)
}

// Since sorts the files of s by how they differ from those of an earlier snapshot.
func (s *Snapshot) Since(earlier *Snapshot) rescan.Changes {
	return compare(earlier.files(), s.files())
}

// Counterparts returns where each of the request's generated folders, which are absolute,
// lies in each other worktree of the repository around root. It is for the engine alone.
func Counterparts(root string, request rescan.Request) (folders []string) {
	repository, ok := gitrepo.Enclosing(root)
	if !ok {
		return nil
	}
	tops := repository.OtherWorktrees()
	for _, generated := range request.Generated {
		relative := filepath.FromSlash(slashFrom(repository.Top, generated))
		for _, top := range tops {
			if filepath.IsLocal(relative) {
				folders = append(folders, filepath.Join(top, relative))
			}
		}
	}
	return folders
}
