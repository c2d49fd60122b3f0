package csharp

import (
	"math"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// indexer is the name of the method behind x[i].
const indexer = "this[]"

func (x *extractor) name(n *node) string { return strings.TrimPrefix(x.Text(n), "@") }

// typeOf returns a value of the type that n spells, and records the types that it names.
func (x *extractor) typeOf(n *node, use facts.RefKind) facts.ExprID {
	switch x.Kind(n) {
	case "predefined_type":
		return x.predefined(x.Text(n))
	case "array_type":
		for size := range x.Child(n, "rank").Children() {
			x.expr(size, facts.None)
		}
		return x.Array(x.typeOf(x.Child(n, "type"), use))
	case "nullable_type":
		return x.Custom(nominal.OpNullable, x.typeOf(x.Child(n, "type"), use))
	case "ref_type", "scoped_type":
		return x.typeOf(x.Child(n, "type"), use)
	case "tuple_type":
		var components []facts.Param
		for element := range x.All(n, "tuple_element") {
			components = append(components, facts.Param{Name: x.name(x.Child(element, "name")), Type: x.typeOf(x.Child(element, "type"), use)})
		}
		return x.Tuple(n, "Item", components)
	}
	named, args := x.namedType(n, facts.AsType, use)
	if named == facts.Unknown || x.Text(n) == "dynamic" {
		return facts.Unknown
	}
	return x.Instance(x.Use(use, named, n), args...)
}

func (x *extractor) predefined(keyword string) facts.ExprID {
	switch keyword {
	case "string":
		return x.Builtin("String")
	case "object":
		return x.Builtin("Object")
	}
	return x.Builtin("_" + keyword)
}

// elementType returns that of a params array.
func (x *extractor) elementType(n *node, use facts.RefKind) facts.ExprID {
	if x.Kind(n) == "nullable_type" {
		n = x.Child(n, "type")
	}
	if x.Kind(n) == "array_type" {
		return x.typeOf(x.Child(n, "type"), use)
	}
	return x.enumerated(x.typeOf(n, use))
}

// namedType returns the name in a type, and its arguments.
func (x *extractor) namedType(n *node, mode facts.Mode, use facts.RefKind) (named facts.ExprID, args []facts.ExprID) {
	switch x.Kind(n) {
	case "identifier", "generic_name":
		name, args := x.genericName(n, use)
		if len(args) > 0 {
			mode = facts.AsType
		}
		return x.TypeName(withArity(name, args), mode), args
	case "qualified_name":
		qualifier, _ := x.namedType(x.Child(n, "qualifier"), facts.AsQualifier, use)
		name, args := x.genericName(x.Child(n, "name"), use)
		if len(args) > 0 {
			mode = facts.AsType
		}
		return x.Member(qualifier, withArity(name, args), mode), args
	case "alias_qualified_name":
		name, args := x.genericName(x.Child(n, "name"), use)
		return x.Member(x.Package(""), withArity(name, args), mode), args
	}
	return facts.Unknown, nil
}

func (x *extractor) genericName(n *node, use facts.RefKind) (name string, args []facts.ExprID) {
	if x.Kind(n) != "generic_name" {
		return x.name(n), nil
	}
	list := x.Find(n, "type_argument_list")
	for arg := range list.Children() {
		args = append(args, x.typeOf(arg, use))
	}
	if len(args) == 0 { // as in typeof(Map<,>)
		for range strings.Count(x.Text(list), ",") + 1 {
			args = append(args, facts.Unknown)
		}
	}
	return x.name(n.First()), args
}

func withArity(name string, args []facts.ExprID) string {
	if len(args) == 0 {
		return name
	}
	return name + "`" + strconv.Itoa(len(args))
}

func (x *extractor) enumerated(collection facts.ExprID) facts.ExprID {
	return x.Member(x.Call(x.Member(collection, "GetEnumerator", nominal.Called), 0), "Current", nominal.Read)
}

// reference is a value that is passed with ref or out, which tells overloads apart.
func (x *extractor) reference(value facts.ExprID) facts.ExprID {
	return x.Builtin("ByReference`1", max(value, facts.Unknown))
}

func (x *extractor) awaited(task facts.ExprID) facts.ExprID {
	return x.Member(task, "Result", nominal.Read)
}

func (x *extractor) number(n *node) facts.ExprID {
	text := strings.ToLower(x.Text(n))
	suffix := text[len(strings.TrimRight(text, "ul")):]
	if x.Kind(n) == "real_literal" {
		suffix = "." + text[len(strings.TrimRight(text, "fm")):]
	}
	switch suffix {
	case "", "u":
		digits, base := strings.ReplaceAll(strings.TrimSuffix(text, "u"), "_", ""), 10
		if strings.ContainsAny(digits, "xb") {
			base = 0
		}
		switch value, _ := strconv.ParseUint(digits, base, 64); {
		case value <= math.MaxInt32 && suffix == "":
			return x.Constant()
		case value <= math.MaxUint32:
			return x.Builtin("_uint")
		case value <= math.MaxInt64 && suffix == "":
			return x.Builtin("_long")
		}
	case "l":
		return x.Builtin("_long")
	case ".":
		return x.Builtin("_double")
	case ".f":
		return x.Builtin("_float")
	case ".m":
		return x.Builtin("_decimal")
	}
	return x.Builtin("_ulong")
}
