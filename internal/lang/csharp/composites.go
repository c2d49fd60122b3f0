package csharp

// This file lowers what is put together from parts, or taken apart: arrays,
// tuples, initialisers, patterns and queries.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

func (x *extractor) composite(n *node, expected facts.ExprID) facts.ExprID {
	switch x.Kind(n) {
	case "array_creation_expression":
		array := x.typeOf(x.Child(n, "type"), facts.UsesType)
		x.initializer(x.Find(n, "initializer_expression"), array)
		return array
	case "stackalloc_expression":
		return x.Builtin("Span`1", x.enumerated(x.typeOf(x.Child(n, "type"), facts.UsesType)))
	case "implicit_array_creation_expression":
		var items []facts.ExprID
		for item := range n.Last().Children() {
			items = append(items, x.expr(item, facts.None))
		}
		return x.Array(x.Common(items...))
	case "initializer_expression":
		x.initializer(n, expected)
	case "collection_expression", "element_binding_expression":
		for item := range n.Children() {
			x.expr(item.Last(), x.enumerated(expected))
		}
	case "expression_element":
		return x.expr(n.First(), expected)
	case "tuple_expression":
		var components []facts.Param
		for i, item := 0, n.First(); item != nil; i, item = i+1, item.Next() {
			name := x.name(x.Child(item, "name"))
			if name == "" {
				name = x.impliedName(item.Last())
			}
			components = append(components, facts.Param{Name: name, Type: x.Value(x.expr(item.Last(), x.Component(expected, i)))})
		}
		return x.Tuple(n, "Item", components)
	case "anonymous_object_creation_expression":
		return x.anonymousObject(n)
	case "with_expression":
		value := x.Value(x.expr(n.First(), expected))
		for change := range x.All(n, "with_initializer") {
			x.expr(change.Last(), x.initialised(value, change.First()))
		}
		return value
	case "declaration_expression":
		x.pattern(n, expected)
		value, _ := x.Locals.Lookup(x.name(x.Child(n, "name")))
		return value
	default:
		x.statement(n)
	}
	return facts.Unknown
}

func (x *extractor) impliedName(value *node) string {
	switch x.Kind(value) {
	case "identifier":
		return x.name(value)
	case "member_access_expression":
		return x.name(x.Child(value, "name"))
	}
	return ""
}

func (x *extractor) anonymousObject(n *node) facts.ExprID {
	var fields []facts.Param
	for item := n.First(); item != nil; item = item.Next() {
		name := x.impliedName(item)
		if x.Kind(item.Next()) == "=" {
			item = item.Next().Next()
		}
		fields = append(fields, facts.Param{Name: name, Type: x.Value(x.expr(item, facts.None))})
	}
	return x.Tuple(n, "Item", fields)
}

// initializer sets the members of a value, or adds to it.
func (x *extractor) initializer(n *node, value facts.ExprID) {
	for item := range n.Children() {
		left := x.Child(item, "left")
		switch {
		case x.Kind(item) == "assignment_expression" && x.Kind(left) == "identifier":
			x.expr(x.Child(item, "right"), x.Value(x.initialised(value, left)))
		case x.Kind(item) == "assignment_expression" && x.Kind(left) == "element_binding_expression":
			x.expr(x.Child(item, "right"), x.element(value, left, facts.None))
		case x.Kind(item) == "initializer_expression":
			x.add(value, item.First(), nil)
		default:
			x.add(value, item, item.Next())
		}
	}
}

// add passes the nodes from first up to end to a collection's Add, which gets no link.
func (x *extractor) add(collection facts.ExprID, first, end *node) {
	args := x.NewArguments(facts.None)
	for arg := first; arg != end; arg = arg.Next() {
		args.Add("", x.argument(arg, args.Expected()))
	}
	args.Call(x.Member(collection, "Add", nominal.Called), 0, nil)
}

// pattern binds the variables that a pattern, or the left side of a deconstruction, declares.
func (x *extractor) pattern(n *node, subject facts.ExprID) {
	switch x.Kind(n) {
	case "declaration_pattern", "declaration_expression", "var_pattern", "recursive_pattern", "type_pattern":
		if declared := x.Child(n, "type"); declared != nil && x.Kind(declared) != "implicit_type" {
			subject = x.typeOf(declared, facts.UsesType)
		} else if x.Kind(n) == "recursive_pattern" {
			subject = x.Custom(nominal.OpNotNull, subject)
		}
		for part := range n.Children() {
			if x.Role(part) == "name" {
				x.Local(x.name(part), subject)
			} else if x.Role(part) != "type" {
				x.pattern(part, subject)
			}
		}
	case "tuple_pattern", "parenthesized_variable_designation", "positional_pattern_clause", "tuple_expression":
		for i, part := 0, n.First(); part != nil; i, part = i+1, part.Next() {
			switch component := x.Component(subject, i); x.Kind(part) {
			case "identifier":
				x.Local(x.name(part), component)
			case "subpattern", "argument":
				x.pattern(part.Last(), component)
			default:
				x.pattern(part, component)
			}
		}
	case "property_pattern_clause":
		for part := range n.Children() {
			member := facts.Unknown
			if name := part.First(); x.Kind(name) == "identifier" {
				member = x.Use(facts.UsesValue, x.Member(subject, x.name(name), nominal.Read), name)
			}
			x.pattern(part.Last(), member)
		}
	case "list_pattern":
		for part := range n.Children() {
			if strings.HasSuffix(strings.TrimRight(x.Tree.Source[:part.Start()], " "), "..") { // a slice
				x.pattern(part, subject)
			} else {
				x.pattern(part, x.enumerated(subject))
			}
		}
	case "and_pattern", "or_pattern", "negated_pattern", "parenthesized_pattern":
		for part := range n.Children() {
			x.pattern(part, subject)
		}
	default:
		x.expr(n, facts.None)
	}
}

func (x *extractor) switchExpression(n *node, expected facts.ExprID) facts.ExprID {
	subject := x.expr(n.First(), facts.None)
	var values []facts.ExprID
	for arm := range x.All(n, "switch_expression_arm") {
		mark := x.Open()
		x.pattern(arm.First(), subject)
		x.expr(x.Find(arm, "when_clause"), facts.None)
		values = append(values, x.expr(arm.Last(), expected))
		x.Close(mark)
	}
	return x.Common(values...)
}

// query types the range variables. The calls that it stands for get no link.
func (x *extractor) query(n *node) facts.ExprID {
	defer x.Close(x.Open())
	item := facts.Unknown
	for clause := range n.Children() {
		switch x.Kind(clause) {
		case "from_clause", "join_clause":
			name := clause.First()
			if x.Role(name) == "type" {
				name = name.Next()
			}
			element := x.enumerated(x.expr(name.Next(), facts.None))
			if declared := x.Child(clause, "type"); declared != nil {
				element = x.typeOf(declared, facts.UsesType)
			}
			x.Local(x.name(name), element)
			for rest := name.Next().Next(); rest != nil; rest = rest.Next() {
				if x.Kind(rest) == "join_into_clause" {
					x.Local(x.name(rest.First()), x.Builtin("IEnumerable`1", element))
				} else {
					x.expr(rest, facts.None)
				}
			}
		case "let_clause":
			x.Local(x.name(clause.First()), x.expr(clause.Last(), facts.None))
		case "select_clause":
			item = x.expr(clause.First(), facts.None)
		case "group_clause":
			element := x.expr(clause.First(), facts.None)
			item = x.Builtin("IGrouping`2", x.expr(clause.Last(), facts.None), element)
		case "identifier": // after into
			x.Local(x.name(clause), item)
		default:
			x.children(clause)
		}
	}
	return x.Builtin("IEnumerable`1", item)
}
