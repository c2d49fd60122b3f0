package main

import (
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/query/mcp"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/base/memory"
)

func newMCPCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp [PATH]",
		Short: "Serve the queries to an editor or an agent",
		Long: `Serve the queries as tools of the Model Context Protocol, on stdin and stdout.
Each call first brings the graph up to date, or builds it.

The graph is that of the folder PATH. Without one it is the nearest graph from
here upward, or else a new one of the current folder.`,
		Example: "  compass mcp\n  claude mcp add compass -- compass mcp",
		Args:    cobra.MaximumNArgs(1),
	}
	out := command.Flags().String("out", "", "keep the graph in the folder `DIR`")
	allowCompiled := command.Flags().Bool("allow-compiled", false, "let the tool api run the project's build tool, or import its code")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		w, err := servedWorkspace(arguments, *out)
		if err != nil {
			return withExitCode(err)
		}
		stderr := &printer{to: command.ErrOrStderr()}
		var turn sync.Mutex // calls overlap
		options := mcp.Options{Workspace: w, Version: buildVersion(), Notice: func(message string) {
			turn.Lock()
			defer turn.Unlock()
			stderr.line("compass: %s", message)
		}}
		options.AllowCompiled = *allowCompiled
		if options.API, err = apiSettings(command.Flags()); err != nil {
			return misconfigured(err)
		}
		if options.ExtractionMode, err = extractionMode(""); err != nil {
			return misconfigured(err)
		}
		w.Resident = engine.NewResident(memory.Release)
		defer w.Resident.Close()
		if err := mcp.Serve(command.Context(), options, os.Stdin, os.Stdout); err != nil {
			return failed(err)
		}
		return nil
	}
	return command
}

func servedWorkspace(arguments []string, out string) (*workspace.Workspace, error) {
	if len(arguments) > 0 {
		return workspace.At(arguments[0], out)
	}
	w, err := workspace.FindOrNew(".", out)
	if err == nil && w.Root == "" {
		return nil, fmt.Errorf("%s: %w; give its PATH", w.Out, workspace.ErrNoRoot)
	}
	return w, err
}
