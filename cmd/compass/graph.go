package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/engine"
)

// graphFlags are those of every command that reads the graph.
type graphFlags struct {
	out       string
	noRefresh bool
}

func (f *graphFlags) declare(command *cobra.Command) {
	command.Flags().StringVar(&f.out, "out", "", "read the graph in the folder `DIR` (default: the nearest from here upward)")
	command.Flags().BoolVar(&f.noRefresh, "no-refresh", false, "answer from the graph as it is, even if files have changed")
}

// current finds the graph and brings it up to date, or else warns if it may be stale.
// Its error has an exit code.
func (f *graphFlags) current(command *cobra.Command) (*workspace.Workspace, error) {
	w, err := workspace.Find(".", f.out)
	if err != nil {
		return nil, withExitCode(err)
	}
	stderr := &printer{to: command.ErrOrStderr()}
	if f.noRefresh {
		if warning := w.Staleness(command.Context()); warning != "" {
			stderr.line("compass: warning: %s", warning)
		}
		return w, nil
	}
	result, err := w.Refresh(command.Context(), func(message string) { stderr.line("compass: %s", message) })
	if errors.Is(err, workspace.ErrNoRoot) {
		stderr.line("compass: warning: the graph may be stale: %v", err)
		return w, nil
	} else if err != nil {
		return nil, withExitCode(fmt.Errorf("%w\n--no-refresh answers from the last graph that was built", err))
	}
	for _, warning := range result.Warnings {
		stderr.line("compass: warning: %s", warning)
	}
	return w, nil
}

// open is current, and then opens the graph for queries. The caller closes it.
func (f *graphFlags) open(command *cobra.Command) (*query.Graph, error) {
	w, err := f.current(command)
	if err != nil {
		return nil, err
	}
	return openHere(w)
}

// openHere opens a graph in which paths are tried from the working folder first.
func openHere(w *workspace.Workspace) (*query.Graph, error) {
	graph, err := w.Open()
	if err != nil {
		return nil, failed(err)
	}
	if here, err := os.Getwd(); err == nil {
		here, _ = filepath.EvalSymlinks(here) // on a failure, paths are from the root
		if folder, err := filepath.Rel(w.Root, here); err == nil && filepath.IsLocal(folder) {
			graph.Folder = filepath.ToSlash(folder)
		}
	}
	return graph, nil
}

// pathOr returns a command's optional PATH.
func pathOr(arguments []string, fallback string) string {
	if len(arguments) > 0 {
		return arguments[0]
	}
	return fallback
}

// withExitCode sorts an error from finding, refreshing or looking into a graph.
func withExitCode(err error) error {
	_, badConfig := errors.AsType[workspace.ConfigError](err)
	lookup, badName := errors.AsType[*query.LookupError](err)
	if badConfig || errors.Is(err, engine.ErrOptions) || badName && lookup.Ambiguous() {
		return misconfigured(err)
	}
	return failed(err)
}
