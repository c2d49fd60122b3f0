package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/tree/config"
)

func newLayersCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "layers [PATH]",
		Short: "List, prune or remove what extract has stored",
		Long: `List the layers in PATH/.compass/layers, by default the nearest from here upward.
A layer is stale where a file that it describes has changed or gone. Those records
are left out of the graph but kept, so they return with the file.`,
		Example: `  compass layers
  compass layers prune
  compass layers remove postgres`,
		Args: cobra.MaximumNArgs(1),
		RunE: listLayers,
	}
	command.PersistentFlags().String("root", "", "use the layers of the folder `PATH`")
	command.PersistentFlags().Bool("json", false, "print JSON")
	command.AddCommand(&cobra.Command{
		Use: "list [PATH]", Short: "List the layers", Example: "  compass layers list --json", Args: cobra.MaximumNArgs(1), RunE: listLayers,
	}, &cobra.Command{
		Use: "prune [NAME...]", Short: "Delete the records of files that have changed or gone", Example: "  compass layers prune semantic", RunE: pruneLayers,
	}, &cobra.Command{
		Use: "remove NAME...", Short: "Delete layers", Example: "  compass layers remove scip", Args: cobra.MinimumNArgs(1), RunE: removeLayers,
	})
	return command
}

func layersRoot(command *cobra.Command) string {
	if root, _ := command.Flags().GetString("root"); root != "" {
		return root
	}
	root, _ := workspace.Root("", "") // on a failure, the current folder is tried by its name
	return cmp.Or(root, ".")
}

// surveyLayers's error has an exit code.
func surveyLayers(command *cobra.Command, root string) (*layer.Tree, []layer.Report, error) {
	settings, err := config.Load(root, command.Flags(), os.Getenv)
	if err != nil {
		return nil, nil, misconfigured(err)
	}
	options := buildOptions(root, settings)
	if manifest, err := graphdoc.ReadManifest(settings.Out); err == nil { // what was scanned decides what is stale
		options.Exclude, options.NoGitignore, options.MaxSourceBytes = manifest.Options.Exclude, manifest.Options.NoGitignore, manifest.Options.MaxSourceBytes
		options.Languages = manifest.Options.Languages
	}
	tree, err := engine.Scan(command.Context(), options)
	if err != nil {
		return nil, nil, withExitCode(err)
	}
	reports, err := tree.Survey()
	if err != nil {
		return nil, nil, failed(err)
	}
	return tree, reports, nil
}

// printLayers prints a value under --json, and else runs text.
func printLayers(command *cobra.Command, value any, text func(*printer)) error {
	stdout := &printer{to: command.OutOrStdout()}
	if asJSON, _ := command.Flags().GetBool("json"); asJSON {
		stdout.json(value)
	} else {
		text(stdout)
	}
	if stdout.err != nil {
		return failed(stdout.err)
	}
	return nil
}

func listLayers(command *cobra.Command, arguments []string) error {
	_, reports, err := surveyLayers(command, pathOr(arguments, layersRoot(command)))
	if err != nil {
		return err
	}
	return printLayers(command, reports, func(stdout *printer) {
		if len(reports) == 0 {
			stdout.line("No layer is stored; compass extract makes them")
		}
		for _, r := range reports {
			if r.Error != "" {
				stdout.line("%s: %s: %s", r.Name, r.State, r.Error)
				continue
			}
			stdout.line("%s: %s; %s and %s in %s; %d to prune", r.Name, r.State, human.Count(r.Nodes, "node"), human.Count(r.Links, "link"), human.Count(r.Fragments, "fragment"), r.Prunable)
			for _, path := range r.Stale {
				stdout.line("  stale: %s", path)
			}
			for _, path := range r.Missing {
				stdout.line("  missing: %s", path)
			}
			for _, path := range r.Migrations {
				stdout.line("  changed migration: %s", path)
			}
			if r.State != graphdoc.LayerCurrent {
				stdout.line("  %s", layer.Remedy(r.Name, &r.LayerState))
			}
		}
	})
}

func noSuchLayer(name string) error {
	return misconfigured(fmt.Errorf("there is no layer %q; compass layers lists them", name))
}

func pruneLayers(command *cobra.Command, names []string) error {
	tree, reports, err := surveyLayers(command, layersRoot(command))
	if err != nil {
		return err
	}
	for _, name := range names {
		if !slices.ContainsFunc(reports, func(r layer.Report) bool { return r.Name == name }) {
			return noSuchLayer(name)
		}
	}
	var changed []*graphdoc.Layer
	pruned := map[string]int{}
	for _, r := range reports {
		if len(names) > 0 && !slices.Contains(names, r.Name) {
			continue
		} else if r.Error != "" {
			return failed(errors.New(r.Error))
		}
		if r.Prunable > 0 {
			changed, pruned[r.Name] = append(changed, r.Pruned), r.Prunable
		}
	}
	if err := saveLayers(tree.Root, changed); err != nil {
		return failed(err)
	}
	return printLayers(command, map[string]any{"pruned": pruned}, func(stdout *printer) {
		if len(changed) == 0 {
			stdout.line("Nothing to prune")
		}
		for _, l := range changed {
			stdout.line("Pruned %s from %s", human.Count(pruned[l.Name], "fragment"), l.Name)
		}
	})
}

func removeLayers(command *cobra.Command, names []string) error {
	root := layersRoot(command)
	for _, name := range names {
		if !layer.Exists(root, name) {
			return noSuchLayer(name)
		}
	}
	for _, name := range names {
		if err := layer.Remove(root, name); err != nil {
			return failed(err)
		}
	}
	return printLayers(command, map[string]any{"removed": names}, func(stdout *printer) {
		for _, name := range names {
			stdout.line("Removed %s; the next update takes it out of the graph", name)
		}
	})
}
