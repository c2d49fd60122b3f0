// Compass turns a repository into a graph of its symbols, calls, imports and
// documents.
//
//	compass update           # build the graph in compass-out
//	compass callers DB.Close # ask it something
//	compass help             # list the commands
//
// This package holds flags, printing and exit codes, one file a command. It has
// no build logic. Results go to stdout, and everything else to stderr.
package main

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
)

// version is set by the linker for a release.
var version string

func main() {
	os.Exit(run())
}

func run() int {
	stderr := &printer{to: os.Stderr}
	stopProfiles, err := startProfiles()
	if err != nil {
		stderr.line("compass: %v", err)
		return exitFailed
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	command, err := newRootCommand().ExecuteContextC(ctx)
	if profileErr := stopProfiles(); profileErr != nil && err == nil {
		err = failed(profileErr)
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = failed(errors.New("interrupted"))
	}
	return reportExit(stderr, command, err)
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "compass",
		Short: "Compass turns a repository into a graph of its symbols, calls, imports and documents",
		Example: `  compass update           build the graph of the current folder
  compass help update      see its flags`,
		Version:          buildVersion(),
		SilenceErrors:    true,
		SilenceUsage:     true,
		PersistentPreRun: prepareHeap,
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, command := range commands {
			command.GroupID = title
			root.AddCommand(command)
		}
	}
	group("Build the graph", newUpdateCommand(), newWatchCommand(), newStatusCommand(), newExtractCommand(), newLayersCommand())
	group("Ask it", newSearchCommand(), newExplainCommand(), newCallersCommand(), newCalleesCommand(), newPathCommand(),
		newImpactCommand(), newContextCommand(), newMCPCommand(), newExportCommand())
	group("Check a change", newDiffCommand(), newCheckCommand(), newHookCommand())
	group("Describe the code", newAPICommand(), newIndexCommand(), newRunnerCommand(), newCaptureCommand(), newMigrateCommand())
	const upkeep = "Set up and maintain"
	group(upkeep, newInitCommand(), newDoctorCommand(), newCleanCommand(), newQualifyCommand(), newManCommand())
	root.SetHelpCommandGroupID(upkeep)
	root.SetCompletionCommandGroupID(upkeep)
	return root
}

func buildVersion() string {
	module := ""
	if info, ok := debug.ReadBuildInfo(); ok {
		module = info.Main.Version
	}
	return cmp.Or(version, module, "(devel)")
}
