package csharp

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

func (x *extractor) statement(n *node) {
	switch x.Kind(n) {
	case "variable_declaration":
		x.variables(n)
	case "return_statement":
		if value := n.First(); value != nil {
			x.Return(x.expr(value, x.Result))
		}
	case "yield_statement":
		x.expr(n.First(), x.enumerated(x.Result))
	case "foreach_statement":
		x.forEach(n)
	case "catch_declaration":
		x.Local(x.name(x.Child(n, "name")), x.typeOf(x.Child(n, "type"), facts.UsesType))
	case "switch_statement":
		subject := x.expr(x.Child(n, "value"), facts.None)
		defer x.Close(x.Open())
		for section := range x.Child(n, "body").Children() {
			mark := x.Open()
			for c := range section.Children() {
				x.pattern(c, subject)
			}
			if x.Find(section, "declaration_pattern", "recursive_pattern") != nil { // a plain local reaches the later sections
				x.Close(mark)
			}
		}
	case "local_function_statement":
		x.localFunction(n)
	case "accessor_declaration":
		defer x.Close(x.Open())
		if x.Find(n, "get") == nil {
			x.Local("value", x.Result)
		}
		x.expr(x.Child(n, "body"), x.Result)
	case "labeled_statement":
		x.expr(n.Last(), facts.None)
	case "preproc_if", "preproc_elif", "preproc_else":
		for c := x.branch(n); c != nil; c = c.Next() {
			x.expr(c, facts.None)
		}
	case "block", "for_statement", "catch_clause", "using_statement", "fixed_statement", "while_statement":
		defer x.Close(x.Open())
		x.hoist(n.First())
		x.children(n)
	case "attribute_list":
	default:
		x.children(n)
	}
}

func (x *extractor) children(n *node) {
	for c := range n.Children() {
		x.expr(c, facts.None)
	}
}

// hoist binds the local functions among first and its later siblings, which may be called from above.
func (x *extractor) hoist(first *node) {
	for n := first; n != nil; n = n.Next() {
		function := n
		if x.Kind(n) == "global_statement" {
			function = n.First()
		}
		if x.Kind(function) == "local_function_statement" {
			if x.hoisted == nil {
				x.hoisted = map[*node]facts.ExprID{}
			}
			x.hoisted[function] = x.Reserve()
			x.Locals.Bind(x.name(x.Child(function, "name")), x.hoisted[function])
		}
	}
}

func (x *extractor) localFunction(n *node) {
	mark, name, body := x.Open(), x.name(x.Child(n, "name")), x.Child(n, "body")
	id := x.declare(n, body, name, facts.Function, facts.Overload)
	x.function(id, n, body)
	x.Close(mark)
	if reserved, ok := x.hoisted[n]; ok {
		x.Bind(reserved, x.Declared(id))
	} else {
		x.Locals.Bind(name, x.Declared(id))
	}
}

func (x *extractor) variables(n *node) {
	declared := facts.None
	if written := x.Child(n, "type"); x.Kind(written) != "implicit_type" {
		declared = x.typeOf(written, facts.UsesType)
	}
	for variable := range x.All(n, "variable_declarator") {
		name, value := x.name(x.Child(variable, "name")), x.Find(variable, "=").Next()
		switch parts := x.Find(variable, "tuple_pattern"); {
		case parts != nil:
			x.pattern(parts, x.expr(value, facts.None))
		case declared == facts.None:
			x.Local(name, x.Custom(nominal.OpWiden, x.expr(value, facts.None)))
		default:
			x.Local(name, declared)
			x.expr(value, declared)
		}
	}
}

func (x *extractor) forEach(n *node) {
	defer x.Close(x.Open())
	element, left := x.enumerated(x.expr(x.Child(n, "right"), facts.None)), x.Child(n, "left")
	if declared := x.Child(n, "type"); declared != nil && x.Kind(declared) != "implicit_type" {
		element = x.typeOf(declared, facts.UsesType)
	}
	if x.Kind(left) == "identifier" {
		x.Local(x.name(left), element)
	} else {
		x.pattern(left, element)
	}
	x.expr(x.Child(n, "body"), facts.None)
}
