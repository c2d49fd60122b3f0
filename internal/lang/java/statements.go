package java

import (
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (x *extractor) statement(n *node) {
	switch x.Kind(n) {
	case "local_variable_declaration":
		x.expr(x.Find(n, "modifiers"), facts.None)
		for variable := range x.All(n, "variable_declarator") {
			x.variable(x.Child(n, "type"), variable)
		}
	case "resource":
		if x.Child(n, "type") == nil {
			x.children(n)
		} else {
			x.variable(x.Child(n, "type"), n)
		}
	case "return_statement":
		if value := n.First(); value != nil {
			x.Return(x.expr(value, x.Result))
		}
	case "yield_statement":
		if value := x.expr(n.First(), facts.None); x.yielded != nil {
			*x.yielded = append(*x.yielded, value)
		}
	case "enhanced_for_statement":
		x.forEach(n)
	case "catch_formal_parameter":
		var caught []facts.ExprID
		for t := range x.Find(n, "catch_type").Children() {
			caught = append(caught, x.typeOf(t, facts.UsesType))
		}
		x.Local(x.Text(x.Child(n, "name")), x.Common(caught...))
	case "explicit_constructor_invocation":
		x.constructorInvocation(n, x.Child(n, "constructor"))
	case "if_statement":
		x.ifStatement(n)
	case "for_statement", "while_statement", "do_statement":
		x.loop(n)
	case "try_with_resources_statement":
		mark, body := x.Open(), x.Child(n, "body")
		x.expr(x.Child(n, "resources"), facts.None)
		x.expr(body, facts.None)
		x.Close(mark)
		for clause := body.Next(); clause != nil; clause = clause.Next() {
			x.expr(clause, facts.None)
		}
	case "labeled_statement":
		x.expr(n.Last(), facts.None)
	case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration":
		x.class(n)
	case "block", "constructor_body", "catch_clause":
		defer x.Close(x.Open())
		x.children(n)
	default:
		x.children(n)
	}
}

func (x *extractor) children(n *node) {
	for c := range n.Children() {
		x.expr(c, facts.None)
	}
}

func (x *extractor) variable(declared, n *node) {
	name := x.Text(x.Child(n, "name"))
	if x.isInferred(declared) {
		x.Local(name, x.expr(x.Child(n, "value"), facts.None))
		return
	}
	t := x.dimensioned(x.typeOf(declared, facts.UsesType), x.Child(n, "dimensions"))
	x.Local(name, t)
	x.expr(x.Child(n, "value"), t)
}

func (x *extractor) forEach(n *node) {
	defer x.Close(x.Open())
	element := x.Send(x.Send(x.expr(x.Child(n, "value"), facts.None), "iterator"), "next")
	if declared := x.Child(n, "type"); !x.isInferred(declared) {
		element = x.dimensioned(x.typeOf(declared, facts.UsesType), x.Child(n, "dimensions"))
	}
	x.Local(x.Text(x.Child(n, "name")), element)
	x.expr(x.Child(n, "body"), facts.None)
}

// constructorInvocation calls the class, as constructing it does.
func (x *extractor) constructorInvocation(n, constructor *node) {
	x.expr(x.Child(n, "object"), facts.None)
	class := x.superclass
	if x.Text(constructor) == "this" {
		class = x.Declared(x.Class)
	}
	if class == facts.None {
		constructor = nil
	}
	x.arguments(x.Child(n, "arguments"), facts.None).Call(class, facts.New, constructor)
}

func (x *extractor) switchExpression(n *node, expected facts.ExprID) facts.ExprID {
	subject := x.expr(x.Child(n, "condition"), facts.None)
	defer x.Close(x.Open())
	defer func(outer *[]facts.ExprID) { x.yielded = outer }(x.yielded)
	x.yielded = new([]facts.ExprID)
	for branch := range x.Child(n, "body").Children() {
		mark := x.Open()
		for c := range branch.Children() {
			switch {
			case x.Kind(c) == "switch_label":
				x.switchLabel(c, subject)
			case x.Kind(c) == "expression_statement" && x.Kind(branch) == "switch_rule":
				*x.yielded = append(*x.yielded, x.expr(c, expected))
			default:
				x.expr(c, facts.None)
			}
		}
		if x.Find(branch.First(), "pattern") != nil { // a plain local reaches the later branches
			x.Close(mark)
		}
	}
	return x.Common(*x.yielded...)
}

// switchLabel looks for a bare name in the subject's enum, and then in scope.
func (x *extractor) switchLabel(label *node, subject facts.ExprID) {
	for c := range label.Children() {
		switch outer := x.Place; x.Kind(c) {
		case "pattern":
			x.bindAll(x.pattern(nil, c, subject))
		case "method_invocation": // no constant, so a record's pattern that binds nothing
			name, object := x.Child(c, "name"), x.Child(c, "object")
			record := x.typePath(x.Text(name), facts.AsType)
			if object != nil {
				record = x.Member(x.typeName(object, facts.AsQualifier), x.Text(name), facts.AsType)
			}
			x.Use(facts.UsesType, record, name)
		case "identifier":
			x.Within(subject)
			x.expr(c, facts.None)
			x.Place = outer
		default:
			ifTrue, _ := x.condition(c)
			x.bindAll(ifTrue)
		}
	}
}
