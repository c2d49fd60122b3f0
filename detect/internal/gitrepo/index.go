package gitrepo

// This file reads the format that gitformat-index(5) describes. The decoder in go-git
// knows one kind of object ID for each build, and no split index.

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
)

const maxIndexBytes = 2 << 30

var errMalformed = errors.New("malformed index")

// An entry is a tracked file, a submodule, or a folder that a sparse index stands for.
type entry struct {
	path   string
	isLink bool
}

// readIndex returns the entries of an index in path order, and the stat of that read.
func readIndex(path string, idSize int) ([]entry, disk.Stat, error) {
	content, err := disk.Read(path, maxIndexBytes)
	if err != nil {
		return nil, disk.Stat{}, err
	}
	entries, link, err := decode(content.Data, idSize)
	if err == nil && link != nil {
		var shared []entry
		shared, err = readShared(filepath.Dir(path), link, idSize)
		entries = append(entries, shared...)
	}
	if err != nil {
		return nil, disk.Stat{}, err
	}
	slices.SortFunc(entries, func(a, b entry) int { return strings.Compare(a.path, b.path) })
	return entries, content.Stat, nil
}

const (
	headerSize = 12
	// An entry starts with a stat, of which the mode is a part, an object ID and its flags.
	statSize, modeOffset = 40, 24
	linkMode             = 0o120000
	extendedFlag         = 0x4000
)

// decode returns the entries of one index file in their order and, if it is the
// smaller half of a split index, the data of its link extension.
func decode(data []byte, idSize int) (entries []entry, link []byte, err error) {
	if len(data) < headerSize+idSize || string(data[:4]) != "DIRC" {
		return nil, nil, errMalformed
	}
	version, count := binary.BigEndian.Uint32(data[4:]), binary.BigEndian.Uint32(data[8:])
	if version < 2 || version > 4 {
		return nil, nil, fmt.Errorf("unknown version %d", version)
	}
	rest := data[headerSize : len(data)-idSize] // a checksum ends the file; git doesn't verify it either
	var last entry
	for range count {
		var size int
		if last, size = decodeEntry(rest, idSize, version, last.path); size == 0 || size > len(rest) {
			return nil, nil, errMalformed
		}
		entries, rest = append(entries, last), rest[size:]
	}
	link, err = findLink(rest)
	return entries, link, err
}

// decodeEntry returns the entry that data starts with, and its size, which is 0 if it is malformed.
func decodeEntry(data []byte, idSize int, version uint32, previous string) (_ entry, size int) {
	size = statSize + idSize + 2
	if len(data) < size+2 {
		return entry{}, 0
	}
	if binary.BigEndian.Uint16(data[size-2:])&extendedFlag != 0 {
		size += 2
	}
	shared := ""
	if version == 4 { // a path starts as the previous one does, less so many bytes
		dropped := -1
		for more := true; more; size++ {
			if size == len(data) || dropped > len(previous) {
				return entry{}, 0
			}
			dropped, more = (dropped+1)<<7|int(data[size]&0x7f), data[size] >= 0x80
		}
		if dropped > len(previous) {
			return entry{}, 0
		}
		shared = previous[:len(previous)-dropped]
	}
	name, _, ended := bytes.Cut(data[size:], []byte{0})
	if !ended {
		return entry{}, 0
	}
	if size += len(name) + 1; version < 4 {
		size = (size + 7) &^ 7
	}
	return entry{shared + string(name), binary.BigEndian.Uint32(data[modeOffset:]) == linkMode}, size
}

// findLink goes through the extensions. One whose name starts with a capital may be passed over.
func findLink(extensions []byte) (link []byte, err error) {
	for len(extensions) > 0 {
		if len(extensions) < 8 || uint64(binary.BigEndian.Uint32(extensions[4:])) > uint64(len(extensions)-8) {
			return nil, errMalformed
		}
		name, end := string(extensions[:4]), 8+int(binary.BigEndian.Uint32(extensions[4:]))
		switch {
		case name == "link":
			link = extensions[8:end]
		case name == "sdir": // a sparse index; its folder entries stand for files that aren't checked out
		case name[0] < 'A' || name[0] > 'Z':
			return nil, fmt.Errorf("unknown extension %q", name)
		}
		extensions = extensions[end:]
	}
	return link, nil
}

// readShared returns the entries that a split index keeps from its shared half.
// link holds that half's hash, and then a bitmap of the entries deleted since.
func readShared(gitDir string, link []byte, idSize int) ([]entry, error) {
	if len(link) < idSize {
		return nil, errMalformed
	}
	if bytes.HasPrefix(link, make([]byte, idSize)) {
		return nil, nil
	}
	content, err := disk.Read(filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(link[:idSize])), maxIndexBytes)
	if err != nil {
		return nil, err
	}
	entries, _, err := decode(content.Data, idSize)
	if err != nil {
		return nil, err
	}
	return dropMarked(entries, link[idSize:])
}

// dropMarked removes the entries whose bit is set in an EWAH bitmap: two counts,
// then 64-bit words. A marker word gives a run of words that are all ones or all
// zeros, and the number of plain words that follow it.
func dropMarked(entries []entry, bitmap []byte) ([]entry, error) {
	if len(bitmap) < 8 || uint64(binary.BigEndian.Uint32(bitmap[4:])) > uint64(len(bitmap)/8-1) {
		return nil, errMalformed
	}
	words := bitmap[8:][:8*int(binary.BigEndian.Uint32(bitmap[4:]))]
	var kept []entry
	apply := func(word uint64) {
		count := min(64, len(entries))
		for bit, e := range entries[:count] {
			if word>>bit&1 == 0 {
				kept = append(kept, e)
			}
		}
		entries = entries[count:]
	}
	var plain uint64
	for chunk := range slices.Chunk(words, 8) {
		word := binary.BigEndian.Uint64(chunk)
		if plain > 0 {
			plain--
			apply(word)
			continue
		}
		for run := uint32(word >> 1); run > 0 && len(entries) > 0; run-- {
			apply(-(word & 1))
		}
		plain = word >> 33
	}
	return append(kept, entries...), nil
}
