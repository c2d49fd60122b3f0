package engine

import (
	"errors"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/engine/internal/store"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/graph/index"
)

// Fragments visits some parts of the published graph, whose index x is, with their nodes'
// communities. It reads only those, from the cache, and fails if that has moved on or is
// gone. It takes no lock, and is for Compass's own commands.
func Fragments(out string, x *index.Index, parts []int, visit func(*graphdoc.Fragment)) error {
	cache := cacheOf(out)
	s, err := stateOf(cache, x)
	if err != nil {
		return err
	}
	values := store.New(cache.values())
	defer values.Close()
	result, err := analysis.Load(s.Analysis, values.Get)
	if err != nil {
		return err
	}
	for _, part := range parts {
		data, err := values.Get(x.Fragment(part))
		if err != nil {
			return err
		}
		f, err := fragment.Decode(data)
		if err != nil {
			return err
		}
		membership := result.SharedMembership
		if part < len(result.Files) {
			membership = result.Files[part].Membership
		}
		membership.Apply(f.Nodes)
		visit(f)
	}
	return nil
}

// stateOf returns the state whose last commit and last publication are both the graph of x.
func stateOf(cache cacheFolder, x *index.Index) (*state.State, error) {
	for _, name := range [...]string{state.WorkingTree, stagedState} {
		s, err := state.Load(string(cache), name)
		if err == nil && !s.Lags && x.IsNamed(s.Generation) && s.Layout.Has(graphdoc.GraphName) && x.IsNamed(s.Layout.Digest(graphdoc.GraphName).String()) {
			return s, nil
		}
	}
	return nil, errors.New("the cache does not hold the published graph")
}
