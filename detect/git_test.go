package detect

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func newRepository(t *testing.T, options ...string) string {
	t.Helper()
	needGit(t)
	top := t.TempDir()
	git(t, top, append([]string{"init", "-q"}, options...)...)
	return top
}

func commitAll(t *testing.T, top string) {
	t.Helper()
	git(t, top, "add", "--force", ".")
	git(t, top, "commit", "-qm", "all")
}

func TestTrackedFilesCountThoughIgnored(t *testing.T) {
	top := newRepository(t)
	write(t, top, ".gitignore", "gen/\n*_pb.py\n", ".compassignore", "secret.py\n", "gen/.gitignore", "!stray.py\n")
	touch(t, top, "gen/deep/kept.py", "gen/deep/secret.py", "kept_pb.py", "node_modules/m.py")
	commitAll(t, top)
	touch(t, top, "gen/stray.py", "gen/deep/stray.py", "gen/other/stray.py", "stray_pb.py")

	tree := scan(t, optionsFor(top), nil)
	expect(t, "files", pathsOf(tree.Files), ".compassignore", ".gitignore", "gen/.gitignore", "gen/deep/kept.py", "kept_pb.py")
	expect(t, "folders", tree.Folders, ".", "gen", "gen/deep")

	tree = scan(t, optionsFor(filepath.Join(top, "gen", "deep")), nil)
	expect(t, "files below an ignored root", pathsOf(tree.Files), "kept.py")
	expect(t, "warnings", linesOf(tree.Warnings),
		".: git ignores this folder (matches ../../.gitignore:1: gen/), so only tracked files are scanned; --no-gitignore scans all")
}

func TestIndexFormats(t *testing.T) {
	for name, commands := range map[string][]string{
		"version 2":       {"update-index --index-version 2"},
		"version 3":       {"add --force --intent-to-add new.py"},
		"version 4":       {"update-index --index-version 4"},
		"untracked cache": {"update-index --untracked-cache", "status"},
		"offset table":    {"-c index.threads=2 -c index.recordOffsetTable=true update-index --index-version 4"},
		"sparse":          {"sparse-checkout set --cone --sparse-index many"},
		"split":           {"update-index --split-index"},
		"split, then edited": {
			"config splitIndex.maxPercentChange 100", "update-index --split-index", "add --force new.py",
			"rm -rq --cached many other/b.py", "update-index --chmod=+x other/a.py", "add --force many/150.py",
		},
	} {
		for _, format := range []string{"sha1", "sha256"} {
			t.Run(name+", "+format, func(t *testing.T) {
				t.Parallel()
				top := newRepository(t, "--object-format="+format)
				write(t, top, ".gitignore", "*.py\n")
				touch(t, top, "other/a.py", "other/b.py", "z.py")
				for i := range 200 { // enough to fill whole words of a split index's bitmap
					write(t, top, fmt.Sprintf("many/%d.py", i), "")
				}
				commitAll(t, top)
				touch(t, top, "new.py", "stray.py")
				for _, command := range commands {
					git(t, top, strings.Fields(command)...)
				}
				var want []string
				for _, file := range listedByGit(t, top) {
					if _, err := os.Stat(filepath.Join(top, file)); err == nil {
						want = append(want, file)
					}
				}
				tree := scan(t, optionsFor(top), nil)
				expect(t, "warnings", linesOf(tree.Warnings))
				expect(t, "files", pathsOf(tree.Files), want...)
			})
		}
	}
}

func TestIndexIsReadOnlyWhenNeeded(t *testing.T) {
	top := newRepository(t)
	write(t, top, ".gitignore", "*_pb.py\n", ".git/index", "damaged")
	touch(t, top, "a.py", "node_modules/m.py")
	expect(t, "warnings with nothing ignored", linesOf(scan(t, optionsFor(top), nil).Warnings))

	touch(t, top, "a_pb.py")
	var previous *Snapshot
	for range 2 { // a failure is not remembered as an answer
		tree := scan(t, optionsFor(top), previous)
		expect(t, "files", pathsOf(tree.Files), ".gitignore", "a.py")
		if len(tree.Warnings) != 1 || !strings.Contains(tree.Warnings[0].Message, "can't read git's index") {
			t.Fatalf("warnings: %q", tree.Warnings)
		}
		previous, _ = finish(t, tree)
	}
}

func TestTrackingFollowsTheIndex(t *testing.T) {
	top := newRepository(t)
	write(t, top, ".gitignore", "*_pb.py\n")
	commitAll(t, top)
	touch(t, top, "a_pb.py")
	snapshot, _ := finish(t, scan(t, optionsFor(top), nil))
	snapshot, changes := finish(t, scan(t, optionsFor(top), snapshot))
	if !changes.None() || changes.Settled {
		t.Fatalf("second scan: %+v", changes)
	}

	touch(t, top, "b_pb.py")
	snapshot, changes = finish(t, scan(t, optionsFor(top), snapshot))
	if !changes.None() || !changes.Settled {
		t.Fatalf("after a new ignored file: %+v", changes)
	}

	git(t, top, "add", "--force", "a_pb.py")
	snapshot, changes = finish(t, scan(t, optionsFor(top), snapshot))
	expect(t, "added", changes.Added, "a_pb.py")
	git(t, top, "rm", "-q", "--cached", "a_pb.py")
	_, changes = finish(t, scan(t, optionsFor(top), snapshot))
	expect(t, "deleted", changes.Deleted, "a_pb.py")
}

func TestLinkedWorktree(t *testing.T) {
	top := newRepository(t)
	write(t, top, ".gitignore", "*_pb.py\n", ".git/info/exclude", "local.py\n")
	commitAll(t, top)
	linked := filepath.Join(t.TempDir(), "linked")
	git(t, top, "worktree", "add", "-q", linked)
	touch(t, linked, "a.py", "local.py", "staged_pb.py", "stray_pb.py")
	git(t, linked, "add", "--force", "staged_pb.py")
	expect(t, "files", pathsOf(scan(t, optionsFor(linked), nil).Files), ".gitignore", "a.py", "staged_pb.py")
}

func TestWorktreesInsideTheCheckout(t *testing.T) {
	top, other := newRepository(t), newRepository(t)
	for _, repository := range []string{top, other} {
		touch(t, repository, "a.py")
		commitAll(t, repository)
	}
	git(t, top, "worktree", "add", "-q", ".claude/worktrees/x")
	git(t, top, "submodule", "add", "-q", other, "worktrees/sub")
	git(t, filepath.Join(top, "worktrees/sub"), "worktree", "add", "-q", "../../sub-fix")
	git(t, other, "worktree", "add", "-q", filepath.Join(top, "unrelated"))
	write(t, top, "mounted/.git", "gitdir: /on/the/host/.git/worktrees/mounted\n", "mounted/a.py", "")
	options := optionsFor(top)
	for _, options.NoGitignore = range []bool{false, true} {
		expect(t, "files", pathsOf(scan(t, options, nil).Files), ".gitmodules", "a.py", "unrelated/a.py", "worktrees/sub/a.py")
	}
	expect(t, "from inside", pathsOf(scan(t, optionsFor(filepath.Join(top, ".claude/worktrees/x")), nil).Files), "a.py")

	beside := t.TempDir()
	git(t, beside, "clone", "-q", "--bare", other, ".bare")
	write(t, beside, ".git", "gitdir: .bare\n", ".compassignore", ".bare\n")
	git(t, beside, "worktree", "add", "-q", "work")
	expect(t, "beside a bare repository", pathsOf(scan(t, optionsFor(beside), nil).Files), ".compassignore", "work/a.py")
}

func TestSubmoduleHasItsOwnRules(t *testing.T) {
	library := newRepository(t)
	write(t, library, ".gitignore", "*_pb.py\n")
	touch(t, library, "kept_pb.py")
	commitAll(t, library)

	top := newRepository(t)
	git(t, top, "submodule", "add", "-q", library, "third/lib")
	write(t, top, ".gitignore", "third/\nouter.py\n", ".compassignore", "private.py\n", ".git/modules/third/lib/info/exclude", "local.py\n")
	touch(t, top, "outer.py", "third/stray.py", "third/lib/outer.py", "third/lib/local.py", "third/lib/private.py", "third/lib/stray_pb.py")
	expect(t, "files", pathsOf(scan(t, optionsFor(top), nil).Files),
		".compassignore", ".gitignore", ".gitmodules", "third/lib/.gitignore", "third/lib/kept_pb.py", "third/lib/outer.py")
}

func TestInputsAboveTheRoot(t *testing.T) {
	top, err := filepath.EvalSymlinks(newRepository(t))
	must(t, err)
	touch(t, top, "app/a.py")
	var inputs []string
	for _, input := range scan(t, optionsFor(filepath.Join(top, "app")), nil).Inputs {
		inputs = append(inputs, slashFrom(top, input))
	}
	expect(t, "inputs", inputs, ".compassignore", ".git/config", ".git/index", ".git/info/exclude", ".gitattributes", ".gitignore")
}
