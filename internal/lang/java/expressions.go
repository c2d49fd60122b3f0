package java

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// expr lowers an expression or a statement. Expected is the type that its place asks for, or None.
func (x *extractor) expr(n *node, expected facts.ExprID) facts.ExprID {
	switch x.Kind(n) {
	case "":
		return facts.None
	case "identifier":
		return x.Variable(x.Text(n), n)
	case "this":
		return x.Self(x.Class)
	case "super":
		return x.Inherited()
	case "field_access":
		return x.fieldAccess(n)
	case "method_invocation":
		return x.invocation(n, expected)
	case "object_creation_expression":
		return x.creation(n, expected)
	case "lambda_expression":
		return x.lambda(n, expected)
	case "method_reference":
		return x.methodReference(n)
	case "string_literal":
		return x.Builtin("String")
	case "character_literal":
		return x.Builtin("_char")
	case "true", "false":
		return x.Builtin("_boolean")
	case "null_literal":
		return x.Union()
	case "decimal_integer_literal", "hex_integer_literal", "octal_integer_literal", "binary_integer_literal",
		"decimal_floating_point_literal", "hex_floating_point_literal":
		return x.literal(n)
	case "class_literal":
		return x.Builtin("Class", x.typeOf(n.First(), facts.UsesType))
	case "parenthesized_expression", "expression_statement":
		return x.expr(n.First(), expected)
	case "update_expression":
		return x.stored(n.First(), facts.Updated)
	case "cast_expression":
		return x.cast(n)
	case "assignment_expression":
		left, right := x.Child(n, "left"), x.Child(n, "right")
		target := x.stored(left, x.AccessOf(left, right))
		x.expr(right, target)
		return target
	case "binary_expression", "unary_expression":
		return x.operation(n)
	case "ternary_expression":
		ifTrue, ifFalse := x.condition(x.Child(n, "condition"))
		return x.Common(x.given(ifTrue, x.Child(n, "consequence"), expected), x.given(ifFalse, x.Child(n, "alternative"), expected))
	case "instanceof_expression":
		x.condition(n)
		return x.Builtin("_boolean")
	case "array_access":
		array := x.expr(x.Child(n, "array"), facts.None)
		x.expr(x.Child(n, "index"), facts.None)
		return x.Member(array, "_element", nominal.Read)
	case "array_creation_expression":
		return x.arrayCreation(n)
	case "array_initializer":
		for item := range n.Children() {
			x.expr(item, x.Member(expected, "_element", nominal.Read))
		}
		return expected
	case "switch_expression":
		return x.switchExpression(n, expected)
	case "annotation", "marker_annotation":
		x.Use(facts.UsesType, x.typeName(x.Child(n, "name"), facts.AsType), n)
		x.expr(x.Child(n, "arguments"), facts.None)
	case "element_value_pair":
		x.expr(x.Child(n, "value"), facts.None)
	default:
		x.statement(n)
	}
	return facts.Unknown
}

// stored lowers what is assigned to. In items[i] = v, the field is only read.
func (x *extractor) stored(target *node, access facts.Access) facts.ExprID {
	mark := x.NextRef()
	value := x.expr(target, facts.None)
	if kind := x.Kind(target); kind == "identifier" || kind == "field_access" {
		x.Stores(mark, access)
	}
	return x.Value(value)
}

func (x *extractor) fieldAccess(n *node) facts.ExprID {
	object, field := x.Child(n, "object"), x.Child(n, "field")
	if x.Kind(field) == "this" {
		return x.Enclosing(x.Text(object))
	}
	return x.Use(facts.UsesValue, x.Select(x.receiver(object), x.Text(field), nominal.Read), field)
}

// receiver lowers what stands before a dot, which Outer.super extends.
func (x *extractor) receiver(object *node) facts.ExprID {
	if x.Kind(object.Next()) == "super" {
		return x.QualifiedSuper(x.Instance(x.typeName(object, facts.AsType)))
	}
	return x.expr(object, facts.None)
}

func (x *extractor) arguments(list *node, result facts.ExprID) *nominal.Arguments {
	args := x.NewArguments(result)
	for arg := range list.Children() {
		args.Add("", x.expr(arg, args.Expected()))
	}
	return args
}

func (x *extractor) invocation(n *node, expected facts.ExprID) facts.ExprID {
	receiver, name := x.Scope, x.Child(n, "name")
	if word := x.Text(name); word == "this" || word == "super" { // after other statements, where the grammar has it as a name
		x.constructorInvocation(n, name)
		return facts.Unknown
	}
	if object := x.Child(n, "object"); object != nil {
		receiver = x.receiver(object)
	}
	callee := x.Member(receiver, x.Text(name), nominal.Called|nominal.Strict)
	if typeArgs := x.typeArguments(x.Child(n, "type_arguments"), facts.UsesType); len(typeArgs) > 0 {
		callee = x.Instantiate(callee, typeArgs...)
	}
	return x.arguments(x.Child(n, "arguments"), expected).Call(callee, 0, name)
}

func (x *extractor) creation(n *node, expected facts.ExprID) facts.ExprID {
	created := x.Child(n, "type")
	named, typeArgs := x.namedType(created, facts.UsesType)
	if outer := n.First(); x.Kind(outer) != "new" {
		if x.Kind(created) == "generic_type" {
			created = created.First()
		}
		named = x.Member(x.expr(outer, facts.None), x.Text(created), facts.AsType)
	}
	callee := x.Instantiate(named, typeArgs...)
	made := x.arguments(x.Child(n, "arguments"), expected).Call(callee, facts.New, created)
	body := x.Find(n, "class_body")
	if body == nil {
		return made
	}
	base := x.Instance(named, typeArgs...)
	if x.Kind(created) == "generic_type" && len(typeArgs) == 0 && expected != facts.None {
		base = x.Narrow(expected, base) // the diamond takes the arguments that are expected
	}
	return x.anonymousClass(base, named, body)
}

func (x *extractor) lambda(n *node, expected facts.ExprID) facts.ExprID {
	return x.Lambda(n, expected, func(id facts.DeclID) {
		params, body := x.Child(n, "parameters"), x.Child(n, "body")
		if x.Kind(params) == "identifier" {
			x.Param(facts.Param{Name: x.Text(params)})
		}
		for p := range params.Children() {
			if x.Kind(p) == "identifier" {
				x.Param(facts.Param{Name: x.Text(p)})
			} else if x.Text(x.Child(p, "type")) == "var" {
				x.Param(facts.Param{Name: x.Text(x.Child(p, "name"))})
			} else {
				x.Param(x.parameter(p, facts.UsesType))
			}
		}
		switch value := x.expr(body, x.Result); x.Kind(body) {
		case "block":
			if len(*x.Returned) > 0 {
				x.Decl(id).Flags |= nominal.GivesValue
			} else if last := x.Kind(body.Last()); last != "throw_statement" && last != "while_statement" {
				x.Decl(id).Flags |= nominal.GivesNothing
			}
		case "method_invocation", "object_creation_expression", "assignment_expression", "update_expression":
			x.Return(value)
		default:
			x.Return(value)
			x.Decl(id).Flags |= nominal.GivesValue
		}
	})
}

func (x *extractor) methodReference(n *node) facts.ExprID {
	var of facts.ExprID
	switch left := n.First(); x.Kind(left) {
	case "generic_type", "scoped_type_identifier", "type_identifier":
		of = x.Use(facts.UsesType, x.typeName(left, facts.AsType), left)
	case "array_type":
		return x.FunctionType(n, facts.None, []facts.Param{{Type: x.Builtin("_int")}}, x.typeOf(left, facts.UsesType))
	default:
		of = x.expr(left, facts.None)
	}
	if name := n.Last(); x.Kind(name) != "new" {
		return x.Use(facts.UsesValue, x.Member(of, x.Text(name), nominal.Called|nominal.Strict), name)
	}
	return of
}

func (x *extractor) cast(n *node) facts.ExprID {
	var types []facts.ExprID
	for c := range n.Children() {
		if x.Role(c) == "type" {
			types = append(types, x.typeOf(c, facts.UsesType))
		}
	}
	target := x.Intersection(types...)
	x.expr(x.Child(n, "value"), target)
	return target
}

// operation knows a comparison by its operator's absence from the grammar's tokens.
func (x *extractor) operation(n *node) facts.ExprID {
	operator := x.Kind(x.Child(n, "operator"))
	if operator == "!" || operator == "&&" || operator == "||" {
		x.condition(n)
		return x.Builtin("_boolean")
	}
	if operand := x.Child(n, "operand"); operand != nil {
		value := x.expr(operand, facts.None)
		return x.Custom(nominal.OpArithmetic, value, value)
	}
	left, right := x.expr(x.Child(n, "left"), facts.None), x.expr(x.Child(n, "right"), facts.None)
	switch operator {
	case "":
		return x.Builtin("_boolean")
	case "<<", ">>", ">>>":
		right = left
	}
	return x.Custom(nominal.OpArithmetic, left, right)
}

func (x *extractor) arrayCreation(n *node) facts.ExprID {
	array := x.typeOf(x.Child(n, "type"), facts.UsesType)
	for c := range n.Children() {
		switch x.Kind(c) {
		case "dimensions":
			array = x.dimensioned(array, c)
		case "dimensions_expr":
			array = x.Array(array)
			x.expr(c.Last(), facts.None)
		}
	}
	x.expr(x.Child(n, "value"), array)
	return array
}
