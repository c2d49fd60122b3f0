package document

import (
	"io"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// htmlText leaves out scripts and styles, which are source code, and comments.
func htmlText(page io.Reader) string {
	var text strings.Builder
	tokens, hidden := html.NewTokenizer(page), false
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		switch token := tokens.Token(); {
		case kind == html.TextToken && !hidden:
			text.WriteString(token.Data)
		case token.DataAtom == atom.Script || token.DataAtom == atom.Style:
			hidden = kind != html.EndTagToken
		case kind != html.TextToken && kind != html.CommentToken && !isInline(token.DataAtom):
			text.WriteByte('\n')
		}
	}
	var lines []string
	for line := range strings.Lines(text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return strings.Join(lines, "\n")
}

func isInline(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.Abbr, atom.B, atom.Code, atom.Em, atom.I, atom.Kbd, atom.Mark, atom.Small, atom.Span, atom.Strong, atom.Sub, atom.Sup, atom.Tt, atom.U, atom.Var, atom.Wbr:
		return true
	}
	return false
}
