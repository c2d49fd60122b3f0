// Package child runs another program within limits: a timeout, and a bound on what is kept of its
// output. When Run returns, the program is gone, and so is every process that it started, except
// one that has made itself a daemon.
package child

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// The ways in which a program passes its limits. A program that is not installed gives
// exec.ErrNotFound, and one that fails gives an *exec.ExitError.
var (
	ErrTimeout       = errors.New("timed out")
	ErrTooMuchOutput = errors.New("printed too much")
)

const (
	defaultMaxOutput = 256 << 20
	keptStderr       = 64 << 10
	quotedLines      = 20
	// pipeDelay is how long a process that outlives the program may hold its output open.
	pipeDelay = time.Second
)

// A Command is a program and its limits. No shell reads the arguments.
type Command struct {
	Program string
	Args    []string
	Dir     string
	Env     []string // NAME=VALUE, over the inherited environment
	Unset   []string // names that are not inherited
	Stdin   io.Reader
	// Stdout, if set, gets the output as it comes. None is kept, so MaxOutput doesn't apply.
	Stdout io.Writer

	Timeout   time.Duration // zero leaves it to the context
	MaxOutput int           // of stdout, past which the program is killed; zero is 256 MiB
}

// Output is what a program printed, also when it failed.
type Output struct {
	Stdout []byte
	Stderr []byte // the last 64 KiB
}

// Run runs a command to its end. An error names the program and quotes its last words.
func Run(ctx context.Context, c Command) (Output, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if c.Timeout > 0 {
		timer := time.AfterFunc(c.Timeout, func() { stop(fmt.Errorf("%w after %s", ErrTimeout, c.Timeout)) })
		defer timer.Stop()
	}
	if c.MaxOutput == 0 {
		c.MaxOutput = defaultMaxOutput
	}
	stdout := &head{limit: c.MaxOutput, full: func() {
		stop(fmt.Errorf("%w: more than %d bytes", ErrTooMuchOutput, c.MaxOutput))
	}}
	stderr := &tail{limit: keptStderr}

	command := exec.CommandContext(ctx, c.Program, c.Args...)
	command.Dir, command.Stdin, command.Stdout, command.Stderr = c.Dir, c.Stdin, stdout, stderr
	if c.Stdout != nil {
		command.Stdout = c.Stdout
	}
	command.Env = append(without(command.Environ(), c.Unset), c.Env...)
	command.WaitDelay = pipeDelay
	err := runFamily(command)
	if errors.Is(err, exec.ErrWaitDelay) {
		err = nil // the program itself succeeded
	}
	if (err != nil || stdout.overflowed) && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	output := Output{Stdout: stdout.data, Stderr: stderr.bytes()}
	if err != nil {
		return output, fmt.Errorf("%s: %w%s", filepath.Base(c.Program), err, output.lastWords(err))
	}
	return output, nil
}

var colours = lazy.Regexp("\x1b\\[[0-9;]*m")

// Plain is what a program printed, without the space around it and without colour codes, which Maven prints even into a pipe.
func Plain(printed []byte) string {
	return strings.TrimSpace(string(colours().ReplaceAll(printed, nil)))
}

// lastWords is the end of stderr, or of stdout, where Maven and MSBuild report their errors.
func (o Output) lastWords(err error) string {
	text := Plain(o.Stderr)
	if text == "" && !errors.Is(err, ErrTooMuchOutput) {
		text = Plain(o.Stdout[max(0, len(o.Stdout)-keptStderr):])
	}
	if text == "" {
		return ""
	}
	lines := strings.Split(strings.ToValidUTF8(text, "?"), "\n")
	if len(lines) == 1 {
		return ": " + lines[0]
	}
	return "\n  " + strings.Join(lines[max(0, len(lines)-quotedLines):], "\n  ")
}

func without(environment, names []string) []string {
	return slices.DeleteFunc(environment, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.ContainsFunc(names, func(unset string) bool {
			// Windows ignores the case of a variable's name.
			return name == unset || os.PathSeparator == '\\' && strings.EqualFold(name, unset)
		})
	})
}
