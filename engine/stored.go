package engine

// This file starts a run on the index or a commit.

import (
	"context"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

// stagedState is that of the last build that was published from the index.
const stagedState = "staged"

// fewFiles is how many files may differ from another stored tree before it pays
// to load the working tree's state, which may be nearer.
const fewFiles = 8

// openIndex makes the index this run's source, until done is called.
func (r *run) openIndex(ctx context.Context) (done func(), err error) {
	repository, err := gitsource.Open(ctx, r.options.Root)
	if err != nil {
		return nil, err
	}
	r.stored, err = repository.Index()
	return repository.Close, err
}

// scanStaged is scanStored for a tree that may be published.
func (r *run) scanStaged(ctx context.Context) error {
	staged, err := state.Load(string(r.cache), stagedState)
	if err == nil {
		_, err = r.scanStored(ctx, 0, staged)
	}
	return err
}

// scanStored scans r.stored, and starts from the nearest of the candidates. Where
// more than tolerated files differ, the working tree's state competes too. It
// returns the index of the nearest candidate, whichever won.
func (r *run) scanStored(ctx context.Context, tolerated int, candidates ...*state.State) (nearest int, err error) {
	r.previous = new(state.State)
	if err := r.scan(ctx); err != nil {
		return 0, err
	}
	nearest = r.tree.Nearest(state.Snapshots(candidates)...)
	previous := candidates[nearest]
	if previous.Snapshot == nil || len(r.tree.Pending()) > tolerated {
		worktree, err := state.Load(string(r.cache), state.WorkingTree)
		if err != nil {
			return 0, err
		}
		if worktree.Snapshot != nil {
			for _, i := range r.tree.Pending() {
				if _, err := r.tree.Read(i); err != nil {
					return 0, err
				}
			}
			rivals := []*state.State{previous, worktree}
			previous = rivals[r.tree.Nearest(state.Snapshots(rivals)...)]
		}
	}
	r.startFrom(previous)
	return nearest, nil
}
