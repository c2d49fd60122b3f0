package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func commit(t testing.TB, dir string, values ...[]byte) (addresses []Address) {
	t.Helper()
	s := New(dir)
	defer s.Close()
	s.BeginWriting()
	for _, value := range values {
		digest, err := s.Put(value)
		must(t, err)
		addresses = append(addresses, digest)
	}
	must(t, s.Commit())
	return addresses
}

// has looks a value up as the next run would.
func has(t *testing.T, dir string, value []byte) bool {
	t.Helper()
	s := New(dir)
	defer s.Close()
	got, found, err := s.Lookup(fingerprint.Of(value))
	must(t, err)
	if found && !bytes.Equal(got, value) {
		t.Fatalf("a value of %d bytes came back different", len(value))
	}
	return found
}

func TestValuesOfAnySizeComeBack(t *testing.T) {
	dir := t.TempDir()
	var values [][]byte
	for _, size := range []int{0, 1, 4 << 10, 128 << 10, batchBytes + 7} {
		value := make([]byte, size)
		for i := range value {
			value[i] = byte(i % 251)
		}
		values = append(values, value)
	}
	commit(t, dir, values[:4]...)
	commit(t, dir, values[4:]...)
	for _, value := range values {
		if !has(t, dir, value) {
			t.Errorf("a value of %d bytes is lost", len(value))
		}
	}
	s := New(dir)
	if _, err := s.Get(fingerprint.Of([]byte("other"))); !errors.Is(err, ErrDamaged) {
		t.Errorf("a missing value gives %v", err)
	}
	s.Close()
}

func TestAnUnsealedCommitIsRolledBack(t *testing.T) {
	dir := t.TempDir()
	commit(t, dir, []byte("kept"))
	sealed, err := os.ReadFile(filepath.Join(dir, sealName))
	must(t, err)
	commit(t, dir, []byte("lost"))
	must(t, os.WriteFile(filepath.Join(dir, sealName), sealed, 0o666))
	must(t, os.WriteFile(filepath.Join(dir, "torn.sst"), []byte("torn"), 0o666))
	if !has(t, dir, []byte("kept")) || has(t, dir, []byte("lost")) {
		t.Error("the store is not as it was sealed")
	}
	commit(t, dir, []byte("later"))
	if !has(t, dir, []byte("kept")) || !has(t, dir, []byte("later")) {
		t.Error("the store does not go on from its seal")
	}
	if entries, _ := os.ReadDir(dir); len(entries) != 3 {
		t.Errorf("the folder holds %v, want the seal and two tables", entries)
	}
}

func TestACopiedStoreIsSound(t *testing.T) {
	dir, copied := t.TempDir(), t.TempDir()
	commit(t, dir, []byte("value"))
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	if !has(t, copied, []byte("value")) {
		t.Error("the value is lost")
	}
}

func TestEveryFlippedByteIsFound(t *testing.T) {
	dir := t.TempDir()
	address := commit(t, dir, []byte("value"))[0]
	entries, err := os.ReadDir(dir)
	must(t, err)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		data, err := os.ReadFile(path)
		must(t, err)
		for i := range data {
			flipped := slices.Clone(data)
			flipped[i] ^= 0x10
			must(t, os.WriteFile(path, flipped, 0o666))
			if _, _, err := New(dir).Lookup(address); !errors.Is(err, ErrDamaged) {
				t.Fatalf("byte %d of %s: error is %v", i, entry.Name(), err)
			}
		}
		must(t, os.WriteFile(path, data, 0o666))
	}
}

func TestRotThatKeepsTheStatIsFound(t *testing.T) {
	dir := t.TempDir()
	addresses := commit(t, dir, bytes.Repeat([]byte("a"), 20<<10), bytes.Repeat([]byte("b"), 20<<10))
	sealed, err := readSeal(dir)
	must(t, err)
	table := sealed.tables[0]
	path := filepath.Join(dir, table.name)
	data, err := os.ReadFile(path)
	must(t, err)
	for back := 1; back <= len(data); back += 1 + back/8 {
		flipped, i := slices.Clone(data), len(data)-back
		flipped[i] ^= 0x10
		must(t, os.WriteFile(path, flipped, 0o666))
		table.stamp, err = disk.Stamp(path)
		must(t, errors.Join(err, sealed.write(dir)))
		s := New(dir)
		_, first := s.Get(addresses[0])
		_, second := s.Get(addresses[1])
		if err := errors.Join(first, second); !errors.Is(err, ErrDamaged) {
			t.Fatalf("byte %d: error is %v", i, err)
		}
		s.Close()
	}
}

func TestCollectKeepsTheRootsAndSomeSpares(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "values")
	value := func(name string, size int) []byte { return append(make([]byte, size), name...) }
	live, recent, spare, surplus, garbage := value("live", 8000), value("recent", 1000), value("spare", 2500), value("surplus", 10), value("garbage", 9000)
	roots := Roots{Live: commit(t, dir, live)}
	s := New(dir)
	if s.Overgrown(Tidy) {
		t.Error("a new store is overgrown")
	}
	roots.Recent = append(commit(t, dir, recent, garbage)[:1], Address{1})
	roots.Spare = commit(t, dir, spare, surplus)
	if !s.Overgrown(Tidy) {
		t.Error("a store of twice its size is not overgrown")
	}
	s.BeginWriting()
	must(t, s.Collect(context.Background(), roots))
	got := fmt.Sprint(has(t, dir, live), has(t, dir, recent), has(t, dir, spare), has(t, dir, surplus), has(t, dir, garbage), s.Overgrown(Tidy))
	if want := "true true true false false false"; got != want {
		t.Errorf("live, recent, spare, surplus, garbage, overgrown = %s, want %s", got, want)
	}
}

func TestCollectLeavesLargeTablesAlone(t *testing.T) {
	dir := t.TempDir()
	large, kept, garbage := make([]byte, largeTable), []byte("kept"), []byte("garbage")
	roots := Roots{Live: slices.Concat(commit(t, dir, large), commit(t, dir, kept))}
	commit(t, dir, garbage)
	before, err := readSeal(dir)
	must(t, err)
	s := New(dir)
	defer s.Close()
	s.BeginWriting()
	must(t, s.Collect(t.Context(), roots))
	if s.seal.find(before.tables[0].name) == nil || len(s.seal.tables) != 2 || !has(t, dir, large) || !has(t, dir, kept) || has(t, dir, garbage) {
		t.Errorf("the store has %d tables, and not the large one with one for what is kept", len(s.seal.tables))
	}
}

func TestAReaderOutlivesACollection(t *testing.T) {
	dir := t.TempDir()
	address := commit(t, dir, []byte("garbage"))[0]
	reader := New(dir)
	defer reader.Close()
	must(t, reader.Open())
	kept := commit(t, dir, []byte("kept"))
	if !reader.BeginWriting() {
		t.Error("a reader can't write after another's commit")
	}
	reader.EndWriting()

	writer := New(dir)
	defer writer.Close()
	writer.BeginWriting()
	must(t, writer.Collect(t.Context(), Roots{Live: kept}))
	if value, err := reader.Get(address); string(value) != "garbage" || has(t, dir, value) {
		t.Errorf("the reader gets %q (%v), or the value was not collected", value, err)
	}
	if reader.BeginWriting() {
		t.Error("a reader may write although what it has seen is gone")
	}
}

func TestATableThatIsCutShortUnderAReader(t *testing.T) {
	dir := t.TempDir()
	address := commit(t, dir, make([]byte, 1<<20))[0]
	s := New(dir)
	defer s.Close()
	must(t, s.Open())
	must(t, os.Truncate(filepath.Join(dir, s.seal.tables[0].name), 0))
	if _, err := s.Get(address); !errors.Is(err, ErrDamaged) {
		t.Errorf("the error is %v", err)
	}
}

func TestAWriterFlushesInBatches(t *testing.T) {
	dir := t.TempDir()
	s := New(dir)
	defer s.Close()
	s.BeginWriting()
	first := make([]byte, batchBytes)
	_, err := s.Put(first)
	must(t, err)
	if !has(t, dir, first) || len(s.pending)+len(s.flushing) > 0 {
		t.Error("a full batch is not on disk, or is still in memory")
	}
}

func FuzzDecodeSeal(f *testing.F) {
	dir := f.TempDir()
	commit(f, dir, []byte("value"))
	data, err := ReadFile(filepath.Join(dir, sealName))
	must(f, err)
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := decodeSeal(data)
		if err != nil {
			return
		}
		for _, file := range s.tables {
			if !filepath.IsLocal(file.name) {
				t.Errorf("the seal names %q", file.name)
			}
		}
	})
}
