package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/edsrzf/mmap-go"
)

// A Mapping is a file's content in memory that the system fills on demand. On Unix it
// stays readable after the file is replaced or deleted, but not after it is cut short.
type Mapping struct {
	Data []byte
	Stat Stat
}

// Map maps a regular file that is no symbolic link and not empty. It holds no descriptor.
func Map(path string) (*Mapping, error) {
	if _, err := Stamp(path); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(path, readFlags, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	m := new(Mapping)
	if m.Stat, err = statOpen(file); err == nil {
		m.Data, err = mmap.MapRegion(file, int(m.Stat.Size), mmap.RDONLY, 0, 0)
	}
	if err != nil {
		return nil, &fs.PathError{Op: "map", Path: path, Err: err}
	}
	return m, nil
}

// Close ends the mapping. That can't fail, since nothing was written through it.
func (m *Mapping) Close() { _ = (*mmap.MMap)(&m.Data).Unmap() }

// CopyFile copies a regular file to a path at which there is nothing yet.
func CopyFile(to, from string) error {
	if _, err := Stamp(from); err != nil {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
