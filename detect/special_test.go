//go:build unix

package detect

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/compass-graph/compass/fingerprint"
)

// link takes pairs of a slash path and a target, and replaces what is there.
func link(t *testing.T, root string, pairs ...string) {
	t.Helper()
	for i := 0; i < len(pairs); i += 2 {
		must(t, os.RemoveAll(filepath.Join(root, pairs[i])))
		must(t, os.Symlink(pairs[i+1], filepath.Join(root, pairs[i])))
	}
}

func TestEditThatKeepsSizeAndModifiedTime(t *testing.T) {
	root := t.TempDir()
	name, modified := filepath.Join(root, "a.py"), time.Unix(1e9, 0)
	write(t, root, "a.py", "one")
	must(t, os.Chtimes(name, modified, modified))
	snapshot, _ := finish(t, scan(t, optionsFor(root), nil))

	// The test's clock vouches for a fresh file, so the edit must reach the next tick.
	for scan(t, optionsFor(root), nil).Files[0].stat == snapshot.Files[0].stat {
		write(t, root, "a.py", "two")
		must(t, os.Chtimes(name, modified, modified))
	}
	_, changes := finish(t, scan(t, optionsFor(root), snapshot))
	expect(t, "changed", changes.Changed, "a.py")
}

func TestLinksLeadOnlyToScannedFiles(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "root")
	write(t, outer, "outside.py", "*\n", "root/.compassignore", "ignored.py\n")
	touch(t, root, "lib/a.py", "lib/b.py", "ignored.py")
	link(t, root,
		"alias.py", "lib/a.py", "lib/chain.py", "../alias.py",
		".gitignore", "../outside.py", "absolute.py", filepath.Join(outer, "outside.py"), "dangling.py", "nothing",
		"hidden.py", "ignored.py", "lib/up", "..", "loop.py", "loop.py", "out", "..", "through.py", "out/outside.py")
	must(t, unix.Mkfifo(filepath.Join(root, "pipe.py"), 0o666))
	must(t, unix.Mkfifo(filepath.Join(root, "lib", ".gitignore"), 0o666))

	snapshot, _ := finish(t, scan(t, optionsFor(root), nil))
	expect(t, "files", pathsOf(snapshot.Files), ".compassignore", "alias.py", "lib/a.py", "lib/b.py", "lib/chain.py")
	if i, _ := snapshot.Find("lib/chain.py"); snapshot.Files[i].Digest != fingerprint.Of([]byte("content of lib/a.py")) {
		t.Error("a chain of links does not give its target's content")
	}

	link(t, root, "alias.py", "lib/b.py")
	snapshot, changes := finish(t, scan(t, optionsFor(root), snapshot))
	expect(t, "changed by a new target", changes.Changed, "alias.py", "lib/chain.py")
	write(t, root, "lib/b.py", "edited")
	_, changes = finish(t, scan(t, optionsFor(root), snapshot))
	expect(t, "changed by an edit", changes.Changed, "alias.py", "lib/b.py", "lib/chain.py")
}

func TestFileReplacedByALinkOrAPipe(t *testing.T) {
	outer := t.TempDir()
	root := filepath.Join(outer, "root")
	touch(t, outer, "outside.py", "root/link.py", "root/pipe.py")
	tree := scan(t, optionsFor(root), nil)
	link(t, root, "link.py", "../outside.py")
	must(t, os.Remove(filepath.Join(root, "pipe.py")))
	must(t, unix.Mkfifo(filepath.Join(root, "pipe.py"), 0o666))
	snapshot, _ := finish(t, tree)
	expect(t, "files", pathsOf(snapshot.Files))
}

func TestRootAndOutputNamedThroughALink(t *testing.T) {
	outer := t.TempDir()
	touch(t, outer, "real/a.py", "real/graph/graph.json")
	link(t, outer, "root", "real", "out", "real/graph")
	options := optionsFor(filepath.Join(outer, "root"))
	options.Generated = []string{filepath.Join(outer, "out")}
	snapshot, _ := finish(t, scan(t, options, nil))
	expect(t, "files", pathsOf(snapshot.Files), "a.py")
}

func TestNameThatIsNotUTF8(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "caf\xe9.py"), nil, 0o666); err != nil {
		t.Skip("this file system takes only UTF-8 names")
	}
	tree := scan(t, optionsFor(root), nil)
	expect(t, "files", pathsOf(tree.Files))
	expect(t, "warnings", linesOf(tree.Warnings), "caf\uFFFD.py: not scanned: the name is not valid UTF-8")
}

func TestPermissionDenied(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root may read everything")
	}
	root := t.TempDir()
	touch(t, root, "a.py", "closed.py", "closed/a.py")
	permit := func(mode os.FileMode) {
		must(t, os.Chmod(filepath.Join(root, "closed.py"), mode))
		must(t, os.Chmod(filepath.Join(root, "closed"), mode))
	}
	permit(0)
	tree := scan(t, optionsFor(root), nil)
	snapshot, _ := finish(t, tree)
	permit(0o700)
	expect(t, "warnings", linesOf(tree.Warnings), "closed/: not scanned: permission denied")
	if skip := snapshot.Files[1].Skip; skip != Unreadable {
		t.Errorf("closed.py has skip %q", skip)
	}
	_, changes := finish(t, scan(t, optionsFor(root), snapshot))
	expect(t, "changed", changes.Changed, "closed.py")
}
