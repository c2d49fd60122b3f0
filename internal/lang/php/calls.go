package php

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// call lowers the arguments of n, and records its site.
func (e *extractor) call(n *node, callee expr, mode facts.Mode) expr {
	call, _ := e.callWithArguments(n, callee, mode)
	return call
}

func (e *extractor) callWithArguments(n *node, callee expr, mode facts.Mode) (call expr, args []expr) {
	site, arguments := e.Child(n, "name"), e.Find(n, "arguments")
	if site == nil {
		site = n
	}
	if e.Kind(arguments.First()) == "variadic_placeholder" {
		return e.used(callee, site), nil
	}
	reserved := facts.None
	for argument := range arguments.Children() {
		var value expr
		switch given := argument.Last(); e.Kind(given) {
		case "anonymous_function", "arrow_function":
			if reserved == facts.None {
				reserved = e.Reserve()
			}
			value = e.closure(given, e.Expected(reserved, len(args)))
		case "variadic_unpacking":
			value = e.Spread(e.value(given.First()))
		default:
			value = e.value(given)
		}
		if keyword := e.Child(argument, "name"); keyword != nil {
			value = e.Keyword(e.Text(keyword), value)
			if mode&facts.New != 0 {
				e.ReferField(facts.Written, e.owner, e.Member(callee, "$"+e.Text(keyword), facts.AsArgument), keyword.Line())
			}
		}
		args = append(args, value)
	}
	call = e.Call(callee, mode, args...)
	if reserved != facts.None {
		e.Bind(reserved, call)
	}
	e.refer(facts.Calls, call, site)
	e.handOver(n, callee, args)
	return call, args
}

func (e *extractor) method(receiver expr, name *node) expr {
	if e.Kind(name) != "name" {
		e.value(name)
		return facts.Unknown
	}
	return e.member(receiver, e.Text(name), asFunction)
}

// member is a method or a property. Inside a class, one that is private there may hide a subclass's.
func (e *extractor) member(receiver expr, name string, mode facts.Mode) expr {
	member := e.Member(receiver, name, mode)
	if mode == asFunction {
		name = strings.ToLower(name)
	}
	if e.class == nil || !e.class.private[name] || receiver == e.class.self {
		return member
	}
	return e.Custom(opPrivate, member, e.Declared(e.class.id))
}

func (e *extractor) methodCall(n *node) expr {
	object, name := e.Child(n, "object"), e.Child(n, "name")
	receiver := e.value(object)
	call, args := e.callWithArguments(n, e.method(receiver, name), 0)
	switch strings.ToLower(e.Text(name)) {
	case "bindto":
		e.bind(object, receiver, args)
	case "call":
		if len(args) > 0 {
			e.bind(object, receiver, []expr{args[0], args[0]})
		}
	}
	return call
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
	call, args := e.callWithArguments(n, callee, 0)
	switch class, name := strings.TrimPrefix(e.Text(scope), `\`), e.Text(e.Child(n, "name")); {
	case strings.EqualFold(class, "Closure") && strings.EqualFold(name, "bind") && len(args) > 0:
		e.bind(e.Find(n, "arguments").First().Last(), args[0], args[1:])
	case name == "macro" && len(args) == 2: // by a common convention, the closure becomes a method of the class
		e.bind(nil, args[1], []expr{instance, instance})
	}
	return call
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
