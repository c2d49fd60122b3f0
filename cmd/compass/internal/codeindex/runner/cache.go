package runner

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"time"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

// A Cache is a folder of named values, beside the engine's and under its lock. A value
// that is damaged, or that another build of Compass wrote, is absent, and a failure to
// write one costs only time.
type Cache struct {
	folder  string
	program fingerprint.Digest
}

const maxCachedBytes = 1 << 31

func (c Cache) path(name string) string { return filepath.Join(c.folder, plugin.Hash(name)) }

func (c Cache) checksum(value []byte) []byte {
	return binary.LittleEndian.AppendUint64(c.program[:8:8], xxhash.Sum64(value))
}

// Get returns a value, or "".
func (c Cache) Get(name string) string {
	content, err := disk.Read(c.path(name), maxCachedBytes)
	size := len(content.Data) - len(c.checksum(nil))
	if err != nil || size <= 0 || string(content.Data[size:]) != string(c.checksum(content.Data[:size])) {
		return ""
	}
	return unsafe.String(&content.Data[0], size) // nothing else holds these bytes
}

// Put stores a value.
func (c Cache) Put(name string, value []byte) {
	_ = os.MkdirAll(c.folder, 0o777)
	_ = os.Remove(c.path(name)) // it may be a link, and the checksum covers a torn write
	if file, err := os.OpenFile(c.path(name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666); err == nil {
		_, _ = file.Write(value)
		_, _ = file.Write(c.checksum(value))
		_ = file.Close()
	}
}

// digests are those of files that the engine doesn't read, trusted while their stat holds.
type digests struct {
	known   map[string]stamped
	changed bool
}

type stamped struct {
	stat   disk.Stat
	digest fingerprint.Digest
}

const digestsName = "digests"

func (r *Repository) loadDigests() {
	reader := wire.NewReader([]byte(r.Cache.Get(digestsName)))
	r.digests.known = map[string]stamped{}
	for range reader.Count() {
		name := reader.Text()
		r.digests.known[name] = stamped{disk.DecodeStat(reader), reader.Hash()}
	}
}

func (r *Repository) saveDigests() {
	if !r.digests.changed {
		return
	}
	for name := range r.digests.known {
		if _, scanned := r.tree.Snapshot.Find(name); !scanned {
			delete(r.digests.known, name)
		}
	}
	var w wire.Writer
	w.Int(len(r.digests.known))
	for name, known := range r.digests.known {
		w.Text(name)
		known.stat.Encode(&w)
		w.Hash(known.digest)
	}
	r.Cache.Put(digestsName, w.Data)
}

// digest returns that of the scanned file at an index. One that can't be read has none.
func (r *Repository) digest(index int) (fingerprint.Digest, bool) {
	file := &r.tree.Snapshot.Files[index]
	if file.HasContent() {
		return file.Digest, true
	}
	stat, err := disk.Stamp(filepath.Join(r.Root, filepath.FromSlash(file.Path)))
	if known, ok := r.digests.known[file.Path]; ok && err == nil && known.stat == stat {
		return known.digest, true
	}
	now := time.Now()
	content, err := disk.ReadInside(r.Root, file.Path, r.maxBytes)
	if err != nil {
		return fingerprint.Digest{}, false
	}
	digest := fingerprint.Of(content.Data)
	if content.Steady && content.Stat == stat && stat.SettledAt(now) {
		r.digests.known[file.Path], r.digests.changed = stamped{stat, digest}, true
	}
	return digest, true
}
