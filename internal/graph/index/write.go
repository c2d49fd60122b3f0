package index

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/model"
)

// A Draft is a generation whose pieces are in the pack, but which no reader sees yet.
type Draft struct {
	dir string
	directory
}

// Prepare adds to the pack in dir the pieces of g that it lacks. The caller must
// hold the output folder's lock. With fresh set, nothing is reused.
func Prepare(ctx context.Context, dir string, g *model.Graph, workers int, fresh bool) (*Draft, error) {
	d := &Draft{dir: dir, directory: directory{entries: make([]entry, g.Parts())}}
	path := filepath.Join(dir, packName)
	known := map[uint64]entry{}
	now, err := disk.Stamp(path)
	if old, oldErr := readDirectory(dir); err == nil && oldErr == nil && old.pack == now && !fresh {
		known = make(map[uint64]entry, len(old.entries))
		for _, e := range old.entries {
			known[e.key] = e
		}
	}
	live := 0
	for part := range d.entries {
		digest, _ := g.Part(part)
		key := binary.LittleEndian.Uint64(digest[:]) | 1
		d.entries[part] = known[key]
		d.entries[part].key = key
		live += d.entries[part].size
	}

	// Rewriting when a third is garbage bounds the pack, at a constant cost a byte.
	if live > 0 && int(now.Size) <= live+live/2 {
		pack, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return nil, err
		}
		return d, errors.Join(d.addMissing(ctx, g, workers, pack, int(now.Size)), pack.Close())
	}
	return d, disk.Replace(path, func(pack *os.File) error {
		if live > 0 {
			if err := d.copyLive(path, pack); err != nil {
				return err
			}
		}
		return d.addMissing(ctx, g, workers, pack, live)
	})
}

// Commit makes the draft the index of the graph.json that has this digest.
func (d *Draft) Commit(generation string) error {
	d.generation = generation
	return d.write(d.dir)
}

func (d *Draft) copyLive(path string, pack io.Writer) error {
	old, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = old.Close() }()
	buffered, offset := bufio.NewWriterSize(struct{ io.Writer }{pack}, writeBuffer), 0
	for i := range d.entries {
		e := &d.entries[i]
		if _, err := buffered.ReadFrom(io.NewSectionReader(old, int64(e.offset), int64(e.size))); err != nil {
			return err
		}
		e.offset, offset = offset, offset+e.size
	}
	return buffered.Flush()
}

const writeBuffer = 128 << 10

// addMissing appends pieces as they are finished. The directory restores their order.
func (d *Draft) addMissing(ctx context.Context, g *model.Graph, workers int, pack io.Writer, size int) error {
	var (
		taken    atomic.Int64
		mutex    sync.Mutex
		buffered = bufio.NewWriterSize(pack, writeBuffer)
	)
	add := func(e *entry, data []byte) error {
		e.size, e.checksum = len(data), checksum(data)
		mutex.Lock()
		defer mutex.Unlock()
		e.offset, size = size, size+len(data)
		_, err := buffered.Write(data)
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	for range max(workers, 1) {
		group.Go(func() error {
			var e encoder
			var data []byte
			for part := int(taken.Add(1)) - 1; part < len(d.entries); part = int(taken.Add(1)) - 1 {
				if d.entries[part].size > 0 {
					continue
				}
				nodes, err := g.Nodes(part)
				if err == nil {
					data, err = e.encode(data[:0], nodes, func(visit func(*graphdoc.Link)) error { return g.EachLink(part, visit) })
				}
				if err == nil {
					err = add(&d.entries[part], data)
				}
				if err = errors.Join(err, ctx.Err()); err != nil {
					return err
				}
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return buffered.Flush()
}
