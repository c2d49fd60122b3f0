package export

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

const mermaidMarker = "%% " + marker + "\n"

func (p *picture) mermaid() string {
	var out strings.Builder
	out.WriteString(mermaidMarker + "flowchart LR\n")
	if p.omitted != "" {
		fmt.Fprintf(&out, "  omitted>\"%s\"]\n", p.omitted)
	}
	for i := range p.nodes {
		n := &p.nodes[i]
		fmt.Fprintf(&out, "  n%d(\"%s\")\n", i, mermaidText(cmp.Or(caption(n.Label, captionLength), n.Kind)))
	}
	for _, a := range p.arrows {
		line := "-->"
		if !a.certain {
			line = "-.->"
		}
		fmt.Fprintf(&out, "  n%d %s|\"%s\"| n%d\n", a.from, line, mermaidText(a.label()), a.to)
	}
	return out.String()
}

// mermaidText writes as an entity code whatever Mermaid, or the Markdown and HTML
// that it reads in a label, could give a meaning. Punctuation inside a word has none.
func mermaidText(s string) string {
	runes := []rune(s)
	isWord := func(i int) bool {
		return i >= 0 && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	var out strings.Builder
	for i, r := range runes {
		inWord := strings.ContainsRune("_-./", r) && isWord(i-1) && isWord(i+1) && !strings.HasSuffix(out.String(), "www")
		if isWord(i) || inWord || r == ',' || r == ' ' && !strings.HasSuffix(out.String(), "direction") {
			out.WriteRune(r)
		} else {
			fmt.Fprintf(&out, "#%d;", r)
		}
	}
	return out.String()
}
