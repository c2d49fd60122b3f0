package ruby

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// site records a call. Arguments are left out, as no result depends on them.
func (e *extractor) site(callee expr, n *node) expr {
	call := e.Call(callee, 0)
	e.refer(facts.Calls, call, n)
	return call
}

func (e *extractor) send(receiver expr, name string, n *node) expr {
	return e.site(e.Member(receiver, name, 0), n)
}

func (e *extractor) sendToSelf(name string, n *node) expr { return e.site(e.ownMethod(name), n) }

func (e *extractor) ownMethod(name string) expr {
	switch {
	case e.class == nil || e.self == selfUnknown:
		return e.Name(name, 0)
	case e.self == selfEither:
		return e.Member(e.Self(e.class.id), name, unqualified|eitherSide)
	}
	return e.Member(e.selfValue(), name, unqualified)
}

func (e *extractor) super(n *node) expr {
	if e.method == nil {
		return e.site(facts.Unknown, n)
	}
	return e.site(e.Member(e.selfValue(), e.method.name, pastOwn), n)
}

func (e *extractor) call(n *node) expr {
	receiver, selector := e.Child(n, "receiver"), e.Child(n, "method")
	name, arguments := e.Text(selector), e.Child(n, "arguments")
	if selector == nil {
		name, selector = "call", n // as in handler.(x)
	}
	if e.makesClass(n) {
		return e.madeClass(n, facts.Decl{Parent: e.owner}, n)
	}
	if receiver == nil && (e.require(name, arguments) || e.macro(name, n)) {
		return facts.Unknown
	}

	object := facts.None
	if name == "new" {
		object = e.constant(receiver, 0) // the call itself links to the class
	} else if receiver != nil {
		object = e.value(receiver)
	}
	methodNamed := func(name string) expr {
		if receiver == nil || e.Kind(receiver) == "self" && e.class != nil {
			return e.ownMethod(name)
		}
		return e.Member(object, name, 0)
	}
	e.values(arguments)
	extended := e.sentMixins(receiver, object, name, arguments)

	var result expr
	switch sent, isLiteral := e.literal(arguments.First()); {
	case e.Kind(selector) == "super":
		result = e.super(selector)
	case isLiteral && (name == "__send__" || name == "public_send" || name == "send" && e.Kind(arguments.First()) != "string"):
		result = e.site(methodNamed(sent), selector)
	default:
		if isLiteral && name == "method" {
			e.refer(facts.UsesValue, methodNamed(sent), selector)
		}
		result = e.site(methodNamed(name), selector)
	}
	if name == "find_each" { // which a class has too, and whose result has the block's items
		object = result
	}
	if e.callBlock(e.Child(n, "block"), name, receiver, max(object, facts.Unknown)); extended != facts.None {
		return extended
	}
	return e.resultOf(name, object, result, arguments)
}

// resultOf knows the results that a method's declaration can't express.
func (e *extractor) resultOf(name string, object, declared expr, arguments *node) expr {
	switch {
	case object == facts.None && (name == "raise" || name == "fail"):
		e.left = true
		return e.nothing
	case object == facts.None || arguments.First() != nil:
	case name == "class" && object != facts.Unknown:
		return e.Custom(opClassOf, object)
	case name == "first", name == "last", name == "find", name == "detect", name == "pop", name == "shift":
		return e.element(object, declared)
	}
	return declared
}

// callBlock lowers a block, with what the method that it is given to is known to do with it.
func (e *extractor) callBlock(block *node, name string, receiver *node, object expr) {
	if block == nil {
		return
	}
	reopens := name == "class_eval" || name == "class_exec" || name == "module_eval" || name == "module_exec"
	if reopens && e.isIncluder(receiver) {
		e.mixinsOfIncluder(e.Child(block, "body"))
	}
	if reopens && e.canPatch(receiver) {
		outer := e.context
		e.enterPatch(receiver)
		e.block(block, facts.Unknown)
		e.context = outer
		return
	}
	if name == "lambda" {
		defer e.keepReturns()()
	}
	switch name {
	case "tap", "then", "yield_self":
		e.block(block, object)
	case "each", "find_each", "reverse_each", "map", "flat_map", "filter_map", "select", "reject", "find", "detect", "any?", "all?", "none?",
		"sort_by", "group_by", "sum", "count", "each_with_index", "each_with_object", "each_pair", "each_key", "each_value", "times":
		e.block(block, e.element(object, facts.Unknown))
	case "instance_eval", "instance_exec", "class_eval", "class_exec", "module_eval", "module_exec", "define_method", "define_singleton_method":
		outer := e.context
		if e.self = selfUnknown; outer.self == selfClass && strings.HasPrefix(name, "define_") {
			e.self = selfEither
		}
		e.foreignBlock(block)
		e.context = outer
	default:
		defer e.handOver()()
		e.foreignBlock(block)
	}
}

// handOver enters a block that someone else runs. Those of a class's body, such as
// callbacks and tests, are often run on an instance.
func (e *extractor) handOver() (leave func()) {
	outer := e.self
	if e.method == nil && e.self == selfClass {
		e.self = selfEither
	}
	return func() { e.self = outer }
}

// keepReturns enters a lambda, whose "return" doesn't leave the method.
func (e *extractor) keepReturns() (leave func()) {
	if e.method == nil {
		return func() {}
	}
	returned := e.method.returned
	return func() { e.method.returned = returned }
}

// foreignBlock gives a class of its own to a block that defines methods outside any
// class's body, as a group of specs does.
func (e *extractor) foreignBlock(block *node) {
	body := e.Child(block, "body")
	if e.class != nil && e.method == nil && e.Decl(e.class.id).Name != "" || !e.definesMethods(body) {
		e.block(block, facts.Unknown)
		return
	}
	outer := e.context
	e.enterClass(e.Declare(facts.Decl{Kind: facts.Class, Parent: e.owner}))
	e.hide(superclassField, facts.Unknown, 0)
	if outer.class != nil && outer.method == nil {
		e.hide(includeField, e.Declared(outer.class.id), 0)
	}
	e.block(block, facts.Unknown)
	e.context = outer
}

func (e *extractor) definesMethods(body *node) bool {
	for n := range body.Children() {
		if kind := e.Kind(n); kind == "method" || kind == "singleton_method" || kind == "call" && e.Text(n.First()) == "include" {
			return true
		}
	}
	return false
}

// block returns the block's value.
func (e *extractor) block(n *node, argument expr) (value expr) {
	e.inBlock(func() {
		list := e.Child(n, "parameters")
		if list == nil {
			e.shadow("_1", argument)
			e.shadow("_2", facts.Unknown)
			e.shadow("it", argument)
		}
		e.parameters(list, argument)
		value = e.value(e.Child(n, "body"))
	})
	return value
}

// require reports whether a call loads a file that can be named.
func (e *extractor) require(name string, arguments *node) bool {
	argument, kind := arguments.First(), facts.Imports
	switch name {
	case "autoload":
		argument, kind = argument.Next(), facts.ImportsDynamically
	case "require", "require_relative", "require_dependency", "load":
		if e.method != nil {
			kind = facts.ImportsInFunction
		}
	default:
		return false
	}
	file, ok := e.fileOf(argument)
	if !ok || strings.HasPrefix(file, "/") {
		return false
	}
	var mode facts.Mode
	if name == "require_relative" || strings.HasPrefix(file, "./") || strings.HasPrefix(file, "../") {
		mode = fromFile
		if _, isLiteral := e.literal(argument); isLiteral && name != "require_relative" {
			mode = fromWorkingFolder
		}
	}
	module := e.Module(path.Clean(file), mode)
	e.Declare(facts.Decl{Name: requireField, Kind: facts.Field, Type: module})
	e.refer(kind, module, argument)
	return true
}

// fileOf returns a constant path. One that starts from the file's folder starts with a dot.
func (e *extractor) fileOf(n *node) (file string, ok bool) {
	text := e.Text(n)
	switch {
	case text == "__dir__":
		return "./", true
	case text == "__FILE__":
		return "./file", true
	case strings.HasPrefix(text, `"#{__dir__}`) && n.First().Next() == nil:
		return "./" + strings.TrimSuffix(text[len(`"#{__dir__}`):], `"`), true
	case e.Kind(n) != "call" || e.Text(e.Child(n, "receiver")) != "File":
		return e.literal(n)
	}
	var parts []string
	for argument := range e.Child(n, "arguments").Children() {
		if file, ok = e.fileOf(argument); !ok {
			return "", false
		}
		parts = append(parts, file)
	}
	switch name := e.Text(e.Child(n, "method")); {
	case name == "join" && ok:
		return strings.Join(parts, "/"), true
	case name == "dirname" && len(parts) == 1:
		return file + "/..", true
	case name == "expand_path" && len(parts) == 2:
		return file + "/" + parts[0], true
	}
	return file, len(parts) == 1 && e.Text(e.Child(n, "method")) == "expand_path"
}
