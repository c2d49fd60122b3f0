package ruby

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (e *extractor) definition(n *node) {
	switch e.Kind(n) {
	case "class", "module":
		e.classStatement(n)
	case "singleton_class":
		outer, locals := e.context, e.variables
		e.enterSingleton(e.Child(n, "value"))
		if e.class.singletonConstants == nil {
			e.class.singletonConstants = map[string]expr{}
		}
		own := *e.class
		own.modifiers = facts.Decl{}
		e.class, e.self, e.method, e.variables = &own, selfClass, nil, newVariables(e.Builder)
		e.reserveSingletonConstants(e.Child(n, "body"))
		e.classBody(n)
		e.context, e.variables = outer, locals
	case "method", "singleton_method":
		e.methodStatement(n)
	case "alias":
		e.alias(strings.TrimPrefix(e.Text(e.Child(n, "name")), ":"), strings.TrimPrefix(e.Text(e.Child(n, "alias")), ":"), n)
	case "undef":
		for name := range n.Children() {
			e.removeMethod(strings.TrimPrefix(e.Text(name), ":"), n, true)
		}
	}
}

// removeMethod lowers a statement that takes a method from a class. To undefine it also hides an inherited one.
func (e *extractor) removeMethod(name string, statement *node, undefines bool) {
	if e.class == nil || e.method != nil {
		return
	}
	key, isSure := member{name, e.static}, statement == e.class.statement
	earlier, ok := e.class.methods[key]
	if ok && isSure {
		e.Decl(earlier).Flags |= replaced
	}
	if undefines {
		d := facts.Decl{Name: name, Kind: facts.Method, Parent: e.class.id, Value: facts.Unknown, Flags: facts.NoNode | staticIf(e.static)}
		if isSure {
			d.Flags |= undefined
		}
		e.class.methods[key] = e.Declare(d)
	}
}

// reserveSingletonConstants lets the methods of "class << self" see its constants, wherever those stand in it.
func (e *extractor) reserveSingletonConstants(body *node) {
	e.singletonConstants = e.class.singletonConstants
	for n := range body.Children() {
		if kind := e.Kind(n); (kind == "assignment" || kind == "class" || kind == "module") && e.Kind(n.First()) == "constant" {
			e.singletonConstants[e.Text(n.First())] = e.Reserve()
		}
	}
}

// maxPath bounds the names in a constant's path.
const maxPath = 32

// pathOf returns the names in a constant's path, of which the first is empty if it
// starts with "::". It is nil where n is anything else.
func (e *extractor) pathOf(n *node) (names []string) {
	for ; e.Kind(n) == "scope_resolution" && len(names) < maxPath; n = e.Child(n, "scope") {
		names = append(names, e.Text(e.Child(n, "name")))
	}
	if n != nil && e.Kind(n) != "constant" || n == nil && len(names) == 0 {
		return nil
	}
	names = append(names, e.Text(n))
	slices.Reverse(names)
	return names
}

// named starts the declaration of a constant. Its Receiver holds any qualifiers,
// and it has no name where they are computed.
func (e *extractor) named(n *node) facts.Decl {
	d, names := facts.Decl{Parent: e.lexical}, e.pathOf(n)
	if len(names) > 0 {
		if names[0] == "" && len(names) > 1 {
			d.Flags, names = rooted, names[1:]
		}
		d.Name, d.Receiver = names[len(names)-1], strings.Join(names[:len(names)-1], ".")
	}
	if _, ok := e.singletonConstants[e.Text(n)]; ok {
		d.Flags |= ofSingleton
	}
	return d
}

func (e *extractor) enterClass(id facts.DeclID) {
	e.class = &class{id: id, methods: map[member]facts.DeclID{}, fields: map[member]*field{}}
	e.owner, e.static, e.self, e.method = id, false, selfClass, nil
}

// enterSingleton makes "def" define methods of one object.
func (e *extractor) enterSingleton(object *node) {
	isOwn := e.class != nil && (e.Kind(object) == "self" && e.self != selfInstance || e.Text(object) == e.Decl(e.class.id).Name)
	if !isOwn {
		value := e.value(object)
		e.enterPatch(object)
		if name := e.Text(object); e.isLocal(name) {
			e.locals.Assign(name, e.Intersection(e.Declared(e.class.id), value))
		}
	}
	e.static = true
}

// canPatch leaves out what a method does to a class, as nothing says that it is called.
func (e *extractor) canPatch(target *node) bool { return e.method == nil && e.pathOf(target) != nil }

// enterPatch enters a body that adds to an object from outside. Unless that is a
// class of the tree, the body is a class of its own.
func (e *extractor) enterPatch(target *node) {
	reopens := e.canPatch(target)
	e.enterClass(e.Declare(facts.Decl{Kind: facts.Class, Parent: e.owner}))
	if e.hide(superclassField, facts.Unknown, 0); reopens {
		e.hide(reopensField, e.constant(target, inHeader), 0)
	}
}

func (e *extractor) hide(name string, module expr, flags facts.Flags) {
	e.Declare(facts.Decl{Name: name, Kind: facts.Field, Parent: e.class.id, Type: module, Flags: flags})
}

func (e *extractor) classStatement(n *node) {
	name, superclass := e.Child(n, "name"), e.Child(n, "superclass").First()
	d, outer, locals := e.named(name), e.context, e.variables
	if d.Kind = facts.Class; e.Kind(n) == "module" {
		d.Kind = facts.Trait
	}
	if len(e.path) < maxFullName {
		e.path += "." + d.MemberName()
	}
	if e.defined[e.path] {
		d.Flags |= facts.Continued
	}
	e.defined[e.path] = true
	header := name
	if superclass != nil {
		header = superclass
	}
	e.enterClass(e.declareUpTo(d, n, header))
	e.inherit(superclass)
	e.lexical, e.variables, e.singletonConstants = e.class.id, newVariables(e.Builder), nil
	e.classBody(n)
	e.context, e.variables = outer, locals
}

func (e *extractor) classBody(n *node) {
	e.class.body = e.Child(n, "body")
	e.value(e.class.body)
}

// maxFullName keeps the cost of nesting in step with the text.
const maxFullName = 1024

// declareUpTo declares n, with a signature that ends with last.
func (e *extractor) declareUpTo(d facts.Decl, n, last *node) facts.DeclID {
	d.Line, d.EndLine = int32(n.Line()), int32(n.EndLine())
	id := e.Declare(d)
	if d.Is(ofSingleton) {
		e.Bind(e.singletonConstants[d.Name], e.Declared(id))
	}
	e.Describe(id, e.Tree.Source[n.Start():max(n.Start(), last.End())], e.DocAbove(n))
	return id
}

func (e *extractor) inherit(superclass *node) {
	var base expr
	switch {
	case superclass == nil:
		return
	case e.makesRecord(superclass):
		e.recordMembers(superclass)
		return
	case e.lexical != facts.Root && e.Text(superclass) == e.Decl(e.class.id).Name: // which is not defined yet
		base = e.constantIn(e.Decl(e.lexical).Parent, e.Text(superclass), inHeader)
	default:
		base = e.constant(superclass, inHeader)
	}
	if e.hide(superclassField, base, 0); e.isConstant(superclass) && e.Decl(e.class.id).Name != "" {
		e.refer(facts.Extends, base, superclass)
	} else if e.isConstant(superclass) {
		e.refer(facts.UsesValue, base, superclass)
	}
}

func (e *extractor) defineConstant(n, name, value *node) expr {
	d := e.named(name)
	if e.makesClass(value) {
		return e.madeClass(value, d, n)
	}
	outer := e.owner
	d.Kind = facts.Constant
	e.owner = e.declareUpTo(d, n, name)
	held := e.value(value)
	e.Decl(e.owner).Value, e.owner = held, outer
	return held
}

func (e *extractor) calls(n *node, class, method string) bool {
	return e.Kind(n) == "call" && strings.TrimPrefix(e.Text(e.Child(n, "receiver")), "::") == class && e.Text(e.Child(n, "method")) == method
}

func (e *extractor) makesRecord(n *node) bool {
	return e.calls(n, "Struct", "new") || e.calls(n, "Data", "define")
}

func (e *extractor) makesClass(n *node) bool {
	return e.makesRecord(n) || e.calls(n, "Class", "new") || e.calls(n, "Module", "new")
}

// madeClass lowers a call that makes a class, which d may name.
func (e *extractor) madeClass(call *node, d facts.Decl, statement *node) expr {
	if d.Kind = facts.Class; e.calls(call, "Module", "new") {
		d.Kind = facts.Trait
	}
	outer := e.context
	id := e.declareUpTo(d, statement, e.Child(call, "method"))
	if e.enterClass(id); e.makesRecord(call) {
		e.recordMembers(call)
	} else {
		made := e.context
		e.context = outer // the superclass may be a local, or a method's result
		superclass := e.Child(call, "arguments").First()
		if superclass != nil && !e.isConstant(superclass) {
			base := e.value(superclass)
			e.context, superclass = made, nil
			e.hide(superclassField, base, 0)
		}
		e.context = made
		e.inherit(superclass)
	}
	e.class.body = e.Child(e.Child(call, "block"), "body")
	e.block(e.Child(call, "block"), facts.Unknown)
	e.context = outer
	return e.Declared(id)
}

func (e *extractor) recordMembers(call *node) {
	e.hide(superclassField, e.Builtin("Struct", 0), 0)
	for argument := range e.All(e.Child(call, "arguments"), "simple_symbol") {
		name, _ := e.literal(argument)
		if e.declareMethod(name, argument, argument, facts.Unknown); e.calls(call, "Struct", "new") {
			e.declareMethod(name+"=", argument, argument, facts.Unknown)
		}
	}
}

// declareMethod declares a method where "def" would, or a function at the top level.
func (e *extractor) declareMethod(name string, n, last *node, result expr) facts.DeclID {
	if e.class == nil {
		return e.declareUpTo(facts.Decl{Name: name, Kind: facts.Function, Value: result}, n, last)
	}
	d := facts.Decl{Name: name, Kind: facts.Method, Parent: e.class.id, Value: result, Flags: staticIf(e.static)}
	if e.Kind(n) != "singleton_method" {
		d.Visibility, d.Flags = e.class.modifiers.Visibility, d.Flags|e.class.modifiers.Flags
	}
	if name == "initialize" {
		d.Visibility = facts.Private
	}
	if earlier, ok := e.class.methods[member{name, e.static}]; ok && n == e.class.statement && !e.Decl(earlier).Is(moduleFunction) {
		e.Decl(earlier).Flags |= replaced
	}
	id := e.declareUpTo(d, n, last)
	e.class.methods[member{name, e.static}] = id
	return id
}

func (e *extractor) methodStatement(n *node) {
	outer, locals := e.context, e.variables
	if object := e.Child(n, "object"); object != nil {
		e.enterSingleton(object)
	}
	name, list := e.Child(n, "name"), e.Child(n, "parameters")
	last := name
	if list != nil {
		last = list
	}
	e.methodBody(e.declareMethod(e.Text(name), n, last, facts.Unknown), func() expr {
		e.variables = newVariables(e.Builder)
		if e.self == selfClass && (e.method.name == "included" || e.method.name == "prepended") {
			e.method.includer = e.Text(list.First())
		}
		e.parameters(list, facts.Unknown)
		return e.value(e.Child(n, "body"))
	})
	e.context, e.variables = outer, locals
}

func (e *extractor) methodBody(id facts.DeclID, lower func() expr) {
	outer := e.context
	if e.owner, e.self, e.method = id, selfInstance, (&method{name: e.Decl(id).Name}); e.static {
		e.self, e.static = selfClass, false
	}
	last := lower()
	e.method.returned.Add(last)
	result := e.method.returned.Union(e.Builder)
	e.Decl(id).Value, e.context = result, outer
}

// alias declares a method that refers to the one it copies: an earlier one of this body, or else an inherited one.
func (e *extractor) alias(name, original string, n *node) {
	if e.class == nil || strings.HasPrefix(name, "$") {
		return
	}
	earlier, ok := e.class.methods[member{original, e.static}]
	e.methodBody(e.declareMethod(name, n, n, facts.Unknown), func() expr {
		copied := e.Declared(earlier)
		if !ok {
			copied = e.Member(e.selfValue(), original, pastOwn)
		}
		e.refer(facts.UsesValue, copied, n)
		return e.Call(copied, 0)
	})
}
