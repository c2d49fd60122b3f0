package gitrepo

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing/format/index"

	"github.com/compass-graph/compass/internal/base/disk"
)

const (
	maxIndexBytes = 2 << 30
	hashSize      = 20
)

var errSplitIndex = errors.New("malformed split index")

// readIndex returns the sorted paths in an index, and the stat of that read.
func readIndex(path string) ([]string, disk.Stat, error) {
	content, err := disk.Read(path, maxIndexBytes)
	if err != nil {
		return nil, disk.Stat{}, err
	}
	paths, link, err := decode(content.Data)
	if err == nil && link != nil {
		var shared []string
		shared, err = readShared(filepath.Dir(path), link)
		paths = append(paths, shared...)
	}
	if err != nil {
		return nil, disk.Stat{}, err
	}
	slices.Sort(paths)
	return paths, content.Stat, nil
}

// decode returns the paths of one index file in their order and, if it is the
// smaller half of a split index, the data from its link extension onwards.
func decode(data []byte) (paths []string, link []byte, err error) {
	source := bytes.NewReader(data)
	buffered := bufio.NewReader(source) // the decoder adopts it, so it tells where that stopped
	var decoded index.Index
	err = index.NewDecoder(buffered).Decode(&decoded)
	offset := len(data) - source.Len() - buffered.Buffered()
	switch {
	case errors.Is(err, index.ErrInvalidChecksum) && bytes.HasSuffix(data, make([]byte, hashSize)):
		// index.skipHash, which feature.manyFiles sets, writes zeros.
	case errors.Is(err, index.ErrUnknownExtension):
		// The decoder has read every entry, and the extension's name and size.
		switch name := string(data[offset-8 : offset-4]); name {
		case "link":
			link = data[offset:]
		case "sdir": // a sparse index; its folder entries stand for files that aren't checked out
		default:
			return nil, nil, fmt.Errorf("%w %q", err, name)
		}
	case err != nil:
		return nil, nil, err
	}
	for _, entry := range decoded.Entries {
		paths = append(paths, entry.Name)
	}
	return paths, link, nil
}

// readShared returns the paths that a split index keeps from its shared half.
// link holds that half's hash, and then a bitmap of the entries deleted since.
func readShared(gitDir string, link []byte) ([]string, error) {
	if len(link) < hashSize {
		return nil, errSplitIndex
	}
	if bytes.HasPrefix(link, make([]byte, hashSize)) {
		return nil, nil
	}
	content, err := disk.Read(filepath.Join(gitDir, "sharedindex."+hex.EncodeToString(link[:hashSize])), maxIndexBytes)
	if err != nil {
		return nil, err
	}
	paths, _, err := decode(content.Data)
	if err != nil {
		return nil, err
	}
	return dropMarked(paths, link[hashSize:])
}

// dropMarked removes the paths whose bit is set in an EWAH bitmap: two counts,
// then 64-bit words. A marker word gives a run of words that are all ones or all
// zeros, and the number of plain words that follow it.
func dropMarked(paths []string, bitmap []byte) ([]string, error) {
	if len(bitmap) < 8 || uint64(binary.BigEndian.Uint32(bitmap[4:])) > uint64(len(bitmap)/8-1) {
		return nil, errSplitIndex
	}
	words := bitmap[8:][:8*int(binary.BigEndian.Uint32(bitmap[4:]))]
	var kept []string
	apply := func(word uint64) {
		count := min(64, len(paths))
		for bit, path := range paths[:count] {
			if word>>bit&1 == 0 {
				kept = append(kept, path)
			}
		}
		paths = paths[count:]
	}
	var plain uint64
	for chunk := range slices.Chunk(words, 8) {
		word := binary.BigEndian.Uint64(chunk)
		if plain > 0 {
			plain--
			apply(word)
			continue
		}
		for run := uint32(word >> 1); run > 0 && len(paths) > 0; run-- {
			apply(-(word & 1))
		}
		plain = word >> 33
	}
	return append(kept, paths...), nil
}
