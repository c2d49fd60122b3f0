package engine

import (
	"context"
	"path/filepath"
	"time"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/extract"
	"github.com/compass-graph/compass/engine/internal/overlay"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/tree/gitsource"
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
	name     string          // of the state file
	stored   *gitsource.Tree // nil for the working tree
	sparse   *gitsource.Tree // the index, if it is to complete a sparse working tree
	dialects map[string]*lang.Language

	previous, next *state.State
	tree           *detect.Tree
	sources        []source // those of next.Sources that have facts
	overlay        *overlay.Overlay
	layered        *overlay.Result
	analysis       *analysis.Result
	// stale says that something read so far may change the output, and unsettled
	// that storing next would spare the following run a read.
	stale, unsettled bool
}

type source struct {
	*state.Source
	language *lang.Language
}

func newRun(h host, options Options, cache cacheFolder) *run {
	values := store.New(cache.values())
	return &run{
		host: h, options: options, cache: cache, log: newRunLog(options),
		store: values, facts: &extract.Cache{Store: values}, name: state.WorkingTree, dialects: lang.ByDialect(h.languages),
	}
}

func (r *run) run(ctx context.Context) error {
	// Whatever had to last was committed, and the next open undoes the rest.
	defer func() { _ = r.store.Close() }()
	if r.ran != nil {
		defer r.ran(r)
	}
	start := []step{{StageDetect, r.loadState}, {StageDetect, r.scan}}
	if r.options.Staged {
		done, err := r.openIndex(ctx)
		if err != nil {
			return failure(StageDetect, err)
		}
		defer done()
		start = []step{{StageDetect, r.prepareCache}, {StageDetect, r.scanStaged}}
	}
	err := r.stages(ctx, append(start,
		step{StageExtract, r.extract}, step{StageProject, r.loadProjects},
		step{StageMerge, r.checkLayers}, step{StagePublish, r.checkPublished})...)
	if err != nil {
		return err
	}
	if r.stale {
		err = r.stages(ctx,
			step{StageResolve, r.resolve}, step{StageMerge, r.mergeLayers},
			step{StageAnalysis, r.analyse}, step{StagePublish, r.publish})
	} else {
		r.reuseEverything()
		r.report()
	}
	if err != nil {
		return err
	}
	r.explainEmpty(ctx)
	if r.stale || r.unsettled {
		started := time.Now()
		err = r.saveState(ctx)
		r.log.spend(StagePublish, time.Since(started))
	}
	return err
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

func (r *run) prepareCache(context.Context) error {
	r.store.Tidy()
	if r.options.Force {
		return r.cache.empty()
	}
	return nil
}

func (r *run) loadState(ctx context.Context) error {
	if err := r.prepareCache(ctx); err != nil {
		return err
	}
	previous, err := state.Load(string(r.cache), r.name)
	if err == nil {
		r.startFrom(previous)
	}
	return err
}

func (r *run) startFrom(previous *state.State) {
	r.previous = previous
	r.next = &state.State{
		Program:    r.program(r.previous.Program),
		Extractors: extract.Versions(r.languages, r.options.Languages),
		Options:    r.options.recipe(),
	}
	if r.previous.Snapshot == nil {
		r.stale = true
	} else if r.next.Program.Digest != r.previous.Program.Digest {
		r.invalidate(StageResolve, "", "the cache was built by another version of Compass")
		r.previous.ForgetResults()
	}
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
	damaged, restamped := r.previous.Layout.Check(r.options.Out)
	r.stale, r.unsettled = r.stale || len(damaged) > 0, r.unsettled || restamped
	for _, name := range r.obsolete() {
		if _, err := disk.Stamp(filepath.Join(r.options.Out, name)); err == nil {
			r.stale = true
		}
	}
	r.checkIndex()
	return nil
}

func (r *run) reuseEverything() {
	next, previous := r.next, r.previous
	next.Resolve, next.Analysis, next.Layout = previous.Resolve, previous.Analysis, previous.Layout
	next.Nodes, next.Links = previous.Nodes, previous.Links
	r.log.count(StageResolve, 0, len(r.sources))
	r.log.count(StageMerge, 0, len(r.sources))
	r.log.count(StageAnalysis, 0, 1)
	r.log.count(StagePublish, 0, next.Layout.Pieces())
}

// saveState runs when the graph is published, so failing costs only time. Damage
// is still an error, since it calls for a new cache.
func (r *run) saveState(ctx context.Context) error {
	r.next.Retire(r.previous)
	err := r.next.Save(string(r.cache), r.name)
	if err == nil && r.stale && r.store.Overgrown() {
		var roots store.Roots
		if roots, err = state.Roots(string(r.cache), r.next.Program.Digest, r.store.Get); err == nil {
			err = r.store.Collect(ctx, roots)
		}
	}
	if isDamage(err) {
		return failure(StagePublish, err)
	}
	if err != nil && ctx.Err() == nil {
		r.log.warn("the cache could not be updated: %v", err)
	}
	return nil
}
