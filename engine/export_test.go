package engine

import (
	"context"
	"time"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
)

// A Host replaces parts of the program for a test. Zero fields are the real parts.
type Host struct {
	Languages []*lang.Language
	Release   string
	Now       func() time.Time
	Before    func(operation, path string) error
}

func (h Host) Build(ctx context.Context, options Options) (*Result, error) {
	inner := host{languages: h.Languages, program: state.Running, now: h.Now, before: h.Before}
	if h.Languages == nil {
		inner.languages = all.Languages()
	}
	if h.Release != "" {
		inner.program = func(state.Program) state.Program { return state.Program{Digest: fingerprint.Of([]byte(h.Release))} }
	}
	return inner.build(ctx, options)
}
