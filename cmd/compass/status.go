package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
)

// shownChanges keeps the verdict on the screen after a large checkout.
const shownChanges = 50

func newStatusCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "status [PATH]",
		Short: "Say whether the graph is current and whole, and what changed since",
		Long: `Compare the nearest graph, from PATH (by default the current folder) upward, with
the files on disk, under the options that it was built with. Nothing is written.
The exit code is 3 if the graph is stale, damaged or missing, or if one of its
layers is stale, partial or damaged.`,
		Example: `  compass status
  compass status --json --out /tmp/service-graph`,
		Args: cobra.MaximumNArgs(1),
	}
	out := command.Flags().String("out", "", "look at the graph in the folder `DIR` (default: the nearest from PATH upward)")
	asJSON := command.Flags().Bool("json", false, "print the status, with every change, as JSON")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		stdout, stderr := &printer{to: command.OutOrStdout()}, &printer{to: command.ErrOrStderr()}
		start := pathOr(arguments, ".")
		if _, err := os.Stat(start); err != nil { // or else the graph above it would answer
			return misconfigured(err)
		}
		w, err := workspace.FindOrNew(start, *out)
		if err != nil {
			return withExitCode(err)
		}
		status, err := w.Status(command.Context(), func(message string) { stderr.line("compass: %s", message) })
		if err != nil {
			return withExitCode(err)
		}
		if *asJSON {
			stdout.json(status)
		} else {
			for _, line := range w.StatusLines(status, shownChanges) {
				stdout.line("%s", line)
			}
		}
		switch {
		case stdout.err != nil:
			return failed(stdout.err)
		case !status.Current || !status.Whole:
			return found(errors.New(workspace.Remedy(status)))
		}
		return nil
	}
	return command
}
