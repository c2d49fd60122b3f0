package ruby

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// control lowers what branches, loops or jumps. It returns None for any other kind.
func (e *extractor) control(n *node, kind string) expr {
	switch kind {
	case "then", "else", "do", "parenthesized_statements", "block_body", "ensure", "ERROR":
		return e.sequence(n)
	case "begin", "body_statement":
		return e.guarded(n)
	case "if", "elsif", "conditional", "unless":
		return e.conditional(n, e.Child(n, "consequence"), kind != "unless")
	case "if_modifier", "unless_modifier":
		return e.conditional(n, e.Child(n, "body"), kind == "if_modifier")
	case "while", "until", "while_modifier", "until_modifier":
		e.value(e.Child(n, "condition"))
		e.loop(func() { e.value(e.Child(n, "body")) })
	case "for":
		e.assign(e.Child(n, "pattern"), e.element(e.value(e.Child(n, "value").First()), facts.Unknown))
		e.loop(func() { e.value(e.Child(n, "body")) })
	case "case", "case_match":
		return e.cases(n)
	case "match_pattern", "test_pattern":
		e.value(e.Child(n, "value"))
		e.pattern(e.Child(n, "pattern"))
	case "rescue_modifier":
		value, handled := e.value(e.Child(n, "body")), e.nothing
		e.locals.Maybe(e.branch(func() { handled = e.value(e.Child(n, "handler")) }))
		return e.Union(value, handled)
	case "return":
		value := e.value(n.First().First())
		for more := n.First().First().Next(); more != nil; more = more.Next() {
			e.value(more)
			value = facts.Unknown
		}
		if e.left = true; e.method != nil {
			e.method.returned.Add(value)
		}
	case "next", "break":
		e.values(n)
		e.left = true
		e.locals.Jump()
	default:
		return facts.None
	}
	return e.nothing
}

// sequence returns the value of the last of n's children.
func (e *extractor) sequence(n *node) expr {
	value := e.nothing
	for c := n.First(); c != nil; c = c.Next() {
		value = e.value(c)
	}
	return value
}

// guarded lowers a body that may have "rescue", "else" and "ensure" clauses.
func (e *extractor) guarded(n *node) expr {
	value, clause, mark := e.nothing, n.First(), e.locals.Mark()
	for ; clause != nil && e.Kind(clause) != "rescue" && e.Kind(clause) != "ensure"; clause = clause.Next() {
		if e.class != nil && e.class.body == n {
			e.class.statement = clause
		}
		value = e.value(clause)
	}
	var results lowering.Alternatives
	if e.Kind(clause) == "rescue" {
		e.locals.Maybe(func() bool {
			e.locals.Interrupt(mark)
			handlers := e.locals.Fork()
			for ; e.Kind(clause) == "rescue"; clause = clause.Next() {
				handlers.Branch(e.branch(func() { results.Add(e.rescue(clause)) }))
			}
			return handlers.Join()
		})
		e.left = false
	}
	for ; clause != nil; clause = clause.Next() {
		if last := e.sequence(clause); e.Kind(clause) == "else" {
			value = last
		}
	}
	results.Add(value)
	return results.Union(e.Builder)
}

func (e *extractor) rescue(n *node) expr {
	var caught lowering.Alternatives
	for class := range e.Child(n, "exceptions").Children() {
		caught.Add(e.Instance(e.value(class)))
	}
	if len(caught) == 0 {
		caught.Add(e.core("StandardError"))
	}
	e.assign(e.Child(n, "variable"), caught.Union(e.Builder))
	return e.sequence(e.Child(n, "body"))
}

func (e *extractor) conditional(n, body *node, when bool) expr {
	condition := e.Child(n, "condition")
	e.value(condition)
	var then, otherwise expr
	fork := e.locals.Fork()
	fork.Branch(e.branch(func() { e.assume(condition, when); then = e.value(body) }))
	fork.Branch(e.branch(func() { e.assume(condition, !when); otherwise = e.value(e.Child(n, "alternative")) }))
	e.left = !fork.Join() || e.left
	return e.Union(then, otherwise)
}

func (e *extractor) cases(n *node) expr {
	subject := e.Child(n, "value")
	e.value(subject)
	var results lowering.Alternatives
	fork := e.locals.Fork()
	for clause := range n.Children() {
		if clause != subject {
			fork.Branch(e.branch(func() { results.Add(e.clause(clause, subject)) }))
		}
	}
	if e.Find(n, "else") == nil {
		fork.Branch(nil)
	}
	fork.Join()
	return max(results.Union(e.Builder), facts.Unknown)
}

func (e *extractor) clause(n, subject *node) expr {
	switch e.Kind(n) {
	case "when":
		var classes lowering.Alternatives
		onlyConstants := true
		for pattern := range e.All(n, "pattern") {
			classes.Add(e.Instance(e.value(pattern.First())))
			onlyConstants = onlyConstants && e.isConstant(pattern.First())
		}
		if onlyConstants && len(classes) > 0 {
			e.narrow(subject, classes.Union(e.Builder))
		}
	case "in_clause":
		e.pattern(e.Child(n, "pattern"))
		e.values(e.Child(n, "guard"))
	default:
		return e.value(n)
	}
	return e.sequence(e.Child(n, "body"))
}

// maxTested bounds the text of a condition that narrows, as each operator of a chain reads its left side again.
const maxTested = 1000

// assume narrows what a condition tests, given its outcome.
func (e *extractor) assume(condition *node, holds bool) {
	if condition.End()-condition.Start() > maxTested {
		return
	}
	switch e.Kind(condition) {
	case "parenthesized_statements":
		e.assume(condition.Last(), holds)
	case "unary":
		if strings.HasPrefix(e.Text(condition), "!") || strings.HasPrefix(e.Text(condition), "not") {
			e.assume(condition.First(), !holds)
		}
	case "binary":
		if operator := e.operator(condition); holds && isAnd(operator) || !holds && (operator == "||" || operator == "or") {
			e.assume(e.Child(condition, "left"), holds)
			e.assume(e.Child(condition, "right"), holds)
		}
	case "call":
		test, class := e.Text(e.Child(condition, "method")), e.Child(condition, "arguments").First()
		if path := e.pathOf(class); holds && path != nil && (test == "is_a?" || test == "kind_of?" || test == "instance_of?") {
			e.narrow(e.Child(condition, "receiver"), e.Instance(e.constant(class, 0)))
		}
	}
}

func (e *extractor) narrow(subject *node, to expr) {
	if name := e.Text(subject); e.Kind(subject) == "identifier" && e.isLocal(name) {
		e.locals.Narrow(name, e.Intersection(to, e.value(subject)))
	}
}
