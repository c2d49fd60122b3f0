package rust

// This file makes fields nodes, and records the sites that read and write them.

import "github.com/compass-graph/compass/internal/lang/facts"

// showField makes a node of a struct's or a variant's field.
func (l *lowerer) showField(id facts.DeclID, n *node, attrs *attributes) {
	l.decorate(id, attrs)
	shown := facts.FieldNode{
		Visibility: l.Decl(id).Visibility, Line: int32(l.line(n)), EndLine: int32(n.EndLine() + l.macros.linesAbove),
		Signature: l.Text(n), Doc: l.DocAbove(n),
	}
	if parent := l.Decl(l.Decl(id).Parent); parent.Is(isVariant) {
		shown.Visibility = l.Decl(parent.Parent).Visibility
	}
	if shown.Doc == "" && attrs.first != nil {
		shown.Doc = l.DocAbove(attrs.first)
	}
	l.ShowField(id, shown)
}

// usedField is field for one whose name is written at a node.
func (l *lowerer) usedField(access facts.Access, value facts.ExprID, name *node, of facts.ExprID) facts.ExprID {
	field := l.field(value, l.name(name), of)
	if l.muted == 0 && l.macros.sites == nil {
		l.ReferField(access, l.owner, field, l.line(name))
	}
	return field
}

// stored lowers what is assigned to. In x.items[i] = v and *x.p = v, the field is only read.
func (l *lowerer) stored(target *node, access facts.Access) facts.ExprID {
	mark := l.NextRef()
	value := l.expr(target, facts.None)
	if l.Kind(target) == "field_expression" {
		l.Stores(mark, access)
	}
	return value
}
