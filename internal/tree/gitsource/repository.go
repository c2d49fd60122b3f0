// Package gitsource reads the index and the commits of a repository through the
// git program.
//
// It changes nothing in the repository, except that a partial or shallow clone fetches what
// is needed. It runs no filter, so a blob is read as stored.
// A name that a user gives is never taken for an option or a pattern.
package gitsource

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// A Repository is the one around some root folder. Its trees can be read until
// it is closed or its context ends.
type Repository struct {
	// Top is the top of the working tree, and GitDir holds that working tree's HEAD.
	Top, GitDir string
	// Lead is the root's slash path from Top, with a final slash unless it is empty.
	Lead string

	ctx       context.Context
	env       []string
	emptyTree string
	blobs     batch
	index     func() (*Tree, error)
	promisor  func() string

	mutex      sync.Mutex
	submodules map[string]*Repository // nil where one is not checked out
	ignored    map[string]bool
}

// The IDs of the tree with no entries, which git knows without storing it.
var emptyTrees = [...]struct{ format, id string }{
	{"sha1", "4b825dc642cb6eb9a060e54bf8d69288fbee4904"},
	{"sha256", "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321"},
}

// Open finds the repository that holds the folder root.
func Open(ctx context.Context, root string) (*Repository, error) {
	// In a hook, git may export GIT_DIR alone, which makes any current folder the top.
	// Some editors set how pathspecs are read.
	env := without(os.Environ(), "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
		"GIT_LITERAL_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS")
	if gitDir, workTree := os.Getenv("GIT_DIR"), os.Getenv("GIT_WORK_TREE"); gitDir != "" && workTree != "" {
		if r, err := open(ctx, root, env); err == nil {
			return r.withIndex(), nil
		}
		gitDir, _ = filepath.Abs(gitDir) // git reports a path that is no good
		workTree, _ = filepath.Abs(workTree)
		env = append(env, "GIT_DIR="+gitDir, "GIT_WORK_TREE="+workTree)
	}
	r, err := open(ctx, root, env)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root, err)
	}
	return r.withIndex(), nil
}

func open(ctx context.Context, folder string, env []string) (*Repository, error) {
	r := &Repository{Top: folder, ctx: ctx, env: env, submodules: map[string]*Repository{}, ignored: map[string]bool{}}
	r.index, r.promisor = sync.OnceValues(r.readIndex), sync.OnceValue(r.findPromisor)
	out, err := r.git("rev-parse", "--show-toplevel", "--absolute-git-dir", "--show-object-format", "--show-prefix")
	if err != nil {
		return nil, err
	}
	lines := strings.SplitN(strings.TrimSuffix(out, "\n"), "\n", 4)
	if len(lines) < 4 {
		return nil, fmt.Errorf("git rev-parse: unexpected answer %q", out)
	}
	r.Top, r.GitDir, r.Lead = filepath.FromSlash(lines[0]), filepath.FromSlash(lines[1]), lines[3]
	for _, empty := range emptyTrees {
		if empty.format == lines[2] {
			r.emptyTree = empty.id
		}
	}
	return r, nil
}

// withIndex honours GIT_INDEX_FILE, unless it lies in another repository, as it
// does when a superproject's hook looks into a submodule.
func (r *Repository) withIndex() *Repository {
	index := os.Getenv("GIT_INDEX_FILE")
	if index == "" {
		return r
	}
	if !filepath.IsAbs(index) {
		index = filepath.Join(r.Top, index)
	}
	own, _ := os.Stat(filepath.Join(r.GitDir, "HEAD"))
	head, err := os.Stat(filepath.Join(filepath.Dir(index), "HEAD"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && os.SameFile(head, own) {
		r.env = append(r.env, "GIT_INDEX_FILE="+index)
	}
	return r
}

func without(env []string, names ...string) []string {
	return slices.DeleteFunc(slices.Clone(env), func(setting string) bool {
		name, _, _ := strings.Cut(setting, "=")
		return slices.Contains(names, name)
	})
}

// Close ends the processes that read blobs.
func (r *Repository) Close() {
	r.blobs.close()
	for _, submodule := range r.submodules {
		if submodule != nil {
			submodule.Close()
		}
	}
}

func (r *Repository) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(r.ctx, "git", arguments...)
	command.Dir, command.Env = r.Top, r.env
	return command
}

// errNo is git's exit code 1, with which its questions answer "no".
var errNo = errors.New("git said no")

func (r *Repository) git(arguments ...string) (string, error) { return r.gitWith(nil, arguments...) }

// gitWith gives git some input.
func (r *Repository) gitWith(input io.Reader, arguments ...string) (string, error) {
	var out strings.Builder
	var complaint bytes.Buffer
	command := r.command(arguments...)
	command.Stdin, command.Stdout, command.Stderr = input, &out, &complaint
	err := command.Run()
	if arguments[0] == "-c" { // a setting comes before the name of the command
		arguments = arguments[2:]
	}
	exit, ran := errors.AsType[*exec.ExitError](err)
	switch {
	case err == nil:
		return out.String(), nil
	case r.ctx.Err() != nil:
		return "", r.ctx.Err()
	case ran && exit.ExitCode() == 1:
		return "", fmt.Errorf("git %s: %w", arguments[0], errNo)
	case ran && complaint.Len() > 0:
		return "", fmt.Errorf("git %s: %s", arguments[0], strings.TrimPrefix(strings.TrimSpace(complaint.String()), "fatal: "))
	}
	return "", fmt.Errorf("git %s: %w", arguments[0], err)
}

// ErrRevision reports a name that is no commit or tree.
var ErrRevision = errors.New("unknown revision")

// objectID returns the ID that a revision names.
func (r *Repository) objectID(revision string) (string, error) {
	id, err := r.git("rev-parse", "--quiet", "--verify", "--end-of-options", revision)
	if errors.Is(err, errNo) || strings.HasPrefix(id, "^") {
		if r.isShallow() {
			return "", fmt.Errorf("%w %q; %s", ErrRevision, revision, deepen)
		}
		return "", fmt.Errorf("%w %q", ErrRevision, revision)
	}
	return strings.TrimSpace(id), err
}

// IsCommitted reports whether HEAD has a slash path from the root.
func (r *Repository) IsCommitted(path string) (bool, error) {
	_, err := r.objectID("HEAD:" + r.Lead + path)
	if errors.Is(err, ErrRevision) {
		return false, nil
	}
	return err == nil, err
}

// Ignores reports whether git's ignore rules match a slash path from
// the root, tracked or not.
func (r *Repository) Ignores(path string) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	ignored, known := r.ignored[path]
	if !known {
		_, err := r.git("check-ignore", "--quiet", "--no-index", "--", "./"+r.Lead+path)
		ignored = err == nil
		r.ignored[path] = ignored
	}
	return ignored
}

// FromTop returns the slash path of an absolute folder, and whether it lies in the working tree.
func (r *Repository) FromTop(folder string) (string, bool) {
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		folder = resolved
	}
	inside, err := filepath.Rel(r.Top, folder)
	return filepath.ToSlash(inside), err == nil && filepath.IsLocal(inside)
}

// Tracks reports whether the index has a file in an absolute folder.
func (r *Repository) Tracks(folder string) (bool, error) {
	fromTop, inside := r.FromTop(folder)
	if !inside {
		return false, nil
	}
	listed, err := r.git("ls-files", "-z", "--", ":(literal)"+fromTop)
	return listed != "", err
}
