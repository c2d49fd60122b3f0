package php

// This file makes properties nodes, and records the sites that read and write them.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// showProperty makes a node of a property, or of a promoted parameter. Its declaration
// may list several, of which this is the one that has the name.
func (e *extractor) showProperty(id facts.DeclID, declaration, name *node) {
	e.decorate(id, declaration)
	var words []string
	for c := range declaration.Children() {
		if strings.HasSuffix(e.Kind(c), "_modifier") || e.Role(c) == "type" {
			words = append(words, e.Text(c))
		}
	}
	shown := facts.FieldNode{
		Name: strings.TrimPrefix(e.Decl(id).Name, "$"), Line: int32(name.Line()), EndLine: int32(declaration.EndLine()),
		Signature: strings.Join(append(words, e.Text(name)), " "), Doc: e.DocAbove(declaration),
	}
	switch strings.ToLower(e.Text(e.Find(declaration, "visibility_modifier"))) {
	case "private":
		shown.Visibility = facts.Private
	case "protected":
		shown.Visibility = facts.Protected
	}
	e.ShowField(id, shown)
}

// usedProperty lowers $x->name or Type::$name, and records it as a site.
func (e *extractor) usedProperty(n *node) expr {
	value, name := e.property(n), e.Child(n, "name")
	member := value
	if e.isSimpleProperty(n) && e.locals.Get(e.Text(n)) != facts.None { // a test has narrowed it
		member = e.member(e.value(n.First()), "$"+e.Text(name), 0)
	}
	if e.namesProperty(n) {
		e.ReferField(0, e.owner, member, name.Line())
	}
	return value
}

// namesProperty is false for $x->$name, where only run time knows which.
func (e *extractor) namesProperty(n *node) bool {
	switch e.Kind(n) {
	case "member_access_expression", "nullsafe_member_access_expression":
		return e.Kind(e.Child(n, "name")) == "name"
	}
	return e.Kind(n) == "scoped_property_access_expression"
}

// stored lowers what is assigned to.
func (e *extractor) stored(target *node, access facts.Access) expr {
	mark := e.NextRef()
	value := e.value(target)
	if e.namesProperty(target) {
		e.Stores(mark, access)
	}
	return value
}
