package store

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/internal/base/disk"
)

// WriteFile replaces a small file by a rename, and gives it a checksum. It does
// not sync: what a power cut tears fails that checksum, and costs only time.
func WriteFile(path string, data []byte) error {
	return disk.ReplaceBytes(path, binary.BigEndian.AppendUint32(data, checksum(data)))
}

// ReadFile returns what WriteFile was given, or nil if there is no such file.
func ReadFile(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, damaged("%v", err)
	}
	end := len(data) - 4
	if end < 1 || checksum(data[:end]) != binary.BigEndian.Uint32(data[end:]) {
		return nil, damaged("%s fails its checksum", filepath.Base(path))
	}
	return data[:end], nil
}

// probe returns the error that creating a file in dir gives.
func probe(dir string) error {
	path := filepath.Join(dir, "probe")
	if err := os.WriteFile(path, nil, 0o666); err != nil {
		return disk.Blame("write", dir, err)
	}
	return os.Remove(path)
}
