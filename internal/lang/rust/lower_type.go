package rust

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// typ lowers a type to a value of it.
func (l *lowerer) typ(n *node) facts.ExprID { return l.typeUsedAs(n, l.use) }

func (l *lowerer) quietType(n *node) facts.ExprID {
	l.muted++
	defer func() { l.muted-- }()
	return l.typ(n)
}

// typeUsedAs gives the reference to the type's head a kind of its own.
func (l *lowerer) typeUsedAs(n *node, kind facts.RefKind) facts.ExprID {
	switch l.Kind(n) {
	case "primitive_type":
		return l.builtin(l.Text(n))
	case "type_identifier", "scoped_type_identifier":
		if value, ok := l.types.Lookup(l.name(n)); ok {
			return value
		} else if l.Text(n) == "_" {
			return facts.Unknown
		}
		return l.Instance(l.typeName(n, kind))
	case "generic_type":
		return l.genericType(n, kind)
	case "reference_type":
		return l.borrowed(l.typ(l.Child(n, "type")), n, l.Child(n, "type"))
	case "higher_ranked_trait_bound":
		return l.typeUsedAs(l.Child(n, "type"), kind)
	case "abstract_type", "dynamic_type":
		return l.typ(l.Child(n, "trait"))
	case "bounded_type":
		return l.bounds(n)
	case "pointer_type":
		return l.builtin(pointerType, l.typ(l.Child(n, "type")))
	case "array_type":
		l.expr(l.Child(n, "length"), facts.None)
		return l.builtin(l.head(n), l.typ(l.Child(n, "element")))
	case "tuple_type", "unit_type":
		if l.isParenthesized(n) {
			return l.typ(n.First())
		}
		var items []facts.ExprID
		for item := range n.Children() {
			items = append(items, l.typ(item))
		}
		return l.Tuple(items...)
	case "function_type":
		return l.functionType(n)
	case "never_type":
		return l.Union()
	}
	return facts.Unknown
}

func (l *lowerer) isParenthesized(tuple *node) bool {
	only := tuple.First()
	return only != nil && only.Next() == nil && !strings.Contains(l.Tree.Source[only.End():tuple.End()], ",")
}

func (l *lowerer) typeName(n *node, kind facts.RefKind) facts.ExprID {
	named := l.path(n, facts.AsType, site{})
	if !l.isTypeVariable(l.Child(n, "path")) {
		l.refer(kind, named, n)
	}
	return named
}

func (l *lowerer) genericType(n *node, kind facts.RefKind) facts.ExprID {
	name := l.Child(n, "type")
	args, bindings := l.typeArgs(l.Child(n, "type_arguments"))
	if l.Text(name) == "__Collected" && len(args) == 2 { // the prelude's word for the result of collect
		return l.Custom(opCollect, args[0], args[1])
	}
	if l.Text(name) == "__Owned" && len(args) == 1 { // and for that of cloned
		return l.Custom(opOwned, args[0])
	}
	return l.allOf(append([]facts.ExprID{l.Instance(l.typeName(name, kind), args...)}, bindings...))
}

// typeArgs keeps a place for each constant argument, and none for a lifetime.
func (l *lowerer) typeArgs(list *node) (args, bindings []facts.ExprID) {
	for arg := range list.Children() {
		switch l.Kind(arg) {
		case "type_binding":
			bindings = append(bindings, l.binding(l.name(l.Child(arg, "name")), l.typ(l.Child(arg, "type"))))
		case "trait_bounds":
			l.bounds(arg)
		default:
			args = append(args, l.typ(arg))
		}
	}
	return args, bindings
}

func (l *lowerer) binding(name string, value facts.ExprID) facts.ExprID {
	return l.Custom(opBinding, l.Literal(value, name))
}

func (l *lowerer) future(output facts.ExprID) facts.ExprID {
	return l.Intersection(l.builtin("Future"), l.binding("Output", output))
}

func (l *lowerer) project(value facts.ExprID, name string) facts.ExprID {
	return l.Custom(opProject, l.Member(value, name, 0))
}

func (l *lowerer) functionType(n *node) facts.ExprID {
	d := facts.Decl{Kind: facts.Function, Parent: l.owner}
	for p := range l.Child(n, "parameters").Children() {
		if l.Kind(p) == "parameter" {
			p = l.Child(p, "type")
		}
		d.Params = append(d.Params, facts.Param{Type: l.typ(p)})
	}
	d.Type = l.resultType(n)
	return l.Declared(l.Declare(d))
}

func (l *lowerer) bounds(list *node) facts.ExprID {
	var bounds []facts.ExprID
	for bound := range list.Children() {
		bounds = l.addBound(bounds, bound, l.use)
	}
	return l.allOf(bounds)
}

// addBound leaves out the marker traits, which have no methods and hold for nearly every type.
func (l *lowerer) addBound(bounds []facts.ExprID, n *node, kind facts.RefKind) []facts.ExprID {
	switch l.head(n) {
	case "Send", "Sync", "Sized", "Unpin", "Copy", "UnwindSafe", "RefUnwindSafe":
		if l.Kind(n) != "bounded_type" && l.Kind(n) != "dynamic_type" {
			return bounds
		}
	}
	if l.Kind(n) == "removed_trait_bound" || l.Kind(n) == "use_bounds" {
		return bounds
	}
	return append(bounds, l.typeUsedAs(n, kind))
}

func (l *lowerer) allOf(parts []facts.ExprID) facts.ExprID {
	switch len(parts) {
	case 0:
		return facts.None
	case 1:
		return parts[0]
	}
	return l.Intersection(parts...)
}

// A typeParam is one whose bounds are being gathered.
type typeParam struct {
	id       facts.DeclID
	bounds   []facts.ExprID
	callable bool
}

// generics declares and binds the type parameters of an item, and reads its where clause.
func (l *lowerer) generics(item *node) (values []facts.ExprID) {
	list, where := l.Child(item, "type_parameters"), l.Find(item, "where_clause")
	if list == nil && where == nil {
		return nil
	}
	params, byName := []*typeParam{}, map[string]*typeParam{}
	for n := range list.Children() { // first, as a bound may name a later parameter
		if name := l.Child(n, "name"); name != nil && byName[l.name(name)] == nil { // cfg may repeat one
			p := &typeParam{id: l.Declare(facts.Decl{Name: l.name(name), Kind: facts.TypeParam, Parent: l.owner})}
			params, values, byName[l.name(name)] = append(params, p), append(values, l.Instance(l.Declared(p.id))), p
			if l.Kind(n) != "const_parameter" {
				l.types.Bind(l.name(name), values[len(values)-1])
			} else {
				l.locals.Bind(l.name(name), &local{value: l.quietType(l.Child(n, "type"))})
			}
		}
	}
	constrain := func(p *typeParam, bounds *node) {
		for bound := range bounds.Children() {
			p.bounds = l.addBound(p.bounds, bound, l.use)
			p.callable = p.callable || l.Kind(bound) == "function_type" || l.Kind(l.Child(bound, "type")) == "function_type"
		}
	}
	for n := range list.Children() {
		if name := l.Child(n, "name"); name != nil {
			constrain(byName[l.name(name)], l.Child(n, "bounds"))
			if written := l.Child(n, "default_type"); written != nil {
				value := l.typ(written)
				l.Decl(byName[l.name(name)].id).Value = value
			}
		}
	}
	for predicate := range where.Children() {
		left, bounds := l.Child(predicate, "left"), l.Child(predicate, "bounds")
		for l.Kind(left) == "higher_ranked_trait_bound" || l.Kind(left) == "reference_type" {
			left = l.Child(left, "type")
		}
		if p := byName[l.name(left)]; p != nil {
			constrain(p, bounds)
		} else {
			l.assume(left, bounds)
		}
	}
	for _, p := range params {
		bounds := l.allOf(p.bounds)
		d := l.Decl(p.id)
		// A parameter that a call leaves open is unknown, unless its bound types a closure.
		if d.Type = bounds; d.Value == facts.None && !p.callable {
			d.Value = facts.Unknown
		}
	}
	return values
}

// assume adds bounds, for the rest of an item, to a type variable from outside it or to a projection.
func (l *lowerer) assume(left, list *node) {
	value, bounds := l.typ(left), l.bounds(list)
	if bounds == facts.None || !l.isTypeVariable(left) && !l.isTypeVariable(l.Child(left, "path")) {
		return
	}
	if l.Text(left) == "Self" && l.selfType != nil {
		return
	}
	l.types.Bind(l.name(left), l.Intersection(value, bounds))
	if l.selfType != nil && l.isTypeVariable(left) { // so that self.field has the bounds too
		file := l.File
		l.File = l.selfTree
		l.types.Bind("Self", l.quietType(l.selfType))
		l.File = file
	}
}
