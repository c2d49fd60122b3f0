package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

const (
	sealName = "SEAL"
	// sealVersion changes with the form of the seal or of a table.
	sealVersion = 3
)

// A seal lists the tables of the store, oldest first. Any other file is what a killed run left.
type seal struct {
	tables []*table
	// collected is the store's size after its first commit or its last full
	// collection, and live the part of that which was in use.
	collected, live int64
}

func (s *seal) find(name string) *table {
	if at := slices.IndexFunc(s.tables, func(t *table) bool { return t.name == name }); at >= 0 {
		return s.tables[at]
	}
	return nil
}

// follows reports whether s has every table of an earlier seal.
func (s *seal) follows(earlier *seal) bool {
	return !slices.ContainsFunc(earlier.tables, func(t *table) bool { return s.find(t.name) == nil })
}

// open opens the tables, and takes over those that an earlier seal has open.
func (s *seal) open(dir string, earlier *seal) error {
	var opened []*table
	for i, t := range s.tables {
		if known := earlier.find(t.name); known != nil {
			s.tables[i] = known
			continue
		}
		if err := t.open(dir); err != nil {
			closeAll(opened)
			return err
		}
		opened = append(opened, t)
	}
	return nil
}

// removeOthers deletes what the seal doesn't list. What it can't delete costs only space.
func (s *seal) removeOthers(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if entry.Name() != sealName && s.find(entry.Name()) == nil {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}

// Adopt makes the store in dir, which must not exist, a copy of the one in from. Since
// tables never change, the two share them where the file system allows.
func Adopt(dir, from string) error {
	s, err := readSeal(from)
	if err != nil {
		return err
	}
	if err := os.Mkdir(dir, 0o777); err != nil {
		return err
	}
	for _, t := range s.tables {
		source, target := filepath.Join(from, t.name), filepath.Join(dir, t.name)
		if _, err := disk.Stamp(source); err != nil { // it must be no symbolic link
			return err
		}
		if os.Link(source, target) != nil {
			if err := disk.CopyFile(target, source); err != nil {
				return err
			}
		}
	}
	// Opening checks each table, and gives it its new stamp.
	if err := s.open(dir, new(seal)); err != nil {
		return err
	}
	closeAll(s.tables)
	return s.write(dir)
}

func (s *seal) write(dir string) error {
	var w wire.Writer
	w.Int(sealVersion)
	w.Uint(uint64(s.collected))
	w.Uint(uint64(s.live))
	w.Int(len(s.tables))
	for _, t := range s.tables {
		w.Text(t.name)
		t.stamp.Encode(&w)
		w.Uint(uint64(t.checksum))
		w.Uint(uint64(t.tail))
	}
	return WriteFile(filepath.Join(dir, sealName), w.Data)
}

// readSeal returns an empty seal where there is none, and with an error.
func readSeal(dir string) (*seal, error) {
	data, err := ReadFile(filepath.Join(dir, sealName))
	if data == nil {
		return new(seal), err
	}
	s, err := decodeSeal(data)
	if err != nil {
		return new(seal), fmt.Errorf("%w: %s: %w", ErrDamaged, sealName, err)
	}
	return s, nil
}

func decodeSeal(data []byte) (*seal, error) {
	r := wire.NewReader(data)
	if r.Int() != sealVersion {
		return nil, ErrOtherVersion
	}
	s := &seal{collected: int64(r.Uint()), live: int64(r.Uint())}
	s.tables = make([]*table, r.Count())
	for i := range s.tables {
		t := &table{name: r.Text(), stamp: disk.DecodeStat(r), checksum: uint32(r.Uint()), tail: uint32(r.Uint())}
		if filepath.Base(t.name) != t.name || filepath.Ext(t.name) != tableSuffix {
			r.Fail()
		}
		s.tables[i] = t
	}
	return s, r.Err()
}
