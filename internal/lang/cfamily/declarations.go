package cfamily

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (x *extractor) declarations(list *node) {
	for n := range list.Children() {
		x.declaration(n)
	}
}

// declaration reports whether n is one.
func (x *extractor) declaration(n *node) bool {
	switch x.Kind(n) {
	case "function_definition", "declaration", "field_declaration", "type_definition":
		x.declare(n)
	case "struct_specifier", "union_specifier", "class_specifier", "enum_specifier":
		if x.Child(n, "body") == nil {
			x.forward(x.Text(x.Child(n, "name")), n)
		} else {
			x.defineType(n, "")
		}
	case "linkage_specification", "declaration_list":
		x.declarations(n)
	case "ERROR", "compound_statement", "labeled_statement":
		if x.at.inBody {
			return false
		}
		x.declarations(n) // what recovery has wrapped
	case "namespace_definition":
		x.namespace(n)
	case "template_declaration":
		x.template(n)
	case "alias_declaration":
		x.typedef(x.Text(x.Child(n, "name")), n, func() facts.ExprID { return x.typeOf(x.Child(n, "type"), facts.UsesType) })
	case "using_declaration":
		x.using(n)
	case "namespace_alias_definition":
		x.namespaceAlias(n)
	case "access_specifier":
		x.at.visibility = visibilityOf(x.Text(n))
	case "friend_declaration":
		x.friend(x.Find(n, "function_definition"))
	default:
		return false
	}
	return true
}

func visibilityOf(access string) facts.Visibility {
	switch access {
	case "private":
		return facts.Private
	case "protected":
		return facts.Protected
	}
	return facts.Public
}

func (x *extractor) inClass() bool { return x.Decl(x.at.parent).Kind.IsType() }

func (x *extractor) namespace(n *node) {
	outer := x.at
	defer func() { x.at = outer }()
	name := x.Child(n, "name")
	x.at.unnamed = x.at.unnamed || name == nil
	if name != nil && x.Find(n, "inline") != nil { // its members are those of the namespace around it
		x.namespaceNames[x.Text(name)] = true
		x.alias(x.Text(name), x.Custom(opNamespace, x.text(x.at.path)), facts.Exported)
	} else if name != nil {
		for part := range strings.SplitSeq(x.Text(name), "::") {
			key := memberKey{x.at.parent, strings.TrimSpace(part)}
			if len(x.at.path) > maxPath || strings.HasPrefix(key.name, "inline ") {
				continue
			}
			if x.namespaces[key] == facts.Root {
				x.namespaces[key] = x.Declare(facts.Decl{Name: key.name, Kind: facts.Namespace, Parent: key.parent})
			}
			x.namespaceNames[key.name] = true
			x.at.parent, x.at.path = x.namespaces[key], join(x.at.path, key.name)
		}
		x.at.scope = x.Custom(opScope, x.Declared(x.at.parent))
	}
	x.declarations(x.Child(n, "body"))
}

// maxPath is the length past which namespaces nest no further, so that cost stays in step with the text.
const maxPath = 2000

func join(outer, name string) string {
	if outer == "" || name == "" {
		return outer + name
	}
	return outer + "::" + name
}

// A template is what "template <...>" says of the declaration that follows.
type template struct {
	whole  *node
	params []facts.ExprID
}

func (x *extractor) template(n *node) {
	defer x.locals.Close(x.locals.Open())
	outer := x.at.template
	defer func() { x.at.template = outer }()
	t := &template{whole: n}
	x.at.template = nil
	for p := range x.Child(n, "parameters").Children() {
		if x.Kind(p) == "template_template_parameter_declaration" {
			p = p.Last()
		}
		d, isType := facts.Decl{Kind: facts.TypeParam, Parent: x.at.parent}, strings.Contains(x.Kind(p), "type_parameter")
		if fallback := x.Child(p, "default_type"); fallback != nil {
			d.Value = x.typeOf(fallback, facts.UsesType)
		}
		param := x.Declared(x.Declare(d))
		if t.params = append(t.params, x.Instance(param)); isType {
			x.locals.Bind(x.Text(x.Find(p, "type_identifier")), local{value: param})
		} else {
			x.locals.Bind(x.Text(x.declarator(x.Child(p, "declarator"), facts.Unknown).name), local{facts.Unknown, true})
		}
	}
	x.at.template = t
	x.declaration(n.Last())
}

// maxDirectives is the most using directives in force in one block that are followed.
const maxDirectives = 64

func (x *extractor) using(n *node) {
	target := n.Last()
	if x.Find(n, "namespace") != nil {
		for part := range strings.SplitSeq(x.Text(target), "::") {
			x.namespaceNames[part] = true
		}
		used := x.name(target, facts.AsQualifier)
		x.Declare(facts.Decl{Name: usingDirective, Kind: facts.Alias, Parent: x.at.parent, Type: used})
		if x.at.inBody && len(x.at.directives) < maxDirectives {
			x.at.directives = append(slices.Clip(x.at.directives), used)
			x.at.scope = x.Custom(opScope, x.Declared(x.at.parent), x.at.directives...)
		}
		return
	}
	// "using Base::Base" inherits constructors, which no lookup finds.
	if qualifiers, name := x.split(target); len(qualifiers) > 0 && qualifiers[len(qualifiers)-1] != name {
		x.alias(name, x.name(target, 0), x.exportedAt(n))
	}
}

func (x *extractor) namespaceAlias(n *node) {
	target := x.at.scope
	for i, part := range strings.Split(x.Text(n.Last()), "::") {
		switch part = strings.TrimSpace(part); {
		case part == "":
			target = x.Custom(opGlobal, facts.None)
		case i == 0:
			target = x.unqualified(part, facts.AsQualifier)
		default:
			target = x.Member(target, part, facts.AsQualifier)
		}
	}
	name := x.Text(x.Child(n, "name"))
	x.namespaceNames[name] = true
	x.alias(name, target, x.exportedAt(n))
}

func (x *extractor) alias(name string, target facts.ExprID, flags facts.Flags) {
	id := x.Declare(facts.Decl{Name: name, Kind: facts.Alias, Flags: flags, Parent: x.at.parent, Type: target})
	if x.at.inBody {
		x.locals.Bind(name, local{value: x.Declared(id)})
	}
}

// friend lowers a function that is defined in a class, yet belongs to the namespace around it.
func (x *extractor) friend(definition *node) {
	outer := x.at
	for x.inClass() {
		x.at.parent, x.at.visibility = x.Decl(x.at.parent).Parent, facts.Public
	}
	x.declaration(definition)
	x.at = outer
}

func (x *extractor) forward(name string, n *node) {
	if name != "" && !x.at.inBody {
		x.define(facts.Decl{Name: name, Kind: facts.Struct, Flags: declaresOnly | facts.NoNode}, n, 0, "")
	}
}

func (x *extractor) typedef(name string, n *node, target func() facts.ExprID) facts.DeclID {
	d := facts.Decl{Name: name, Kind: facts.Type, Flags: facts.Transparent}
	if x.at.inBody {
		d.Flags |= facts.NoNode
	}
	id, outer := x.define(d, n, n.End(), ""), x.at
	x.at.parent, x.at.template = id, nil
	t := target()
	x.at, x.Decl(id).Type = outer, t
	if x.at.inBody {
		x.locals.Bind(name, local{value: x.Declared(id)})
	} else {
		x.identify(id, "typedef "+join(x.at.path, name))
	}
	return id
}

// receiver returns those of a definition's qualifiers that are types, as an ID has
// them. One file can't always tell; a name in lower case is taken for a namespace, unless it is the last.
func (x *extractor) receiver(qualifiers []string) string {
	for len(qualifiers) > 0 && (qualifiers[0] == "" || x.namespaceNames[qualifiers[0]] ||
		len(qualifiers) > 1 && !unicode.IsUpper(rune(qualifiers[0][0]))) {
		qualifiers = qualifiers[1:]
	}
	return strings.Join(qualifiers, ".")
}

// defineType lowers a specifier that has a body. One without a name takes its typedef's.
func (x *extractor) defineType(n *node, typedefName string) facts.ExprID {
	qualifiers, name := x.split(x.Child(n, "name"))
	if name == "" {
		name = typedefName
	}
	body, qualifier := x.Child(n, "body"), strings.Join(qualifiers, "::")
	d, inside := facts.Decl{Name: name, Kind: facts.Struct, Receiver: x.receiver(qualifiers)}, facts.Public
	if x.Kind(x.lastName(x.Child(n, "name"))) == "template_type" {
		d.Flags |= specialises
	}
	switch x.Kind(n) {
	case "class_specifier":
		d.Kind, inside = facts.Class, facts.Private
	case "enum_specifier":
		if name == "" {
			x.enumerators(body, x.primitive("int"))
			return x.primitive("int")
		}
		if head := strings.Fields(x.Tree.Source[n.Start():body.Start()]); len(head) > 1 && (head[1] == "class" || head[1] == "struct") {
			d.Flags |= isScoped
		}
		d.Kind = facts.Enum
	}
	outer := x.at
	for !x.source.IsCPP && name != "" && x.inClass() { // C's tags don't nest
		x.at.parent, x.at.path = x.Decl(x.at.parent).Parent, ""
	}
	id := x.define(d, n, body.Start(), qualifier)
	path := join(join(x.at.path, qualifier), name)
	if x.at.inBody && name != "" {
		x.locals.Bind(name, local{value: x.Declared(id)})
	} else if name != "" {
		x.identify(id, "tag "+path+x.Text(x.Child(x.Child(n, "name"), "arguments")))
	}
	x.bases(id, x.Find(n, "base_class_clause"))

	t, leave := x.Instance(x.Declared(id)), x.enter(id)
	x.at.path, x.at.visibility, x.at.inBody = path[max(len(path)-maxPath, 0):], inside, false
	var enumerators []facts.DeclID
	if d.Kind == facts.Enum {
		enumerators = x.enumerators(body, t)
	} else {
		x.declarations(body)
	}
	leave()
	if !d.Is(isScoped) && (x.inClass() || x.at.inBody) {
		for _, constant := range enumerators {
			x.alias(x.Decl(constant).Name, x.Declared(constant), 0)
		}
	}
	x.at = outer
	return t
}

func (x *extractor) bases(id facts.DeclID, clause *node) {
	for base := range clause.Children() {
		switch x.Kind(base) {
		case "type_identifier", "qualified_identifier", "template_type":
			outer := x.at.parent
			x.at.parent = id
			t := x.namedType(base, facts.Extends, 0)
			x.at.parent, x.Decl(id).Bases = outer, append(x.Decl(id).Bases, t)
		}
	}
}

func (x *extractor) enumerators(list *node, t facts.ExprID) (ids []facts.DeclID) {
	for n := range x.All(list, "enumerator") {
		name := x.Text(x.Child(n, "name"))
		if x.at.inBody {
			x.locals.Bind(name, local{t, true})
			continue
		}
		id := x.define(facts.Decl{Name: name, Kind: facts.Constant, Type: t}, n, n.End(), "")
		x.identify(id, join(x.at.path, name))
		ids = append(ids, id)
	}
	return ids
}
