// Package parse turns TypeScript, TSX and JavaScript into trees with one
// vocabulary, so that one extractor serves all three.
//
// The parser sees a condensed text, whose lines are those of the source but
// whose offsets are not.
package parse

import (
	"slices"
	"strings"
	"sync"
	"unsafe"

	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"github.com/compass-graph/compass/internal/lang/syntax"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// A Dialect is one of the grammars.
type Dialect uint8

// The dialects. JavaScript includes JSX.
const (
	TypeScript Dialect = iota
	TSX
	JavaScript
)

var grammars [3]struct {
	once    sync.Once
	grammar syntax.Grammar
}

func (d Dialect) grammar() *syntax.Grammar {
	g := &grammars[d]
	g.once.Do(func() {
		switch d {
		case TypeScript:
			define(&g.grammar, typescript.LanguageTypescript, &common, &types, &typeScriptOnly)
		case TSX:
			define(&g.grammar, typescript.LanguageTSX, &common, &types, &jsx)
		case JavaScript:
			define(&g.grammar, javascript.Language, &common, &jsx, &javaScriptOnly)
		}
	})
	return &g.grammar
}

func define(g *syntax.Grammar, language func() unsafe.Pointer, vocabularies ...*vocabulary) {
	g.Language, g.Drop, g.Leaves = language, []syntax.Kind{Ignored}, []syntax.Kind{String, Regex, Predefined, MetaProperty}
	g.Kinds, g.Tokens, g.Fields = make([]string, kindCount), make([]string, kindCount), make([]string, fieldCount)
	for _, v := range vocabularies {
		for kind := range kindCount {
			g.Kinds[kind] += " " + v.kinds[kind]
			g.Tokens[kind] += " " + v.tokens[kind]
		}
		for field := range fieldCount {
			g.Fields[field] += " " + v.fields[field]
		}
	}
}

// A File is a parsed text with its doc comments.
type File struct {
	*syntax.Tree
	// Docs are the /** */ comments, in order.
	Docs []Doc
}

// A Doc is a /** */ comment.
type Doc struct {
	Text string // between the markers
	Line int    // of its start
	End  int    // the offset in Tree.Source of what follows it
}

// Parse parses a file, and mends it if it is broken. Close the result after use.
func (d Dialect) Parse(source string) File {
	if d == JavaScript && strings.Contains(source[:min(len(source), longString)], "@flow") {
		f := d.read(source, mendings()[d].ParseValid)
		if f.ErrorLine == 0 {
			return f
		}
		f.Close()
		d = TSX // most of Flow's annotations read as TypeScript's
	}
	return d.read(source, mendings()[d].Parse)
}

// ParseValid parses a piece of code that is of no use if it has an error.
func (d Dialect) ParseValid(source string) File { return d.read(source, mendings()[d].ParseValid) }

func (d Dialect) read(source string, reading mend.Reading) File {
	var docs []Doc
	tree := d.grammar().Read(source, reading, func(text string) string {
		text, docs = condense(text, d)
		return text
	})
	f := File{tree, docs}
	for i := range f.Extras {
		n := &f.Extras[i]
		if body, ok := docBody(f.Text(n)); ok {
			f.Docs = append(f.Docs, Doc{body, n.Line(), n.End()})
		}
	}
	if len(f.Docs) > len(docs) {
		slices.SortStableFunc(f.Docs, func(a, b Doc) int { return a.End - b.End })
	}
	for i := range f.Docs {
		rest := f.Source[f.Docs[i].End:]
		f.Docs[i].End += len(rest) - len(strings.TrimLeft(rest, " \t\n"))
	}
	return f
}

func docBody(comment string) (string, bool) {
	if len(comment) < len("/***/") || !strings.HasPrefix(comment, "/**") {
		return "", false
	}
	return comment[3 : len(comment)-2], true
}

// DocBefore returns the doc comment just before a node, or nil.
func (f *File) DocBefore(n *syntax.Node) *Doc {
	after, _ := slices.BinarySearchFunc(f.Docs, n.Start()+1, func(d Doc, offset int) int { return d.End - offset })
	if n == nil || after == 0 || f.Docs[after-1].End != n.Start() {
		return nil
	}
	return &f.Docs[after-1]
}
