package scala

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// expr lowers an expression. Expected is the type that its place asks for, or None.
func (x *extractor) expr(n *node, expected facts.ExprID) facts.ExprID {
	switch x.Kind(n) {
	case "":
		return facts.None
	case "identifier", "operator_identifier":
		return x.identifier(n)
	case "field_expression", "stable_identifier", "postfix_expression":
		return x.selection(n)
	case "generic_function":
		return x.generic(n)
	case "call_expression":
		return x.call(n, expected)
	case "infix_expression":
		return x.infix(n, expected)
	case "instance_expression":
		return x.instance(n, expected)
	case "lambda_expression":
		return x.lambda(n, nil, expected)
	case "case_block", "indented_cases":
		return x.partialFunction(n, expected)
	case "wildcard":
		if x.placeholders == x.Owner && x.Owner != facts.Root {
			return x.Param(facts.Param{Name: "_"})
		}
	case "block", "indented_block":
		defer x.Close(x.Open())
		return x.sequence(n.First(), expected)
	case "parenthesized_expression":
		if x.Kind(n.First()) == "ascription_expression" {
			return x.expr(n.First(), expected)
		}
		return x.argument(n.First(), expected)
	case "tuple_expression":
		var items []facts.ExprID
		for item := range n.Children() {
			items = append(items, x.Custom(nominal.OpWiden, x.expr(item, facts.None)))
		}
		return x.tuple(n, items)
	case "ascription_expression":
		if x.Kind(n.Last()) == "repeated_parameter_type" || x.Kind(n.Last()) == "annotation" {
			return x.Spread(x.expr(n.First(), facts.None))
		}
		target := x.typeOf(n.Last(), facts.UsesType)
		x.expr(n.First(), target)
		return target
	case "assignment_expression":
		x.argument(x.Child(n, "right"), x.Value(x.stored(x.Child(n, "left"), facts.Written)))
		return x.Builtin("_void")
	case "prefix_expression":
		return x.Custom(nominal.OpArithmetic, x.expr(n.Last(), facts.None), x.Constant(), x.prefixed(n))
	default:
		return x.control(n, expected)
	}
	return facts.Unknown
}

// stored lowers what is assigned to. In items(i) = v, the field is only read.
func (x *extractor) stored(target *node, access facts.Access) facts.ExprID {
	mark := x.NextRef()
	value := x.expr(target, facts.None)
	if kind := x.Kind(target); kind == "identifier" || kind == "field_expression" {
		x.Stores(mark, access)
	}
	return value
}

func (x *extractor) prefixed(n *node) facts.ExprID {
	if strings.HasPrefix(x.Text(n), "!") {
		return x.Builtin("_boolean")
	}
	return facts.Unknown
}

func (x *extractor) literal(n *node) (value facts.ExprID, ok bool) {
	switch text := x.Text(n); x.Kind(n) {
	case "string":
		return x.Builtin("String"), true
	case "character_literal":
		return x.Builtin("_char"), true
	case "boolean_literal":
		return x.Builtin("_boolean"), true
	case "unit":
		return x.Builtin("_void"), true
	case "null_literal":
		return x.Union(), true
	case "integer_literal":
		if strings.ContainsAny(text, "lL") {
			return x.Builtin("_long"), true
		}
		return x.Constant(), true
	case "floating_point_literal":
		if strings.ContainsAny(text, "fF") {
			return x.Builtin("_float"), true
		}
		return x.Builtin("_double"), true
	}
	return facts.None, false
}

func (x *extractor) identifier(n *node) facts.ExprID {
	switch name := x.name(n); name {
	case "this":
		return x.Self(x.Class)
	case "super":
		return x.Inherited()
	case "_root_":
		return x.Package("")
	case "???":
		return x.Union()
	default:
		return x.Variable(name, n)
	}
}

func (x *extractor) selection(n *node) facts.ExprID {
	name := n.Last()
	if x.Text(name) == "this" {
		return x.Enclosing(x.name(n.First()))
	}
	receiver := x.expr(n.First(), facts.None)
	if x.Kind(name) == "wildcard" || x.Text(name) == "_" {
		return facts.Unknown
	}
	return x.Use(facts.UsesValue, x.Select(receiver, x.name(name), nominal.Read), name)
}

// generic lowers type arguments that no arguments follow.
func (x *extractor) generic(n *node) facts.ExprID {
	function, types := x.Child(n, "function"), x.typesIn(x.Child(n, "type_arguments"), facts.UsesType)
	name := x.Text(function)
	if x.Kind(function) == "field_expression" {
		name = x.Text(function.Last())
	}
	switch {
	case name == "super" && len(types) == 1:
		return types[0]
	case name == "classOf":
		return x.Builtin("Class", types...)
	case (name == "asInstanceOf" || name == "isInstanceOf") && len(types) == 1:
		if x.expr(function.First(), facts.None); name == "isInstanceOf" {
			return x.Builtin("_boolean")
		}
		return types[0]
	case (name == "implicitly" || name == "summon") && len(types) == 1:
		return types[0]
	}
	return x.Custom(nominal.OpGiven, x.expr(function, facts.None), types...)
}

func (x *extractor) arguments(list *node, result facts.ExprID) *nominal.Arguments {
	args := x.NewArguments(result)
	switch x.Kind(list) {
	case "":
	case "arguments":
		for arg := range list.Children() {
			if name := x.Child(arg, "left"); x.Kind(arg) == "assignment_expression" && x.Kind(name) == "identifier" {
				args.AddNamed(x.name(name), name, x.argument(x.Child(arg, "right"), args.Expected()))
			} else if x.Kind(arg) != "using" {
				args.Add("", x.argument(arg, args.Expected()))
			}
		}
	case "tuple_expression":
		for arg := range list.Children() {
			args.Add("", x.argument(arg, args.Expected()))
		}
	case "colon_argument":
		if list.First() == list.Last() {
			args.Add("", x.expr(list.Last(), args.Expected()))
		} else {
			args.Add("", x.lambda(list, nil, args.Expected()))
		}
	default:
		args.Add("", x.expr(list, args.Expected()))
	}
	return args
}

func (x *extractor) call(n *node, expected facts.ExprID) facts.ExprID {
	function, list := x.Child(n, "function"), x.Child(n, "arguments")
	var types []facts.ExprID
	if x.Kind(function) == "generic_function" {
		types, function = x.typesIn(x.Child(function, "type_arguments"), facts.UsesType), x.Child(function, "function")
	}
	callee, at := x.callee(function)
	if len(types) > 0 {
		callee = x.Instantiate(callee, types...)
	}
	if x.Find(list, "using") != nil && at == nil {
		x.arguments(list, facts.None)
		return callee
	}
	return x.arguments(list, expected).Call(callee, 0, at)
}

// callee returns no node for a further list of arguments, which is no call of its own.
func (x *extractor) callee(n *node) (callee facts.ExprID, at *node) {
	switch name := x.name(n); x.Kind(n) {
	case "field_expression":
		return x.Select(x.expr(n.First(), facts.None), x.name(n.Last()), nominal.Called), n.Last()
	case "call_expression":
		return x.Custom(nominal.OpInvoked, x.expr(n, facts.None)), nil
	case "identifier", "operator_identifier":
		local, _ := x.Locals.Lookup(name)
		function, _ := x.Locals.Lookup(localFunction(name))
		class, _ := x.Types.Lookup(name)
		switch {
		case name == "this":
			return x.Declared(x.Class), n
		case local != facts.None && local == function:
			return local, n
		case local != facts.None:
			return x.Custom(nominal.OpInvoked, local), n
		case class != facts.None:
			return class, n
		}
		return x.Member(x.Scope, name, nominal.Called|nominal.Sugared), n
	}
	return x.Custom(nominal.OpInvoked, x.expr(n, facts.None)), n
}

// infix is a call, though not of an operator that nearly always belongs to the language.
func (x *extractor) infix(n *node, expected facts.ExprID) facts.ExprID {
	left, operator, right := x.Child(n, "left"), x.Child(n, "operator"), x.Child(n, "right")
	name := x.name(operator)
	if strings.HasSuffix(name, ":") {
		left, right = right, left
	}
	var access facts.Access
	if len(name) > 1 && strings.HasSuffix(name, "=") && !strings.HasPrefix(name, "=") && !strings.Contains("!= <= >=", name) {
		access = facts.Updated // as with +=, which changes either the variable or what it holds
	}
	receiver := x.stored(left, access)
	switch name {
	case "==", "!=", "&&", "||", "<", ">", "<=", ">=", "eq", "ne":
		x.expr(right, facts.None)
		return x.Builtin("_boolean")
	case "->":
		return x.tuple(n, []facts.ExprID{x.Custom(nominal.OpWiden, receiver), x.Custom(nominal.OpWiden, x.expr(right, facts.None))})
	case "+", "-", "*", "/", "%":
		args, operand := x.NewArguments(facts.None), x.expr(right, facts.None)
		args.Add("", operand)
		return x.Custom(nominal.OpArithmetic, receiver, operand, args.Call(x.Select(receiver, name, nominal.Called), 0, operator))
	}
	return x.arguments(right, expected).Call(x.Select(receiver, name, nominal.Called), 0, operator)
}
