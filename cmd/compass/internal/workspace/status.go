package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// Status says whether the graph is whole and current, under the options that it
// was built with. It writes nothing. notice, which may be nil, is told why it waits.
//
// To a user the layers are part of the graph. So a stale one makes it stale, and with
// a partial or a damaged one it is not whole.
func (w *Workspace) Status(ctx context.Context, notice func(string)) (*engine.Status, error) {
	options, err := w.Options()
	if err != nil {
		return nil, err
	}
	options.Notice = notice
	status, err := engine.Inspect(ctx, options)
	if err != nil {
		return nil, err
	}
	status.Current = status.Current && !hasLayer(status, graphdoc.LayerStale)
	status.Whole = status.Whole && !hasLayer(status, graphdoc.LayerPartial) && !hasLayer(status, graphdoc.LayerDamaged)
	return status, nil
}

func hasLayer(s *engine.Status, state string) bool {
	for _, l := range s.Layers {
		if l.State == state {
			return true
		}
	}
	return false
}

// Remedy says what to run for a graph that is not current and whole.
func Remedy(s *engine.Status) string {
	if !s.Built || s.Lagging || len(s.Damaged)+len(s.Other)+len(s.Changed)+len(s.Added)+len(s.Renamed)+len(s.Deleted) > 0 {
		return "`compass update` brings the graph up to date"
	}
	return "a layer needs more than an update; see `compass layers`"
}

func verdictOf(s *engine.Status) string {
	var faults []string
	if !s.Current {
		faults = append(faults, "stale")
	}
	if hasLayer(s, graphdoc.LayerPartial) {
		faults = append(faults, "partial")
	}
	if len(s.Damaged) > 0 || hasLayer(s, graphdoc.LayerDamaged) {
		faults = append(faults, "damaged")
	}
	if len(faults) == 0 {
		return "is current and whole"
	}
	return "is " + strings.Join(faults, " and ")
}

func describeLayers(s *engine.Status) (lines []string) {
	for _, name := range slices.Sorted(maps.Keys(s.Layers)) {
		if l := s.Layers[name]; l.State != graphdoc.LayerCurrent {
			lines = append(lines, fmt.Sprintf("%s: %s: %s", name, l.State, layer.Explain(name, &l)))
		}
	}
	return lines
}

// Staleness says why the graph should not be trusted, or nothing if it is current. published
// says that the published files are meant, and not what queries read.
// It costs a scan at most: where the answer would take a wait for an update, or a
// build in memory, it says that the graph may be stale.
func (w *Workspace) Staleness(ctx context.Context, published bool) string {
	const unknown = "the graph was not refreshed, and may be stale"
	options, err := w.Options()
	if err != nil {
		return unknown
	}
	ctx, giveUp := context.WithCancel(ctx)
	defer giveUp()
	options.Notice = func(string) { giveUp() }
	options.Progress = func(p engine.Progress) {
		const fewFiles = 64 // those just saved are read again, which is no build
		if p.Stage != engine.StageDetect && (p.Stage != engine.StageExtract || p.Total > fewFiles) {
			giveUp()
		}
	}
	switch status, err := engine.Inspect(ctx, options); {
	case err != nil:
		return unknown
	case !status.Current && (published || !status.Lagging):
		return "the graph is stale; `compass status` says why"
	case !published && status.RefreshDue:
		return "the graph is stale: files have changed since the last query"
	}
	return ""
}

// StatusLines words a status: a verdict, and then at most limit reasons for it.
func (w *Workspace) StatusLines(s *engine.Status, limit int) []string {
	if !s.Built {
		return []string{"No graph has been built in " + w.Out}
	}
	lines := []string{fmt.Sprintf("%s %s (nodes: %d, links: %d, files: %d)", w.Out, verdictOf(s), s.Nodes, s.Links, s.Files)}
	if s.Lagging {
		lines = append(lines, "  Queries are current; only the published files lag behind.")
		limit++
	}
	renames := make([]string, len(s.Renamed))
	for i, rename := range s.Renamed {
		renames[i] = rename.From + " -> " + rename.To
	}
	for _, list := range []struct {
		label string
		items []string
	}{{"damaged", s.Damaged}, {"layer", describeLayers(s)}, {"stale", s.Other}, {"changed", s.Changed}, {"added", s.Added}, {"renamed", renames}, {"deleted", s.Deleted}} {
		for _, item := range list.items {
			lines = append(lines, fmt.Sprintf("  %-8s %s", list.label, item))
		}
	}
	if more := len(lines) - 1 - limit; more > 0 {
		lines = append(lines[:1+limit], fmt.Sprintf("  and %d more", more))
	}
	return lines
}
