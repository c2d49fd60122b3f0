package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func run(t *testing.T, dir string, env []string, program string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Dir, command.Env = dir, env
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestFromAFreshClone(t *testing.T) {
	if os.Getenv("COMPASS_TEST_TOOLS") != "required" {
		t.Skip("it builds Compass twice, and needs git, bash and tar; set COMPASS_TEST_TOOLS=required")
	}
	top := strings.TrimSpace(run(t, ".", nil, "git", "rev-parse", "--show-toplevel"))
	clone, installed, unpacked := t.TempDir(), t.TempDir(), t.TempDir()
	run(t, ".", nil, "git", "clone", "--quiet", "--depth=1", "file://"+top, clone)
	run(t, clone, append(os.Environ(), "GOBIN="+installed), "go", "install", "-trimpath", "./cmd/compass")
	archive := strings.Fields(run(t, clone, nil, "bash", "scripts/dist.sh", "v0.0.1"))
	name := archive[len(archive)-1]
	run(t, clone, nil, "tar", "-xzf", name, "-C", unpacked, "--strip-components=1")
	if !strings.Contains(read(t, clone, "dist", "SHA256SUMS"), filepath.Base(name)) {
		t.Error("the archive has no checksum")
	}
	if err := os.RemoveAll(clone); err != nil { // so that nothing is found beside the source
		t.Fatal(err)
	}

	for file, want := range map[string]string{
		"completions/compass.bash":  "complete",
		"completions/_compass":      "#compdef compass",
		"man/man1/compass-update.1": "max-source-bytes",
		"THIRD_PARTY_NOTICES.txt":   "src/unicode/LICENSE",
		"SHA256SUMS":                "man/man1/compass.1",
		"docs/cli.md":               "compass update",
	} {
		if !strings.Contains(read(t, unpacked, file), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}
	for _, folder := range []string{installed, unpacked} {
		project, program, bare := t.TempDir(), filepath.Join(folder, "compass"), []string{"PATH="}
		if err := os.WriteFile(filepath.Join(project, "app.py"), []byte("def f(): ...\nf()\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		run(t, project, bare, program, "init")
		run(t, project, bare, program, "update", "--verify")
		run(t, project, bare, program, "doctor")
		if callers := run(t, project, bare, program, "callers", "f"); !strings.Contains(callers, "app.py:2") {
			t.Errorf("the callers are %q", callers)
		}
		if !strings.Contains(read(t, project, "compass-out", "graph.html"), "<script") {
			t.Error("the viewer has no script")
		}
	}
}
