package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A callSite is a Call expression. Its arguments are evaluated only on demand,
// so that a caller depends on no more than it needs.
type callSite struct {
	unit *Unit
	expr facts.Expr
}

func (c callSite) args() []facts.ExprID { return c.unit.Facts.Args(c.expr) }

func (c callSite) constructs() bool { return c.expr.Mode&facts.New != 0 }

// argument returns argument i without the keyword that it may be passed by.
func (c callSite) argument(i int) (id facts.ExprID, keyword string) {
	id = c.args()[i]
	if x := c.unit.Facts.Expr(id); x.Op == facts.OpKeyword {
		return x.X, c.unit.Facts.Text(x)
	}
	return id, ""
}

// needsContext reports whether an argument's own type depends on what the call
// expects of it, as that of a lambda with unannotated parameters does.
func (e *Evaluator) needsContext(u *Unit, id facts.ExprID) bool {
	x := u.Facts.Expr(id)
	if x.Op == facts.OpCall && e.traits.Structural { // as in pipe(list, map(x => x.name))
		return slices.ContainsFunc(u.Facts.Args(x), func(arg facts.ExprID) bool {
			return u.Facts.Expr(arg).Op != facts.OpCall && e.needsContext(u, arg)
		})
	}
	if x.Op == facts.OpInstance || x.Op == facts.OpValue {
		x = u.Facts.Expr(x.X)
	}
	if x.Op != facts.OpDeclared {
		return false
	}
	_, context := e.Inferred(e.Declared(u, x.Decl()))
	return context != facts.None
}

func (e *Evaluator) callResult(c callSite) *Type {
	return Distribute(e.Type(c.unit, c.expr.X), func(callee *Type) *Type {
		if callee.Kind != Intersection || !c.constructs() || !slices.ContainsFunc(callee.Args, e.isMixin) {
			return e.resultOf(callee, c)
		}
		made := mapTypes(callee.Args, func(part *Type) *Type { return e.resultOf(part, c) })
		if made = slices.DeleteFunc(made, func(t *Type) bool { return t == Unknown }); len(made) == 0 {
			return Unknown
		}
		return IntersectionOf(made...)
	})
}

// isMixin reports whether a constructor adds to what those beside it make, rather
// than being an alternative to them: it takes whatever they take.
func (e *Evaluator) isMixin(t *Type) bool {
	signatures := e.Signatures(t, true)
	if len(signatures) != 1 {
		return false
	}
	params := signatures[0].Params()
	return signatures[0].Sym.Unit == nil || len(params) == 1 && params[0].Flags&facts.Variadic != 0
}

func (e *Evaluator) resultOf(callee *Type, c callSite) *Type {
	switch {
	case callee.Kind == External && c.constructs():
		return outsideValue(callee)
	case callee.Kind == External && e.traits.ClosedWorld:
		return Outside
	}
	return e.overChosen(callee, c, func(s Signature) *Type { return e.resultOfSignature(s, c) })
}

func (e *Evaluator) resultOfSignature(s Signature, c callSite) *Type {
	result := e.Result(s)
	if !result.generic {
		return result
	}
	args := e.inferTypeArgs(s, c, len(c.args()))
	if s.constructs != nil {
		s.Env = nil // what is constructed is not seen through its constructor
	}
	return e.Substitute(result, e.Bind(s, args))
}

// ExpectedArgument evaluates an Expected expression: the type that a call expects
// of an argument, as far as the other arguments tell, and then the expression
// result, which is what is expected of the call, or None.
func (e *Evaluator) ExpectedArgument(u *Unit, x facts.Expr, result facts.ExprID) *Type {
	c, index := callSite{u, u.Facts.Expr(x.X)}, x.Index()
	if x.Op != facts.OpExpected || c.expr.Op != facts.OpCall || index >= len(c.args()) {
		return Unknown
	}
	return Distribute(e.Type(c.unit, c.expr.X), func(callee *Type) *Type {
		return e.overChosen(callee, c, func(s Signature) *Type { return e.expectedBy(s, c, index, result) })
	})
}

func (e *Evaluator) expectedBy(s Signature, c callSite, index int, result facts.ExprID) *Type {
	_, keyword := c.argument(index)
	expected := e.ParamType(s, index, keyword)
	switch {
	case expected == nil:
		return Unknown
	case !expected.generic:
		return expected
	}
	args := e.inferTypeArgs(s, c, index)
	if result != facts.None && slices.Contains(args, nil) {
		in := e.newInference(s.TypeParams, args)
		in.learn(e.Result(s), e.Type(c.unit, result))
		args = in.fixed
	}
	return e.Substitute(expected, e.Bind(s, args))
}

// contextualParam types an unannotated parameter by what is expected of its function.
func (e *Evaluator) contextualParam(function Symbol, index int) *Type {
	_, context := e.Inferred(function)
	var types []*Type
	for _, expected := range e.Type(function.Unit, context).Parts() {
		for _, s := range e.Signatures(expected, false) {
			if t := e.ParamType(s, index, ""); t != nil {
				types = append(types, e.Substitute(t, s.Env))
				break
			}
		}
	}
	if len(types) == 0 {
		return Unknown
	}
	return UnionOf(types...)
}
