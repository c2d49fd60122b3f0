package kotlin

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

func (x *extractor) isType(n *node) bool {
	switch x.Kind(n) {
	case "user_type", "nullable_type", "function_type", "parenthesized_type", "non_nullable_type":
		return true
	}
	return false
}

// typeOf returns a value of the type that n spells, and records the types that it names.
func (x *extractor) typeOf(n *node, use facts.RefKind) facts.ExprID {
	switch x.Kind(n) {
	case "nullable_type", "parenthesized_type", "non_nullable_type", "type_projection":
		return x.typeOf(n.First(), use)
	case "function_type":
		list, receiver := x.Find(n, "function_type_parameters"), facts.None
		if written := x.receiverBefore(n, list); written != nil {
			receiver = x.typeOf(written, use)
		}
		var params []facts.Param
		for p := range list.Children() {
			if x.Kind(p) == "parameter" {
				p = p.Last()
			}
			params = append(params, facts.Param{Type: x.typeOf(p, use)})
		}
		return x.FunctionType(n, receiver, params, x.typeOf(n.Last(), use))
	case "user_type":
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

// namedType returns the name in a type, and its arguments.
func (x *extractor) namedType(n *node, use facts.RefKind) (named facts.ExprID, args []facts.ExprID) {
	if x.Kind(n) != "user_type" {
		return facts.Unknown, nil
	}
	for part := range n.Children() {
		mode := facts.AsQualifier
		if next := part.Next(); next == nil || x.Kind(next) == "type_arguments" {
			mode = facts.AsType
		}
		switch {
		case x.Kind(part) == "type_arguments":
			args = x.typeArguments(part, use)
		case named == facts.None:
			named = x.TypeName(x.name(part), mode)
		default:
			named, args = x.Member(named, x.name(part), mode), nil
		}
	}
	return named, args
}

func (x *extractor) typeArguments(list *node, use facts.RefKind) (args []facts.ExprID) {
	for arg := range list.Children() {
		args = append(args, x.typeOf(arg, use))
	}
	return args
}

func (x *extractor) typeParameters(n *node) {
	list := x.Find(n, "type_parameters")
	if list == nil {
		return
	}
	ids, bounds := map[string]facts.DeclID{}, map[string][]facts.ExprID{}
	for p := range list.Children() {
		name := x.name(x.Find(p, "identifier"))
		ids[name] = x.TypeParam(name)
	}
	for _, constraints := range [...]*node{list, x.Find(n, "type_constraints")} {
		for p := range constraints.Children() {
			name := x.name(x.Find(p, "identifier"))
			if id, ok := ids[name]; ok && x.isType(p.Last()) && !strings.HasPrefix(x.Text(p.Last())+"?", "Any?") {
				bounds[name] = append(bounds[name], x.typeOf(p.Last(), facts.UsesType))
				x.Bound(id, bounds[name]...)
			}
		}
	}
}

func (x *extractor) number(n *node) facts.ExprID {
	text := strings.ToLower(x.Text(n))
	switch {
	case x.Kind(n) == "float_literal" && strings.HasSuffix(text, "f"):
		return x.Builtin("_float")
	case x.Kind(n) == "float_literal":
		return x.Builtin("_double")
	case strings.Contains(text, "u"):
		return facts.Unknown
	case strings.HasSuffix(text, "l"):
		return x.Builtin("_long")
	}
	return x.Constant()
}
