package java

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

func (x *extractor) members(body *node) {
	for n := range body.Children() {
		switch x.Kind(n) {
		case "package_declaration":
		case "import_declaration":
			x.importDeclaration(n)
		case "method_declaration", "annotation_type_element_declaration", "constructor_declaration", "compact_constructor_declaration":
			x.method(n)
		case "field_declaration", "constant_declaration":
			x.fields(n)
		case "enum_constant":
			x.enumConstant(n)
		case "enum_body_declarations", "ERROR":
			x.members(n)
		case "class_declaration", "interface_declaration", "enum_declaration", "record_declaration", "annotation_type_declaration":
			x.class(n)
		default:
			mark := x.Open()
			x.Enter(x.Anonymous(facts.Function, 0, n))
			x.expr(n, facts.None)
			x.Close(mark)
		}
	}
}

func (x *extractor) importDeclaration(n *node) {
	path, as := x.Dotted(x.Find(n, "identifier", "scoped_identifier")), ""
	if x.Find(n, "asterisk") != nil {
		as = nominal.Star
	}
	x.ImportPath(path, as, n.Line())
}

// declare adds what n declares, with its modifiers, and enters it.
func (x *extractor) declare(n, body *node, name string, kind facts.Kind, flags facts.Flags) facts.DeclID {
	d := facts.Decl{Name: name, Kind: kind, Flags: flags, Parent: x.Owner, Visibility: facts.Internal}
	if x.Decl(x.Owner).Kind == facts.Interface {
		d.Visibility = facts.Public
	} else if x.IsLocal() {
		d.Visibility = facts.Private
	}
	modifiers, start := x.Find(n, "modifiers"), n.Start()
	for m := range modifiers.Children() {
		switch x.Kind(m) {
		case "public":
			d.Visibility = facts.Public
		case "protected":
			d.Visibility = facts.Protected
		case "private":
			d.Visibility = facts.Private
		case "static":
			d.Flags |= facts.Static
		case "final":
			d.Flags |= nominal.Final
		case "abstract":
			d.Flags |= facts.Abstract
		case "native":
			d.Flags &^= facts.Abstract
		case "annotation", "marker_annotation":
			if strings.TrimSpace(x.Tree.Source[start:m.Start()]) == "" {
				start = m.End()
			}
		}
	}
	if kind == facts.Variable && d.Is(nominal.Final) && d.Is(facts.Static) {
		d.Kind = facts.Constant
	} else if kind == facts.Variable && !d.Is(facts.Static) {
		d.Kind = facts.Field
	}
	id := x.DefineFrom(d, n, start, body)
	x.annotate(id, modifiers)
	x.ShowDescribed(id)
	x.Enter(id)
	x.expr(modifiers, facts.None)
	return id
}

func (x *extractor) annotate(id facts.DeclID, modifiers *node) {
	for m := range modifiers.Children() {
		if kind := x.Kind(m); kind == "annotation" || kind == "marker_annotation" {
			x.Decorate(id, x.Text(x.Child(m, "name")))
		}
	}
}

func (x *extractor) class(n *node) {
	name, body, form := x.Text(x.Child(n, "name")), x.Child(n, "body"), x.Kind(n)
	self := x.Reserve()
	if x.IsLocal() {
		x.Types.Bind(name, self)
	}
	defer x.Close(x.Open())
	kind, flags := facts.Class, x.open
	switch form {
	case "interface_declaration", "annotation_type_declaration":
		kind = facts.Interface
	case "enum_declaration":
		kind = facts.Enum
	case "record_declaration":
		flags |= nominal.Record
	}
	id := x.declare(n, body, name, kind, flags)
	x.Bind(self, x.Declared(id))
	x.typeParameters(x.Child(n, "type_parameters"))

	var bases []facts.ExprID
	superclass := facts.None
	switch extends := x.Child(n, "superclass").First(); {
	case extends != nil:
		named, args := x.namedType(extends, facts.UsesType)
		superclass, bases = named, append(bases, x.Instance(named, args...))
	case kind == facts.Enum:
		bases = append(bases, x.Builtin("Enum", x.Instance(self)))
	case form == "annotation_type_declaration":
		bases = append(bases, x.Builtin("Annotation"))
	case kind == facts.Class && x.Child(n, "interfaces") != nil:
		bases = append(bases, x.Builtin("Object")) // whose methods come before an interface's
	}
	for base := range x.Find(n, "super_interfaces", "extends_interfaces").First().Children() {
		named, args := x.namedType(base, facts.UsesType)
		bases = append(bases, x.Instance(named, args...))
	}
	x.Decl(id).Bases = bases
	firstBuilder := len(x.builders)
	x.classBody(id, superclass, x.Child(n, "parameters"), body)
	x.generateMembers(id, n, firstBuilder)
}

func (x *extractor) classBody(id facts.DeclID, superclass facts.ExprID, components, body *node) {
	defer func(outer facts.ExprID) { x.superclass = outer }(x.superclass)
	x.superclass = superclass
	if parent := x.Decl(x.Decl(id).Parent); parent.Kind.IsCallable() && len(x.Decl(id).Bases) > 0 {
		x.Heir = id
	}
	x.EnterClass(id)
	for field := range x.All(body, "field_declaration") {
		for variable := range x.All(field, "variable_declarator") {
			x.Hide(x.Text(x.Child(variable, "name")))
		}
	}
	if components != nil {
		x.record(id, components, body)
	}
	x.members(body)
}

// record declares the fields, the accessors and the constructor that a record's header implies.
func (x *extractor) record(id facts.DeclID, components, body *node) {
	written := map[string]bool{}
	for method := range x.All(body, "method_declaration") {
		if x.Child(method, "parameters").First() == nil {
			written[x.Text(x.Child(method, "name"))] = true
		}
	}
	for n := range components.Children() {
		p := x.parameter(n, facts.UsesType)
		x.Decl(id).Params = append(x.Decl(id).Params, p)
		if p.Flags&facts.Variadic != 0 {
			p.Type = x.Array(p.Type)
		}
		x.Hide(p.Name)
		field := x.Declare(facts.Decl{Name: p.Name, Kind: facts.Field, Visibility: facts.Private, Parent: id, Type: p.Type})
		modifiers := x.Find(n, "modifiers")
		x.annotate(field, modifiers)
		x.ShowAt(field, facts.FieldNode{Visibility: facts.Private}, n, max(n.Start(), modifiers.End()), nil)
		if !written[p.Name] {
			x.Define(facts.Decl{Name: p.Name, Kind: facts.Method, Flags: facts.Overload, Parent: id, Type: p.Type}, n, nil)
		}
	}
	x.ImplicitConstructor(id)
}

func (x *extractor) anonymousClass(base, named facts.ExprID, body *node) facts.ExprID {
	defer x.Close(x.Open())
	id := x.Anonymous(facts.Class, 0, body)
	x.Decl(id).Bases = []facts.ExprID{base}
	x.classBody(id, named, nil, body)
	return x.Instance(x.Declared(id))
}

func (x *extractor) method(n *node) {
	defer x.Close(x.Open())
	body, flags := x.Child(n, "body"), facts.Overload
	switch form := x.Kind(n); {
	case form == "compact_constructor_declaration":
		flags |= nominal.Hidden // the record's header gives its parameters
	case form == "constructor_declaration":
		flags |= nominal.Constructor
	case body == nil:
		flags |= facts.Abstract
	}
	id := x.declare(n, body, x.Text(x.Child(n, "name")), facts.Method, flags)
	x.typeParameters(x.Child(n, "type_parameters"))
	for p := range x.Child(n, "parameters").Children() {
		x.Param(x.parameter(p, facts.UsesParamType))
	}
	if result := x.Child(n, "type"); result != nil {
		x.Result = x.dimensioned(x.typeOf(result, facts.UsesReturnType), x.Child(n, "dimensions"))
		x.Decl(id).Type = x.Result
	}
	for thrown := range x.Find(n, "throws").Children() {
		x.typeOf(thrown, facts.UsesType)
	}
	x.TakeArray(id)
	x.noteBuilder(id, n)
	x.expr(body, facts.None)
	x.expr(x.Child(n, "value"), facts.None)
}

func (x *extractor) parameter(n *node, use facts.RefKind) facts.Param {
	modifiers := x.Find(n, "modifiers")
	x.expr(modifiers, facts.None)
	if x.Kind(n) != "spread_parameter" {
		return facts.Param{Name: x.Text(x.Child(n, "name")), Type: x.dimensioned(x.typeOf(x.Child(n, "type"), use), x.Child(n, "dimensions"))}
	}
	element := n.First()
	if element == modifiers {
		element = element.Next()
	}
	return facts.Param{Name: x.Text(x.Child(x.Find(n, "variable_declarator"), "name")), Type: x.typeOf(element, use), Flags: facts.Variadic}
}

func (x *extractor) fields(n *node) {
	var flags facts.Flags
	if x.Kind(n) == "constant_declaration" {
		flags = facts.Static | nominal.Final
	}
	id := facts.Root
	for variable := range x.All(n, "variable_declarator") {
		mark, name, value := x.Open(), x.Text(x.Child(variable, "name")), x.Child(variable, "value")
		if id == facts.Root {
			id = x.declare(n, cmp.Or(value, variable.Next()), name, facts.Variable, flags)
		} else {
			id = x.Sibling(id, name)
		}
		declared := x.dimensioned(x.typeOf(x.Child(n, "type"), facts.UsesType), x.Child(variable, "dimensions"))
		x.Decl(id).Type = declared
		x.expr(value, declared)
		x.Close(mark)
	}
}

func (x *extractor) enumConstant(n *node) {
	defer x.Close(x.Open())
	enum, name := x.Declared(x.Class), x.Child(n, "name")
	id := x.declare(n, x.Find(n, "argument_list", "class_body"), x.Text(name), facts.Constant, facts.Static)
	x.Decl(id).Type, x.Decl(id).Visibility = x.Instance(enum), facts.Public
	x.arguments(x.Child(n, "arguments"), facts.None).Call(enum, facts.New, nil)
	if body := x.Child(n, "body"); body != nil {
		x.anonymousClass(x.Instance(enum), enum, body)
	}
}

func (x *extractor) typeParameters(list *node) {
	ids := make([]facts.DeclID, 0, lowering.Count(list))
	for p := range x.All(list, "type_parameter") {
		ids = append(ids, x.TypeParam(x.Text(x.Find(p, "type_identifier"))))
	}
	for p := range x.All(list, "type_parameter") {
		var bounds []facts.ExprID
		for bound := range x.Find(p, "type_bound").Children() {
			bounds = append(bounds, x.typeOf(bound, facts.UsesType))
		}
		x.Bound(ids[0], bounds...)
		ids = ids[1:]
	}
}
