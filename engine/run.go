package engine

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/extract"
	"github.com/compass-graph/compass/engine/internal/overlay"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/tree/gitsource"
	"github.com/compass-graph/compass/resolve"
)

// A run takes one tree from its previous state to the next. Each stage fills in
// its part of next, and changes nothing that is on disk until the last.
type run struct {
	host
	options  Options
	cache    cacheFolder
	log      *runLog
	store    *store.Store
	facts    *extract.Cache
	name     string          // of the state file, for a comparison
	stored   *gitsource.Tree // nil for the working tree
	sparse   *gitsource.Tree // the index, if it is to complete a sparse working tree
	dialects map[string]*lang.Language
	// publishes says that the receipt is about the published files, and not the last commit.
	publishes bool
	donor     publish.Donor
	// resolver is kept in place of next.Resolve, if keepsResolver is set.
	resolver      *resolve.Resolver
	keepsResolver bool
	lists         *lists

	previous, next *state.State
	tree           *detect.Tree
	revisited      bool             // tree comes from events, and not from a scan
	published      *detect.Snapshot // what the receipt compares with
	sources        []source         // those of next.Sources that have facts
	overlay        *overlay.Overlay
	layered        *overlay.Result
	parts          []fingerprint.Digest // the fragments, with that of the shared records last
	analysis       *analysis.Result
	// stale says that something read so far may change the output, and unsettled
	// that storing next would spare the following run a read.
	stale, unsettled bool
}

// lists are a run's lists of all the sources. A session hands them from one run to the next,
// since making them anew would cost an edit more than filling them does.
type lists struct {
	results  []*state.Source
	states   []state.Source // not those of the state that the run starts from
	sources  []source
	resolved []resolve.Source
	merged   []model.Source
}

// sized gives a list a length, and returns it. Its items are left over from its last use.
func sized[T any](list *[]T, length int) []T {
	*list = slices.Grow((*list)[:0], length)[:length]
	return *list
}

type source struct {
	*state.Source
	language *lang.Language
}

func newRun(h host, options Options, cache cacheFolder) *run {
	values := store.New(cache.values())
	return &run{
		host: h, options: options, cache: cache, log: newRunLog(options), lists: new(lists),
		store: values, facts: &extract.Cache{Store: values}, dialects: lang.ByDialect(h.languages),
	}
}

// readInputs takes a run from its scan to knowing whether anything is stale.
func (r *run) readInputs(ctx context.Context) error {
	return r.stages(ctx, step{StageExtract, r.extract}, step{StageProject, r.loadProjects}, step{StageMerge, r.checkLayers})
}

// commit brings the fragments up to date, which is all that a query needs.
func (r *run) commit(ctx context.Context) error {
	return r.stages(ctx, step{StageResolve, r.resolve}, step{StageMerge, r.mergeLayers}, step{StageMerge, r.mergeShared})
}

type step struct {
	stage Stage
	run   func(context.Context) error
}

func (r *run) stages(ctx context.Context, steps ...step) error {
	for _, s := range steps {
		started := time.Now()
		err := ctx.Err()
		if err == nil {
			err = s.run(ctx)
		}
		if err != nil {
			return failure(s.stage, err)
		}
		r.log.spend(s.stage, time.Since(started))
	}
	return nil
}

func (r *run) startFrom(previous *state.State) {
	r.previous = previous
	r.next = &state.State{
		Program:    r.program(r.previous.Program),
		Extractors: extract.Versions(r.languages, r.options.Languages),
		Options:    r.options.recipe(),
	}
	r.stale = r.stale || r.previous.Snapshot == nil || r.previous.Unfinished
	if r.previous.Snapshot != nil && r.next.Program.Digest != r.previous.Program.Digest {
		r.invalidate(StageResolve, "", "the cache was built by another version of Compass")
		r.previous.ForgetResults()
	}
	r.next.Publication = r.previous.Publication
	for _, name := range changedOptions(r.previous.Options, r.next.Options) {
		r.invalidate(StagePublish, "", "the option "+name+" changed")
	}
	r.unsettled = r.next.Program != r.previous.Program || r.next.Extractors != r.previous.Extractors
}

// invalidate records why the output may have to change.
func (r *run) invalidate(stage Stage, subject, cause string) {
	r.stale = true
	r.log.explain(stage, subject, cause)
}

func (r *run) checkPublished(context.Context) error {
	layout := &r.next.Layout
	damaged, restamped := layout.Check(r.options.Out)
	r.stale, r.unsettled = r.stale || len(damaged) > 0, r.unsettled || restamped
	for _, name := range r.obsolete() {
		if _, err := disk.Stamp(filepath.Join(r.options.Out, name)); err == nil {
			r.stale = true
		}
	}
	switch {
	case r.stale:
	case r.previous.Lags:
		r.invalidate(StagePublish, "", "the published files lag behind the last refresh")
	case !layout.Has(graphdoc.GraphName) || !index.IsCurrent(string(r.cache), layout.Digest(graphdoc.GraphName).String()):
		r.invalidate(StagePublish, "", "the query index is missing or was changed")
	}
	return nil
}

func (r *run) reuseEverything() {
	r.next.Commit = r.previous.Commit
	r.log.count(StageResolve, 0, len(r.sources))
	r.log.count(StageMerge, 0, len(r.sources))
	r.log.count(StageAnalysis, 0, 1)
	r.log.count(StagePublish, 0, r.next.Layout.Pieces())
}
