package engine

import (
	"context"
	"sync"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// startIndex adds to the query index while the artifacts are written. finish
// waits for that, and makes it the index of what was published, if anything
// was. A query can do without it, so a failure is only a warning.
func (r *run) startIndex(ctx context.Context, g *model.Graph) (finish func(*publish.Outcome)) {
	prepare := sync.OnceValues(func() (*index.Draft, error) {
		return index.Prepare(ctx, string(r.cache), g, r.options.MaxWorkers, r.options.Force)
	})
	go func() { _, _ = prepare() }() // finish gets its results
	return func(outcome *publish.Outcome) {
		draft, err := prepare()
		if outcome == nil {
			return
		}
		if err == nil {
			err = draft.Commit(outcome.Layout.Digest(graphdoc.GraphName).String())
		}
		if err != nil {
			r.log.warn("the query index could not be updated: %v", err)
		}
	}
}

// checkIndex has a lost index made again from the cache, for a tenth of what a
// query would pay to make it from graph.json.
func (r *run) checkIndex() {
	layout := &r.previous.Layout
	if !r.stale && layout.Has(graphdoc.GraphName) && !index.IsCurrent(string(r.cache), layout.Digest(graphdoc.GraphName).String()) {
		r.invalidate(StagePublish, "", "the query index is missing or was changed")
	}
}
