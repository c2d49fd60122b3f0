package diff

import (
	"cmp"
	"context"
	"errors"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/tree/gitsource"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

// Sides names the two trees. The zero value is HEAD against the working tree.
type Sides struct {
	// From and To are git revisions. To is by default the working tree.
	From, To string
	// Staged makes the index the later tree.
	Staged bool
}

// ErrSides reports two later trees.
var ErrSides = errors.New("--staged compares the index with one revision, not two")

// Run compares two trees of the repository around options.Root. It uses the
// cache in the output folder, and leaves the published graph as it is. An unknown
// revision is a [gitsource.ErrRevision].
func Run(ctx context.Context, options engine.Options, sides Sides) (report *Report, err error) {
	if sides.Staged && sides.To != "" {
		return nil, ErrSides
	}
	repository, err := gitsource.Open(ctx, options.Root)
	if err != nil {
		return nil, err
	}
	defer repository.Close()

	var pair *resolved.Pair
	request := resolved.Request{Use: func(p *resolved.Pair) error {
		pair = p
		change, err := Match(p.Before, p.After)
		if err == nil {
			report, err = change.Report()
		}
		return err
	}}
	if request.Before, err = repository.Commit(cmp.Or(sides.From, "HEAD")); err != nil {
		return nil, err
	}
	if sides.Staged {
		request.After, err = repository.Index()
	} else if sides.To != "" {
		request.After, err = repository.Commit(sides.To)
	}
	if err == nil {
		err = engine.Compare(ctx, options, request)
	}
	if err != nil {
		return nil, err
	}
	report.Warnings = pair.Warnings
	return report, nil
}
