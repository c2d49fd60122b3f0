package kotlin

import (
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// expr lowers an expression or a statement. Expected is the type that its place asks for, or None.
func (x *extractor) expr(n *node, expected facts.ExprID) facts.ExprID {
	switch x.Kind(n) {
	case "":
		return facts.None
	case "identifier":
		return x.identifier(n)
	case "this_expression":
		return x.this(n)
	case "super_expression":
		if written := n.First(); x.isType(written) {
			return x.typeOf(written, facts.UsesType)
		}
		return x.Inherited()
	case "navigation_expression":
		return x.navigation(n)
	case "callable_reference":
		return x.reference(n)
	case "call_expression":
		return x.call(n, expected)
	case "infix_expression":
		args, name := x.NewArguments(expected), n.First().Next()
		callee := x.Select(x.expr(n.First(), facts.None), x.name(name), nominal.Called)
		args.Add("", x.expr(name.Next(), args.Expected()))
		return args.Call(callee, 0, name)
	case "index_expression":
		receiver, args := x.expr(n.First(), facts.None), x.NewArguments(expected)
		for index := n.First().Next(); index != nil; index = index.Next() {
			args.Add("", x.expr(index, facts.None))
		}
		return args.Call(x.Select(receiver, "get", nominal.Called), 0, nil)
	case "lambda_literal":
		return x.lambda(n, expected, "")
	case "anonymous_function":
		return x.anonymousFunction(n, expected)
	case "object_literal":
		return x.objectLiteral(n, x.Find(n, "class_body"))
	case "string_literal", "multiline_string_literal":
		x.children(n)
		return x.Builtin("String")
	case "character_literal":
		return x.Builtin("_char")
	case "number_literal", "float_literal":
		return x.number(n)
	case "parenthesized_expression", "annotated_expression", "labeled_expression":
		return x.expr(n.Last(), expected)
	case "spread_expression":
		return x.Spread(x.expr(n.Last(), facts.None))
	case "as_expression":
		target := x.typeOf(x.Child(n, "right"), facts.UsesType)
		x.expr(x.Child(n, "left"), target)
		return target
	case "is_expression":
		x.expr(x.Child(n, "left"), facts.None)
		x.typeOf(x.Child(n, "right"), facts.UsesType)
		return x.Builtin("_boolean")
	case "in_expression":
		x.children(n)
		return x.Builtin("_boolean")
	case "range_expression":
		x.expr(n.Last(), facts.None)
		return x.Builtin("ClosedRange", x.Custom(nominal.OpWiden, x.expr(n.First(), facts.None)))
	case "unary_expression":
		operand, mark := x.Child(n, "argument"), x.NextRef()
		value := x.Value(x.expr(operand, expected))
		if x.Steps(n, operand) {
			x.stores(operand, mark, facts.Updated)
		}
		if x.Kind(x.Child(n, "operator")) == "!" {
			return x.Builtin("_boolean")
		}
		return value
	case "binary_expression":
		return x.binary(n, expected)
	}
	return x.statement(n, expected)
}

func (x *extractor) identifier(n *node) facts.ExprID {
	switch name := x.Text(n); name {
	case "true", "false":
		return x.Builtin("_boolean")
	case "null", "break", "continue":
		return x.Union()
	}
	return x.Variable(x.name(n), n)
}

func (x *extractor) this(n *node) facts.ExprID {
	label := x.Find(n, "identifier")
	if label == nil {
		return x.Custom(nominal.OpThis, x.Scope)
	}
	if receiver, ok := x.Locals.Lookup("this@" + x.name(label)); ok {
		return receiver
	}
	return x.Enclosing(x.name(label))
}

func (x *extractor) navigation(n *node) facts.ExprID {
	receiver, name := x.expr(n.First(), facts.None), n.Last()
	if x.Find(n, "::") == nil {
		return x.Use(facts.UsesValue, x.Select(receiver, x.name(name), nominal.Read), name)
	}
	return x.referenceTo(receiver, name)
}

func (x *extractor) reference(n *node) facts.ExprID {
	name := n.Last()
	if written := n.First(); x.isType(written) {
		if x.Kind(written.First()) == "identifier" && written.First().Next() == nil {
			return x.referenceTo(x.identifier(written.First()), name) // it may be a value
		}
		return x.referenceTo(x.Custom(nominal.OpTypeOf, x.typeOf(written, facts.UsesType)), name)
	}
	if local, ok := x.Locals.Lookup(localFunction(x.name(name))); ok {
		return x.Use(facts.UsesValue, local, name)
	}
	return x.Use(facts.UsesValue, x.Member(x.Scope, x.name(name), nominal.Called|nominal.Sugared), name)
}

// referenceTo has no type where it names a property, whose own type it isn't.
func (x *extractor) referenceTo(receiver facts.ExprID, name *node) facts.ExprID {
	if x.Text(name) == "class" {
		return x.Builtin("KClass", x.Instance(receiver))
	}
	return x.Custom(nominal.OpReferred, x.Use(facts.UsesValue, x.Member(receiver, x.name(name), 0), name))
}

func (x *extractor) arguments(args *nominal.Arguments, list *node) *nominal.Arguments {
	for arg := range x.All(list, "value_argument") {
		keyword := ""
		if x.Find(arg, "=") != nil {
			keyword = x.name(arg.First())
		}
		value := x.expr(arg.Last(), args.Expected())
		if x.Find(arg, "*") != nil {
			value = x.Spread(value)
		}
		args.AddNamed(keyword, arg, value)
	}
	return args
}

func (x *extractor) call(n *node, expected facts.ExprID) facts.ExprID {
	trailing := x.Find(n, "annotated_lambda").Last()
	if inner := n.First(); inner.Next() == n.Last() && trailing != nil && x.Kind(inner) == "call_expression" && x.Find(inner, "annotated_lambda") == nil {
		n = inner // the grammar reads f(a) { } as two calls
	}
	function := n.First()
	negated := x.Kind(function) == "unary_expression" && x.Kind(function.First()) == "!"
	if negated { // and !f(a) as a call of !f
		function = function.Last()
	}
	callee, at := x.callee(function)
	if typeArgs := x.typeArguments(x.Find(n, "type_arguments"), facts.UsesType); len(typeArgs) > 0 {
		callee = x.Instantiate(callee, typeArgs...)
	}
	args := x.arguments(x.NewArguments(expected), x.Find(n, "value_arguments"))
	if trailing != nil {
		args.Add(eval.LastParam, x.lambda(trailing, args.Expected(), x.name(at)))
	}
	var mode facts.Mode
	if nominal.IsCapitalized(x.name(at)) {
		mode = facts.New // which matters only for an outside class
	}
	if result := args.Call(callee, mode, at); !negated {
		return result
	}
	return x.Builtin("_boolean")
}

func (x *extractor) callee(n *node) (callee facts.ExprID, at *node) {
	switch x.Kind(n) {
	case "navigation_expression":
		return x.Select(x.expr(n.First(), facts.None), x.name(n.Last()), nominal.Called), n.Last()
	case "identifier":
		name := x.name(n)
		if function, ok := x.Locals.Lookup(localFunction(name)); ok {
			return function, n
		}
		if class, _ := x.Types.Lookup(name); class != facts.None {
			return class, n
		}
		callee = x.Member(x.Scope, name, nominal.Called|nominal.Sugared)
		if local, _ := x.Locals.Lookup(name); local != facts.None {
			callee = x.Custom(nominal.OpInvoked, local, callee)
		}
		return callee, n
	}
	return x.Custom(nominal.OpInvoked, x.expr(n, facts.None)), n
}

// binary knows a comparison by its operator's absence from the grammar's tokens. An operator gets no link.
func (x *extractor) binary(n *node, expected facts.ExprID) facts.ExprID {
	left, right, operator := x.Child(n, "left"), x.Child(n, "right"), x.Kind(x.Child(n, "operator"))
	if operator == "?:" {
		return x.Common(x.expr(left, expected), x.expr(right, expected))
	}
	defer x.Close(x.Open())
	a := x.expr(left, facts.None)
	if operator == "&&" || operator == "||" {
		x.assume(left, operator == "&&")
	}
	b := x.expr(right, facts.None)
	if method := operatorMethod(operator); method != "" {
		return x.Custom(nominal.OpArithmetic, a, b, x.Send(a, method, b))
	}
	return x.Builtin("_boolean")
}

func operatorMethod(operator string) string {
	switch operator {
	case "+":
		return "plus"
	case "-":
		return "minus"
	case "*":
		return "times"
	case "/":
		return "div"
	case "%":
		return "rem"
	}
	return ""
}
