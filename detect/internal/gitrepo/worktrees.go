package gitrepo

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/compass-graph/compass/internal/base/disk"
)

// OtherWorktrees returns the top of each other working tree that shares the repository.
func (r Repository) OtherWorktrees() (tops []string) {
	candidates := []string{filepath.Dir(r.Common)}
	linked, _ := os.ReadDir(filepath.Join(r.Common, "worktrees")) // usually there are none
	for _, entry := range linked {
		folder := filepath.Join(r.Common, "worktrees", entry.Name())
		if content, err := disk.Read(filepath.Join(folder, "gitdir"), maxPointerBytes); err == nil {
			pointer := strings.TrimRight(string(content.Data), "\r\n")
			if !filepath.IsAbs(pointer) {
				pointer = filepath.Join(folder, pointer)
			}
			candidates = append(candidates, filepath.Dir(pointer))
		}
	}
	// A worktree may have been deleted, and something else put in its place.
	for _, top := range candidates {
		other, ok := At(top)
		if ok && !isSameFile(top, r.Top) && isSameFile(other.Common, r.Common) {
			tops = append(tops, top)
		}
	}
	return tops
}

func isSameFile(a, b string) bool {
	first, _ := os.Stat(a) // SameFile is false for nil
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
