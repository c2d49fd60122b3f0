package syntax

import (
	"iter"
	"unsafe"
)

// A Kind says what a node is. An extractor numbers its own from FirstKind.
type Kind uint16

// The kinds that every grammar has.
const (
	None  Kind = iota // of a nil node
	Other             // a named node that the Grammar doesn't list
	Error             // text that did not parse; its children are the pieces that did
	FirstKind
)

// A Field is a node's role in its parent. An extractor numbers its own from 1; 0 is no role.
type Field uint8

// A Node is one element of a Tree's slice, in which it is followed by its descendants. Use it
// through the pointers that the tree gives, never as a copy. A nil *Node is an absent node, and
// every method accepts one: in broken source, any child may be missing.
type Node struct {
	start, end, line, endLine uint32
	next                      uint32 // distance to the next sibling, or 0
	kind                      Kind
	field                     Field
	hasChildren               bool
}

// Kind returns what n is.
func (n *Node) Kind() Kind {
	if n == nil {
		return None
	}
	return n.kind
}

// Field returns n's role in its parent.
func (n *Node) Field() Field {
	if n == nil {
		return 0
	}
	return n.field
}

// Start returns the offset of n's first byte.
func (n *Node) Start() int {
	if n == nil {
		return 0
	}
	return int(n.start)
}

// End returns the offset after n's last byte.
func (n *Node) End() int {
	if n == nil {
		return 0
	}
	return int(n.end)
}

// Line returns the line on which n starts, from 1.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return int(n.line)
}

// EndLine returns the line on which n ends.
func (n *Node) EndLine() int {
	if n == nil {
		return 0
	}
	return int(n.endLine)
}

// First returns n's first child.
func (n *Node) First() *Node {
	if n == nil || !n.hasChildren {
		return nil
	}
	return n.ahead(1)
}

// Next returns n's next sibling.
func (n *Node) Next() *Node {
	if n == nil || n.next == 0 {
		return nil
	}
	return n.ahead(n.next)
}

func (n *Node) ahead(distance uint32) *Node {
	return (*Node)(unsafe.Add(unsafe.Pointer(n), uintptr(distance)*unsafe.Sizeof(*n)))
}

// Last returns n's last child.
func (n *Node) Last() *Node {
	c := n.First()
	for c.Next() != nil {
		c = c.Next()
	}
	return c
}

// Child returns n's first child in the given role.
func (n *Node) Child(field Field) *Node {
	c := n.First()
	for c != nil && c.field != field {
		c = c.Next()
	}
	return c
}

// Find returns n's first child of the given kind.
func (n *Node) Find(kind Kind) *Node {
	c := n.First()
	for c != nil && c.kind != kind {
		c = c.Next()
	}
	return c
}

// Children yields n's children in order.
func (n *Node) Children() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		for c := n.First(); c != nil && yield(c); {
			c = c.Next()
		}
	}
}
