package kotlin

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// member lowers what stands in a file or in a class.
func (x *extractor) member(n *node) {
	switch x.Kind(n) {
	case "class_declaration", "object_declaration", "companion_object":
		x.class(n)
	case "function_declaration", "secondary_constructor":
		x.function(n)
	case "property_declaration":
		x.property(n)
	case "type_alias":
		x.typeAlias(n)
	case "enum_entry":
		x.enumEntry(n)
	case "ERROR":
		x.salvage(n)
	default:
		defer x.Close(x.Open())
		x.bindHeader()
		x.Enter(x.Anonymous(facts.Function, 0, n))
		x.expr(n, facts.None)
	}
}

// salvage keeps the members of a class that didn't parse inside it, where they hide no function of the package.
func (x *extractor) salvage(n *node) {
	defer x.Close(x.Open())
	for c := range n.Children() {
		if name := c.Next(); x.Kind(c) == "class" && x.Kind(name) == "identifier" && !x.InClass() {
			id := x.Define(facts.Decl{Name: x.name(name), Kind: facts.Class, Flags: nominal.Open, Parent: x.Owner}, n, name.Next())
			x.Decl(id).Line = int32(c.Line())
			x.classBody(id, n, nil)
		} else if x.Kind(c) != "identifier" && x.Kind(c) != "primary_constructor" && x.Kind(c) != "delegation_specifiers" {
			x.topLevel(c)
		}
	}
}

// has reports whether a declaration has a modifier.
func (x *extractor) has(n *node, word string) bool {
	for modifier := range x.Find(n, "modifiers").Children() {
		if x.Text(modifier) == word {
			return true
		}
	}
	return false
}

// declare adds what n declares, with its modifiers, and enters it.
func (x *extractor) declare(n, body *node, name string, kind facts.Kind, flags facts.Flags) facts.DeclID {
	d := facts.Decl{Name: name, Kind: kind, Flags: flags, Parent: x.Owner}
	if x.IsLocal() {
		d.Visibility = facts.Private
	}
	modifiers, start := x.Find(n, "modifiers"), n.Start()
	for m := range modifiers.Children() {
		switch x.Text(m) {
		case "protected":
			d.Visibility = facts.Protected
		case "internal":
			d.Visibility = facts.Internal
		case "private":
			d.Visibility = facts.Private
		case "abstract", "sealed":
			d.Flags |= facts.Abstract
		case "suspend":
			d.Flags |= facts.Async
		}
		if x.Kind(m) == "annotation" && !x.isContext(m) && strings.TrimSpace(x.Tree.Source[start:m.Start()]) == "" {
			start = m.End()
		}
	}
	id := x.DefineFrom(d, n, start, body)
	x.ShowDescribed(id)
	x.Enter(id)
	for annotation := range x.All(modifiers, "annotation") {
		if !x.isContext(annotation) {
			x.Decorate(id, x.Text(annotation.Last()))
			x.annotation(annotation)
		}
	}
	return id
}

func (x *extractor) annotation(n *node) {
	written := n.Last()
	if x.Kind(written) == "constructor_invocation" {
		x.arguments(x.NewArguments(facts.None), written.Last())
		written = written.First()
	}
	x.typeOf(written, facts.UsesType)
}

func (x *extractor) class(n *node) {
	name, body, outer := cmp.Or(x.name(x.Child(n, "name")), "Companion"), x.Find(n, "class_body", "enum_class_body"), x.Owner
	self := x.Reserve()
	if x.IsLocal() {
		x.Types.Bind(name, self)
	}
	defer x.Close(x.Open())
	kind, flags := facts.Class, facts.Flags(0)
	switch {
	case x.Kind(n) != "class_declaration":
		flags = nominal.Singleton
	case x.Find(n, "interface") != nil:
		kind = facts.Interface
	case x.has(n, "enum"):
		kind = facts.Enum
	case x.has(n, "data"):
		flags = nominal.Record
	}
	id := x.declare(n, body, name, kind, flags)
	if x.Bind(self, x.Declared(id)); x.Kind(n) == "companion_object" {
		x.Attach(outer, nominal.Companion, id)
	}
	x.typeParameters(n)
	x.classBody(id, n, body)
}

// classBody lowers the header of n, which may be nil, and then the members.
func (x *extractor) classBody(id facts.DeclID, n, body *node) {
	defer func(outer facts.ExprID) { x.superclass = outer }(x.superclass)
	outside := x.Scope
	if x.Find(body, "companion_object") != nil || x.Decl(id).Kind == facts.Enum {
		x.Within(x.Declared(id))
	}
	statics := x.Scope
	x.EnterClass(id)
	inside, header := x.Scope, x.Open()
	x.primaryConstructor(id, n)
	x.supertypes(id, x.Find(n, "delegation_specifiers"), outside, statics)
	x.Close(header)
	x.Scope = inside
	for property := range x.All(body, "property_declaration") {
		x.Hide(x.name(x.Find(property, "variable_declaration").First()))
	}
	for member := range body.Children() {
		x.member(member)
	}
}

func (x *extractor) primaryConstructor(id facts.DeclID, n *node) {
	list := x.Find(x.Find(n, "primary_constructor"), "class_parameters")
	for p := range x.All(list, "class_parameter") {
		name := x.Find(p, "identifier")
		param := facts.Param{Name: x.name(name), Type: x.typeOf(name.Next(), facts.UsesType)}
		if x.has(p, "vararg") {
			param.Flags = facts.Variadic
		}
		if value := x.Find(p, "=").Next(); value != nil {
			param.Flags |= facts.Optional
			x.expr(value, param.Type)
		}
		if value := x.Param(param); x.Find(p, "val", "var") != nil {
			mark := x.Open()
			x.Decl(x.declare(p, nil, param.Name, facts.Field, facts.Promoted)).Type = value
			x.Close(mark)
		}
	}
	if list != nil {
		x.ImplicitConstructor(id)
	}
	if x.has(n, "data") {
		x.CopyMethod(id)
	}
}

// bindHeader lets an initialiser see the parameters of the primary constructor.
func (x *extractor) bindHeader() {
	if !x.InClass() {
		return
	}
	const maxParams = 255 // as on the JVM
	params := x.Decl(x.Class).Params
	for _, p := range params[:min(len(params), maxParams)] {
		if p.Flags&facts.Variadic != 0 {
			p.Type = x.Array(p.Type)
		}
		x.Local(p.Name, p.Type)
	}
}

// supertypes names them in the scope outside the class, and lowers their arguments in that of its statics.
func (x *extractor) supertypes(id facts.DeclID, list *node, outside, statics facts.ExprID) {
	bases := x.Decl(id).Bases
	if x.superclass = facts.Unknown; x.Decl(id).Kind == facts.Enum {
		bases = append(bases, x.Builtin("Enum", x.Instance(x.Declared(id))))
	}
	for specifier := range x.All(list, "delegation_specifier") {
		written, more := specifier.Last(), (*node)(nil)
		if kind := x.Kind(written); kind == "constructor_invocation" || kind == "explicit_delegation" {
			written, more = written.First(), written.Last()
		}
		x.Scope = outside
		named, args := x.namedType(written, facts.UsesType)
		if bases = append(bases, x.Instance(named, args...)); len(bases) == 1 || x.Kind(more) == "value_arguments" {
			x.superclass = x.Instantiate(named, args...)
		}
		if x.Scope = statics; x.Kind(more) == "value_arguments" {
			x.arguments(x.NewArguments(facts.None), more).Call(x.superclass, facts.New, written)
		} else {
			x.expr(more, facts.None)
		}
	}
	x.Decl(id).Bases = bases
}

func (x *extractor) objectLiteral(n, body *node, bases ...facts.ExprID) facts.ExprID {
	defer x.Close(x.Open())
	id := x.Anonymous(facts.Class, 0, body)
	x.Decl(id).Bases = bases
	x.classBody(id, n, body)
	return x.Instance(x.Declared(id))
}

func (x *extractor) enumEntry(n *node) {
	defer x.Close(x.Open())
	enum, arguments, body := x.Declared(x.Class), x.Find(n, "value_arguments"), x.Find(n, "class_body")
	id := x.declare(n, cmp.Or(arguments, body), x.name(x.Find(n, "identifier")), facts.Constant, facts.Static)
	x.Decl(id).Type = x.Instance(enum)
	x.arguments(x.NewArguments(facts.None), arguments).Call(enum, facts.New, nil)
	if body != nil {
		x.objectLiteral(nil, body, x.Instance(enum))
	}
}

func (x *extractor) typeAlias(n *node) {
	defer x.Close(x.Open())
	id := x.declare(n, nil, x.name(x.Child(n, "type")), facts.Type, facts.Transparent)
	x.typeParameters(n)
	target := x.typeOf(n.Last(), facts.UsesType)
	x.Decl(id).Type = target
}
