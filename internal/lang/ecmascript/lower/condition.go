package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// condition lowers an expression whose truth decides what runs next.
func (l *lowerer) condition(n *node) (x exprID, t test) {
	switch inner := bare(n); {
	case l.isCast(n):
	case inner.Kind() == js.Binary || inner.Kind() == js.Unary:
		return l.operation(inner, facts.None)
	case inner.Kind() == js.Call:
		x = l.call(inner, facts.None, &t)
		return x, t
	case inner.Kind() == js.Member:
		return l.expr(inner), l.narrow(inner.Child(js.FieldObject), OpTruthy, l.b.Literal(l.str, l.text(inner.Last())))
	case inner.Kind() == js.Identifier:
		if v := l.lookUp(values, l.text(inner)); v != nil && v.holds != nil {
			t = *v.holds
		}
	}
	return l.expr(n), t
}

func (l *lowerer) operation(n *node, wanted exprID) (exprID, test) {
	operator := l.text(n.Child(js.FieldOperator))
	if n.Kind() == js.Unary {
		_, t := l.condition(n.Child(js.FieldValue))
		switch operator {
		case "!":
			return l.boolean, t.negated()
		case "typeof":
			return l.str, test{}
		case "void":
			return l.nothing, test{}
		}
		return l.number, test{}
	}
	left, right := n.Child(js.FieldLeft), n.Child(js.FieldRight)
	switch operator {
	case "&&", "||":
		return l.logical(operator == "&&", left, right, wanted)
	case "??":
		first := l.expect(left, wanted)
		return l.fallback(first, right, l.expect(right, wanted)), test{}
	case "instanceof":
		l.discard(left)
		return l.boolean, l.narrow(left, OpInstanceof, l.expr(right))
	case "in":
		key := l.literal(left)
		if left.Kind() == js.Identifier || left.Kind() == js.Member {
			key = l.b.Literal(l.str, computedKey(l.text(left)))
		}
		l.discard(right)
		return l.boolean, l.narrow(right, OpIn, key)
	case "==", "===", "!=", "!==":
		a, b := l.literal(left), l.literal(right)
		t := l.equality(left, b)
		if len(t.whenTrue) == 0 {
			t = l.equality(right, a)
		}
		if operator[0] == '!' {
			t = t.negated()
		}
		return l.boolean, t
	}
	a, b := l.expr(left), l.expr(right)
	switch {
	case operator != "+":
		return l.b.Union(l.number, l.boolean), test{}
	case a == l.str || b == l.str:
		return l.str, test{}
	}
	return l.b.Union(l.str, l.number), test{}
}

func (l *lowerer) logical(isAnd bool, left, right *node, wanted exprID) (exprID, test) {
	first, a := l.condition(left)
	if !isAnd {
		a = a.negated() // a || b is !(!a && !b)
	}
	mark := len(l.narrowed)
	l.assume(a.whenTrue)
	var second exprID
	var b test
	if kind := bare(right).Kind(); wanted != facts.None && takesContext(right) && kind != js.Binary && kind != js.Call {
		second = l.expect(right, wanted)
	} else {
		second, b = l.condition(right)
	}
	l.narrowed = l.narrowed[:mark]
	if !isAnd {
		b = b.negated()
	}
	t := test{whenTrue: concat(a.whenTrue, b.whenTrue), whenFalse: l.join(a.whenFalse, concat(a.whenTrue, b.whenFalse))}
	if isAnd {
		return second, t
	}
	return l.fallback(first, right, second), t.negated()
}

// fallback is a value or its stand-in. An empty literal says nothing of the type.
func (l *lowerer) fallback(first exprID, right *node, second exprID) exprID {
	if (right.Kind() == js.Object || right.Kind() == js.Array) && right.First() == nil {
		return l.b.Value(first)
	}
	return l.either(first, second)
}

// equality returns what follows from subject's having a value.
func (l *lowerer) equality(subject *node, value exprID) test {
	switch subject = bare(subject); {
	case subject.Kind() == js.Unary && l.text(subject.Child(js.FieldOperator)) == "typeof":
		return l.narrow(subject.Child(js.FieldValue), OpTypeof, value)
	case subject.Kind() == js.Member && value != l.nothing:
		return l.narrow(subject.Child(js.FieldObject), OpEquals, l.b.Literal(l.str, l.text(subject.Last())), value)
	}
	return test{}
}

// looksLikeGuard reports whether a call is worth remembering as a test, in case
// the constant that holds its result is tested later. The rules decide if it is one.
func (l *lowerer) looksLikeGuard(n *node) bool {
	name := n.Child(js.FieldFunction)
	if name.Kind() == js.Member {
		name = name.Last()
	}
	return n.Kind() == js.Call && strings.HasPrefix(l.text(name), "is")
}

// maxGuarded is how many leading arguments of a call a type guard is taken to be about.
const maxGuarded = 2

// guards adds what follows from a call's result, should its callee be a type guard.
func (l *lowerer) guards(t *test, n *node, call exprID) {
	add := func(subject *node, position exprID) {
		guarded := l.narrow(subject, OpGuard, call, position)
		t.whenTrue, t.whenFalse = append(t.whenTrue, guarded.whenTrue...), append(t.whenFalse, guarded.whenFalse...)
	}
	index := 0
	for arg := range operands(n.Child(js.FieldArguments)) {
		if index < maxGuarded {
			add(arg, l.position(index))
		}
		index++
	}
	if method := bare(n.Child(js.FieldFunction)); method.Kind() == js.Member && index == 0 {
		add(method.Child(js.FieldObject), l.b.Literal(l.str, "this"))
	}
}
