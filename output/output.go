// Package output is the stage that writes a graph out: as graph.json, the report and the viewer,
// and in other tools' formats.
//
// Other programs call [WriteJSON], [Write] and [Save]. The rest takes internal types, and serves
// the engine alone.
//
// Rendering never changes the graph, and never reads a file that was published before. For the
// engine, each file is rendered as a list of pieces with keys. The publisher copies a piece whose
// key the old file has, so an edit renders only the records that it changed.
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
