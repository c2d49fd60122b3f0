package php

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// statements lowers the children of n, and reports whether control may pass them all.
func (e *extractor) statements(n *node) (continues bool) {
	continues = true
	for c := n.First(); c != nil; c = c.Next() {
		continues = e.statement(c) && continues
	}
	return continues
}

func (e *extractor) statement(n *node) (continues bool) {
	switch kind := e.Kind(n); kind {
	case "namespace_definition":
		e.enterNamespace(n)
	case "namespace_use_declaration":
		e.use(n)
	case "class_declaration":
		e.classDeclaration(n, facts.Class)
	case "interface_declaration":
		e.classDeclaration(n, facts.Interface)
	case "trait_declaration":
		e.classDeclaration(n, facts.Trait)
	case "enum_declaration":
		e.classDeclaration(n, facts.Enum)
	case "function_definition":
		e.function(n, facts.Function, facts.None)
	case "const_declaration":
		e.constants(n)
	case "compound_statement", "colon_block", "ERROR", "declare_statement", "finally_clause":
		return e.statements(n)
	case "goto_statement", "named_label_statement":
	default:
		e.pinVariables(n)
		return e.control(n, kind)
	}
	return true
}

func (e *extractor) control(n *node, kind string) (continues bool) {
	switch kind {
	case "expression_statement":
		e.value(n.First())
		if e.Kind(n.First()) == "function_call_expression" && strings.TrimPrefix(e.Text(n.First().First()), `\`) == "assert" {
			e.assume(e.Child(n.First(), "arguments").First().First(), true)
		}
		return e.Kind(n.First()) != "throw_expression"
	case "return_statement":
		if n.First() != nil {
			e.returned.Add(e.value(n.First()))
		}
		return false
	case "exit_statement":
		e.value(n.First())
		return false
	case "continue_statement", "break_statement":
		e.locals.Jump()
		return false
	case "if_statement":
		return e.conditional(n)
	case "switch_statement":
		e.value(e.Child(n, "condition"))
		e.locals.Loop(func() { e.cases(n) })
	case "try_statement":
		return e.try(n)
	case "foreach_statement":
		e.foreach(n)
	case "while_statement":
		e.value(e.Child(n, "condition"))
		e.locals.Loop(func() { e.assume(e.Child(n, "condition"), true); e.statement(e.Child(n, "body")) })
	case "for_statement", "do_statement":
		e.locals.Loop(func() { e.statements(n) })
	case "global_declaration", "function_static_declaration":
		for variable := range n.Children() {
			e.value(e.Child(variable, "value"))
			if e.Kind(variable) != "variable_name" {
				variable = variable.First()
			}
			e.assign(variable, facts.Unknown)
		}
	default:
		e.value(n)
	}
	return true
}

// cases takes the "break" that ends a case for its ordinary end.
func (e *extractor) cases(n *node) {
	fork := e.locals.Fork()
	for c := range e.Child(n, "body").Children() {
		fork.Branch(func() bool {
			e.assumeCase(n, e.Child(c, "value"))
			continues := true
			for s := range c.Children() {
				if e.Kind(s) != "break_statement" {
					continues = e.statement(s) && continues
				}
			}
			return continues
		})
	}
	fork.Join()
}

// maxRuledOut is how many of an "if" statement's conditions a later branch knows to have failed.
const maxRuledOut = 8

func (e *extractor) conditional(n *node) (continues bool) {
	e.value(e.Child(n, "condition"))
	fork := e.locals.Fork()
	var failed []*node
	branch := func(clause *node) {
		condition := e.Child(clause, "condition")
		fork.Branch(func() bool {
			for _, earlier := range failed[:min(len(failed), maxRuledOut)] {
				e.assume(earlier, false)
			}
			if clause != n {
				e.value(condition)
			}
			e.assume(condition, true)
			return clause == nil || e.statement(e.Child(clause, "body"))
		})
		failed = append(failed, condition)
	}
	branch(n)
	for clause := range e.All(n, "else_if_clause") {
		branch(clause)
	}
	branch(e.Find(n, "else_clause"))
	return fork.Join()
}

// assumeCase narrows by a case of "switch (true)" or an arm of "match (true)".
func (e *extractor) assumeCase(choice, test *node) {
	if strings.EqualFold(e.Text(e.Child(choice, "condition").First()), "true") && e.operator(test) == "instanceof" {
		e.assume(test, true)
	}
}

func (e *extractor) try(n *node) (continues bool) {
	mark := e.locals.Mark()
	continues = e.statement(e.Child(n, "body"))
	fork := e.locals.Fork()
	fork.Branch(func() bool { return continues })
	fork.Branch(func() bool {
		e.locals.Interrupt(mark)
		handlers := e.locals.Fork()
		for clause := range e.All(n, "catch_clause") {
			handlers.Branch(func() bool {
				e.assign(e.Child(clause, "name"), max(e.nativeType(e.Child(clause, "type"), facts.UsesType), facts.Unknown))
				return e.statement(e.Child(clause, "body"))
			})
		}
		return handlers.Join()
	})
	continues = fork.Join()
	return e.statements(e.Find(n, "finally_clause")) && continues
}

func (e *extractor) foreach(n *node) {
	pinned, target := e.pinned, n.First().Next()
	element := e.custom(opElement, e.value(n.First()))
	e.locals.Loop(func() {
		rest := target.Next()
		if e.pinned = pinned; e.Kind(target) == "pair" {
			e.assign(target.First(), facts.Unknown)
			target = target.Last()
		}
		e.assign(target, element)
		for ; rest != nil; rest = rest.Next() {
			e.statement(rest)
		}
	})
}

// maxTested bounds the text of a condition that narrows, as each operator of a chain reads its left side again.
const maxTested = 1000

// assume narrows what a condition tests, given its outcome.
func (e *extractor) assume(condition *node, holds bool) {
	if condition.End()-condition.Start() > maxTested {
		return
	}
	switch e.Kind(condition) {
	case "parenthesized_expression":
		e.assume(condition.First(), holds)
	case "unary_op_expression":
		if strings.HasPrefix(e.Text(condition), "!") {
			e.assume(condition.First(), !holds)
		}
	case "binary_expression":
		left, right := e.Child(condition, "left"), e.Child(condition, "right")
		switch operator := e.operator(condition); {
		case operator == "instanceof" && e.Kind(left) == "unary_op_expression": // the grammar binds "!" tighter than PHP does
			if !holds {
				e.narrow(left.First(), right)
			}
		case operator == "instanceof" && holds:
			e.narrow(left, right)
		case holds && isAnd(operator) || !holds && isOr(operator):
			e.assume(left, holds)
			e.assume(right, holds)
		}
	}
}

func isAnd(operator string) bool { return operator == "&&" || operator == "and" }
func isOr(operator string) bool  { return operator == "||" || operator == "or" }

// narrow knows variables and the properties of variables.
func (e *extractor) narrow(subject, class *node) {
	for e.Kind(subject) == "parenthesized_expression" || e.Kind(subject) == "assignment_expression" {
		subject = subject.First()
	}
	var value expr
	switch {
	case !e.isName(class):
		return
	case e.Kind(subject) == "variable_name":
		value = e.value(subject)
	case e.isSimpleProperty(subject):
		value = e.property(subject)
	default:
		return
	}
	to, _ := e.classOperand(class)
	e.locals.Narrow(e.Text(subject), e.Intersection(e.Narrow(value, to), value))
	e.locals.Narrow(passedPrefix+e.Text(subject), e.nothing)
}
