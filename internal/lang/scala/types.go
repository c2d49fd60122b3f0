package scala

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// typeOf returns a value of the type that n spells, and records the types that it names.
func (x *extractor) typeOf(n *node, use facts.RefKind) facts.ExprID {
	switch x.Kind(n) {
	case "lazy_parameter_type", "repeated_parameter_type", "upper_bound", "annotated_type":
		return x.typeOf(n.First(), use)
	case "compound_type":
		return x.Intersection(x.typesIn(n, use)...)
	case "infix_type":
		left, right := x.typeOf(x.Child(n, "left"), use), x.typeOf(x.Child(n, "right"), use)
		if x.Text(x.Child(n, "operator")) == "&" {
			return x.Intersection(left, right)
		}
	case "tuple_type":
		return x.tuple(n, x.typesIn(n, use))
	case "function_type":
		list := x.Child(n, "parameter_types")
		if only := list.First(); x.Kind(only) == "tuple_type" && only.Start() == list.Start() {
			list = only
		}
		var params []facts.Param
		for _, t := range x.typesIn(list, use) {
			params = append(params, facts.Param{Type: t})
		}
		return x.FunctionType(n, facts.None, params, x.typeOf(x.Child(n, "return_type"), use))
	case "singleton_type":
		return x.Value(x.expr(n.First(), facts.None))
	case "type_identifier", "stable_type_identifier", "generic_type", "projected_type":
		if x.Text(n) == "Nothing" {
			return x.Union()
		}
		named, args := x.namedType(n, use)
		if x.Use(use, named, n); slices.Contains(args, facts.Unknown) {
			return x.Custom(nominal.OpWildcards, named, args...)
		}
		return x.Instance(named, args...)
	}
	return facts.Unknown
}

func (x *extractor) typesIn(list *node, use facts.RefKind) (types []facts.ExprID) {
	for n := range list.Children() {
		types = append(types, x.typeOf(n, use))
	}
	return types
}

// tuple uses the prelude's classes, so that generic code can match them.
func (x *extractor) tuple(n *node, items []facts.ExprID) facts.ExprID {
	switch len(items) {
	case 1:
		return items[0]
	case 2:
		return x.Builtin("Tuple2", items...)
	}
	components := make([]facts.Param, len(items))
	for i, item := range items {
		components[i].Type = item
	}
	return x.Tuple(n, "_", components)
}

// namedType returns the name in a type, and its arguments.
func (x *extractor) namedType(n *node, use facts.RefKind) (named facts.ExprID, args []facts.ExprID) {
	switch x.Kind(n) {
	case "type_identifier":
		return x.TypeName(x.name(n), facts.AsType), nil
	case "stable_type_identifier":
		return x.Member(x.path(n.First()), x.name(n.Last()), facts.AsType), nil
	case "projected_type":
		return x.Member(x.typeOf(n.First(), use), x.name(n.Last()), facts.AsType), nil
	case "annotated_type":
		return x.namedType(n.First(), use)
	case "generic_type":
		named, _ = x.namedType(x.Child(n, "type"), use)
		return named, x.typesIn(x.Child(n, "type_arguments"), use)
	}
	return facts.Unknown, nil
}

// path lowers the packages and objects before a type's name.
func (x *extractor) path(n *node) facts.ExprID {
	const mode = nominal.Read | facts.AsQualifier
	if x.Kind(n) == "stable_identifier" {
		return x.Member(x.path(n.First()), x.name(n.Last()), mode)
	}
	if local, _ := x.Locals.Lookup(x.name(n)); local != facts.None {
		return local
	} else if x.Text(n) == "_root_" {
		return x.Package("")
	}
	return x.TypeName(x.name(n), mode)
}

// typeParameters reads a list in which a plain parameter's name and bounds are siblings.
func (x *extractor) typeParameters(list *node) {
	type bounded struct {
		id    facts.DeclID
		bound *node
	}
	var params []bounded
	for n := range list.Children() {
		switch kind := x.Kind(n); {
		case kind == "covariant_type_parameter" || kind == "contravariant_type_parameter":
			params = append(params, bounded{x.TypeParam(x.name(x.Child(n, "name"))), x.Find(n, "upper_bound")})
		case x.Role(n) == "name":
			params = append(params, bounded{id: x.TypeParam(x.name(n))})
		case kind == "upper_bound" && len(params) > 0:
			params[len(params)-1].bound = n
		}
	}
	for _, p := range params {
		if p.bound != nil {
			x.Bound(p.id, x.typeOf(p.bound, facts.UsesType))
		}
	}
}
