package layer

import (
	"path"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/compass-graph/compass/graphdoc"
)

// FileNode returns the node of a file. The merge uses it only where no language reads the file.
func FileNode(file, fileType string) graphdoc.Node {
	base := path.Base(file)
	return graphdoc.Node{ID: graphdoc.FileID(file), Label: base, Name: base, Kind: "file", FileType: fileType, SourceFile: file}
}

// Link returns a link that its source knows for certain.
func Link(source, relation, target, context string) graphdoc.Link {
	return graphdoc.Link{Source: source, Target: target, Relation: relation, Context: context, Confidence: graphdoc.Extracted}
}

var separators = strings.NewReplacer(".", "%2E", "~", "%7E", "/", "%2F", "(", "%28")

// Escape makes a name fit to be one part of an ID.
func Escape(name string) string { return separators.Replace(graphdoc.FileID(name)) }

const maxSummary = 240

// Summary returns the start of a text on one line, for a node's doc or signature.
func Summary(text string) string {
	text = strings.Join(strings.Fields(text[:min(len(text), 16*maxSummary)]), " ")
	if runes := []rune(text); len(runes) > maxSummary {
		return string(runes[:maxSummary-1]) + "…"
	}
	return strings.ToValidUTF8(text, "")
}

// Slug makes a label one part of an ID. It keeps punctuation, so that "C", "C#" and "C++" stay apart.
func Slug(label string) string {
	words := strings.FieldsFunc(strings.ToLower(norm.NFKC.String(label)), func(r rune) bool { return unicode.IsSpace(r) || r == '-' || r == '_' })
	return Escape(strings.Join(words, "-"))
}
