package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/export"
)

type exportFlags struct {
	graphFlags
	to, community, around, level string
	depth                        uint
	json                         bool
}

func newExportCommand() *cobra.Command {
	var f exportFlags
	command := &cobra.Command{
		Use:   "export FORMAT --to PATH",
		Short: "Write the graph, or a part of it, for another tool",
		Long: `Write the graph, or a part of it, in another tool's format:

  graphml    for NetworkX, Gephi and yEd
  dot        for Graphviz
  svg        a finished picture
  mermaid    a flowchart for Markdown
  cypher     statements for Neo4j
  csv        a folder of two files for neo4j-admin import
  obsidian   a folder of linked notes

An export replaces only files that an earlier export wrote. To publish formats with
each update, list them in .compass/config.toml: exports = ["graphml"].` + symbolHelp,
		Example: `  compass export graphml --to graph.graphml
  compass export svg --level package --to packages.svg
  compass export mermaid --around DB.Close --to -
  compass export obsidian --community store/db.go --to notes/store`,
		Args:      cobra.ExactArgs(1),
		ValidArgs: export.Formats(),
		RunE: func(command *cobra.Command, arguments []string) error {
			if err := f.check(command, arguments[0]); err != nil {
				return err
			}
			return f.run(command, export.Format(arguments[0]))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.to, "to", "", "write to `PATH`: a file, - for stdout, or for csv and obsidian a folder")
	flags.StringVar(&f.community, "community", "", "only the community with this `ID`, or the one that holds this SYMBOL")
	flags.StringVar(&f.around, "around", "", "only this `SYMBOL`, what it contains, and what is linked to those")
	flags.UintVar(&f.depth, "depth", 1, "with --around, go `N` links out")
	flags.StringVar(&f.level, "level", "", "the finest `LEVEL` of node: package, file or symbol (default: symbol, or what fits a picture)")
	flags.BoolVar(&f.json, "json", false, "say what was written as JSON")
	f.declare(command)
	command.MarkFlagsMutuallyExclusive("community", "around")
	return command
}

func (f *exportFlags) check(command *cobra.Command, format string) error {
	if err := export.CheckFormats(format); err != nil {
		return err
	}
	given := command.Flags().Changed
	switch {
	case f.to == "":
		return errors.New("--to is required")
	case f.to == "-" && export.Format(format).IsFolder():
		return fmt.Errorf("%s takes several files, so --to must name a folder", format)
	case f.to == "-" && f.json:
		return errors.New("--json and --to - can't share stdout")
	case !export.Format(format).IsFolder() && os.IsPathSeparator(f.to[len(f.to)-1]):
		return fmt.Errorf("%s takes one file, so --to must not name a folder", format)
	case !slices.Contains([]export.Level{"", export.Packages, export.Files, export.Symbols}, export.Level(f.level)):
		return fmt.Errorf("--level: %q is not package, file or symbol", f.level)
	case given("depth") && !given("around"):
		return errors.New("--depth needs --around")
	case (given("around") || given("community")) && f.around+f.community == "":
		return errors.New("the part to export is empty")
	}
	return nil
}

func (f *exportFlags) run(command *cobra.Command, format export.Format) error {
	w, err := f.published(command)
	if err != nil {
		return err
	}
	if to, err := filepath.Abs(f.to); err == nil {
		if rest, err := filepath.Rel(filepath.Join(w.Out, export.SidecarFolder), to); err == nil && filepath.IsLocal(rest) {
			return fmt.Errorf("%s is where updates publish the configured exports, and remove others; choose another place", f.to)
		}
	}
	graph, err := f.read(w)
	if err != nil {
		return withExitCode(err)
	}
	result, err := export.New(format, graph, export.Level(f.level))
	if err != nil {
		return failed(err)
	}
	stdout, stderr := &printer{to: command.OutOrStdout()}, &printer{to: command.ErrOrStderr()}
	if result.Warning != "" {
		stderr.line("compass: warning: %s", result.Warning)
	}
	if f.to == "-" {
		buffered := bufio.NewWriter(stdout.to)
		err = cmp.Or(result.Print(buffered), buffered.Flush())
	} else if err = result.Write(command.Context(), f.to); err == nil && f.json {
		stdout.json(result)
	} else if err == nil {
		stdout.line("Wrote %s: %s and %s", f.to, human.Count(result.Nodes, "node"), human.Count(result.Links, "link"))
	}
	printWarnings(command, result.Kept)
	if err = cmp.Or(err, stdout.err); err != nil {
		return failed(fmt.Errorf("export: %w", err))
	}
	return nil
}

// read returns the part of the graph that the flags choose.
func (f *exportFlags) read(w *workspace.Workspace) (*graphdoc.Graph, error) {
	if f.around+f.community == "" {
		graph, _, err := w.Read()
		return graph, err
	}
	published, err := w.OpenPublished()
	if err != nil {
		return nil, err
	}
	defer func() { _ = published.Close() }()
	published.Folder = workingFolder(w)

	community, err := strconv.ParseUint(f.community, 10, 32)
	var id string
	if err != nil {
		node, err := published.Lookup(f.around+f.community, query.DefaultSearchLimit)
		if err != nil {
			return nil, err
		}
		if f.around != "" {
			return published.RecordsAround(node, asInt(f.depth))
		}
		id, community = published.Describe(node).ID, 0
	}
	if published.Options.NoCluster {
		return nil, errors.New("the graph has no communities, since it was built with --no-cluster")
	}
	graph, err := published.Whole()
	if err != nil {
		return nil, err
	}
	for i := range graph.Nodes {
		if n := &graph.Nodes[i]; n.Community != 0 && (n.ID == id || n.Community == uint32(community)) {
			return export.Community(graph, n.Community), nil
		}
	}
	return nil, fmt.Errorf("%q names no community; give a `community` from graph.json, or a symbol or file that has one", f.community)
}
