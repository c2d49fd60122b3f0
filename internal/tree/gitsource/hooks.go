package gitsource

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file answers what a hook needs to know.

// HooksFolder returns where git looks for hooks, which core.hooksPath may say.
func (r *Repository) HooksFolder() (string, error) { return r.path("--git-path", "hooks") }

// CommonDir returns the folder that all worktrees of the repository share.
func (r *Repository) CommonDir() (string, error) { return r.path("--git-common-dir") }

func (r *Repository) path(question ...string) (string, error) {
	out, err := r.git(append([]string{"rev-parse"}, question...)...)
	folder := filepath.FromSlash(strings.TrimSuffix(out, "\n"))
	if !filepath.IsAbs(folder) {
		folder = filepath.Join(r.Top, folder)
	}
	return folder, err
}

// list runs a command whose answers each end in a NUL. A failure gives none.
func (r *Repository) list(arguments ...string) []string {
	out, _ := r.git(arguments...)
	return strings.FieldsFunc(out, func(c rune) bool { return c == 0 })
}

// Settings returns the values of a key in the repository's own config.
func (r *Repository) Settings(key string) []string {
	return r.list("config", "--local", "-z", "--get-all", key)
}

// SetSettings replaces them. It is for `hook install`, and the one exception to changing nothing.
func (r *Repository) SetSettings(key string, values []string) (err error) {
	if len(r.Settings(key)) > 0 {
		_, err = r.git("config", "--local", "--unset-all", key)
	}
	for _, value := range values {
		if err == nil {
			_, err = r.git("config", "--local", "--add", "--", key, value)
		}
	}
	return err
}

// Underway names the merge or rebase that is in progress, or returns "".
func (r *Repository) Underway() string {
	for _, mark := range [...]struct{ file, operation string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
	} {
		if _, err := os.Lstat(filepath.Join(r.GitDir, mark.file)); err == nil {
			return mark.operation
		}
	}
	if r.isSquashStaged() {
		return "merge"
	}
	return ""
}

// isSquashStaged reports whether each staged file is as a squashed branch has it. The message
// alone shows nothing: it stays behind when the squash is undone with restore or checkout.
func (r *Repository) isSquashStaged() bool {
	message, _ := os.ReadFile(filepath.Join(r.GitDir, "SQUASH_MSG")) // usually there is none
	newest := regexp.MustCompile(`(?m)^commit ([0-9a-f]{40,64})$`).FindSubmatch(message)
	if newest == nil {
		return false
	}
	tip := string(newest[1])
	if _, err := r.objectID(tip + "^{commit}"); err != nil {
		return false
	}
	brought := map[string]bool{}
	for _, path := range r.list("diff", "--name-only", "--no-renames", "-z", "HEAD..."+tip, "--") {
		brought[path] = true
	}
	for _, path := range r.stagedAgainst(tip) {
		delete(brought, path)
	}
	staged := r.stagedAgainst("HEAD")
	return len(staged) > 0 && !slices.ContainsFunc(staged, func(path string) bool { return !brought[path] })
}

func (r *Repository) stagedAgainst(revision string) []string {
	return r.list("diff-index", "--cached", "--ita-invisible-in-index", "--name-only", "-z", revision, "--")
}

// HasStaged reports whether the index differs from HEAD, or there is no commit yet.
func (r *Repository) HasStaged() bool {
	_, err := r.git("diff-index", "--cached", "--ita-invisible-in-index", "--quiet", "HEAD", "--")
	return err != nil
}

// IsAncestor reports whether a revision is another, or comes before it.
func (r *Repository) IsAncestor(revision, of string) bool {
	_, err := r.git("merge-base", "--is-ancestor", "--end-of-options", revision, of)
	return err == nil
}

// Recent returns HEAD and at most so many commits before it, by first parents, and then the one at
// which HEAD left the default branch. A clone of depth 1, as CI makes, fetches those commits.
// The error says that it could not.
func (r *Repository) Recent(count int) ([]string, error) {
	list := func() []string {
		out, _ := r.git("rev-list", "--first-parent", "--max-count="+strconv.Itoa(count+1), "HEAD", "--") // there may be no commit yet
		return strings.Fields(out)
	}
	commits := list()
	if len(commits) == 1 && r.isCut(commits[0]) {
		err := r.fetchBefore(commits[0], count)
		if commits = list(); len(commits) == 1 {
			return commits, errors.Join(errors.New("there is no earlier commit to compare with: "+deepen), err)
		}
	}
	for _, branch := range [...]string{"origin/HEAD", "origin/main", "origin/master", "main", "master"} {
		if fork, err := r.git("merge-base", branch, "HEAD"); err == nil {
			if fork = strings.TrimSpace(fork); !slices.Contains(commits, fork) {
				commits = append(commits, fork)
			}
			break
		}
	}
	return commits, nil
}
