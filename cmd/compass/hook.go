package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/change/check"
	"github.com/compass-graph/compass/cmd/compass/internal/change/hook"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/tree/gitsource"
)

func newHookCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "hook",
		Short: "Check each commit, from git's pre-commit hook",
		Long: `The pre-commit hook runs "compass check --staged", and then refreshes the graph if
git doesn't track it. Only an error in what is staged stops a commit, and never
during a merge or a rebase. If Compass is missing or fails, the hook warns.`,
		Example: `  compass hook install
  compass hook status`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return errors.New("expected install, uninstall or status") },
	}
	command.AddCommand(newHookInstallCommand(), newHookUninstallCommand(), newHookStatusCommand(), newHookRunCommand())
	return command
}

// hooksAction makes a command's work of an action on the hooks of the repository around [PATH].
func hooksAction(action func(stdout *printer, repository *gitsource.Repository, folder string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, arguments []string) error {
		root, err := workspace.Root(pathOr(arguments, ""), "")
		if err != nil {
			return failed(err)
		}
		repository, err := gitsource.Open(command.Context(), root)
		if err != nil {
			return failed(err)
		}
		defer repository.Close()
		stdout := &printer{to: command.OutOrStdout()}
		folder, err := repository.HooksFolder()
		if err == nil {
			err = action(stdout, repository, folder)
		}
		if err = errors.Join(err, stdout.err); err != nil {
			return failed(err)
		}
		return nil
	}
}

func newHookInstallCommand() *cobra.Command {
	var refresh bool
	command := &cobra.Command{
		Use:     "install [PATH]",
		Short:   "Add Compass to the pre-commit hook, keeping what is there",
		Example: "  compass hook install --refresh",
		Args:    cobra.MaximumNArgs(1),
		RunE:    hooksAction(installHooks(&refresh)),
	}
	command.Flags().BoolVar(&refresh, "refresh", false, "also refresh the graph after each checkout and merge")
	return command
}

func installHooks(refresh *bool) func(*printer, *gitsource.Repository, string) error {
	return func(stdout *printer, repository *gitsource.Repository, folder string) error {
		for _, name := range hook.Names() {
			roots, err := hook.Roots(folder, name)
			if err == nil && (len(roots) > 0 || *refresh || name == hook.PreCommit) {
				if roots, err = hook.Install(folder, name, path.Clean(repository.Lead), programOffPath()); err == nil {
					stdout.line("Installed in %s, for %s", filepath.Join(folder, name), describeRoots(roots))
				}
			}
			if err != nil {
				return err
			}
		}
		return nil
	}
}

func describeRoots(roots []string) string {
	if len(roots) == 1 {
		return "the root " + roots[0]
	}
	return "the roots " + strings.Join(roots, ", ")
}

// programOffPath returns this program's path, if the PATH has no compass.
func programOffPath() string {
	if _, err := exec.LookPath("compass"); err == nil {
		return ""
	}
	program, _ := os.Executable() // without it, the hook says that Compass is missing
	return program
}

func newHookUninstallCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "uninstall [PATH]",
		Short:   "Take Compass out of the hooks, and leave them as they were",
		Example: "  compass hook uninstall",
		Args:    cobra.MaximumNArgs(1),
		RunE: hooksAction(func(stdout *printer, _ *gitsource.Repository, folder string) error {
			none := true
			for _, name := range hook.Names() {
				if removed, err := hook.Uninstall(folder, name); err != nil {
					return err
				} else if removed {
					none = false
					stdout.line("Removed from %s", filepath.Join(folder, name))
				}
			}
			if none {
				stdout.line("Compass is in no hook of %s", folder)
			}
			return nil
		}),
	}
}

func newHookStatusCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "status [PATH]",
		Short:   "Say which hooks run Compass, and for which roots",
		Example: "  compass hook status --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: hooksAction(func(stdout *printer, _ *gitsource.Repository, folder string) (err error) {
			installed, roots := map[string]bool{}, map[string][]string{}
			for _, name := range hook.Names() {
				if roots[name], err = hook.Roots(folder, name); err != nil {
					return err
				}
				installed[name] = len(roots[name]) > 0
			}
			if asJSON {
				stdout.json(map[string]any{"folder": folder, "installed": installed, "roots": roots})
				return nil
			}
			for _, name := range hook.Names() {
				if installed[name] {
					stdout.line("%s: installed in %s, for %s", name, filepath.Join(folder, name), describeRoots(roots[name]))
				} else {
					stdout.line("%s: not installed", name)
				}
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print as JSON")
	return command
}

func newHookRunCommand() *cobra.Command {
	var root string
	command := &cobra.Command{
		Use:       "run HOOK",
		Short:     "Do the work of a hook; for git and for hook managers",
		Example:   "  compass hook run pre-commit",
		ValidArgs: hook.Names(),
		Args:      cobra.MatchAll(cobra.ExactArgs(1), cobra.OnlyValidArgs),
		RunE: func(command *cobra.Command, arguments []string) error {
			err := runHook(command, arguments[0], root)
			if exit, ok := errors.AsType[exitError](err); err == nil || ok && exit.code == exitFound {
				return err
			} else if errors.Is(err, context.Canceled) {
				return failed(err)
			}
			printWarnings(command, []string{fmt.Sprintf("the %s hook gave up: %v", arguments[0], err)})
			return nil
		},
	}
	command.Flags().StringVar(&root, "root", "", "judge the folder `DIR` (default: as for check)")
	return command
}

func runHook(command *cobra.Command, name, root string) error {
	flags := treeFlags{root: root, staged: name == hook.PreCommit, formats: []string{""}}
	repository, options, err := flags.open(command)
	if err != nil {
		return err
	}
	defer repository.Close()
	underway := repository.Underway()
	if name == hook.PreCommit {
		result, err := check.Run(command.Context(), repository, options, check.Scope{Staged: true})
		if err != nil {
			return err
		}
		if err := printFindings(command, result, "text"); err != nil && underway == "" {
			return fmt.Errorf("%w\n`git commit --no-verify` commits all the same", err)
		} else if err != nil {
			printWarnings(command, []string{fmt.Sprintf("%v, which won't stop a %s", err, underway)})
		}
	}
	// A rebase passes through trees that nobody will ask about.
	if tracked, err := repository.Tracks(options.Out); err != nil || tracked || options.CommitOutputs || underway == "rebase" {
		return err
	}
	// The graph is of the working tree, and keeps the options that it was built with.
	refresh, err := (&workspace.Workspace{Root: options.Root, Out: options.Out}).Options()
	if err != nil {
		printWarnings(command, []string{fmt.Sprintf("the graph was not refreshed: %v", err)})
		return nil
	}
	refresh.Notice = options.Notice
	result, err := engine.Build(command.Context(), refresh)
	if err == nil {
		printWarnings(command, result.Warnings)
	}
	return err
}
