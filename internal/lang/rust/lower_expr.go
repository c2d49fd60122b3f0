package rust

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// expr lowers an expression, of which the surroundings may expect a type.
func (l *lowerer) expr(n *node, expected facts.ExprID) facts.ExprID {
	switch l.Kind(n) {
	case "", "attribute_item", "inner_attribute_item", "token_tree":
		return facts.Unknown
	case "macro_definition":
		l.macroRules(n, new(attributes))
		return facts.Unknown
	case "identifier", "self":
		if bound, ok := l.local(n); ok {
			return bound.value
		}
		return l.pathValue(n)
	case "scoped_identifier":
		return l.pathValue(n)
	case "generic_function":
		args, _ := l.typeArgs(l.Child(n, "type_arguments"))
		return l.Instantiate(l.expr(l.Child(n, "function"), facts.None), args...)
	case "call_expression":
		return l.call(n, expected)
	case "field_expression":
		return l.usedField(0, l.expr(l.Child(n, "value"), facts.None), l.Child(n, "field"), facts.Unknown)
	case "macro_invocation":
		return l.expressionMacro(n)
	case "closure_expression":
		closure, _ := l.closure(n, expected)
		return closure
	case "struct_expression":
		return l.structLiteral(n)
	case "reference_expression":
		return l.borrowed(l.expr(n.Last(), expected), n, n.Last())
	case "parenthesized_expression", "else_clause", "unsafe_block", "const_block":
		return l.expr(n.Last(), expected)
	case "unary_expression":
		return l.unary(n)
	case "binary_expression":
		return l.binary(n)
	case "try_expression":
		return l.Custom(opTry, l.expr(n.First(), facts.None))
	case "await_expression":
		return l.project(l.expr(n.First(), facts.None), "Output")
	case "async_block":
		defer l.restore(l.place)
		l.result = facts.None
		return l.future(l.expr(n.Last(), facts.None))
	case "index_expression":
		return l.Custom(opIndex, l.expr(n.First(), facts.None), l.expr(n.First().Next(), facts.None))
	case "type_cast_expression":
		l.expr(l.Child(n, "value"), facts.None)
		return l.typ(l.Child(n, "type"))
	case "range_expression":
		return l.builtin(l.rangeType(n), l.either(l.exprs(n)...))
	case "array_expression":
		return l.builtin(arrayType, l.element(n))
	case "tuple_expression", "unit_expression":
		return l.Tuple(l.exprs(n)...)
	case "string_literal", "raw_string_literal", "char_literal", "boolean_literal", "integer_literal", "float_literal":
		return l.literal(n)
	}
	return l.control(n, expected)
}

func (l *lowerer) local(n *node) (*local, bool) {
	if kind := l.Kind(n); kind != "identifier" && kind != "self" {
		return nil, false
	}
	return l.locals.Lookup(l.name(n))
}

func (l *lowerer) exprs(list *node) (values []facts.ExprID) {
	for n := range list.Children() {
		if l.Kind(n) != "attribute_item" {
			values = append(values, l.expr(n, facts.None))
		}
	}
	return values
}

func (l *lowerer) rangeType(n *node) string {
	first, text := n.First(), l.Text(n)
	switch {
	case first == nil:
		return "RangeFull"
	case strings.HasPrefix(text, "..="):
		return "RangeToInclusive"
	case strings.HasPrefix(text, ".."):
		return "RangeTo"
	case first.Next() == nil:
		return "RangeFrom"
	case l.between(first, first.Next()) == "..":
		return "Range"
	}
	return "RangeInclusive"
}

func (l *lowerer) element(array *node) facts.ExprID {
	items := l.exprs(array)
	if l.Child(array, "length") != nil {
		items = items[:min(len(items), 1)]
	}
	return l.either(items...)
}

// maxAlternatives is how many branches or items are asked for a type.
const maxAlternatives = 6

// either is the one type that all the values have.
func (l *lowerer) either(values ...facts.ExprID) facts.ExprID {
	var known []facts.ExprID
	for _, value := range values {
		if value > facts.Unknown && len(known) < maxAlternatives {
			known = append(known, value)
		}
	}
	switch len(known) {
	case 0:
		return facts.Unknown
	case 1:
		return known[0]
	}
	return l.Custom(opEither, facts.None, known...)
}

func (l *lowerer) pathValue(n *node) facts.ExprID {
	value := l.path(n, 0, site{})
	if !l.isQualifiedVariant(n) && l.Text(n) != "None" {
		l.refer(facts.UsesValue, value, n)
	}
	return value
}

// isQualifiedVariant reports whether a path looks like Enum::Variant, which has referred to Enum already.
func (l *lowerer) isQualifiedVariant(n *node) bool {
	name := l.head(n)
	return isCapitalized(l.head(l.Child(n, "path"))) && isCapitalized(name) && name != strings.ToUpper(name)
}

// field reads a field of a value, as the struct or variant of a pattern has it, if that is known.
func (l *lowerer) field(value facts.ExprID, name string, of facts.ExprID) facts.ExprID {
	return l.Custom(opField, l.Member(value, name, 0), of, l.scopeExpr)
}

func (l *lowerer) call(n *node, expected facts.ExprID) facts.ExprID {
	function := l.Child(n, "function")
	var typeArgs []facts.ExprID
	if l.Kind(function) == "generic_function" {
		typeArgs, _ = l.typeArgs(l.Child(function, "type_arguments"))
		function = l.Child(function, "function")
	}
	kind, name, callee := l.Kind(function), function, facts.None
	held, isLocal := l.local(function)
	if kind == "field_expression" {
		name, callee = l.Child(function, "field"), l.expr(l.Child(function, "value"), facts.None)
	} else if isLocal || kind != "identifier" && kind != "scoped_identifier" {
		callee = l.Value(l.expr(function, facts.None))
	}
	args, closures := l.arguments(l.Child(n, "arguments"), l.expectedInside(function, expected))
	implicit := 0 // a receiver is the first argument
	switch {
	case kind == "field_expression" && l.Kind(name) == "integer_literal":
		callee = l.Value(l.field(callee, l.name(name), facts.Unknown))
	case kind == "field_expression":
		l.noteInsertion(l.Child(function, "value"), l.name(name), args)
		args, implicit = append([]facts.ExprID{callee}, args...), 1
		callee = l.Custom(opMethod, l.Member(callee, l.name(name), 0), append([]facts.ExprID{l.caller()}, args...)...)
	case callee == facts.None:
		if callee = l.path(function, 0, site{expected, args}); kind == "scoped_identifier" {
			name = l.Child(function, "name")
		}
	}
	if len(typeArgs) > 0 {
		callee = l.Instantiate(callee, typeArgs...)
	}
	call := l.Call(callee, 0, args...)
	for _, c := range closures {
		context := l.Expected(call, implicit+c.index)
		l.Decl(c.id).Context = context
	}
	if isClosure := isLocal && held.isClosure || kind == "parenthesized_expression" && l.Kind(function.First()) == "closure_expression"; !isClosure {
		l.refer(facts.Calls, call, name) // a closure's calls are its owner's already
	}
	return call
}

type closureArgument struct {
	index int
	id    facts.DeclID
}

// expectedInside returns what is expected of the argument of Some, Ok or Err.
func (l *lowerer) expectedInside(function *node, expected facts.ExprID) facts.ExprID {
	if name := l.Text(function); expected != facts.None && isImplicitVariant(name) {
		return l.field(expected, "0", l.lookUp(name, facts.AsType))
	}
	return facts.None
}

func isImplicitVariant(name string) bool { return name == "Some" || name == "Ok" || name == "Err" }

func (l *lowerer) arguments(list *node, expected facts.ExprID) (args []facts.ExprID, closures []closureArgument) {
	for n := range list.Children() {
		if l.Kind(n) == "reference_expression" && l.Kind(n.Last()) == "closure_expression" {
			n = n.Last()
		}
		switch l.Kind(n) {
		case "attribute_item":
		case "closure_expression":
			value, id := l.closure(n, facts.None)
			args, closures = append(args, value), append(closures, closureArgument{len(args), id})
		default:
			args = append(args, l.expr(n, expected))
		}
	}
	return args, closures
}

// maxRefinements bounds what the statements after its declaration add to a local's type.
const maxRefinements = 3

// noteInsertion lets `items.push(x)` say what `let mut items = Vec::new()` holds.
func (l *lowerer) noteInsertion(receiver *node, method string, args []facts.ExprID) {
	if method == "push" || method == "push_back" || method == "push_front" || method == "insert" {
		l.refine(receiver, func(old facts.ExprID) facts.ExprID { return l.Custom(opHolding, old, args...) })
	}
}

func (l *lowerer) refine(variable *node, refined func(old facts.ExprID) facts.ExprID) {
	if bound, ok := l.local(variable); ok && bound.refinements < maxRefinements {
		bound.value = refined(bound.value)
		bound.refinements++
	}
}

func (l *lowerer) closure(n *node, expected facts.ExprID) (facts.ExprID, facts.DeclID) {
	defer l.restore(l.place)
	defer l.locals.Close(l.locals.Open())
	id := l.Declare(facts.Decl{Kind: facts.Function, Parent: l.owner, Context: expected})
	var params []facts.Param
	for p := range l.Child(n, "parameters").Children() {
		value, declared := l.Param(id, len(params)), facts.None
		if l.Kind(p) == "parameter" {
			declared = l.typ(l.Child(p, "type"))
			p, value = l.Child(p, "pattern"), l.either(declared, value)
		}
		l.pattern(p, value)
		params = append(params, facts.Param{Type: declared})
	}
	l.result = facts.None
	if written := l.Child(n, "return_type"); written != nil {
		l.result = l.typ(written)
	}
	body := l.either(l.result, l.expr(l.Child(n, "body"), l.result))
	l.Decl(id).Params, l.Decl(id).Value = params, body
	return l.Declared(id), id
}

// constructed lowers the path of a struct literal or a pattern.
func (l *lowerer) constructed(n *node) facts.ExprID {
	named := l.path(n, facts.AsType, site{})
	if name := l.Text(n); !l.isQualifiedVariant(n) && name != "Self" && !isImplicitVariant(name) {
		l.refer(facts.UsesType, named, n)
	}
	return named
}

func (l *lowerer) structLiteral(n *node) facts.ExprID {
	named := l.constructed(l.Child(n, "name"))
	blank := l.Custom(opLiteral, named)
	var fields []facts.ExprID
	for init := range l.Child(n, "body").Children() {
		switch l.Kind(init) {
		case "field_initializer":
			name := l.Child(init, "field")
			fields = append(fields, l.Keyword(l.name(name), l.expr(l.Child(init, "value"), l.usedField(facts.Written, blank, name, named))))
		case "shorthand_field_initializer":
			l.usedField(facts.Written, blank, init.Last(), named)
			fields = append(fields, l.Keyword(l.name(init.Last()), l.expr(init.Last(), facts.None)))
		default:
			l.expr(init.Last(), blank)
		}
	}
	return l.Custom(opLiteral, named, fields...)
}

func (l *lowerer) unary(n *node) facts.ExprID {
	operand := l.expr(n.First(), facts.None)
	bound, isLocal := l.local(n.First())
	isExact := isLocal && bound.isExact || l.Kind(n.First()) == "field_expression"
	switch text := l.Text(n); {
	case strings.HasPrefix(text, "**"), strings.HasPrefix(text, "*") && isExact:
		return l.Custom(opDerefAny, operand)
	case strings.HasPrefix(text, "*"):
		return l.Custom(opDeref, operand)
	case strings.HasPrefix(text, "-"):
		return l.Custom(opOperator, l.Member(operand, "neg", 0))
	}
	return l.Custom(opOperator, l.Member(operand, "not", 0))
}

func (l *lowerer) binary(n *node) facts.ExprID {
	left, right := l.Child(n, "left"), l.Child(n, "right")
	x, y := l.expr(left, facts.None), l.expr(right, facts.None)
	method := ""
	switch l.between(left, right) {
	case "+":
		method = "add"
	case "-":
		method = "sub"
	case "*":
		method = "mul"
	case "/":
		method = "div"
	case "%":
		method = "rem"
	case "&":
		method = "bitand"
	case "|":
		method = "bitor"
	case "^":
		method = "bitxor"
	case "<<":
		method = "shl"
	case ">>":
		method = "shr"
	case "&&", "||", "==", "!=", "<", "<=", ">", ">=":
		return l.builtin("bool")
	default:
		return facts.Unknown
	}
	return l.Custom(opOperator, l.Member(x, method, 0), y)
}

func (l *lowerer) literal(n *node) facts.ExprID {
	kind, text := l.Kind(n), l.Text(n)
	switch {
	case kind == "boolean_literal":
		return l.builtin("bool")
	case kind == "char_literal" && strings.HasPrefix(text, "b"):
		return l.builtin("u8")
	case kind == "char_literal":
		return l.builtin("char")
	case kind == "integer_literal" || kind == "float_literal":
		if at := strings.LastIndexAny(text, "iuf"); at > 0 && isPrimitive(text[at:]) && (text[at] != 'f' || !strings.HasPrefix(text, "0x")) {
			return l.builtin(text[at:])
		}
		return l.builtin(strings.TrimSuffix(kind, "_literal"))
	case strings.HasPrefix(text, "b"):
		return l.Custom(opBorrow, l.builtin(arrayType, l.builtin("u8")))
	}
	return l.Custom(opBorrow, l.builtin("str"))
}
