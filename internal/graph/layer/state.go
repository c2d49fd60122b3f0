package layer

import (
	"fmt"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
)

// These are the "source" in the provenance of a layer that copies a server. A server
// can change without a trace in the tree, so such a layer is never known to be current.
const (
	PostgresSource = "pg_catalog"
	DriveSource    = "Drive API v3"
)

// StateOf sums up the other fields of a state in a word.
func StateOf(s *graphdoc.LayerState) string {
	switch source := s.Provenance["source"]; {
	case s.Error != "":
		return graphdoc.LayerDamaged
	case len(s.Missing) > 0:
		return graphdoc.LayerPartial
	case len(s.Stale) > 0 || len(s.Migrations) > 0 || s.DroppedLinks > 0:
		return graphdoc.LayerStale
	case source == PostgresSource || source == DriveSource:
		return graphdoc.LayerSnapshot
	}
	return graphdoc.LayerCurrent
}

// NeedsAttention reports whether a layer is stale, partial or damaged.
func NeedsAttention(s *graphdoc.LayerState) bool {
	return s.State != graphdoc.LayerCurrent && s.State != graphdoc.LayerSnapshot
}

// Explain says why a layer is not current, and what the user can do about it.
func Explain(name string, s *graphdoc.LayerState) string {
	var causes []string
	if s.Error != "" {
		causes = append(causes, s.Error)
	}
	if len(s.Missing) > 0 {
		causes = append(causes, "it lacks "+someFiles(s.Missing))
	}
	if len(s.Stale) > 0 {
		causes = append(causes, "its records of "+someFiles(s.Stale)+" are left out, as changed or gone")
	}
	if len(s.Migrations) > 0 {
		causes = append(causes, "the migrations have changed in "+someFiles(s.Migrations))
	}
	if s.DroppedLinks > 0 {
		causes = append(causes, human.Count(s.DroppedLinks, "link")+" lost an end")
	}
	return strings.Join(append(causes, Remedy(name, s)), "; ")
}

// Remedy says what the user can do about a layer that is not current.
func Remedy(name string, s *graphdoc.LayerState) string {
	switch {
	case s.State == graphdoc.LayerDamaged:
		return fmt.Sprintf("repair it, or run `compass layers remove %s`", name)
	case s.State == graphdoc.LayerSnapshot:
		return "only `compass extract` can tell whether the server has changed since"
	case len(s.Stale) > 0:
		return "`compass extract` renews it, and `compass layers prune` forgets what is gone"
	}
	return "`compass extract` renews it"
}

func someFiles(paths []string) string {
	const shown = 3
	if len(paths) <= shown {
		return strings.Join(paths, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(paths[:shown], ", "), len(paths)-shown)
}
