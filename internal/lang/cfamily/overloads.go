package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A writtenCall is a call in the C++ file that is being resolved.
type writtenCall struct {
	e    *eval.Evaluator
	id   facts.ExprID
	args []facts.ExprID
	name string // of a function that is no member, or empty
	line int32
}

// choose returns the overloads that the call may mean.
func (c writtenCall) choose(set eval.Meaning) (chosen []eval.Symbol) {
	e := c.e
	// A library's overloads of a standard name can't be seen, so the only one here may not be meant.
	hasRivals := set.Syms[0].Decl().Kind == facts.Function && (isStandardFunction(c.name) || isStandardTemplate(c.name))
	if len(set.Syms) == 1 && !hasRivals {
		return set.Syms
	}
	picked := keep(e.Picked(keep(exactOverloads(e, set, c.args), c.mayReach), c.id), c.fits)
	if len(picked) == 0 {
		picked = e.Picked(prefer(e.Signatures(e.TypeOf([]eval.Meaning{set}), false), c.mayReach), c.id)
	}
	if hasRivals {
		picked = keep(picked, c.fits)
	}
	for _, s := range best(picked, c.countMoved) {
		chosen = append(chosen, s.Sym)
	}
	return chosen
}

// parameters yields each parameter that has an argument of its own, with that.
func (c writtenCall) parameters(s eval.Signature) func(func(facts.Param, facts.ExprID) bool) {
	return func(yield func(facts.Param, facts.ExprID) bool) {
		for i, p := range s.Params() {
			if i >= len(c.args) || p.Flags&facts.Variadic != 0 || !yield(p, c.args[i]) {
				return
			}
		}
	}
}

func (c writtenCall) fits(s eval.Signature) bool {
	for p, arg := range c.parameters(s) {
		wanted := c.e.Substitute(c.e.Type(s.Sym.Unit, p.Type), s.Env)
		if (rules{}).Conversion(c.e, c.e.Type(c.e.Own(), arg), wanted) == eval.Misfit {
			return false
		}
	}
	return true
}

// mayReach rules out what types alone don't: a reference that can't bind, and a later declaration.
func (c writtenCall) mayReach(s eval.Signature) bool {
	e, own := c.e, c.e.Own()
	if d := s.Sym.Decl(); s.Sym.Unit == own && d.Kind == facts.Function && d.Line > c.line &&
		!slices.ContainsFunc(c.args, func(arg facts.ExprID) bool { return !isArithmetic(unmarked(e.Type(own, arg))) }) {
		return false // an argument of a class could still lead to it
	}
	for p, arg := range c.parameters(s) {
		if !strings.HasSuffix(p.Name, "&") {
			continue
		}
		wanted, actual := e.Type(s.Sym.Unit, p.Type), e.Type(own, arg)
		switch to := unmarked(wanted); {
		case isMarked(wanted, constMark) || !isKnown(to) || pointee(to) != nil:
		case isMarked(wanted, rvalueMark):
			if fit := standardFit(e, unmarked(actual), to); c.isNamed(arg) && (fit == eval.Identical || fit == eval.Subtype) {
				return false
			}
		case isMarked(actual, constMark) || c.isTemporary(arg):
			return false
		}
	}
	return true
}

// countMoved counts the temporaries that go to an rvalue reference, which suits them best.
func (c writtenCall) countMoved(s eval.Signature) (count int) {
	for p, arg := range c.parameters(s) {
		if !strings.HasSuffix(p.Name, "&&") || !c.isTemporary(arg) {
			continue
		}
		if standardFit(c.e, unmarked(c.e.Type(c.e.Own(), arg)), unmarked(c.e.Type(s.Sym.Unit, p.Type))) == eval.Identical {
			count++
		}
	}
	return count
}

// isNamed reports whether an argument is surely a variable or a field.
func (c writtenCall) isNamed(arg facts.ExprID) bool {
	own := c.e.Own()
	switch x := own.Facts.Expr(arg); x.Op {
	case facts.OpValue:
		return own.Facts.Expr(x.X).Op != facts.OpUnion // a ? b : c
	case facts.OpName, facts.OpMember:
		found := c.e.Meanings(own, arg)
		return len(found) == 1 && len(found[0].Syms) > 0 && (found[0].Syms[0].Decl().Kind == facts.Field || found[0].Syms[0].Decl().Kind == facts.Variable)
	}
	return false
}

// isTemporary reports whether an argument is surely an rvalue: T(...) or std::move(...).
func (c writtenCall) isTemporary(arg facts.ExprID) bool {
	own := c.e.Own()
	x := own.Facts.Expr(arg)
	if x.Op != facts.OpCall {
		return false
	}
	found := c.e.Meanings(own, x.X)
	if len(found) != 1 || len(found[0].Syms) == 0 {
		return false
	}
	callee := found[0].Syms[0]
	return callee.Decl().Kind.IsType() || callee.Unit.IsPrelude() && callee.Decl().Name == "move"
}
