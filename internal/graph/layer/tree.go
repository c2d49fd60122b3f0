package layer

import (
	"errors"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
)

// A Tree is what a source may read: the files that a build scans.
type Tree struct {
	// Root is absolute, and has no symbolic link.
	Root     string
	Files    []detect.File // sorted by path
	MaxBytes int64
}

// ErrNotScanned reports a file that is absent, ignored or outside the root.
var ErrNotScanned = errors.New("it is not among the scanned files")

// Has reports whether a file is scanned.
func (t *Tree) Has(path string) bool {
	_, found := slices.BinarySearchFunc(t.Files, path, func(f detect.File, path string) int { return strings.Compare(f.Path, path) })
	return found
}

// Gone lists, in order, the files that a layer has records of and the tree lacks.
func (t *Tree) Gone(l *graphdoc.Layer) (files []string) {
	for _, f := range l.Fragments {
		if f.File != "" && !t.Has(f.File) {
			files = append(files, f.File)
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}

// Read returns a file's bytes, and an empty fragment that is bound to those very bytes.
func (t *Tree) Read(path string) ([]byte, graphdoc.LayerFragment, error) {
	if !t.Has(path) {
		return nil, graphdoc.LayerFragment{}, ErrNotScanned
	}
	content, err := disk.ReadInside(t.Root, path, t.MaxBytes)
	if errors.Is(err, disk.ErrTooLarge) {
		err = errors.New("it is larger than max-source-bytes")
	} else if cause := errors.Unwrap(err); cause != nil {
		err = cause // without the absolute path
	}
	return content.Data, graphdoc.LayerFragment{File: path, Digest: fingerprint.Of(content.Data).String()}, err
}
