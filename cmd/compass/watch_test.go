//go:build unix

package main

import (
	"bufio"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// A watchProcess is `compass watch` in a project of its own.
type watchProcess struct {
	t       *testing.T
	root    string
	command *exec.Cmd
	lines   chan string // of both streams, in order
}

func startWatch(t *testing.T, flags ...string) *watchProcess {
	t.Parallel()
	p := &watchProcess{t: t, root: filepath.Join(t.TempDir(), "project"), lines: make(chan string, 100)}
	p.write("app.py", "def main(): pass\n")
	p.write("broken.go", "package broken\n\nfunc (")
	output, input, err := os.Pipe()
	p.must(err)
	p.command = exec.Command("compass", append([]string{"watch", "--debounce=20ms"}, flags...)...)
	p.command.Dir, p.command.Stdout, p.command.Stderr = p.root, input, input
	p.must(errors.Join(p.command.Start(), input.Close()))
	t.Cleanup(func() {
		_, _, _ = p.command.Process.Kill(), p.command.Wait(), output.Close() // it may have ended already
	})
	go func() {
		defer close(p.lines)
		for lines := bufio.NewScanner(output); lines.Scan(); {
			p.lines <- lines.Text()
		}
	}()
	return p
}

func (p *watchProcess) must(err error) {
	p.t.Helper()
	if err != nil {
		p.t.Fatal(err)
	}
}

// write saves a file in one step, so that one build follows.
func (p *watchProcess) write(name, text string) {
	path, draft := filepath.Join(p.root, name), filepath.Join(p.root, "..", "draft")
	p.must(os.MkdirAll(filepath.Dir(path), 0o777))
	p.must(os.WriteFile(draft, []byte(text), 0o666))
	p.must(os.Rename(draft, path))
}

// expect fails unless a line matches want before any that doesn't match tolerated.
func (p *watchProcess) expect(want string, tolerated ...string) {
	p.t.Helper()
	skip := regexp.MustCompile(strings.Join(append(tolerated, "^compass: waiting for"), "|"))
	for timeout := time.After(2 * time.Minute); ; {
		select {
		case line, open := <-p.lines:
			if regexp.MustCompile(want).MatchString(line) {
				return
			} else if !open || !skip.MatchString(line) {
				p.t.Fatalf("got the line %q, want %s", line, want)
			}
		case <-timeout:
			p.t.Fatalf("no line matches %s", want)
		}
	}
}

// run runs another command in the project.
func (p *watchProcess) run(want string, arguments ...string) {
	p.t.Helper()
	command := exec.Command("compass", arguments...)
	command.Dir = p.root
	if output, err := command.CombinedOutput(); err != nil || !regexp.MustCompile(want).Match(output) {
		p.t.Fatalf("compass %s: %v, and its output doesn't match %s:\n%s", arguments, err, want, output)
	}
}

func (p *watchProcess) stop(signal syscall.Signal) {
	p.t.Helper()
	p.must(p.command.Process.Signal(signal))
	p.must(p.command.Wait())
	for line := range p.lines {
		p.t.Errorf("an extra line: %s", line)
	}
}

func TestWatchPrintsALineARebuild(t *testing.T) {
	p := startWatch(t)
	p.expect(`^Updated compass-out: .* from 2 files \(2 added\); \d+ diagnostics?$`, `^broken.go:3: `)
	p.write("app.py", "def main(): helper()\ndef helper(): pass\n")
	p.expect(`^Updated compass-out: .*\(1 changed\); \d+ diagnostic`) // which are not shown again
	p.run("current and whole", "status")
	p.run("app.py", "callers", "helper")
	p.run("is up to date.*\nVerified", "update", "--verify")
	p.stop(syscall.SIGINT)
}

func TestWatchRereadsTheConfig(t *testing.T) {
	p := startWatch(t, "--json", "--resolution=2", "--exclude=broken.go", "--force", "--verify")
	p.expect(`^\{"files":\{"total":1,.*"published":true`)
	p.expect(`^Verified`)
	const complaint = `^compass: .*config.toml:1: unknown key "typo"$`
	p.write(".compass/config.toml", "typo = 1\n")
	p.expect(complaint)
	p.write(".compass/config.toml", "resolution = 3.0\nno_viz = true\n")
	p.expect(`^\{"files":.*"extract":\{"computed":0,.*"published":true`, complaint)
	p.expect(`^Verified`)
	manifest, err := os.ReadFile(filepath.Join(p.root, "compass-out", "manifest.json"))
	p.must(err)
	if !regexp.MustCompile(`"no_viz": true,\s+"resolution": 2,`).Match(manifest) {
		t.Errorf("the options are not the file's under the flags':\n%s", manifest)
	}
	p.stop(syscall.SIGTERM)
}

func TestWatchOutlivesItsWorkingFolder(t *testing.T) {
	p := startWatch(t, "--poll=20ms", "--out=../graph", "--exclude=broken.go")
	p.expect(`^Updated .*graph: `)
	const complaint = `^compass: .*no such file or directory`
	p.must(os.RemoveAll(p.root))
	p.expect(complaint, `^Updated`)
	p.write("new.py", "def new(): pass\n")
	p.expect(`^Updated .* from 1 file \(1 added`, complaint, `from 0 files`)

	// Whatever a kill leaves, update repairs.
	p.write("new.py", "def newer(): pass\n")
	p.must(p.command.Process.Kill())
	p.run("Verified", "update", "--out=../graph", "--verify")
}
