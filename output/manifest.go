package output

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/graph/record"
)

// Manifest returns manifest.json for the artifacts that were written. The list
// of files comes last, one a line, so that a reader can stop before it.
func Manifest(g *model.Graph, written []publish.Summary) publish.Artifact {
	render := func(dst []byte) ([]byte, error) {
		manifest := graphdoc.Manifest{
			Schema:    graphdoc.ManifestSchema,
			Options:   g.Options,
			Nodes:     g.Analysis.Nodes,
			Links:     g.Analysis.Links,
			Languages: model.CountLanguages(g.Sources),
			Layers:    map[string]graphdoc.LayerState{},
			Artifacts: map[string]graphdoc.Artifact{},
		}
		maps.Copy(manifest.Layers, g.Layers)
		for _, a := range written {
			manifest.Artifacts[a.Name] = graphdoc.Artifact{Digest: a.Digest.String(), Size: a.Size}
		}
		head, err := json.MarshalIndent(manifest, "", "  ")
		if err != nil {
			return nil, fmt.Errorf("render manifest: %w", err)
		}
		dst = append(append(dst, head[:len(head)-len("\n}")]...), ",\n  \"files\": ["...)
		for i := range g.Scanned {
			dst = record.AppendFile(append(separate(dst, i == 0), "    "...), &g.Scanned[i])
		}
		return append(dst, "\n  ]\n}\n"...), nil
	}
	return publish.Artifact{Name: graphdoc.ManifestName, Pieces: []publish.Piece{{Render: render}}}
}
