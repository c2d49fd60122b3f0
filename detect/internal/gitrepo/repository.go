// Package gitrepo finds a git repository, its settings and the files that it tracks.
//
// It reads git's files itself, since a scan runs no program.
package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/internal/base/charset"
	"github.com/compass-graph/compass/internal/base/disk"
)

// A Repository is a working tree and the files of git's that bear on a scan.
// Its paths are the operating system's.
type Repository struct {
	Top string
	// GitDir has this working tree's own files, and Common those that linked worktrees share.
	GitDir, Common string
}

// Index returns the path of the index.
func (r Repository) Index() string { return filepath.Join(r.GitDir, "index") }

// Exclude returns the path of the repository's own ignore file.
func (r Repository) Exclude() string { return filepath.Join(r.Common, "info", "exclude") }

// At returns the repository whose working tree starts at folder.
func At(folder string) (Repository, bool) {
	gitDir := filepath.Join(folder, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return Repository{}, false
	}
	if !info.IsDir() { // a submodule or a linked worktree
		var ok bool
		if gitDir, ok = follow(gitDir, "gitdir: "); !ok {
			return Repository{}, false
		}
	}
	common, ok := follow(filepath.Join(gitDir, "commondir"), "")
	if !ok {
		common = gitDir
	}
	return Repository{folder, gitDir, common}, true
}

// Enclosing returns the nearest repository at or above an absolute folder.
func Enclosing(folder string) (Repository, bool) {
	for {
		repository, ok := At(folder)
		parent := filepath.Dir(folder)
		if ok || parent == folder {
			return repository, ok
		}
		folder = parent
	}
}

// HasWorktree reports whether a folder is a linked worktree of r or of a submodule of r.
// It may name r by another path, if r was moved or copied, or is mounted in a container.
func (r Repository) HasWorktree(folder string) bool {
	gitDir, exists := follow(filepath.Join(folder, ".git"), "gitdir: ")
	if filepath.Base(filepath.Dir(gitDir)) != "worktrees" {
		return false
	}
	if !exists {
		return true
	}
	if _, linked := follow(filepath.Join(gitDir, "commondir"), ""); !linked {
		return false // a submodule in a folder of that name
	}
	_, err := os.Stat(filepath.Join(r.Common, "worktrees", filepath.Base(gitDir)))
	return err == nil || strings.HasPrefix(gitDir, filepath.Join(r.Common, "modules")+string(filepath.Separator))
}

const maxPointerBytes = 1 << 16

// follow reads a file that names a folder after a label, and reports whether that folder exists.
func follow(file, label string) (string, bool) {
	content, err := disk.Read(file, maxPointerBytes)
	target, labelled := strings.CutPrefix(strings.TrimRight(string(charset.Decode(content.Data)), "\n"), label)
	if err != nil || !labelled {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	info, err := os.Stat(target)
	return target, err == nil && info.IsDir()
}
