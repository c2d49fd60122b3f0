package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/diff"
	"github.com/compass-graph/compass/internal/gitsource"
	"github.com/compass-graph/compass/internal/workspace"
)

// treeFlags are those of the commands that compare two trees.
type treeFlags struct {
	root, out, format string
	staged, json      bool
	formats           []string
}

func (f *treeFlags) declare(command *cobra.Command, formats ...string) {
	f.formats = formats
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&f.staged, "staged", false, "judge what is staged, and not the working tree")
	flags.StringVar(&f.format, "format", formats[0], "print as `FORMAT`: "+strings.Join(formats, ", "))
	flags.BoolVar(&f.json, "json", false, "the same as --format json")
	flags.StringVar(&f.root, "root", "", "read the folder `DIR` (default: that of the nearest graph or config, else the repository's top)")
	flags.StringVar(&f.out, "out", "", "use the cache and the options of the output folder `DIR`")
}

// options also settles the format. Its error has an exit code.
func (f *treeFlags) options(command *cobra.Command) (engine.Options, error) {
	if f.json {
		f.format = "json"
	}
	if !slices.Contains(f.formats, f.format) {
		return engine.Options{}, misconfigured(fmt.Errorf("--format: %q is none of %s", f.format, strings.Join(f.formats, ", ")))
	}
	w, err := workspace.InRepository(f.root, f.out)
	if err != nil {
		return engine.Options{}, withExitCode(err)
	}
	options, err := w.Options()
	if err != nil {
		return options, withExitCode(err)
	}
	stderr := &printer{to: command.ErrOrStderr()}
	options.Notice = func(message string) { stderr.line("compass: %s", message) }
	return options, nil
}

// withGitExitCode sorts an error from comparing two trees.
func withGitExitCode(err error) error {
	if errors.Is(err, gitsource.ErrRevision) || errors.Is(err, diff.ErrSides) {
		return misconfigured(err)
	}
	return withExitCode(err)
}

func printWarnings(command *cobra.Command, warnings []string) {
	stderr := &printer{to: command.ErrOrStderr()}
	for _, warning := range warnings {
		stderr.line("compass: warning: %s", warning)
	}
}

// markdownEntries keeps a large change's report within what a pull request's comment may hold.
const markdownEntries = 50

func newDiffCommand() *cobra.Command {
	var flags treeFlags
	var limit uint
	command := &cobra.Command{
		Use:   "diff [A [B]]",
		Short: "Show how the graph differs between two git trees",
		Long: `List the symbols added, removed, moved and with changed signatures, the links
gained and lost, new import cycles, and the callers affected, from the revision A
(by default HEAD) to the revision B (by default the working tree). Lines that only
shifted are no change. Neither the working tree nor the published graph is touched.`,
		Example: `  compass diff
  compass diff --staged
  compass diff v1.2.0 main --format markdown`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, arguments []string) error {
			options, err := flags.options(command)
			if err != nil {
				return err
			}
			arguments = append(arguments, "", "")
			report, err := diff.Run(command.Context(), options, diff.Sides{From: arguments[0], To: arguments[1], Staged: flags.staged})
			if err != nil {
				return withGitExitCode(err)
			}
			printWarnings(command, report.Warnings)
			stdout := &printer{to: command.OutOrStdout()}
			var lines []string
			switch flags.format {
			case "json":
				stdout.json(report)
			case "markdown":
				lines = report.Markdown(cmp.Or(int(limit), markdownEntries))
			default:
				lines = report.Text(int(limit))
			}
			for _, line := range lines {
				stdout.line("%s", line)
			}
			if stdout.err != nil {
				return failed(stdout.err)
			}
			return nil
		},
	}
	flags.declare(command, "text", "markdown", "json")
	command.Flags().UintVar(&limit, "limit", 0, "show at most `N` entries under each heading (default: all; 50 in Markdown)")
	return command
}
