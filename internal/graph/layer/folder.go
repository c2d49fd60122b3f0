package layer

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
)

const (
	// Folder holds the layers, as a slash path from the root.
	Folder = ".compass/layers"
	// MaxBytes bounds one layer.
	MaxBytes = 512 << 20
	suffix   = ".jsonl"
)

// ErrTooLarge reports a layer of more than MaxBytes.
var ErrTooLarge = fmt.Errorf("it is larger than %d MiB", MaxBytes>>20)

// Path returns the slash path of a layer from the root.
func Path(name string) string { return Folder + "/" + name + suffix }

// NameOf returns the layer that a file in Folder holds, if it holds one.
func NameOf(file string) (name string, ok bool) {
	name, ok = strings.CutSuffix(file, suffix)
	return name, ok && isWord(name, "-")
}

// Names lists the layers under a root.
func Names(root string) (names []string, err error) {
	entries, err := os.ReadDir(filepath.Join(root, Folder))
	if disk.IsGone(err) {
		return nil, nil
	}
	for _, entry := range entries {
		if name, ok := NameOf(entry.Name()); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// Load returns a stored layer, or an empty one if there is none.
func Load(root, name string) (*graphdoc.Layer, error) {
	content, err := disk.ReadInside(root, Path(name), MaxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return &graphdoc.Layer{Name: name}, nil
	}
	var l *graphdoc.Layer
	if err == nil {
		l, err = Decode(name, content.Data)
	}
	if errors.Is(err, ErrNewer) {
		return nil, fmt.Errorf("%s: %w", Path(name), err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; repair it, or run `compass layers remove %s`", Path(name), err, name)
	}
	return l, nil
}

// Save replaces stored layers. It replaces none until all are written.
func Save(root string, layers ...*graphdoc.Layer) error {
	files := map[string][]byte{}
	for _, l := range layers {
		data, err := Encode(l)
		if err != nil {
			return fmt.Errorf("%s: %w", Path(l.Name), err)
		}
		files[Path(l.Name)] = data
		if isPrivate(l.Name) {
			if files[ignoreFile], err = ignoreText(root); err != nil {
				return err
			}
		}
	}
	return WriteFiles(root, files)
}

// WriteFiles replaces files, by their slash paths, and follows no link out of the root.
func WriteFiles(root string, files map[string][]byte) error {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	for name := range files {
		// A clone can bring a link that leads to the user's own files.
		if info, err := folder.Lstat(path.Dir(name)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return fmt.Errorf("write %s: its folder is a symbolic link", name)
		}
	}
	return disk.WriteFiles(folder, files)
}

// Exists reports whether there is anything for Remove to delete.
func Exists(root, name string) bool {
	_, stored := os.Lstat(filepath.Join(root, Path(name)))
	_, pending := os.Lstat(filepath.Join(root, PendingFolder(name)))
	return isWord(name, "-") && (stored == nil || pending == nil)
}

// Remove deletes a layer, and all that its source has kept for it.
func Remove(root, name string) error {
	paths := []string{Path(name), PendingFolder(name), PrivateFolder(name)}
	if name == Semantic {
		paths = append(paths, Path(DriveSemantic))
	}
	return RemoveFiles(root, paths...)
}

// PendingFolder is where a source keeps what it has paid for until its layer is saved.
func PendingFolder(name string) string { return Folder + "/" + name + ".pending" }

// RemoveFiles deletes files and folders, by their slash paths, and follows no link out of the root.
func RemoveFiles(root string, names ...string) error {
	folder, err := os.OpenRoot(root)
	if err != nil {
		return err
	}
	for _, name := range names {
		err = errors.Join(err, folder.RemoveAll(name))
	}
	return errors.Join(err, folder.Close())
}
