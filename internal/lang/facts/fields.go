package facts

// This file holds what makes a field a node, and what tells its reads from its writes.
//
// A field's node is kept apart from Decl.Symbol. So a field never holds a site, is never
// called, and never changes the ID of a method that has its name.

import (
	"strconv"
	"strings"
)

// A FieldNode is a field as the graph shows it. A Field without one only carries a type,
// as the parts of a tuple do.
type FieldNode struct {
	// Name is what the source calls it. Where an extractor knows that it lies inside
	// another field's type, Name starts with that field's, as in "Limits.Max".
	Name           string
	Visibility     Visibility
	Line, EndLine  int32
	Signature, Doc string

	// Symbol is the node's ID after the '#', and Label the same without a suffix. Finish sets them.
	Symbol, Label string
	// Repeated says that an earlier declaration has the same node, as the cases of a union may.
	Repeated bool
}

// ShowField makes a field a node, provided that it turns out to belong to one.
// Its signature must leave out any initialiser, and is treated as Describe's is.
func (b *Builder) ShowField(id DeclID, n FieldNode) {
	d := &b.decls[id]
	if n.Name == "" {
		n.Name = d.Name
	}
	n.Signature, n.Doc = b.described(d, n.Signature, n.Doc)
	n.EndLine = max(n.Line, n.EndLine)
	d.Field = &n
}

// ShowDescribed is ShowField for a declaration that has its place and its description.
// It does nothing to one that is no Field.
func (b *Builder) ShowDescribed(id DeclID) {
	if d := &b.decls[id]; d.Kind == Field {
		d.Field = &FieldNode{Name: d.Name, Visibility: d.Visibility, Line: d.Line, EndLine: d.EndLine, Signature: d.Signature, Doc: d.Doc}
	}
}

// Access says what a site does with a field, if it turns out to name one. The zero Access reads it.
type Access uint8

const (
	// Written marks a site that stores in the field without reading it.
	Written Access = 1 << iota
	// Updated marks one that does both, as x.n++ does.
	Updated
	// OnlyField marks a site that is no use of anything else, such as a literal's key.
	OnlyField

	accessCount
)

// ReferField records a site that links only to a field.
func (b *Builder) ReferField(access Access, from DeclID, target ExprID, line int) {
	b.refs = append(b.refs, Ref{Kind: UsesValue, Access: access | OnlyField, From: from, Target: target, Line: int32(line)})
}

// NextRef returns a mark for Stores.
func (b *Builder) NextRef() int { return len(b.refs) }

// Stores says that the name or member which was lowered since a mark is assigned to. A receiver
// is lowered before its member, so that is the last site. A local has none.
func (b *Builder) Stores(mark int, access Access) {
	if last := len(b.refs) - 1; last >= mark && b.refs[last].Kind == UsesValue {
		b.refs[last].Access |= access
	}
}

// assignFieldSymbols follows assignSymbols. A field whose name is taken gets "~field",
// and then its rank among the fields of that name.
func assignFieldSymbols(decls []Decl) {
	type owned struct {
		owner DeclID
		label string
	}
	var taken map[string]bool
	var shown map[owned]string
	for i := range decls {
		d := &decls[i]
		n := d.Field
		if n == nil {
			continue
		}
		owner, label := fieldOwner(decls, d)
		if owner == Root || d.Symbol != "" || n.Name == "" || n.Name == "_" {
			d.Field = nil
			continue
		}
		if taken == nil {
			taken, shown = takenNames(decls), map[owned]string{}
		}
		if n.Label = label; decls[d.Parent].Kind != Interface {
			owner = d.Parent // only the cases of a union share a field, and two unnamed classes don't
		}
		if n.Symbol, n.Repeated = shown[owned{owner, label}]; n.Repeated {
			continue
		}
		n.Symbol = label
		if taken[n.Symbol] {
			n.Symbol += "~" + Field.String()
		}
		for rank := 2; taken[n.Symbol]; rank++ {
			n.Symbol = label + "~" + Field.String() + "~" + strconv.Itoa(rank)
		}
		taken[n.Symbol], shown[owned{owner, label}] = true, n.Symbol
	}
}

func takenNames(decls []Decl) map[string]bool {
	taken := make(map[string]bool, len(decls))
	for i := range decls {
		if d := &decls[i]; d.Symbol != "" {
			taken[d.Symbol], taken[d.Label()] = true, true
		}
	}
	return taken
}

// maxFieldNesting bounds the unnamed types between a field and its owner, and so the length of its ID.
const maxFieldNesting = 16

// fieldOwner returns the node that a field belongs to, and the field's qualified name. It returns
// Root for the field of an unnamed type inside a function, which is as local as a variable.
// An unnamed class is the exception, since its methods are nodes too.
func fieldOwner(decls []Decl, field *Decl) (owner DeclID, label string) {
	label, owner = field.Field.Name, field.Parent
	for range maxFieldNesting {
		d := &decls[owner]
		isFunction := d.Kind.IsCallable() && (d.Name == "" || !d.Is(NoNode)) // an enum's variant is none
		switch {
		case d.Kind == KindFile, d.Kind == Namespace, isFunction && decls[field.Parent].Kind != Class:
			return Root, ""
		case d.Symbol != "":
			return owner, qualify(d.Label(), label)
		case d.Name != "":
			label = qualify(d.Name, label)
		}
		owner = decls[owner].Parent
	}
	return Root, ""
}

// LastName returns the field's own name, without those of the fields around it.
func (n *FieldNode) LastName(d *Decl) string {
	if strings.HasSuffix(n.Name, "."+d.Name) {
		return d.Name
	}
	return n.Name
}
