package engine

import (
	"context"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/watch"
	"github.com/compass-graph/compass/internal/lang/all"
)

// WatchWith is Watch with another source of events, and a Host's Before.
func WatchWith(ctx context.Context, options WatchOptions, system watch.System, before func(operation, path string) error) error {
	return host{languages: all.Languages(), program: state.Running, before: before}.watch(ctx, options, system)
}
