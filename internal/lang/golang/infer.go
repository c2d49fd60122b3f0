package golang

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// An inference finds the one instance of a generic interface that a method set
// could satisfy. Each type parameter takes the first type that stands in its
// place; the caller then compares the signatures as for any interface.
type inference struct {
	*eval.Evaluator
	params []eval.Symbol
	args   []typeExpr
	failed bool // a parameter stood for no result, or for several
}

func instanceFor(e *eval.Evaluator, generic eval.Symbol, wanted demands, set *methodSet) (instance namedType, ok bool) {
	in := inference{Evaluator: e, params: e.TypeParams(generic)}
	in.args = slices.Repeat([]typeExpr{{unit: generic.Unit, id: facts.Unknown}}, len(in.params))
	for _, method := range wanted.methods {
		if have := set.byID[idOf(method.Symbol)]; len(have) > 0 {
			in.matchSignatures(method, have[0])
		}
	}
	for at, param := range in.params {
		in.failed = in.failed || lacksMethods(e, in.args[at], typeExpr{param.Unit, param.Decl().Type, in.args})
	}
	return namedType{generic, in.args}, !in.failed
}

// lacksMethods reports whether a declared type is without the methods that a constraint names.
func lacksMethods(e *eval.Evaluator, argument, constraint typeExpr) bool {
	_, constraints := unalias(e, constraint)
	types := declaredTypes(e, argument)
	if len(constraints) == 0 || len(types) == 0 || types[0].Decl().Kind == facts.TypeParam {
		return false
	}
	wanted, set := demandsOf(e, constraints[0]), methodSetOf(e, types[0].Symbol)
	return !wanted.constraint && !set.hasNames(wanted)
}

func (in *inference) matchSignatures(want, have namedType) {
	w, h := want.Decl(), have.Decl()
	for i := range min(len(w.Params), len(h.Params)) {
		in.match(want.part(w.Params[i].Type), have.part(h.Params[i].Type))
	}
	in.match(want.part(w.Type), have.part(h.Type))
}

func (in *inference) match(want, have typeExpr) {
	if !in.Enter() {
		return
	}
	defer in.Leave()
	want, named := unalias(in.Evaluator, want)
	have, _ = unalias(in.Evaluator, have)
	w, h := want.unit.Facts.Expr(want.id), have.unit.Facts.Expr(have.id)
	if len(named) > 0 {
		if at := slices.Index(in.params, named[0].Symbol); at >= 0 {
			if have.id == facts.None || h.Op == facts.OpTuple {
				in.failed = true
			} else if in.args[at].id == facts.Unknown {
				in.args[at] = have
			}
			return
		}
	}
	switch {
	case w.Op != h.Op:
	case w.Op == facts.OpDeclared:
		in.matchSignatures(namedType{in.Declared(want.unit, w.Decl()), want.args}, namedType{in.Declared(have.unit, h.Decl()), have.args})
	case w.Op == facts.OpCustom:
		in.match(want.at(w.X), have.at(h.X))
	default:
		wants, haves := want.unit.Facts.Args(w), have.unit.Facts.Args(h)
		for i := range min(len(wants), len(haves)) {
			in.match(want.at(wants[i]), have.at(haves[i]))
		}
	}
}
