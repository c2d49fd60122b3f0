package rust

// This file lowers what binds locals: blocks, statements, branches and patterns.

import (
	"maps"
	"slices"
	"strconv"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (l *lowerer) control(n *node, expected facts.ExprID) facts.ExprID {
	switch l.Kind(n) {
	case "block":
		return l.block(n, expected)
	case "expression_statement":
		value := l.expr(n.First(), expected)
		if n.First().End() == n.End() {
			return value
		}
	case "let_declaration":
		l.let(n)
	case "let_condition":
		l.pattern(l.Child(n, "pattern"), l.expr(l.Child(n, "value"), facts.None))
	case "assignment_expression":
		left := l.Child(n, "left")
		value := l.expr(l.Child(n, "right"), l.stored(left, facts.Written))
		l.refine(left, func(old facts.ExprID) facts.ExprID { return l.either(old, value) })
	case "compound_assignment_expr":
		l.stored(l.Child(n, "left"), facts.Updated)
		l.expr(l.Child(n, "right"), facts.None)
	case "if_expression":
		mark := l.locals.Open()
		l.expr(l.Child(n, "condition"), facts.None)
		value := l.expr(l.Child(n, "consequence"), expected)
		l.locals.Close(mark)
		return l.either(value, l.expr(l.Child(n, "alternative"), expected))
	case "match_expression":
		return l.match(n, expected)
	case "while_expression":
		defer l.locals.Close(l.locals.Open())
		l.exprs(n)
	case "for_expression":
		defer l.locals.Close(l.locals.Open())
		l.pattern(l.Child(n, "pattern"), l.project(l.expr(l.Child(n, "value"), facts.None), "Item"))
		l.expr(l.Child(n, "body"), facts.None)
	case "return_expression":
		l.expr(n.First(), l.result)
	default:
		l.exprs(n)
	}
	return facts.Unknown
}

func (l *lowerer) block(n *node, expected facts.ExprID) facts.ExprID {
	defer l.restore(l.place)
	defer l.locals.Close(l.locals.Open())
	if l.hasItems(n) {
		l.enterScope(l.Declare(facts.Decl{Name: blockName, Kind: facts.Namespace, Parent: l.owner}))
	}
	value := facts.Unknown
	var attrs attributes
	for statement := range n.Children() {
		switch kind := l.Kind(statement); {
		case kind == "attribute_item":
			l.addAttribute(&attrs, statement)
			continue
		case isItem(kind):
			l.item(statement, &attrs)
		case kind == "let_declaration" && attrs.conditional:
			l.conditionalLet(statement)
		case statement.Next() == nil:
			value = l.expr(statement, expected)
		default:
			l.expr(statement, facts.None)
		}
		attrs = attributes{}
	}
	return value
}

func (l *lowerer) let(n *node) {
	declared, init, pattern := facts.None, l.Child(n, "value"), l.Child(n, "pattern")
	if written := l.Child(n, "type"); written != nil {
		declared = l.typ(written)
	}
	value := l.either(declared, l.expr(init, declared))
	l.expr(l.Child(n, "alternative"), facts.None)
	if l.Kind(pattern) == "identifier" && l.Kind(init) == "closure_expression" {
		l.locals.Bind(l.name(pattern), &local{value: value, isClosure: true})
	} else {
		l.pattern(pattern, value)
	}
	if declared != facts.None || l.Kind(init) == "struct_expression" || l.callsPath(init) {
		l.markExact(pattern)
	}
}

// conditionalLet lowers a let under a cfg. In other builds, its names mean what they did before.
func (l *lowerer) conditionalLet(n *node) {
	earlier := map[string]*local{}
	var note func(pattern *node)
	note = func(pattern *node) {
		if bound, ok := l.local(pattern); ok {
			earlier[l.name(pattern)] = bound
		}
		for inner := range pattern.Children() {
			note(inner)
		}
	}
	note(l.Child(n, "pattern"))
	l.let(n)
	for _, name := range slices.Sorted(maps.Keys(earlier)) {
		if bound, _ := l.locals.Lookup(name); bound != earlier[name] {
			bound.value = l.Value(l.Union(earlier[name].value, bound.value))
		}
	}
}

// callsPath reports whether an expression calls a function by its path. The prelude's methods lose references.
func (l *lowerer) callsPath(n *node) bool {
	kind := l.Kind(l.Child(n, "function"))
	return l.Kind(n) == "call_expression" && (kind == "identifier" || kind == "scoped_identifier")
}

func (l *lowerer) markExact(pattern *node) {
	if bound, ok := l.local(pattern); ok {
		bound.isExact = true
	}
}

func (l *lowerer) match(n *node, expected facts.ExprID) facts.ExprID {
	subject := l.expr(l.Child(n, "value"), facts.None)
	var values []facts.ExprID
	for arm := range l.All(l.Child(n, "body"), "match_arm") {
		mark, pattern := l.locals.Open(), l.Child(arm, "pattern")
		l.pattern(pattern.First(), subject)
		l.expr(l.Child(pattern, "condition"), facts.None)
		values = append(values, l.expr(l.Child(arm, "value"), expected))
		l.locals.Close(mark)
	}
	return l.either(values...)
}

// pattern binds the names of a pattern to the parts of a value.
func (l *lowerer) pattern(n *node, value facts.ExprID) {
	switch l.Kind(n) {
	case "identifier":
		if name := l.name(n); isCapitalized(name) {
			l.pathValue(n)
		} else {
			l.locals.Bind(name, &local{value: value})
		}
	case "scoped_identifier":
		l.pathValue(n)
	case "tuple_pattern":
		if l.isParenthesized(n) {
			l.pattern(n.First(), value)
		} else {
			l.positions(n.First(), value, facts.Unknown)
		}
	case "tuple_struct_pattern":
		l.positions(n.First().Next(), value, l.constructed(n.First()))
	case "struct_pattern":
		named := l.constructed(l.Child(n, "type"))
		for field := range l.All(n, "field_pattern") {
			name := l.Child(field, "name")
			part := l.usedField(0, value, name, named)
			if inner := l.Child(field, "pattern"); inner != nil {
				l.pattern(inner, part)
			} else {
				l.locals.Bind(l.name(name), &local{value: part})
			}
		}
	case "slice_pattern":
		element := l.Custom(opIndex, value, facts.Unknown)
		for item := range n.Children() {
			if l.Kind(item.Last()) == "remaining_field_pattern" && l.Kind(item) == "captured_pattern" {
				l.pattern(item, value)
			} else {
				l.pattern(item, element)
			}
		}
	case "ref_pattern":
		l.pattern(n.First(), l.Custom(opBorrow, value))
	case "reference_pattern":
		l.pattern(n.First(), l.Custom(opDeref, value))
	case "mut_pattern", "captured_pattern", "or_pattern", "range_pattern":
		for inner := range n.Children() {
			l.pattern(inner, value)
		}
	}
}

// positions binds the patterns from first on to numbered fields, as far as `..` lets them be counted.
func (l *lowerer) positions(first *node, value, of facts.ExprID) {
	counted := true
	for i, n := 0, first; n != nil; i, n = i+1, n.Next() {
		if counted = counted && l.Kind(n) != "remaining_field_pattern"; counted {
			l.pattern(n, l.field(value, strconv.Itoa(i), of))
		} else {
			l.pattern(n, facts.Unknown)
		}
	}
}
