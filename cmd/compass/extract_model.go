package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/drive"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/remote"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/semantic"
	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/disk"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// declareModelFlags adds those that a variable or the user's own config can set too.
func (x *extraction) declareModelFlags(flags *pflag.FlagSet) {
	flags.StringVar(&x.model.Backend, "backend", "", "send documents and media to a model of `NAME`: openai, anthropic, gemini, ollama or none")
	flags.StringVar(&x.model.Model, "model", "", "the model's `NAME` (default: a small one of the backend)")
	flags.StringVar(&x.model.TranscriptionModel, "transcription-model", "", "the `NAME` of the model for audio and video")
	flags.StringVar(&x.model.BaseURL, "base-url", "", "reach the backend at `URL`")
	flags.StringVar(&x.mode, "mode", "standard", "`MODE` is standard, or deep for minor concepts and implied relations")
	flags.IntVar(&x.reading.TokenBudget, "token-budget", 4000, "put about `N` tokens of text in one request")
	flags.IntVar(&x.reading.MaxConcurrency, "max-concurrency", 4, "have at most `N` requests under way")
	flags.DurationVar(&x.timeout, "api-timeout", defaultAPITimeout, "give one request, program, database or index this much `TIME`")
	flags.BoolVar(&x.reading.NoMedia, "no-media", false, "send no image, audio or video")
	flags.BoolVar(&x.reading.DedupLLM, "dedup-llm", false, "let the model decide whether concepts of one name are the same")
	flags.BoolVar(&x.reading.AllowPartial, "allow-partial", false, "publish a layer even if some documents failed")
}

// applyUserSettings fills in the flags that were not given: from COMPASS_*, and then
// from [extract] in the user's config. A repository has no say in them.
func applyUserSettings(flags *pflag.FlagSet) (err error) {
	name, table, err := readUserConfig()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		key := strings.ReplaceAll(flag.Name, "-", "_")
		source := "COMPASS_" + strings.ToUpper(key)
		value := os.Getenv(source)
		if configured, ok := table[key]; ok && value == "" {
			source, value = name+": "+key, fmt.Sprint(configured)
		}
		if delete(table, key); !flag.Changed && value != "" && flag.Value.Set(value) != nil {
			err = fmt.Errorf("%s: %q is not a %s", source, value, flag.Value.Type())
		}
	})
	if len(table) > 0 {
		return fmt.Errorf("%s: unknown key %q in [extract]", name, slices.Min(slices.Collect(maps.Keys(table))))
	}
	return err
}

func readUserConfig() (name string, table map[string]any, err error) {
	folder, err := os.UserConfigDir()
	if err != nil {
		return "", nil, nil // a user with no home has none
	}
	name = filepath.Join(folder, "compass", "config.toml")
	content, err := disk.Read(name, 1<<20)
	if errors.Is(err, fs.ErrNotExist) {
		return name, nil, nil
	}
	var file struct{ Extract map[string]any }
	if err == nil {
		err = toml.Unmarshal(detect.Text(content.Data), &file)
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		name = fmt.Sprintf("%s:%d", name, line)
	}
	return name, file.Extract, err
}

// chooseModel checks the flags, and leaves no provider if no backend is named.
func (x *extraction) chooseModel(flags *pflag.FlagSet) (err error) {
	switch {
	case x.timeout <= 0:
		return errors.New("--api-timeout: it must be positive")
	case x.mode != "standard" && x.mode != "deep":
		return fmt.Errorf("--mode: %q is not standard or deep", x.mode)
	case x.reading.TokenBudget < 100 || x.reading.TokenBudget > 200_000:
		return fmt.Errorf("--token-budget: %d is not from 100 to 200000", x.reading.TokenBudget)
	case x.reading.MaxConcurrency < 1 || x.reading.MaxConcurrency > 256:
		return fmt.Errorf("--max-concurrency: %d is not from 1 to 256", x.reading.MaxConcurrency)
	case x.model.Backend == "" || x.model.Backend == "none":
		for _, name := range [...]string{"dry-run", "model", "base-url", "mode", "dedup-llm"} {
			if flags.Changed(name) {
				return fmt.Errorf("--%s needs --backend", name)
			}
		}
		return nil
	}
	x.reading.Deep, x.model.Policy.Timeout = x.mode == "deep", x.timeout
	if cache, err := os.UserCacheDir(); err == nil { // never the output folder: it holds machine code, and a clone can bring one
		x.reading.CacheFolder = filepath.Join(cache, "compass", "pdf")
	}
	if x.reading.Provider, err = provider.New(x.model, os.Getenv); err != nil || x.dryRun {
		return err
	}
	return x.reading.Provider.CheckKey()
}

func (x *extraction) drive(ctx context.Context) (*graphdoc.Layer, error) {
	options := drive.Options{BaseURL: os.Getenv("COMPASS_DRIVE_URL"), Policy: remote.Policy{Timeout: x.timeout}, AllowPartial: x.reading.AllowPartial}
	if _, err := remote.ParseBase(options.BaseURL); err != nil && options.BaseURL != "" {
		return nil, fmt.Errorf("COMPASS_DRIVE_URL: %w", err)
	}
	previous, err := layer.Load(x.tree.Root, drive.Name)
	if err != nil {
		return nil, err
	}
	return drive.Extract(ctx, x.tree, previous, options)
}

func (x *extraction) prepareJob(ctx context.Context) error {
	previous, err := semantic.Load(x.tree.Root)
	if err != nil {
		return err
	}
	exports, err := layer.Load(x.tree.Root, drive.Name)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(x.made, func(l *graphdoc.Layer) bool { return l.Name == drive.Name }); at >= 0 {
		exports = x.made[at]
	}
	x.job, err = semantic.Prepare(ctx, x.tree, previous, exports, x.reading)
	return err
}

func (x *extraction) semantic(ctx context.Context) (*graphdoc.Layer, error) {
	bar := newProgress(x.stderr.to)
	x.reading.Progress = func(done, total int) { bar.show(engine.Progress{Stage: "chunks", Done: done, Total: total}) }
	if err := x.prepareJob(ctx); err != nil {
		return nil, err
	}
	made, err := x.job.Run(ctx)
	bar.clear()
	usage := x.job.Usage
	cost := fmt.Sprintf("%s used %d input and %d output tokens", human.Count(usage.Requests, "request"), usage.InputTokens, usage.OutputTokens)
	if _, badKey := errors.AsType[provider.KeyError](err); badKey || errors.Is(err, semantic.ErrFruitless) {
		return nil, fmt.Errorf("%w\n%s", err, cost)
	} else if err != nil {
		return nil, fmt.Errorf("%w\n%s. Good replies are kept, so running this again resumes; --allow-partial publishes without the rest", err, cost)
	}
	x.summary.line("Read %s, and %d from the cache: %s; %s dropped as unsupported", human.Count(usage.Read, "file"), usage.Cached, cost, human.Count(usage.DroppedFacts, "fact"))
	listFiles(x.stderr, semantic.Name, "failed", x.job.Failures, x.options.Explain)
	return made, nil
}

func (x *extraction) showPlan(ctx context.Context, stdout *printer, asJSON bool) error {
	if err := x.prepareJob(ctx); err != nil {
		return failed(fmt.Errorf("%s: %w", semantic.Name, err))
	}
	if plan := x.job.Plan(); asJSON {
		stdout.json(plan)
	} else {
		listFiles(x.stderr, semantic.Name, "left out", plan.Skipped, x.options.Explain)
		for _, file := range plan.Files {
			if file.Recording {
				stdout.line("%s: to transcribe, and then to read", file.Path)
			} else {
				stdout.line("%s: about %d tokens", file.Path, file.Tokens)
			}
		}
		stdout.line("Would send %s in %s, about %d input tokens, to %s at %s; %d more are cached",
			human.Count(len(plan.Files), "file"), human.Count(plan.Chunks, "chunk"), plan.Tokens, plan.Model, plan.URL, plan.Cached)
	}
	if stdout.err != nil {
		return failed(stdout.err)
	}
	return nil
}
