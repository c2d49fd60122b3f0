package detect

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

func TestMain(m *testing.M) {
	testkit.IsolateGit()
	m.Run()
}

// tester is what *testing.T, *testing.B and *rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, arguments ...any)
}

func must(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// write takes pairs of a slash path and a content.
func write(t tester, root string, pairs ...string) {
	t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		name := filepath.Join(root, pair[0])
		must(t, os.MkdirAll(filepath.Dir(name), 0o777))
		must(t, os.WriteFile(name, []byte(pair[1]), 0o666))
	}
}

func touch(t tester, root string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		write(t, root, path, "content of "+path)
	}
}

// setup is all that Begin takes besides a snapshot.
type setup struct {
	Options
	rescan.Request
}

func (s setup) begin(ctx context.Context, previous *Snapshot) (*Tree, error) {
	return Begin(ctx, s.Options, s.Request, previous)
}

// optionsFor has a clock that is an hour ahead, so that no file is too fresh.
func optionsFor(root string) setup {
	return setup{
		Options{
			Root:       root,
			Languages:  []Language{{Name: "python", Dialect: "python", Extensions: []string{".py"}}},
			IsManifest: func(base string) bool { return base == "setup.py" || base == "pyproject.toml" },
		},
		rescan.Request{Explain: true, Now: func() time.Time { return time.Now().Add(time.Hour) }},
	}
}

func decode(data []byte) (*Snapshot, error) { return DecodeSnapshot(wire.NewReader(data)) }

func scan(t tester, options setup, previous *Snapshot) *Tree {
	t.Helper()
	tree, err := options.begin(context.Background(), previous)
	must(t, err)
	return tree
}

// finish reads what is pending, and returns the snapshot as the next run gets it.
func finish(t tester, tree *Tree) (*Snapshot, rescan.Changes) {
	t.Helper()
	for _, i := range tree.Pending() {
		_, err := tree.Read(i)
		must(t, err)
	}
	snapshot, changes := tree.Finish()
	snapshot, err := decode(snapshot.Encode())
	must(t, err)
	return snapshot, changes
}

func pathsOf(files []File) []string {
	var paths []string
	for _, file := range files {
		paths = append(paths, file.Path)
	}
	return paths
}

func pendingOf(tree *Tree) []string {
	var paths []string
	for _, i := range tree.Pending() {
		paths = append(paths, tree.Files[i].Path)
	}
	return paths
}

func linesOf(notes []Note) []string {
	var lines []string
	for _, note := range notes {
		lines = append(lines, note.String())
	}
	return lines
}

func expect(t tester, what string, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Fatalf("%s:\n got %q\nwant %q", what, got, want)
	}
}

func needGit(t *testing.T) {
	t.Helper()
	testkit.Need(t, "git", "git", "--version")
}

// git runs git in folder, with the settings that a scan would read.
func git(t tester, folder string, arguments ...string) string {
	t.Helper()
	command := exec.Command("git", append([]string{
		"-c", "user.name=Compass", "-c", "user.email=compass@example.invalid",
		"-c", "protocol.file.allow=always", "--literal-pathspecs",
	}, arguments...)...)
	command.Dir = folder
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_")
	})
	var stderr strings.Builder
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		t.Fatalf("git %q: %v\n%s", arguments, err, &stderr)
	}
	return string(output)
}

// listedByGit returns the files at or below folder that are tracked or not ignored.
func listedByGit(t tester, folder string) []string {
	t.Helper()
	output := git(t, folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	return slices.Sorted(strings.FieldsFuncSeq(output, func(r rune) bool { return r == 0 }))
}
