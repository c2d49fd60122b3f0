package store

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/dgraph-io/badger/v4/options"
	sst "github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"

	"github.com/compass-graph/compass/internal/base/disk"
)

const tableSuffix = ".sst"

// A table is one immutable file of values. Badger has a checksum for each of its blocks, and for its index.
type table struct {
	name string
	// A table is taken on trust while it has its stamp, and otherwise must have its checksum.
	stamp    disk.Stat
	checksum uint32
	// tail is the checksum of the file's last bytes, which is checked at every open. Rot
	// moves no stamp, and Badger ends the process if the sizes that stand there are wrong.
	tail uint32

	mapping *disk.Mapping // nil unless the table is open
	reader  *sst.Table
}

const tailBytes = 64

func tailOf(data []byte) uint32 { return checksum(data[max(len(data)-tailBytes, 0):]) }

func tableOptions() *sst.Options {
	return &sst.Options{BlockSize: 4 << 10, BloomFalsePositive: 0.001, ChkMode: options.OnBlockRead, Compression: options.None}
}

// A tableKey is an address as Badger wants it, with the hash for a table's Bloom filter.
type tableKey struct {
	bytes []byte
	hash  uint32
}

func keyOf(address Address) tableKey { return tableKey{y.KeyWithTs(address[:], 0), y.Hash(address[:])} }

// writeTable returns a new table, open. It does not sync: what a power cut tears
// fails a checksum, and costs only time.
func writeTable(dir string, values map[Address][]byte) (*table, error) {
	builder := sst.NewTableBuilder(*tableOptions())
	defer builder.Close()
	for _, address := range slices.SortedFunc(maps.Keys(values), func(a, b Address) int { return bytes.Compare(a[:], b[:]) }) {
		builder.Add(keyOf(address).bytes, y.ValueStruct{Value: values[address]}, 0)
	}
	data := builder.Finish()

	t := &table{name: rand.Text()[:16] + tableSuffix, checksum: checksum(data), tail: tailOf(data)}
	path := filepath.Join(dir, t.name)
	err := writeInChunks(path, data)
	if err == nil {
		disk.Backdate(path)
		t.stamp, err = disk.Stamp(path)
	}
	if err != nil {
		_ = os.Remove(path)
		return nil, &fs.PathError{Op: "write", Path: dir, Err: errors.Unwrap(err)}
	}
	if err := t.open(dir); err != nil {
		return nil, err
	}
	return t, nil
}

// writeInChunks keeps Linux's page cache in pieces of faultBytes. One large write
// leaves pieces of 2 MiB, and a process that reads a byte of one is charged for all of it.
func writeInChunks(path string, data []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(data, faultBytes) {
		if err == nil {
			_, err = file.Write(chunk)
		}
	}
	return cmp.Or(err, file.Close())
}

func (t *table) open(dir string) error {
	mapping, err := disk.Map(filepath.Join(dir, t.name))
	if disk.IsGone(err) {
		return damaged("%s is missing", t.name)
	} else if err != nil {
		return damaged("%v", err)
	}
	err = t.guarded(func() (err error) {
		data := mapping.Data
		if int64(len(data)) != t.stamp.Size || tailOf(data) != t.tail || mapping.Stat != t.stamp && checksum(data) != t.checksum {
			return errors.New("it fails its checksum")
		}
		t.reader, err = sst.OpenInMemoryTable(data, 0, tableOptions())
		return err
	})
	if err != nil {
		mapping.Close()
		return err
	}
	if mapping.Stat != t.stamp {
		mapping.DropPages()
	}
	t.mapping, t.stamp = mapping, mapping.Stat
	return nil
}

// guarded turns any fault in reading the table into damage. Badger panics on some
// malformed blocks, and a mapped file that is cut short raises a signal.
func (t *table) guarded(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if fault := recover(); fault != nil {
			err = damaged("%s can't be read", t.name)
		}
	}()
	if err := read(); err != nil {
		return damaged("%s: %.100v", t.name, err)
	}
	return nil
}

// get returns a copy of a value. One in a block that fails its checksum is not found.
func (t *table) get(key tableKey) (value []byte, found bool, err error) {
	err = t.guarded(func() error {
		if t.reader.DoesNotHave(key.hash) {
			return nil
		}
		entries := t.reader.NewIterator(0)
		defer func() { _ = entries.Close() }() // it only counts references
		if entries.Seek(key.bytes); entries.Valid() && bytes.Equal(entries.Key(), key.bytes) {
			value, found = bytes.Clone(entries.Value().Value), true
		}
		return nil
	})
	return value, found, err
}

// addresses lists those of all the table's values.
func (t *table) addresses() (list []Address, err error) {
	defer t.dropPages()
	err = t.guarded(func() error {
		entries := t.reader.NewIterator(0)
		defer func() { _ = entries.Close() }()
		for entries.Rewind(); entries.Valid(); entries.Next() {
			list = append(list, Address(y.ParseKey(entries.Key())))
		}
		if len(list) != int(t.reader.KeyCount()) {
			return errors.New("a block fails its checksum")
		}
		return nil
	})
	return list, err
}

func (t *table) dropPages() { t.mapping.DropPages() }

func closeAll(tables []*table) {
	for _, t := range tables {
		t.mapping.Close()
	}
}
