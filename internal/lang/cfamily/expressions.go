package cfamily

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// expression lowers a value, and records the uses and calls in it.
func (x *extractor) expression(n *node) facts.ExprID {
	switch kind := x.Kind(n); kind {
	case "":
	case "identifier", "type_identifier", "qualified_identifier", "template_function":
		value := x.name(n, 0)
		if !x.isVariable(n) {
			x.refer(facts.UsesValue, value, n.Line())
		}
		x.typeArguments(x.lastName(n), facts.UsesType)
		return value
	case "call_expression":
		return x.call(n)
	case "field_expression":
		return x.usedField(n)
	case "new_expression", "compound_literal_expression":
		return x.creation(n)
	case "this":
		return x.Custom(opThis, x.Declared(x.at.parent))
	case "parenthesized_expression", "comma_expression":
		value := facts.Unknown
		for c := range n.Children() {
			value = x.expression(c)
		}
		return value
	case "cast_expression":
		x.expression(x.Child(n, "value"))
		return x.typeOf(x.Child(n, "type"), facts.UsesType)
	case "type_descriptor":
		x.typeOf(n, facts.UsesType)
	case "pointer_expression":
		operand := x.expression(n.Last())
		if strings.HasPrefix(x.Text(n), "&") {
			return x.pointer(operand)
		}
		return x.applied(n, "*", x.operator(operand, "operator*"), operand)
	case "subscript_expression":
		return x.subscript(n)
	case "binary_expression":
		return x.binary(n)
	case "assignment_expression", "update_expression":
		return x.assignment(n)
	case "unary_expression":
		if values := x.arguments(n); len(values) > 0 {
			if first := x.Text(n)[0]; first == '!' || first == 'n' {
				return x.applied(n, "!", x.primitive("bool"), values[0])
			}
			return x.applied(n, x.symbolOf(n), x.Custom(opSigned, values[0]), values[0])
		}
	case "conditional_expression":
		if values := x.arguments(n); len(values) == 3 {
			return x.Value(x.Union(values[1:]...))
		}
	case "lambda_expression":
		x.lambda(n)
	case "compound_statement":
		if x.at.inBody {
			x.statement(n)
		}
	case "sizeof_expression":
		x.arguments(n)
		return x.primitive("size_t")
	case "initializer_list":
		x.braced(n, facts.Unknown)
	case "number_literal", "char_literal", "true", "false", "null", "string_literal", "raw_string_literal", "concatenated_string":
		return x.literal(kind, x.Text(n))
	default:
		for c := range n.Children() {
			x.expression(c)
		}
	}
	return facts.Unknown
}

func (x *extractor) literal(kind, text string) facts.ExprID {
	switch {
	case !x.source.IsCPP:
		return facts.Unknown
	case kind == "null":
		return x.primitive(nullType)
	case kind == "true" || kind == "false":
		return x.primitive("bool")
	case kind == "char_literal":
		return x.primitive("char")
	case kind != "number_literal" && strings.HasPrefix(text, "L"):
		return x.pointer(x.Literal(x.primitive("wchar_t"), constMark))
	case kind != "number_literal":
		return x.pointer(x.Literal(x.primitive("char"), constMark))
	}
	return x.primitive(typeOfNumber(text))
}

func (x *extractor) isVariable(n *node) bool {
	if x.Kind(n) != "identifier" && x.Kind(n) != "type_identifier" {
		return false
	}
	found, ok := x.locals.Lookup(x.Text(n))
	return ok && found.isVariable
}

func (x *extractor) arguments(list *node) (values []facts.ExprID) {
	for arg := range list.Children() {
		value := x.expression(arg)
		if x.Kind(arg) == "parameter_pack_expansion" {
			value = x.Spread(value)
		}
		if x.source.IsCPP {
			values = append(values, value)
		}
	}
	return values
}

func (x *extractor) operator(operand facts.ExprID, member string) facts.ExprID {
	return x.Custom(opOperator, operand, x.text(member))
}

func (x *extractor) binary(n *node) facts.ExprID {
	values := x.arguments(n)
	if len(values) != 2 {
		return facts.Unknown
	}
	symbol := x.symbolOf(n)
	var plain facts.ExprID
	switch symbol {
	case "==", "!=", "<", ">", "<=", ">=", "&&", "||", "and", "or":
		plain = x.primitive("bool")
	case "<<", ">>":
		plain = x.Custom(opArithmetic, values[0], x.primitive("int")) // the result is of the left side's type
	default:
		plain = x.Custom(opArithmetic, values[0], values[1])
	}
	return x.applied(n, symbol, plain, values...)
}

func (x *extractor) subscript(n *node) facts.ExprID {
	var indexes []facts.ExprID
	if list := n.Last(); x.Kind(list) == "subscript_argument_list" {
		indexes = x.arguments(list)
	} else {
		x.expression(list)
	}
	object := x.expression(n.First())
	return x.applied(n, "[]", x.operator(object, "operator[]"), append([]facts.ExprID{object}, indexes...)...)
}

func (x *extractor) field(n *node) facts.ExprID {
	object, member := x.expression(n.First()), n.Last()
	if n.First() == member {
		object = facts.Unknown
	} else if strings.Contains(x.Tree.Source[n.First().End():member.Start()], "->") {
		if x.Kind(n.First()) != "this" {
			x.applied(member, "->", facts.Unknown, object)
		}
		object = x.Custom(opArrow, object)
	}
	if x.Kind(member) == "qualified_identifier" {
		return x.name(member, 0)
	}
	return x.Member(object, x.plain(x.lastName(member)), 0)
}

func (x *extractor) call(n *node) facts.ExprID {
	function, list := x.Child(n, "function"), x.Child(n, "arguments")
	for x.Kind(function) == "parenthesized_expression" || x.Kind(function) == "pointer_expression" && !x.source.IsCPP {
		function = function.Last()
	}
	name := x.lastName(function)
	var callee facts.ExprID
	switch x.Kind(function) {
	case "primitive_type":
		x.arguments(list)
		return x.typeOf(function, facts.UsesType)
	case "identifier", "qualified_identifier", "template_function":
		switch x.plain(function) {
		case "static_cast", "dynamic_cast", "reinterpret_cast", "const_cast":
			x.arguments(list)
			return append(x.typeArguments(name, facts.UsesType), facts.Unknown)[0]
		}
		callee = x.name(function, 0)
	case "field_expression":
		name, callee = x.lastName(function.Last()), x.calledField(function)
	default:
		name, callee = list, x.Value(x.expression(function))
	}
	if args := x.typeArguments(name, facts.UsesType); len(args) > 0 {
		callee = x.Instantiate(callee, args...)
	}
	call := x.Call(callee, 0, x.arguments(list)...)
	x.site(name, callee, call)
	if !x.source.IsCPP { // it has no overloads, so its arguments are not kept, and any will do
		return x.Call(callee, 0, x.Spread(facts.Unknown))
	}
	return call
}

// creation lowers "new T(...)" and "T{...}".
func (x *extractor) creation(n *node) facts.ExprID {
	written := x.Child(n, "type")
	t := x.typeOf(written, facts.UsesType)
	x.construct(written, x.lastName(written), t)
	for c := range n.Children() {
		if x.Kind(c) == "initializer_list" {
			x.braced(c, t)
		} else if c != written {
			x.expression(c)
		}
	}
	if x.Kind(n) == "new_expression" {
		return x.pointer(t)
	}
	return t
}

// construct records the making of an object of type t, if that may be a class.
func (x *extractor) construct(written, at *node, t facts.ExprID) {
	switch x.Kind(written) {
	case "type_identifier", "qualified_identifier", "template_type":
		x.site(at, t, x.Call(t, facts.New))
	}
}

// lambda lowers its body as a part of the function around it.
func (x *extractor) lambda(n *node) {
	defer x.locals.Close(x.locals.Open())
	for capture := range x.Child(n, "captures").Children() {
		if kind := x.Kind(capture); kind == "assignment_expression" || kind == "lambda_capture_initializer" {
			x.bindVariable(capture.First(), x.expression(capture.Last()))
		}
	}
	outer := x.at
	x.at.inBody = true
	x.parameters(x.Child(x.Child(n, "declarator"), "parameters"), facts.UsesType)
	x.statement(x.Child(n, "body"))
	x.at = outer
}
