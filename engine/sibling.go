package engine

import (
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// adoptSibling gives an empty cache the contents of the best one in another worktree of the
// repository. No key holds a path, and a run may start from any state, so that only saves work.
// The caller holds this cache's lock. The sibling is only read, and needs none. Its published
// files are returned, to copy pieces from.
func (h host) adoptSibling(options Options) (published publish.Donor, adopted bool) {
	cache := cacheOf(options.Out)
	if _, err := os.Lstat(cache.values()); err == nil || h.isolated {
		return published, false
	}
	outs := detect.Counterparts(options.Root, rescan.Request{Generated: []string{options.Out, filepath.Join(options.Root, DefaultOut)}})
	var best *state.State
	var from cacheFolder
	for _, out := range outs {
		candidate, err := state.Load(string(cacheOf(out)), state.WorkingTree)
		if err == nil && candidate.Snapshot != nil && (best == nil || h.isBetter(candidate, cacheOf(out), best, from)) {
			best, from = candidate, cacheOf(out)
		}
	}
	if best == nil {
		return published, false
	}
	if !cache.copyFrom(from) {
		_ = cache.empty() // or else the run finds the damage, and tries again
		return published, false
	}
	if h.isOurs(best) { // another program may render a piece differently
		published = publish.Donor{Dir: filepath.Dir(string(from)), Layout: best.Layout}
	}
	return published, true
}

func (h host) isOurs(s *state.State) bool { return h.program(s.Program).Digest == s.Program.Digest }

// isBetter prefers a state of this program, and then the later one.
func (h host) isBetter(a *state.State, aIn cacheFolder, b *state.State, bIn cacheFolder) bool {
	if h.isOurs(a) != h.isOurs(b) {
		return h.isOurs(a)
	}
	return state.Stamp(string(aIn), state.WorkingTree).Modified > state.Stamp(string(bIn), state.WorkingTree).Modified
}

// copyFrom fails if the other cache's state is replaced meanwhile, since its values may then have been collected.
func (c cacheFolder) copyFrom(other cacheFolder) (copied bool) {
	stamp := state.Stamp(string(other), state.WorkingTree)
	adopted, err := state.Load(string(other), state.WorkingTree)
	if err != nil || adopted.Snapshot == nil || store.Adopt(c.values(), other.values()) != nil {
		return false
	}
	_ = index.Copy(string(c), string(other)) // without it, the run makes one
	adopted.ForgetPublished()
	return stamp == state.Stamp(string(other), state.WorkingTree) && adopted.Save(string(c), state.WorkingTree) == nil
}
