package snapshot

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/base/disk"
)

// Folder holds all snapshots, by slug and then by ID.
const Folder = ".compass/snapshots"

// Path returns the snapshot's folder, from the root.
func (id *Identity) Path() string { return path.Join(Folder, id.SourceSlug, id.SnapshotID) }

// Write stores a snapshot whole, or not at all. An ID names one content for good.
func (s *Snapshot) Write(root *os.Root) error {
	if stored, err := Read(root, s.SourceSlug, s.SnapshotID); err == nil && maps.Equal(stored.Files, s.Files) {
		return nil
	} else if _, err := root.Lstat(s.Path()); err == nil {
		return fmt.Errorf("snapshotId: %s exists with other content; give this snapshot another ID", s.Path())
	}
	return disk.ReplaceFolder(root, s.Path(), s.Files, nil)
}

// Read returns a stored snapshot, unchecked. If there is none, the error wraps fs.ErrNotExist.
func Read(root *os.Root, slug, id string) (*Snapshot, error) {
	s := &Snapshot{Identity: Identity{SourceSlug: slug, SnapshotID: id}, Files: map[string]string{}}
	// The manifest comes first, since a newer contract may have other files.
	for _, name := range append([]string{manifestFile, sourceFile, metaFile}, rowFiles...) {
		data, err := disk.ReadFile(root, path.Join(s.Path(), name))
		if err != nil {
			return nil, err
		}
		if s.Files[name] = string(detect.Text(data)); name == manifestFile {
			if err := s.checkContract(); err != nil {
				return nil, err
			}
		}
	}
	return s, nil
}

// Prune removes the stored snapshots that drop picks, and no folder that is not one.
func Prune(root *os.Root, drop func(Identity) bool) (err error) {
	sources, _ := fs.Glob(root.FS(), Folder+"/*/*/"+sourceFile) // the pattern is valid
	for _, name := range sources {
		var source source
		at := path.Dir(name)
		if data, unread := disk.ReadFile(root, name); unread != nil || yaml.Unmarshal(data, &source) != nil {
			continue
		}
		if drop(Identity{SourceID: source.ID, SourceSlug: path.Base(path.Dir(at)), SnapshotID: path.Base(at)}) {
			err = errors.Join(err, root.RemoveAll(at))
			_ = root.Remove(path.Dir(at)) // if that left it empty
		}
	}
	return err
}
