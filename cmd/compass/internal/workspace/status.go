package workspace

import (
	"context"
	"fmt"

	"github.com/compass-graph/compass/engine"
)

// Status says whether the graph is whole and current, under the options that it
// was built with. It writes nothing. notice, which may be nil, is told why it waits.
func (w *Workspace) Status(ctx context.Context, notice func(string)) (*engine.Status, error) {
	options, err := w.Options()
	if err != nil {
		return nil, err
	}
	options.Notice = notice
	return engine.Inspect(ctx, options)
}

// Staleness says why the graph should not be trusted, or nothing if it is current.
// It costs a scan at most: where the answer would take a wait for an update, or a
// build in memory, it says that the graph may be stale.
func (w *Workspace) Staleness(ctx context.Context) string {
	const unknown = "the graph was not refreshed, and may be stale"
	options, err := w.Options()
	if err != nil {
		return unknown
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	options.Notice = func(string) { giveUp() }
	options.Progress = func(p engine.Progress) {
		if p.Stage != engine.StageDetect {
			giveUp()
		}
	}
	switch status, err := engine.Inspect(ctx, options); {
	case err != nil:
		return unknown
	case !status.Current:
		return "the graph is stale; `compass status` says why"
	}
	return ""
}

// StatusLines words a status: a verdict, and then at most limit reasons for it.
func (w *Workspace) StatusLines(s *engine.Status, limit int) []string {
	if !s.Built {
		return []string{"No graph has been built in " + w.Out}
	}
	verdict := "is current and whole"
	switch {
	case !s.Current && !s.Whole:
		verdict = "is stale and damaged"
	case !s.Current:
		verdict = "is stale"
	case !s.Whole:
		verdict = "is damaged"
	}
	lines := []string{fmt.Sprintf("%s %s (nodes: %d, links: %d, files: %d)", w.Out, verdict, s.Nodes, s.Links, s.Files)}
	renames := make([]string, len(s.Renamed))
	for i, rename := range s.Renamed {
		renames[i] = rename.From + " -> " + rename.To
	}
	for _, list := range []struct {
		label string
		items []string
	}{{"damaged", s.Damaged}, {"stale", s.Other}, {"changed", s.Changed}, {"added", s.Added}, {"renamed", renames}, {"deleted", s.Deleted}} {
		for _, item := range list.items {
			lines = append(lines, fmt.Sprintf("  %-8s %s", list.label, item))
		}
	}
	if more := len(lines) - 1 - limit; more > 0 {
		lines = append(lines[:1+limit], fmt.Sprintf("  and %d more", more))
	}
	return lines
}
