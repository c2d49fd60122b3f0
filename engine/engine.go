// Package engine builds the graph of a repository and publishes it.
//
// The published files are a function of the scanned files and the options
// alone: whatever was built before, they are those of a clean build. The
// package prints nothing.
package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
)

// Build brings the output folder up to date. While another build holds that
// folder, it waits. Any error is an [*Error].
func Build(ctx context.Context, options Options) (*Result, error) {
	return realHost().build(ctx, options)
}

// A host is what a build takes from the program around it, and a test replaces.
type host struct {
	languages []*lang.Language
	program   func(known state.Program) state.Program
	now       func() time.Time                   // nil is the real clock
	before    func(operation, path string) error // see publish.Request
	// generated lists folders to leave out besides the output folder.
	generated []string
	// isolated keeps a build from starting with another worktree's cache.
	isolated bool
	memory   int64      // the budget in bytes; zero is the machine's
	ran      func(*run) // if set, sees each run as it ends, failed or not
}

func realHost() host {
	state.NoteExecutable()
	return host{languages: all.Languages(), program: state.Running}
}

func (h host) build(ctx context.Context, options Options) (*Result, error) {
	s := &session{host: h}
	defer s.forget()
	return s.build(ctx, options)
}

func (s *session) build(ctx context.Context, options Options) (*Result, error) {
	if err := s.use(options); err != nil {
		return nil, err
	}
	return s.locked(ctx, s.update)
}

func isDamage(err error) bool {
	return errors.Is(err, store.ErrDamaged) || errors.Is(err, wire.ErrMalformed)
}

// rebuildWarnings says why the cache is emptied, unless it is only from another version.
func rebuildWarnings(err error) []string {
	if errors.Is(err, store.ErrOtherVersion) {
		return nil
	}
	return []string{describeDamage(err).Error() + "; rebuilding it"}
}

func describeDamage(err error) error {
	if failed, ok := errors.AsType[*Error](err); ok {
		err = failed.Err
	}
	if errors.Is(err, store.ErrDamaged) {
		return err
	}
	return fmt.Errorf("%w: %w", store.ErrDamaged, err)
}
