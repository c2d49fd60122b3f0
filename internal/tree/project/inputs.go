package project

import (
	"path"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
)

// Inputs lists the files, present or not, on which the record rests and of which
// the tree's snapshot has no digest. Their paths are absolute.
func (record *Record) Inputs(tree Tree) (paths []string) {
	r := recorder{Tree: tree}
	for _, a := range record.answers {
		switch a.kind {
		case askRead:
			if file := r.scanned(a.subject); !path.IsAbs(a.subject) && (file == nil || file.Class == detect.Unsupported) {
				paths = append(paths, filepath.Join(tree.Root, a.subject))
			}
		case askAbove:
			paths = append(paths, Above(tree.Root, a.subject)...)
		}
	}
	return paths
}

// Above returns the path of a name in each folder above an absolute one.
func Above(folder, name string) (paths []string) {
	for folder != filepath.Dir(folder) {
		folder = filepath.Dir(folder)
		paths = append(paths, filepath.Join(folder, name))
	}
	return paths
}
