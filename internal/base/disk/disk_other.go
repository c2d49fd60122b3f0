//go:build !unix

package disk

import (
	"io/fs"
	"os"
	"path/filepath"
)

const readFlags = os.O_RDONLY

// A Folder is an open folder.
type Folder struct{ *os.File }

// OpenFolder opens a folder.
func OpenFolder(path string) (Folder, error) {
	file, err := os.Open(path)
	return Folder{file}, err
}

// StatFile stats the regular file with this name in f.
func (f Folder) StatFile(name string) (Stat, error) {
	return convert(os.Lstat(filepath.Join(f.Name(), name)))
}

// StatPath stats the regular file at an operating system path.
func StatPath(path string) (Stat, error) { return convert(os.Stat(path)) }

// Lstat is StatPath, but follows no symbolic link.
func Lstat(path string) (Stat, error) { return convert(os.Lstat(path)) }

func statOpen(file *os.File) (Stat, error) { return convert(file.Stat()) }

func convert(info fs.FileInfo, err error) (Stat, error) {
	if err != nil {
		return Stat{}, err
	}
	if !info.Mode().IsRegular() {
		return Stat{}, ErrNotRegular
	}
	modified := info.ModTime().UnixNano()
	return Stat{Size: info.Size(), Modified: modified, Changed: modified}, nil
}

// DropPages does nothing here: the system trims a process's pages by itself.
func (m *Mapping) DropPages() {}
