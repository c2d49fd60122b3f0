package engine

import (
	"context"

	"github.com/compass-graph/compass/engine/internal/state"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/tree/resolved"
	"github.com/compass-graph/compass/resolve"
)

// surveyedState holds the working tree as the last survey resolved it.
const surveyedState = "surveyed"

func (c *comparison) survey(ctx context.Context, use func(*resolved.Tree) error) error {
	r := c.newRun(nil)
	tree, err := c.resolve(ctx, r, func(ctx context.Context) error {
		previous, err := state.Load(string(c.cache), surveyedState)
		if err == nil && previous.Snapshot == nil {
			previous, err = state.Load(string(c.cache), state.WorkingTree)
		}
		if err != nil {
			return err
		}
		r.startFrom(previous)
		return r.scan(ctx)
	})
	if err != nil {
		return err
	}
	tree.Program, tree.Facts = r.next.Program.Digest, c.facts.Load
	var ask func(func(eval.World)) error
	tree.Ask = func(use func(eval.World)) (err error) {
		if ask == nil {
			if ask, err = resolve.Ask(r.next.Resolve, r.resolveInput()); err != nil {
				return err
			}
		}
		return ask(use)
	}
	failed := use(tree)
	if isDamage(failed) {
		return failed
	}
	if r.stale || r.unsettled {
		r.name, c.toSave = surveyedState, []*run{r}
	}
	if err := c.save(ctx); err != nil {
		return err
	}
	return failed
}
