package java

// This file gives the variables of a pattern their scope: wherever it is known to have matched.

import "github.com/compass-graph/compass/internal/lang/facts"

type binding struct {
	name  string
	value facts.ExprID
}

func (x *extractor) bindAll(bindings []binding) {
	for _, b := range bindings {
		x.Local(b.name, b.value)
	}
}

// given lowers n with some variables in scope.
func (x *extractor) given(bindings []binding, n *node, expected facts.ExprID) facts.ExprID {
	defer x.Close(x.Open())
	x.bindAll(bindings)
	return x.expr(n, expected)
}

// condition lowers a test, and returns the variables that each outcome brings into scope.
func (x *extractor) condition(n *node) (ifTrue, ifFalse []binding) {
	switch kind := x.Kind(n); kind {
	case "parenthesized_expression", "guard":
		return x.condition(n.First())
	case "instanceof_expression":
		x.expr(x.Child(n, "left"), facts.None)
		if tested := x.typeOf(x.Child(n, "right"), facts.UsesType); x.Child(n, "name") != nil {
			return []binding{{x.Text(x.Child(n, "name")), tested}}, nil
		}
		return x.pattern(nil, x.Child(n, "pattern"), facts.Unknown), nil
	case "unary_expression", "binary_expression":
		switch operator := x.Kind(x.Child(n, "operator")); operator {
		case "!":
			ifFalse, ifTrue = x.condition(x.Child(n, "operand"))
			return ifTrue, ifFalse
		case "&&", "||":
			return x.junction(n, operator == "&&")
		}
	}
	x.expr(n, facts.None)
	return nil, nil
}

func (x *extractor) junction(n *node, needsBoth bool) (ifTrue, ifFalse []binding) {
	defer x.Close(x.Open())
	leftTrue, leftFalse := x.condition(x.Child(n, "left"))
	if needsBoth {
		x.bindAll(leftTrue)
		ifTrue, _ = x.condition(x.Child(n, "right"))
		return append(leftTrue, ifTrue...), nil
	}
	x.bindAll(leftFalse)
	_, ifFalse = x.condition(x.Child(n, "right"))
	return nil, append(leftFalse, ifFalse...)
}

// pattern appends the variables that n declares.
func (x *extractor) pattern(bindings []binding, n *node, subject facts.ExprID) []binding {
	switch x.Kind(n) {
	case "pattern":
		return x.pattern(bindings, n.First(), subject)
	case "type_pattern", "record_pattern_component":
		if x.Text(n.First()) != "var" {
			subject = x.typeOf(n.First(), facts.UsesType)
		}
		return append(bindings, binding{x.Text(n.Last()), subject})
	case "record_pattern":
		record, position := x.typeOf(n.First(), facts.UsesType), 0
		for component := range x.Find(n, "record_pattern_body").Children() {
			bindings = x.pattern(bindings, component, x.Component(record, position))
			position++
		}
	}
	return bindings
}

func (x *extractor) ifStatement(n *node) {
	ifTrue, ifFalse := x.condition(x.Child(n, "condition"))
	then, otherwise := x.Child(n, "consequence"), x.Child(n, "alternative")
	x.given(ifTrue, then, facts.None)
	x.given(ifFalse, otherwise, facts.None)
	if len(ifFalse) > 0 && x.leaves(then) {
		x.bindAll(ifFalse)
	} else if len(ifTrue) > 0 && x.leaves(otherwise) {
		x.bindAll(ifTrue)
	}
}

func (x *extractor) loop(n *node) {
	mark := x.Open()
	var ifTrue, ifFalse []binding
	for c := range n.Children() {
		if x.Role(c) == "condition" {
			ifTrue, ifFalse = x.condition(c)
			x.bindAll(ifTrue)
		} else {
			x.expr(c, facts.None)
		}
	}
	x.Close(mark)
	x.bindAll(ifFalse)
}

// leaves reports whether a statement ends in a jump.
func (x *extractor) leaves(n *node) bool {
	switch x.Kind(n) {
	case "return_statement", "throw_statement", "break_statement", "continue_statement", "yield_statement":
		return true
	case "block", "synchronized_statement":
		return x.leaves(n.Last())
	case "try_statement", "try_with_resources_statement":
		return x.leaves(x.Child(n, "body"))
	case "if_statement":
		return x.leaves(x.Child(n, "alternative")) && x.leaves(x.Child(n, "consequence"))
	}
	return false
}
