package java

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// typeOf returns a value of the type that n spells, and records the types that it names.
func (x *extractor) typeOf(n *node, use facts.RefKind) facts.ExprID {
	switch x.Kind(n) {
	case "integral_type", "floating_point_type", "boolean_type", "void_type":
		return x.Builtin("_" + x.Text(n))
	case "array_type":
		return x.dimensioned(x.typeOf(x.Child(n, "element"), use), x.Child(n, "dimensions"))
	case "annotated_type":
		return x.typeOf(n.Last(), use)
	case "wildcard":
		bound := x.typeOf(n.Last(), use)
		if bound == facts.Unknown {
			return bound
		}
		return x.Value(bound) // by which the rules tell it from the type itself
	case "type_identifier", "identifier", "scoped_type_identifier", "generic_type":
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
	if x.Kind(n) == "annotated_type" {
		n = n.Last()
	}
	if x.Kind(n) != "generic_type" {
		return x.typeName(n, facts.AsType), nil
	}
	return x.typeName(n.First(), facts.AsType), x.typeArguments(x.Find(n, "type_arguments"), use)
}

func (x *extractor) typeArguments(list *node, use facts.RefKind) (args []facts.ExprID) {
	for arg := range list.Children() {
		args = append(args, x.typeOf(arg, use))
	}
	return args
}

func (x *extractor) typeName(n *node, mode facts.Mode) facts.ExprID {
	switch x.Kind(n) {
	case "type_identifier", "identifier":
		// A record's qualified name is one word here; see simplifyPattern.
		return x.typePath(x.Text(n), mode)
	case "scoped_type_identifier", "field_access":
		return x.Member(x.typeName(n.First(), facts.AsQualifier), x.Text(n.Last()), mode)
	case "generic_type":
		return x.typeName(n.First(), mode)
	case "scoped_identifier":
		return x.typePath(x.Dotted(n), facts.AsQualifier)
	}
	return facts.Unknown
}

// typePath looks up names that are joined by dots. The mode is for the last.
func (x *extractor) typePath(path string, mode facts.Mode) facts.ExprID {
	first, rest, isQualified := strings.Cut(path, ".")
	if !isQualified {
		return x.TypeName(first, mode)
	}
	named, names := x.TypeName(first, facts.AsQualifier), strings.Split(rest, ".")
	for _, name := range names[:len(names)-1] {
		named = x.Member(named, name, facts.AsQualifier)
	}
	return x.Member(named, names[len(names)-1], mode)
}

func (x *extractor) dimensioned(t facts.ExprID, dimensions *node) facts.ExprID {
	for range strings.Count(x.Text(dimensions), "[") {
		t = x.Array(t)
	}
	return t
}

func (x *extractor) literal(n *node) facts.ExprID {
	text := x.Text(n)
	switch last := text[max(len(text)-1, 0):]; {
	case strings.HasSuffix(x.Kind(n), "integer_literal") && strings.EqualFold(last, "l"):
		return x.Builtin("_long")
	case strings.HasSuffix(x.Kind(n), "integer_literal"):
		return x.Builtin("_int")
	case strings.EqualFold(last, "f"):
		return x.Builtin("_float")
	}
	return x.Builtin("_double")
}
