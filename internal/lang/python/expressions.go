package python

import (
	"strconv"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax"
)

// expression records the sites in n, and returns its value.
func (e *extractor) expression(n *node) expr {
	switch n.Kind() {
	case kIdentifier:
		value, identity := e.read(e.text(n))
		if identity != facts.None {
			e.refer(facts.UsesValue, identity, n.Line())
		}
		return value
	case kAttribute:
		return e.orNarrowed(n, e.usedAttribute(n, 0))
	case kCall:
		return e.call(n)
	case kString, kConcatenatedString:
		e.block(n)
		if c := e.text(n); c != "" && c[0]|0x20 == 'b' {
			return e.builtin("bytes")
		}
		return e.builtin("str")
	case kInteger:
		return e.builtin("int")
	case kFloat:
		return e.builtin("float")
	case kBool:
		return e.builtin("bool")
	case kComparison:
		return e.comparison(n)
	case kInterpolation:
		e.interpolation(n)
	case kNone:
		return e.nothing
	case kNot, kBoolean:
		return e.test(n).value
	case kUnary:
		return e.unary(n)
	case kParenthesized:
		return e.expression(n.First())
	case kBinary:
		return e.binary(n)
	case kSubscript:
		return e.orNarrowed(n, e.subscript(n))
	case kTuple:
		return e.tuple(n)
	case kList:
		return e.builtin("list", e.items(n))
	case kSet:
		return e.builtin("set", e.items(n))
	case kDict:
		return e.dict(n)
	case kListComprehension, kSetComprehension, kDictComprehension, kGenerator:
		return e.comprehension(n)
	case kConditional:
		verdict := e.condition(n.First().Next())
		var a, b expr
		e.assuming(verdict.yes, func() { a = e.expression(n.First()) })
		e.assuming(verdict.no, func() { b = e.expression(n.First().Next().Next()) })
		return e.either(a, b)
	case kLambda:
		return e.Declared(e.function(n, "", nil))
	case kAwait:
		awaitable := e.expression(n.First())
		e.implicit(n, awaitable, "__await__")
		return e.await(awaitable)
	case kNamedExpression:
		value, inner := e.expression(n.Child(fValue)), e.scope
		for e.scope.kind == comprehensionScope {
			e.scope = e.scope.parent
		}
		e.assign(n.Child(fName), value, nil)
		e.scope = inner
		return value
	case kYield:
		switch {
		case n.First() == nil:
			e.scope.frame.yields.add(e.nothing)
		case n.First().Kind() == kFrom:
			e.scope.frame.yields.add(e.iterated(n.Last(), false))
		default:
			e.scope.frame.yields.add(e.expression(n.First()))
		}
	case kKeywordArgument:
		return e.expression(n.Child(fValue))
	case kDottedName: // only in text that did not parse
	default:
		e.block(n)
	}
	return facts.Unknown
}

func (e *extractor) orNarrowed(n *node, value expr) expr {
	if narrowed := e.narrowed(e.text(n)); narrowed != facts.None {
		return narrowed
	}
	return value
}

func (e *extractor) attribute(n *node) expr {
	object, name := e.expression(n.First()), e.text(n.Last())
	switch {
	case object == facts.Unknown:
		return object
	case name == "__class__":
		return e.Custom(opClassOf, object)
	}
	return e.Member(object, name, 0)
}

// spelling returns the last name of a dotted name, seen through "import ... as".
func (e *extractor) spelling(n *node) string {
	switch n.Kind() {
	case kAttribute:
		return e.text(n.Last())
	case kIdentifier:
		return e.original(e.text(n))
	}
	return ""
}

// original returns the name under which the module imported a name.
func (e *extractor) original(name string) string {
	if renamed, ok := e.renamed[name]; ok {
		return renamed
	}
	return name
}

// isFromTyping reports whether a dotted name starts with one that came from the typing module.
func (e *extractor) isFromTyping(n *node) bool {
	if n.Kind() == kAttribute {
		n = n.First()
	}
	v := e.find(e.text(n))
	return v != nil && v.fromTyping
}

func (e *extractor) binary(n *node) expr {
	left, right := n.Child(fLeft), n.Child(fRight)
	a, b := e.expression(left), e.expression(right)
	name := operatorName(e.between(left, right))
	if name == "" {
		return facts.Unknown
	}
	method := "__" + name + "__"
	if left.Kind() != kString || name != "mod" { // formatting takes any operand
		e.implicit(left, a, method, b)
	}
	switch {
	case left.Kind() == kString:
		return a
	case name == "or":
		return e.custom(opOr, a, e.invoke(a, method, b), b)
	}
	return e.invoke(a, method, b)
}

func (e *extractor) subscript(n *node) expr {
	container, index := e.expression(n.First()), n.First().Next()
	indexes := make([]expr, 1, 4)
	for c := index; c != nil; c = c.Next() {
		indexes = append(indexes, e.expression(c))
	}
	if container == facts.Unknown {
		return container
	}
	e.implicit(n, container, "__getitem__")
	if index.Kind() == kSlice {
		return e.Value(container)
	}
	indexes[0] = e.invoke(container, "__getitem__", indexes[1:min(2, len(indexes))]...)
	item := e.Custom(opIndex, container, indexes...)
	if index.Kind() == kInteger {
		if position, err := strconv.Atoi(e.text(index)); err == nil && position < maxTuple {
			return e.Custom(opItem, e.Pick(container, position, item))
		}
	}
	return item
}

// maxTuple is the longest tuple whose items keep their own types.
const maxTuple = 16

func (e *extractor) tuple(n *node) expr {
	length := 0
	for c := range n.Children() {
		if length++; length > maxTuple || c.Kind() == kListSplat {
			return e.builtin("tuple", e.items(n))
		}
	}
	items := make([]expr, 0, maxTuple)
	for c := range n.Children() {
		items = append(items, e.expression(c))
	}
	return e.Tuple(items...)
}

// items returns the union of a display's items.
func (e *extractor) items(n *node) expr {
	var items alternatives
	for c := range n.Children() {
		if c.Kind() == kListSplat {
			items.add(e.iterated(c.First(), false))
		} else {
			items.add(e.expression(c))
		}
	}
	return e.Union(items...)
}

func (e *extractor) dict(n *node) expr {
	var keys, values alternatives
	for c := range n.Children() {
		if c.Kind() == kPair {
			keys.add(e.expression(c.First()))
			values.add(e.expression(c.Child(fValue)))
		} else {
			values.add(e.invoke(e.expression(c.First()), "__getitem__", facts.Unknown))
		}
	}
	return e.builtin("dict", e.Union(keys...), e.Union(values...))
}

func (e *extractor) comprehension(n *node) (result expr) {
	outer := e.scope
	inner := newScope(comprehensionScope, outer.decl, outer)
	lower := func() {
		for clause := n.First().Next(); clause != nil; clause = clause.Next() {
			if clause.Kind() != kForClause {
				e.assume(e.condition(clause.First()).yes)
				continue
			}
			items := e.iterated(clause.Child(fRight), clause.First().Kind() == kAsync)
			e.scope = inner // the first iterable is evaluated outside
			e.assign(clause.Child(fLeft), items, nil)
		}
		if body := n.First(); n.Kind() == kDictComprehension {
			result = e.builtin("dict", e.expression(body.First()), e.expression(body.Child(fValue)))
		} else {
			result = e.builtin(comprehensionClass(n.Kind()), e.expression(body))
		}
	}
	e.keepAssignments(e.branch(lower))
	e.scope = outer
	return result
}

func comprehensionClass(kind syntax.Kind) string {
	switch kind {
	case kListComprehension:
		return "list"
	case kSetComprehension:
		return "set"
	}
	return "Generator"
}
