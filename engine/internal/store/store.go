// Package store keeps immutable values in Badger, and survives anything that
// happens to its files.
//
// Badger trusts its files: it can abort the process on a damaged table, and a
// full disk kills it with SIGBUS because it writes through mmap. So it is opened
// only on files that match the seal made when it was last closed, and values
// wait in memory until Commit, which first checks that they fit. Compaction is
// off, so that a sealed table never changes, and Collect takes its place.
//
// The caller must be the only user of the folder.
package store

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"sync"

	"github.com/compass-graph/compass/fingerprint"
)

// ErrDamaged is wrapped by every error that an empty cache would cure.
var ErrDamaged = errors.New("the cache is damaged")

func damaged(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrDamaged, fmt.Sprintf(format, args...))
}

// An Address is a digest or a key. The two never collide.
type Address = [32]byte

// A Store is safe for concurrent use. It touches the disk only when asked for a
// value that it was not given in this run.
type Store struct {
	dir string

	memory    sync.RWMutex
	pending   map[Address][]byte
	committed map[Address][]byte // still served from memory, so as not to wait for Badger

	disk sync.RWMutex
	db   *database // nil until needed
}

// New returns the store in dir, which need not exist.
func New(dir string) *Store {
	return &Store{dir: dir, pending: map[Address][]byte{}, committed: map[Address][]byte{}}
}

// InMemory returns a store that has only what it is given, and is not to be committed.
func InMemory() *Store { return New("") }

// Set stores a value, which must not change afterwards.
func (s *Store) Set(address Address, value []byte) {
	if cap(value) > len(value)+len(value)/4 {
		value = bytes.Clone(value) // an encoder's spare room would be held for the whole build
	}
	s.memory.Lock()
	defer s.memory.Unlock()
	s.pending[address] = value
}

// Put stores a value, which must not change afterwards, under its digest.
func (s *Store) Put(value []byte) (fingerprint.Digest, error) {
	digest := fingerprint.Of(value)
	s.Set(digest, value)
	return digest, nil
}

// Get returns a value that must exist. The caller must not change it.
func (s *Store) Get(digest fingerprint.Digest) ([]byte, error) {
	value, found, err := s.Lookup(digest)
	if err == nil && !found {
		err = damaged("a value is missing")
	}
	return value, err
}

// Lookup returns a value that may not exist. The caller must not change it.
func (s *Store) Lookup(address Address) (value []byte, found bool, err error) {
	s.memory.RLock()
	if value, found = s.pending[address]; !found {
		value, found = s.committed[address]
	}
	s.memory.RUnlock()
	if found || s.dir == "" {
		return value, found, nil
	}
	for {
		s.disk.RLock()
		if s.db != nil {
			defer s.disk.RUnlock()
			return s.db.get(address)
		}
		s.disk.RUnlock()
		s.disk.Lock()
		err := s.open()
		s.disk.Unlock()
		if err != nil {
			return nil, false, err
		}
	}
}

func (s *Store) open() (err error) {
	if s.db == nil {
		s.db, err = openSealed(s.dir)
	}
	return err
}

// Commit makes the values durable, and closes Badger. Lookups may go on
// meanwhile, and open it again if they must.
func (s *Store) Commit() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	s.memory.Lock()
	values := s.pending
	maps.Copy(s.committed, values)
	s.pending = map[Address][]byte{}
	s.memory.Unlock()
	if len(values) == 0 {
		return s.close()
	}
	if err := s.open(); err != nil {
		return err
	}
	// A change that is undone brings back values that are still there.
	maps.DeleteFunc(values, func(address Address, _ []byte) bool {
		return s.db.has(address)
	})
	if len(values) == 0 {
		return s.close()
	}
	return errors.Join(s.db.write(values), s.close())
}

// Close releases the files, and commits nothing.
func (s *Store) Close() error {
	s.disk.Lock()
	defer s.disk.Unlock()
	return s.close()
}

func (s *Store) close() error {
	db := s.db
	if s.db = nil; db == nil {
		return nil
	}
	return db.close()
}
