package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/internal/tree/outdir"
)

func newCleanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clean [PATH]",
		Short: "Remove the cache",
		Long: `Remove the cache of the nearest graph, from PATH (by default the current folder)
upward. The published files, the layers and the reviews stay, so this costs only
the time of the next build.`,
		Example: `  compass clean
  compass clean --out /tmp/service-graph`,
		Args: cobra.MaximumNArgs(1),
	}
	out := command.Flags().String("out", "", "clean the output folder `DIR` (default: the nearest from PATH upward)")
	asJSON := command.Flags().Bool("json", false, "print what was removed as JSON")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		stdout, stderr := &printer{to: command.OutOrStdout()}, &printer{to: command.ErrOrStderr()}
		start := pathOr(arguments, ".")
		if _, err := os.Stat(start); err != nil {
			return misconfigured(err)
		}
		var result struct {
			Cache string `json:"cache,omitempty"`
			Bytes int64  `json:"bytes"`
			// Kept names the user's own files in the cache's folder.
			Kept []string `json:"kept,omitempty"`
		}
		w, err := workspace.Find(start, *out)
		if err == nil {
			cache := outdir.CacheOf(w.Out)
			result.Cache = string(cache)
			result.Bytes, result.Kept, err = cache.Clean(command.Context(), func(message string) { stderr.line("compass: %s", message) })
		}
		switch {
		case err != nil && !errors.Is(err, workspace.ErrNoGraph):
			return withExitCode(fmt.Errorf("clean: %w", err))
		case *asJSON:
			stdout.json(result)
		case result.Bytes == 0:
			stdout.line("There is no cache to remove")
		case len(result.Kept) > 0:
			stdout.line("Removed the cache from %s (%.1f MB), and kept what Compass did not write: %s",
				result.Cache, float64(result.Bytes)/1e6, strings.Join(result.Kept, ", "))
		default:
			stdout.line("Removed %s (%.1f MB)", result.Cache, float64(result.Bytes)/1e6)
		}
		if stdout.err != nil {
			return failed(stdout.err)
		}
		return nil
	}
	return command
}
