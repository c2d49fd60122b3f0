package detect

import (
	"path"

	"github.com/compass-graph/compass/detect/internal/rules"
)

// Holds reports whether the scan found a file at a slash path from the root.
func (t *Tree) Holds(slashPath string) bool {
	_, found := find(t.Files, slashPath)
	return found
}

// Reads reports whether the content or the permissions of the file at a slash
// path from the root can matter to a scan, if [Tree.Affects] says that the path does.
func (t *Tree) Reads(slashPath string) bool {
	switch path.Base(slashPath) {
	case rules.GitName, rules.GitignoreName, rules.CompassignoreName, rules.AttributesName:
		return true
	}
	if at, found := find(t.Files, slashPath); !found || t.Files[at].Class != Unsupported {
		return true
	}
	for _, target := range t.targets {
		if target == slashPath {
			return true
		}
	}
	return false
}
