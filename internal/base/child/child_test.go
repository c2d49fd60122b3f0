//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

func shell(script string) Command { return Command{Program: "sh", Args: []string{"-c", script}} }

func TestEnvironmentAndStreams(t *testing.T) {
	t.Setenv("KEPT", "k")
	t.Setenv("DROPPED", "d")
	command := shell(`cat; echo "$KEPT$DROPPED$ADDED"; echo note >&2`)
	command.Stdin, command.Env, command.Unset = strings.NewReader("in "), []string{"ADDED=a"}, []string{"DROPPED"}
	output, err := Run(t.Context(), command)
	if err != nil || string(output.Stdout) != "in ka\n" || string(output.Stderr) != "note\n" {
		t.Errorf("got %q, %v", output, err)
	}
}

func TestFailures(t *testing.T) {
	_, err := Run(t.Context(), shell("echo why >&2; exit 7"))
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || exit.ExitCode() != 7 || err.Error() != "sh: exit status 7: why" {
		t.Errorf("a failing program: %v", err)
	}
	if _, err := Run(t.Context(), shell(`printf '\033[0m' >&2; echo why; exit 1`)); err == nil || err.Error() != "sh: exit status 1: why" {
		t.Errorf("with only a colour code on stderr: %q", err)
	}
	if _, err := Run(t.Context(), Command{Program: "compass-no-such-program"}); !errors.Is(err, exec.ErrNotFound) {
		t.Errorf("a missing program: %v", err)
	}
	endless := shell("yes")
	endless.MaxOutput = 1000
	if output, err := Run(t.Context(), endless); !errors.Is(err, ErrTooMuchOutput) || len(output.Stdout) != 1000 {
		t.Errorf("endless output: %d bytes, %v", len(output.Stdout), err)
	}
	slow := shell("sleep 600")
	slow.Timeout = 10 * time.Millisecond
	if _, err := Run(t.Context(), slow); !errors.Is(err, ErrTimeout) {
		t.Errorf("a slow program: %v", err)
	}
}

func TestOnlyTheEndOfStderrIsKept(t *testing.T) {
	output, err := Run(t.Context(), shell("yes | head -c 500000 >&2; echo end >&2"))
	if err != nil || len(output.Stderr) != keptStderr || !strings.HasSuffix(string(output.Stderr), "end\n") {
		t.Errorf("got %d bytes, %v", len(output.Stderr), err)
	}
}

// A grandchild holds a named pipe open, so reading it ends only when the grandchild has.
func TestChildrenAreKilled(t *testing.T) {
	scripts := map[string]string{
		"cancelled": "sleep 600 >pipe & wait",
		"left over": "exec 3>pipe; sleep 600 >/dev/null 2>&1 &",
	}
	if runtime.GOOS == "linux" {
		scripts["in another session"] = "setsid sh -c 'exec sleep 600 >pipe' & wait"
	}
	for name, script := range scripts {
		t.Run(name, func(t *testing.T) {
			command := shell(script)
			command.Dir = t.TempDir()
			if err := syscall.Mkfifo(filepath.Join(command.Dir, "pipe"), 0o600); err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			ended := make(chan error, 1)
			go func() {
				_, err := Run(ctx, command)
				ended <- err
			}()
			pipe, err := os.Open(filepath.Join(command.Dir, "pipe"))
			if err != nil {
				t.Fatal(err)
			}
			var want error
			if strings.HasSuffix(script, "wait") {
				want = context.Canceled
				cancel()
			}
			if err := <-ended; !errors.Is(err, want) {
				t.Errorf("got %v, want %v", err, want)
			}
			_, err = io.ReadAll(pipe)
			if err := errors.Join(err, pipe.Close()); err != nil {
				t.Error(err)
			}
		})
	}
}
