package output

import (
	"fmt"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/model"
	"github.com/compass-graph/compass/internal/graph/publish"
	"github.com/compass-graph/compass/internal/graph/record"
)

// The text of graph.json around its records.
const (
	opening     = `{"directed":true,"multigraph":true,"graph":{"schema":"` + graphdoc.Schema + "\"},\n"
	beforeNodes = opening + `"nodes":[`
	beforeLinks = "\n],\"links\":["
)

func afterLinks(list []graphdoc.Hyperedge) string {
	return "\n],\"hyperedges\":[" + hyperedges(list) + "]}\n"
}

// graphJSON has a piece for each part's nodes, then one for each part's links.
// Links hold no community, so a file that only changes community keeps that piece.
func graphJSON(g *model.Graph) publish.Artifact {
	pieces := make([]publish.Piece, 0, 2*g.Parts()+3)
	head, middle, foot := beforeNodes, beforeLinks, afterLinks(g.Hyperedges)
	if g.Options.CommitOutputs { // a list must end where the nodes start; see startRecord
		head = opening + `"hyperedges":[` + hyperedges(g.Hyperedges) + "\n],\"nodes\":["
		middle, foot = "\n"+beforeLinks, "\n]}\n"
	}
	pieces = append(pieces, publish.Literal(head))
	for part := range g.Parts() {
		pieces = append(pieces, nodesPiece(g, part))
	}
	pieces = append(pieces, publish.Literal(middle))
	first := true
	for part := range g.Parts() {
		if part == len(g.Sources) || g.Analysis.Files[part].Links > 0 {
			pieces = append(pieces, linksPiece(g, part, first))
			first = false
		}
	}
	pieces = append(pieces, publish.Literal(foot))
	return publish.Artifact{Name: graphdoc.GraphName, Pieces: pieces}
}

func hyperedges(list []graphdoc.Hyperedge) string {
	if len(list) == 0 {
		return ""
	}
	var text []byte
	for i := range list {
		text = record.AppendHyperedge(separate(text, i == 0), &list[i])
	}
	return string(text) + "\n"
}

// nodesPiece relies on every source having a node: its own.
func nodesPiece(g *model.Graph, part int) publish.Piece {
	return publish.Piece{
		Key: pieceKey(g, g.Key(part), 'n', part == 0),
		Render: func(dst []byte) ([]byte, error) {
			nodes, err := g.Nodes(part)
			if err != nil {
				return nil, fmt.Errorf("render nodes: %w", err)
			}
			for i := range nodes {
				// The shared nodes belong to no file, so each counts as a part of its own.
				dst = startRecord(dst, g, part == 0 && i == 0, i == 0 || part == len(g.Sources))
				dst = record.AppendNode(dst, &nodes[i])
			}
			return dst, nil
		},
	}
}

func linksPiece(g *model.Graph, part int, first bool) publish.Piece {
	digest, _ := g.Part(part)
	return publish.Piece{
		Key: pieceKey(g, fingerprint.Key(digest), 'l', first),
		Render: func(dst []byte) ([]byte, error) {
			opensPart := true
			err := g.EachLink(part, func(link *graphdoc.Link) {
				dst = record.AppendLink(startRecord(dst, g, first && opensPart, opensPart), link)
				opensPart = false
			})
			if err != nil {
				return nil, fmt.Errorf("render links: %w", err)
			}
			return dst, nil
		},
	}
}

// pieceKey marks a hash with the piece's role. That keeps it as unique as hashing
// it again would, which every edit would have to do twice for each file.
func pieceKey(g *model.Graph, key fingerprint.Key, role byte, first bool) fingerprint.Key {
	key[len(key)-1] ^= role
	if first {
		key[len(key)-2] ^= 1
	}
	if g.Options.CommitOutputs {
		key[len(key)-2] ^= 2
	}
	return key
}

// startRecord begins the line of a node or a link. A graph that is committed is laid out for
// git's merges, which keep both versions of a line that both branches changed:
//
//   - An empty line parts one file's records from the next's, since git takes changes to
//     adjacent lines for changes to one.
//   - Commas lead, so records can be added or repeated anywhere after the first.
//   - The first record shares its line with the end of the list before and the start of its own.
//     Two such lines in a row start the list again, which is still JSON. Two bare records would not be.
func startRecord(dst []byte, g *model.Graph, first, opensPart bool) []byte {
	switch {
	case !g.Options.CommitOutputs:
		return separate(dst, first)
	case first:
		return dst
	case opensPart:
		return append(dst, "\n\n,"...)
	}
	return append(dst, "\n,"...)
}

func separate(dst []byte, first bool) []byte {
	if first {
		return append(dst, '\n')
	}
	return append(dst, ',', '\n')
}
