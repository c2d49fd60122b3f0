package ecmascript

// A Vue or Svelte component is read as a module made of its script blocks.

import (
	"bytes"
	"path"
	"strings"

	"golang.org/x/net/html"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func isComponent(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".vue" || extension == ".svelte"
}

// extractComponent gives the parser the scripts on their own lines, and nothing else.
func extractComponent(text []byte) *facts.File {
	var module []byte
	dialect, inScript, nesting := parse.JavaScript, false, 0
	tokens := html.NewTokenizer(bytes.NewReader(text))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if inScript && kind == html.TextToken {
			module = append(module, tokens.Raw()...)
			continue
		}
		if inScript {
			module = append(module, ';')
		}
		module = append(module, bytes.Repeat([]byte("\n"), bytes.Count(tokens.Raw(), []byte("\n")))...)
		tag := tokens.Token()
		inScript = false
		if kind == html.SelfClosingTagToken || tag.Data != "script" && tag.Data != "style" {
			tokens.NextIsNotRawText()
		}
		switch holdsMarkup := tag.Data == "template" || tag.Data == "svelte:head"; {
		case kind == html.StartTagToken && holdsMarkup:
			nesting++
		case kind == html.EndTagToken && holdsMarkup:
			nesting = max(nesting-1, 0)
		case kind == html.StartTagToken && tag.Data == "script" && nesting == 0:
			var own parse.Dialect
			if own, inScript = dialectOf(tag); own != parse.JavaScript && dialect != parse.TSX {
				dialect = own
			}
		}
	}
	return lower.ExtractModule(module, dialect, bytes.Count(bytes.TrimSuffix(text, []byte("\n")), []byte("\n"))+1)
}

// dialectOf also reports whether the block holds code that can be read.
func dialectOf(script html.Token) (dialect parse.Dialect, ok bool) {
	dialect = parse.JavaScript
	for _, attribute := range script.Attr {
		if attribute.Key != "lang" && attribute.Key != "type" {
			continue
		}
		switch path.Base(strings.ToLower(attribute.Val)) {
		case "ts", "typescript":
			dialect = parse.TypeScript
		case "tsx":
			dialect = parse.TSX
		case "js", "jsx", "javascript", "module", "babel", ".":
		default:
			return parse.JavaScript, false
		}
	}
	return dialect, true
}
