package export

import (
	"bytes"
	"encoding/xml"
	"fmt"

	"github.com/compass-graph/compass/graphdoc"
)

const (
	marker    = "Written by Compass, which may replace this file."
	xmlMarker = xml.Header + "<!-- " + marker + " -->\n"
)

func graphMLListing() listing {
	head := xmlMarker + `<graphml xmlns="http://graphml.graphdrawing.org/xmlns">` + "\n"
	const key = "<key id=\"%s%s\" for=%q attr.name=%q attr.type=%q/>\n"
	for _, f := range nodeFields(&graphdoc.Node{}) {
		head += fmt.Sprintf(key, "", f.name, "node", f.name, f.kind)
	}
	for _, f := range linkFields(&graphdoc.Link{}) {
		head += fmt.Sprintf(key, "e_", f.name, "edge", f.name, f.kind)
	}
	return listing{
		name: GraphML.fileName(),
		head: head + `<graph edgedefault="directed">` + "\n",
		foot: "</graph>\n</graphml>\n",
		node: func(out *bytes.Buffer, n *graphdoc.Node) {
			writeXML(out, `<node id="`, encodeControls(n.ID), `">`)
			fields := nodeFields(n)
			writeData(out, "", fields[:])
			out.WriteString("</node>\n")
		},
		link: func(out *bytes.Buffer, l *graphdoc.Link) {
			writeXML(out, `<edge source="`, encodeControls(l.Source), `" `)
			writeXML(out, `target="`, encodeControls(l.Target), `">`)
			fields := linkFields(l)
			writeData(out, "e_", fields[:])
			out.WriteString("</edge>\n")
		},
	}
}

func writeData(out *bytes.Buffer, prefix string, fields []field) {
	for _, f := range fields {
		if f.value != "" {
			writeXML(out, `<data key="`+prefix+f.name+`">`, f.value, "</data>")
		}
	}
}

// writeXML writes text between two pieces of markup.
func writeXML(out *bytes.Buffer, before, text, after string) {
	out.WriteString(before)
	_ = xml.EscapeText(out, []byte(text)) // a Buffer never fails
	out.WriteString(after)
}
