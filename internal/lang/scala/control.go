package scala

// This file lowers what binds names inside an expression: lambdas, patterns and comprehensions.

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

func (x *extractor) control(n *node, expected facts.ExprID) facts.ExprID {
	if value, ok := x.literal(n); ok {
		return value
	}
	switch x.Kind(n) {
	case "interpolated_string_expression":
		x.expr(n.Last(), facts.None)
		if interpolator := x.Text(n.First()); interpolator == "s" || interpolator == "f" || interpolator == "raw" {
			return x.Builtin("String")
		}
	case "if_expression":
		x.expr(x.Child(n, "condition"), facts.None)
		value := x.expr(x.Child(n, "consequence"), expected)
		if otherwise := x.Child(n, "alternative"); otherwise != nil {
			return x.Common(value, x.expr(otherwise, expected))
		}
		return x.Builtin("_void")
	case "match_expression":
		return x.cases(x.Child(n, "body"), x.expr(x.Child(n, "value"), facts.None), expected)
	case "try_expression":
		value := x.expr(x.Child(n, "body"), expected)
		if handler := x.Find(n, "catch_clause"); x.Child(handler, "pattern") != nil {
			x.caseClause(handler, x.Builtin("Throwable"), expected)
		} else {
			x.cases(handler.First(), x.Builtin("Throwable"), expected)
		}
		x.expr(x.Find(n, "finally_clause"), facts.None)
		return value
	case "for_expression":
		defer x.Close(x.Open())
		return x.comprehension(n, x.Find(n, "enumerators").First())
	case "return_expression", "throw_expression":
		x.expr(n.First(), facts.None)
		return x.Union()
	default:
		for c := range n.Children() {
			x.expr(c, facts.None)
		}
	}
	return facts.Unknown
}

// argument lowers a whole expression, which underscores in it make a lambda.
func (x *extractor) argument(n *node, expected facts.ExprID) facts.ExprID {
	if x.Kind(n) == "wildcard" || !x.hasPlaceholder(n) {
		return x.expr(n, expected)
	}
	defer func(outer facts.DeclID) { x.placeholders = outer }(x.placeholders)
	return x.Lambda(n, expected, func(id facts.DeclID) {
		x.placeholders = id
		x.Return(x.expr(n, x.Result))
	})
}

func (x *extractor) hasPlaceholder(n *node) bool {
	switch x.Kind(n) {
	case "wildcard":
		return true
	case "field_expression", "generic_function", "match_expression", "prefix_expression", "postfix_expression", "ascription_expression":
		return x.hasPlaceholder(n.First())
	case "infix_expression":
		return x.hasPlaceholder(n.First()) || x.hasPlaceholder(n.Last())
	case "call_expression", "instance_expression":
		return x.Find(x.Find(n, "arguments"), "wildcard") != nil || x.Kind(n) == "call_expression" && x.hasPlaceholder(n.First())
	}
	return false
}

// lambda takes rest and its later siblings as more of its body.
func (x *extractor) lambda(n, rest *node, expected facts.ExprID) facts.ExprID {
	return x.Lambda(n, expected, func(facts.DeclID) {
		body := n.Last()
		for c := n.First(); c != body; c = c.Next() {
			switch x.Kind(c) {
			case "identifier", "wildcard":
				x.Param(facts.Param{Name: x.name(c)})
			case "bindings":
				for binding := range c.Children() {
					p := facts.Param{Name: x.name(x.Child(binding, "name"))}
					if written := x.Child(binding, "type"); written != nil {
						p.Type = x.typeOf(written, facts.UsesType)
					}
					x.Param(p)
				}
			}
		}
		value := x.argument(body, x.Result)
		if rest != nil {
			value = x.sequence(rest, x.Result)
		}
		x.Return(x.Custom(nominal.OpWiden, value))
	})
}

func (x *extractor) partialFunction(n *node, expected facts.ExprID) facts.ExprID {
	return x.Lambda(n, expected, func(id facts.DeclID) {
		x.Decl(id).Flags |= nominal.AnyArity
		subject := x.Custom(nominal.OpImplicitParam, expected, x.Builder.Param(id, 0), facts.Unknown)
		x.Return(x.cases(n, subject, x.Result))
	})
}

func (x *extractor) cases(n *node, subject, expected facts.ExprID) facts.ExprID {
	var values []facts.ExprID
	for clause := range x.All(n, "case_clause") {
		values = append(values, x.caseClause(clause, subject, expected))
	}
	return x.Common(values...)
}

func (x *extractor) caseClause(n *node, subject, expected facts.ExprID) facts.ExprID {
	defer x.Close(x.Open())
	x.pattern(x.Child(n, "pattern"), subject)
	x.expr(x.Find(n, "guard"), facts.None)
	body := x.Child(n, "pattern").Next()
	if x.Kind(body) == "guard" {
		body = body.Next()
	}
	return x.sequence(body, expected)
}

func (x *extractor) pattern(n *node, subject facts.ExprID) {
	switch x.Kind(n) {
	case "identifier":
		if name := x.Text(n); nominal.IsCapitalized(name) || name != x.name(n) {
			x.expr(n, facts.None)
		} else {
			x.Local(name, subject)
		}
	case "typed_pattern":
		x.pattern(x.Child(n, "pattern"), x.typeOf(x.Child(n, "type"), facts.UsesType))
	case "capture_pattern":
		inner := x.Child(n, "pattern")
		if x.pattern(inner, subject); x.Kind(inner) == "case_class_pattern" {
			named, _ := x.namedType(inner.First(), facts.UsesType)
			subject = x.Custom(nominal.OpMatched, subject, named)
		}
		x.Local(x.name(x.Child(n, "name")), subject)
	case "case_class_pattern":
		named, _ := x.namedType(n.First(), facts.UsesType)
		x.components(n.First().Next(), x.Custom(nominal.OpMatched, subject, x.Use(facts.UsesType, named, n)))
	case "tuple_pattern":
		if n.First().Next() == nil {
			x.pattern(n.First(), subject)
		} else {
			x.components(n.First(), subject)
		}
	case "infix_pattern":
		head, tail := facts.Unknown, facts.Unknown
		if operator := x.Text(x.Child(n, "operator")); operator == "::" || operator == "+:" {
			head, tail = x.Member(subject, "head", nominal.Read), subject
		}
		x.pattern(x.Child(n, "left"), head)
		x.pattern(x.Child(n, "right"), tail)
	case "alternative_pattern", "identifiers", "repeat_pattern":
		for part := range n.Children() {
			x.pattern(part, facts.Unknown)
		}
	case "wildcard":
	default:
		x.expr(n, facts.None)
	}
}

func (x *extractor) components(first *node, subject facts.ExprID) {
	for i := 0; first != nil; i, first = i+1, first.Next() {
		x.pattern(first, x.Component(subject, i))
	}
}

// comprehension lowers an enumerator and all after it to the calls that they stand for, which get no link.
func (x *extractor) comprehension(n, enumerator *node) facts.ExprID {
	for ; enumerator != nil && x.Find(enumerator, "<-") == nil; enumerator = enumerator.Next() {
		if first := enumerator.First(); x.Kind(first) == "guard" {
			x.expr(first, facts.None)
		} else {
			x.pattern(first, x.expr(first.Next(), facts.None))
		}
	}
	if enumerator == nil {
		return x.expr(n.Last(), facts.None)
	}
	method := "map"
	for later := enumerator.Next(); later != nil && method == "map"; later = later.Next() {
		if x.Find(later, "<-") != nil {
			method = "flatMap"
		}
	}
	if x.Find(n, "yield") == nil {
		method = "foreach"
	}
	pattern := enumerator.First()
	if x.Kind(pattern) == "case" {
		pattern = pattern.Next()
	}
	source, args := x.expr(x.Find(enumerator, "<-").Next(), facts.None), x.NewArguments(facts.None)
	args.Add("", x.Lambda(enumerator, args.Expected(), func(facts.DeclID) {
		x.pattern(pattern, x.Param(facts.Param{}))
		x.expr(x.Find(enumerator, "guard"), facts.None)
		x.Return(x.comprehension(n, enumerator.Next()))
	}))
	return args.Call(x.Select(source, method, nominal.Called), 0, nil)
}
