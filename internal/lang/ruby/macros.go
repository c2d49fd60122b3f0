package ruby

// This file lowers the calls with which a class's body shapes the class.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// macro reports whether it has lowered a call without a receiver.
func (e *extractor) macro(name string, n *node) bool {
	arguments, block := e.Child(n, "arguments"), e.Child(n, "block")
	if e.method != nil {
		return false
	}
	if e.class == nil {
		if name == "include" && e.isConstant(arguments.First()) {
			for module := range arguments.Children() {
				e.Declare(facts.Decl{Name: includeField, Kind: facts.Field, Type: e.constant(module, 0)})
			}
		}
		return false
	}
	first, isLiteral := e.literal(arguments.First())
	switch name {
	case "include", "prepend", "extend":
		if e.self != selfClass && !e.Decl(e.class.id).Is(concern) {
			return false // a matcher of this name, say
		}
		e.mixins(name, arguments.First())
	case "attr", "attr_reader", "attr_writer", "attr_accessor":
		e.attributes(name, n)
	case "belongs_to", "has_one", "has_many", "has_and_belongs_to_many":
		if isLiteral && !e.static {
			e.association(name, first, n)
		}
		return false
	case "scope":
		return isLiteral && e.scope(first, n)
	case "alias_method":
		original, ok := e.literal(arguments.First().Next())
		if !ok || !isLiteral {
			return false
		}
		e.alias(first, original, n)
	case "undef_method", "remove_method":
		for argument := range arguments.Children() {
			if removed, ok := e.literal(argument); ok {
				e.removeMethod(removed, n, name == "undef_method")
			}
		}
		return false
	case "define_method":
		if !isLiteral || block == nil {
			return false
		}
		e.methodBody(e.declareMethod(first, n, arguments, facts.Unknown), func() expr { return e.block(block, facts.Unknown) })
	case "class_methods":
		if block == nil || !e.Decl(e.class.id).Is(concern) {
			return false
		}
		outer := e.context
		e.enterClass(e.declareUpTo(facts.Decl{Name: "ClassMethods", Kind: facts.Trait, Parent: e.class.id}, n, n.First()))
		e.block(block, facts.Unknown)
		e.context = outer
	default:
		e.forwarders(name, n)
		e.callbacks(name, arguments)
		return e.modify(name, arguments)
	}
	return true
}

// lastToFirst is the order in which modules are mixed in, which puts the first ahead in the ancestors.
func lastToFirst(first *node) (modules []*node) {
	for ; first != nil; first = first.Next() {
		modules = append(modules, first)
	}
	slices.Reverse(modules)
	return modules
}

func mixinField(verb string) string {
	if verb == "prepend" {
		return prependField
	}
	return includeField
}

// hookField returns the field for what a module's hook mixes into the includer. What the
// hook includes there comes just before the module itself, as if it were prepended to it.
func hookField(verb string) string {
	switch verb {
	case "extend":
		return classMethodsField
	case "prepend":
		return hookPrependField
	}
	return prependField
}

func (e *extractor) mixins(verb string, first *node) {
	field, flags := mixinField(verb), staticIf(e.static || verb == "extend")
	inHook := e.self == selfEither && !e.static // in a concern's "included" block
	if inHook {
		field, flags = hookField(verb), byHook
	}
	for _, n := range lastToFirst(first) {
		module := e.constant(n, inHeader)
		if e.hide(field, module, flags); e.isConstant(n) && e.Decl(e.class.id).Name != "" && !inHook {
			e.Refer(facts.Embeds, e.class.id, module, n.Line())
		} else if e.isConstant(n) {
			e.refer(facts.UsesValue, module, n)
		}
		if verb == "extend" && strings.TrimPrefix(e.Text(n), "::") == "ActiveSupport::Concern" {
			e.Decl(e.class.id).Flags |= concern
		}
	}
}

// sentMixins notes "receiver.extend Module" and its like. Where the receiver is a
// plain object, it returns what that has become.
func (e *extractor) sentMixins(receiver *node, object expr, verb string, arguments *node) (extended expr) {
	first := arguments.First()
	if sent, ok := e.literal(first); ok && (verb == "send" || verb == "__send__" || verb == "public_send") {
		verb, first = sent, first.Next()
	}
	if receiver == nil || !isMixinVerb(verb) || e.pathOf(first) == nil {
		return facts.None
	}
	field, flags := mixinField(verb), staticIf(verb == "extend")
	switch name := e.Text(receiver); {
	case e.isIncluder(receiver):
		field, flags = hookField(verb), byHook
	case e.canPatch(receiver):
		defer func(outer context) { e.context = outer }(e.context)
		e.enterPatch(receiver)
	case verb == "extend":
		if extended = e.Intersection(e.Instance(e.constant(first, 0)), object); e.isLocal(name) {
			e.locals.Assign(name, extended)
		}
		return extended
	default:
		return facts.None
	}
	e.hideModules(field, first, flags)
	return facts.None
}

func isMixinVerb(verb string) bool { return verb == "include" || verb == "prepend" || verb == "extend" }

// isIncluder reports whether n is the parameter of the "def self.included(base)" that it is in.
func (e *extractor) isIncluder(n *node) bool {
	return n != nil && e.method != nil && e.method.includer == e.Text(n)
}

// mixinsOfIncluder notes what a hook mixes in by the body of "base.class_eval do … end".
func (e *extractor) mixinsOfIncluder(body *node) {
	for n := range body.Children() {
		if verb := e.Text(e.Child(n, "method")); isMixinVerb(verb) && e.Child(n, "receiver") == nil {
			e.hideModules(hookField(verb), e.Child(n, "arguments").First(), byHook)
		}
	}
}

func (e *extractor) hideModules(field string, first *node, flags facts.Flags) {
	for _, module := range lastToFirst(first) {
		if e.pathOf(module) != nil {
			e.hide(field, e.constant(module, inHeader), flags)
		}
	}
}

func (e *extractor) attributes(verb string, n *node) {
	outer := e.self
	if e.self = selfInstance; e.static {
		e.self = selfClass
	}
	for argument := range e.Child(n, "arguments").Children() {
		name, ok := e.literal(argument)
		if !ok {
			continue
		}
		if verb != "attr_writer" {
			reader := e.declareMacroMethod(name, n, argument, e.readField("@"+name))
			e.usedField("@"+name, 0, reader, argument)
		}
		if verb == "attr_writer" || verb == "attr_accessor" {
			writer := e.declareMacroMethod(name+"=", n, argument, facts.Unknown)
			e.usedField("@"+name, facts.Written, writer, argument)
			e.field("@" + name).values.Add(facts.Unknown)
		}
	}
	e.self = outer
}

// declareMacroMethod declares one of the methods that a call names in its arguments.
func (e *extractor) declareMacroMethod(name string, call, argument *node, result expr) facts.DeclID {
	id := e.declareMethod(name, argument, argument, result)
	e.Describe(id, e.Text(call.First())+" "+e.Text(argument), e.DocAbove(call))
	return id
}

// forwarders declares the methods of Forwardable's and Active Support's delegation.
func (e *extractor) forwarders(verb string, n *node) {
	arguments := e.Child(n, "arguments")
	first := arguments.First()
	switch verb {
	case "def_delegators":
		first = first.Next()
	case "def_delegator":
		first = arguments.Last()
	case "delegate":
		if strings.Contains(e.Text(arguments), "prefix") {
			return
		}
	default:
		return
	}
	for ; first != nil; first = first.Next() {
		if name, ok := e.literal(first); ok {
			e.declareMacroMethod(name, n, first, facts.Unknown)
		}
	}
}

// callbacks refers to the methods in "before_action :check" and its like, which is only a convention.
func (e *extractor) callbacks(verb string, arguments *node) {
	if when, _, _ := strings.Cut(verb, "_"); verb != "validate" && (when == verb || when != "before" && when != "after" && when != "around") {
		return
	}
	for argument := range e.All(arguments, "simple_symbol") {
		name, _ := e.literal(argument)
		e.refer(facts.UsesValue, e.Member(e.Union(e.Self(e.class.id), facts.Unknown), name, 0), argument)
	}
}

// modify lowers "private" and its like, and reports whether a call is one.
func (e *extractor) modify(verb string, arguments *node) bool {
	if e.class == nil || e.method != nil {
		return false
	}
	modifiers, static := facts.Decl{}, e.static
	switch verb {
	case "public":
	case "protected":
		modifiers.Visibility = facts.Protected
	case "private":
		modifiers.Visibility = facts.Private
	case "private_class_method":
		modifiers.Visibility, static = facts.Private, true
	case "module_function":
		modifiers.Flags = moduleFunction
	default:
		return false
	}
	if arguments == nil && static == e.static {
		e.class.modifiers = modifiers
	}
	for argument := range arguments.Children() {
		name, ok := e.literal(argument)
		if !ok { // as in "private def" or "private attr_reader :name"
			e.value(argument)
			if name, ok = e.literal(e.Child(argument, "arguments").First()); !ok {
				name = e.Text(e.Child(argument, "name"))
			}
		}
		if id, ok := e.class.methods[member{name, static}]; ok {
			e.Decl(id).Visibility = modifiers.Visibility
			e.Decl(id).Flags |= modifiers.Flags
		}
	}
	return true
}
