package eval

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// nameless is the origin of a value that comes from outside by a way that has no name.
var nameless = new(OutsideName)

// Origin says how a value comes from outside the tree, also where its type is unknown. Its
// Path has "()" for each call on the way, as in "create().get". Its Package is nil where the
// way has no name: from a builtin, or through an operator. It is nil for any other value.
func (e *Evaluator) Origin(u *Unit, id facts.ExprID) *OutsideName {
	if id <= facts.Unknown {
		return nil
	}
	return e.origins.get(e, memoKey(u, 0, int32(id)), func() *OutsideName {
		t := e.Type(u, id)
		if t.Outside != nil {
			return t.Outside
		}
		var origin *OutsideName
		if isInDoubt(t) {
			origin = e.traceOrigin(u, id)
		}
		if origin == nil && t.Kind == External {
			return nameless
		}
		return origin
	})
}

// isInDoubt also holds for a module that is no file, as some rules wrap a receiver in one.
func isInDoubt(t *Type) bool {
	for _, part := range t.Parts() {
		if part.Kind == KindUnknown || part.Kind == External || part.Kind == Module && len(part.Args) > 0 {
			return true
		}
	}
	return false
}

func (e *Evaluator) traceOrigin(u *Unit, id facts.ExprID) *OutsideName {
	x := u.Facts.Expr(id)
	args := u.Facts.Args(x)
	switch x.Op {
	case facts.OpCall:
		if callee := e.Origin(u, x.X); callee != nil {
			return callee.extended("()")
		}
		return e.declaredOrigin(u, x.X)
	case facts.OpMember:
		if origin := e.declaredOrigin(u, id); origin != nil {
			return origin
		}
		return e.Origin(u, x.X).extended("." + u.Facts.Text(x))
	case facts.OpName, facts.OpDeclared:
		return e.declaredOrigin(u, id)
	case facts.OpValue, facts.OpKeyword, facts.OpInstantiate:
		return e.Origin(u, x.X)
	case facts.OpUnion:
		return e.commonOrigin(u, args)
	case facts.OpParam: // of a function that is passed to an outside one
		_, context := e.Inferred(e.operandDecl(u, x))
		return e.Origin(u, context).withoutName()
	case facts.OpExpected:
		return e.Origin(u, u.Facts.Expr(x.X).X).withoutName()
	case facts.OpCustom:
		if len(args) > 0 && e.Type(u, id).Kind == Module {
			return e.Origin(u, args[0])
		}
	}
	return e.Origin(u, x.X).withoutName()
}

// declaredOrigin returns that of a variable's value, or of a function's result.
func (e *Evaluator) declaredOrigin(u *Unit, id facts.ExprID) *OutsideName {
	meanings := e.Meanings(u, id)
	if len(meanings) == 0 || len(meanings[0].Syms) == 0 || meanings[0].Syms[0].Unit.prelude {
		return nil
	}
	s := meanings[0].Syms[0]
	value := s.Decl().Type
	if value == facts.None {
		value, _ = e.Inferred(s)
	}
	if len(meanings) > 1 {
		return e.Origin(s.Unit, value).withoutName()
	}
	return e.Origin(s.Unit, value)
}

func (e *Evaluator) commonOrigin(u *Unit, parts []facts.ExprID) (common *OutsideName) {
	for _, part := range parts {
		switch origin := e.Origin(u, part); {
		case origin == nil && isInDoubt(e.Type(u, part)):
			return nil
		case origin == nil && e.Type(u, part) == Nothing:
		case common == nil && origin != nil:
			common = origin
		case origin == nil || origin.Package == nil || common.Package == nil || !origin.Equals(common):
			common = nameless
		}
	}
	return common
}

func (n *OutsideName) withoutName() *OutsideName {
	if n == nil {
		return nil
	}
	return nameless
}

func (n *OutsideName) extended(suffix string) *OutsideName {
	if n == nil || n.Package == nil || strings.Count(n.Path, ".") >= maxOutsideParts {
		return n.withoutName()
	}
	longer := *n
	longer.Path += suffix
	return &longer
}

// asClassMember reads "Session.new().get" as "Session.get". Only convention says what new returns.
func (n *OutsideName) asClassMember() *OutsideName {
	class, member, found := strings.Cut(n.Path, ".new().")
	if !found || strings.ContainsAny(member, ".(") || strings.Contains(class, "(") || n.OfValue {
		return nil
	}
	return &OutsideName{Package: n.Package, Path: class + "." + member, OfValue: true, Rule: ruleOutsideClass}
}
