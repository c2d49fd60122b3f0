package engine

import (
	"context"
	"os"
	"slices"

	"github.com/compass-graph/compass/internal/graph/outdiff"
)

// verify builds the same tree over an empty cache, and compares what is published.
func (h host) verify(ctx context.Context, options Options) (differences []Difference, err error) {
	scratch, err := os.MkdirTemp("", "compass-verify-")
	if err != nil {
		return nil, failure(StagePublish, err)
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	clean := options
	clean.Out, clean.Verify, clean.Explain = scratch, false, false
	h.isolated, h.ran = true, nil
	h.generated = append(slices.Clone(h.generated), options.Out)
	if _, err := h.build(ctx, clean); err != nil {
		return nil, err
	}
	found, err := outdiff.Compare(options.Out, scratch)
	if err != nil {
		return nil, failure(StagePublish, err)
	}
	for _, d := range found {
		if !isUsers(options.Out, d.Artifact) {
			differences = append(differences, Difference(d))
		}
	}
	return differences, nil
}
