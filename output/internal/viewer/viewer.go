// Package viewer renders graph.html: one offline page, followed by its data.
//
// The data is a chunk of text for each part of the graph. A chunk depends on its
// own fragment and communities alone, so an edit renders one chunk and the rest
// are copied. Users' text appears only in chunks and in the overview, both
// inert, and the page's policy lets nothing run or load but its own code.
package viewer

import (
	"fmt"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// Artifact returns graph.html.
func Artifact(g *model.Graph) publish.Artifact {
	pieces := make([]publish.Piece, 0, g.Parts()+3)
	pieces = append(pieces,
		publish.Piece{Key: fingerprint.For("viewer page").Key(), Render: appendPage},
		publish.Piece{Key: g.Analysis.Key, Render: func(dst []byte) ([]byte, error) { return appendOverview(dst, g) }},
	)
	for part := range g.Parts() {
		pieces = append(pieces, publish.Piece{
			Key: g.Key(part),
			Render: func(dst []byte) ([]byte, error) {
				dst, err := appendChunk(dst, g, part)
				if err != nil {
					return nil, fmt.Errorf("render %s: %w", graphdoc.ViewerName, err)
				}
				return dst, nil
			},
		})
	}
	pieces = append(pieces, publish.Literal("</div>\n</body>\n</html>\n"))
	return publish.Artifact{Name: graphdoc.ViewerName, Pieces: pieces}
}
