package kotlin

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// statement lowers control flow and declarations, some of which have a value.
func (x *extractor) statement(n *node, expected facts.ExprID) facts.ExprID {
	switch x.Kind(n) {
	case "block":
		defer x.Close(x.Open())
		return x.statements(n.First(), expected)
	case "property_declaration":
		x.localVariable(n)
	case "function_declaration", "class_declaration", "object_declaration", "type_alias":
		x.member(n)
	case "assignment":
		left, right, mark := x.Child(n, "left"), x.Child(n, "right"), x.NextRef()
		target := x.Value(x.assigned(n))
		x.stores(left, mark, x.AccessOf(left, right))
		x.expr(right, target)
	case "return_expression", "throw_expression":
		if value := n.Last(); x.Role(value) != "label" {
			x.expr(value, x.Result)
		}
		return x.Union()
	case "if_expression":
		return x.ifExpression(n, expected)
	case "when_expression":
		return x.when(n, expected)
	case "try_expression":
		return x.try(n, expected)
	case "for_statement":
		defer x.Close(x.Open())
		variable := x.Find(n, "variable_declaration", "multi_variable_declaration")
		x.bind(variable, x.Send(x.Send(x.expr(variable.Next(), facts.None), "iterator"), "next"))
		x.expr(variable.Next().Next(), facts.None)
	case "annotation":
		x.annotation(n)
	default:
		x.children(n)
		return facts.Unknown
	}
	return x.Builtin("_void")
}

// stores marks the site of a target that was lowered since a mark. In items[i] = v, the field is only read.
func (x *extractor) stores(target *node, mark int, access facts.Access) {
	if kind := x.Kind(target); kind == "identifier" || kind == "navigation_expression" {
		x.Stores(mark, access)
	}
}

// assigned lowers the left side of an assignment.
func (x *extractor) assigned(n *node) facts.ExprID {
	const mode = nominal.Read | nominal.Written | nominal.Sugared
	left := x.Child(n, "left")
	switch {
	case x.Find(n, "=") == nil: // as with +=, which may only read
	case x.Kind(left) == "navigation_expression":
		return x.Use(facts.UsesValue, x.Select(x.expr(left.First(), facts.None), x.name(left.Last()), mode), left.Last())
	case x.Kind(left) == "identifier":
		if local, _ := x.Locals.Lookup(x.name(left)); local == facts.None {
			return x.Use(facts.UsesValue, x.Member(x.Scope, x.name(left), mode), left)
		}
	}
	return x.expr(left, facts.None)
}

func (x *extractor) children(n *node) {
	for c := range n.Children() {
		x.expr(c, facts.None)
	}
}

// statements lowers first and its later siblings, and returns the value of the last.
func (x *extractor) statements(first *node, expected facts.ExprID) facts.ExprID {
	if first == nil {
		return x.Builtin("_void")
	}
	for ; first.Next() != nil; first = first.Next() {
		x.expr(first, facts.None)
		x.assumeDone(first)
	}
	return x.expr(first, expected)
}

// assumeDone applies the smart casts that follow from a statement's not throwing.
func (x *extractor) assumeDone(n *node) {
	if x.Kind(n) == "as_expression" && x.Find(n, "as?") == nil {
		x.cast(n.First(), n.Last())
	}
	if x.Kind(n) == "call_expression" && x.Kind(n.First()) == "call_expression" { // with a lambda for its message
		n = n.First()
	}
	if name := x.Text(n.First()); x.Kind(n) == "call_expression" && (name == "require" || name == "check") {
		x.assume(x.Find(n, "value_arguments").First().Last(), true)
	}
}

func (x *extractor) localVariable(n *node) (variable *node) {
	variable = x.Find(n, "variable_declaration", "multi_variable_declaration")
	declared := x.declaredType(variable)
	x.bind(variable, cmp.Or(declared, x.initial(n, declared)))
	return variable
}

// bind gives a value to a variable, or its components to several.
func (x *extractor) bind(variable *node, value facts.ExprID) {
	if x.Kind(variable) != "multi_variable_declaration" {
		x.Local(x.name(x.Find(variable, "identifier")), value)
		return
	}
	for i, part := 0, variable.First(); part != nil; i, part = i+1, part.Next() {
		component := x.Component(value, i)
		if x.follows(part, "val") || x.follows(part, "var") { // by name, as in (val a, val b = c)
			name := x.name(x.Find(part, "identifier"))
			if renamed := renaming().FindStringSubmatch(x.Tree.Source[part.End():variable.End()]); renamed != nil {
				name = renamed[1]
			}
			component = x.Use(facts.UsesValue, x.Select(value, name, nominal.Read), part)
		}
		x.bind(part, cmp.Or(x.declaredType(part), component))
	}
}

var renaming = lazy.Regexp(`^\s*=\s*(\w+)`)

// follows reports whether a word, which a rewrite hid from the grammar, stands before a node.
func (x *extractor) follows(n *node, word string) bool {
	before, ok := strings.CutSuffix(strings.TrimRight(x.Tree.Source[:n.Start()], " \t\n"), word)
	return ok && before != "" && !mend.IsWordByte(before[len(before)-1])
}

// maxAssumed bounds how deep into a condition casts are looked for, as each && looks again.
const maxAssumed = 16

// assume applies the smart casts that follow from a condition's outcome.
func (x *extractor) assume(condition *node, holds bool) { x.assumeWithin(condition, holds, maxAssumed) }

func (x *extractor) assumeWithin(n *node, holds bool, depth int) {
	switch kind := x.Kind(n); {
	case depth == 0:
	case kind == "parenthesized_expression":
		x.assumeWithin(n.First(), holds, depth-1)
	case kind == "unary_expression" && x.Kind(n.First()) == "!":
		x.assumeWithin(n.Last(), !holds, depth-1)
	case kind == "binary_expression" && (holds && x.Find(n, "&&") != nil || !holds && x.Find(n, "||") != nil):
		x.assumeWithin(n.First(), holds, depth-1)
		x.assumeWithin(n.Last(), holds, depth-1)
	case kind == "is_expression" && holds == (x.Find(n, "!is") == nil):
		x.cast(n.First(), n.Last())
	}
}

func (x *extractor) cast(subject, written *node) {
	if x.Kind(written) == "nullable_type" {
		written = written.First()
	}
	named, _ := x.namedType(written, facts.UsesType)
	switch x.Kind(subject) {
	case "this_expression":
		x.Within(x.Custom(nominal.OpMatched, x.this(subject), named))
	case "identifier":
		value, _ := x.Locals.Lookup(x.name(subject))
		value = cmp.Or(value, x.Member(x.Scope, x.name(subject), nominal.Read|nominal.Sugared))
		x.Local(x.name(subject), x.Custom(nominal.OpMatched, value, named))
	}
}

func (x *extractor) ifExpression(n *node, expected facts.ExprID) facts.ExprID {
	condition, otherwise := x.Child(n, "condition"), x.Find(n, "else").Next()
	x.expr(condition, facts.None)
	branch := func(body *node, holds bool) facts.ExprID {
		defer x.Close(x.Open())
		x.assume(condition, holds)
		return x.expr(body, expected)
	}
	then := condition.Next()
	value := branch(then, true)
	if otherwise != nil {
		return x.Common(value, branch(otherwise, false))
	}
	if x.Kind(then) == "block" {
		then = then.Last()
	}
	if kind := x.Kind(then); kind == "return_expression" || kind == "throw_expression" || x.Text(then) == "continue" || x.Text(then) == "break" {
		x.assume(condition, false)
	}
	return x.Builtin("_void")
}

func (x *extractor) when(n *node, expected facts.ExprID) facts.ExprID {
	defer x.Close(x.Open())
	header := x.Find(n, "when_subject")
	subject := header.Last()
	if x.Find(header, "variable_declaration") != nil {
		subject = x.Find(x.localVariable(header), "identifier")
	} else {
		x.expr(subject, facts.None)
	}
	var values []facts.ExprID
	for entry := range x.All(n, "when_entry") {
		mark, body := x.Open(), entry.Last()
		for condition := entry.First(); condition != body; condition = condition.Next() {
			isOnly := condition == entry.First() && (condition.Next() == body || x.follows(condition.Next(), "if"))
			if x.Kind(condition) != "type_test" {
				if x.expr(condition, facts.None); isOnly && header == nil || x.follows(condition, "if") {
					x.assume(condition, true)
				}
			} else if x.typeOf(condition.Last(), facts.UsesType); isOnly && x.Find(condition, "!is") == nil {
				x.cast(subject, condition.Last())
			}
		}
		values = append(values, x.expr(body, expected))
		x.Close(mark)
	}
	return x.Common(values...)
}

func (x *extractor) try(n *node, expected facts.ExprID) facts.ExprID {
	var values []facts.ExprID
	for part := range n.Children() {
		switch x.Kind(part) {
		case "block":
			values = append(values, x.expr(part, expected))
		case "catch_block":
			mark, name := x.Open(), x.Find(part, "identifier")
			x.Local(x.name(name), x.typeOf(name.Next(), facts.UsesType))
			values = append(values, x.expr(part.Last(), expected))
			x.Close(mark)
		default:
			x.children(part)
		}
	}
	return x.Common(values...)
}
