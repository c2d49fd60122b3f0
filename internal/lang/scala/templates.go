package scala

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// A pair is a class and the object of its name.
type pair struct {
	hasClass, isCase bool
	class, object    facts.DeclID
}

// members lowers first and its later siblings, and returns the value of the last.
func (x *extractor) members(first *node) { x.sequence(first, facts.None) }

func (x *extractor) sequence(first *node, expected facts.ExprID) (value facts.ExprID) {
	pairs, order := x.hoist(first)
	value = x.Builtin("_void")
	for n := first; n != nil; n = n.Next() {
		if x.Kind(n) == "package_clause" && x.Child(n, "body") == nil {
			x.packaging(n, n.Next())
			break
		}
		if x.Kind(n) == "lambda_expression" && n == first { // its body is the rest of the block
			return x.lambda(n, n.Next(), expected)
		}
		if x.definition(n, pairs) {
			value = x.Builtin("_void")
		} else if x.IsLocal() && n.Next() == nil {
			value = x.argument(n, expected)
		} else {
			x.statement(n)
		}
	}
	for _, p := range order {
		if p.class != facts.Root && p.object != facts.Root {
			x.Attach(p.class, nominal.Companion, p.object)
			if p.isCase {
				x.factory(p.class)
			}
		}
	}
	return value
}

// hoist finds the classes among first and its later siblings, and binds the local functions.
func (x *extractor) hoist(first *node) (pairs map[string]*pair, order []*pair) {
	for n := first; n != nil; n = n.Next() {
		switch x.Kind(n) {
		case "class_definition", "trait_definition", "enum_definition":
			if pairs == nil {
				pairs = map[string]*pair{}
			}
			order = append(order, &pair{hasClass: true, isCase: x.Find(n, "case") != nil})
			pairs[x.name(x.Child(n, "name"))] = order[len(order)-1]
		case "function_definition":
			if name := x.name(x.Child(n, "name")); x.IsLocal() {
				x.hoisted[n] = x.Reserve()
				x.Locals.Bind(name, x.hoisted[n])
				x.Locals.Bind(localFunction(name), x.hoisted[n])
			} else {
				x.Hide(name)
			}
		case "val_definition", "var_definition":
			if !x.IsLocal() {
				x.Hide(x.name(x.Child(n, "pattern")))
			}
		}
	}
	return pairs, order
}

// statement lowers an expression whose value is dropped.
func (x *extractor) statement(n *node) {
	if !x.IsLocal() {
		defer x.Close(x.Open())
		x.Enter(x.Anonymous(facts.Function, 0, n))
	}
	x.expr(n, facts.None)
}

func (x *extractor) definition(n *node, pairs map[string]*pair) bool {
	switch x.Kind(n) {
	case "package_clause", "package_object":
		x.packaging(n, x.Child(n, "body").First())
	case "import_declaration":
		x.imports(n)
	case "class_definition", "trait_definition", "enum_definition", "object_definition", "full_enum_case":
		x.class(n, cmp.Or(pairs[x.name(x.Child(n, "name"))], new(pair)))
	case "enum_case_definitions", "ERROR":
		x.members(n.First())
	case "simple_enum_case":
		defer x.Close(x.Open())
		enum := x.Instance(x.Declared(x.Class))
		x.Decl(x.declare(n, nil, x.name(x.Child(n, "name")), facts.Constant, facts.Static)).Type = enum
	case "function_definition", "function_declaration":
		x.function(n)
	case "val_definition", "var_definition", "val_declaration", "var_declaration":
		x.value(n)
	case "given_definition":
		x.given(n)
	case "extension_definition":
		x.extension(n)
	case "type_definition":
		x.typeDefinition(n)
	case "self_type":
		self := x.Self(x.Class)
		if required := n.First().Next(); required != nil {
			self = x.Intersection(self, x.typeOf(required, facts.UsesType))
			x.Within(self)
		}
		x.Local(x.name(n.First()), self)
	case "export_declaration":
		x.Decl(x.Owner).Flags |= nominal.Open
	case "comment":
	default:
		return false
	}
	return true
}

func (x *extractor) has(n *node, word string) bool {
	return x.Find(x.Find(n, "modifiers"), word) != nil
}

// declare adds what n declares, with its modifiers, and enters it.
func (x *extractor) declare(n, body *node, name string, kind facts.Kind, flags facts.Flags) facts.DeclID {
	d := facts.Decl{Name: name, Kind: kind, Flags: flags, Parent: x.Owner}
	access := x.Text(x.Find(x.Find(n, "modifiers"), "access_modifier"))
	if first, _, _ := strings.Cut(x.Text(n), " "); x.Kind(n) == "enum_definition" && strings.HasPrefix(first, "pr") {
		access = first // which the grammar did not see
	}
	switch {
	case strings.HasPrefix(access, "protected"):
		d.Visibility = facts.Protected
	case access == "private" || access == "private[this]" || x.IsLocal():
		d.Visibility = facts.Private
	case access != "":
		d.Visibility = facts.Internal
	}
	if x.has(n, "abstract") {
		d.Flags |= facts.Abstract
	}
	start := n.Start()
	for annotation := range x.All(n, "annotation") {
		start = annotation.End()
	}
	id := x.DefineFrom(d, n, start, body)
	x.ShowDescribed(id)
	x.Enter(id)
	for annotation := range x.All(n, "annotation") {
		x.Decorate(id, x.Text(x.Child(annotation, "name")))
		x.typeOf(x.Child(annotation, "name"), facts.UsesType)
	}
	return id
}

func (x *extractor) class(n *node, p *pair) {
	name, body, holder, enum := x.name(x.Child(n, "name")), x.Find(n, "template_body", "enum_body"), x.Owner, x.Class
	kind, flags, self := facts.Class, facts.Flags(0), x.Reserve()
	switch x.Kind(n) {
	case "trait_definition":
		kind = facts.Trait
	case "enum_definition":
		kind = facts.Enum
	case "object_definition":
		if flags = nominal.Singleton; p.hasClass {
			flags |= nominal.Hidden | facts.Continued
		}
	}
	isCase := x.Find(n, "case") != nil || x.Kind(n) == "full_enum_case"
	if isCase {
		flags |= nominal.Record
	}
	if x.IsLocal() && flags&nominal.Hidden == 0 {
		x.Types.Bind(name, self)
	}
	defer x.Close(x.Open())
	defer func(outer *extension) { x.extended = outer }(x.extended)
	id := x.declare(n, body, name, kind, flags)
	if x.Bind(self, x.Declared(id)); flags&nominal.Singleton != 0 {
		p.object = id
	} else {
		p.class = id
	}
	x.typeParameters(x.Child(n, "type_parameters"))
	header := x.Open()
	x.classParameters(id, n)
	bases := x.parents(x.Child(n, "extend"))
	x.Close(header)
	if kind == facts.Enum {
		bases = append(bases, x.Builtin("Enum", x.Instance(self)))
	} else if len(bases) == 0 && x.Kind(n) == "full_enum_case" {
		bases = append(bases, x.Instance(x.Declared(enum)))
	}
	if x.Decl(id).Bases, x.extended = bases, nil; isCase {
		x.CopyMethod(id)
	}
	if d := x.Decl(id); x.has(n, "implicit") && len(d.Params) == 1 {
		x.extended = &extension{holder: holder, class: id, receiver: d.Params[0], typeParams: d.TypeParams}
	}
	x.EnterClass(id)
	x.members(body.First())
}

// classParameters declares each as a field. Only the first list is that of the constructor.
func (x *extractor) classParameters(id facts.DeclID, n *node) {
	first := x.Find(n, "class_parameters")
	for list := range x.All(n, "class_parameters") {
		for written := range x.All(list, "class_parameter") {
			p := x.parameter(written, facts.UsesType)
			value := p.Type
			if list == first && !x.isImplicit(list) {
				value = x.Param(p)
			}
			x.Hide(p.Name)
			x.Local(p.Name, value)
			field := x.Declare(facts.Decl{Name: p.Name, Kind: facts.Field, Flags: facts.Promoted, Parent: id, Type: value})
			x.showParameter(field, written, list == first && x.Find(n, "case") != nil || x.Kind(n) == "full_enum_case")
		}
	}
	if first != nil {
		x.ImplicitConstructor(id)
	}
}

// showParameter makes a class's parameter a node. Only with val or var, or in a case class, do others see it.
func (x *extractor) showParameter(field facts.DeclID, n *node, isCase bool) {
	shown, start := facts.FieldNode{}, n.Start()
	if !isCase && x.Find(n, "val", "var") == nil || strings.Contains(x.Text(x.Find(n, "modifiers")), "private") {
		shown.Visibility = facts.Private
	}
	for annotation := range x.All(n, "annotation") {
		x.Decorate(field, x.Text(x.Child(annotation, "name")))
		start = annotation.End()
	}
	x.ShowAt(field, shown, n, start, x.Child(n, "default_value"))
}

// parents returns the supertypes in an extends clause or after new, and calls the first with any arguments.
func (x *extractor) parents(clause *node) (bases []facts.ExprID) {
	var last *node
	callee := facts.Unknown
	for c := range clause.Children() {
		switch x.Kind(c) {
		case "template_body":
		case "arguments":
			x.arguments(c, facts.None).Call(callee, facts.New, last)
			last = nil
		case "compound_type":
			bases = append(bases, x.parents(c)...)
		default:
			named, args := x.namedType(c, facts.UsesType)
			bases, callee, last = append(bases, x.Instance(named, args...)), x.Instantiate(named, args...), c
		}
	}
	return bases
}

// factory declares a case class's own apply, which competes with those of its object and shares the class's node.
func (x *extractor) factory(class facts.DeclID) {
	d := *x.Decl(class)
	d.Kind, d.Flags, d.Bases = facts.Function, nominal.Hidden|facts.Continued|facts.Overload, nil
	d.Type = x.Instance(x.Declared(class), d.TypeParams...)
	x.Attach(class, nominal.Factory, x.Declare(d))
}

func (x *extractor) instance(n *node, expected facts.ExprID) facts.ExprID {
	written, body := n.First(), x.Find(n, "template_body")
	if body == nil && x.Kind(written) != "compound_type" {
		named, args := x.namedType(written, facts.UsesType)
		return x.arguments(x.Find(n, "arguments"), expected).Call(x.Instantiate(named, args...), facts.New, written)
	}
	return x.anonymousClass(n, x.parents(n), body)
}

func (x *extractor) anonymousClass(n *node, bases []facts.ExprID, body *node) facts.ExprID {
	defer x.Close(x.Open())
	defer func(outer *extension) { x.extended = outer }(x.extended)
	id := x.Anonymous(facts.Class, 0, n)
	x.Decl(id).Bases, x.extended = bases, nil
	x.EnterClass(id)
	x.members(body.First())
	return x.Instance(x.Declared(id))
}
