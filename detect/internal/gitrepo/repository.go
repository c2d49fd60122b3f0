// Package gitrepo finds a git repository and reads which files it tracks.
//
// It runs no program, and reads neither git's config nor its environment
// variables: what is scanned must not depend on who runs the scan.
package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
)

// A Repository is a working tree and the files of git's that bear on a scan.
// Its paths are the operating system's.
type Repository struct {
	Top     string
	Index   string
	Exclude string // info/exclude, which linked worktrees share
}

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
	return Repository{folder, filepath.Join(gitDir, "index"), filepath.Join(common, "info", "exclude")}, true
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

const maxPointerBytes = 1 << 16

// follow reads a file that names a folder after a label.
func follow(file, label string) (string, bool) {
	content, err := disk.Read(file, maxPointerBytes)
	target, labelled := strings.CutPrefix(strings.TrimRight(string(content.Data), "\r\n"), label)
	if err != nil || !labelled {
		return "", false
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	info, err := os.Stat(target)
	return target, err == nil && info.IsDir()
}
