package cfamily

// This file links the use of an overloaded operator to the function that defines it. An operator
// counts as a call only where it is found: nearly all are built in, or a library's.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// applied notes the use of an operator, and returns its value. Plain is the value where it is not overloaded.
func (x *extractor) applied(n *node, symbol string, plain facts.ExprID, operands ...facts.ExprID) facts.ExprID {
	if !x.source.IsCPP || !x.code.open || len(operands) == 0 || symbol == "" || strings.Trim(symbol, "+-*/%^&|~!=<>[]") != "" {
		return plain
	}
	name := "operator" + symbol
	asMember := x.Call(x.Member(operands[0], name, 0), 0, operands[1:]...)
	asFunction := facts.Unknown
	if symbol != "=" && symbol != "[]" && symbol != "->" {
		asFunction = x.Call(x.unqualified(name, 0), 0, operands...)
	}
	use := x.Custom(opApplied, plain, asMember, asFunction)
	x.refer(facts.UsesType, use, n.Line())
	return use
}

// symbolOf returns the operator of an expression with one operand or two.
func (x *extractor) symbolOf(n *node) string {
	source, first, last := x.Tree.Source, n.First(), n.Last()
	switch {
	case first == nil:
		return ""
	case first != last:
		return strings.TrimSpace(source[first.End():last.Start()])
	}
	return strings.TrimSpace(source[n.Start():first.Start()] + source[first.End():n.End()])
}

// An operatorCall is an overload of an operator, and the call that would reach it.
type operatorCall struct {
	eval.Signature
	call facts.ExprID
}

// overloadedBy returns the functions of the tree that a use of an operator in the evaluator's own file may mean.
func overloadedBy(e *eval.Evaluator, use facts.Expr) (overloads []operatorCall) {
	own := e.Own()
	calls := own.Facts.Args(use)
	asMember := own.Facts.Expr(calls[0])
	member := own.Facts.Expr(asMember.X)
	name, operands := own.Facts.Text(member), slices.Concat([]facts.ExprID{member.X}, own.Facts.Args(asMember))
	if !slices.ContainsFunc(operands, func(id facts.ExprID) bool { return isDeclaredValue(e.Type(own, id)) }) {
		return nil
	}
	add := func(call facts.ExprID, found []eval.Meaning, suits func(writtenCall, eval.Signature) bool) {
		if len(found) == 0 || len(found[0].Syms) == 0 || found[0].Syms[0].Unit.IsPrelude() {
			return
		}
		c := writtenCall{e: e, id: call, args: own.Facts.Args(own.Facts.Expr(call)), line: maxLine}
		fitting := keep(e.Signatures(e.TypeOf(found[:1]), false), func(s eval.Signature) bool {
			return len(s.Params()) == len(c.args) && suits(c, s) && c.fits(s) && c.mayReach(s)
		})
		if len(fitting) > 1 {
			fitting = best(e.Picked(fitting, call), c.countMoved)
		}
		for _, s := range fitting {
			overloads = append(overloads, operatorCall{s, call})
		}
	}
	if left := e.Type(own, member.X); isDeclaredValue(left) {
		add(calls[0], e.Meanings(own, asMember.X), func(c writtenCall, s eval.Signature) bool { return name != "operator=" || c.assigns(left, s) })
	}
	if calls[1] != facts.Unknown {
		found := e.Meanings(own, own.Facts.Expr(calls[1]).X)
		if len(found) > 0 && (len(found[0].Syms) == 0 || found[0].Syms[0].Decl().Kind != facts.Function) {
			found = nil // the members of the class around an operator hide nothing
		}
		add(calls[1], withAssociated(e, found, name, operands), writtenCall.namesOperand)
	}
	return overloads
}

// maxLine keeps mayReach from ruling out a later declaration, which an operand's class leads to.
const maxLine = 1<<31 - 1

// isDeclaredValue reports whether t is an object of one of the tree's classes or enums.
func isDeclaredValue(t *eval.Type) bool {
	t = unmarked(t)
	return (t.Kind == eval.Instance || t.Kind == eval.Self) && !t.Sym.Unit.IsPrelude()
}

// namesOperand reports whether a parameter has the very class of its operand, or a base of that.
// An overload that only a conversion or a template reaches often loses to one that can't be seen.
func (c writtenCall) namesOperand(s eval.Signature) bool {
	for p, arg := range c.parameters(s) {
		wanted := unmarked(c.e.Type(s.Sym.Unit, p.Type))
		if isDeclaredValue(wanted) && c.e.AsInstanceOf(c.e.Type(c.e.Own(), arg), wanted.Sym) != nil {
			return true
		}
	}
	return false
}

// assigns reports whether an operator= is meant, rather than one that the compiler writes for the class.
func (c writtenCall) assigns(left *eval.Type, s eval.Signature) bool {
	class, right := unmarked(left).Sym, c.e.Type(c.e.Own(), c.args[0])
	if c.e.Parent(s.Sym) != class || !isKnown(unmarked(right)) {
		return false
	}
	return c.e.AsInstanceOf(right, class) == nil || c.namesOperand(s)
}

// maxOperatorOverloads is the most overloads that are still an answer.
const maxOperatorOverloads = 3

func linkOperator(e *eval.Evaluator, ref facts.Ref, use facts.Expr) {
	overloads := overloadedBy(e, use)
	if len(overloads) > maxOperatorOverloads {
		return
	}
	var to eval.Targets
	for _, r := range overloads {
		addDefinitions(e, &to, r.Sym)
		// An operand of an unknown type may lead to an overload that was not looked at.
		to.Unknown = to.Unknown || slices.ContainsFunc(e.Own().Facts.Args(e.Own().Facts.Expr(r.call)), func(arg facts.ExprID) bool {
			return e.Type(e.Own(), arg) == eval.Unknown
		})
	}
	if ref.Kind = facts.Calls; len(to.Symbols) > 0 {
		e.LinkTo(ref, to)
	}
}

// resultOfOperator returns the result that the overloads agree on, or else the plain one.
func resultOfOperator(e *eval.Evaluator, u *eval.Unit, use facts.Expr) *eval.Type {
	var result *eval.Type
	if u == e.Own() {
		for _, r := range overloadedBy(e, use) {
			t := e.Substitute(e.Result(r.Signature), e.Bind(r.Signature, nil))
			if result != nil && !result.Same(t) {
				return eval.Unknown
			}
			result = t
		}
	}
	if result == nil {
		return e.Type(u, use.X)
	}
	return result
}

// calledObject returns the operator() that a call of an object of the tree means, if it is one.
func calledObject(e *eval.Evaluator, ref facts.Ref, id facts.ExprID) (to eval.Targets) {
	own := e.Own()
	call := own.Facts.Expr(id)
	if !isCPP(own) {
		return to
	}
	if object := e.Type(own, call.X); isDeclaredValue(object) {
		return targetsOf(e, e.Member(object, "operator()", 0), writtenCall{e: e, id: id, args: own.Facts.Args(call), line: ref.Line}.choose)
	}
	return to
}
