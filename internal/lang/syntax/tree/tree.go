// Package tree gives a whole syntax tree, with the grammar's own names. It is for those who need
// what the graph's facts leave out: an API's modifiers and types, or the values in a build script.
package tree

import (
	"iter"
	"slices"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/compass-graph/compass/internal/lang/syntax"
)

// A Grammar is a tree-sitter language. It does no work before its first Parse.
type Grammar struct {
	Language func() unsafe.Pointer
	// Leaves names the kinds whose children are of no use, such as bodies.
	Leaves []string

	once    sync.Once
	grammar syntax.Grammar
	names   []string // by syntax.Kind
	fields  map[string]syntax.Field
}

func (g *Grammar) define() {
	language := sitter.NewLanguage(g.Language())
	g.names = []string{syntax.Other: "other", syntax.Error: "ERROR"}
	g.grammar = syntax.Grammar{Language: g.Language, Kinds: make([]string, len(g.names)), Tokens: make([]string, len(g.names)), Fields: []string{""}}
	for id := range uint16(language.NodeKindCount()) {
		name, named := language.NodeKindForId(id), language.NodeKindIsNamed(id)
		if !language.NodeKindIsVisible(id) || language.IdForNodeKind(name, named) != id || strings.ContainsAny(name, " \t\r\n\x00") {
			continue
		}
		if named && slices.Contains(g.Leaves, name) {
			g.grammar.Leaves = append(g.grammar.Leaves, syntax.Kind(len(g.names)))
		}
		kind, token := name, ""
		if !named {
			kind, token = token, kind
		}
		g.names, g.grammar.Kinds, g.grammar.Tokens = append(g.names, name), append(g.grammar.Kinds, kind), append(g.grammar.Tokens, token)
	}
	g.fields = map[string]syntax.Field{}
	for id := range uint16(language.FieldCount()) {
		name := language.FieldNameForId(id + 1)
		g.fields[name], g.grammar.Fields = syntax.Field(id+1), append(g.grammar.Fields, name)
	}
}

// Parse returns the root of a text's tree, and reports where the tree falls short.
func (g *Grammar) Parse(text []byte, report func(line int, message string)) Node {
	g.once.Do(g.define)
	// Kotlin's scanner never returns from an annotation that ends the text.
	parsed := g.grammar.Parse(strings.TrimSuffix(string(text), "\n") + "\n")
	parsed.Problems(report)
	return Node{parsed.Root(), parsed, g}
}

// A Node is a named node or a token. The zero Node is an absent one, which every method accepts.
type Node struct {
	node    *syntax.Node
	tree    *syntax.Tree
	grammar *Grammar
}

func (n Node) to(other *syntax.Node) Node { return Node{other, n.tree, n.grammar} }

// Close lets a later Parse use the memory of the whole tree. Strings taken from it stay valid.
func (n Node) Close() { n.tree.Close() }

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.node != nil }

// Kind returns the grammar's name for the node, which for a token is its text.
func (n Node) Kind() string {
	if n.node == nil {
		return ""
	}
	return n.grammar.names[n.node.Kind()]
}

// Text returns the node's source.
func (n Node) Text() string { return n.tree.Text(n.node) }

// Line returns the line on which the node starts.
func (n Node) Line() int { return n.node.Line() }

// Child returns the first child in a role.
func (n Node) Child(field string) Node {
	for c := range n.Children(field) {
		return c
	}
	return Node{}
}

// Children yields the children in a role.
func (n Node) Children(field string) iter.Seq[Node] {
	return n.where(func(c Node) bool { return c.node.Field() != 0 && c.node.Field() == n.grammar.fields[field] })
}

// All yields the children, tokens too.
func (n Node) All() iter.Seq[Node] { return n.where(func(Node) bool { return true }) }

// Named yields the children that are no tokens.
func (n Node) Named() iter.Seq[Node] {
	return n.where(func(c Node) bool { return n.grammar.grammar.Tokens[c.node.Kind()] == "" })
}

// OfKind yields the children of these kinds.
func (n Node) OfKind(kinds ...string) iter.Seq[Node] {
	return n.where(func(c Node) bool { return slices.Contains(kinds, c.Kind()) })
}

// Find returns the first child of one of these kinds.
func (n Node) Find(kinds ...string) Node {
	for c := range n.OfKind(kinds...) {
		return c
	}
	return Node{}
}

// Has reports whether a child is of a kind.
func (n Node) Has(kind string) bool { return n.Find(kind).Exists() }

// First returns the first child that is no token.
func (n Node) First() Node {
	for c := range n.Named() {
		return c
	}
	return Node{}
}

// Last returns the last child that is no token.
func (n Node) Last() (last Node) {
	for c := range n.Named() {
		last = c
	}
	return last
}

// Descendants yields the nodes of these kinds at any depth, in the order of the text.
func (n Node) Descendants(kinds ...string) iter.Seq[Node] {
	return func(yield func(Node) bool) { n.visit(kinds, yield) }
}

func (n Node) visit(kinds []string, yield func(Node) bool) bool {
	for c := range n.Named() {
		if slices.Contains(kinds, c.Kind()) && !yield(c) || !c.visit(kinds, yield) {
			return false
		}
	}
	return true
}

// Next returns the following sibling.
func (n Node) Next() Node { return n.to(n.node.Next()) }

func (n Node) where(wanted func(Node) bool) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for c := range n.node.Children() {
			if wanted(n.to(c)) && !yield(n.to(c)) {
				return
			}
		}
	}
}

// Comments returns the comments that stand just before the node, in order.
func (n Node) Comments() (comments []string) {
	if n.node == nil {
		return nil
	}
	extras, start := n.tree.Extras, n.node.Start()
	after, _ := slices.BinarySearchFunc(extras, start, func(extra syntax.Node, offset int) int { return extra.Start() - offset })
	for i := after - 1; i >= 0 && extras[i].End() <= start && strings.TrimSpace(n.tree.Source[extras[i].End():start]) == ""; i-- {
		comments, start = append(comments, n.tree.Text(&extras[i])), extras[i].Start()
	}
	slices.Reverse(comments)
	return comments
}
