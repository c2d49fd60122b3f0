package trial

import (
	"context"
	"encoding/json"
	"fmt"
	"os/exec"

	"github.com/compass-graph/compass/engine"
)

// An Update is one run of `compass update`.
type Update struct {
	Sample
	Receipt engine.Receipt
}

// Update runs a Compass program on the tree.
func (t Tree) Update(ctx context.Context, program, out string) (Update, error) {
	stdout, sample, err := Measure(exec.CommandContext(ctx, program, "update", string(t), "--json", "--out", out))
	if ctx.Err() != nil {
		return Update{}, ctx.Err()
	} else if err != nil {
		return Update{}, err
	}
	update := Update{Sample: sample}
	if err := json.Unmarshal(stdout, &update.Receipt); err != nil {
		return Update{}, fmt.Errorf("read the receipt of %s: %w", program, err)
	}
	return update, nil
}
