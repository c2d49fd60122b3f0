package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (l *lowerer) hoistNamespace(n *node) {
	if name := n.Child(js.FieldName); name.Kind() != js.String {
		outermost, _, _ := strings.Cut(l.text(name), ".")
		l.reserve(qualifiers, outermost)
		l.reserve(values, outermost)
	}
}

func (l *lowerer) namespace(n *node, h head) {
	name := n.Child(js.FieldName)
	path := strings.Split(l.text(name), ".")
	outer := l.augmented
	if specifier, ok := l.stringValue(name); ok {
		path = []string{ModulePrefix + specifier}
		if l.isModule || strings.HasPrefix(specifier, ".") {
			l.augmented = l.b.Module(specifier, 0)
		}
	}
	l.namespaceBody(path, n.Child(js.FieldBody), h.exported)
	l.augmented = outer
}

func (l *lowerer) ambient(n *node, h head) {
	if has(n, js.TokenGlobal) {
		outer := l.within(facts.Root) // also inside `declare module`
		l.namespaceBody([]string{Globals}, n.Find(js.Block), false)
		l.owner = outer
	} else {
		l.statement(firstOperand(n), h)
	}
}

// namespaceBody lowers one block of a namespace. All its blocks in a file share one declaration.
func (l *lowerer) namespaceBody(path []string, body *node, exported bool) {
	key := memberKey{holder{decl: l.owner}, "namespace " + path[0]}
	id := l.members[key]
	if id == facts.Root {
		id = l.b.Declare(facts.Decl{Name: path[0], Kind: facts.Namespace, Parent: l.owner})
		l.members[key] = id
	}
	if exported {
		l.b.Decl(id).Flags |= facts.Exported
	}
	outerOwner, outerScope := l.within(id), l.open(id)
	for _, earlier := range l.namespaces[id] {
		l.reserve(earlier.space, earlier.name).decl = earlier.decl
	}
	if len(path) > 1 {
		l.reserve(qualifiers, path[1])
		l.reserve(values, path[1])
		l.namespaceBody(path[1:], body, true)
	} else {
		l.hoist(body)
		l.statements(body.First())
	}
	l.namespaces[id] = append(l.namespaces[id][:0], l.locals[l.start:]...)
	l.close(outerScope)
	l.owner = outerOwner
}
