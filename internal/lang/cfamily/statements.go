package cfamily

import (
	"strconv"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (x *extractor) statement(n *node) {
	switch x.Kind(n) {
	case "compound_statement", "for_statement", "if_statement", "while_statement", "switch_statement":
		defer x.locals.Close(x.locals.Open())
		defer func(outer place) { x.at.scope, x.at.directives = outer.scope, outer.directives }(x.at)
	case "catch_clause":
		defer x.locals.Close(x.locals.Open())
		x.parameters(x.Child(n, "parameters"), facts.UsesType)
		x.statement(x.Child(n, "body"))
		return
	case "for_range_loop":
		x.rangeLoop(n)
		return
	case "field_initializer":
		x.initialisedMember(n)
		return
	case "expression_statement", "return_statement", "else_clause", "case_statement", "labeled_statement", "do_statement",
		"try_statement", "condition_clause", "init_statement", "field_initializer_list", "attributed_statement", "ERROR":
	default:
		if !x.declaration(n) {
			x.expression(n)
		}
		return
	}
	for c := range n.Children() {
		x.statement(c)
	}
}

func (x *extractor) rangeLoop(n *node) {
	defer x.locals.Close(x.locals.Open())
	x.statement(x.Child(n, "initializer"))
	s := x.specifiersOf(n)
	item := x.operator(x.operator(x.expression(x.Child(n, "right")), "begin"), "operator*")
	d := x.declarator(x.Child(n, "declarator"), x.baseType(&s, facts.UsesType))
	if s.isAuto {
		d.t = x.deduced(&s, d, item)
	}
	x.bindVariable(d.name, d.t)
	x.statement(x.Child(n, "body"))
}

func (x *extractor) localVariable(s *specifiers, declarator *node, d declared) {
	x.notCalled(d.name)
	t := x.declaredType(s, declarator, facts.UsesType)
	if d.function != nil { // T name(a, b), which the grammar takes for a prototype
		for arg := range x.Child(d.function, "parameters").Children() {
			if x.Child(arg, "declarator") == nil {
				x.expression(x.Child(arg, "type"))
			}
		}
	}
	x.bindVariable(d.name, x.initialise(s, d, t))
	x.noteCallable(s, declarator, d)
}

// noteCallable notes a local that may hold a function, since a macro's body can call it by its name.
func (x *extractor) noteCallable(s *specifiers, declarator *node, d declared) {
	if x.Kind(declarator) == "init_declarator" {
		declarator = declarator.First()
	}
	kind := x.Kind(s.typeNode)
	isPlain := kind == "primitive_type" || kind == "sized_type_specifier" || kind == "struct_specifier" || kind == "enum_specifier"
	if d.name != nil && (!isPlain || x.Kind(declarator) == "function_declarator") {
		x.callables = append(x.callables, x.Text(d.name))
	}
}

// initialise lowers what a variable of type t starts as, and returns the variable's type.
func (x *extractor) initialise(s *specifiers, d declared, t facts.ExprID) facts.ExprID {
	kind := x.Kind(d.value)
	if x.source.IsCPP && d.marks == "" && x.at.inBody && (kind == "" || kind == "argument_list" || kind == "initializer_list") {
		x.construct(s.typeNode, d.name, t)
	}
	value := facts.Unknown
	if kind == "argument_list" || kind == "initializer_list" {
		if args := x.braced(d.value, t); len(args) == 1 {
			value = args[0]
		}
	} else {
		value = x.expression(d.value)
	}
	if s.isAuto {
		return x.deduced(s, d, value)
	}
	return t
}

func (x *extractor) deduced(s *specifiers, d declared, value facts.ExprID) facts.ExprID {
	if d.marks == "" {
		value = x.Custom(opAuto, value)
	}
	if s.constant && !d.isPointer {
		return x.Literal(value, constMark)
	}
	return value
}

func (x *extractor) bindVariable(name *node, t facts.ExprID) {
	if x.Kind(name) == "structured_binding_declarator" {
		i := 0
		for part := range name.Children() {
			x.bindVariable(part, x.Member(t, bindingMember+strconv.Itoa(i), 0))
			i++
		}
	} else if name != nil {
		x.locals.Bind(x.Text(name), local{x.Value(t), true})
		x.code.declares(x.Text(name))
	}
}
