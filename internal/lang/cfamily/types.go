package cfamily

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// declared is what a declarator says.
type declared struct {
	name, value         *node
	function            *node // the part that holds the parameters, where the name is a function's
	t                   facts.ExprID
	marks               string // its stars and ampersands
	isPointer, isRvalue bool
}

// declarator works from the outside in. With the type None it only finds the parts.
func (x *extractor) declarator(n *node, t facts.ExprID) declared {
	d := declared{t: t}
	for n != nil {
		inner := x.Child(n, "declarator")
		switch kind := strings.TrimPrefix(x.Kind(n), "abstract_"); kind {
		case "init_declarator":
			d.value = x.Child(n, "value")
		case "pointer_declarator", "array_declarator", "reference_declarator":
			if d.function != nil {
				d.function, d.t = nil, min(d.t, facts.Unknown)
			}
			mark := "*"
			if kind == "reference_declarator" {
				if inner, mark = n.Last(), "&"; strings.HasPrefix(x.Text(n), "&&") {
					d.isRvalue, mark = true, "&&"
				}
			} else if d.isPointer = d.isPointer || kind == "pointer_declarator"; t != facts.None {
				d.t = x.pointer(d.t)
			}
			if len(d.marks) < maxSpelled {
				d.marks += mark
			}
		case "function_declarator":
			d.function = n
		case "parenthesized_declarator", "variadic_declarator":
			inner = n.Last()
		case "attributed_declarator":
			inner = n.First()
		default:
			d.name = n
			if cast := x.lastName(n); x.Kind(cast) == "operator_cast" {
				d.function = x.declarator(x.Child(cast, "declarator"), facts.None).function
			}
			return d
		}
		n = inner
	}
	return d
}

func (x *extractor) pointer(to facts.ExprID) facts.ExprID {
	return x.Instance(x.Builtin(pointerType, facts.AsType), to)
}

func (x *extractor) primitive(name string) facts.ExprID { return x.Custom(opPrimitive, x.text(name)) }

// typeOf lowers a type, and records each name in it as a use.
func (x *extractor) typeOf(n *node, use facts.RefKind) facts.ExprID {
	switch x.Kind(n) {
	case "primitive_type":
		return x.primitive(x.Text(n))
	case "sized_type_specifier":
		words := slices.DeleteFunc(strings.Fields(x.Text(n)), func(word string) bool { return word == "int" || word == "const" })
		if len(words) > 0 && words[0] == "signed" && !slices.Contains(words, "char") {
			words = words[1:]
		}
		return x.primitive(cmp.Or(strings.Join(words, " "), "int"))
	case "type_identifier", "qualified_identifier", "template_type":
		return x.namedType(n, use, 0)
	case "struct_specifier", "union_specifier", "class_specifier", "enum_specifier":
		if x.Child(n, "body") != nil {
			return x.defineType(n, "")
		}
		return x.namedType(x.Child(n, "name"), use, asTag)
	case "type_descriptor":
		s := x.specifiersOf(n)
		d := x.declarator(x.Child(n, "declarator"), x.baseType(&s, use))
		if d.function != nil {
			defer x.locals.Close(x.locals.Open())
			x.parameters(x.Child(d.function, "parameters"), use)
			return facts.Unknown
		}
		return d.t
	case "dependent_type":
		return x.typeOf(n.First(), use)
	case "decltype":
		return x.expression(n.First())
	}
	return facts.Unknown
}

func (x *extractor) namedType(n *node, use facts.RefKind, mode facts.Mode) facts.ExprID {
	if n == nil {
		return facts.Unknown
	}
	last := x.lastName(n)
	if x.source.IsCPP {
		x.notCalled(last)
	}
	name := x.name(n, facts.AsType|mode)
	x.refer(use, name, last.Line())
	if use == facts.Extends {
		use = facts.UsesType
	}
	return x.Instance(name, x.typeArguments(last, use)...)
}

func (x *extractor) typeArguments(name *node, use facts.RefKind) (args []facts.ExprID) {
	for arg := range x.Find(name, "template_argument_list").Children() {
		if x.Kind(arg) == "type_descriptor" {
			args = append(args, x.typeOf(arg, use))
		} else {
			x.expression(arg)
			args = append(args, facts.Unknown)
		}
	}
	return args
}

// lastName returns the part of a name after its qualifiers.
func (x *extractor) lastName(n *node) *node {
	for x.Kind(n) == "qualified_identifier" || x.Kind(n) == "dependent_name" {
		n = n.Last()
	}
	return n
}

// plain returns an unqualified name without its template arguments.
func (x *extractor) plain(n *node) string {
	switch x.Kind(n) {
	case "template_type", "template_function", "template_method":
		return x.plain(n.First())
	case "dependent_name":
		return x.plain(n.Last())
	case "operator_cast":
		text, _, _ := strings.Cut(x.Text(n), "(")
		return strings.Join(strings.Fields(text), " ")
	case "operator_name", "destructor_name":
		return strings.Join(strings.Fields(x.Text(n)), "")
	}
	return x.Text(n)
}

// split returns the parts of a name. A leading "::" gives an empty qualifier.
func (x *extractor) split(n *node) (qualifiers []string, name string) {
	for ; x.Kind(n) == "qualified_identifier"; n = n.Last() {
		qualifiers = append(qualifiers, x.plain(x.Child(n, "scope")))
	}
	return qualifiers, x.plain(n)
}

// name lowers a name that may be qualified, without the arguments of its last part.
func (x *extractor) name(n *node, mode facts.Mode) facts.ExprID {
	within := facts.None
	step := func(part *node, mode facts.Mode) facts.ExprID {
		if within == facts.None {
			return x.unqualified(x.plain(part), mode)
		}
		return x.Member(within, x.plain(part), mode)
	}
	for ; x.Kind(n) == "qualified_identifier"; n = n.Last() {
		switch scope := x.Child(n, "scope"); x.Kind(scope) {
		case "":
			within = x.Custom(opGlobal, facts.None)
		case "decltype":
			within = facts.Unknown
		default:
			within = step(scope, facts.AsQualifier)
			x.refer(facts.UsesType, within, scope.Line())
			if args := x.typeArguments(scope, facts.UsesType); len(args) > 0 {
				within = x.Instantiate(within, args...)
			}
		}
	}
	return step(n, mode)
}

func (x *extractor) unqualified(name string, mode facts.Mode) facts.ExprID {
	if found, ok := x.locals.Lookup(name); ok && (!found.isVariable || mode == 0) {
		return found.value
	}
	if x.at.scope == facts.None {
		return x.Name(name, mode)
	}
	return x.Member(x.at.scope, name, mode)
}
