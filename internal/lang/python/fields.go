package python

// This file makes a class's attributes nodes, and records the sites that read and write them.

import "github.com/compass-graph/compass/internal/lang/facts"

// showField makes a node of an attribute, at the target of its first assignment.
func (e *extractor) showField(v *variable, at *node) {
	if v.scope.kind == classScope && !isSpecial(v.name) { // __slots__ and its like speak to the interpreter
		e.ShowField(v.data, facts.FieldNode{Visibility: visibility(v.name), Line: int32(at.Line()), Signature: v.name})
	}
}

// describeField lets the statement that declares an attribute describe its node.
func (e *extractor) describeField(v *variable, statement *node) {
	if v == nil || v.data == facts.Root {
		return
	}
	shown := e.Decl(v.data).Field
	if shown == nil || int(shown.Line) != statement.Line() {
		return
	}
	described := *shown
	described.EndLine = int32(statement.EndLine())
	if annotation := statement.Child(fType); annotation != nil {
		described.Signature = v.name + ": " + e.text(annotation)
	}
	e.ShowField(v.data, described)
}

// usedAttribute lowers x.name. Where x is unknown, the site still keeps the name.
func (e *extractor) usedAttribute(n *node, access facts.Access) expr {
	value, name := e.attribute(n), n.Last()
	if value == facts.Unknown {
		e.ReferField(access, e.scope.decl, e.Member(facts.Unknown, e.text(name), 0), name.Line())
		return value
	}
	mark := e.NextRef()
	e.refer(facts.UsesValue, value, name.Line())
	e.Stores(mark, access)
	return value
}

// namedFields records the fields that a call's keyword arguments may set.
func (e *extractor) namedFields(function, first *node, callee expr, args []expr) {
	holder, mode := callee, facts.AsArgument
	switch name := e.spelling(function); {
	case (name == "replace" || name == "evolve") && len(args) > 0 && first.Kind() != kKeywordArgument && e.isImported(function):
		holder, mode = args[0], 0
	case name == "_replace" && function.Kind() == kAttribute && function.First().Kind() == kIdentifier:
		holder, _ = e.read(e.text(function.First()))
		mode = 0
	}
	for c := first; c != nil; c = c.Next() {
		if c.Kind() == kKeywordArgument {
			e.ReferField(facts.Written, e.scope.decl, e.Member(holder, e.text(c.First()), mode), c.Line())
		}
	}
}

// isImported reports whether a callee is an imported name, or a member of a module that copies records.
func (e *extractor) isImported(function *node) bool {
	if function.Kind() == kIdentifier {
		v := e.find(e.text(function))
		return v != nil && v.imported != ""
	}
	module := e.spelling(function.First())
	return module == "dataclasses" || module == "attr" || module == "attrs" || module == "copy"
}
