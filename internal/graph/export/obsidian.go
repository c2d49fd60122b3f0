package export

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/publish"
)

// A vault has a note for each file, package and placeholder, all in one folder.
// A symbol is a section of its file's note. Notes list outgoing links only, since
// Obsidian finds backlinks itself; so each depends on one fragment.

// noteMarker holds the note's own name, so a copy or a renamed note is the user's.
func noteMarker(name string) string { return "---\ncompass_note: \"" + name + "\"\n" }

func indexNote() publish.Artifact {
	const name = "Compass graph.md"
	text := noteMarker(name) + `---
Each note is a file or a package, and each of its sections a symbol, with the links that leave it.
The backlinks pane shows those that arrive.

Compass replaces these notes, but keeps what you edit, add, copy or rename.
`
	return publish.Artifact{Name: name, Pieces: []publish.Piece{publish.Literal(seal(text))}}
}

// notesOf returns the notes for a graph's nodes. The key is zero, or covers the graph.
func notesOf(g *graphdoc.Graph, key fingerprint.Key) (notes []publish.Artifact) {
	owned := map[string]*graphdoc.Fragment{}
	for _, n := range g.Nodes {
		owner, _, _ := strings.Cut(n.ID, "#")
		if owned[owner] == nil {
			owned[owner] = new(graphdoc.Fragment)
		}
		owned[owner].Nodes = append(owned[owner].Nodes, n)
	}
	for _, l := range g.Links {
		if owner, _, _ := strings.Cut(l.Source, "#"); owned[owner] != nil {
			owned[owner].Links = append(owned[owner].Links, l)
		}
	}
	for _, owner := range slices.Sorted(maps.Keys(owned)) {
		notes = append(notes, note(owner, key, func() (*graphdoc.Fragment, error) { return owned[owner], nil }))
	}
	return notes
}

func note(owner string, key fingerprint.Key, load func() (*graphdoc.Fragment, error)) publish.Artifact {
	name := noteName(owner) + ".md"
	render := func(dst []byte) ([]byte, error) {
		f, err := load()
		if err != nil {
			return nil, err
		}
		out := new(bytes.Buffer)
		fmt.Fprintf(out, "%s---\n# %s\n", noteMarker(name), markdownText(owner))
		links := map[string][]*graphdoc.Link{}
		for i := range f.Links {
			links[f.Links[i].Source] = append(links[f.Links[i].Source], &f.Links[i])
		}
		for i := range f.Nodes {
			n := &f.Nodes[i]
			writeSection(out, n, n.ID != owner, links[n.ID])
			delete(links, n.ID)
		}
		for _, source := range slices.Sorted(maps.Keys(links)) {
			fmt.Fprintf(out, "\n%s, by what this file declares:\n", wikilink(source))
			writeLinks(out, links[source])
		}
		return append(dst, seal(out.String())...), nil
	}
	return publish.Artifact{Name: name, Pieces: []publish.Piece{{Key: key, Render: render}}}
}

func writeSection(out *bytes.Buffer, n *graphdoc.Node, isSymbol bool, links []*graphdoc.Link) {
	about := slices.DeleteFunc([]string{n.Visibility, n.Language, n.Kind}, func(s string) bool { return s == "" })
	if isSymbol {
		fmt.Fprintf(out, "\n## %s\n\n%s, line %d ^%s\n", markdownText(n.Label), markdownText(strings.Join(about, " ")), n.Line, shortHash(n.ID))
	} else {
		fmt.Fprintf(out, "\n%s\n", markdownText(strings.Join(about, " ")))
	}
	if n.Signature != "" {
		fence := human.Fence(n.Signature, 3)
		fmt.Fprintf(out, "\n%s\n%s\n%s\n", fence, encodeControls(n.Signature), fence)
	}
	if n.Doc != "" {
		fmt.Fprintf(out, "\n> %s\n", markdownText(n.Doc))
	}
	if n.UnresolvedCalls > 0 {
		fmt.Fprintf(out, "\nUnresolved calls: %d\n", n.UnresolvedCalls)
	}
	writeLinks(out, links)
}

// writeLinks leaves out containment within a note, which its sections show.
func writeLinks(out *bytes.Buffer, links []*graphdoc.Link) {
	gap := "\n"
	for _, l := range links {
		if l.Relation == graphdoc.Contains && strings.HasPrefix(l.Target, l.Source+"#") {
			continue
		}
		fmt.Fprintf(out, "%s- %s %s", gap, identifier(l.Relation), wikilink(l.Target))
		if l.Context != "" {
			fmt.Fprintf(out, " (%s)", markdownText(l.Context))
		}
		if l.Confidence != graphdoc.Extracted {
			fmt.Fprintf(out, " *%s*", identifier(strings.ToLower(l.Confidence)))
		}
		out.WriteByte('\n')
		gap = ""
	}
}

// wikilink can't escape its text, so it leaves out what would end or alter it.
func wikilink(id string) string {
	owner, symbol, isSymbol := strings.Cut(id, "#")
	target := noteName(owner)
	if isSymbol {
		target += "#^" + shortHash(id)
	}
	shown := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("._-/:@", r) {
			return r
		}
		return '·'
	}, cmp.Or(symbol, owner))
	return "[[" + target + "|" + shown + "]]"
}

// noteName is a file name that any system and any wikilink can hold, and that no
// other ID has: "net - http - server.go" for a file, "package net - http" for a
// package. Any other punctuation, and a real space, becomes "~" and its code.
func noteName(id string) string {
	var name strings.Builder
	for i, r := range encodeControls(id) {
		switch {
		case r == '/':
			name.WriteString(" - ")
		case r == ':' && !strings.Contains(name.String(), " "):
			name.WriteByte(' ')
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r == '-' || r == '@' || r == '.' && i > 0:
			name.WriteRune(r)
		default:
			fmt.Fprintf(&name, "~%X~", r)
		}
	}
	const longest = 180 // bytes; file systems allow 255, and a temporary name is longer
	text := name.String()
	if len(text) > longest {
		return shortHash(id) + "~~" + strings.ToValidUTF8(text[len(text)-longest:], "")
	}
	if stem, _, _ := strings.Cut(strings.ToLower(text), "."); isDeviceName(stem) {
		return "~" + text
	}
	return text
}

// isDeviceName reports the names that Windows gives no file, whatever the extension.
func isDeviceName(stem string) bool {
	if len(stem) == 4 && unicode.IsDigit(rune(stem[3])) {
		return stem[:3] == "com" || stem[:3] == "lpt"
	}
	return slices.Contains([]string{"con", "prn", "aux", "nul"}, stem)
}

func shortHash(id string) string { return fingerprint.Of([]byte(id)).String()[:12] }

// markdownText gives one line in which nothing is markup, a link, a tag or a
// template. Entities do that where Obsidian ignores a backslash.
func markdownText(s string) string {
	var out strings.Builder
	for i, r := range strings.Join(strings.Fields(encodeControls(s)), " ") {
		switch {
		case strings.ContainsRune("<>&[]#%$`{", r):
			out.WriteString("&#" + strconv.Itoa(int(r)) + ";")
		case strings.ContainsRune(`\*_~=|^`, r) || i == 0 && (r == '-' || r == '+'):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}
