package engine

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/model"
)

// Refresh brings what queries read up to date, and leaves the published files as they are,
// unless there are none. After a small change it waits for no other process. Any error is an
// [*Error]. The caller closes the view's index. It is for Compass's own commands.
func Refresh(ctx context.Context, options Options) (*model.View, *Result, error) {
	return realHost().refresh(ctx, options)
}

func (h host) refresh(ctx context.Context, options Options) (*model.View, *Result, error) {
	s := &session{host: h}
	defer s.forget()
	if err := s.use(options); err != nil {
		return nil, nil, err
	}
	view, result, err := s.refresh(ctx, nil)
	if err == nil {
		log := newRunLog(s.options)
		s.saveIfFree(ctx, log, func() error { return collect(ctx, s.store, s.cache(), s.state.Program, store.Hurried) })
		result.Warnings = append(result.Warnings, log.result.Warnings...)
	}
	return view, result, err
}

// Committed returns the graph as the last refresh left it, if that is ahead of the
// graph.json with this digest. Otherwise it returns nil. It is for Compass's own commands.
func Committed(out, published string, options graphdoc.Options) *model.View {
	cache := string(cacheOf(out))
	s, err := state.Load(cache, state.WorkingTree)
	if err != nil || !s.Lags || !s.Layout.Has(graphdoc.GraphName) || s.Layout.Digest(graphdoc.GraphName).String() != published {
		return nil
	}
	x, err := index.Open(cache, s.Generation)
	if err != nil {
		return nil
	}
	return viewOf(s, x, options)
}

func viewOf(s *state.State, x *index.Index, options graphdoc.Options) *model.View {
	snapshot := s.Snapshot
	unparsed := func() (files []model.UnparsedFile) {
		for i := range snapshot.Files {
			if file := &snapshot.Files[i]; !file.Class.Has(detect.Source) || file.Skip != detect.NotSkipped {
				files = append(files, model.UnparsedFile{Path: file.Path, IsSource: file.Class.Has(detect.Source)})
			}
		}
		return files
	}
	return &model.View{Index: x, Options: options, Languages: s.Languages, Unparsed: unparsed, Built: func(path string, content fingerprint.Digest) bool {
		at, found := snapshot.Find(path)
		return found && snapshot.Files[at].Digest == content
	}}
}

// errNeedsLock stops a refresh that has too much to do in memory. Under the lock, values
// go to disk as they come, and another process's work is used and not done again.
var errNeedsLock = errors.New("the refresh needs the lock")

// maxUnlockedReads is how many files a refresh reads without the lock.
const maxUnlockedReads = 256

// A dirtySet says that nothing in the scanned folders has changed but these slash paths.
type dirtySet struct{ paths []string }

// refresh commits the working tree. Without a dirtySet it scans.
func (s *session) refresh(ctx context.Context, dirty *dirtySet) (*model.View, *Result, error) {
	r := s.newRun()
	err := s.refreshUnlocked(ctx, r, dirty)
	if s.ran != nil {
		s.ran(r)
	}
	result := r.log.finish()
	if err != nil && !errors.Is(err, errNeedsLock) {
		s.forget()
	}
	// What looks like damage may be another process's collection.
	if !s.unhurried && (errors.Is(err, errNeedsLock) || isDamage(err)) {
		result, err = s.locked(ctx, s.refreshLocked)
	}
	if err != nil {
		return nil, nil, err
	}
	return viewOf(s.state, s.index.Share(), s.options.recorded()), result, nil
}

// refreshUnlocked changes nothing on disk. If it needs the lock, what the session holds is still sound.
func (s *session) refreshUnlocked(ctx context.Context, r *run, dirty *dirtySet) error {
	if info, err := os.Lstat(string(s.cache())); err != nil || !info.IsDir() {
		return errNeedsLock
	}
	if err := s.start(r); err != nil {
		return failure(StageDetect, err)
	}
	if !s.hasPublished() || r.previous.Unfinished || r.next.Program.Digest != r.previous.Program.Digest {
		return errNeedsLock
	}
	if s.index != nil && !s.index.IsUntouched() {
		s.closeIndex()
	}
	base := s.index
	if base == nil {
		var err error
		if base, err = index.Load(string(s.cache())); err != nil {
			return errNeedsLock
		}
		defer func() { _ = base.Close() }()
	}

	scan := r.scan
	if dirty != nil && s.tree != nil {
		scan = func(ctx context.Context) error { return r.revisit(ctx, s.tree, dirty.paths) }
	}
	if err := r.stages(ctx, step{StageDetect, scan}); err != nil {
		return err
	}
	if len(r.tree.Pending()) > maxUnlockedReads {
		return errNeedsLock
	}
	if err := s.commitChanges(ctx, r, s.index != nil || s.parts == nil && base.IsNamed(s.state.Generation)); err != nil {
		return err
	}
	err := s.openIndex(ctx, base, r.stale)
	if errors.Is(err, index.ErrTooMany) {
		return errNeedsLock
	}
	return err
}

func (s *session) refreshLocked(ctx context.Context, r *run) error {
	if err := s.start(r); err != nil {
		return failure(StageDetect, err)
	}
	if s.hasPublished() {
		if err := r.stages(ctx, step{StageDetect, r.scan}); err != nil {
			return err
		}
		if err := s.commitChanges(ctx, r, s.isIndexed()); err != nil {
			return err
		}
		if err := cmp.Or(s.save(ctx, r.log), ctx.Err()); err != nil {
			return failure(StageMerge, err)
		}
	} else if err := s.update(ctx, r); err != nil {
		return err
	}
	s.closeIndex()
	x, err := index.Open(string(s.cache()), s.state.Generation)
	if err != nil && r.parts != nil { // it could not be written, which has given a warning
		x, err = index.Empty().With(ctx, index.Parts{Digests: r.parts, Blob: s.store.Get, Workers: s.options.MaxWorkers})
	}
	s.index = x
	return failure(StageMerge, err)
}

// isIndexed reports whether the index on disk is whole, and that of the session's state.
func (s *session) isIndexed() bool {
	x, err := index.Open(string(s.cache()), s.state.Generation)
	return err == nil && x.Close() == nil
}

func (s *session) hasPublished() bool {
	_, err := disk.Stamp(filepath.Join(s.options.Out, graphdoc.ManifestName))
	return err == nil && s.state.Layout.Has(graphdoc.ManifestName)
}

// commitChanges takes a run from its scan to the session's next state. Where the
// index is not that of the previous state, it commits even if nothing has changed.
func (s *session) commitChanges(ctx context.Context, r *run, indexed bool) error {
	if err := r.readInputs(ctx); err != nil {
		return err
	}
	r.next.Lags = r.previous.Lags || r.stale
	if r.stale = r.stale || !indexed; r.stale {
		if err := r.commit(ctx); err != nil {
			return err
		}
	}
	s.take(r)
	return nil
}

// openIndex gives the session the index of its state, from one that lacks at most the last commits.
func (s *session) openIndex(ctx context.Context, base *index.Index, committed bool) (err error) {
	var x *index.Index
	if committed {
		x, err = base.With(ctx, s.indexParts())
	} else {
		x = base.Share()
	}
	s.closeIndex()
	s.index = x
	return failure(StageMerge, err)
}

// saveIfFree saves, and then calls tidy, unless another process holds the lock or has
// saved first. Nothing is lost by that: the next run finds the same changes.
func (s *session) saveIfFree(ctx context.Context, log *runLog, tidy func() error) (saved bool) {
	if !s.unsaved {
		return true
	}
	unlock, ok := s.cache().tryLock()
	if !ok {
		return false
	}
	defer unlock()
	defer s.endWriting()
	if !s.beginWriting() {
		return false
	}
	err := s.save(ctx, log)
	if err != nil {
		s.forget()
	} else {
		err = tidy()
	}
	if isDamage(err) {
		s.forget()
		log.warn("%v; it will be rebuilt", describeDamage(err))
		err = s.cache().empty()
	}
	log.warnOf(ctx, "the cache", err)
	return true
}
