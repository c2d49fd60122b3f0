package main

import (
	"fmt"
	"os/exec"

	"github.com/compass-graph/compass/qualification/internal/trial"
)

// commit compares the pre-commit hook on a staged edit of go-std with an update after the same edit.
func (b *bench) commit() error {
	tree, err := b.checkOut("go-std", ".")
	if err != nil {
		return err
	}
	compass := b.compassOn(tree)
	compass.runs = 1
	_, edit, err := editScenario(compass)
	if err != nil {
		return err
	}
	git := func(arguments ...string) error {
		_, err := b.output(string(tree), "git", append([]string{"-c", "user.name=bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"}, arguments...)...)
		return err
	}
	commit := func() error { return git("commit", "--quiet", "--no-verify", "--no-gpg-sign", "-m", "edit") }
	stage := func(n int) error {
		if err := edit.Do(n); err != nil {
			return err
		}
		defer trial.Settle()
		return git("add", "--update")
	}

	// The two alternate, so that a busy moment costs both alike. The first round
	// warms up, and the hook also runs before the other edit's commit, to stay warm.
	var updates, hooks trial.Samples
	redone := 0
	for n := range 2 * (b.runs + 1) {
		if err := stage(n); err != nil {
			return err
		}
		if n%2 == 0 {
			update, err := compass.run(false)
			if err != nil {
				return err
			}
			updates = append(updates, update.Sample)
		}
		_, hook, err := trial.Measure(exec.CommandContext(b.ctx, b.compass, "hook", "run", "pre-commit", "--root", string(tree)))
		if err != nil {
			return err
		}
		if err := commit(); err != nil {
			return err
		}
		if n%2 == 1 {
			next, err := compass.run(false)
			if err != nil {
				return err
			}
			for _, work := range next.Receipt.Stages {
				redone += work.Computed
			}
			hooks = append(hooks, hook)
		}
	}
	updates, hooks = updates[1:], hooks[1:]
	update, hook := updates.Median(), hooks.Median()
	table("**A one-file commit on go-std**", "", "`update`", "The hook", "Ratio", "At most")
	row("wall time", timing(updates), timing(hooks), times(ratio(hook.Wall, update.Wall)), b.bound("commit time", "3×", hook.Wall <= 3*update.Wall))
	row("processor time", fmt.Sprint(update.CPU.Milliseconds(), " ms"), fmt.Sprint(hook.CPU.Milliseconds(), " ms"), times(ratio(hook.CPU, update.CPU)), "")
	row("items that the next `update` computes", "", fmt.Sprint(redone), "", b.bound("work after a commit", "0", redone == 0))
	return nil
}
