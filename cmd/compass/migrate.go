package main

import (
	"github.com/spf13/cobra"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex"
	"github.com/compass-graph/compass/cmd/compass/internal/workspace"
	"github.com/compass-graph/compass/internal/base/human"
)

func newMigrateCommand() *cobra.Command {
	var asJSON bool
	pages := &cobra.Command{
		Use:   "codeindex [PATH]",
		Short: "Move knowledge/codegraph to knowledge/codeindex",
		Long: `Move the pages in knowledge/codegraph to knowledge/codeindex, rewrite their
identities, and drop the candidates and decisions in .compass/index. If it is
interrupted, run it again.`,
		Example: `  compass migrate codeindex`,
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, arguments []string) error {
			root, err := workspace.Root(pathOr(arguments, ""), "")
			if err != nil {
				return misconfigured(err)
			}
			result, err := codeindex.Migrate(root)
			return finishStep(command, asJSON, result, err, printMigration)
		},
	}
	pages.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	return groupCommand(&cobra.Command{
		Use:     "migrate",
		Short:   "Move what an earlier layout left to where it now belongs",
		Example: `  compass migrate codeindex`,
	}, pages)
}

func printMigration(p *printer, result *codeindex.Migration) {
	switch result.Status {
	case "migrated":
		p.line("Moved %s to %s, and rewrote %d of them", human.Count(result.Moved, "file"), codeindex.PagesFolder, result.Rewritten)
	case "resumed":
		p.line("Finished an interrupted migration to %s", codeindex.PagesFolder)
	default:
		p.line("Nothing to migrate")
	}
	printNext(p, result.Next)
}
