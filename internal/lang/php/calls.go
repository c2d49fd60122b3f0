package php

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// call lowers the arguments of n, and records its site.
func (e *extractor) call(n *node, callee expr, mode facts.Mode) expr {
	site, arguments := e.Child(n, "name"), e.Find(n, "arguments")
	if site == nil {
		site = n
	}
	if e.Kind(arguments.First()) == "variadic_placeholder" {
		return e.used(callee, site)
	}
	var args []expr
	reserved := facts.None
	for argument := range arguments.Children() {
		var value expr
		switch given := argument.Last(); e.Kind(given) {
		case "anonymous_function", "arrow_function":
			if reserved == facts.None {
				reserved = e.Reserve()
			}
			value = e.Declared(e.function(given, facts.Function, e.Expected(reserved, len(args))))
		case "variadic_unpacking":
			value = e.Spread(e.value(given.First()))
		default:
			value = e.value(given)
		}
		if keyword := e.Child(argument, "name"); keyword != nil {
			value = e.Keyword(e.Text(keyword), value)
		}
		args = append(args, value)
	}
	call := e.Call(callee, mode, args...)
	if reserved != facts.None {
		e.Bind(reserved, call)
	}
	e.refer(facts.Calls, call, site)
	return call
}

func (e *extractor) method(receiver expr, name *node) expr {
	if e.Kind(name) != "name" {
		e.value(name)
		return facts.Unknown
	}
	return e.Member(receiver, e.Text(name), asFunction)
}

func (e *extractor) functionCall(n *node) expr {
	function := e.Child(n, "function")
	if !e.isName(function) {
		return e.call(n, e.custom(opInvoked, e.value(function)), 0)
	}
	switch strings.ToLower(strings.TrimPrefix(e.Text(function), `\`)) {
	case "isset", "empty", "die", "exit": // syntax that looks like a call
		e.values(e.Child(n, "arguments"))
		return e.nothing
	case "define":
		name := e.Child(n, "arguments").First()
		if text, ok := e.literal(name.First()); ok && text != "" && !strings.Contains(text, `\`) {
			e.Define(facts.Decl{Name: text, Kind: facts.Constant, Value: facts.Unknown}, n, nil)
		}
	}
	return e.call(n, e.name(e.Text(function), asFunction), 0)
}

func (e *extractor) scopedCall(n *node) expr {
	scope := e.Child(n, "scope")
	instance, _ := e.classOperand(scope)
	callee := e.method(instance, e.Child(n, "name"))
	if callee != facts.Unknown && strings.EqualFold(e.Text(scope), "parent") {
		callee = e.Custom(opThrough, callee, e.this())
	}
	return e.call(n, callee, 0)
}

func (e *extractor) creation(n *node) expr {
	if class := n.First(); e.Kind(class) == "anonymous_class" {
		e.values(e.Find(class, "arguments"))
		return e.Instance(e.Declared(e.classDeclaration(class, facts.Class)))
	}
	instance, name := e.classOperand(n.First())
	switch written := strings.ToLower(e.Text(n.First())); {
	case name != facts.None:
		return e.call(n, name, facts.New)
	case (written == "self" || written == "static") && e.class != nil && e.Decl(e.class.id).Kind != facts.Trait:
		if made := e.call(n, e.Declared(e.class.id), facts.New); written == "self" {
			return made
		}
		return instance
	case e.isName(n.First()):
		e.call(n, facts.Unknown, facts.New)
		return instance
	}
	return e.call(n, e.Value(instance), facts.New)
}
