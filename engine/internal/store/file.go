package store

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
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

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }
