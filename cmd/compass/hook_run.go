package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/change/check"
	"github.com/compass-graph/compass/cmd/compass/internal/change/hook"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

func newHookRunCommand() *cobra.Command {
	var root string
	command := &cobra.Command{
		Use:       "run HOOK",
		Short:     "Do the work of a hook; for git and for hook managers",
		Example:   "  compass hook run pre-commit",
		ValidArgs: hook.Names(),
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, arguments []string) error {
			run := hookRun{command: command, name: arguments[0], inCommit: os.Getenv("GIT_INDEX_FILE") != ""}
			err := run.run(root)
			if exit, ok := errors.AsType[exitError](err); err == nil || ok && exit.code == exitFound {
				return err
			}
			// Compass's own failure must not keep anyone from committing. In CI it must not pass for a check.
			if errors.Is(err, context.Canceled) || run.name == hook.PreCommit && !run.inCommit {
				return failed(err)
			}
			printWarnings(command, []string{fmt.Sprintf("the %s hook gave up: %v", run.name, err)})
			return nil
		},
	}
	command.Flags().StringVar(&root, "root", "", "judge the folder `DIR` (default: as for check)")
	return command
}

// A hookRun is one call of a hook.
type hookRun struct {
	command *cobra.Command
	name    string
	// inCommit says that `git commit` is waiting, which names its index to the hook.
	// Otherwise a person or CI has called a hook manager.
	inCommit   bool
	repository *gitsource.Repository
	options    engine.Options
}

func (h *hookRun) run(root string) (err error) {
	flags := treeFlags{root: root, staged: h.name == hook.PreCommit, formats: []string{""}}
	if h.repository, h.options, err = flags.open(h.command); err != nil {
		return err
	}
	defer h.repository.Close()
	passing := h.isPassingThrough()
	if passing {
		if h.options.Out, err = os.MkdirTemp("", "compass-hook-"); err != nil {
			return err
		}
		defer func() { _ = os.RemoveAll(h.options.Out) }()
	}
	underway := h.repository.Underway()
	if h.name == hook.PreCommit {
		if err := h.check(underway); err != nil || !h.inCommit {
			return err
		}
	}
	// A rebase passes through trees that nobody will ask about.
	if tracked, err := h.repository.Tracks(h.options.Out); err != nil || tracked || passing || h.options.CommitOutputs || underway == "rebase" {
		return err
	}
	// The graph is of the working tree, and keeps the options that it was built with.
	refresh, err := (&workspace.Workspace{Root: h.options.Root, Out: h.options.Out}).Options()
	if err != nil {
		printWarnings(h.command, []string{fmt.Sprintf("the graph was not refreshed: %v", err)})
		return nil
	}
	refresh.Notice = h.options.Notice
	result, err := engine.Build(h.command.Context(), refresh)
	if err == nil {
		printWarnings(h.command, result.Warnings)
	}
	return err
}

// isPassingThrough reports whether a hook that many repositories share has called,
// in one that never asked for Compass. That one is left without an output folder.
func (h *hookRun) isPassingThrough() bool {
	if _, err := os.Lstat(h.options.Out); err == nil || h.options.CommitOutputs {
		return false
	}
	hooks, err := hook.Open(h.repository)
	return err == nil && hooks.IsUninvited(h.name)
}

func (h *hookRun) check(underway string) error {
	ctx := h.command.Context()
	from, to := os.Getenv("PRE_COMMIT_FROM_REF"), os.Getenv("PRE_COMMIT_TO_REF")
	var result *check.Result
	var err error
	switch {
	case from != "" && to != "" && !h.repository.IsAncestor(to, from): // a range with no commit would check nothing
		result, err = check.Run(ctx, h.repository, h.options, check.Scope{Base: from, Tip: to})
	case h.inCommit:
		result, err = check.Run(ctx, h.repository, h.options, check.Scope{Staged: true})
	default:
		result, err = check.RunRecent(ctx, h.repository, h.options)
	}
	if err != nil {
		return err
	}
	switch err := printFindings(h.command, result, "text"); {
	case err == nil || !h.inCommit:
		return err
	case underway == "":
		return fmt.Errorf("%w\n`git commit --no-verify` commits all the same", err)
	default:
		printWarnings(h.command, []string{fmt.Sprintf("%v, which won't stop a %s", err, underway)})
		return nil
	}
}
