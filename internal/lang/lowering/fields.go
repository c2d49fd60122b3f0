package lowering

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// AccessOf returns what an assignment does to its left side, by the operator before its right side.
func (f File) AccessOf(left, right *Node) facts.Access {
	before, _, _ := strings.Cut(f.Tree.Source[left.End():max(left.End(), right.Start())], "=")
	if before != "" && strings.ContainsAny(before[len(before)-1:], "+-*/%&|^<>?.") {
		return facts.Updated
	}
	return facts.Written
}

// Steps reports whether an expression with one operand is an increment or a decrement.
func (f File) Steps(n, operand *Node) bool {
	operator := f.Tree.Source[n.Start():max(n.Start(), operand.Start())]
	if operator == "" && operand != nil {
		operator = f.Tree.Source[operand.End():n.End()]
	}
	operator = strings.TrimSpace(operator)
	return operator == "++" || operator == "--"
}

// ShowAt makes a field a node that spans n. Its signature is the text from start up to
// value, which may be nil, and its doc the comments just above n.
func (f File) ShowAt(id facts.DeclID, shown facts.FieldNode, n *Node, start int, value *Node) {
	end := n.End()
	if value != nil {
		end = value.Start()
	}
	shown.Line, shown.EndLine, shown.Doc = int32(n.Line()), int32(n.EndLine()), f.DocAbove(n)
	shown.Signature = strings.TrimRight(f.Tree.Source[min(start, end):end], " \t\n;=:,")
	f.ShowField(id, shown)
}
