package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func (e *extractor) block(n *node) {
	for c := n.First(); c != nil; c = c.Next() {
		e.statement(c)
	}
}

func (e *extractor) statement(n *node) {
	switch n.Kind() {
	case kExpressionStatement, kBlock, kElse, kFinally:
		e.block(n)
	case kAssignment:
		e.assignment(n)
	case kAugmentedAssignment:
		e.augmentedAssignment(n)
	case kReturn:
		value := e.nothing
		if n.First() != nil {
			value = e.expression(n.First())
		}
		e.scope.frame.returns.add(value)
		e.ended = true
	case kRaise, kJump:
		e.block(n)
		e.ended = true
	case kIf:
		e.ifStatement(n)
	case kFor:
		items := e.iterated(n.Child(fRight), n.First().Kind() == kAsync)
		e.loop(n.Child(fBody), func() {
			e.assign(n.Child(fLeft), items, nil)
			e.block(n.Child(fBody))
		})
		e.loopElse(n)
	case kWhile:
		e.loop(n.Child(fBody), func() {
			e.assume(e.condition(n.Child(fCondition)).yes)
			e.block(n.Child(fBody))
		})
		e.loopElse(n)
	case kTry:
		e.tryStatement(n)
	case kWith:
		e.withStatement(n)
	case kMatch:
		e.matchStatement(n)
	case kAssert:
		holds := e.condition(n.First()).yes
		e.expression(n.First().Next())
		e.assume(holds)
	case kFunction, kClass:
		e.definition(n, nil)
	case kDecorated:
		e.definition(n.Child(fDefinition), n)
	case kTypeAlias:
		e.typeAliasStatement(n)
	case kImport:
		e.importStatement(n)
	case kImportFrom:
		e.importFrom(n)
	case kDelete:
		e.deleted(n)
	case kGlobal, kNonlocal:
		e.outerNames(n)
	default:
		e.expression(n)
	}
}

// ifStatement lowers an if or elif clause, and the clauses after it.
func (e *extractor) ifStatement(n *node) {
	var outcomes []outcome
	// Each failed condition narrows the clauses after it, so all share one branch.
	rest := e.branch(func() {
		var failed []change
		for clause := n; clause != nil; clause = nextClause(clause) {
			if clause.Kind() == kElse {
				e.block(clause)
				return
			}
			condition := clause.Child(fCondition)
			mark := len(e.trail)
			verdict := e.condition(condition)
			failed = e.changesSince(mark, failed)
			typeChecking := e.spelling(condition) == "TYPE_CHECKING"
			asScript := condition != nil && e.text(condition.First()) == "__name__" && strings.Contains(e.text(condition), "==")
			taken := e.branch(func() {
				wasTypeChecking, wasScript := e.typeChecking, e.asScript
				e.typeChecking, e.asScript = wasTypeChecking || typeChecking, wasScript || asScript
				e.assume(verdict.yes)
				e.block(clause.Child(fBody))
				e.typeChecking, e.asScript = wasTypeChecking, wasScript
			})
			for _, c := range failed {
				if !slices.ContainsFunc(taken.changes, func(t change) bool { return t.variable == c.variable }) {
					taken.changes = append(taken.changes, c)
				}
			}
			outcomes = append(outcomes, taken)
			mark = len(e.trail)
			e.assume(verdict.no)
			failed = e.changesSince(mark, failed)
		}
	})
	e.join(append(outcomes, rest)...)
	if e.spelling(n.Child(fCondition)) == "TYPE_CHECKING" {
		// What a type checker is told overrides the stand-ins that the program runs with.
		for _, c := range outcomes[0].changes {
			e.set(c.variable, c.binding)
		}
	}
}

// changesSince adds the present bindings of the variables set since a mark on the trail.
func (e *extractor) changesSince(mark int, changes []change) []change {
	for _, c := range e.trail[mark:] {
		changes = slices.DeleteFunc(changes, func(old change) bool { return old.variable == c.variable })
		if len(changes) < maxPaths {
			changes = append(changes, change{c.variable, c.variable.binding})
		}
	}
	return changes
}

func nextClause(clause *node) *node {
	next := clause.Next()
	if clause.Kind() == kIf {
		next = clause.Child(fBody).Next()
	}
	for next != nil && next.Kind() != kElif && next.Kind() != kElse {
		next = next.Next()
	}
	return next
}

func (e *extractor) loopElse(n *node) {
	if clause := n.Find(kElse); clause != nil {
		e.join(e.branch(func() { e.block(clause) }), outcome{})
	}
}

func (e *extractor) tryStatement(n *node) {
	body := e.branch(func() { e.block(n.Child(fBody)) })
	outcomes := []outcome{e.branch(func() {
		for _, c := range body.changes {
			e.set(c.variable, c.binding)
		}
		e.ended = body.ended
		e.block(n.Find(kElse))
	})}
	interrupted := outcome{changes: body.changes}
	for clause := range n.Children() {
		if clause.Kind() == kExcept {
			outcomes = append(outcomes, e.branch(func() {
				e.join(interrupted, outcome{})
				e.exceptClause(clause)
			}))
		}
	}
	if final := n.Find(kFinally); final != nil {
		// It runs after the branches that end, too, but those don't go on past it.
		if !slices.ContainsFunc(outcomes, func(o outcome) bool { return !o.ended }) {
			e.join(interrupted, outcome{})
		}
		defer e.block(final)
	}
	e.join(outcomes...)
}

func (e *extractor) exceptClause(n *node) {
	caught := facts.Unknown
	for c := range n.Children() {
		switch {
		case c.Kind() == kBlock:
			e.block(c)
		case c.Kind() == kAsPattern:
			e.assign(c.Child(fAlias), e.custom(opInstance, e.expression(c.First())), nil)
		case c.Field() == fAlias:
			e.assign(c, e.custom(opInstance, caught), nil)
		default:
			caught = e.expression(c)
		}
	}
}

func (e *extractor) withStatement(n *node) {
	async, clause := n.First().Kind() == kAsync, n.First()
	if async {
		clause = clause.Next()
	}
	for item := range clause.Children() {
		e.withItem(item.First(), async)
	}
	ended := e.ended
	e.block(n.Child(fBody))
	if n.Child(fBody).Last().Kind() == kRaise {
		e.ended = ended // the manager may be there to catch it
	}
}

func (e *extractor) withItem(n *node, async bool) {
	switch n.Kind() {
	case kParenthesized, kTuple:
		for c := range n.Children() {
			e.withItem(c, async)
		}
	case kAsPattern:
		e.assign(n.Child(fAlias), e.managed(n.First(), async), nil)
	default:
		e.managed(n, async)
	}
}

func (e *extractor) matchStatement(n *node) {
	subject, value := n.First(), e.expression(n.First())
	for c := subject.Next(); c != nil && c.Kind() != kBlock; c = c.Next() {
		e.expression(c)
		subject, value = nil, facts.Unknown
	}
	outcomes := []outcome{{}}
	for clause := range n.Child(fBody).Children() {
		outcomes = append(outcomes, e.branch(func() {
			for c := range clause.Children() {
				switch c.Kind() {
				case kBlock:
					e.block(c)
				case kIfClause:
					e.assume(e.condition(c.First()).yes)
				default:
					if matched := e.pattern(c, value); matched != facts.None {
						e.assume(e.narrow(subject, value, matched, false).yes)
					}
				}
			}
		}))
	}
	e.join(outcomes...)
}

// outerNames lowers a global or nonlocal statement.
func (e *extractor) outerNames(n *node) {
	if e.scope == e.module {
		return
	}
	for c := range n.Children() {
		name := e.text(c)
		if n.Kind() == kGlobal {
			e.scope.variable(name).outer = e.module.variable(name)
		} else if outer := e.find(name); outer != nil && outer.scope != e.scope {
			e.scope.variable(name).outer = outer
		}
	}
}
