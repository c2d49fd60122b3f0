package index

import (
	"errors"
	"hash/crc32"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

const (
	// format changes whenever the bytes of a fragment's piece, or of the directory, do.
	format        = "compass.index/2"
	directoryName = "index"
	packName      = "index.pack"
)

// ErrUnusable reports an index that is missing, damaged, or of another generation or version.
var ErrUnusable = errors.New("the query index is missing or out of date")

// A directory lists the pieces of one generation.
type directory struct {
	generation string
	pack       disk.Stat // as its last writer left it
	entries    []entry
}

type entry struct {
	key          uint64 // from the fragment's digest; zero where that is unknown
	offset, size int
	checksum     uint32
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func readDirectory(dir string) (*directory, error) {
	path := filepath.Join(dir, directoryName)
	if _, err := disk.Stamp(path); err != nil {
		return nil, ErrUnusable
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, ErrUnusable
	}
	r := wire.NewReader(data)
	if r.Fixed() != xxhash.Sum64(data[min(8, len(data)):]) || r.Text() != format {
		return nil, ErrUnusable
	}
	d := &directory{generation: r.Text(), pack: disk.DecodeStat(r), entries: make([]entry, r.Count())}
	for i := range d.entries {
		e := entry{key: r.Fixed(), offset: r.Below(int(d.pack.Size) + 1)}
		e.size, e.checksum = r.Below(int(d.pack.Size)-e.offset+1), uint32(r.Uint())
		d.entries[i] = e
	}
	if r.Err() != nil {
		return nil, ErrUnusable
	}
	return d, nil
}

// IsCurrent reports, without reading the pack, whether dir has the index of the
// graph.json with this digest, as its writer left it.
func IsCurrent(dir, generation string) bool {
	d, err := readDirectory(dir)
	if err != nil || d.generation != generation {
		return false
	}
	now, err := disk.Stamp(filepath.Join(dir, packName))
	return err == nil && now == d.pack
}

// write stamps the pack, which must be complete, and replaces the directory.
func (d *directory) write(dir string) (err error) {
	disk.Backdate(filepath.Join(dir, packName))
	if d.pack, err = disk.Stamp(filepath.Join(dir, packName)); err != nil {
		return err
	}
	body := wire.Writer{Data: make([]byte, 0, 200+20*len(d.entries))}
	body.Text(format)
	body.Text(d.generation)
	d.pack.Encode(&body)
	body.Int(len(d.entries))
	for _, e := range d.entries {
		body.Fixed(e.key)
		body.Int(e.offset)
		body.Int(e.size)
		body.Uint(uint64(e.checksum))
	}
	var sum wire.Writer
	sum.Fixed(xxhash.Sum64(body.Data))
	return disk.ReplaceBytes(filepath.Join(dir, directoryName), append(sum.Data, body.Data...))
}
