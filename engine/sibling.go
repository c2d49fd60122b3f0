package engine

import (
	"os"
	"path/filepath"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/tree/rescan"
)

// adoptSibling gives an empty cache the contents of the best one in another worktree of the
// repository. No key holds a path, and a run may start from any state, so that only saves work.
// The caller holds this cache's lock. The sibling is only read, and needs none.
func (h host) adoptSibling(options Options) (adopted bool) {
	cache := cacheOf(options.Out)
	if _, err := os.Lstat(cache.values()); err == nil || h.isolated {
		return false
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
		return false
	}
	if !cache.copyFrom(from) {
		_ = cache.empty() // or else the run finds the damage, and tries again
		return false
	}
	return true
}

// isBetter prefers a state of this program, and then the later one.
func (h host) isBetter(a *state.State, aIn cacheFolder, b *state.State, bIn cacheFolder) bool {
	isOurs := func(other *state.State) bool { return h.program(other.Program).Digest == other.Program.Digest }
	if isOurs(a) != isOurs(b) {
		return isOurs(a)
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
