package kotlin

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// localFunction is the key under which Locals holds one, apart from any variable of its name.
func localFunction(name string) string { return name + "()" }

// receiverBefore returns the type that stands in n before the name, if any.
func (x *extractor) receiverBefore(n, name *node) *node {
	for c := n.First(); c != nil && c != name; c = c.Next() {
		if x.isType(c) {
			return c
		}
	}
	return nil
}

// extend makes a type the owner's receiver, under a label.
func (x *extractor) extend(receiver *node, label string) {
	if receiver != nil {
		value := x.Param(facts.Param{Name: "this@" + label, Type: x.typeOf(receiver, facts.UsesParamType)})
		x.Decl(x.Owner).Flags |= nominal.Extension
		x.Within(value)
	}
}

// isContext reports whether an annotation stands for a list of context parameters.
func (x *extractor) isContext(annotation *node) bool {
	return strings.HasPrefix(x.Text(annotation), "context")
}

// contextParameters binds those of a declaration. No call passes them, so they are not among its Params.
func (x *extractor) contextParameters(n *node) {
	for annotation := range x.All(x.Find(n, "modifiers"), "annotation") {
		if !x.isContext(annotation) {
			continue
		}
		for argument := range x.Find(annotation.Last(), "value_arguments").Children() {
			p := argument.First()
			x.Local(x.name(x.Child(p, "left")), x.typeOf(x.Child(p, "right"), facts.UsesParamType))
		}
	}
}

func (x *extractor) function(n *node) {
	name, body, kind, flags := x.name(x.Child(n, "name")), x.Find(n, "function_body", "block"), facts.Function, facts.Overload
	delegation := x.Find(n, "constructor_delegation_call")
	if x.InClass() {
		kind = facts.Method
	}
	if x.Kind(n) == "secondary_constructor" {
		name, flags = x.Decl(x.Class).Name, flags|nominal.Constructor
	} else if body == nil && kind == facts.Method {
		flags |= facts.Abstract
	}
	self, list := x.Reserve(), x.Find(n, "function_value_parameters")
	receiver := x.receiverBefore(n, list)
	holder := facts.Root
	if x.IsLocal() && receiver == nil {
		x.Locals.Bind(localFunction(name), self)
	} else if x.IsLocal() {
		holder = x.Anonymous(facts.Namespace, 0, n)
		x.UseLocal(holder)
	}
	defer x.Close(x.Open())
	id := x.declare(n, cmp.Or(delegation, body), name, kind, flags)
	if x.Bind(self, x.Declared(id)); holder != facts.Root {
		x.Forward(holder, id)
	}
	x.typeParameters(n)
	x.contextParameters(n)
	x.extend(receiver, name)
	x.parameters(list)
	if delegation != nil {
		class := x.superclass
		if x.Find(delegation, "this") != nil {
			class = x.Declared(x.Class)
		}
		x.arguments(x.NewArguments(facts.None), delegation.Last()).Call(class, facts.New, delegation)
	}
	x.functionBody(id, list.Next(), body)
}

// functionBody gives a function its result: the one written, that of its expression, or none.
func (x *extractor) functionBody(id facts.DeclID, result, body *node) {
	switch {
	case x.isType(result):
		x.Result = x.typeOf(result, facts.UsesReturnType)
	case x.Find(body, "=") == nil:
		x.Result = x.Builtin("_void")
	}
	x.Decl(id).Type = x.Result
	if x.Kind(body) == "function_body" {
		body = body.Last()
	}
	if value := x.expr(body, x.Result); x.Result == facts.None {
		value = x.Custom(nominal.OpWiden, value)
		x.Decl(id).Value = value
	}
}

func (x *extractor) parameters(list *node) {
	var flags facts.ParamFlags
	for n := range list.Children() {
		switch x.Kind(n) {
		case "parameter_modifiers":
			for modifier := range n.Children() {
				if x.Text(modifier) == "vararg" {
					flags = facts.Variadic
				}
			}
		case "parameter":
			p := facts.Param{Name: x.name(n.First()), Type: x.typeOf(n.Last(), facts.UsesParamType), Flags: flags}
			if flags = 0; x.Kind(n.Next()) == "=" {
				p.Flags |= facts.Optional
				x.expr(n.Next().Next(), p.Type)
			}
			x.Param(p)
		}
	}
}

// property is a node where it is at the top of a file, is constant, or has code of its own.
func (x *extractor) property(n *node) {
	defer x.Close(x.Open())
	variable, getter, setter := x.Find(n, "variable_declaration"), x.Find(n, "getter"), x.Find(n, "setter")
	equals, delegate, receiver := x.Find(n, "="), x.Find(n, "property_delegate"), x.receiverBefore(n, variable)
	kind, flags, name := facts.Field, facts.Flags(0), x.name(x.Find(variable, "identifier"))
	switch {
	case receiver != nil || x.Find(getter, "function_body") != nil || x.Find(setter, "function_body") != nil:
		if kind, flags = facts.Function, facts.Getter; x.InClass() {
			kind = facts.Method
		}
	case x.has(n, "const") || !x.InClass() && x.Find(n, "val") != nil:
		kind = facts.Constant
	case !x.InClass():
		kind = facts.Variable
	}
	initializer := x.Open()
	x.bindHeader()
	id := x.declare(n, cmp.Or(equals, delegate, getter, setter), name, kind, flags)
	x.typeParameters(n)
	x.contextParameters(n)
	x.extend(receiver, name)
	declared := x.declaredType(variable)
	value := x.initial(n, declared)
	if receiver == nil {
		x.Close(initializer)
		x.Enter(id)
	}
	x.Result = declared
	x.Local("field", cmp.Or(declared, value))
	if computed := x.expr(x.Find(getter, "function_body").Last(), declared); value == facts.None {
		value = computed
	}
	x.Local(x.name(x.Find(setter, "identifier")), cmp.Or(declared, value))
	x.expr(x.Find(setter, "function_body").Last(), facts.None)
	if x.Decl(id).Type = declared; declared == facts.None {
		x.Decl(id).Value = value
	}
}

// declaredType returns that of a variable_declaration, or None.
func (x *extractor) declaredType(variable *node) facts.ExprID {
	if !x.isType(variable.Last()) {
		return facts.None
	}
	return x.typeOf(variable.Last(), facts.UsesType)
}

// initial returns what a property is given, directly or by a delegate, or None.
func (x *extractor) initial(n *node, declared facts.ExprID) facts.ExprID {
	if delegate := x.Find(n, "property_delegate"); delegate != nil {
		return x.Member(x.expr(delegate.First(), facts.None), "value", nominal.Read)
	}
	if value := x.Find(n, "=").Next(); value != nil {
		return x.Custom(nominal.OpWiden, x.expr(value, declared))
	}
	return facts.None
}

// lambda is labelled by the function that it is passed to.
func (x *extractor) lambda(n *node, expected facts.ExprID, label string) facts.ExprID {
	return x.Lambda(n, expected, func(id facts.DeclID) {
		if expected != facts.None {
			receiver := x.Custom(nominal.OpLambdaReceiver, expected)
			x.Within(receiver)
			x.Local("this@"+label, receiver)
		}
		list := x.Find(n, "lambda_parameters")
		for p := range list.Children() {
			param := facts.Param{}
			if x.Kind(p) == "variable_declaration" {
				param.Type = x.declaredType(p)
			}
			x.bind(p, x.Param(param))
		}
		first := n.First()
		if list != nil {
			first = list.Next()
		} else {
			outer, _ := x.Locals.Lookup("it")
			x.Decl(id).Flags |= nominal.AnyArity
			x.Local("it", x.Custom(nominal.OpImplicitParam, expected, x.Builder.Param(id, 0), outer))
		}
		value := x.statements(first, x.Result)
		*x.Returned = []facts.ExprID{x.Custom(nominal.OpWiden, value)} // a return leaves the function around it
	})
}

func (x *extractor) anonymousFunction(n *node, expected facts.ExprID) facts.ExprID {
	return x.Lambda(n, expected, func(id facts.DeclID) {
		list := x.Find(n, "function_value_parameters")
		if receiver := x.receiverBefore(n, list); receiver != nil {
			x.Within(x.typeOf(receiver, facts.UsesType))
		}
		x.parameters(list)
		x.Result = facts.None
		x.functionBody(id, list.Next(), x.Find(n, "function_body"))
	})
}
