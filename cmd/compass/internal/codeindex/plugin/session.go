package plugin

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/compass-graph/compass/internal/base/child"
)

const (
	// DefaultTimeout bounds an outside program that is given no other limit.
	DefaultTimeout = 2 * time.Minute
	// MaxLineBytes is the size of the longest line that one may print.
	MaxLineBytes = 256 << 20
)

// A Session is a running program that reads and writes one JSON value a line.
type Session struct {
	stdin  *os.File
	stdout *io.PipeReader
	lines  *bufio.Scanner
	stop   context.CancelFunc
	done   chan struct{}
	// Line counts those that were received.
	Line int
}

// Start runs a command in a folder. Its timeout covers the whole session.
func Start(ctx context.Context, command []string, folder string, timeout time.Duration) (*Session, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	from, to := io.Pipe()
	ctx, stop := context.WithCancel(ctx)
	s := &Session{stdin: ours, stdout: from, lines: bufio.NewScanner(from), stop: stop, done: make(chan struct{})}
	s.lines.Buffer(nil, MaxLineBytes)
	// A program that prints without reading must not hold Send past the timeout.
	_ = ours.SetWriteDeadline(time.Now().Add(timeout))
	go func() {
		defer close(s.done)
		_, err := child.Run(ctx, child.Command{
			Program: command[0], Args: command[1:], Dir: folder, Stdin: theirs, Stdout: to, Timeout: timeout,
		})
		_ = theirs.Close()
		_ = to.CloseWithError(err)
	}()
	return s, nil
}

// Send writes a line. If the program is gone, Receive says why.
func (s *Session) Send(value any) { _ = json.NewEncoder(s.stdin).Encode(value) }

// SendLast writes a line and ends the input, while Receive goes on.
func (s *Session) SendLast(value any) {
	go func() {
		s.Send(value)
		_ = s.stdin.Close()
	}()
}

// Receive decodes the next line that is not blank. It returns io.EOF once the
// program has ended well.
func (s *Session) Receive(value any) error {
	for s.lines.Scan() {
		if s.Line++; len(bytes.TrimSpace(s.lines.Bytes())) > 0 {
			if err := Decode(s.lines.Bytes(), value); err != nil {
				return fmt.Errorf("line %d: %w", s.Line, err)
			}
			return nil
		}
	}
	if errors.Is(s.lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than %d MiB", s.Line+1, MaxLineBytes>>20)
	} else if s.lines.Err() != nil {
		return s.lines.Err()
	}
	return io.EOF
}

// Close ends the program.
func (s *Session) Close() {
	_ = s.stdin.Close()
	_ = s.stdout.Close()
	s.stop()
	<-s.done
}
