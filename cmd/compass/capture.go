package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/snapshot"
)

func newCaptureCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:   "capture [PATH]",
		Short: "Check the runner's snapshot, and store it",
		Long: `Read the output of compass runner from stdin, check the snapshot in its summary,
and write it to PATH/.compass/snapshots/SLUG/ID, whole or not at all.`,
		Example: `  compass runner < request.json | compass capture`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			root, err := os.OpenRoot(append(arguments, ".")[0])
			if err != nil {
				return misconfigured(err)
			}
			defer func() { _ = root.Close() }()
			taken, err := snapshot.Receive(command.InOrStdin())
			if err == nil {
				err = taken.Check()
			}
			if err == nil {
				err = taken.Write(root)
			}
			if err != nil {
				return failed(fmt.Errorf("capture: %w", err))
			}
			stdout := &printer{to: command.OutOrStdout()}
			if asJSON {
				stdout.json(struct {
					snapshot.Identity
					Path string `json:"path"`
				}{taken.Identity, taken.Path()})
			} else {
				stdout.line("Captured %s", taken.Path())
			}
			return printed(stdout)
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return command
}
