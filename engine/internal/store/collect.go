package store

import (
	"context"
	"errors"
	"os"

	"github.com/compass-graph/compass/internal/base/disk"
)

const (
	// Each commit leaves a table, which every later close syncs. A larger store
	// costs more to collect and has a longer publish to hide that behind, so it may
	// have one more for each MiB.
	minNewTables, maxNewTables = 16, 64
	// The store is collected when it has grown to this percentage of its live size,
	// or of the size that the last collection could reach, whichever is more.
	maxOfLive, maxOfCollected = 180, 115
	// spareOfLive is the percentage of the live size that may go to spare values.
	spareOfLive = 40
	// copyBytes bounds what a collection holds in memory.
	copyBytes = 32 << 20
)

// Size measures a store's sealed files.
type Size struct {
	Tables int
	Bytes  int64
}

func (s *seal) size() (size Size) {
	for _, f := range s.files {
		size.Bytes += f.stamp.Size
		if isTable(f.name) {
			size.Tables++
		}
	}
	return size
}

// Measure returns the size of the store in dir; that of a damaged one is zero.
func Measure(dir string) Size {
	s, _ := readSeal(dir)
	return s.size()
}

// Overgrown reports whether it is time to Collect.
func (s *Store) Overgrown() bool {
	sealed, _ := readSeal(s.dir)
	size := sealed.size()
	return size.Tables >= sealed.collected.Tables+min(minNewTables+int(sealed.live>>20), maxNewTables) ||
		100*size.Bytes > max(maxOfLive*sealed.live, maxOfCollected*sealed.collected.Bytes)
}

// Roots are the values that outlive a collection. Any may be listed twice.
type Roots struct {
	Live []Address
	// Recent values are kept if they exist. Spare ones are kept, in this order,
	// while they add little to the size.
	Recent, Spare []Address
}

// Collect replaces the store, which must be committed, by one that holds only
// the roots. If it fails or is killed, the old one remains.
func (s *Store) Collect(ctx context.Context, roots Roots) error {
	fresh := &database{dir: s.dir + freshSuffix}
	defer func() { _ = os.RemoveAll(fresh.dir) }() // or else the next Tidy will
	if err := os.RemoveAll(fresh.dir); err != nil {
		return err
	}
	c := copier{from: s, to: fresh, seen: make(map[Address]bool, len(roots.Live)), batch: map[Address][]byte{}}
	live, err := c.copyRoots(ctx, roots)
	if err = errors.Join(err, fresh.close(), s.Close()); err != nil {
		return err
	}
	fresh.seal.live = int64(float64(fresh.seal.live) * float64(live) / float64(max(c.copied, 1)))
	if err := fresh.seal.write(fresh.dir); err != nil {
		return err
	}
	if err := disk.Rename(s.dir, s.dir+staleSuffix); err != nil {
		return err
	}
	if err := disk.Rename(fresh.dir, s.dir); err != nil {
		return err
	}
	return os.RemoveAll(s.dir + staleSuffix)
}

const freshSuffix, staleSuffix = ".fresh", ".stale"

// Tidy removes what a killed run left. What it can't do costs time only.
func (s *Store) Tidy() {
	if _, err := os.Lstat(s.dir); err != nil {
		_ = disk.Rename(s.dir+staleSuffix, s.dir)
	}
	_ = os.RemoveAll(s.dir + staleSuffix)
	_ = os.RemoveAll(s.dir + freshSuffix)
	if sealed, err := readSeal(s.dir); err == nil {
		_ = sealed.removeOthers(s.dir)
	}
}

type copier struct {
	from            *Store
	to              *database
	seen            map[Address]bool
	batch           map[Address][]byte
	copied, written int64
}

func (c *copier) copyRoots(ctx context.Context, roots Roots) (live int64, err error) {
	for _, address := range roots.Live {
		if err := c.copy(ctx, address, true); err != nil {
			return 0, err
		}
	}
	live = c.copied
	for _, address := range roots.Recent {
		if err := c.copy(ctx, address, false); err != nil {
			return 0, err
		}
	}
	for _, address := range roots.Spare {
		if 100*(c.copied-live) >= spareOfLive*live {
			break
		}
		if err := c.copy(ctx, address, false); err != nil {
			return 0, err
		}
	}
	return live, c.to.write(c.batch)
}

func (c *copier) copy(ctx context.Context, address Address, required bool) error {
	if c.seen[address] {
		return nil
	}
	c.seen[address] = true
	value, found, err := c.from.Lookup(address)
	if err == nil && !found && required {
		err = damaged("a value is missing")
	}
	if !found {
		return err
	}
	c.batch[address] = value
	if c.copied += int64(len(value)); c.copied-c.written >= copyBytes {
		if err := c.to.write(c.batch); err != nil {
			return err
		}
		c.written = c.copied
		clear(c.batch)
	}
	return ctx.Err()
}
