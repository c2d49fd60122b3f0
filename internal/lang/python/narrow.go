package python

import "github.com/compass-graph/compass/internal/lang/facts"

// A narrowing is what a test shows about one variable.
type narrowing struct {
	variable    *variable
	value, wide expr
	failed      bool
}

// A verdict is the value of a condition, and what follows from its being true or false.
type verdict struct {
	value   expr
	yes, no []narrowing
}

// test lowers an expression that is used as a condition.
func (e *extractor) test(n *node) verdict {
	switch n.Kind() {
	case kParenthesized:
		return e.test(n.First())
	case kNot:
		v := e.condition(n.First())
		return verdict{e.builtin("bool"), v.no, v.yes}
	case kBoolean:
		return e.testBoolean(n)
	case kCall:
		callee, subject := e.text(n.First()), n.Child(fArguments).First()
		if (callee == "isinstance" || callee == "issubclass") && subject.Next() != nil && subject.Next().Next() == nil {
			value, classes := e.expression(subject), e.expression(subject.Next())
			e.refer(facts.Calls, e.Call(e.callee(n.First()), 0, value, classes), n.Line())
			to := e.custom(opInstance, classes)
			if callee == "issubclass" {
				return e.narrow(subject, value, e.custom(opClassOf, to), false)
			}
			return e.narrow(subject, value, to, true)
		}
	case kComparison:
		left, right := n.First(), n.First().Next()
		subject := left.Child(fArguments).First()
		if left.Kind() != kCall || e.text(left.First()) != "type" || subject == nil || subject.Next() != nil || right.Next() != nil {
			break
		}
		v := e.narrow(subject, e.expression(subject), e.custom(opInstance, e.expression(right)), false)
		switch e.between(left, right) {
		case "is", "==", "in":
			return v
		case "is not", "!=", "not in":
			return verdict{v.value, nil, v.yes}
		}
		return verdict{value: v.value}
	}
	return verdict{value: e.expression(n)}
}

// narrow is the verdict of a test that subject is of the type to. If exhaustive,
// failing the test rules that type out.
func (e *extractor) narrow(subject *node, value, to expr, exhaustive bool) verdict {
	result := verdict{value: e.builtin("bool")}
	v := e.narrowable(subject)
	if v == nil {
		return result
	}
	wide := value
	if v.wide != facts.None {
		wide = v.wide
	}
	result.yes = []narrowing{{v, e.Custom(opNarrow, value, to), wide, false}}
	if exhaustive && value != facts.Unknown {
		result.no = []narrowing{{v, e.Custom(opWithout, value, to), wide, true}}
	} else if !v.isPath {
		result.no = []narrowing{{v, value, v.wide, v.failed}}
	}
	return result
}

func (e *extractor) testBoolean(n *node) verdict {
	left, right := n.Child(fLeft), n.Child(fRight)
	a := e.condition(left)
	var b verdict
	if e.between(left, right) == "and" {
		e.assuming(a.yes, func() { b = e.test(right) })
		return verdict{b.value, append(a.yes, b.yes...), e.common(a.no, b.no)}
	}
	e.assuming(a.no, func() { b = e.test(right) })
	return verdict{e.either(a.value, b.value), e.common(a.yes, b.yes), append(a.no, b.no...)}
}

// common returns what holds if either of two lists does.
func (e *extractor) common(a, b []narrowing) (both []narrowing) {
	if len(a) == 1 && len(b) == 1 && a[0].variable == b[0].variable && a[0].wide != facts.None && b[0].wide != facts.None {
		both = append(both, narrowing{a[0].variable, e.either(a[0].value, b[0].value), a[0].wide, a[0].failed || b[0].failed})
	}
	return both
}

func (e *extractor) assume(narrowings []narrowing) {
	for _, n := range narrowings {
		e.set(n.variable, binding{n.value, n.wide, n.failed, n.variable.decls})
	}
}

// assuming lowers part of an expression under narrowings, and keeps only what it assigns.
func (e *extractor) assuming(narrowings []narrowing, lower func()) {
	if len(narrowings) == 0 {
		lower()
		return
	}
	e.keepAssignments(e.branch(func() {
		e.assume(narrowings[max(len(narrowings)-maxPaths, 0):])
		lower()
	}))
}

// keepAssignments redoes what part of an expression assigned with ":=".
func (e *extractor) keepAssignments(part outcome) {
	for _, c := range part.changes {
		if c.wide == facts.None {
			e.set(c.variable, c.binding)
		}
	}
}

// pattern binds the names in a case pattern, and returns the type that it matches, or None.
func (e *extractor) pattern(n *node, subject expr) expr {
	switch n.Kind() {
	case kParenthesized:
		return e.pattern(n.First(), subject)
	case kDottedName:
		if n.First().Next() == nil {
			e.assignName(n.First(), subject, nil)
		} else {
			e.dotted(n)
		}
	case kSplatPattern:
		e.assign(n.First(), facts.Unknown, nil)
	case kAsPattern:
		matched := e.pattern(n.First(), subject)
		if matched != facts.None {
			subject = e.Custom(opNarrow, subject, matched)
		}
		e.assign(n.Last(), subject, nil)
		return matched
	case kClassPattern:
		instance := e.Instance(e.dotted(n.First()))
		for c := n.First().Next(); c != nil; c = c.Next() {
			if keyword := c.Find(kKeywordPattern); keyword != nil {
				member := e.Member(instance, e.text(keyword.First()), 0)
				e.ReferField(0, e.scope.decl, member, keyword.Line())
				e.pattern(keyword.First().Next(), member)
			} else {
				e.pattern(c, facts.Unknown)
			}
		}
		return instance
	case kTuple:
		for c := range n.Children() {
			e.pattern(c, e.element(subject, false))
		}
	case kDict, kKeywordPattern:
		for c := range n.Children() {
			e.pattern(c, facts.Unknown)
		}
	default:
		var matched expr
		for c := range n.Children() {
			matched = e.either(matched, e.pattern(c, subject))
		}
		return matched
	}
	return facts.None
}

// dotted lowers a dotted name in a pattern.
func (e *extractor) dotted(n *node) expr {
	value := e.expression(n.First())
	for c := n.First().Next(); c != nil; c = c.Next() {
		value = e.Member(value, e.text(c), 0)
		e.refer(facts.UsesValue, value, c.Line())
	}
	return value
}
