package index

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"

	"github.com/compass-graph/compass/internal/base/disk"
)

// Write makes the index in dir that of the parts, and encodes only those that it lacks.
// The caller must hold the output folder's lock. With fresh set, nothing is reused.
func Write(ctx context.Context, dir string, parts Parts, fresh bool) error {
	old, d := Empty(), &directory{generation: parts.Generation()}
	if !fresh {
		if loaded, err := Load(dir); err == nil {
			old = loaded
		}
	}
	defer func() { _ = old.Close() }()
	d.entries = old.carry(parts.Digests)
	if old.generation == d.generation {
		d.published = old.published
	}
	w := &packWriter{directory: d, old: old, encode: parts.encoding(ctx)}
	return w.write(dir)
}

// A packWriter puts a directory's pieces into the pack. An entry without a size has no piece yet.
type packWriter struct {
	*directory
	old    *Index
	encode encoding

	mutex    sync.Mutex
	buffered *bufio.Writer
	size     int
}

func (w *packWriter) write(dir string) (err error) {
	path := filepath.Join(dir, packName)
	if w.mayAppend() {
		err = w.appendTo(path)
	} else {
		err = disk.Replace(path, w.writeBase)
	}
	if err != nil {
		return err
	}
	disk.Backdate(path)
	if w.pack, err = disk.Stamp(path); err != nil {
		return err
	}
	return w.directory.write(dir)
}

// mayAppend is false once a third of the pack is garbage, which bounds the pack at a constant
// cost a byte. It is also false for a large delta, which every reader would have to go through.
func (w *packWriter) mayAppend() bool {
	if w.old.mapped == nil {
		return false
	}
	base := &w.old.base
	live, delta := base.end-base.tablesAt, 0
	for i := range w.entries {
		e := &w.entries[i]
		if live += e.size; e.size == 0 {
			delta += base.tablesAt / max(base.slots, 1) // a guess
		} else if e.slot == 0 {
			delta += e.size
		}
	}
	return len(w.old.mapped.Data) <= live+live/2 && delta <= max(base.end/8, smallPack)
}

const writeBuffer = 128 << 10

func (w *packWriter) appendTo(path string) error {
	pack, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	w.base, w.size, w.buffered = w.old.base, len(w.old.mapped.Data), bufio.NewWriterSize(pack, writeBuffer)
	if err = w.encode.missing(w.entries, w.add); err == nil {
		err = w.buffered.Flush()
	}
	if err == nil && w.old.mapped.Stat != w.old.pack && w.base.end > smallPack {
		err = pack.Sync() // it may be a copy, and the new stamp will vouch for it
	}
	return errors.Join(err, pack.Close())
}

// add appends pieces as they are finished. The directory restores their order.
func (w *packWriter) add(at int, data []byte) error {
	e := &w.entries[at]
	e.describe(data)
	e.checksum = checksum(data)
	w.mutex.Lock()
	defer w.mutex.Unlock()
	e.offset, w.size = w.size, w.size+len(data)
	_, err := w.buffered.Write(data)
	return err
}

// writeBase fills a new pack, in which every piece is of the base.
func (w *packWriter) writeBase(pack *os.File) error {
	w.base = base{id: rand.Uint64(), slots: len(w.entries)}
	w.size, w.buffered = idSize, bufio.NewWriterSize(struct{ io.Writer }{pack}, writeBuffer)
	_, _ = w.buffered.Write(binary.LittleEndian.AppendUint64(nil, w.base.id)) // a failure shows in Flush

	columns := make([]piece, len(w.entries))
	add := func(at int, data []byte) error {
		var p piece
		p.split(data)
		columns[at] = piece{sources: p.sources, ends: bytes.Clone(p.ends), names: bytes.Clone(p.names), mentions: p.mentions.WithoutPlaces()}
		w.entries[at].slot = int32(at + 1)
		return w.add(at, data)
	}
	for at := range w.entries {
		if e := &w.entries[at]; e.size > 0 {
			if err := add(at, w.old.bytesOf(e)); err != nil {
				return err
			}
		}
		if at%1024 == 1023 {
			w.old.Shrink()
		}
	}
	if err := w.encode.missing(w.entries, add); err != nil {
		return err
	}

	tables, sizes := makeTables(columns)
	w.base.sizes, w.base.tablesAt, w.base.end, w.base.checksum = sizes, w.size, w.size+len(tables), checksum(tables)
	_, _ = w.buffered.Write(tables)
	if err := w.buffered.Flush(); err != nil || w.base.end <= smallPack {
		return err
	}
	return pack.Sync()
}
