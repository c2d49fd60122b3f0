package php

// This file follows what a callee does to its arguments. It may assign to a variable that it takes
// by reference, and it may bind a closure to another object. Only the callee's declaration says so,
// and that may be in another file, so the extractor leaves the question to the rules.

import (
	"strconv"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// What a function does with a parameter.
const (
	rebinds facts.ParamFlags = 1 << (7 - iota) // takes it by reference, and may assign to it
	binds                                      // binds it, a closure, to an object
)

// passedPrefix and a variable's name make that of a local which lists the calls that have had
// the variable since its last assignment. Kept apart, they don't disturb the joining of branches.
const passedPrefix = "&"

func (e *extractor) variable(name string) expr {
	value, passed := max(e.locals.Get(name), facts.Unknown), e.locals.Get(passedPrefix+name)
	if _, isClosure := e.closures[value]; value == facts.Unknown || passed == facts.None || passed == e.nothing || isClosure {
		return value
	}
	return e.reads.Get([2]expr{value, passed}, func() expr { return e.Custom(opUnless, value, passed) })
}

func (e *extractor) setVariable(name string, value expr) {
	for _, name := range [...]string{name, e.aliases[name]} {
		if name == "" {
			continue
		}
		e.locals.Assign(name, value)
		if e.locals.Get(passedPrefix+name) != facts.None {
			e.locals.Assign(passedPrefix+name, e.nothing)
		}
	}
}

// alias notes "$a = &$b", after which an assignment to either is one to both.
func (e *extractor) alias(left, right *node) {
	if e.Kind(left) != "variable_name" || e.Kind(right) != "variable_name" {
		return
	}
	if e.aliases == nil {
		e.aliases = map[string]string{}
	}
	e.aliases[e.Text(left)], e.aliases[e.Text(right)] = e.Text(right), e.Text(left)
}

func (e *extractor) note(variable string, effect facts.ParamFlags) {
	if e.effects == nil {
		e.effects = map[string]facts.ParamFlags{}
	}
	e.effects[variable] |= effect
}

// flagParameters says, once a function's body is lowered, what it does with each parameter.
func (e *extractor) flagParameters(function *node) {
	params, i := e.Decl(e.owner).Params, 0
	for n := range e.Child(function, "parameters").Children() {
		effects := e.effects["$"+params[i].Name]
		if e.Child(function, "body") == nil {
			effects = rebinds
		}
		if e.Find(n, "reference_modifier", "by_ref") == nil {
			effects &^= rebinds
		}
		params[i].Flags |= effects
		i++
	}
}

// handOver notes the variables and the closures that a call gets.
func (e *extractor) handOver(call *node, callee expr, args []expr) {
	position := 0
	for argument := range e.Find(call, "arguments").Children() {
		given, value, key := argument.Last(), args[position], e.Text(e.Child(argument, "name"))
		if key == "" {
			key = strconv.Itoa(position)
		}
		position++
		if name := e.Text(given); e.Kind(given) == "variable_name" {
			e.note(name, rebinds) // the callee may take it by reference too
			if callee != facts.Unknown && e.locals.Get(name) > facts.Unknown {
				earlier := max(e.locals.Get(passedPrefix+name), e.nothing)
				e.locals.Assign(passedPrefix+name, e.Custom(opPassed, callee, e.Literal(facts.None, key), earlier))
			}
		}
		if b := e.closures[value]; b != nil && callee != facts.Unknown && len(b.objects) == 0 {
			b.passed = e.Custom(opBound, callee, e.Literal(facts.None, key), b.passed)
			e.Bind(b.this, e.Custom(opUnless, b.own, b.passed))
		}
	}
}

// A binding is what $this, and self or static, mean inside a closure. Later code may settle that.
type binding struct {
	this, class expr // reserved
	own         expr // the $this around the closure
	passed      expr // the calls that have had the closure
	// objects and classes are those that the file itself binds it to.
	objects, classes lowering.Alternatives
}

// newBinding starts from what the enclosing code's names mean.
func (e *extractor) newBinding() *binding {
	b := &binding{this: e.Reserve(), class: e.Reserve(), own: e.boundThis(), passed: e.nothing}
	e.Bind(b.this, b.own)
	if e.binding != nil {
		e.Bind(b.class, e.binding.class)
	} else {
		e.Bind(b.class, e.this())
	}
	return b
}

func (e *extractor) boundThis() expr {
	if e.binding != nil {
		return e.binding.this
	}
	return e.this()
}

func (e *extractor) closure(n *node, context expr) expr {
	outer, own := e.binding, e.newBinding()
	e.binding = own
	value := e.Declared(e.function(n, facts.Function, context))
	e.binding, e.closures[value] = outer, own
	return value
}

// bind notes that a value, which is written as n, is bound to an object and perhaps to a class.
func (e *extractor) bind(n *node, value expr, to []expr) {
	if e.Kind(n) == "variable_name" {
		e.note(e.Text(n), binds)
	}
	b := e.closures[value]
	if b == nil || len(to) == 0 {
		return
	}
	b.objects.Add(to[0])
	e.Bind(b.this, b.objects.Union(e.Builder))
	if len(to) > 1 {
		b.classes.Add(e.Custom(opInstanceOf, to[1]))
		e.Bind(b.class, b.classes.Union(e.Builder))
	}
}

// changed marks, among the parts of a type, that some call changes an argument.
var changed = eval.Outside

// effectOf evaluates opPassed and opBound.
func effectOf(e *eval.Evaluator, u *eval.Unit, x facts.Expr, effect facts.ParamFlags) *eval.Type {
	operands := u.Facts.Args(x)
	key := u.Facts.Text(u.Facts.Expr(operands[0]))
	position, err := strconv.Atoi(key)
	for _, callee := range e.Type(u, x.X).Parts() {
		for _, s := range e.Signatures(callee, false) {
			for i, p := range s.Params() {
				takes := p.Name == key || err == nil && (i == position || i < position && p.Flags&facts.Variadic != 0)
				if takes && p.Flags&effect != 0 {
					return changed
				}
			}
		}
	}
	return e.Type(u, operands[1])
}
