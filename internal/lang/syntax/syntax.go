// Package syntax parses source with tree-sitter and hands extractors the tree as a flat slice.
//
// Every method of a go-tree-sitter node crosses cgo, which costs more than the parse. So one C
// call parses, copies the tree into an array and drops it, and extractors walk plain memory,
// switching on constants of their own.
//
// No parser is shared or reused, so a tree depends on the text alone. Limits count work, never
// time. No tree is deeper than [MaxDepth], so an extractor may recurse freely.
package syntax

// #include "flatten.h"
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"

	sitter "github.com/tree-sitter/go-tree-sitter"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// MaxDepth is the deepest level of a tree. Nodes at this level lose their children.
const MaxDepth = 2000

// A Grammar is a tree-sitter language, with the constants by which an extractor knows its
// nodes. Declare one as a package-level variable: it does no work before its first Parse.
// Parse panics on a name that the language lacks.
type Grammar struct {
	// Language is the Language function of the grammar's Go module.
	Language func() unsafe.Pointer
	// Kinds names the named nodes, indexed by Kind. One entry may hold several names, separated
	// by spaces. Any other named node has the kind Other.
	Kinds []string
	// Tokens is the same for keywords and punctuation. Any other token is left out of the tree.
	Tokens []string
	// Fields names the fields, indexed by Field, from 1.
	Fields []string
	// Leaves are kinds whose children are left out.
	Leaves []Kind
	// Drop are kinds that are left out, with their children.
	Drop []Kind

	once    sync.Once
	symbols []C.flat_symbol
	fields  []C.uint8_t
}

// A Tree is a parsed text. Its nodes are valid until Close.
type Tree struct {
	// Source is the text that was parsed.
	Source string
	// Extras are the nodes that may stand anywhere, such as comments, in order. They are nobody's
	// children, and have none.
	Extras []Node
	// ErrorLine is the line of the first syntax error, or 0.
	ErrorLine int
	// TooDeepLine is the line of the first node that lost its children to MaxDepth, or 0.
	TooDeepLine int
	// GaveUp says that the text took too much work for its size. The tree is then empty.
	GaveUp bool

	nodes   []Node
	arena   *C.arena
	message string // for ErrorLine
}

var (
	installArena sync.Once
	closedTrees  sync.Pool
)

// Parse parses UTF-8 source of less than 4 GiB, as it stands. It is safe for concurrent use.
func (g *Grammar) Parse(source string) *Tree {
	t := newTree()
	if faults := g.parse(t, mend.Request{Text: source, Recover: true, Limit: mend.WorkLimit(source)}).Faults; len(faults) > 0 {
		t.ErrorLine, t.message = faults[0].First, mend.Result{}.Message()
	}
	return t
}

// Read parses a whole file, and mends it if it doesn't parse. Each text goes through prepare on
// its way to the parser, unless that is nil. Prepare must keep every line's number, and its last
// result is the tree's Source.
func (g *Grammar) Read(source string, reading mend.Reading, prepare func(string) string) *Tree {
	if prepare == nil {
		prepare = func(text string) string { return text }
	}
	t := newTree()
	result := reading(source, func(r mend.Request) mend.Outcome {
		r.Text = prepare(r.Text)
		return g.parse(t, r)
	})
	t.ErrorLine, t.message = result.ErrorLine, result.Message()
	if result.Written != result.Text {
		// Names and signatures should be the author's, wherever the tree fits them.
		if written := prepare(result.Written); len(written) == len(t.Source) {
			t.Source = written
		} else {
			t.Source = prepare(result.Text)
		}
	}
	return t
}

func newTree() *Tree {
	t, _ := closedTrees.Get().(*Tree)
	if t == nil {
		t = &Tree{arena: C.arena_new()}
		runtime.AddCleanup(t, func(a *C.arena) { C.arena_delete(a) }, t.arena)
	}
	return t
}

// parse replaces what a tree holds.
func (g *Grammar) parse(t *Tree, request mend.Request) mend.Outcome {
	g.once.Do(g.compile)
	r := C.flat_parse(t.arena, g.Language(), &g.symbols[0], &g.fields[0],
		(*C.char)(unsafe.Pointer(unsafe.StringData(request.Text))), C.uint32_t(len(request.Text)),
		MaxDepth, C.uint64_t(request.Limit), C.bool(request.Recover))
	t.Source = request.Text
	t.nodes = append(t.nodes[:0], nodesAt(r.nodes, r.node_count)...)
	t.Extras = append(t.Extras[:0], nodesAt(r.extras, r.extra_count)...)
	t.ErrorLine, t.TooDeepLine, t.GaveUp = 0, int(r.too_deep_line), bool(r.stopped)
	outcome := mend.Outcome{Stopped: t.GaveUp, Work: int64(r.work)}
	for _, fault := range nodesAt(r.faults, r.fault_count) {
		outcome.Faults = append(outcome.Faults, mend.Span{First: fault.Line(), Last: fault.EndLine()})
	}
	C.arena_reset(t.arena)
	return outcome
}

func nodesAt(first *C.flat_node, count C.uint32_t) []Node {
	return unsafe.Slice((*Node)(unsafe.Pointer(first)), count)
}

// Close gives the tree's memory to a later Parse. Strings taken from the tree stay valid.
func (t *Tree) Close() {
	t.Source = ""
	closedTrees.Put(t)
}

// Root returns the outermost node, or nil if the parser gave up.
func (t *Tree) Root() *Node {
	if len(t.nodes) == 0 {
		return nil
	}
	return &t.nodes[0]
}

// Len returns the number of nodes, by which to size what is made from them.
func (t *Tree) Len() int { return len(t.nodes) }

// Text returns the source of n, without copying it.
func (t *Tree) Text(n *Node) string {
	if n == nil {
		return ""
	}
	return t.Source[n.start:n.end]
}

// Problems calls report for each way in which the tree falls short of the source.
func (t *Tree) Problems(report func(line int, message string)) {
	if t.GaveUp {
		report(1, "not parsed: too much work for a file of this size")
	}
	if t.ErrorLine != 0 {
		report(t.ErrorLine, t.message)
	}
	if t.TooDeepLine != 0 {
		report(t.TooDeepLine, fmt.Sprintf("skipped code nested more than %d levels deep", MaxDepth))
	}
}

func (g *Grammar) compile() {
	installArena.Do(func() { C.arena_install() })
	language := sitter.NewLanguage(g.Language())
	kinds := indexNames(g.Kinds, func(name string) bool { return language.IdForNodeKind(name, true) != 0 })
	tokens := indexNames(g.Tokens, func(name string) bool { return language.IdForNodeKind(name, false) != 0 })
	fields := indexNames(g.Fields, func(name string) bool { return language.FieldIdForName(name) != 0 })
	actions := map[Kind]C.uint8_t{None: C.FLAT_DROP}
	for _, kind := range g.Leaves {
		actions[kind] = C.FLAT_LEAF
	}
	for _, kind := range g.Drop {
		actions[kind] = C.FLAT_DROP
	}

	g.symbols = make([]C.flat_symbol, language.NodeKindCount())
	for id := range uint16(len(g.symbols)) {
		name := language.NodeKindForId(id)
		kind := Kind(tokens[name])
		if language.NodeKindIsNamed(id) {
			kind = max(Kind(kinds[name]), Other)
		}
		g.symbols[id] = C.flat_symbol{kind: C.uint16_t(kind), action: actions[kind]}
	}
	g.fields = make([]C.uint8_t, language.FieldCount()+1)
	for name, field := range fields {
		g.fields[language.FieldIdForName(name)] = C.uint8_t(field)
	}
}

func indexNames(entries []string, exists func(string) bool) map[string]int {
	index := make(map[string]int, len(entries))
	for i, entry := range entries {
		for name := range strings.FieldsSeq(entry) {
			if !exists(name) {
				panic(fmt.Sprintf("syntax: the grammar has no %q", name))
			}
			index[name] = i
		}
	}
	return index
}
