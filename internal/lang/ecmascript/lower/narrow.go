package lower

import (
	"slices"
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A flow is what tests and assignments have shown at the point being lowered.
type flow struct {
	narrowed []narrowing
	// floor is where the innermost function's own narrowings begin.
	floor int
	// assignments counts those lowered so far.
	assignments int
}

// A narrowing gives a name, or a path of members from one, a better type.
type narrowing struct {
	path  string
	root  *local
	value exprID // None once an assignment has undone it
	depth int    // of the narrowings that value is made of
	// isAssigned says that an assignment showed it, which a loop or a closure may undo.
	isAssigned bool
}

// A test is what follows from an expression's being true, or false.
type test struct {
	whenTrue, whenFalse []narrowing
	// isAsserted says that the expression is a call whose first argument is then true.
	isAsserted bool
}

func (t test) negated() test { return test{whenTrue: t.whenFalse, whenFalse: t.whenTrue} }

// Narrowings are searched linearly and evaluated recursively, so both are bounded.
const (
	maxNarrowings  = 48
	maxNarrowDepth = 24
)

// pathOf returns the key under which an expression is narrowed, if it can be.
func (l *lowerer) pathOf(n *node) (path narrowing, ok bool) {
	n = bare(n)
	if n.End()-n.Start() > maxLiteral {
		return path, false
	}
	root := n
	for root.Kind() == js.Member || root.Kind() == js.NonNull || root.Kind() == js.Subscript {
		root = root.First()
	}
	if path.path = l.text(n); root.Kind() != js.Identifier && root.Kind() != js.This {
		return path, false
	}
	if root != n && strings.ContainsAny(path.path, "?!\n") {
		path.path = strings.Map(func(r rune) rune {
			if r == '?' || r == '!' || r == '\n' {
				return -1
			}
			return r
		}, path.path)
	}
	path.root = l.lookUp(values, l.text(root))
	return path, true
}

func (l *lowerer) recent() []narrowing { return l.narrowed[max(len(l.narrowed)-maxNarrowings, 0):] }

// narrowingOf returns what is known of an expression here; its value is None if nothing is.
func (l *lowerer) narrowingOf(n *node) (narrowing, bool) {
	wanted, ok := l.pathOf(n)
	for i := len(l.narrowed) - 1; ok && i >= max(len(l.narrowed)-maxNarrowings, 0); i-- {
		known := &l.narrowed[i]
		// A closure may run after a member has changed, or a variable.
		if known.path == wanted.path && known.root == wanted.root && (i >= l.floor || !known.isAssigned && bare(n).Kind() == js.Identifier) {
			return *known, true
		}
	}
	return wanted, ok
}

// current returns the narrowed type of n, whose declared type is x.
func (l *lowerer) current(n *node, x exprID) exprID {
	if len(l.narrowed) == 0 {
		return x
	}
	if known, _ := l.narrowingOf(n); known.value != facts.None {
		return known.value
	}
	return x
}

// peek returns the current type of a path that has been lowered already.
func (l *lowerer) peek(n *node) exprID { return l.current(n, l.peekDeclared(n)) }

func (l *lowerer) peekDeclared(n *node) exprID {
	switch n = bare(n); n.Kind() {
	case js.Member:
		return l.b.Member(l.peek(n.Child(js.FieldObject)), l.text(n.Last()), 0)
	case js.Subscript:
		return l.b.Custom(OpIndex, l.peek(n.Child(js.FieldObject)), facts.Unknown)
	case js.Identifier, js.This:
		x, _ := l.reference(n)
		return l.unwrapped(n, x)
	}
	return facts.Unknown
}

func (l *lowerer) assume(narrowings []narrowing) { l.narrowed = append(l.narrowed, narrowings...) }

// assumeUnassigned leaves out the variables assigned since the count of assignments was as given.
func (l *lowerer) assumeUnassigned(narrowings []narrowing, since int) {
	for _, n := range narrowings {
		if n.root == nil || n.root.assignedAt <= since {
			l.narrowed = append(l.narrowed, n)
		}
	}
}

func (l *lowerer) assuming(narrowings []narrowing, n *node, wanted exprID) exprID {
	mark := len(l.narrowed)
	l.assume(narrowings)
	x := l.expect(n, wanted)
	l.narrowed = l.narrowed[:mark]
	return x
}

func (l *lowerer) noteAssignment(target *node, value exprID) {
	assigned, ok := l.pathOf(target)
	if !ok {
		return
	}
	recent := l.recent()
	for i := range recent {
		if rest, ok := strings.CutPrefix(recent[i].path, assigned.path); ok && recent[i].root == assigned.root && (rest == "" || rest[0] == '.') {
			recent[i].value = facts.None
		}
	}
	v := assigned.root
	if v != nil && target.Kind() == js.Identifier {
		l.assignments++
		if v.assignedAt = l.assignments; v.evolves {
			v.given, assigned.value = addAlternative(v.given, value), l.b.Value(value)
		}
	}
	if assigned.isAssigned = true; assigned.value == facts.None {
		assigned.value = l.b.Custom(OpAssigned, l.peekDeclared(target), value)
	}
	if value != l.nothing {
		l.narrowed = append(l.narrowed, assigned)
	}
}

// forgetAssigned drops what assignments have shown, as a loop may repeat after others.
func (l *lowerer) forgetAssigned() {
	recent := l.recent()
	for i := range recent {
		if recent[i].isAssigned {
			recent[i].value = facts.None
		}
	}
}

// narrow applies an operator to a path for both outcomes of a test.
func (l *lowerer) narrow(n *node, operator string, args ...exprID) (t test) {
	if n = bare(n); n.Kind() == js.Assignment {
		n = n.Child(js.FieldLeft)
	}
	holds, ok := l.narrowingOf(n)
	if !ok || holds.depth >= maxNarrowDepth {
		return t
	}
	x := l.peek(n)
	holds.depth, holds.isAssigned = holds.depth+1, false
	fails := holds
	holds.value, fails.value = l.b.Custom(operator, x, args...), l.b.Custom(Not+operator, x, args...)
	return test{whenTrue: []narrowing{holds}, whenFalse: []narrowing{fails}}
}

// join returns what holds after either of two sets of narrowings.
func (l *lowerer) join(a, b []narrowing) (both []narrowing) {
	for i, left := range a {
		isSame := func(n narrowing) bool { return n.path == left.path && n.root == left.root }
		if slices.ContainsFunc(a[i+1:], isSame) {
			continue
		}
		for _, right := range slices.Backward(b) {
			if isSame(right) {
				if left.depth = max(left.depth, right.depth) + 1; left.depth < maxNarrowDepth {
					left.value = l.b.Value(l.b.Union(left.value, right.value))
					both = append(both, left)
				}
				break
			}
		}
	}
	return both
}

// concat returns what holds after both of two sets of narrowings.
func concat(a, b []narrowing) []narrowing {
	all := slices.Concat(a, b)
	return all[max(len(all)-maxNarrowings, 0):]
}
