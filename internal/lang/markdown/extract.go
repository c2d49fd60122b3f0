package markdown

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
	"golang.org/x/net/html"

	"github.com/compass-graph/compass/internal/base/secret"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type extractor struct {
	b          *facts.Builder
	source     []byte
	lineStarts []int
	// open holds the sections around the current place, outermost first.
	open    []section
	anchors anchors
	// described says that the innermost section, or the file, has had its first paragraph.
	described bool
}

type section struct {
	id    facts.DeclID
	level int
}

func extract(source []byte) *facts.File {
	x := &extractor{b: facts.NewBuilder(), source: withoutFrontMatter(source), anchors: anchors{}, open: []section{{id: facts.Root}}}
	for start := 0; start < len(source); {
		x.lineStarts = append(x.lineStarts, start)
		line, _, _ := bytes.Cut(source[start:], []byte("\n"))
		start += len(line) + 1
	}
	x.b.File.Lines = len(x.lineStarts)
	x.source = withoutExcess(x.source, func(offset int, problem string) { x.b.Report(x.lineAt(offset), problem) })

	document := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
		parser.WithHeadingAttribute(),
	).Parse(text.NewReader(x.source))
	_ = ast.Walk(document, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering {
			x.visit(n)
		}
		return ast.WalkContinue, nil
	})
	x.closeSections(1, x.b.File.Lines)
	return x.b.Finish()
}

// withoutFrontMatter blanks a leading YAML or TOML block, whose end would
// otherwise underline a heading.
func withoutFrontMatter(source []byte) []byte {
	for _, fence := range []string{"---", "+++"} {
		end := 0
		for line := range bytes.Lines(source) {
			isFence := string(bytes.TrimSpace(line)) == fence
			if end == 0 && !isFence {
				break
			}
			if end += len(line); isFence && end > len(line) {
				return blanked(slices.Clone(source), 0, end)
			}
		}
	}
	return source
}

func blanked(source []byte, start, end int) []byte {
	for i := start; i < end; i++ {
		if source[i] != '\n' {
			source[i] = ' '
		}
	}
	return source
}

func (x *extractor) lineAt(offset int) int {
	line, exact := slices.BinarySearch(x.lineStarts, offset)
	if exact {
		line++
	}
	return max(line, 1)
}

func (x *extractor) current() facts.DeclID { return x.open[len(x.open)-1].id }

func (x *extractor) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Heading:
		x.openSection(n)
	case *ast.Paragraph:
		if words := ""; !x.described {
			words = x.plainText(n)
			x.b.Describe(x.current(), "", words)
			x.described = words != ""
		}
	case *ast.Link:
		x.link(decoded(n.Destination), n.Pos())
	case *ast.RawHTML:
		x.html(n.Segments)
	case *ast.HTMLBlock:
		x.html(n.Lines())
	}
}

func (x *extractor) openSection(heading *ast.Heading) {
	title := secret.Hide(x.plainText(heading))
	if title == "" {
		return
	}
	line := x.lineAt(heading.Pos())
	x.closeSections(heading.Level, line-1)
	anchor := slug(title)
	if given, _ := heading.AttributeString("id"); given != nil {
		anchor = fmt.Sprintf("%s", given)
	}
	anchor = x.anchors.unique(anchor)
	id := x.b.Declare(facts.Decl{Name: title, Kind: facts.Section, Parent: x.current(), Line: int32(line), Symbol: anchor})
	x.open, x.described = append(x.open, section{id, heading.Level}), false
	x.anchor(anchor)
}

func (x *extractor) closeSections(level, lastLine int) {
	for ; x.open[len(x.open)-1].level >= level; x.open = x.open[:len(x.open)-1] {
		x.b.Decl(x.current()).EndLine = int32(lastLine)
	}
}

// anchor makes the current section known by a name.
func (x *extractor) anchor(name string) {
	if id := x.current(); id != facts.Root {
		x.b.Declare(facts.Decl{Name: anchorName(name), Kind: facts.Alias, Type: x.b.Declared(id)})
	}
}

func (x *extractor) link(destination string, offset int) {
	if destination = strings.TrimSpace(destination); isLocal(destination) {
		x.b.Refer(facts.Documents, x.current(), x.b.Name(destination, 0), x.lineAt(offset))
	}
}

func (x *extractor) html(segments *text.Segments) {
	if segments.Len() == 0 {
		return
	}
	offset := segments.At(0).Start
	tokens := html.NewTokenizer(bytes.NewReader(x.source[offset:segments.At(segments.Len()-1).Stop]))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		size := len(tokens.Raw())
		token := tokens.Token()
		for _, attribute := range token.Attr {
			switch {
			case attribute.Key == "href" && token.Data == "a":
				x.link(attribute.Val, offset)
			case attribute.Key == "id", attribute.Key == "name" && token.Data == "a":
				x.anchor(attribute.Val)
			}
		}
		offset += size
	}
}

// plainText returns what a reader sees of a heading or paragraph, less its images.
func (x *extractor) plainText(block ast.Node) string {
	var words strings.Builder
	_ = ast.Walk(block, func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering || n.Kind() == ast.KindImage {
			return ast.WalkSkipChildren, nil
		}
		switch n := n.(type) {
		case *ast.Text:
			if n.IsRaw() {
				words.Write(n.Value(x.source))
			} else {
				words.WriteString(decoded(n.Value(x.source)))
			}
			if n.SoftLineBreak() || n.HardLineBreak() {
				words.WriteByte(' ')
			}
		case *ast.AutoLink:
			words.Write(n.Label(x.source))
		}
		return ast.WalkContinue, nil
	})
	return strings.Join(strings.Fields(words.String()), " ")
}

func decoded(written []byte) string {
	return html.UnescapeString(string(util.UnescapePunctuations(written)))
}
