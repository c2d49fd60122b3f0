package engine

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/extract"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/tree/parse"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

func (r *run) scan(ctx context.Context) (err error) {
	r.tree, err = detect.Begin(ctx, detect.Options{
		Root:           r.options.Root,
		Exclude:        r.options.Exclude,
		NoGitignore:    r.options.NoGitignore,
		MaxSourceBytes: r.options.MaxSourceBytes,
		Associations:   r.options.Languages,
		IsManifest:     lang.ManifestsOf(r.languages),
	}, rescan.Request{
		Stored:    r.stored,
		Sparse:    r.sparse,
		Generated: append([]string{r.options.Out, filepath.Join(r.options.Root, DefaultOut)}, r.generated...),
		Explain:   r.options.Explain,
		Now:       r.now,
	}, r.previous.Snapshot)
	if err == nil {
		r.reportScan()
	}
	return err
}

// revisit is scan where nothing but some paths has changed since an earlier one.
func (r *run) revisit(ctx context.Context, earlier *detect.Tree, paths []string) error {
	if r.tree = earlier.Revisit(paths, r.previous.Snapshot); r.tree == nil {
		return r.scan(ctx)
	}
	r.revisited = true
	r.reportScan()
	return nil
}

func (r *run) reportScan() {
	for _, note := range r.tree.Warnings {
		r.log.warn("%v", note)
	}
	for _, note := range r.tree.LeftOut {
		r.log.explain(StageDetect, note.Path, "left out: "+note.Message)
	}
}

// languageOf returns what reads a file that has a Language.
func (r *run) languageOf(file *detect.File) *lang.Language { return r.dialects[file.Language.Dialect] }

// extract reads the files that the stat cache can't vouch for, and parses each
// while its bytes are at hand. Large files go first, so that none is left to
// one worker at the end.
func (r *run) extract(ctx context.Context) error {
	files := r.tree.Files
	results, toRead := r.carrySources()
	slices.SortFunc(toRead, func(a, b int) int { return cmp.Compare(files[b].Size(), files[a].Size()) })
	r.log.begin(StageExtract, len(toRead))

	if len(toRead) == 1 && files[toRead[0]].Language != nil {
		go r.languageOf(&files[toRead[0]]).Rules.Prelude() // resolve will want it, and a core is idle
	}

	if len(toRead) > 1 {
		r.facts.Admit(r.budget().parsing)
	}
	group, ctx := errgroup.WithContext(ctx)
	var taken atomic.Int64
	for range min(r.options.MaxWorkers, len(toRead)) {
		group.Go(func() (err error) {
			for at := int(taken.Add(1)) - 1; at < len(toRead) && ctx.Err() == nil; at = int(taken.Add(1)) - 1 {
				if results[toRead[at]], err = r.extractFile(ctx, toRead[at], results[toRead[at]]); err != nil {
					return err
				}
				r.log.step()
			}
			return ctx.Err()
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}

	r.next.Sources, r.sources = sized(&r.lists.states, len(files))[:0], sized(&r.lists.sources, len(files))[:0]
	before := state.Cursor(r.previous.Sources)
	for i, result := range results {
		if result == nil {
			continue
		}
		r.stale = r.stale || result != before.Seek(result.Path)
		r.next.Sources = append(r.next.Sources, *result)
		if !result.Binary {
			r.sources = append(r.sources, source{&r.next.Sources[len(r.next.Sources)-1], r.languageOf(&files[i])})
		}
	}
	r.finishScan(len(toRead))
	r.log.count(StageExtract, r.facts.Parsed(), len(r.sources))
	return nil
}

// carrySources returns the previous result of each source of the tree, by its
// index there, and the files that must be read to know whether it still holds.
func (r *run) carrySources() (results []*state.Source, toRead []int) {
	results, toRead = sized(&r.lists.results, len(r.tree.Files)), slices.Clone(r.tree.Pending())
	clear(results)
	before, sameExtractors := state.Cursor(r.previous.Sources), r.next.Extractors == r.previous.Extractors
	for i := range r.tree.Files {
		file := &r.tree.Files[i]
		if file.Language == nil || !file.HasContent() {
			continue
		}
		old := before.Seek(file.Path)
		if results[i] = old; old == nil || !sameExtractors && old.Facts != extract.Key(r.languageOf(file), file) {
			toRead = append(toRead, i)
		}
	}
	slices.Sort(toRead)
	return results, slices.Compact(toRead)
}

// extractFile returns old itself if that still holds, and nil for what is no source.
func (r *run) extractFile(ctx context.Context, index int, old *state.Source) (*state.Source, error) {
	file := &r.tree.Files[index]
	data, err := r.tree.Read(index)
	if err != nil {
		return nil, &Error{StageDetect, file.Path, withoutPath(err)}
	}
	if file.Language == nil || !file.HasContent() {
		return nil, nil
	}
	result := state.Source{Path: file.Path}
	key := extract.Key(r.languageOf(file), file)
	if old != nil && old.Facts == key {
		return old, nil
	}
	diagnostics, parsed, err := r.facts.Ensure(ctx, key, r.languageOf(file), file, data)
	switch {
	case errors.Is(err, parse.ErrBinary):
		return &state.Source{Path: file.Path, Facts: key, Binary: true}, nil
	case err != nil:
		return nil, err
	case old != nil:
		result = *old // resolve may find that its fragment still holds
	}
	if parsed {
		r.log.explain(StageExtract, file.Path, r.whyParsed(file))
	}
	result.Facts, result.Binary, result.Syntax = key, false, diagnostics
	return &result, nil
}

func (r *run) whyParsed(file *detect.File) string {
	at, known := r.previous.Snapshot.Find(file.Path)
	switch {
	case !known:
		return "its content is new"
	case r.previous.Snapshot.Files[at].Digest != file.Digest:
		return "its content changed"
	case r.previous.Snapshot.Files[at].Origin != file.Origin:
		return "its git attributes changed"
	}
	return "the " + file.Language.Dialect + " extractor changed"
}

func (r *run) finishScan(read int) {
	snapshot, changes := r.tree.Finish()
	r.next.Snapshot = snapshot
	r.unsettled = r.unsettled || changes.Settled
	r.published = r.previous.Snapshot
	if r.publishes && r.previous.Lags {
		r.stale = r.stale || !changes.None()
		r.published = publishedSnapshot(r.options.Out)
		changes = snapshot.Since(r.published)
	}
	for _, path := range changes.Added {
		r.invalidate(StageDetect, path, "added")
	}
	for _, path := range changes.Changed {
		r.invalidate(StageDetect, path, "changed")
	}
	for _, rename := range changes.Renamed {
		r.invalidate(StageDetect, rename.To, "renamed from "+rename.From)
	}
	for _, path := range changes.Deleted {
		r.invalidate(StageDetect, path, "deleted")
	}
	r.log.result.Receipt.Files = FileCounts{
		Total: len(snapshot.Files), Added: len(changes.Added), Changed: len(changes.Changed),
		Renamed: len(changes.Renamed), Deleted: len(changes.Deleted), Unchanged: changes.Unchanged,
	}
	r.log.count(StageDetect, read, len(snapshot.Files))
}
