package cfamily

// This file records the sites that read and write fields.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// usedField lowers x.name or x->name, where that is not called.
func (x *extractor) usedField(n *node) facts.ExprID {
	field := x.field(n)
	x.referField(0, field, n.Last())
	return field
}

// calledField lowers a callee of that form. In C it holds a pointer to a function, which only run time knows.
func (x *extractor) calledField(n *node) facts.ExprID {
	if x.source.IsCPP {
		return x.field(n)
	}
	x.usedField(n)
	return x.Member(facts.Unknown, x.plain(x.lastName(n.Last())), 0)
}

func (x *extractor) referField(access facts.Access, field facts.ExprID, at *node) {
	x.refer(facts.UsesValue, field, at.Line())
	x.refs[len(x.refs)-1].Access = access | facts.OnlyField
}

// assignment lowers an assignment or an increment. In x.items[i] = v and *x.p = v, the field is only read.
func (x *extractor) assignment(n *node) facts.ExprID {
	target, mark, access := n.First(), len(x.refs), facts.Updated
	if x.Kind(n) == "assignment_expression" {
		access = x.AccessOf(target, n.Last())
	}
	value, rest := x.expression(target), target.Next()
	for x.Kind(target) == "parenthesized_expression" {
		target = target.Last()
	}
	if kind := x.Kind(target); len(x.refs) > mark && (kind == "field_expression" || strings.HasSuffix(kind, "identifier")) {
		x.refs[len(x.refs)-1].Access |= access
	}
	operands := []facts.ExprID{value}
	for ; rest != nil; rest = rest.Next() {
		operands = append(operands, x.expression(rest))
	}
	if len(operands) == 1 && n.First().Start() == n.Start() {
		operands = append(operands, x.primitive("int")) // which marks a postfix operator
	}
	x.applied(n, x.symbolOf(n), facts.Unknown, operands...)
	return x.Value(value)
}

// braced lowers the items of an initializer list for a value of type t, and returns those that have no designator.
func (x *extractor) braced(list *node, t facts.ExprID) (values []facts.ExprID) {
	for item := range list.Children() {
		switch x.Kind(item) {
		case "initializer_pair":
			x.designated(item, t)
		case "initializer_list": // an element, where t is an array
			x.braced(item, x.operator(t, "operator[]"))
			values = append(values, facts.Unknown)
		default:
			values = append(values, x.expression(item))
		}
	}
	return values
}

// designated lowers ".a[1].b = value".
func (x *extractor) designated(pair *node, t facts.ExprID) {
	for part := range pair.Children() {
		switch kind := x.Kind(part); {
		case kind == "field_designator":
			t = x.Member(t, x.Text(part.Last()), 0)
			x.referField(facts.Written, t, part)
		case x.Role(part) == "designator":
			x.expression(part)
			t = x.operator(t, "operator[]")
		case kind == "initializer_list":
			x.braced(part, t)
		default:
			x.expression(part)
		}
	}
}

// initialisedMember lowers an item of the list that follows a constructor's parameters.
func (x *extractor) initialisedMember(n *node) {
	name := x.lastName(n.First())
	x.notCalled(name)
	if x.Kind(n.First()) == "field_identifier" {
		self := x.Custom(opArrow, x.Custom(opThis, x.Declared(x.at.parent)))
		x.referField(facts.Written, x.Member(self, x.Text(name), 0), name)
	}
	x.arguments(n.Last())
}
