package main

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/cmd/compass/internal/collector"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/base/memory"
	"github.com/compass-graph/compass/internal/tree/config"
)

func newWatchCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "watch [PATH]",
		Short: "Build the graph, and keep it current as files change",
		Long: `Build the graph of the folder PATH (by default the current one) as update does,
and again after each change, with one line for each rebuild. A failed build is
shown, the last good graph stays, and watching goes on. Ctrl-C stops it.

PATH/.compass/config.toml is read again when it changes. Other commands can use
and update the graph meanwhile.`,
		Example: `  compass watch
  compass watch --json --debounce 500ms
  compass watch --poll=5s /mnt/share/service`,
		Args: cobra.MaximumNArgs(1),
	}
	var options engine.WatchOptions
	flags := command.Flags()
	flags.SortFlags = false
	flags.DurationVar(&options.Debounce, "debounce", engine.DefaultDebounce, "publish once changes have paused for this `DURATION`")
	flags.DurationVar(&options.Poll, "poll", 0, "scan every `DURATION`, and don't rely on the system's events")
	flags.Lookup("poll").NoOptDefVal = engine.DefaultPoll.String()
	config.Declare(flags)
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if options.Debounce < 0 || options.Poll < 0 {
			return errors.New("--debounce and --poll can't be negative")
		}
		options.Debounce = max(options.Debounce, 1) // zero would be the default
		return runWatch(command, append(arguments, ".")[0], options)
	}
	return command
}

func runWatch(command *cobra.Command, root string, options engine.WatchOptions) (err error) {
	ctx, stop := context.WithCancel(command.Context())
	defer stop()
	s := &watchSession{flags: command.Flags(), stdout: &printer{to: command.OutOrStdout()}, stderr: &printer{to: command.ErrOrStderr()}}
	if s.here, err = os.Getwd(); err != nil {
		return failed(err)
	}
	s.root = s.absolute(root)
	if _, err := s.load(); err != nil {
		return misconfigured(err)
	}

	options.Options, options.Inputs = s.load, []string{filepath.Join(s.root, config.FileName)}
	options.Built = func(result *engine.Result, err error) {
		if s.show(result, err); s.stdout.err != nil {
			stop()
		}
	}
	options.Idle = memory.Release
	err = engine.Watch(ctx, options)
	s.bar.clear()
	if err = errors.Join(err, s.stdout.err); err != nil {
		return withExitCode(err)
	}
	return nil
}

// A watchSession is the settings and the screen of one `compass watch`.
type watchSession struct {
	flags *pflag.FlagSet
	// here is the working folder at the start. It may be removed and made again.
	here, root string
	settings   config.Settings

	stdout, stderr *printer
	bar            *progress
	last           engine.Result
}

func (s *watchSession) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.here, path)
}

// load starts a build.
func (s *watchSession) load() (engine.Options, error) {
	collector.Tune()
	settings, err := config.Load(s.root, s.flags, os.Getenv)
	if err != nil {
		return engine.Options{}, err
	}
	settings.Out = s.absolute(settings.Out)
	options := buildOptions(s.root, settings)
	if relative, err := filepath.Rel(s.here, settings.Out); err == nil && filepath.IsLocal(relative) {
		settings.Out = relative
	}
	s.bar.clear()
	s.settings, s.bar = settings, newProgress(s.stderr.to)
	options.Progress = s.bar.show
	options.Notice = func(message string) {
		s.bar.clear()
		s.stderr.line("compass: %s", message)
	}
	return options, nil
}

// show prints a build as update does, but for the complaints that the last one made too.
func (s *watchSession) show(result *engine.Result, err error) {
	s.bar.clear()
	if err == nil {
		fresh := *result
		fresh.Warnings = notAmong(result.Warnings, s.last.Warnings)
		fresh.Diagnostics = notAmong(result.Diagnostics, s.last.Diagnostics)
		s.last = engine.Result{Warnings: result.Warnings, Diagnostics: result.Diagnostics}
		err = report(s.stdout, s.stderr, &fresh, s.settings)
	}
	if err != nil && s.stdout.err == nil {
		for line := range strings.Lines(err.Error()) {
			s.stderr.line("compass: %s", strings.TrimSuffix(line, "\n"))
		}
	}
}

func notAmong[T comparable](items, known []T) []T {
	seen := make(map[T]bool, len(known))
	for _, item := range known {
		seen[item] = true
	}
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return seen[item] })
}
