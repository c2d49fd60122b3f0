package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (l *lowerer) optionalType(n *node) exprID {
	if n == nil {
		return facts.None
	}
	return l.typ(n)
}

// typ lowers a type to the expression of any value that it describes.
func (l *lowerer) typ(n *node) exprID {
	switch n.Kind() {
	case js.Annotation, js.OptionalType, js.Asserts:
		return l.typ(firstOperand(n))
	case js.Predefined:
		return l.predefined(l.text(n))
	case js.TypeName, js.QualifiedType, js.Member, js.Call:
		return l.namedType(n, nil)
	case js.GenericType:
		return l.namedType(n.Child(js.FieldName), n)
	case js.ArrayType:
		return l.builtin("Array", l.typ(firstOperand(n)))
	case js.TupleType:
		return l.tupleType(n)
	case js.UnionType:
		return l.b.Union(l.flatTypes(nil, n)...)
	case js.IntersectionType:
		return l.b.Intersection(l.flatTypes(nil, n)...)
	case js.LiteralType:
		return l.literal(firstOperand(n))
	case js.TemplateType:
		return l.str
	case js.ThisType, js.This:
		if l.receiver.class != facts.Root {
			return l.b.Self(l.receiver.class)
		}
	case js.ObjectType:
		id := l.b.Declare(facts.Decl{Kind: facts.Interface, Parent: l.owner})
		for member := range operands(n) {
			l.member(id, member)
		}
		return l.instance(id)
	case js.FunctionType:
		id := l.b.Declare(facts.Decl{Kind: facts.Function, Parent: l.owner})
		l.callable(id, n, nil, facts.None, l.receiver)
		return l.b.Value(l.b.Declared(id))
	case js.ConstructorType:
		id := l.b.Declare(facts.Decl{Kind: facts.Interface, Parent: l.owner})
		l.callable(l.b.Declare(facts.Decl{Name: NewMember, Kind: facts.Method, Parent: id, Flags: facts.NoNode}), n, nil, facts.None, l.receiver)
		return l.instance(id)
	case js.TypeQuery:
		return l.b.Value(l.typeQuery(firstOperand(n)))
	case js.KeyofType:
		return l.b.Custom(OpKeyof, l.typ(firstOperand(n)))
	case js.LookupType:
		object, key := l.typ(firstOperand(n)), operandFrom(firstOperand(n).Next())
		if name, ok := l.stringValue(firstOperand(key)); ok && key.Kind() == js.LiteralType {
			l.referField(0, object, name, key)
		}
		return l.b.Custom(OpIndex, object, l.typ(key))
	case js.ConditionalType:
		return l.conditionalType(n)
	case js.InferType:
		return l.inferType(n)
	case js.Predicate:
		return l.predicate(n)
	}
	return facts.Unknown
}

func (l *lowerer) predefined(name string) exprID {
	switch name {
	case "string":
		return l.str
	case "number":
		return l.number
	case "boolean":
		return l.boolean
	case "symbol", "unique symbol":
		return l.builtin("Symbol")
	case "void", "never", "undefined":
		return l.nothing
	}
	return facts.Unknown
}

// flatTypes lists the parts of a union or intersection, which the grammar nests to the left.
func (l *lowerer) flatTypes(parts []exprID, n *node) []exprID {
	for part := range operands(n) {
		if part.Kind() == n.Kind() {
			parts = l.flatTypes(parts, part)
		} else {
			parts = append(parts, l.typ(part))
		}
	}
	return parts
}

func (l *lowerer) namedType(name, generic *node) exprID {
	switch l.text(name) {
	case "bigint":
		return l.builtin("BigInt")
	case "undefined":
		return l.nothing
	}
	x, isNamed := l.typeName(name, types)
	if isNamed {
		l.refer(l.typeUse, x, name)
	}
	if name.Kind() == js.Call { // import("m"), in a doc comment
		return l.b.Instance(l.b.Custom(OpRequire, x), l.typeArguments(generic)...)
	}
	return l.b.Instance(x, l.typeArguments(generic)...)
}

// typeName lowers a possibly qualified name, and reports whether it may be a node.
func (l *lowerer) typeName(n *node, space space) (x exprID, isNamed bool) {
	switch n.Kind() {
	case js.TypeName, js.Identifier:
		if module := l.importType(n); module != facts.Unknown {
			return module, false
		}
		return l.resolve(space, l.text(n))
	case js.QualifiedType, js.Member:
		qualifier, _ := l.typeName(n.Child(js.FieldObject), qualifiers)
		return l.b.Member(qualifier, l.text(n.Child(js.FieldName)), space.mode()), true
	case js.Call:
		return l.importType(n), false
	}
	return facts.Unknown, false
}

// importType lowers import("m") in a type, and gives Unknown for anything else.
func (l *lowerer) importType(n *node) exprID {
	specifier, ok := js.ImportedType(l.text(n))
	if n.Kind() == js.Call {
		specifier, ok = l.specifierOf(n)
	}
	if !ok {
		return facts.Unknown
	}
	module := l.b.Module(specifier, 0)
	l.refer(facts.ImportsType, module, n)
	return module
}

func (l *lowerer) typeQuery(n *node) exprID {
	switch n.Kind() {
	case js.Call, js.Identifier:
		if module := l.importType(n); module != facts.Unknown {
			return l.b.Custom(OpRequire, module)
		}
	case js.Member:
		return l.readMember(l.typeQuery(n.Child(js.FieldObject)), n.Child(js.FieldName))
	}
	return l.expr(n)
}

// typeArguments lowers those of a call or a generic type.
func (l *lowerer) typeArguments(n *node) []exprID {
	var args []exprID
	for arg := range operands(n.Child(js.FieldTypeArguments)) {
		args = append(args, l.typ(arg))
	}
	return args
}

func (l *lowerer) tupleType(n *node) exprID {
	var items []exprID
	isOpen := false
	for item := range operands(n) {
		isRest := item.Kind() == js.RestType || item.Child(js.FieldName).Kind() == js.RestPattern
		switch item.Kind() {
		case js.Parameter, js.OptionalParameter:
			item = item.Child(js.FieldType)
		case js.RestType:
			item = firstOperand(item)
		}
		x := l.typ(item)
		if isRest {
			x, isOpen = l.b.Custom(OpItem, x), true
		}
		items = append(items, x)
	}
	if isOpen {
		return l.builtin("Array", l.b.Union(items...))
	}
	return l.b.Tuple(items...)
}

// An inference collects the names that `infer` declares in a conditional type.
type inference struct {
	conditional declID
	params      []declID
}

func (l *lowerer) conditionalType(n *node) exprID {
	checked := l.typ(n.Child(js.FieldLeft))
	id := l.b.Declare(facts.Decl{Kind: facts.Function, Parent: l.owner})
	outerScope, outerInferring := l.open(nowhere), l.inferring
	l.inferring = &inference{conditional: id}
	pattern := l.typ(n.Child(js.FieldRight))
	for _, param := range l.inferring.params { // a function type in the pattern has unbound them
		l.bind(types, l.b.Decl(param).Name, l.b.Declared(param))
	}
	l.inferring = outerInferring
	whenTrue := l.typ(n.Child(js.FieldConsequence))
	l.close(outerScope)
	whenFalse := l.typ(n.Child(js.FieldAlternative))
	l.b.Decl(id).Params = []facts.Param{{Type: checked}, {Type: pattern}, {Type: whenTrue}, {Type: whenFalse}}
	return l.b.Custom(OpConditional, checked, l.b.Declared(id))
}

func (l *lowerer) inferType(n *node) exprID {
	in, name := l.inferring, firstOperand(n)
	if in == nil {
		return facts.Unknown
	}
	for _, id := range in.params {
		if l.b.Decl(id).Name == l.text(name) {
			return l.instance(id)
		}
	}
	id := l.typeParameter(in.conditional, l.text(name))
	in.params = append(in.params, id)
	bound := l.optionalType(operandFrom(name.Next()))
	l.b.Decl(id).Type = bound
	return l.instance(id)
}

func (l *lowerer) mappedType(parent declID, clause, value *node) {
	l.b.Decl(parent).Flags |= Mapped
	id := l.b.Declare(facts.Decl{Name: IndexMember, Kind: facts.Function, Parent: parent, Flags: facts.NoNode | facts.MayBeAbsent})
	keys, name := l.typ(clause.Child(js.FieldType)), l.text(clause.Child(js.FieldName))
	outer := l.open(nowhere)
	key := l.typeParameter(id, name)
	l.b.Decl(key).Type = keys
	if renamed := clause.Child(js.FieldAlias); renamed != nil {
		params := []facts.Param{{Type: l.typ(renamed)}}
		l.b.Decl(id).Params = params
	}
	if lookup := firstOperand(value); lookup.Kind() == js.LookupType && l.text(lookup.Last()) == name {
		value = firstOperand(lookup)
		l.b.Decl(id).Flags |= Copies
	}
	result := l.typ(value)
	l.b.Decl(id).Type = result
	l.close(outer)
}

// predicate lowers the result `x is T` of the innermost function.
func (l *lowerer) predicate(n *node) exprID {
	subject := l.b.Literal(l.str, "this")
	for i, p := range l.b.Decl(l.owner).Params {
		if p.Name == l.text(n.Child(js.FieldName)) {
			subject = l.position(i)
		}
	}
	return l.builtin(Guard, l.typ(n.Child(js.FieldType)), subject)
}

func (l *lowerer) typeAlias(n *node, h head) {
	id := l.declared(n, facts.Type, h)
	outerOwner, outerScope := l.within(id), l.open(nowhere)
	l.typeParameters(id, n.Child(js.FieldTypeParameters), nil)
	value := n.Child(js.FieldValue)
	var target exprID
	if d := l.b.Decl(id); l.text(value) == "intrinsic" && len(d.TypeParams) > 0 { // the rules define it
		target = l.b.Custom(Intrinsic+d.Name, d.TypeParams[0])
	} else {
		target = l.typ(value)
	}
	d := l.b.Decl(id)
	d.Type, d.Flags = target, d.Flags|facts.Transparent
	l.close(outerScope)
	l.owner = outerOwner
}
