package export

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// dotNodes is the size past which dot's layout takes minutes.
const dotNodes = 2000

const slashMarker = "// " + marker + "\n"

func dotListing() listing {
	// Graphviz keeps backslashes in an ID, and expands both them and entities in a label.
	id := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	label := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	return listing{
		name: Dot.fileName(),
		head: slashMarker + `digraph compass {
  graph [rankdir=LR, fontname="Helvetica"];
  node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11];
  edge [color="#7d889c", fontcolor="#626c7f", fontname="Helvetica", fontsize=9];
`,
		foot: "}\n",
		node: func(out *bytes.Buffer, n *graphdoc.Node) {
			fill, stroke := colours(n)
			fmt.Fprintf(out, "  \"%s\" [label=\"%s\", kind=\"%s\", color=%q, fillcolor=%q];\n",
				id.Replace(encodeControls(n.ID)), label.Replace(caption(cmp.Or(n.Label, n.ID), 200)), id.Replace(n.Kind), stroke, fill)
		},
		link: func(out *bytes.Buffer, l *graphdoc.Link) {
			style := ""
			if l.Confidence != graphdoc.Extracted {
				style = ", style=dashed"
			}
			fmt.Fprintf(out, "  \"%s\" -> \"%s\" [label=\"%s\", confidence=\"%s\"%s];\n",
				id.Replace(encodeControls(l.Source)), id.Replace(encodeControls(l.Target)), label.Replace(l.Relation), id.Replace(l.Confidence), style)
		},
	}
}
