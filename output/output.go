// Package output renders an analysed graph as the published artifacts.
//
// Rendering never changes the graph, and never reads an earlier artifact. An
// artifact comes as keyed pieces, which package publish copies from the previous
// generation where it can, so a fragment is decoded only if it has changed.
package output

import (
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/output/internal/viewer"
)

// Artifacts returns everything to publish but the manifest, which needs their digests.
func Artifacts(g *model.Graph) ([]publish.Artifact, error) {
	report := publish.Literal(renderReport(g))
	artifacts := []publish.Artifact{
		graphJSON(g),
		{Name: graphdoc.ReportName, Pieces: []publish.Piece{report}},
	}
	if !g.Options.NoViz {
		artifacts = append(artifacts, viewer.Artifact(g))
	}
	return artifacts, nil
}
