package engine

import (
	"context"
	"time"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
)

// A Host replaces parts of the program for a test. Zero fields are the real parts.
type Host struct {
	Languages []*lang.Language
	Release   string
	Memory    int64
	Now       func() time.Time
	Before    func(operation, path string) error
}

func (h Host) Build(ctx context.Context, options Options) (*Result, error) {
	return h.inner().build(ctx, options)
}

// NewResident is the package's, with another source of events. It rests only when told to.
func (h Host) NewResident(system watch.System) *Resident {
	r := h.inner().newResident(func() {}, system)
	r.restAfter = time.Hour
	return r
}

// Rest does now what a Resident does when calls pause.
func (r *Resident) Rest() { r.rest() }

// Scanned reports whether the last refresh walked the whole tree.
func (r *Resident) Scanned() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.scanned
}

func (h Host) inner() host {
	inner := host{languages: h.Languages, program: state.Running, now: h.Now, before: h.Before, memory: h.Memory}
	if h.Languages == nil {
		inner.languages = all.Languages()
	}
	if h.Release != "" {
		inner.program = func(state.Program) state.Program { return state.Program{Digest: fingerprint.Of([]byte(h.Release))} }
	}
	return inner
}
