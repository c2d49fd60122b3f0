package gitsource

// This file deals with clones that hold only a part of their repository: some of its
// history (shallow), some of its blobs (partial), or some of its files on disk (sparse).

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

const deepen = "this clone is shallow, so fetch its history with `git fetch --unshallow`, or `fetch-depth: 0` in GitHub Actions"

func (r *Repository) isShallow() bool {
	answer, _ := r.git("rev-parse", "--is-shallow-repository") // on a failure, it is not known to be
	return strings.TrimSpace(answer) == "true"
}

// isCut reports whether a commit at which the history ends has a parent that was not fetched.
func (r *Repository) isCut(commit string) bool {
	text, _ := r.git("cat-file", "commit", commit) // git has just listed it
	header, _, _ := strings.Cut(text, "\n\n")
	return strings.Contains(header, "\nparent ")
}

// fetchBefore fetches so many commits before one, from the first remote that has them. It moves no ref.
func (r *Repository) fetchBefore(commit string, count int) error {
	remotes, err := r.git("remote")
	for remote := range strings.FieldsSeq(remotes) {
		_, err = r.git("-c", "credential.interactive=false", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-auto-gc",
			"--recurse-submodules=no", "--depth="+strconv.Itoa(count+1), "--", remote, commit)
		if err == nil {
			break
		}
	}
	return err
}

// ForkPoint returns the last commit that tip shares with a revision. Where they share
// none it returns the revision, unless the history that would tell was not fetched.
// That is an [ErrRevision].
func (r *Repository) ForkPoint(revision, tip string) (string, error) {
	if id, err := r.git("merge-base", "--end-of-options", revision, tip); err == nil {
		return strings.TrimSpace(id), nil
	}
	if !r.isShallow() {
		return revision, nil
	}
	id, err := r.objectID(revision + "^{commit}")
	if err != nil {
		return revision, nil // a tree has no history, and Commit reports a name that is unknown
	}
	// A commit at the cut still names its parents. In CI, the base is often one of them.
	oldest, err := r.git("rev-list", "--max-parents=0", "--header", "--end-of-options", tip)
	if err != nil || strings.Contains(oldest, "\nparent "+id+"\n") {
		return id, err
	}
	return "", fmt.Errorf("%w: can't tell where %s forked from %q; %s", ErrRevision, tip, revision, deepen)
}

// findPromisor returns the remote from which a partial clone gets the blobs that it lacks, or "".
func (r *Repository) findPromisor() string {
	settings, _ := r.git("config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`) // usually there are none
	for line := range strings.Lines(settings) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		if remote, ok := strings.CutPrefix(key, "remote."); !ok {
			return value
		} else if value == "true" {
			return strings.TrimSuffix(remote, ".promisor")
		}
	}
	return ""
}

// Fetch has each partial clone get the blobs that it lacks, in one request. Git
// would otherwise connect to the remote once for each blob that is read.
func Fetch(entries []*Entry) error {
	ids := map[*Repository][]string{}
	for _, entry := range entries {
		ids[entry.owner] = append(ids[entry.owner], entry.ID)
	}
	for owner, wanted := range ids {
		if err := owner.fetch(wanted); err != nil {
			return fmt.Errorf("fetch what this partial clone lacks: %w", err)
		}
	}
	return nil
}

func (r *Repository) fetch(ids []string) error {
	remote := r.promisor()
	if remote == "" || os.Getenv("GIT_NO_LAZY_FETCH") == "1" {
		return nil
	}
	lines := func() *strings.Reader { return strings.NewReader(strings.Join(ids, "\n") + "\n") }
	listed, err := r.gitWith(lines(), "rev-list", "--objects", "--no-object-names", "--missing=allow-any", "--ignore-missing", "--stdin")
	if err != nil {
		return err
	}
	present := slices.Sorted(strings.FieldsSeq(listed))
	ids = slices.DeleteFunc(ids, func(id string) bool {
		_, found := slices.BinarySearch(present, id)
		return found
	})
	if len(ids) > 0 { // these are the arguments with which git fetches for itself
		_, err = r.gitWith(lines(), "-c", "fetch.negotiationAlgorithm=noop", "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
			"--no-auto-gc", "--recurse-submodules=no", "--filter=blob:none", "--stdin", "--", remote)
	}
	return err
}

// SparseIndex returns the index, with the files marked that a sparse checkout leaves
// out. Git counts those as part of the working tree. It returns nil if the checkout is whole.
func (r *Repository) SparseIndex() (*Tree, error) {
	listing, err := r.git("ls-files", "-t", "--stage", "-z")
	if err != nil || !strings.Contains("\x00"+listing, "\x00S ") {
		return nil, err
	}
	t := r.Empty()
	for line := range strings.SplitSeq(listing, "\x00") {
		record, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(record) // a tag, the mode, the ID and the stage
		if len(fields) != 4 || fields[1] == submoduleMode || fields[3] != "0" {
			continue
		}
		entry := Entry{Path: name, ID: fields[2], IsLink: fields[1] == linkMode, owner: r}
		if fields[0] == "S" {
			_, err := os.Lstat(filepath.Join(r.Top, name))
			entry.IsAbsent = err != nil
		}
		t.Entries = append(t.Entries, entry)
	}
	return t.sorted(), nil
}

// Absent returns the entry at a slash path from the root if it is not checked out. A nil Tree has none.
func (t *Tree) Absent(name string) *Entry {
	if t == nil {
		return nil
	}
	if entry := t.At(path.Join(t.Lead, name)); entry != nil && entry.IsAbsent {
		return entry
	}
	return nil
}
