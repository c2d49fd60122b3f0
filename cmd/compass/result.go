package main

import (
	"fmt"
	"strings"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/tree/config"
)

// shownDiagnostics keeps a tree of broken fixtures from burying the result.
const shownDiagnostics = 50

// report prints a build's result, and returns the error that sets the exit code.
func report(stdout, stderr *printer, result *engine.Result, settings config.Settings) error {
	for _, warning := range result.Warnings {
		stderr.line("compass: warning: %s", warning)
	}
	for i, diagnostic := range result.Diagnostics {
		if i == shownDiagnostics && !settings.Explain {
			stderr.line("compass: %d more not shown; --explain lists all", len(result.Diagnostics)-i)
			break
		}
		stderr.line("%s", diagnostic)
	}

	details := stdout
	if settings.JSON {
		details = stderr
	}
	for _, explanation := range result.Explanations {
		details.line("%s", explanation)
	}
	if settings.Timing {
		printTiming(details, result.Receipt)
	}
	if settings.JSON {
		stdout.json(result.Receipt)
	} else {
		stdout.line("%s", summary(result.Receipt, settings.Out))
	}
	if settings.Verify {
		printDifferences(details, result.Differences)
	}

	if stdout.err != nil {
		return failed(stdout.err)
	}
	if n := len(result.Differences); n > 0 {
		return found(fmt.Errorf("a clean build differs in %s; --force rebuilds, and please report this as a bug", human.Count(n, "file")))
	}
	return nil
}

func summary(receipt engine.Receipt, out string) string {
	files := receipt.Files
	var changes []string
	for _, change := range []struct {
		files int
		verb  string
	}{{files.Added, "added"}, {files.Changed, "changed"}, {files.Renamed, "renamed"}, {files.Deleted, "deleted"}} {
		if change.files > 0 {
			changes = append(changes, fmt.Sprintf("%d %s", change.files, change.verb))
		}
	}
	text := out + " is up to date"
	if receipt.Published {
		text = "Updated " + out
	}
	text += fmt.Sprintf(": %s and %s from %s", human.Count(receipt.Nodes, "node"), human.Count(receipt.Links, "link"), human.Count(files.Total, "file"))
	if len(changes) > 0 {
		text += " (" + strings.Join(changes, ", ") + ")"
	}
	if receipt.Diagnostics > 0 {
		text += "; " + human.Count(receipt.Diagnostics, "diagnostic")
	}
	return text
}

func printTiming(p *printer, receipt engine.Receipt) {
	const row = "%-10v %9v %9v %8v"
	p.line(row, "stage", "computed", "reused", "ms")
	var total int64
	for _, stage := range engine.Stages() {
		work := receipt.Stages[stage]
		p.line(row, stage, work.Computed, work.Reused, work.Milliseconds)
		total += work.Milliseconds
	}
	p.line(row, "total", "", "", total)
}

func printDifferences(p *printer, differences []engine.Difference) {
	if len(differences) == 0 {
		p.line("Verified: a clean build gives the same bytes")
	}
	for _, difference := range differences {
		p.line("%s differs (- published, + clean build):", difference.Artifact)
		for _, record := range difference.Extra {
			p.line("- %s", record)
		}
		for _, record := range difference.Missing {
			p.line("+ %s", record)
		}
		if difference.Omitted > 0 {
			p.line("  and %d more", difference.Omitted)
		}
	}
}
