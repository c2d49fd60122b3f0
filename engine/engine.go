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
	"path/filepath"
	"time"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/wire"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/tree/origin"
)

// Build brings the output folder up to date. While another build holds that
// folder, it waits. Any error is an [*Error].
func Build(ctx context.Context, options Options) (*Result, error) {
	return host{languages: all.Languages(), program: state.Running}.build(ctx, options)
}

// A host is what a build takes from the program around it, and a test replaces.
type host struct {
	languages []*lang.Language
	program   func(known state.Program) state.Program
	now       func() time.Time                   // nil is the real clock
	before    func(operation, path string) error // see publish.Request
	// generated lists folders to leave out besides the output folder.
	generated []string
	ran       func(*run) // if set, sees each run as it ends, failed or not
}

func (h host) build(ctx context.Context, options Options) (*Result, error) {
	if err := options.complete(); err != nil {
		return nil, err
	}
	cache := cacheFolder(filepath.Join(options.Out, "cache"))
	unlock, err := cache.lock(ctx, options.Notice)
	if err != nil {
		return nil, failure(StagePublish, err)
	}
	defer unlock()
	disk.Sweep(options.Out)
	disk.Sweep(string(cache))

	result, err := h.buildLocked(ctx, options, cache)
	if err == nil && options.Verify {
		result.Differences, err = h.verify(ctx, options)
	}
	if err != nil {
		return nil, err
	}
	if err := origin.Record(options.Out, options.Root); err != nil {
		result.Warnings = append(result.Warnings, "the root could not be recorded for queries: "+err.Error())
	}
	return result, nil
}

// buildLocked starts again from an empty cache if this one proves damaged.
func (h host) buildLocked(ctx context.Context, options Options, cache cacheFolder) (*Result, error) {
	first := newRun(h, options, cache)
	err := first.run(ctx)
	if options.Force || !isDamage(err) {
		return first.log.finish(), err
	}
	options.Force = true
	second := newRun(h, options, cache)
	second.log.warn("%v; rebuilding it", describeDamage(err))
	second.log.result.Receipt.Published = first.log.result.Receipt.Published
	err = second.run(ctx)
	return second.log.finish(), err
}

func isDamage(err error) bool {
	return errors.Is(err, store.ErrDamaged) || errors.Is(err, wire.ErrMalformed)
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
