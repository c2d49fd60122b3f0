package scala

import (
	"cmp"
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// An extension is an implicit class, or a block of extension methods.
type extension struct {
	// holder is where the methods are in scope, and class where an implicit class declares them.
	holder, class facts.DeclID
	receiver      facts.Param
	typeParams    []facts.ExprID
}

// localFunction is the key under which Locals says that a name is a function's.
func localFunction(name string) string { return name + "()" }

func (x *extractor) isImplicit(list *node) bool { return x.Find(list, "implicit", "using") != nil }

func (x *extractor) parameter(n *node, use facts.RefKind) facts.Param {
	written := x.Child(n, "type")
	p := facts.Param{Name: x.name(x.Child(n, "name")), Type: x.typeOf(written, use)}
	if x.Kind(written) == "repeated_parameter_type" {
		p.Flags = facts.Variadic
	}
	if value := x.Child(n, "default_value"); value != nil {
		p.Flags |= facts.Optional
		x.argument(value, p.Type)
	}
	return p
}

// function takes its first list of parameters, and returns a function of each further one.
func (x *extractor) function(n *node) {
	defer x.Close(x.Open())
	name, body, kind, flags := x.name(x.Child(n, "name")), x.Child(n, "body"), facts.Function, facts.Overload
	lists := slices.DeleteFunc(slices.Collect(x.All(n, "parameters")), x.isImplicit)
	if x.InClass() {
		kind = facts.Method
	}
	switch {
	case name == "this":
		name, flags = x.Decl(x.Class).Name, flags|nominal.Constructor
	case len(lists) == 0:
		flags = facts.Getter
	}
	if body == nil {
		flags |= facts.Abstract
	}
	extended := x.extended
	if extended != nil && x.Owner != cmp.Or(extended.class, extended.holder) {
		extended = nil
	}
	id := x.declare(n, body, name, kind, flags)
	if reserved, ok := x.hoisted[n]; ok {
		x.Bind(reserved, x.Declared(id))
	}
	if extended != nil {
		x.extend(id, extended)
	}
	x.typeParameters(x.Find(n, "type_parameters"))
	further := x.parameterLists(n, lists)
	written := x.Child(n, "return_type")
	if written != nil {
		x.Result = x.typeOf(written, facts.UsesReturnType)
	}
	result := x.Result
	result = cmp.Or(result, x.Custom(nominal.OpWiden, x.argument(body, result)))
	for i := len(further) - 1; i >= 0; i-- {
		result = x.FunctionType(n, facts.None, further[i], result)
	}
	if written != nil {
		x.Decl(id).Type = result
	} else {
		x.Decl(id).Value = result
	}
}

func (x *extractor) parameterLists(n *node, explicit []*node) (further [][]facts.Param) {
	for list := range x.All(n, "parameters") {
		var params []facts.Param
		for written := range x.All(list, "parameter") {
			p := x.parameter(written, facts.UsesParamType)
			if params = append(params, p); len(explicit) > 0 && list == explicit[0] {
				x.Param(p)
			} else {
				x.Local(p.Name, p.Type)
			}
		}
		if !x.isImplicit(list) && list != explicit[0] {
			further = append(further, params)
		}
	}
	return further
}

func (x *extractor) extend(id facts.DeclID, extended *extension) {
	x.Param(extended.receiver)
	d := x.Decl(id)
	d.Flags, d.TypeParams = d.Flags|nominal.Extension, slices.Clone(extended.typeParams)
	if d.Kind = facts.Function; extended.class != facts.Root { // as a method, it would leave the class's parameters to the class
		x.Forward(extended.holder, id)
	}
}

func (x *extractor) extension(n *node) {
	defer x.Close(x.Open())
	defer func(outer *extension) { x.extended = outer }(x.extended)
	holder, block := x.Owner, x.Anonymous(facts.Namespace, 0, n)
	x.Owner = block
	x.typeParameters(x.Child(n, "type_parameters"))
	receiver := x.parameter(x.Find(x.Find(n, "parameters"), "parameter"), facts.UsesParamType)
	x.Owner, x.extended = holder, &extension{holder: holder, receiver: receiver, typeParams: x.Decl(block).TypeParams}
	x.Local(receiver.Name, receiver.Type)
	for c := range n.Children() {
		if x.Role(c) == "body" {
			x.definition(c, nil)
		}
	}
}

// value is a node where an object or a package holds it.
func (x *extractor) value(n *node) {
	pattern, initializer := cmp.Or(x.Child(n, "pattern"), x.Child(n, "name")), x.Child(n, "value")
	kind := facts.Field
	if !x.InClass() || x.Decl(x.Owner).Is(nominal.Singleton) {
		if kind = facts.Constant; x.Find(n, "var") != nil {
			kind = facts.Variable
		}
	}
	isLocal, mark, id := x.IsLocal(), x.Open(), facts.Root
	if !isLocal && x.Kind(pattern) == "identifier" {
		id = x.declare(n, initializer, x.name(pattern), kind, 0)
	} else if !isLocal {
		x.Enter(x.Anonymous(facts.Function, 0, n))
	}
	declared := facts.None
	if written := x.Child(n, "type"); written != nil {
		declared = x.typeOf(written, facts.UsesType)
	}
	value := x.Custom(nominal.OpWiden, x.argument(initializer, declared))
	x.Close(mark)
	switch {
	case id == facts.Root && x.Kind(pattern) == "identifier":
		x.Local(x.name(pattern), cmp.Or(declared, value))
	case id == facts.Root:
		x.pattern(pattern, cmp.Or(declared, value))
	case declared != facts.None:
		x.Decl(id).Type = declared
	default:
		x.Decl(id).Value = value
	}
}

func (x *extractor) given(n *node) {
	defer x.Close(x.Open())
	body := cmp.Or(x.Find(n, "with_template_body"), x.Child(n, "body"))
	id := x.declare(n, body, x.name(x.Child(n, "name")), facts.Constant, 0)
	x.typeParameters(x.Child(n, "type_parameters"))
	for list := range x.All(n, "parameters") {
		for written := range x.All(list, "parameter") {
			p := x.parameter(written, facts.UsesType)
			x.Local(p.Name, p.Type)
		}
	}
	declared := x.typeOf(x.Child(n, "return_type"), facts.UsesType)
	if x.Decl(id).Type = declared; x.Kind(body) == "with_template_body" {
		x.anonymousClass(body, []facts.ExprID{declared}, body)
	} else {
		x.argument(body, declared)
	}
}

func (x *extractor) typeDefinition(n *node) {
	name, written, self := x.name(x.Child(n, "name")), x.Child(n, "type"), x.Reserve()
	if x.IsLocal() {
		x.Types.Bind(name, self)
	}
	defer x.Close(x.Open())
	id := x.declare(n, nil, name, facts.Type, facts.Transparent)
	x.Bind(self, x.Declared(id))
	x.typeParameters(x.Child(n, "type_parameters"))
	target := x.typeOf(cmp.Or(written, x.Find(n, "upper_bound")), facts.UsesType)
	x.Decl(id).Type = target
}
