package csharp

// This file lowers "extension(T t) { ... }", which the grammar sees as a class: see mending.go.

import (
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// extensionBlock declares the members of a block in the static class around it.
func (x *extractor) extensionBlock(n *node) {
	defer func(outer *node) { x.extension = outer }(x.extension)
	x.extension = n
	for c := range x.Child(n, "body").Children() {
		x.member(c)
	}
}

// extend gives the owner the type parameters and the receiver of the block that it is in, as if it
// were an extension method of the older form. It reports whether there is such a block.
func (x *extractor) extend(id facts.DeclID) bool {
	receiver := x.Find(x.Find(x.extension, "parameter_list"), "parameter")
	if receiver == nil {
		return false
	}
	d := x.Decl(id)
	if d.Is(facts.Static) {
		d.Flags |= nominal.OfType
	}
	d.Flags |= facts.Static | nominal.Extension
	x.typeParameters(x.extension)
	x.Param(facts.Param{Name: x.name(x.Child(receiver, "name")), Type: x.typeOf(x.Child(receiver, "type"), facts.UsesParamType)})
	return true
}
