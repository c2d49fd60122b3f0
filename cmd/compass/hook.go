package main

import (
	"errors"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/change/hook"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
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
func hooksAction(action func(stdout *printer, hooks *hook.Hooks, root string) error) func(*cobra.Command, []string) error {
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
		hooks, err := hook.Open(repository)
		if err == nil {
			err = action(stdout, hooks, path.Clean(repository.Lead))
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

func installHooks(refresh *bool) func(*printer, *hook.Hooks, string) error {
	return func(stdout *printer, hooks *hook.Hooks, root string) error {
		for _, name := range hook.Names() {
			found, err := hooks.Installed(name)
			var written []hook.Installation
			if err == nil && (len(found.Roots) > 0 || *refresh || name == hook.PreCommit) {
				written, err = hooks.Install(name, root, programOffPath())
			}
			if err != nil {
				return err
			}
			for _, in := range written {
				stdout.line("Installed in %s, for %s", in.Path, describeRoots(in.Roots))
				if filepath.Dir(in.Path) != hooks.Folder {
					stdout.line("That file is your hook manager's, and is meant to be committed: stage it with `git add`")
				}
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
		RunE: hooksAction(func(stdout *printer, hooks *hook.Hooks, _ string) error {
			none := true
			for _, name := range hook.Names() {
				paths, err := hooks.Uninstall(name)
				if err != nil {
					return err
				}
				for _, path := range paths {
					none = false
					stdout.line("Removed from %s", path)
				}
			}
			if none {
				stdout.line("Compass is in no hook of %s", hooks.Folder)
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
		RunE: hooksAction(func(stdout *printer, hooks *hook.Hooks, _ string) error {
			installed, roots, paths := map[string]bool{}, map[string][]string{}, map[string]string{}
			for _, name := range hook.Names() {
				found, err := hooks.Installed(name)
				if err != nil {
					return err
				}
				installed[name], roots[name], paths[name] = len(found.Roots) > 0, found.Roots, found.Path
			}
			if asJSON {
				stdout.json(map[string]any{"folder": hooks.Folder, "installed": installed, "roots": roots})
				return nil
			}
			for _, name := range hook.Names() {
				if installed[name] {
					stdout.line("%s: installed in %s, for %s", name, paths[name], describeRoots(roots[name]))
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
