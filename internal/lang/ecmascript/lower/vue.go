package lower

// This file holds what is particular to Vue: the names that a template sees, the
// Options API, and what an application registers for all its templates.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/markup"
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// vueGlobals are the only globals that a template sees.
const vueGlobals = " Array BigInt Boolean Date Error Infinity Intl JSON Map Math NaN Number Object RegExp Set String Symbol" +
	" console decodeURI decodeURIComponent encodeURI encodeURIComponent isFinite isNaN parseFloat parseInt require "

// isSetupName reports whether a template sees a name of the script, as it does under <script setup>.
func (l *lowerer) isSetupName(name string) bool {
	if !l.component.isSetup {
		return false
	}
	v := l.lookUp(values, name)
	for v != nil && !v.isMember {
		v = v.shadowed
	}
	_, isImported := l.imports[name]
	return v != nil || isImported
}

// unwrapped returns what a template makes of a name: the value, if it holds a ref.
func (l *lowerer) unwrapped(n *node, x exprID) exprID {
	if l.component.template == facts.None || n.Kind() != js.Identifier {
		return x
	}
	return l.b.Custom(OpUnref, x)
}

// setupName returns the script's name for a tag or a directive. As in the compiler, an import
// wins: <user-card> is the imported UserCard, although a variable userCard holds its element.
func (l *lowerer) setupName(written string) (exprID, bool) {
	spellings := []string{written, markup.Camel(written), markup.Capital(markup.Camel(written))}
	spellings = slices.DeleteFunc(spellings, func(name string) bool { return !l.isSetupName(name) })
	if len(spellings) == 0 {
		return facts.None, false
	}
	imported := slices.IndexFunc(spellings, func(name string) bool { return l.imports[name] != "" })
	return l.b.Name(spellings[max(imported, 0)], 0), true
}

// registered looks a name up among those that the component or its application registers.
func (l *lowerer) registered(operator, name string) exprID {
	in := l.component.template
	if in == facts.None {
		in = l.builtin(Template, l.b.Declared(facts.Root))
	}
	return l.b.Custom(operator, in, l.b.Literal(l.str, name))
}

func (l *lowerer) vueTag(tag string, at *node) {
	path := strings.Split(tag, ".")
	x, ok := l.setupName(path[0])
	if !ok {
		x, path = l.registered(OpTag, tag), path[:1]
	}
	for _, name := range path[1:] {
		l.refer(facts.UsesValue, x, at)
		x = l.b.Member(x, name, 0)
	}
	l.referTag(x, at)
}

func (l *lowerer) vueDirective(name string, at *node) {
	x, ok := l.setupName("v-" + name)
	if !ok {
		x = l.registered(OpDirective, name)
	}
	l.refer(facts.UsesValue, x, at)
}

// An optionObject is an object literal that is a component's options, or a section of them.
type optionObject struct {
	this exprID
	// whole is reserved for the options themselves, and None in a section.
	whole exprID
}

// markOptions notes that an object literal which is yet to be lowered holds a component's
// options. It returns their value, or None where n is anything else.
func (l *lowerer) markOptions(n *node) exprID {
	if n = bare(n); n.Kind() != js.Object {
		return facts.None
	}
	whole := l.b.Reserve()
	this := l.builtin(Component, l.b.Declared(facts.Root), whole)
	l.optionObjects[n] = optionObject{this, whole}
	for _, name := range [...]string{"methods", "computed", "watch"} {
		section := l.entry(n, name)
		l.optionObjects[section] = optionObject{this: this}
		for entry := range operands(section) { // { get, set } and { handler }
			l.optionObjects[entry.Child(js.FieldValue)] = optionObject{this: this}
		}
	}
	return whole
}

// completeOptions gives an object literal that markOptions has seen its `this`.
func (l *lowerer) completeOptions(n *node, id declID, self *receiver) {
	marked, ok := l.optionObjects[n]
	if !ok {
		return
	}
	if self.this = marked.this; marked.whole != facts.None {
		l.b.Bind(marked.whole, l.instance(id))
		names := l.namesIn(l.entry(n, "props"), l.entry(n, "inject"))
		l.b.Declare(facts.Decl{Name: GivenMember, Kind: facts.Field, Parent: id, Type: names})
	}
}

// entry returns the value that an object literal gives a key, or nil.
func (l *lowerer) entry(object *node, key string) *node {
	for pair := range operands(object) {
		if object.Kind() == js.Object && pair.Kind() == js.Pair && l.key(pair.Child(js.FieldName)) == key {
			return bare(pair.Child(js.FieldValue))
		}
	}
	return nil
}

// namesIn returns an object with the names that some arrays of strings, or objects, list.
func (l *lowerer) namesIn(lists ...*node) exprID {
	id := l.b.Declare(facts.Decl{Kind: facts.Interface, Parent: l.owner})
	for _, list := range lists {
		for item := range operands(list) {
			if item.Kind() == js.Pair {
				item = item.Child(js.FieldName)
			} else if item.Kind() != js.String {
				continue
			}
			l.b.Declare(facts.Decl{Name: markup.Camel(l.key(item)), Kind: facts.Field, Parent: id, Type: facts.Unknown})
		}
	}
	return l.instance(id)
}

// vueCall lowers a call that defines or registers a component, and reports false for any other.
func (l *lowerer) vueCall(callee string, n *node, wanted exprID) (exprID, bool) {
	first := firstOperand(n.Child(js.FieldArguments))
	switch callee {
	case "defineComponent", "defineNuxtComponent", "Vue.extend":
		if v := l.lookUp(values, callee); v != nil && v.decl != facts.Root {
			break // the file's own function
		}
		if options := l.markOptions(first); options != facts.None {
			l.call(n, wanted, nil)
			return options, true
		}
	case "Vue", "createApp", "Vue.mixin":
		l.markOptions(first)
	case "defineOptions", "Component", "Options":
		if l.component.framework == markup.Vue {
			l.component.options = l.markOptions(first)
		}
	case "defineProps":
		x := l.call(n, wanted, nil)
		if l.component.props = x; first != nil {
			l.component.props = l.namesIn(first)
		}
		return x, true
	case "resolveComponent":
		if name, ok := l.stringValue(first); ok {
			l.refer(facts.Calls, l.b.Call(l.registered(OpTag, name), Renders|IfCallable), first)
		}
	default:
		l.registration(n.Child(js.FieldFunction), first)
	}
	return facts.None, false
}

// registration notes app.component(name, value), and the same for a directive or a filter.
func (l *lowerer) registration(function, name *node) {
	if function.Kind() != js.Member || name.Next() == nil {
		return
	}
	kind := l.text(function.Child(js.FieldName))
	if kind != RegisteredComponent && kind != RegisteredDirective && kind != RegisteredFilter {
		return
	}
	value := name.Next()
	switch text, isLiteral := l.stringValue(name); {
	case isLiteral:
		l.register(kind, markup.Capital(markup.Camel(text)), value)
	case value.Kind() == js.Subscript && l.text(value.Child(js.FieldValue)) == l.text(name):
		l.note(kind+" "+EveryKey, facts.Alias, l.peekDeclared(value.Child(js.FieldObject)))
	case kind != RegisteredComponent:
	case name.Kind() == js.Member && l.text(name.Child(js.FieldObject)) == l.text(value) && l.namesDeclaration(value):
		l.register(kind, OwnName, value)
	default:
		l.register(kind, ComputedName, nil)
	}
}

// filter notes the call of a Vue 2 filter without arguments, as in {{ price | round }}.
func (l *lowerer) filter(name *node, x exprID) {
	before := strings.TrimRight(l.tree.Source[:name.Start()], " \n")
	if strings.HasSuffix(before, "|") && !strings.HasSuffix(before, "||") && !strings.HasPrefix(l.tree.Source[name.End():], "(") {
		l.refer(facts.Calls, l.b.Call(x, Renders|IfCallable), name)
	}
}

// globalProperty notes an assignment that gives every template a name.
func (l *lowerer) globalProperty(target, value *node) {
	if object := l.text(target.Child(js.FieldObject)); object == "Vue.prototype" || strings.HasSuffix(object, ".config.globalProperties") {
		l.register(RegisteredProperty, l.text(target.Last()), value)
	}
}

func (l *lowerer) register(kind, name string, value *node) {
	x := l.loaded(value)
	if kind == RegisteredComponent && bare(value).Kind() == js.Object {
		x = l.markOptions(value)
	}
	l.note(kind+" "+name, facts.Alias, x)
}

// loaded returns the component that a value names or loads, without noting any reference.
func (l *lowerer) loaded(n *node) exprID {
	switch n = bare(n); n.Kind() {
	case js.Identifier, js.Member:
		return l.peekDeclared(n)
	case js.Arrow:
		return l.loaded(n.Child(js.FieldBody))
	case js.Object:
		return l.loaded(l.entry(n, "loader"))
	case js.Call:
		if specifier, ok := l.specifierOf(n); ok {
			return l.b.Member(l.b.Module(specifier, 0), "default", 0)
		}
		if l.text(n.Child(js.FieldFunction)) == "defineAsyncComponent" {
			return l.loaded(firstOperand(n.Child(js.FieldArguments)))
		}
	}
	return facts.Unknown
}
