package rust

import (
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// items lowers the children of a file, a module, a trait or an impl.
func (l *lowerer) items(list *node) {
	var attrs attributes
	for n := range list.Children() {
		if l.Kind(n) == "expression_statement" && l.Kind(n.First()) == "macro_invocation" {
			n = n.First()
		}
		switch l.Kind(n) {
		case "attribute_item":
			l.addAttribute(&attrs, n)
			continue
		case "macro_invocation":
			l.itemMacro(n)
		case "macro_definition":
			l.macroDefinition(n)
			l.macroRules(n, &attrs)
		case "ERROR":
			l.items(n)
		default:
			l.item(n, &attrs)
		}
		attrs = attributes{}
	}
}

func isItem(kind string) bool {
	return strings.HasSuffix(kind, "_item") && !strings.HasSuffix(kind, "attribute_item") ||
		kind == "use_declaration" || kind == "extern_crate_declaration"
}

func (l *lowerer) item(n *node, attrs *attributes) {
	defer l.restore(l.place)
	if l.owner == l.scope {
		l.forgetLocals() // an item sees nothing of the function around it
	}
	defer l.types.Close(l.types.Open())
	switch l.Kind(n) {
	case "function_item", "function_signature_item":
		l.function(n, attrs)
	case "struct_item", "union_item":
		l.structure(n, attrs)
	case "enum_item":
		l.enum(n, attrs)
	case "trait_item":
		l.trait(n, attrs)
	case "impl_item":
		l.impl(n, attrs)
	case "type_item", "associated_type":
		l.typeAlias(n, attrs)
	case "const_item":
		l.constant(n, attrs, facts.Constant)
	case "static_item":
		l.constant(n, attrs, facts.Variable)
	case "mod_item":
		l.module(n, attrs)
	case "foreign_mod_item":
		l.items(l.Child(n, "body"))
	case "use_declaration":
		l.useDeclaration(n, attrs)
	case "extern_crate_declaration":
		l.externCrate(n, attrs)
	}
}

// define declares the item n, and makes it the owner of what follows.
func (l *lowerer) define(kind facts.Kind, n, body *node, attrs *attributes) facts.DeclID {
	d := facts.Decl{Name: l.name(l.Child(n, "name")), Kind: kind, Parent: l.owner}
	l.restrict(&d, n)
	switch parent := l.Decl(l.owner); {
	case parent.Is(isImpl):
		d.Receiver = parent.Signature
		if attrs.conditional || parent.Is(conditional) {
			d.Flags |= conditional
		}
		if len(parent.Bases) > 0 {
			d.Visibility = facts.Public
		}
	case parent.Kind == facts.Trait:
		d.Visibility = parent.Visibility
	}
	if d.Name == "_" || strings.HasPrefix(d.Name, "$") {
		d.Flags |= facts.NoNode
	}
	l.owner = l.Define(d, n, body)
	l.decorate(l.owner, attrs)
	defined := l.Decl(l.owner)
	defined.Line, defined.EndLine = defined.Line+int32(l.macros.linesAbove), defined.EndLine+int32(l.macros.linesAbove)
	if defined.Doc == "" && attrs.first != nil {
		l.Describe(l.owner, defined.Signature, l.DocAbove(attrs.first))
	}
	return l.owner
}

func (l *lowerer) visibility(n *node) facts.Visibility {
	switch modifier := l.Text(l.Find(n, "visibility_modifier")); modifier {
	case "pub":
		return facts.Public
	case "", "pub(self)":
		return facts.Private
	}
	return facts.Internal
}

// restrict gives a declaration the visibility of the item n.
func (l *lowerer) restrict(d *facts.Decl, n *node) {
	d.Visibility = l.visibility(n)
	if modifier := l.Text(l.Find(n, "visibility_modifier")); modifier == "pub(super)" || modifier == "pub(in super)" {
		d.Flags |= toParent
	} else if path, ok := strings.CutPrefix(modifier, "pub(in "); ok {
		d.Flags, d.Context = d.Flags|toPath, l.modulePath(strings.TrimSuffix(path, ")"))
	}
}

func (l *lowerer) isAssociated() bool {
	return l.Decl(l.owner).Is(isImpl) || l.Decl(l.owner).Kind == facts.Trait
}

func (l *lowerer) function(n *node, attrs *attributes) {
	kind, body := facts.Function, l.Child(n, "body")
	if l.isAssociated() {
		kind = facts.Method
	}
	id := l.define(kind, n, body, attrs)
	if body == nil && kind == facts.Method {
		l.Decl(id).Flags |= facts.Abstract
	}
	defer l.locals.Close(l.locals.Open())
	typeParams := l.generics(n)

	l.use = facts.UsesParamType
	var params []facts.Param
	for p := range l.Child(n, "parameters").Children() {
		pattern := l.Child(p, "pattern")
		switch {
		case l.Kind(p) == "attribute_item":
		case l.Kind(p) == "self_parameter" || l.Kind(pattern) == "self":
			params = append(params, l.selfParam(id, p))
		case l.Kind(p) == "parameter":
			params = append(params, facts.Param{Type: l.typ(l.Child(p, "type"))})
			l.pattern(pattern, params[len(params)-1].Type)
			l.markExact(pattern)
		default:
			params = append(params, facts.Param{Type: l.typ(p)})
		}
	}
	l.use = facts.UsesReturnType
	l.result = l.resultType(n)
	result := l.result
	if strings.Contains(l.Text(l.Find(n, "function_modifiers")), "async") {
		result = l.future(result)
	}
	d := l.Decl(id)
	d.TypeParams, d.Params, d.Type = typeParams, params, result
	l.use = facts.UsesType
	l.expr(body, l.result)
}

func (l *lowerer) selfParam(method facts.DeclID, n *node) facts.Param {
	self, _ := l.types.Lookup("Self")
	text, written := l.Text(n), l.Child(n, "type")
	switch {
	case written != nil:
		self = l.typ(written)
	case strings.HasPrefix(text, "&") && strings.Contains(text, "mut "):
		self = l.Custom(opBorrowMut, self)
	case strings.HasPrefix(text, "&"):
		self = l.Custom(opBorrow, self)
	}
	if strings.HasPrefix(text, "&") || written != nil && l.Text(written) != "Self" {
		l.Decl(method).Flags |= borrowsSelf
	}
	l.Decl(method).Flags |= takesSelf
	if l.head(written) == "Pin" {
		l.Decl(method).Flags |= takesPin
	}
	self = max(self, facts.Unknown)
	l.locals.Bind("self", &local{value: self, isExact: true})
	return facts.Param{Type: self}
}

func (l *lowerer) resultType(n *node) facts.ExprID {
	if written := l.Child(n, "return_type"); written != nil {
		return l.typ(written)
	}
	return l.Tuple()
}

// nominal declares a struct or an enum, and returns a value of it.
func (l *lowerer) nominal(kind facts.Kind, n, body *node, attrs *attributes) (id facts.DeclID, self facts.ExprID) {
	id = l.define(kind, n, body, attrs)
	self = l.Reserve()
	l.types.Bind("Self", self)
	typeParams := l.generics(n)
	l.Bind(self, l.Instance(l.Declared(id), typeParams...))
	var derived []facts.ExprID
	for _, path := range attrs.derives {
		derived = append(derived, l.derived(path))
	}
	l.Decl(id).TypeParams, l.Decl(id).Bases = typeParams, derived
	return id, self
}

// derived returns the trait that is named like a derive.
func (l *lowerer) derived(path string) facts.ExprID {
	names := strings.Split(strings.TrimPrefix(path, "::"), "::")
	switch last := names[len(names)-1]; last {
	case "Clone", "Debug", "Default", "Hash", "Ord", "PartialEq", "PartialOrd":
		return l.builtin(last)
	}
	trait := l.lookUp(names[0], facts.AsQualifier)
	for _, name := range names[1:] {
		trait = l.Member(trait, name, facts.AsQualifier)
	}
	return l.Instance(trait)
}

func (l *lowerer) structure(n *node, attrs *attributes) {
	body := l.Child(n, "body")
	isTuple, signatureEnd := l.Kind(body) == "ordered_field_declaration_list", body
	if isTuple {
		signatureEnd = nil
	}
	id, self := l.nominal(facts.Struct, n, signatureEnd, attrs)
	params := l.fields(id, body)
	if attrs.pinned || l.inMacro == "pin_project" {
		l.Decl(id).Flags |= isPinned
	}
	if isTuple {
		l.Declare(facts.Decl{
			Name: constructorName, Kind: facts.Function, Flags: facts.NoNode, Parent: id,
			TypeParams: l.Decl(id).TypeParams, Params: params, Type: self,
		})
	} else if body == nil {
		l.Decl(id).Flags |= isUnit
	}
}

// fields declares those of a struct or a variant, and returns a tuple's as parameters.
func (l *lowerer) fields(parent facts.DeclID, body *node) (params []facts.Param) {
	var attrs attributes
	for field := range body.Children() {
		d := facts.Decl{Kind: facts.Field, Parent: parent}
		switch {
		case l.Kind(field) == "attribute_item":
			l.addAttribute(&attrs, field)
			continue
		case l.Kind(field) == "field_declaration":
			d.Name, d.Type = l.name(l.Child(field, "name")), l.typ(l.Child(field, "type"))
			l.restrict(&d, field)
		case l.Role(field) == "type":
			d.Name, d.Type = strconv.Itoa(len(params)), l.typ(field)
			params = append(params, facts.Param{Type: d.Type})
		default:
			continue
		}
		if attrs.pinned {
			d.Flags |= isPinned
		}
		if id := l.Declare(d); l.Kind(field) == "field_declaration" { // a position is no name to ask about
			l.showField(id, field, &attrs)
		}
		attrs = attributes{}
	}
	return params
}

func (l *lowerer) enum(n *node, attrs *attributes) {
	body := l.Child(n, "body")
	id, self := l.nominal(facts.Enum, n, body, attrs)
	for v := range l.All(body, "enum_variant") {
		variant := l.Declare(facts.Decl{
			Name: l.name(l.Child(v, "name")), Kind: facts.Function, Flags: facts.NoNode | isVariant, Parent: id,
			TypeParams: l.Decl(id).TypeParams, Type: self,
		})
		params := l.fields(variant, l.Child(v, "body"))
		if l.Decl(variant).Params = params; l.Child(v, "body") == nil {
			l.Decl(variant).Flags |= isUnit
		}
		l.expr(l.Child(v, "value"), facts.None)
	}
}

// trait keeps supertraits in Type rather than in Bases, since a trait overrides nothing of theirs.
func (l *lowerer) trait(n *node, attrs *attributes) {
	body := l.Child(n, "body")
	id := l.define(facts.Trait, n, body, attrs)
	l.types.Bind("Self", l.Self(id))
	typeParams := l.generics(n)
	var supertraits []facts.ExprID
	for bound := range l.Child(n, "bounds").Children() {
		supertraits = l.addBound(supertraits, bound, facts.Extends)
	}
	bounds := l.allOf(supertraits)
	l.Decl(id).TypeParams, l.Decl(id).Type = typeParams, bounds
	l.items(body)
}

// impl keeps, as its Signature, the Receiver of its items.
func (l *lowerer) impl(n *node, attrs *attributes) {
	selfType, trait := l.Child(n, "type"), l.Child(n, "trait")
	if trait != nil && strings.HasSuffix(strings.TrimSpace(l.Tree.Source[n.Start():trait.Start()]), "!") {
		return
	}
	id := l.Declare(facts.Decl{Kind: facts.Namespace, Flags: isImpl, Parent: l.owner, Line: int32(l.line(n))})
	l.owner = id
	self := l.Reserve()
	l.types.Bind("Self", self)
	var params []facts.Param
	for _, param := range l.generics(n) {
		params = append(params, facts.Param{Type: param})
	}
	l.Bind(self, l.quietType(selfType))
	l.selfType, l.selfTree = selfType, l.File
	var traits []facts.ExprID
	if trait != nil {
		traits = append(traits, l.typ(trait))
	}
	receiver := l.head(selfType)
	head := receiver
	if _, isParam := l.types.Lookup(head); isParam {
		head = anyType
	}
	d := l.Decl(id)
	d.Name, d.Signature, d.Type, d.Bases, d.Params = implName(head, l.head(trait)), receiver, self, traits, params
	if l.Kind(selfType) == "reference_type" {
		d.Flags |= forReference
	}
	if attrs.conditional {
		d.Flags |= conditional
	}
	l.items(l.Child(n, "body"))
}

// typeAlias also lowers associated types, which are no nodes. In a trait, Type is the bound.
func (l *lowerer) typeAlias(n *node, attrs *attributes) {
	associated := l.isAssociated()
	id := l.define(facts.Type, n, nil, attrs)
	if associated {
		l.Decl(id).Flags |= facts.NoNode
	}
	typeParams := l.generics(n)
	target := l.bounds(l.Child(n, "bounds"))
	if written := l.Child(n, "type"); written != nil {
		target = l.typ(written)
		l.Decl(id).Flags |= facts.Transparent
	}
	l.Decl(id).TypeParams, l.Decl(id).Type = typeParams, target
}

func (l *lowerer) constant(n *node, attrs *attributes, kind facts.Kind) {
	value := l.Child(n, "value")
	id := l.define(kind, n, value, attrs)
	declared := l.typ(l.Child(n, "type"))
	l.expr(value, declared)
	if l.inMacro == "thread_local" {
		declared = l.builtin("LocalKey", declared)
	}
	l.Decl(id).Type = declared
}

// hasItems reports whether a block declares any, and so needs a scope.
func (l *lowerer) hasItems(block *node) bool {
	for n := range block.Children() {
		if isItem(l.Kind(n)) {
			return true
		}
	}
	return false
}
