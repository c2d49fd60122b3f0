package csharp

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
		return x.Variable(x.name(n), n)
	case "generic_name", "member_access_expression", "conditional_access_expression":
		value, at := x.access(n, nominal.Read)
		if at != nil {
			x.Use(facts.UsesValue, value, at)
		}
		return value
	case "qualified_name", "alias_qualified_name":
		named, args := x.namedType(n, facts.AsQualifier, facts.UsesType)
		return x.Instantiate(named, args...)
	case "predefined_type":
		return x.Custom(nominal.OpTypeOf, x.typeOf(n, facts.UsesType))
	case "this":
		return x.Self(x.Class)
	case "base":
		return x.Inherited()
	case "invocation_expression":
		return x.invocation(n, expected)
	case "object_creation_expression", "implicit_object_creation_expression":
		return x.creation(n, expected)
	case "lambda_expression", "anonymous_method_expression":
		return x.lambda(n, expected)
	case "element_access_expression":
		return x.element(x.expr(x.Child(n, "expression"), facts.None), x.Child(n, "subscript"), expected)
	case "interpolated_string_expression":
		x.children(n)
		return x.Builtin("String")
	case "string_literal", "verbatim_string_literal", "raw_string_literal":
		if x.Tree.Source[max(n.End()-1, 0)] == '8' {
			return x.Builtin("ReadOnlySpan`1", x.Builtin("_byte"))
		}
		return x.Builtin("String")
	case "character_literal":
		return x.Builtin("_char")
	case "boolean_literal":
		return x.Builtin("_bool")
	case "null_literal":
		return x.Union()
	case "throw_expression":
		x.children(n)
		return x.Union()
	case "integer_literal", "real_literal":
		return x.number(n)
	case "typeof_expression":
		x.typeOf(x.Child(n, "type"), facts.UsesType)
		return x.Builtin("Type")
	case "sizeof_expression":
		return x.Constant()
	case "default_expression":
		return x.typeOf(x.Child(n, "type"), facts.UsesType)
	case "parenthesized_expression", "checked_expression", "ref_expression", "arrow_expression_clause":
		return x.expr(n.First(), expected)
	case "postfix_unary_expression":
		if x.Steps(n, n.First()) {
			return x.stored(n.First(), facts.Updated)
		}
		return x.Value(x.expr(n.First(), expected))
	case "await_expression":
		return x.awaited(x.expr(n.First(), facts.None))
	case "cast_expression":
		target := x.typeOf(x.Child(n, "type"), facts.UsesType)
		x.expr(x.Child(n, "value"), target)
		return target
	case "as_expression":
		x.expr(x.Child(n, "left"), facts.None)
		return x.typeOf(x.Child(n, "right"), facts.UsesType)
	case "is_expression":
		x.expr(x.Child(n, "left"), facts.None)
		x.typeOf(x.Child(n, "right"), facts.UsesType)
		return x.Builtin("_bool")
	case "is_pattern_expression":
		x.pattern(x.Child(n, "pattern"), x.expr(x.Child(n, "expression"), facts.None))
		return x.Builtin("_bool")
	case "assignment_expression":
		return x.assignment(n)
	case "binary_expression", "prefix_unary_expression":
		return x.operation(n, expected)
	case "conditional_expression":
		x.expr(x.Child(n, "condition"), facts.None)
		return x.Common(x.expr(x.Child(n, "consequence"), expected), x.expr(x.Child(n, "alternative"), expected))
	case "switch_expression":
		return x.switchExpression(n, expected)
	case "query_expression":
		return x.query(n)
	case "range_expression":
		x.children(n)
		return x.Builtin("Range")
	default:
		return x.composite(n, expected)
	}
}

// access lowers a name or a member, and returns the node of its name, which is nil for anything else.
func (x *extractor) access(n *node, mode facts.Mode) (value facts.ExprID, at *node) {
	receiver := x.Scope
	switch at = n; x.Kind(n) {
	case "identifier":
		if local, _ := x.Locals.Lookup(x.name(n)); local != facts.None {
			return local, n
		}
	case "generic_name":
		if local, _ := x.Locals.Lookup(x.name(n.First())); local != facts.None && mode == nominal.Called {
			_, args := x.genericName(n, facts.UsesType)
			return x.Instantiate(local, args...), n
		}
	case "member_access_expression":
		receiver, at = x.expr(x.Child(n, "expression"), facts.None), x.Child(n, "name")
	case "conditional_access_expression":
		receiver = x.Custom(nominal.OpNotNull, x.expr(x.Child(n, "condition"), facts.None))
		if at = x.Child(n.Last(), "name"); x.Kind(n.Last()) != "member_binding_expression" {
			return x.element(receiver, n.Last(), facts.None), nil
		}
	default:
		return x.expr(n, facts.None), nil
	}
	name, args := x.genericName(at, facts.UsesType)
	if mode == nominal.Read {
		name = withArity(name, args)
	}
	if at == n {
		value = x.Member(receiver, name, mode)
	} else {
		value = x.Select(receiver, name, mode)
	}
	if len(args) > 0 {
		value = x.Instantiate(value, args...)
	}
	return value, at
}

// element gets no link: an indexer is read like a field.
func (x *extractor) element(receiver facts.ExprID, subscript *node, expected facts.ExprID) facts.ExprID {
	return x.arguments(subscript, expected).Call(x.Member(receiver, indexer, nominal.Called), 0, nil)
}

func (x *extractor) arguments(list *node, result facts.ExprID) *nominal.Arguments {
	args := x.NewArguments(result)
	for arg := range x.All(list, "argument") {
		value, expected := arg.Last(), args.Expected()
		byReference := x.Find(arg, "ref", "out") != nil
		if byReference {
			expected = x.Member(expected, "Target", nominal.Read)
		}
		mark := x.NextRef()
		lowered := x.argument(value, expected)
		if byReference {
			access := facts.Updated
			if x.Find(arg, "out") != nil {
				access = facts.Written
			}
			x.stores(value, mark, access)
			lowered = x.reference(lowered)
		}
		args.AddNamed(x.name(x.Child(arg, "name")), arg, lowered)
	}
	return args
}

// argument is unknown where its type comes from the choice of overload.
func (x *extractor) argument(n *node, expected facts.ExprID) facts.ExprID {
	value := x.expr(n, expected)
	if x.Kind(n) == "implicit_object_creation_expression" || x.Kind(x.Child(n, "type")) == "implicit_type" {
		return facts.Unknown
	}
	return value
}

func (x *extractor) invocation(n *node, expected facts.ExprID) facts.ExprID {
	function, list := x.Child(n, "function"), x.Child(n, "arguments")
	if x.Kind(function) == "identifier" && x.Text(function) == "nameof" {
		x.expr(list.First().Last(), facts.None)
		return x.Builtin("String")
	}
	callee, at := x.access(function, nominal.Called)
	if at == nil {
		at = list
	}
	return x.arguments(list, expected).Call(callee, 0, at)
}

func (x *extractor) creation(n *node, expected facts.ExprID) facts.ExprID {
	created, at := x.Child(n, "type"), n
	callee := x.Custom(nominal.OpTypeOf, expected)
	if created != nil {
		named, args := x.namedType(created, facts.AsType, facts.UsesType)
		if callee, at = x.Instantiate(named, args...), created; named == facts.Unknown {
			callee = x.Custom(nominal.OpTypeOf, x.typeOf(created, facts.UsesType))
		}
	}
	made := x.arguments(x.Find(n, "argument_list"), facts.None).Call(callee, facts.New, at)
	x.initializer(x.Find(n, "initializer_expression"), made)
	return made
}

func (x *extractor) assignment(n *node) facts.ExprID {
	left, right := x.Child(n, "left"), x.Child(n, "right")
	if x.Kind(left) == "tuple_expression" {
		value := x.expr(right, facts.None)
		x.pattern(left, value)
		return value
	}
	target := x.stored(left, x.AccessOf(left, right))
	x.expr(right, target)
	return target
}

// stored lowers what is assigned to.
func (x *extractor) stored(target *node, access facts.Access) facts.ExprID {
	mark := x.NextRef()
	value := x.expr(target, facts.None)
	x.stores(target, mark, access)
	return x.Value(value)
}

// stores marks the site of a target that was lowered since a mark. In items[i] = v, the field is only read.
func (x *extractor) stores(target *node, mark int, access facts.Access) {
	if kind := x.Kind(target); kind == "identifier" || kind == "member_access_expression" || x.Kind(target.Last()) == "member_binding_expression" {
		x.Stores(mark, access)
	}
}

// initialised records the member that an initializer or a with expression sets.
func (x *extractor) initialised(value facts.ExprID, name *node) facts.ExprID {
	mark := x.NextRef()
	member := x.Use(facts.UsesValue, x.Member(value, x.name(name), nominal.Read), name)
	x.Stores(mark, facts.Written)
	return member
}

// operation knows a comparison by its operator's absence from the grammar's tokens.
func (x *extractor) operation(n *node, expected facts.ExprID) facts.ExprID {
	if x.Kind(n) == "prefix_unary_expression" {
		if x.Steps(n, n.Last()) {
			return x.stored(n.Last(), facts.Updated)
		}
		switch value := x.expr(n.Last(), facts.None); x.Kind(n.First()) {
		case "!":
			return x.Builtin("_bool")
		case "^":
			return x.Builtin("Index")
		case "*", "&":
			return facts.Unknown
		default:
			return x.Value(value)
		}
	}
	left, operator := x.expr(x.Child(n, "left"), facts.None), x.Kind(x.Child(n, "operator"))
	if operator == "??" {
		if left = x.Custom(nominal.OpNotNull, left); expected == facts.None {
			expected = left
		}
		if right := x.Child(n, "right"); x.Kind(right) != "implicit_object_creation_expression" {
			return x.Common(left, x.expr(right, expected))
		}
		x.expr(x.Child(n, "right"), left)
		return left
	}
	right := x.expr(x.Child(n, "right"), facts.None)
	if operator == "" {
		return x.Builtin("_bool")
	}
	declared := x.Call(x.Member(left, "operator"+operator, nominal.Called), 0, max(left, facts.Unknown), max(right, facts.Unknown))
	if operator == "<<" || operator == ">>" || operator == ">>>" {
		right = left
	}
	return x.Custom(nominal.OpArithmetic, left, right, declared)
}

func (x *extractor) lambda(n *node, expected facts.ExprID) facts.ExprID {
	return x.Lambda(n, expected, func(id facts.DeclID) {
		switch params := x.Child(n, "parameters"); x.Kind(params) {
		case "":
			x.Decl(id).Flags |= nominal.AnyArity
		case "implicit_parameter":
			x.Param(facts.Param{Name: x.name(params)})
		default:
			x.parameters(params, facts.UsesType)
		}
		isAsync := false
		for modifier := range x.All(n, "modifier") {
			isAsync = isAsync || x.Text(modifier) == "async"
		}
		if isAsync {
			x.Result = x.awaited(x.Result)
		}
		flags := x.lambdaBody(n.Last())
		if returned := *x.Returned; isAsync && len(returned) > 0 {
			*x.Returned, flags = []facts.ExprID{x.Builtin("Task`1", x.Common(returned...))}, nominal.GivesValue
		} else if isAsync {
			*x.Returned, flags = []facts.ExprID{x.Builtin("Task")}, nominal.GivesValue
		}
		x.Decl(id).Flags |= flags
	})
}

func (x *extractor) lambdaBody(body *node) facts.Flags {
	switch value := x.expr(body, x.Result); x.Kind(body) {
	case "block":
		if len(*x.Returned) > 0 {
			return nominal.GivesValue
		} else if x.Kind(body.Last()) != "throw_statement" {
			return nominal.GivesNothing
		}
	case "invocation_expression", "object_creation_expression", "assignment_expression", "postfix_unary_expression", "await_expression", "throw_expression":
		x.Return(value)
	default:
		x.Return(value)
		return nominal.GivesValue
	}
	return 0
}
