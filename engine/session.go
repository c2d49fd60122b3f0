package engine

import (
	"context"
	"errors"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/extract"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/tree/origin"
	"github.com/compass-graph/compass/resolve"
)

// A session holds one tree's state in memory, from one run to the next.
//
// What it holds is complete in itself: a state, the tables that it has mapped, and the
// values that it has made since. So it stays true whatever other processes do to the
// cache, and only saving needs the lock. If another process has saved first, the session
// forgets all that it holds, and starts again from that process's state. It does the same
// after any failure, so no run meets what half of another left.
type session struct {
	host
	options Options // completed
	// unhurried has a refresh give up where it would take the lock.
	unhurried bool
	held
}

// held is what a session forgets.
type held struct {
	store *store.Store
	state *state.State
	stamp disk.Stat // of the state file from which state descends
	// resolver, if set, is ahead of state.Resolve until the next save.
	resolver *resolve.Resolver
	tree     *detect.Tree // the scan that gave state.Snapshot
	index    *index.Index // of state; nil until a query needs it
	// unsaved says that state differs from its file, and parts, if set, that the index on disk lags too.
	unsaved bool
	parts   []fingerprint.Digest
	lists   lists
}

func (s *session) cache() cacheFolder { return cacheOf(s.options.Out) }

func (s *session) stateName() string {
	if s.options.Staged {
		return stagedState
	}
	return state.WorkingTree
}

// use sets the options of the next runs.
func (s *session) use(options Options) error {
	if err := options.complete(); err != nil {
		return err
	}
	if options.Root != s.options.Root || options.Out != s.options.Out {
		s.forget()
	}
	if options.recipe() != s.options.recipe() {
		s.tree = nil
	}
	s.options = options
	return nil
}

func (s *session) forget() {
	if s.store != nil {
		s.store.Close()
	}
	s.closeIndex()
	s.held = held{}
}

func (s *session) closeIndex() {
	if s.index != nil {
		_ = s.index.Close() // it only unmaps
		s.index = nil
	}
}

// restingFacts is how many bytes of facts an idle process keeps. The next edit is likely to be near the last.
const restingFacts = 8 << 20

// shrink lets go of what the next run can load again.
func (s *session) shrink() {
	s.lists = lists{}
	if s.resolver != nil {
		s.resolver.Shrink(restingFacts)
	}
	if s.store != nil {
		s.store.Shrink()
	}
	if s.index != nil {
		s.index.Shrink()
	}
}

func (s *session) newRun() *run {
	if s.store == nil {
		s.store = store.New(s.cache().values())
	}
	r := newRun(s.host, s.options, s.cache())
	r.store, r.facts = s.store, &extract.Cache{Store: s.store}
	r.resolver, r.keepsResolver, r.lists = s.resolver, true, &s.lists
	return r
}

// start gives a run the state to start from.
func (s *session) start(r *run) (err error) {
	if s.state == nil {
		// The stamp comes first: if the file is replaced in between, it only looks newer than it is.
		s.stamp = state.Stamp(string(s.cache()), s.stateName())
		if s.state, err = state.Load(string(s.cache()), s.stateName()); err != nil {
			return err
		}
	}
	r.startFrom(s.state)
	return nil
}

// take makes the outcome of a run the session's state. The run has committed, if it was stale.
func (s *session) take(r *run) {
	if r.stale {
		r.next.Retire(r.previous)
		s.resolver, s.parts = r.resolver, r.parts
	} else {
		r.next.Commit, r.next.Retired = r.previous.Commit, r.previous.Retired
	}
	s.lists.states = r.previous.Sources // no later run reads those
	s.state, s.tree, s.unsaved = r.next, r.tree, s.unsaved || r.stale || r.unsettled
}

// beginWriting is for a caller that has taken the lock. It returns false if the session
// had to forget what it held.
func (s *session) beginWriting() (kept bool) {
	disk.Sweep(s.options.Out)
	disk.Sweep(string(s.cache()))
	kept = s.state != nil && s.stamp == state.Stamp(string(s.cache()), s.stateName()) && s.store.BeginWriting()
	if !kept {
		s.forget()
		s.store = store.New(s.cache().values())
		s.store.BeginWriting()
	}
	return kept
}

func (s *session) endWriting() {
	if s.store != nil {
		s.store.EndWriting()
	}
}

// locked does a run's work under the lock, and again from an empty cache if this one proves damaged.
func (s *session) locked(ctx context.Context, work func(context.Context, *run) error) (*Result, error) {
	unlock, err := s.cache().lock(ctx, s.options.Notice)
	if err != nil {
		return nil, failure(StagePublish, err)
	}
	defer unlock()

	first, err := s.attempt(ctx, s.options.Force, work)
	result := first.log.finish()
	if isDamage(err) && !s.options.Force {
		var second *run
		warnings := rebuildWarnings(err)
		second, err = s.attempt(ctx, true, work)
		result = second.log.finish()
		result.Warnings = append(warnings, result.Warnings...)
		result.Receipt.Published = result.Receipt.Published || first.log.result.Receipt.Published
	}
	if err == nil && s.options.Verify {
		result.Differences, err = s.verify(ctx, s.options)
	}
	if err != nil {
		return nil, err
	}
	if err := origin.Record(s.options.Out, s.options.Root); err != nil {
		result.Warnings = append(result.Warnings, "the root could not be recorded for queries: "+err.Error())
	}
	return result, nil
}

func (s *session) attempt(ctx context.Context, fresh bool, work func(context.Context, *run) error) (r *run, err error) {
	if fresh {
		s.forget()
		err = failure(StageDetect, s.cache().empty())
	}
	var donor publish.Donor
	adopted := false
	if !fresh {
		donor, adopted = s.adoptSibling(s.options)
	}
	s.beginWriting()
	defer s.endWriting()
	r = s.newRun()
	r.options.Force, r.donor = fresh, donor
	if adopted {
		r.log.explain(StageDetect, "", "the cache starts as a copy of another worktree's")
	}
	if err == nil {
		err = work(ctx, r)
	}
	if s.ran != nil {
		s.ran(r)
	}
	if err != nil {
		if !isDamage(err) {
			s.keepFinishedWork(r, err)
		}
		s.forget()
	}
	return r, err
}

// keepFinishedWork spares the next run what a failed one has parsed and, after an
// interrupt, what it has resolved. A failure here costs only that.
func (s *session) keepFinishedWork(r *run, failed error) {
	if s.store.Flush() != nil || !errors.Is(failed, resolve.ErrUnfinished) {
		return
	}
	resolved, err := r.resolver.State()
	if err != nil || s.store.Flush() != nil {
		return
	}
	r.next.Commit, r.next.Layers = state.Commit{Resolve: resolved}, r.previous.Layers
	r.next.Lags, r.next.Unfinished = true, true
	r.next.Retire(r.previous)
	_ = r.next.Save(string(s.cache()), s.stateName())
}

// save writes what the session is ahead by: the values, the index, and last the state that
// names them. The caller holds the lock. Failing to write the last two costs only time.
func (s *session) save(ctx context.Context, log *runLog) (err error) {
	if !s.unsaved {
		return nil
	}
	if s.parts != nil {
		if s.state.Resolve, err = s.resolver.State(); err != nil {
			return err
		}
	}
	if err := s.store.Commit(); err != nil {
		return err
	}
	if s.parts != nil {
		parts := s.indexParts()
		err := index.Write(ctx, string(s.cache()), parts, s.options.Force)
		if isDamage(err) {
			return err
		}
		if log.warnOf(ctx, "the query index", err); err == nil {
			s.state.Generation = parts.Generation()
		}
		s.closeIndex()
	}
	err = s.state.Save(string(s.cache()), s.stateName())
	if log.warnOf(ctx, "the cache", err); err != nil {
		s.stamp = disk.Stat{Size: -1} // no file has it, so nothing more is built on this state
		return nil
	}
	s.stamp, s.unsaved, s.parts = state.Stamp(string(s.cache()), s.stateName()), false, nil
	return nil
}

func (s *session) indexParts() index.Parts {
	return index.Parts{Digests: s.parts, Blob: s.store.Get, Workers: s.options.MaxWorkers}
}

// collect drops what no state file reaches, if it is time to.
func collect(ctx context.Context, values *store.Store, cache cacheFolder, program state.Program, maxTables int) error {
	if !values.Overgrown(maxTables) {
		return nil
	}
	roots, err := state.Roots(string(cache), program.Digest, values.Get)
	if err != nil {
		return err
	}
	return values.Collect(ctx, roots)
}
