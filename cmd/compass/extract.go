package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/cargo"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/drive"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/postgres"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/provider"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/scip"
	"github.com/compass-graph/compass/cmd/compass/internal/sources/semantic"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/tree/config"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

// An extraction is one run of extract.
type extraction struct {
	cargo             bool
	dsn               string
	indexes           []string
	workspace, dryRun bool
	timeout           time.Duration
	// userFlags are those that the user's variables and config can set.
	userFlags *pflag.FlagSet
	model     provider.Config
	mode      string
	reading   semantic.Options

	summary, stderr *printer
	job             *semantic.Job
	options         engine.Options
	tree            *layer.Tree
	made            []*graphdoc.Layer
}

const defaultAPITimeout = 5 * time.Minute

func newExtractCommand() *cobra.Command {
	x := &extraction{userFlags: pflag.NewFlagSet("", pflag.ContinueOnError)}
	command := &cobra.Command{
		Use:   "extract [PATH]",
		Short: "Add what needs another program, a server or a model",
		Long: `Do what update does, and first add a layer for each source that is named. Layers
are stored as text in PATH/.compass/layers, and later updates keep them without
asking the source again. If a source fails, nothing is stored or published.

No document leaves the machine unless --backend, COMPASS_BACKEND or your own config
names a backend. Keys come from OPENAI_API_KEY, ANTHROPIC_API_KEY or GEMINI_API_KEY.`,
		Example: `  compass extract --cargo
  compass extract --postgres postgres://localhost/shop --scip index.scip
  compass extract --backend anthropic --dry-run
  compass extract --google-workspace --backend ollama --model gemma3`,
		Args: cobra.MaximumNArgs(1),
		RunE: x.run,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.BoolVar(&x.cargo, "cargo", false, "add the crates that cargo metadata lists")
	flags.StringVar(&x.dsn, "postgres", "", "add the schemas of the database at `DSN`; PG* variables give what it leaves out")
	flags.StringArrayVar(&x.indexes, "scip", nil, "add the SCIP index in `FILE`; repeats")
	flags.BoolVar(&x.workspace, "google-workspace", false, "add the documents that .gdoc, .gsheet and .gslides files point to")
	x.userFlags.SortFlags = false
	x.declareModelFlags(x.userFlags)
	flags.AddFlagSet(x.userFlags)
	flags.BoolVar(&x.dryRun, "dry-run", false, "list what would be sent to the model, and do nothing else")
	config.Declare(flags)
	return command
}

func (x *extraction) run(command *cobra.Command, arguments []string) error {
	root := append(arguments, ".")[0]
	settings, err := config.Load(root, command.Flags(), os.Getenv)
	if err == nil {
		err = applyUserSettings(x.userFlags)
	}
	if err == nil {
		err = x.chooseModel(command.Flags())
	}
	if err != nil {
		return misconfigured(err)
	}
	x.options = buildOptions(root, settings)
	if x.tree, err = engine.Scan(command.Context(), x.options); err != nil {
		return withExitCode(err)
	}
	stdout := &printer{to: command.OutOrStdout()}
	if x.summary, x.stderr = stdout, (&printer{to: command.ErrOrStderr()}); x.dryRun {
		return x.showPlan(command.Context(), stdout, settings.JSON)
	} else if settings.JSON {
		x.summary = x.stderr
	}
	if err := migrateLayers(x.tree.Root); err != nil {
		return failed(err)
	}
	if err := x.makeLayers(command); err != nil {
		return err
	}
	if err := x.saveLayers(); err != nil {
		return failed(err)
	}
	return update(command, x.options, settings)
}

// makeLayers leaves the source that costs money for last. Its error has an exit code.
func (x *extraction) makeLayers(command *cobra.Command) error {
	for _, source := range []struct {
		name   string
		wanted bool
		make   func(context.Context) (*graphdoc.Layer, error)
	}{
		{cargo.Name, x.cargo, func(ctx context.Context) (*graphdoc.Layer, error) { return cargo.Extract(ctx, x.tree, x.timeout) }},
		{postgres.Name, command.Flags().Changed("postgres"), x.postgres},
		{scip.Name, len(x.indexes) > 0, x.scip},
		{drive.Name, x.workspace, x.drive},
		{semantic.Name, x.reading.Provider != nil, x.semantic},
	} {
		if !source.wanted {
			continue
		}
		previous, err := layer.Load(x.tree.Root, source.name) // a damaged one is nil, and may be replaced
		if errors.Is(err, layer.ErrNewer) {
			return failed(fmt.Errorf("%s: %w", source.name, err))
		}
		made, err := source.make(command.Context())
		if errors.Is(err, postgres.ErrDSN) {
			return misconfigured(fmt.Errorf("--postgres: %w", err))
		} else if err != nil {
			return failed(fmt.Errorf("%s: %w", source.name, err))
		}
		if previous != nil && layer.IsEmpty(made) && !layer.IsEmpty(previous) {
			return failed(fmt.Errorf("%[1]s: nothing was found, so the layer is left as it was; to empty it, run `compass layers remove %[1]s`", source.name))
		}
		x.made = append(x.made, made)
	}
	return nil
}

func (x *extraction) saveLayers() error {
	if at := slices.IndexFunc(x.made, func(l *graphdoc.Layer) bool { return l.Name == semantic.Name }); at >= 0 {
		x.made = slices.Replace(x.made, at, at+1, semantic.Split(x.tree.Root, x.made[at])...)
	}
	for _, made := range x.made {
		made.Gone = x.tree.Gone(made)
	}
	if err := saveLayers(x.tree.Root, x.made); err != nil {
		return err
	}
	if len(x.made) == 0 {
		x.stderr.line("compass: no source is named, so this is an update; see compass extract --help")
	}
	for _, made := range x.made {
		describeMade(x.summary, x.stderr, made, x.options.Explain)
	}
	if x.job != nil {
		return x.job.Finish()
	}
	return nil
}

func (x *extraction) postgres(ctx context.Context) (*graphdoc.Layer, error) {
	made, err := postgres.Extract(ctx, x.dsn, x.timeout)
	if err != nil {
		return nil, err
	}
	made.Migrations = x.tree.Migrations()
	return made, nil
}

func (x *extraction) scip(ctx context.Context) (made *graphdoc.Layer, err error) {
	previous, err := layer.Load(x.tree.Root, scip.Name)
	if err != nil {
		return nil, err
	}
	err = engine.Survey(ctx, x.options, func(tree *resolved.Tree) (err error) {
		limited, cancel := context.WithTimeout(ctx, x.timeout)
		defer cancel()
		if made, err = scip.Extract(limited, x.tree, tree, x.indexes, previous); errors.Is(err, context.DeadlineExceeded) {
			return fmt.Errorf("the indexes were not read within %s; see --api-timeout", x.timeout)
		}
		return err
	})
	return made, err
}

func describeMade(stdout, stderr *printer, made *graphdoc.Layer, all bool) {
	listFiles(stderr, made.Name, "left out", made.Skipped, all)
	if made.Name != semantic.Name { // which has told the causes
		listFiles(stderr, made.Name, "missing", made.Missing, all)
	}
	nodes, links := layer.Count(made)
	partial := ""
	if len(made.Missing) > 0 {
		partial = "; partial, as it lacks " + human.Count(len(made.Missing), "file")
	}
	stdout.line("Stored %s: %s and %s%s", layer.Path(made.Name), human.Count(nodes, "node"), human.Count(links, "link"), partial)
}

func listFiles(stderr *printer, source, verdict string, reasons map[string]string, all bool) {
	for i, path := range slices.Sorted(maps.Keys(reasons)) {
		if i == shownDiagnostics && !all {
			stderr.line("%s: %d more not shown; --explain lists all", source, len(reasons)-i)
			break
		}
		stderr.line("%s: %s: %s: %s", source, path, verdict, reasons[path])
	}
}
