package eval

import (
	"github.com/compass-graph/compass/internal/base/symlink"
	"github.com/compass-graph/compass/internal/base/wire"
)

// FolderLinksKey is the setting that holds the tree's symbolic links to folders.
const FolderLinksKey = "links to folders"

// EncodeFolderLinks returns the value of that setting.
func EncodeFolderLinks(links symlink.Folders) []byte {
	var w wire.Writer
	if len(links) > 0 {
		links.Encode(&w)
	}
	return w.Data
}

// OwnPath returns the path under which a file or a folder is scanned. That differs
// from the given one where this leads through a symbolic link to a folder.
func (e *Evaluator) OwnPath(path string) string { return e.links().Follow(path) }

// LinkedPaths returns the other paths, each through one such link, of a scanned file.
func (e *Evaluator) LinkedPaths(path string) []string { return e.links().Through(path) }

func (e *Evaluator) links() symlink.Folders {
	if e.folderLinks == nil {
		e.folderLinks = Setting(e, FolderLinksKey, func(value []byte) symlink.Folders { return symlink.DecodeFolders(wire.NewReader(value)) })
	}
	return e.folderLinks
}
