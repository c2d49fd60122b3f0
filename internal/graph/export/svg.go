package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
)

// svg uses a monospaced font, whose widths are known without measuring it.
func (p *picture) svg() string {
	labels, widths := make([]string, len(p.nodes)), make([]int, len(p.nodes))
	for i := range p.nodes {
		labels[i] = caption(cmp.Or(p.nodes[i].Label, p.nodes[i].ID), captionLength)
		widths[i] = textWidth(labels[i]) + 20
	}
	l := p.layOut(widths)

	out := bytes.NewBufferString(xmlMarker)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" font-family="monospace" font-size="12">
<defs><marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" markerUnits="userSpaceOnUse" orient="auto"><path d="M0 0L8 4L0 8z" fill="#7d889c"/></marker></defs>
<rect width="100%%" height="100%%" fill="#fff"/>
`, max(l.width, textWidth(p.omitted)+2*margin), l.height)
	if p.omitted != "" {
		fmt.Fprintf(out, "<text x=\"%d\" y=\"18\" fill=\"#626c7f\">%s</text>\n", margin, p.omitted)
	}
	out.WriteString(`<g fill="none" stroke-opacity="0.5">` + "\n")
	for i, a := range p.arrows {
		_, stroke := colours(&p.nodes[a.from])
		dashes := ""
		if !a.certain {
			dashes = ` stroke-dasharray="6 4"`
		} else if slices.Equal(a.relations, []string{graphdoc.Contains}) {
			dashes = ` stroke-dasharray="1 3"`
		}
		fmt.Fprintf(out, `<path d="%s" stroke="%s" stroke-width="%d"%s marker-end="url(#head)">`,
			l.curve(l.routes[i]), stroke, min(1+bits.Len(uint(a.weight))/4, 3), dashes)
		writeXML(out, "<title>", labels[a.from]+" "+a.label()+" "+labels[a.to], "</title></path>\n")
	}
	out.WriteString("</g>\n")
	for i, b := range l.boxes[:len(p.nodes)] {
		fill, stroke := colours(&p.nodes[i])
		writeXML(out, "<g><title>", encodeControls(p.nodes[i].Kind+" "+p.nodes[i].ID), "</title>")
		fmt.Fprintf(out, `<rect x="%d" y="%d" width="%d" height="%d" rx="6" fill="%s" stroke="%s"/>`, b.x, b.y-boxHeight/2, b.width, boxHeight, fill, stroke)
		writeXML(out, fmt.Sprintf(`<text x="%d" y="%d" fill="#1b2230">`, b.x+10, b.y+4), labels[i], "</text></g>\n")
	}
	out.WriteString("</svg>\n")
	return out.String()
}

// textWidth counts East Asian characters and emoji twice.
func textWidth(s string) int {
	cells := 0
	for _, r := range s {
		if cells++; r >= 0x2E80 {
			cells++
		}
	}
	return cells * 73 / 10
}

// curve runs between the facing sides of the boxes on a route, or loops on the
// right of one column.
func (l *layout) curve(route []int) string {
	from, to := l.boxes[route[0]], l.boxes[route[len(route)-1]]
	if from.x == to.x {
		x := from.x + from.width
		return fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x, from.y-6, x+columnGap/2, from.y-6, x+columnGap/2, to.y+6, x, to.y+6)
	}
	path := ""
	for i, next := range route[1:] {
		a, b := l.boxes[route[i]], l.boxes[next]
		x1, x2, drop := a.x+a.width, b.x, 0
		if to.x < from.x {
			x1, x2, drop = a.x, b.x+b.width, 3 // clear of an arrow the other way
		}
		path += fmt.Sprintf("L%d %dC%d %d %d %d %d %d", x1, a.y+drop, (x1+x2)/2, a.y+drop, (x1+x2)/2, b.y+drop, x2, b.y+drop)
	}
	return "M" + path[1:]
}
