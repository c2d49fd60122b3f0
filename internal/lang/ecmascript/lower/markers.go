package lower

// This file lowers the markers that package markup writes.

import (
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/markup"
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// marker reports false for a call that is none.
func (l *lowerer) marker(name string, call *node) bool {
	first := firstOperand(call.Child(js.FieldArguments))
	text, _ := strconv.Unquote(l.text(first))
	switch name {
	case markup.MarkComponent:
		l.referTag(l.callee(first), call)
	case markup.MarkSelf:
		l.referTag(l.b.Declared(facts.Root), call)
	case markup.MarkTag:
		l.vueTag(text, call)
	case markup.MarkDirective:
		l.vueDirective(text, call)
	case markup.MarkRef:
		if l.isSetupName(text) {
			l.refer(facts.UsesValue, l.b.Name(text, 0), call)
		}
	case markup.MarkHandler, markup.MarkMaybe:
		for value := range operands(call.Child(js.FieldArguments)) {
			l.handler(value, name == markup.MarkHandler)
		}
	case markup.MarkSnippet:
		// As a node, one that hides a name of the script would change that name's ID.
		if v := l.lookUp(values, l.text(first)); v != nil && v.decl != facts.Root && v.shadowed == nil {
			signature, _ := strconv.Unquote(l.text(first.Next()))
			l.b.Describe(v.decl, signature, "")
			l.component.snippets[v.decl] = true
		}
	case markup.MarkScope:
		l.markupScope(l.expr(first), first.Next())
	case markup.MarkEach:
		l.markupScope(l.b.Custom(OpEach, l.expr(first)), first.Next())
	case markup.MarkAwait:
		l.markupScope(l.b.Custom(OpAwait, l.expr(first)), first.Next())
	default:
		return false
	}
	return true
}

// referTag notes the use of a component, which is a call.
func (l *lowerer) referTag(component exprID, at *node) {
	l.refer(facts.Calls, l.b.Call(component, Renders), at)
}

// handler lowers a value that the framework is given to call. It may choose among several.
func (l *lowerer) handler(n *node, isCalled bool) {
	switch n = bare(n); n.Kind() {
	case js.Ternary:
		l.discard(n.Child(js.FieldCondition))
		l.handler(n.Child(js.FieldConsequence), isCalled)
		l.handler(n.Child(js.FieldAlternative), isCalled)
	case js.Binary:
		switch left := n.Child(js.FieldLeft); l.text(n.Child(js.FieldOperator)) {
		case "&&":
			l.discard(left)
		case "||", "??":
			l.handler(left, isCalled)
		default:
			l.discard(n)
			return
		}
		l.handler(n.Child(js.FieldRight), isCalled)
	case js.Identifier, js.Member:
		x, isNamed := l.reference(n)
		if isNamed {
			l.refer(facts.UsesValue, x, n)
		}
		if isCalled {
			l.referCall(n, x, l.b.Call(x, 0), 0, n)
		} else if isNamed {
			l.refer(facts.Calls, l.b.Call(x, Renders|IfCallable), n)
		}
	case js.String:
		if name, _ := l.stringValue(n); l.component.template != facts.None {
			l.refer(facts.Calls, l.b.Call(l.registered(OpDynamicTag, name), Renders|IfCallable), n)
		}
	default:
		l.discard(n)
	}
}

// markupScope lowers the body of an arrow function in place, with a value for its first parameter.
func (l *lowerer) markupScope(value exprID, arrow *node) {
	outer := l.open(nowhere)
	for p := range operands(arrow.Child(js.FieldParameters)) {
		if p.Kind() == js.Parameter || p.Kind() == js.OptionalParameter {
			if annotation := p.Child(js.FieldType); annotation != nil {
				value = l.typ(annotation)
			}
			l.discard(p.Child(js.FieldValue))
			p = p.Child(js.FieldName)
		}
		l.bindPattern(p, value, l.bindLocal)
		value = facts.Unknown
	}
	l.nested(arrow.Child(js.FieldBody), nil)
	l.close(outer)
}

// valueName lowers a name, which may mean something else in a component than in a module.
func (l *lowerer) valueName(n *node) (x exprID, isNamed bool) {
	c, name := &l.component, l.text(n)
	if c.framework == 0 {
		return l.resolve(values, name)
	}
	v := l.lookUp(values, name)
	switch isOuter := v == nil || v.isMember && v.container == facts.Root; {
	case c.inMarkup && name == markup.Unknown:
		return facts.Unknown, false
	case c.template != facts.None && isOuter && !l.isSetupName(name) && !strings.Contains(vueGlobals, " "+name+" "):
		x = l.b.Member(c.template, name, 0)
		l.filter(n, x)
		return x, true
	case c.framework == markup.Astro && name == "Astro" && v == nil && l.lookUp(types, "Props") != nil:
		own := l.b.Declare(facts.Decl{Kind: facts.Interface})
		l.b.Declare(facts.Decl{Name: "props", Kind: facts.Field, Parent: own, Type: l.b.Instance(l.b.Name("Props", facts.AsType))})
		return l.b.Intersection(l.instance(own), l.b.Name(name, 0)), false
	case c.framework == markup.Svelte && v == nil && l.isStore(n):
		store, isNamed := l.resolve(values, name[1:])
		if isNamed && !c.storeUses[n] { // narrowing comes back to a name
			l.refer(facts.UsesValue, store, n)
			c.storeUses[n] = true
		}
		return l.b.Custom(OpStored, store), false
	}
	return l.resolve(values, name)
}

// isStore reports whether a name is Svelte's $store, the value of a store.
func (l *lowerer) isStore(n *node) bool {
	store, ok := strings.CutPrefix(l.text(n), "$")
	if _, isImported := l.imports[store]; !ok || !isImported && l.lookUp(values, store) == nil {
		return false
	}
	// In `let state = $state(0)` it is a rune all the same.
	after := l.tree.Source[n.End():]
	for _, use := range [...]string{"(", "<", ".raw(", ".raw<", ".by(", ".by<", ".snapshot(", ".pre(", ".id("} {
		if strings.HasPrefix(after, use) {
			return !strings.Contains(runes, " "+store+" ")
		}
	}
	return true
}

const runes = " bindable derived effect host inspect props state "

// declareReactive declares the variables that only a Svelte `$: name = value` introduces.
func (l *lowerer) declareReactive(root *node) {
	if l.component.framework != markup.Svelte {
		return
	}
	for n := range root.Children() {
		assignment := bare(firstOperand(firstOperand(n)))
		if n.Kind() != js.Labeled || !strings.HasPrefix(l.text(n), "$:") || assignment.Kind() != js.Assignment {
			continue
		}
		l.eachName(assignment.Child(js.FieldLeft), func(name string) {
			if l.lookUp(values, name) != nil || strings.HasPrefix(name, "$") {
				return
			}
			v := l.reserve(values, name)
			v.evolves, v.union = true, l.b.Reserve()
			d := l.declaration(v, facts.Variable, head{})
			d.Value, d.Line, d.EndLine = v.union, int32(n.Line()), int32(n.EndLine())
			v.decl = l.b.Declare(d)
			l.b.Describe(v.decl, "$: "+name, "")
		})
	}
}
