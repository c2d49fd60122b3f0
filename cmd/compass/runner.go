package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/runner"
	"github.com/compass-graph/compass/internal/tree/config"
)

func newRunnerCommand() *cobra.Command {
	var out string
	command := &cobra.Command{
		Use:   "runner",
		Short: "Extract modules for another program: a JSON request in, NDJSON out",
		Long: `Read one JSON request from stdin, extract the modules that it names, and print
events as NDJSON. The last is a summary with a snapshot's files, or an error.
Nothing is written into the repository. docs/plugins.md describes the protocol.`,
		Example: `  echo '{"repoPath": ".", "modules": [{"name": "app", "path": "."}]}' | compass runner`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			stdout := &printer{to: command.OutOrStdout()}
			if err := serveRequest(command, out, stdout); err != nil {
				stdout.json(runner.Failure(err))
				return err
			}
			return printed(stdout)
		},
	}
	command.Flags().StringVar(&out, "out", "", "keep the cache in the output folder `DIR`, for the next run (default: a scratch folder)")
	return command
}

// serveRequest's error has an exit code.
func serveRequest(command *cobra.Command, out string, stdout *printer) error {
	data, err := io.ReadAll(io.LimitReader(command.InOrStdin(), runner.MaxRequestBytes+1))
	if err != nil {
		return failed(fmt.Errorf("read the request: %w", err))
	}
	request, err := runner.ParseRequest(data)
	if err != nil {
		return misconfigured(fmt.Errorf("request: %w", err))
	}
	if out == "" {
		if out, err = os.MkdirTemp("", "compass-runner-"); err != nil {
			return failed(err)
		}
		defer func() { _ = os.RemoveAll(out) }()
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.String("out", "", "")
	_ = flags.Set("out", out) // any string will do
	settings, err := config.Load(request.Root, flags, os.Getenv)
	if err != nil {
		return misconfigured(err)
	}
	if err := request.Run(command.Context(), buildOptions(request.Root, settings), toolchain(), stdout.json); err != nil {
		return failed(err)
	}
	return nil
}

func toolchain() string { return "compass " + buildVersion() }

// printed returns any failure to write a result.
func printed(stdout *printer) error {
	if stdout.err != nil {
		return failed(stdout.err)
	}
	return nil
}
