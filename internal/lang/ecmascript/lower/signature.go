package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// parameters binds a function's parameters, and reports whether any takes its type from wanted.
func (l *lowerer) parameters(id declID, n *node, tags tags, wanted exprID) (isContextual bool) {
	list := n.Child(js.FieldParameters)
	first := firstOperand(list)
	if list.Kind() == js.Identifier {
		first = list
	}
	if this := tags.find("this"); this != nil {
		l.receiver.this = l.docType(this)
	}
	hasBody := n.Child(js.FieldBody) != nil
	var params []facts.Param
	for p := first; p != nil; p = operandFrom(p.Next()) {
		pattern, fallback, declared := p, (*node)(nil), facts.None
		var param facts.Param
		switch p.Kind() {
		case js.Parameter, js.OptionalParameter:
			pattern, fallback = p.Child(js.FieldName), p.Child(js.FieldValue)
			l.decorators(p, l.b.Decl(id).Parent)
			if annotation := p.Child(js.FieldType); annotation != nil {
				declared = l.typ(annotation)
			}
		case js.DefaultPattern:
			pattern, fallback = p.Child(js.FieldLeft), p.Child(js.FieldRight)
		}
		if pattern.Kind() == js.This {
			l.receiver.this = max(declared, facts.Unknown)
			l.b.Declare(facts.Decl{Name: ThisMember, Kind: facts.Field, Parent: id, Type: l.receiver.this})
			l.defaultToReceiver(id, firstOperand(p.Child(js.FieldType)))
			continue
		}
		isRest := pattern.Kind() == js.RestPattern
		if isRest {
			pattern, param.Flags = firstOperand(pattern), facts.Variadic
		} else if fallback != nil || p.Kind() == js.OptionalParameter || l.isJS {
			param.Flags = facts.Optional
		}
		if pattern.Kind() == js.Identifier {
			param.Name = l.text(pattern)
		}
		if l.isJS && declared == facts.None {
			declared = l.docParam(tags, p, param.Name, len(params), isRest)
		}
		value := declared
		if fallback != nil {
			if x := l.expect(fallback, declared); declared == facts.None && wanted == facts.None && bare(fallback).Kind() != js.Null {
				value = x
			}
		}
		if param.Type = declared; isRest && declared != facts.None {
			param.Type = l.b.Custom(OpItem, declared)
		}
		if value == facts.None && wanted != facts.None {
			if value, isContextual = l.b.Param(id, len(params)), true; isRest {
				value = l.builtin("Array", value)
			}
		}
		value = max(value, facts.Unknown)
		if pattern.Kind() == js.Identifier {
			l.bind(values, param.Name, l.b.Value(value)).isAnnotated = true
		} else if hasBody {
			l.bindPattern(pattern, value, l.bindLocal)
		}
		if has(p, js.Accessibility) || has(p, js.TokenReadonly) {
			field := l.b.Declare(facts.Decl{Name: param.Name, Kind: facts.Field, Parent: l.b.Decl(id).Parent, Type: value})
			l.decorate(field, p.Find(js.Decorator))
			l.showProperty(field, p, pattern)
		}
		if params = append(params, param); p == list {
			break
		}
	}
	l.b.Decl(id).Params = params
	return isContextual
}

// defaultToReceiver makes T the receiver's type in a method f<T>(this: T).
func (l *lowerer) defaultToReceiver(method declID, this *node) {
	v := l.lookUp(types, l.text(this))
	if v != nil && l.receiver.class != facts.Root && l.b.Decl(v.decl).Kind == facts.TypeParam && l.b.Decl(v.decl).Parent == method {
		self := l.b.Self(l.receiver.class)
		l.b.Decl(v.decl).Value = self
	}
}

// resultType returns the declared result of a function, or None.
func (l *lowerer) resultType(id declID, n *node, tags tags) exprID {
	annotation := n.Child(js.FieldReturnType)
	if annotation == nil {
		annotation = n.Child(js.FieldType)
	}
	if annotation != nil {
		return l.typ(annotation)
	}
	if d := l.b.Decl(id); has(n, js.TokenSet) && len(d.Params) > 0 {
		return max(d.Params[0].Type, facts.Unknown)
	}
	return l.docType(tags.find("returns"))
}

// typeParameters declares those of a function or a type, or binds again those
// that an earlier part of a merged type has declared.
func (l *lowerer) typeParameters(id declID, list *node, tags tags) {
	if list == nil {
		l.docTypeParameters(id, tags)
		return
	}
	var declared []declID
	index := 0
	for p := range operands(list) {
		name := l.text(p.Child(js.FieldName))
		if earlier := l.typeParams[id]; index < len(earlier) {
			l.bind(types, name, l.b.Declared(earlier[index]))
		} else {
			declared = append(declared, l.typeParameter(id, name))
		}
		index++
	}
	if len(declared) != index {
		return
	}
	if l.b.Decl(id).Kind.IsType() {
		l.typeParams[id] = declared
	}
	for p := range operands(list) {
		bound, fallback := l.optionalType(p.Child(js.FieldConstraint)), l.optionalType(p.Child(js.FieldValue))
		d := l.b.Decl(declared[0])
		d.Type, d.Value, declared = bound, fallback, declared[1:]
	}
}

func (l *lowerer) typeParameter(parent declID, name string) declID {
	id := l.b.Declare(facts.Decl{Name: name, Kind: facts.TypeParam, Parent: parent})
	l.bind(types, name, l.b.Declared(id)).decl = id
	use := l.instance(id)
	d := l.b.Decl(parent)
	d.TypeParams = append(d.TypeParams, use)
	return id
}

// joinOverloads stretches each function's node over its overload signatures, and
// gives it the first one's doc comment.
func (l *lowerer) joinOverloads() {
	if len(l.overloads) == 0 {
		return
	}
	keyOf := func(d *facts.Decl) memberKey { return memberKey{holder{d.Parent, d.Is(facts.Static)}, d.Name} }
	first := make(map[memberKey]*facts.Decl, len(l.overloads))
	for _, id := range l.overloads {
		d := l.b.Decl(id)
		if earlier := first[keyOf(d)]; earlier != nil {
			earlier.EndLine = max(earlier.EndLine, d.EndLine)
		} else {
			first[keyOf(d)] = d
		}
	}
	for _, id := range l.implementations {
		d := l.b.Decl(id)
		if signature := first[keyOf(d)]; signature != nil {
			if d.Line = min(d.Line, signature.Line); signature.Doc != "" {
				d.Doc = signature.Doc
			}
			delete(first, keyOf(d))
		}
	}
	for _, signature := range first { // without an implementation, it is the node
		signature.Flags &^= facts.Continued
	}
}
