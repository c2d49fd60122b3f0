package php

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// value lowers an expression, and records the sites in it.
func (e *extractor) value(n *node) expr {
	switch e.Kind(n) {
	case "", "cast_type", "dynamic_variable_name":
		return facts.Unknown
	case "null", "boolean", "integer", "float", "string", "nowdoc":
		return e.nothing
	case "variable_name":
		if value := e.locals.Get(e.Text(n)); value == facts.None && e.Text(n) == "$this" {
			return e.boundThis()
		}
		return e.variable(e.Text(n))
	case "name", "qualified_name":
		return e.used(e.name(e.Text(n), asConstant), n)
	case "parenthesized_expression", "clone_expression", "error_suppression_expression":
		return e.value(n.First())
	case "member_access_expression", "nullsafe_member_access_expression", "scoped_property_access_expression":
		return e.usedProperty(n)
	case "update_expression":
		e.stored(n.First(), facts.Updated)
		return facts.Unknown
	case "class_constant_access_expression":
		return e.classConstant(n)
	case "subscript_expression":
		container := e.value(n.First())
		e.value(n.First().Next())
		return e.custom(opIndex, container)
	case "function_call_expression":
		if e.Text(n.First()) == "clone" { // with the properties to change
			object := e.Child(n, "arguments").First()
			e.value(object.Next().Last())
			return e.value(object.Last())
		}
		return e.functionCall(n)
	case "member_call_expression", "nullsafe_member_call_expression":
		return e.methodCall(n)
	case "scoped_call_expression":
		return e.scopedCall(n)
	case "object_creation_expression":
		return e.creation(n)
	case "anonymous_function", "arrow_function":
		return e.closure(n, facts.None)
	case "assignment_expression", "reference_assignment_expression":
		pinned, value := e.pinned, e.value(e.Child(n, "right"))
		e.pinned = pinned
		e.assign(e.Child(n, "left"), value)
		if e.Kind(n) == "reference_assignment_expression" {
			e.alias(e.Child(n, "left"), e.Child(n, "right"))
		}
		return value
	case "augmented_assignment_expression", "binary_expression":
		return e.binary(n)
	case "conditional_expression":
		return e.ternary(n)
	case "match_expression":
		return e.match(n)
	case "array_creation_expression":
		return e.arrayLiteral(n)
	case "require_expression", "require_once_expression", "include_expression", "include_once_expression":
		e.require(n)
	case "yield_expression":
		e.returned.Add(facts.Unknown)
	case "throw_expression", "encapsed_string", "heredoc":
		e.values(n)
		return e.nothing
	case "argument":
		return e.value(n.Last())
	}
	e.values(n)
	return facts.Unknown
}

func (e *extractor) values(n *node) {
	for c := n.First(); c != nil; c = c.Next() {
		e.value(c)
	}
}

func (e *extractor) used(x expr, n *node) expr {
	e.refer(facts.UsesValue, x, n)
	return x
}

// operator returns that of a binary expression, in lower case.
func (e *extractor) operator(n *node) string {
	left, right := e.Child(n, "left"), e.Child(n, "right")
	if left == nil || right == nil {
		return ""
	}
	return strings.ToLower(strings.TrimSpace(e.Tree.Source[left.End():right.Start()]))
}

func (e *extractor) binary(n *node) expr {
	left, right := e.Child(n, "left"), e.Child(n, "right")
	var access facts.Access
	if e.Kind(n) == "augmented_assignment_expression" && e.operator(n) != "??=" {
		access = facts.Updated
	}
	first := e.stored(left, access)
	switch operator := e.operator(n); {
	case operator == "instanceof":
		if _, name := e.classOperand(right); name != facts.None {
			e.refer(facts.UsesType, name, right)
		}
	case operator == "??":
		return e.Union(first, e.value(right))
	case operator == "??=":
		either := e.Union(first, e.value(right))
		e.assign(left, either)
		return either
	case isAnd(operator) || isOr(operator):
		fork := e.locals.Fork()
		fork.Branch(func() bool { e.assume(left, isAnd(operator)); e.value(right); return true })
		fork.Branch(nil)
		fork.Join()
	case operator == "+" || operator == "+=":
		e.value(right)
		return facts.Unknown // may join arrays
	default:
		e.value(right)
	}
	return e.nothing
}

func (e *extractor) ternary(n *node) expr {
	condition := e.Child(n, "condition")
	then, otherwise := e.value(condition), facts.Unknown
	fork := e.locals.Fork()
	fork.Branch(func() bool {
		if e.assume(condition, true); e.Child(n, "body") != nil {
			then = e.value(e.Child(n, "body"))
		}
		return true
	})
	fork.Branch(func() bool { e.assume(condition, false); otherwise = e.value(e.Child(n, "alternative")); return true })
	fork.Join()
	return e.Union(then, otherwise)
}

func (e *extractor) match(n *node) expr {
	e.value(e.Child(n, "condition"))
	var results lowering.Alternatives
	fork := e.locals.Fork()
	for arm := range e.Child(n, "body").Children() {
		fork.Branch(func() bool {
			tests := e.Child(arm, "conditional_expressions")
			if e.values(tests); tests.First().Next() == nil {
				e.assumeCase(n, tests.First())
			}
			results.Add(e.value(e.Child(arm, "return_expression")))
			return true
		})
	}
	fork.Join()
	return max(results.Union(e.Builder), facts.Unknown)
}

// arrayLiteral knows the elements of a list. An array with keys is usually a record.
func (e *extractor) arrayLiteral(n *node) expr {
	elements := lowering.Alternatives{e.nothing}
	keyed, first := false, facts.Unknown
	for item := range n.Children() {
		if item.First().Next() != nil {
			keyed = true
			e.values(item)
			continue
		}
		value := e.value(item.First())
		if elements.Add(value); item == n.First() {
			first = value
		}
	}
	if keyed {
		return e.arrayOf(facts.Unknown)
	}
	// [$object, 'method'] and [Type::class, 'method'] are callables.
	if second := n.First().Next(); second.Next() == nil && first > facts.Unknown && first != e.nothing {
		if method, ok := e.literal(second.First()); ok && method != "" && !strings.HasPrefix(method, "$") {
			e.used(e.Member(first, method, asFunction), second)
		}
	}
	return e.arrayOf(elements.Union(e.Builder))
}

func (e *extractor) isSimpleProperty(n *node) bool {
	return e.Kind(n) == "member_access_expression" && e.Kind(n.First()) == "variable_name" && e.Kind(n.Last()) == "name"
}

func (e *extractor) property(n *node) expr {
	if e.isSimpleProperty(n) && e.locals.Get(e.Text(n)) != facts.None {
		return e.locals.Get(e.Text(n))
	}
	name := e.Child(n, "name")
	if scope := e.Child(n, "scope"); scope != nil {
		instance, class := e.classOperand(scope)
		if class != facts.None {
			e.used(class, scope)
		}
		return e.Member(instance, e.Text(name), 0)
	}
	object := e.value(e.Child(n, "object"))
	if e.Kind(name) != "name" {
		e.value(name)
		return facts.Unknown
	}
	return e.member(object, "$"+e.Text(name), 0)
}

// classOperand lowers what stands before "::", or after "new" or "instanceof". It
// returns an instance of the class, and its name if one is written.
func (e *extractor) classOperand(n *node) (instance, name expr) {
	if !e.isName(n) && e.Kind(n) != "relative_scope" {
		return e.value(n), facts.None
	}
	switch strings.ToLower(e.Text(n)) {
	case "self", "static":
		if e.binding != nil {
			return e.binding.class, facts.None
		}
		return e.this(), facts.None
	case "parent":
		return e.keywordType("parent"), facts.None
	}
	name = e.name(e.Text(n), facts.AsType)
	return e.Instance(name), name
}

func (e *extractor) classConstant(n *node) expr {
	instance, class := e.classOperand(n.First())
	switch name := n.Last(); {
	case !strings.EqualFold(e.Text(name), "class"):
		return e.used(e.Member(instance, e.Text(name), asConstant), name)
	case class != facts.None:
		return e.used(class, n)
	}
	return e.custom(opClassOf, instance)
}

func (e *extractor) assign(target *node, value expr) {
	switch name := e.Text(target); e.Kind(target) {
	case "":
	case "variable_name":
		if e.pinned.t != facts.None && (e.pinned.variable == name || e.pinned.variable == "") {
			value = e.pinned.t
		}
		e.setVariable(name, value)
		e.note(name, rebinds)
	case "by_ref":
		e.assign(target.First(), value)
	case "list_literal":
		for item := range target.Children() {
			e.assign(item, facts.Unknown)
		}
	case "subscript_expression":
		container := target.First()
		// An array is a value, so to store in one is to change what holds it.
		if old := e.stored(container, facts.Updated); e.Kind(container) == "variable_name" {
			e.locals.Assign(e.Text(container), e.Custom(opWith, old, value))
		} else {
			e.assignProperty(container, e.arrayOf(value))
		}
		e.value(container.Next())
	default:
		if e.stored(target, facts.Written); e.isSimpleProperty(target) && e.locals.Get(name) != facts.None {
			e.locals.Assign(name, e.Member(e.value(target.First()), "$"+e.Text(target.Last()), 0))
		}
		e.assignProperty(target, value)
	}
}

// assignProperty notes what a class puts in a property of its own that has no type.
func (e *extractor) assignProperty(target *node, value expr) {
	name := e.Text(target.Last())
	switch holder := e.Text(target.First()); {
	case e.class == nil:
		return
	case holder == "$this" && e.isSimpleProperty(target):
		name = "$" + name
	case holder != "self" && holder != "static":
		return
	}
	if p := e.class.untyped[name]; p != nil {
		p.values.Add(value)
	}
}
