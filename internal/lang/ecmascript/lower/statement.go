package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax"
)

const other = syntax.Other

// A head is what stands before a declaration.
type head struct {
	start    *node // the outermost statement, which the doc comment precedes
	exported bool
}

// statements lowers a node and its later siblings, and reports whether control never passes them.
func (l *lowerer) statements(first *node) (exits bool) {
	for n := first; n != nil; n = n.Next() {
		exits = l.statement(n, head{start: n}) || exits
	}
	return exits
}

func (l *lowerer) statement(n *node, h head) (exits bool) {
	switch n.Kind() {
	case js.ExpressionStatement:
		l.expressionStatement(firstOperand(n), h)
	case js.Variables:
		l.variables(n, h)
	case js.Return:
		if value := firstOperand(n); value != nil {
			l.returns(value)
		}
		return true
	case js.Throw:
		l.discard(firstOperand(n))
		return true
	case js.Break, js.Continue:
		return true
	case js.Block:
		outer := l.open(nowhere)
		l.hoist(n)
		exits = l.statements(n.First())
		l.close(outer)
	case js.If:
		return l.ifStatement(n)
	case js.Switch:
		l.switchStatement(n)
	case js.For, js.While:
		l.loop(n)
	case js.ForIn:
		l.forIn(n)
	case js.Catch:
		outer := l.open(nowhere)
		l.bindPattern(n.Child(js.FieldParameters), facts.Unknown, l.bindLocal)
		l.nested(n.Child(js.FieldBody), nil)
		l.close(outer)
	case js.FunctionDeclaration:
		l.functionDeclaration(n, h)
	case js.ClassDeclaration:
		l.class(l.declared(n, facts.Class, h), n, h.start)
	case js.Interface:
		l.interfaceDeclaration(n, h)
	case js.TypeAlias:
		l.typeAlias(n, h)
	case js.Enum:
		l.enum(n, h)
	case js.Namespace:
		l.namespace(n, h)
	case js.Ambient:
		l.ambient(n, h)
	case js.ImportStatement:
		l.importStatement(n)
	case js.ImportAlias:
		l.importAlias(n, h)
	case js.ExportStatement:
		l.exportStatement(n)
	case syntax.Error:
		l.hoist(n)
		l.statements(n.First())
	case js.Try, js.Labeled, other:
		for c := range operands(n) {
			exits = l.statement(c, head{start: c})
		}
		return exits && n.Kind() == other
	default:
		l.discard(n)
	}
	return exits
}

func (l *lowerer) expressionStatement(n *node, h head) {
	switch n.Kind() {
	case js.Namespace:
		l.namespace(n, h)
	case js.Assignment:
		l.assignment(n, h.start)
	case js.Call:
		l.callStatement(n)
	default:
		l.discard(n)
	}
}

// callStatement narrows after an assertion. Only the checker of a call knows
// whether it is one, and asking that of every call would slow all later uses of
// its arguments, so the callee's name must suggest it.
func (l *lowerer) callStatement(n *node) {
	callee := l.text(n.Child(js.FieldFunction))
	if len(callee) > maxLiteral || !strings.Contains(callee, "ssert") && !strings.Contains(callee, "nvariant") {
		l.discard(n)
		return
	}
	t := test{isAsserted: true}
	l.call(n, facts.None, &t)
	l.assume(t.whenTrue)
}

// nested lowers a statement under some assumptions.
func (l *lowerer) nested(n *node, assumed []narrowing) (exits bool) {
	if n == nil {
		return false
	}
	outer := l.open(nowhere)
	l.assume(assumed)
	exits = l.statement(n, head{start: n})
	l.close(outer)
	return exits
}

func (l *lowerer) ifStatement(n *node) bool {
	_, t := l.condition(n.Child(js.FieldCondition))
	before := l.assignments
	thenExits := l.nested(n.Child(js.FieldConsequence), t.whenTrue)
	elseExits := l.nested(n.Child(js.FieldAlternative), t.whenFalse)
	switch {
	case thenExits:
		l.assumeUnassigned(t.whenFalse, before)
	case elseExits:
		l.assumeUnassigned(t.whenTrue, before)
	}
	return thenExits && elseExits
}

func (l *lowerer) switchStatement(n *node) {
	subject := bare(n.Child(js.FieldValue))
	l.discard(subject)
	outer := l.open(nowhere)
	body := n.Child(js.FieldBody)
	for c := range body.Children() {
		l.hoist(c)
	}
	var entering []narrowing // what holds on falling into the next case
	var seen []exprID
	isReachable := false
	for c := range operands(body) {
		var t test
		first := firstOperand(c)
		switch label := c.Child(js.FieldValue); {
		case label == nil:
			t = l.equality(subject, l.b.Union(seen...)).negated()
		case subject.Kind() == js.Boolean:
			_, t = l.condition(label)
			first = label.Next()
		default:
			seen = append(seen, l.literal(label))
			t, first = l.equality(subject, seen[len(seen)-1]), label.Next()
		}
		if isReachable {
			t.whenTrue = l.join(entering, t.whenTrue)
		}
		mark := len(l.narrowed)
		l.assume(t.whenTrue)
		entering, isReachable = t.whenTrue, !l.statements(first)
		l.narrowed = l.narrowed[:mark]
	}
	l.close(outer)
}

func (l *lowerer) loop(n *node) {
	outer := l.open(nowhere)
	l.hoist(n)
	l.forgetAssigned()
	for c := range operands(n) {
		if c.Field() == js.FieldCondition {
			_, t := l.condition(c)
			l.assume(t.whenTrue)
		} else {
			l.statement(c, head{start: c})
		}
	}
	l.close(outer)
}

func (l *lowerer) forIn(n *node) {
	item, source := l.str, l.expr(n.Child(js.FieldRight))
	if l.text(n.Child(js.FieldOperator)) == "of" {
		item = l.b.Custom(OpItem, source)
	}
	if has(n, js.TokenAwait) {
		item = l.b.Custom(OpAwait, item)
	}
	outer := l.open(nowhere)
	l.forgetAssigned()
	if target := n.Child(js.FieldLeft); n.Child(js.FieldKind) != nil {
		l.bindPattern(target, item, l.bindLocal)
	} else {
		l.assignTo(target, item)
	}
	l.nested(n.Child(js.FieldBody), nil)
	l.close(outer)
}
