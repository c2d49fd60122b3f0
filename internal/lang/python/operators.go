package python

// This file records the sites at which the syntax calls a special method. implicit.go links them.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// implicit records that x's special method runs, perhaps with another operand. The callee is
// an operator of the method's name rather than a member, since the code spells no member.
func (e *extractor) implicit(at *node, x expr, method string, other ...expr) {
	if at != nil && (!e.isPlain(x) || len(other) > 0 && x != facts.Unknown && !e.isPlain(other[0])) {
		e.refer(facts.Calls, e.Call(e.Custom(method, x), 0, other...), at.Line())
	}
}

// isPlain reports whether a value is unknown or a built-in literal, so that no method of the tree is known to serve it.
func (e *extractor) isPlain(x expr) bool {
	return x <= facts.Unknown || x == e.nothing || x == e.builtins["str"] || x == e.builtins["int"] || x == e.builtins["bool"]
}

// iterated lowers an expression that is iterated over, and returns what it yields.
func (e *extractor) iterated(n *node, async bool) expr {
	x := e.expression(n)
	if async {
		e.implicit(n, x, "__aiter__")
	} else {
		e.implicit(n, x, "__iter__")
	}
	return e.element(x, async)
}

// condition is test, for an expression whose truth is asked for.
func (e *extractor) condition(n *node) verdict {
	v := e.test(n)
	e.implicit(n, v.value, "__bool__")
	return v
}

// managed lowers the manager of a with statement, and returns what entering it gives.
func (e *extractor) managed(n *node, async bool) expr {
	manager, enter, exit := e.expression(n), "__enter__", "__exit__"
	if async {
		enter, exit = "__aenter__", "__aexit__"
	}
	e.implicit(n, manager, enter)
	e.implicit(n, manager, exit)
	if async {
		return e.await(e.invoke(manager, enter))
	}
	return e.invoke(manager, enter)
}

// operatorName returns the name of a binary operator's special method, without the underscores, or "".
func operatorName(operator string) string {
	const names = " + add - sub * mul / truediv // floordiv % mod ** pow @ matmul & and | or ^ xor << lshift >> rshift" +
		" == eq != ne < lt <= le > gt >= ge "
	_, rest, _ := strings.Cut(names, " "+operator+" ")
	name, _, _ := strings.Cut(rest, " ")
	if strings.Trim(operator, "+-*/%@&|^<>=!") != "" {
		return ""
	}
	return name
}

func (e *extractor) comparison(n *node) expr {
	left := n.First()
	a := e.expression(left)
	for right := left.Next(); right != nil; left, right = right, right.Next() {
		b, operator := e.expression(right), e.between(left, right)
		if name := operatorName(operator); name != "" {
			e.implicit(left, a, "__"+name+"__", b)
		} else if strings.HasSuffix(operator, "in") {
			e.implicit(right, b, "__contains__")
		}
		a = b
	}
	return e.builtin("bool")
}

func (e *extractor) unary(n *node) expr {
	x := e.expression(n.First())
	switch text := e.text(n); {
	case strings.HasPrefix(text, "-"):
		e.implicit(n, x, "__neg__")
	case strings.HasPrefix(text, "+"):
		e.implicit(n, x, "__pos__")
	default:
		e.implicit(n, x, "__invert__")
	}
	return x
}

// changedItem lowers x[i] where it is assigned or deleted.
func (e *extractor) changedItem(target *node, method string) {
	e.implicit(target, e.expression(target.First()), method)
	for index := target.First().Next(); index != nil; index = index.Next() {
		e.expression(index)
	}
}

func (e *extractor) deleted(n *node) {
	for c := range n.Children() {
		switch c.Kind() {
		case kSubscript:
			e.changedItem(c, "__delitem__")
		case kTuple:
			e.deleted(c)
		default:
			e.expression(c)
		}
	}
}

// interpolation lowers a field of an f-string.
func (e *extractor) interpolation(n *node) {
	value := n.First()
	x, method := e.expression(value), "__format__"
	if value != nil {
		switch rest := strings.TrimLeft(e.tree.Source[value.End():n.End()], " "); {
		case strings.HasPrefix(rest, "!s"):
			method = "__str__"
		case strings.HasPrefix(rest, "!") || strings.HasPrefix(rest, "="):
			method = "__repr__"
		}
	}
	e.implicit(n, x, method)
	for c := value.Next(); c != nil; c = c.Next() {
		e.expression(c)
	}
}

// builtinCall records the special method that a built-in function calls on its arguments.
func (e *extractor) builtinCall(function *node, args []expr) {
	name := e.text(function)
	if function.Kind() != kIdentifier || len(args) == 0 || e.find(name) != nil {
		return
	}
	switch name {
	case "len", "str", "repr", "hash", "bool", "int", "float", "complex", "bytes", "abs", "round", "format", "reversed", "next", "dir":
		e.implicit(function, args[0], "__"+name+"__")
	case "iter", "list", "tuple", "set", "frozenset", "sorted", "sum", "any", "all", "enumerate":
		e.implicit(function, args[0], "__iter__")
	case "print":
		for _, x := range args {
			e.implicit(function, x, "__str__")
		}
	}
}
