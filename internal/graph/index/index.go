// Package index holds a graph in a form that a short-lived process can query
// without decoding it, and that an edit can update without rewriting it.
//
// A global table of names or of reverse links would make every edit pay for the
// whole graph. So there is none: the index is a piece for each fragment, and a
// piece names other nodes by the hashes of their IDs. A reader scans one narrow
// column of every piece for a name or a word, and makes the table of hashes for
// itself, in a few milliseconds for half a million links.
//
// Pieces are appended to a pack. A small directory, replaced by a rename, lists
// those of one generation with their checksums, and names that generation by the
// digest of its graph.json. Nothing is synced: a reader checks every piece, so
// whatever a crash or a race leaves is only a miss.
package index

import (
	"encoding/binary"
	"iter"
	"slices"
	"sync"
)

// A Node is a node's place in graph.json. It means nothing to another Index.
type Node int32

// An Index is one generation of a graph. It is not safe for concurrent use.
type Index struct {
	pieces  []piece
	count   int
	recent  *piece
	firsts  []Node       // of the pieces
	tables  [2]*endTable // ready once making is done
	making  sync.WaitGroup
	release func() error
}

func newIndex(pack []byte, entries []entry) *Index {
	x := &Index{pieces: make([]piece, len(entries)), release: func() error { return nil }}
	for i, e := range entries {
		p := &x.pieces[i]
		p.split(pack[e.offset : e.offset+e.size])
		p.first = Node(x.count)
		x.firsts, x.count = append(x.firsts, p.first), x.count+p.nodes
	}
	x.startTables()
	return x
}

// Close releases the index. Symbols and traits stay valid; links and briefs don't.
func (x *Index) Close() error {
	x.making.Wait()
	x.pieces, x.recent = nil, nil
	return x.release()
}

// Len returns the number of nodes.
func (x *Index) Len() int { return x.count }

func (x *Index) locate(n Node) (*piece, int) {
	if p := x.recent; p == nil || n < p.first || int(n-p.first) >= p.nodes {
		after, _ := slices.BinarySearch(x.firsts, n+1)
		x.recent = &x.pieces[after-1]
	}
	return x.recent, int(n - x.recent.first)
}

// Symbol decodes a node.
func (x *Index) Symbol(n Node) Symbol {
	p, i := x.locate(n)
	return p.symbol(i)
}

// Traits returns part of what Symbol does, for much less.
func (x *Index) Traits(n Node) *NodeTraits {
	p, i := x.locate(n)
	record := p.record(i)
	return &p.shared().nodes[next(&record)]
}

// Brief returns another part.
func (x *Index) Brief(n Node) Brief {
	p, i := x.locate(n)
	return p.brief(i)
}

// Siblings returns the range of nodes that come from the same fragment as n: its
// file and that file's symbols, or else all packages and placeholders.
func (x *Index) Siblings(n Node) (first, end Node) {
	p, _ := x.locate(n)
	return p.first, p.first + Node(p.nodes)
}

// Named yields the nodes that have a name, whatever its case, and rarely another.
func (x *Index) Named(name string) iter.Seq[Node] {
	hash := hashName(name)
	return func(yield func(Node) bool) {
		for i := range x.pieces {
			p := &x.pieces[i]
			for j := range p.nodes {
				if binary.LittleEndian.Uint32(p.names[4*j:]) == hash && !yield(p.first+Node(j)) {
					return
				}
			}
		}
	}
}

// EachLabel visits every node's label, which must not be changed.
func (x *Index) EachLabel(visit func(n Node, label []byte)) {
	for i := range x.pieces {
		p := &x.pieces[i]
		for n, column := p.first, p.labels; len(column) > 0; n++ {
			size := next(&column)
			visit(n, column[:size])
			column = column[size:]
		}
	}
}

// ByID finds the node with an ID.
func (x *Index) ByID(id string) (Node, bool) { return x.find(hashID(id)) }
