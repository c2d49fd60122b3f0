package python

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// assignment lowers "a = b = value" or "a: T = value", and returns the value.
func (e *extractor) assignment(n *node) expr {
	left, annotation, right := n.Child(fLeft), n.Child(fType), n.Child(fRight)
	if left.Kind() == kIdentifier && e.specialAssignment(n, left, annotation, right) {
		return facts.Unknown
	}
	owner := e.variableOf(left)
	restore := e.scope.decl
	if owner != nil && owner.scope == e.module && e.scope == e.module {
		// What a module's variable uses is its own doing; calls climb on to the file.
		e.scope.decl = e.data(owner, n, 0)
		e.describeVariable(owner, n)
	}
	typ, value := facts.None, facts.None
	if annotation != nil {
		typ = e.annotation(annotation, facts.UsesType)
	} else if comment := e.typeComment(n); comment != "" {
		typ = e.typeOf(comment, n.EndLine(), facts.UsesType)
	}
	switch {
	case right.Kind() == kAssignment:
		value = e.assignment(right)
	case right != nil:
		value = e.configured(e.text(left), right, e.expression(right))
	}
	e.scope.decl = restore

	if owner != nil && typ != facts.None && owner.typ == facts.None {
		owner.typ = e.Value(typ)
	}
	if container := e.emptyContainer(right); container != "" && owner != nil && owner.typ == facts.None {
		value = e.growing(owner, container)
	}
	if typ != facts.None && (right != nil || left.Kind() == kAttribute || e.scope.hasMembers()) {
		e.assignDeclared(left, typ, n)
	} else if right != nil {
		e.assign(left, value, n)
	}
	e.describeField(owner, n)
	return max(value, facts.Unknown)
}

// assignDeclared binds the target of an annotated assignment, which has the declared type.
func (e *extractor) assignDeclared(target *node, typ expr, statement *node) {
	if target.Kind() != kIdentifier {
		e.assign(target, typ, statement)
		return
	}
	v := e.scope.variable(e.text(target))
	declared := v.typ
	v.typ = facts.None
	e.assignName(target, typ, statement)
	v.typ = declared
}

// typeComment returns the T of a "# type: T" that ends a statement's line.
func (e *extractor) typeComment(n *node) string {
	rest, ok := strings.CutPrefix(strings.TrimLeft(e.tree.Source[n.End():], " "), "# type:")
	if !ok {
		return ""
	}
	rest, _, _ = strings.Cut(rest, "\n")
	if rest = strings.TrimSpace(rest); strings.HasPrefix(rest, "ignore") {
		return ""
	}
	return rest
}

func (e *extractor) describeVariable(v *variable, statement *node) {
	d := e.Decl(v.data)
	if d.Signature != "" {
		return
	}
	d.Flags &^= facts.NoNode
	if isSpecial(v.name) && v.name != "__version__" {
		d.Flags |= facts.NoNode // __all__ and its like speak to the interpreter
	}
	d.Line, d.EndLine = int32(statement.Line()), int32(statement.EndLine())
	end := statement.Child(fLeft).End()
	if annotation := statement.Child(fType); annotation != nil {
		end = annotation.End()
		if strings.Contains(e.text(annotation), "Final") {
			d.Kind = facts.Constant
		}
	}
	e.Describe(v.data, e.tree.Source[statement.Start():end], "")
}

// variableOf returns the variable that assigning to a name or to self.name changes, or nil.
func (e *extractor) variableOf(target *node) *variable {
	switch target.Kind() {
	case kIdentifier:
		v := e.scope.variable(e.text(target))
		if v.outer != nil {
			return v.outer
		}
		return v
	case kAttribute:
		if class := e.receiverClass(target.First()); class != nil {
			return class.variable(e.text(target.Last()))
		}
	}
	return nil
}

// receiverClass returns the class of which n is the self or cls, or nil.
func (e *extractor) receiverClass(n *node) *scope {
	if n.Kind() != kIdentifier {
		return nil
	}
	if v := e.find(e.text(n)); v != nil {
		return v.receiverOf
	}
	return nil
}

// assign binds a target. Its statement is nil for a loop's or a clause's target, which is no node.
func (e *extractor) assign(target *node, value expr, statement *node) {
	switch target.Kind() {
	case kIdentifier:
		e.assignName(target, value, statement)
	case kAttribute:
		member := e.usedAttribute(target, facts.Written)
		e.forget(e.text(target))
		if v := e.variableOf(target); v != nil && (v.data != facts.Root || len(v.all) == 0) {
			e.data(v, target, onInstance)
			v.values.add(value)
		} else if v == nil && statement.Child(fRight).Kind() == kCall {
			// No class records another object's attribute, so it is known only from here on.
			if path := e.narrowable(target); path != nil {
				e.set(path, binding{value: e.Custom(opAssigned, member, value)})
			}
		}
	case kSubscript:
		e.changedItem(target, "__setitem__")
		e.forget(e.text(target))
		e.store(target.First(), value)
	case kParenthesized:
		e.assign(target.First(), value, statement)
	case kTuple, kList:
		e.implicit(target, value, "__iter__")
		item, index := e.element(value, false), 0
		for c := range target.Children() {
			switch {
			case c.Kind() == kListSplat:
				e.assign(c.First(), e.builtin("list", item), statement)
				index = -1
			case index < 0 || value == facts.Unknown:
				e.assign(c, item, statement)
			default:
				e.assign(c, e.Custom(opItem, e.Pick(value, index, item)), statement)
				index++
			}
		}
	default:
		e.expression(target)
	}
}

func (e *extractor) assignName(target *node, value expr, statement *node) {
	name := e.text(target)
	v := e.variableOf(target)
	if v == nil {
		return
	}
	e.forget(name)
	if v.scope.isEnum && !strings.HasPrefix(name, "_") {
		value = e.Instance(e.Declared(v.scope.decl))
	}
	var decls []facts.DeclID
	if v.scope.hasMembers() {
		decls = []facts.DeclID{e.data(v, target, facts.NoNode)}
		if d := e.Decl(v.data); statement != nil && v.scope == e.module && name != "_" && !isSpecial(name) {
			d.Flags &^= facts.NoNode
		}
		if v.scope.kind == classScope && (statement.Child(fType) != nil || statement.Child(fRight).Kind() == kCall) {
			e.Decl(v.data).Flags |= mayDescribe
		}
	}
	if value != facts.Unknown && value != e.nothing {
		value = e.Value(value)
	}
	v.values.add(value)
	if v.scope.frame != e.scope.frame {
		return
	}
	if v.typ != facts.None {
		value = e.Custom(opAssigned, value, v.typ)
	}
	e.set(v, binding{value: value, decls: decls})
}

func (e *extractor) augmentedAssignment(n *node) {
	left, right := n.Child(fLeft), n.Child(fRight)
	if e.scope == e.module && e.text(left) == "__all__" {
		e.export(right)
	}
	// The target nearly always keeps its type, so its binding stays.
	var target expr
	if left.Kind() == kAttribute {
		target = e.usedAttribute(left, facts.Updated)
	} else {
		target = e.expression(left)
	}
	value := e.expression(right)
	e.implicit(left, target, "__i"+operatorName(strings.TrimSuffix(e.between(left, right), "="))+"__", value)
	if left.Kind() == kSubscript {
		e.implicit(left, e.named(left.First()), "__setitem__")
	}
	if right.Kind() == kList || right.Kind() == kListComprehension {
		e.store(left, e.element(value, false))
	}
}

// emptyContainer returns the class of an empty list, dict or set, or "".
func (e *extractor) emptyContainer(n *node) string {
	switch {
	case n.Kind() == kList && n.First() == nil:
		return "list"
	case n.Kind() == kDict && n.First() == nil:
		return "dict"
	case n.Kind() == kCall && n.Child(fArguments).First() == nil:
		switch class := e.spelling(n.First()); class {
		case "list", "dict", "set", "deque":
			return class
		case "OrderedDict":
			if v := e.find(class); v == nil || v.imported != "" {
				return "dict"
			}
		}
	}
	return ""
}

// growing is a container that starts empty, and holds whatever the file stores in v.
func (e *extractor) growing(v *variable, class string) expr {
	if class == "dict" {
		return e.builtin(class, facts.Unknown, e.contentsOf(v).item)
	}
	return e.builtin(class, e.contentsOf(v).item)
}

func (e *extractor) contentsOf(v *variable) *contents {
	if v.contents == nil {
		v.contents = &contents{item: e.Reserve()}
		e.variables = append(e.variables, v)
	}
	return v.contents
}

// store notes that an item is put into a container.
func (e *extractor) store(container *node, item expr) {
	var v *variable
	if container.Kind() == kIdentifier {
		v = e.find(e.text(container))
	} else {
		v = e.variableOf(container)
	}
	if v != nil && item != facts.Unknown {
		e.contentsOf(v).items.add(item)
	}
}

// specialAssignment lowers the assignments that declare something other than a variable.
func (e *extractor) specialAssignment(n, left, annotation, right *node) bool {
	name := e.text(left)
	if right.Kind() == kCall && e.typeVariable(name, right) {
		return true
	}
	if !e.scope.hasMembers() {
		return false
	}
	if name == "__all__" && e.scope == e.module {
		e.exports.declared = true
		e.export(right)
		return false
	}
	if e.isTypeAlias(annotation, right) {
		e.typeAlias(n, name, right, nil)
		return true
	}
	switch right.Kind() {
	case kLambda:
		e.function(right, name, nil)
		return true
	case kIdentifier, kAssignment:
		// "__radd__ = __add__" gives a method a second name, and "a = b = f" two more.
		original := right
		for original.Kind() == kAssignment {
			original = original.Child(fRight)
		}
		if v := e.scope.names[e.text(original)]; e.scope.kind == classScope && v != nil && v.named && v.value != facts.None {
			e.statement(right)
			e.declare(facts.Decl{Name: name, Kind: facts.Alias, Type: e.named(original)})
			return true
		}
	case kCall:
		// "f = wrap(f)" is a decorator written out.
		v := e.scope.names[name]
		if v != nil && v.named && v.imported == "" && v.data == facts.Root && e.text(right.Child(fArguments).First()) == name {
			e.expression(right)
			for _, id := range v.decls {
				e.Decl(id).Flags |= decoratorFlags(e.spelling(right.First()))
			}
			return true
		}
	}
	return false
}
