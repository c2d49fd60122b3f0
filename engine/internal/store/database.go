package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

const (
	// Badger allocates a memtable whole at every open, so a large one is used only
	// for a large write.
	smallMemtable, largeMemtable = 1 << 20, 8 << 20
	// A value is stored in parts below Badger's threshold for its value log, so
	// that the tables hold everything.
	partBytes = 128 << 10
	// openingBytes covers the pages that Badger dirties just by opening.
	openingBytes = 256 << 10
)

// A database is Badger, open on files that matched their seal.
type database struct {
	dir     string
	seal    seal
	badger  *badger.DB   // nil while there is no table
	release func() error // ends the guard of an open Badger
	dirty   bool
	failed  bool
}

func openSealed(dir string) (*database, error) {
	d := &database{dir: dir}
	var err error
	if d.seal, err = restore(dir); err != nil {
		return nil, err
	}
	if len(d.seal.files) > 0 {
		if err := d.start(smallMemtable); err != nil {
			return nil, err
		}
	}
	return d, nil
}

func (d *database) start(memtable int64) (err error) {
	if err := os.MkdirAll(d.dir, 0o777); err != nil {
		return err
	}
	if err := checkRoom(d.dir, openingBytes); err != nil {
		return err
	}
	// Badger's errors keep no cause, so find out here whether it may write.
	if err := probe(d.dir); err != nil {
		return err
	}
	o := badger.DefaultOptions(d.dir)
	o.Logger, o.MetricsEnabled, o.DetectConflicts, o.BypassLockGuard = nil, false, false, true
	o.Compression, o.BlockCacheSize = options.None, 0
	o.MemTableSize, o.NumMemtables, o.ValueLogFileSize = memtable, 2, 1<<20
	o.ValueThreshold, o.BaseTableSize = partBytes+trailerBytes+1, memtable/4
	o.NumCompactors, o.NumLevelZeroTables, o.NumLevelZeroTablesStall = 0, 1<<20, 1<<21
	o.ChecksumVerificationMode = options.OnBlockRead
	if d.badger, err = badger.Open(o); err != nil {
		d.badger = nil
		if len(d.seal.files) > 0 {
			return damaged("%v", err)
		}
		return &fs.PathError{Op: "open", Path: d.dir, Err: err}
	}
	d.release = guard(d.dir)
	return nil
}

// Each part ends in a byte that says whether more follow, and a checksum.
const trailerBytes = 5

func partKey(address Address, index int) []byte {
	return binary.BigEndian.AppendUint32(address[:], uint32(index))
}

// has says no where it can't tell, so that the value is written again.
func (d *database) has(address Address) (found bool) {
	if d.badger == nil {
		return false
	}
	defer func() { _ = recover() }()
	txn := d.badger.NewTransaction(false)
	defer txn.Discard()
	_, err := txn.Get(partKey(address, 0))
	return err == nil
}

func (d *database) get(address Address) (value []byte, found bool, err error) {
	if d.badger == nil {
		return nil, false, nil
	}
	defer func() {
		// The seal can't see a table that rotted without being written to.
		if fault := recover(); fault != nil {
			err = damaged("%v", fault)
		}
	}()
	txn := d.badger.NewTransaction(false)
	defer txn.Discard()
	for index, more := 0, true; more; index++ {
		key := partKey(address, index)
		item, err := txn.Get(key)
		if index == 0 && errors.Is(err, badger.ErrKeyNotFound) {
			return nil, false, nil
		}
		if err == nil {
			err = item.Value(func(part []byte) error {
				end := len(part) - trailerBytes
				if end < 0 || checksum(key, part[:end+1]) != binary.BigEndian.Uint32(part[end+1:]) {
					return errors.New("a value fails its checksum")
				}
				value, more = append(value, part[:end]...), part[end] != 0
				return nil
			})
		}
		if err != nil {
			return nil, false, damaged("%v", err)
		}
	}
	return value, true, nil
}

func (d *database) write(values map[Address][]byte) error {
	size := int64(0)
	for _, value := range values {
		size += int64(len(value)) + 128
	}
	memtable := int64(smallMemtable)
	if size > 2*smallMemtable {
		memtable = largeMemtable
	}
	if d.badger == nil || d.badger.Opts().MemTableSize < memtable {
		if err := d.close(); err != nil {
			return err
		}
		if err := d.start(memtable); err != nil {
			return err
		}
	}
	// Up to four memtables stand in their logs while they become tables.
	if err := checkRoom(d.dir, size+min(size, 4*memtable)+openingBytes); err != nil {
		return err
	}
	d.dirty = true
	batch := d.badger.NewWriteBatch()
	defer batch.Cancel()
	var err error
	// In order, the tables of one commit don't overlap, and a lookup reads one.
	for _, address := range slices.SortedFunc(maps.Keys(values), func(a, b Address) int { return bytes.Compare(a[:], b[:]) }) {
		if err == nil {
			err = setParts(batch, address, values[address])
		}
	}
	if err == nil {
		err = batch.Flush()
	}
	if err != nil {
		d.failed = true
		return &fs.PathError{Op: "write", Path: d.dir, Err: err}
	}
	return nil
}

func setParts(batch *badger.WriteBatch, address Address, value []byte) error {
	for index := 0; index == 0 || len(value) > 0; index++ {
		size := min(len(value), partBytes)
		key, part := partKey(address, index), append(make([]byte, 0, size+trailerBytes), value[:size]...)
		value = value[size:]
		part = append(part, byte(min(len(value), 1)))
		if err := batch.Set(key, binary.BigEndian.AppendUint32(part, checksum(key, part))); err != nil {
			return err
		}
	}
	return nil
}

// close seals what was written. Without a new seal, the next open rolls it back.
func (d *database) close() error {
	if d.badger == nil {
		return nil
	}
	err := d.badger.Close()
	err = cmp.Or(d.release(), err)
	if d.badger = nil; err != nil {
		return &fs.PathError{Op: "close", Path: d.dir, Err: err}
	}
	if d.dirty && !d.failed {
		if err := d.seal.renew(d.dir); err != nil {
			return err
		}
	}
	return d.seal.removeOthers(d.dir)
}

func castagnoli() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) }

func checksum(parts ...[]byte) (sum uint32) {
	for _, part := range parts {
		sum = crc32.Update(sum, castagnoli(), part)
	}
	return sum
}

func checkRoom(dir string, need int64) error {
	if free, known := freeBytes(dir); known && free < need {
		return &fs.PathError{Op: "write", Path: dir, Err: fmt.Errorf("%w: %d KiB needed, %d KiB free", errNoSpace, need>>10, free>>10)}
	}
	return nil
}

// Roomy reports whether the disk has so much space that publishing, which takes
// a few times what is pending and stored, can't fill it under a Commit.
func (s *Store) Roomy() bool {
	s.memory.RLock()
	need := Measure(s.dir).Bytes
	for _, value := range s.pending {
		need += int64(len(value))
	}
	s.memory.RUnlock()
	free, known := freeBytes(filepath.Dir(s.dir))
	return known && free > 256<<20+32*need
}
