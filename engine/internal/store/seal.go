package store

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dgraph-io/badger/v4"

	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
)

const (
	sealName = "SEAL"
	// sealVersion changes with the form of the seal, of a part, or of Badger's files.
	sealVersion = 2
)

// A seal lists the files that Badger left at its last clean close. Its logs are
// empty by then, and it makes new ones, so they are not kept.
type seal struct {
	files []sealedFile
	// collected is the store's size after its first commit or its last collection.
	collected Size
	// live is the part of collected.Bytes that was in use.
	live int64
}

type sealedFile struct {
	name     string
	stamp    disk.Stat
	checksum uint32
	// tail is the checksum of the file's end, which is checked at every open: rot
	// moves no stamp, and Badger parses a table's index and the end of its last block
	// where a panic can't be recovered.
	tail uint32
}

// tailStart leaves room for an index, which takes at most 4% of a table.
func tailStart(size int64) int64 { return max(size-size/16-8<<10, 0) }

func isTable(name string) bool { return strings.HasSuffix(name, ".sst") }

func (s *seal) find(name string) int {
	return slices.IndexFunc(s.files, func(f sealedFile) bool { return f.name == name })
}

// restore brings dir back to its seal, undoing whatever a killed run added.
func restore(dir string) (seal, error) {
	s, err := readSeal(dir)
	if err != nil {
		return s, err
	}
	for i := range s.files {
		if err := s.files[i].restore(dir); err != nil {
			return s, err
		}
	}
	return s, s.removeOthers(dir)
}

func (f *sealedFile) restore(dir string) error {
	path := filepath.Join(dir, f.name)
	now, err := disk.Stamp(path)
	if err != nil {
		return damaged("%s is missing", f.name)
	}
	start, want := int64(0), f.checksum
	if now == f.stamp {
		start, want = tailStart(now.Size), f.tail
	}
	if f.name == badger.ManifestFilename && now.Size > f.stamp.Size {
		if err := os.Truncate(path, f.stamp.Size); err != nil {
			return err
		}
		now.Size = f.stamp.Size
	}
	if sum, err := checksumFile(path, start); err != nil || now.Size != f.stamp.Size || sum != want {
		return damaged("%s fails its checksum", f.name)
	}
	f.stamp = now
	return nil
}

func (s *seal) removeOthers(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if err == nil && entry.Name() != sealName && s.find(entry.Name()) < 0 {
			err = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
	return err
}

// renew seals the files that Badger has just closed.
func (s *seal) renew(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	next := *s
	next.files = nil
	for _, entry := range entries {
		f := sealedFile{name: entry.Name()}
		path := filepath.Join(dir, f.name)
		if at := s.find(f.name); at >= 0 && f.name != badger.ManifestFilename {
			next.files = append(next.files, s.files[at])
		} else if isTable(f.name) || f.name == badger.ManifestFilename || f.name == badger.KeyRegistryFileName {
			if err := f.measure(path); err != nil {
				return err
			}
			next.files = append(next.files, f)
		}
	}
	if len(s.files) == 0 {
		next.collected = next.size()
		next.live = next.collected.Bytes
	}
	if err := next.write(dir); err != nil {
		return err
	}
	*s = next
	return nil
}

func (f *sealedFile) measure(path string) (err error) {
	disk.Backdate(path)
	if f.stamp, err = disk.Stamp(path); err != nil {
		return err
	}
	if f.checksum, err = checksumFile(path, 0); err != nil {
		return err
	}
	f.tail, err = checksumFile(path, tailStart(f.stamp.Size))
	return err
}

func checksumFile(path string, start int64) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }()
	sum := crc32.New(castagnoli())
	_, err = io.Copy(sum, io.NewSectionReader(file, start, math.MaxInt64))
	return sum.Sum32(), err
}

func (s *seal) write(dir string) error {
	var w wire.Writer
	w.Int(sealVersion)
	w.Int(s.collected.Tables)
	w.Uint(uint64(s.collected.Bytes))
	w.Uint(uint64(s.live))
	w.Int(len(s.files))
	for _, f := range s.files {
		w.Text(f.name)
		f.stamp.Encode(&w)
		w.Uint(uint64(f.checksum))
		w.Uint(uint64(f.tail))
	}
	return WriteFile(filepath.Join(dir, sealName), w.Data)
}

// readSeal returns an empty seal where there is none.
func readSeal(dir string) (seal, error) {
	data, err := ReadFile(filepath.Join(dir, sealName))
	if data == nil {
		return seal{}, err
	}
	return decodeSeal(data)
}

func decodeSeal(data []byte) (seal, error) {
	r := wire.NewReader(data)
	if r.Int() != sealVersion {
		return seal{}, damaged("it is from another version")
	}
	s := seal{collected: Size{Tables: r.Int(), Bytes: int64(r.Uint())}, live: int64(r.Uint())}
	s.files = make([]sealedFile, r.Count())
	for i := range s.files {
		s.files[i] = sealedFile{r.Text(), disk.DecodeStat(r), uint32(r.Uint()), uint32(r.Uint())}
		if !filepath.IsLocal(s.files[i].name) {
			r.Fail()
		}
	}
	if r.Err() != nil {
		return seal{}, damaged("%s is malformed", sealName)
	}
	return s, nil
}
