package gitrepo

// This file decides git's conditional includes, and expands the paths in its settings.

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect/internal/ignore"
	"github.com/compass-graph/compass/internal/base/disk"
)

const onRemote = "hasconfig:remote.*.url:"

// includes reports whether a key, in a config file in some folder, includes a file.
func (c *configReader) includes(key, folder string) bool {
	condition, conditional := strings.CutPrefix(key, "includeif.")
	condition, isPath := strings.CutSuffix(condition, ".path")
	if !conditional || !isPath {
		return key == "include.path"
	}
	if pattern, ok := strings.CutPrefix(condition, onRemote); ok {
		return slices.ContainsFunc(c.remotes, func(url string) bool { return ignore.MatchGlob(pattern, url) })
	}
	kind, pattern, _ := strings.Cut(condition, ":")
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	switch kind {
	case "onbranch":
		head := filepath.Join(c.GitDir, "HEAD")
		c.inputs = append(c.inputs, head)
		content, _ := disk.Read(head, maxPointerBytes) // unread, it names no branch
		branch, onBranch := strings.CutPrefix(strings.TrimSpace(string(content.Data)), "ref: refs/heads/")
		return onBranch && ignore.MatchGlob(pattern, branch)
	case "gitdir":
		return c.isGitDir(pattern, folder, filepath.ToSlash)
	case "gitdir/i":
		return c.isGitDir(pattern, folder, func(name string) string { return strings.ToLower(filepath.ToSlash(name)) })
	}
	return false
}

// isGitDir matches the repository's folder with a pattern, after passing both through normal.
func (c *configReader) isGitDir(pattern, folder string, normal func(string) string) bool {
	if strings.HasPrefix(pattern, "~") || strings.HasPrefix(pattern, "./") {
		pattern = locate(pattern, folder)
	} else if !filepath.IsAbs(pattern) {
		pattern = "**/" + pattern
	}
	// The repository's path is free of links, so the pattern's plain start must be too.
	pattern = filepath.Clean(pattern)
	plain := filepath.Dir(pattern[:strings.IndexAny(pattern+"*", "*?[")])
	if resolved, err := filepath.EvalSymlinks(plain); err == nil && filepath.IsAbs(plain) {
		pattern = filepath.Join(resolved, pattern[len(plain):])
	}
	return ignore.MatchGlob(normal(pattern), normal(c.GitDir))
}

// locate expands a leading ~ or ~user, and takes a relative path from a folder.
func locate(name, folder string) string {
	name = strings.TrimPrefix(name, ":(optional)") // newer gits mark so a file that may be missing
	if first, rest, _ := strings.Cut(filepath.ToSlash(name), "/"); strings.HasPrefix(first, "~") {
		if home := homeOf(first[1:]); home != "" {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// homeOf returns a user's home folder, or "". With no name it is the current user's.
func homeOf(name string) string {
	if name != "" {
		if account, err := user.Lookup(name); err == nil {
			return account.HomeDir
		}
		return ""
	}
	if home := os.Getenv("HOME"); home != "" { // git prefers it on Windows too
		return home
	}
	home, _ := os.UserHomeDir()
	return home
}
