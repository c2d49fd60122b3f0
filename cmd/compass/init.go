package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/compass-graph/compass/cmd/compass/internal/workspace/doctor"
	"github.com/compass-graph/compass/internal/tree/config"
)

func newInitCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "init [PATH]",
		Short: "Write a commented config file, and offer the pre-commit hook",
		Long: `Write PATH/.compass/config.toml, with each setting as a comment. A file that is
there already is kept. In a git repository, a terminal is then asked whether to
install the pre-commit hook; --hook and --no-hook answer for it.`,
		Example: `  compass init
  compass init --hook`,
		Args: cobra.MaximumNArgs(1),
	}
	withHook := command.Flags().Bool("hook", false, "install the pre-commit hook")
	withoutHook := command.Flags().Bool("no-hook", false, "don't offer the pre-commit hook")
	command.MarkFlagsMutuallyExclusive("hook", "no-hook")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		root, stdout := pathOr(arguments, "."), &printer{to: command.OutOrStdout()}
		created, err := config.Create(root)
		if err != nil {
			return failed(err)
		}
		if name := filepath.Join(root, config.FileName); created {
			stdout.line("Wrote %s", name)
		} else {
			stdout.line("Kept %s, which exists", name)
		}
		offered := !*withHook && !*withoutHook && doctor.Hook(command.Context(), root).State == doctor.Missing
		if *withHook || offered && confirm(command, "Check each commit with a pre-commit hook?") {
			if err := hooksAction(installHooks(new(false)))(command, []string{root}); err != nil {
				return err
			}
		} else if offered {
			stdout.line("`compass hook install` checks each commit for calls and imports that it breaks")
		}
		if stdout.line("`compass update` builds the graph"); stdout.err != nil {
			return failed(stdout.err)
		}
		return nil
	}
	return command
}

// confirm takes no for an answer where there is no terminal to ask.
func confirm(command *cobra.Command, question string) bool {
	if !term.IsTerminal(int(os.Stdin.Fd())) || !term.IsTerminal(int(os.Stderr.Fd())) {
		return false
	}
	_, _ = fmt.Fprintf(command.ErrOrStderr(), "%s [y/N] ", question)
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
		answers <- answer
	}()
	select {
	case answer := <-answers:
		return strings.HasPrefix(strings.ToLower(strings.TrimSpace(answer)), "y")
	case <-command.Context().Done():
		return false
	}
}
