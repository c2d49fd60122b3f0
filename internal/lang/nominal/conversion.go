package nominal

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func isPrimitive(t *eval.Type) bool {
	name := builtinName(t)
	return strings.HasPrefix(name, "_") && name != arrayType
}

// isValueType reports whether t has no null.
func (r *Rules) isValueType(t *eval.Type) bool {
	return isPrimitive(t) || r.Platform.CLR && t.Kind == eval.Instance && builtinName(t) != nullableType &&
		(t.Sym.Decl().Kind == facts.Struct || t.Sym.Decl().Kind == facts.Enum)
}

func (r *Rules) widens(actual, wanted *eval.Type) bool {
	if actual.Kind == eval.Literal {
		actual = actual.Args[0]
	}
	return slices.Contains(r.Platform.Widens[builtinName(actual)], builtinName(wanted))
}

// Conversion adds numbers, boxes, lambdas and type arguments to subtyping.
func (r *Rules) Conversion(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	if !e.Enter() {
		return eval.Unsure
	}
	defer e.Leave()
	if actual.Kind == eval.Meta {
		if object := r.Apparent(e, actual); object != nil {
			actual = object
		}
	}
	switch {
	case actual.Kind == eval.Literal:
		if _, isNumber := r.Platform.Widens[builtinName(wanted)]; isNumber && wanted.Sym != actual.Args[0].Sym && builtinName(wanted) != "_char" {
			return eval.Subtype
		}
		return r.Conversion(e, actual.Args[0], wanted)
	case actual.Kind == eval.Union && actual != eval.Nothing, actual.Kind == eval.Intersection, wanted.Kind == eval.Union:
		return e.NominalFit(actual, wanted)
	case actual.Kind == eval.Function || actual.Kind == eval.Overloads || actual.Kind == eval.Extension || actual.Kind == eval.Meta:
		return r.functionFit(e, actual, wanted)
	case builtinName(actual) == referenceType && wanted.Kind != eval.KindUnknown && builtinName(wanted) != referenceType:
		return eval.Misfit
	case builtinName(wanted) == objectType:
		return r.objectFit(actual)
	case actual.Kind == eval.Module || wanted.Kind == eval.Module:
		return eval.Unsure
	case actual == eval.Nothing && r.isValueType(wanted) && r.Base == nil:
		return eval.Misfit
	case wanted.Kind == eval.Intersection:
		worst := eval.Subtype
		for _, part := range wanted.Args {
			worst = max(worst, r.Conversion(e, actual, part))
		}
		return worst
	case wanted.Kind == eval.Param:
		return r.parameterFit(e, actual, wanted)
	}
	return r.valueFit(e, actual, wanted)
}

// parameterFit asks only for the classes of a type parameter's bounds, whose arguments may be itself.
func (r *Rules) parameterFit(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	if actual.Kind == eval.Param && actual.Sym == wanted.Sym {
		return eval.Identical
	}
	bounds, fit := []*eval.Type{e.Widen(wanted)}, eval.Subtype
	if bounds[0].Kind == eval.Intersection {
		bounds = bounds[0].Args
	}
	for _, bound := range bounds {
		if bound.Kind == eval.Instance {
			bound = eval.InstanceOf(bound.Sym)
		}
		fit = max(fit, r.Conversion(e, actual, bound))
	}
	if fit < eval.Unsure && r.Platform.CLR && e.Parent(wanted.Sym).Decl().Kind.IsCallable() {
		return eval.Identical + 1 // it is inferred to be the argument's very type
	}
	return fit
}

func (r *Rules) objectFit(actual *eval.Type) eval.Fit {
	switch {
	case builtinName(actual) == objectType:
		return eval.Identical
	case isPrimitive(actual) && r.Platform.Boxes != nil:
		return eval.Converted
	}
	return eval.Subtype
}

func (r *Rules) valueFit(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	from, to := builtinName(actual), builtinName(wanted)
	switch {
	case r.widens(actual, wanted) && !r.KeepsNumbers:
		return eval.Subtype
	case isPrimitive(actual) && isPrimitive(wanted) && from != to:
		return eval.Misfit
	case r.Platform.Boxes[from] != "" && from != to && wanted.Kind != eval.KindUnknown:
		return max(eval.Converted, r.Conversion(e, r.builtin(e, r.Platform.Boxes[from]), wanted))
	case isPrimitive(wanted) && r.unboxed(e, actual) != actual:
		return max(eval.Converted, r.Conversion(e, r.unboxed(e, actual), wanted))
	case to == nullableType && from != nullableType && actual != eval.Nothing && len(wanted.Args) == 1:
		return max(eval.Subtype, r.Conversion(e, actual, wanted.Args[0]))
	case from == nullableType && to != nullableType && r.isValueType(wanted):
		return eval.Misfit
	case actual.Kind == eval.External && actual.Text != "" && to != "" && (wanted.Sym.Decl().Is(Final) || isPrimitive(wanted)):
		return eval.Misfit
	case actual.Kind == eval.Instance && wanted.Kind == eval.Instance && wanted.Sym.Decl().Name == "" && actual.Sym.Decl().Name == "":
		return eval.Unsure // tuples
	}
	fit := e.NominalFit(actual, wanted)
	if fit == eval.Unsure && to != "" && (wanted.Sym.Decl().Is(Final) || isPrimitive(wanted)) && e.Widen(actual).Kind == eval.Instance {
		fit = eval.Misfit // no unseen supertype is a final one
	}
	switch {
	case fit < eval.Converted && wanted.Kind == eval.Instance && len(wanted.Args) > 0:
		return max(fit, r.argumentsFit(e, e.AsInstanceOf(actual, wanted.Sym), wanted))
	case fit == eval.Misfit && r.Platform.CLR:
		return r.declaredConversion(e, e.Widen(actual), wanted)
	}
	return fit
}

func (r *Rules) unboxed(e *eval.Evaluator, t *eval.Type) *eval.Type {
	if name := builtinName(t); name != "" {
		for primitive, box := range r.Platform.Boxes {
			if box == name {
				return r.builtin(e, primitive)
			}
		}
	}
	return t
}

// argumentsFit compares type arguments. Variance is not recorded, so only an array's has a direction.
func (r *Rules) argumentsFit(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	worst := eval.Identical
	if actual == nil {
		return worst
	}
	isArray := builtinName(wanted) == arrayType
	for i := range min(len(actual.Args), len(wanted.Args)) {
		a, w := actual.Args[i], wanted.Args[i]
		fit := r.Conversion(e, a, w)
		switch {
		case isPrimitive(a) && fit != eval.Identical && fit != eval.Unsure &&
			(isPrimitive(w) || r.Platform.CLR && w.Kind != eval.Param || isArray && !r.Platform.CLR && r.Base == nil):
			return eval.Misfit
		case isArray && isPrimitive(w) && fit != eval.Identical && fit != eval.Unsure:
			return eval.Misfit
		case fit == eval.Misfit && (isArray || r.Conversion(e, w, a) == eval.Misfit):
			return eval.Misfit
		case fit == eval.Unsure && isArray:
			return eval.Unsure
		}
		worst = max(worst, min(fit, eval.Subtype))
	}
	return worst
}

// declaredConversion tries the implicit operators of both types.
func (r *Rules) declaredConversion(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	plainly := func(a, w *eval.Type) bool {
		return r.widens(a, w) || e.NominalFit(a, w) < eval.Converted &&
			(w.Kind != eval.Instance || r.argumentsFit(e, e.AsInstanceOf(a, w.Sym), w) != eval.Misfit)
	}
	for _, t := range [...]*eval.Type{actual, wanted} {
		if t.Kind != eval.Instance {
			continue
		}
		for _, part := range r.partsWith(e, t, ImplicitConversion) {
			for _, operator := range e.Named(part.Sym, ImplicitConversion) {
				d, env := operator.Decl(), e.EnvOf(part, nil)
				if len(d.Params) == 1 && plainly(actual, e.Substitute(e.Type(operator.Unit, d.Params[0].Type), env)) &&
					plainly(e.Substitute(e.DeclaredType(operator), env), wanted) {
					return eval.Converted
				}
			}
		}
	}
	return eval.Misfit
}

// functionFit goes by a lambda's form, since its types depend on the choice that is being made.
func (r *Rules) functionFit(e *eval.Evaluator, actual, wanted *eval.Type) eval.Fit {
	expected := e.Signatures(wanted, false)
	switch {
	case wanted.Kind == eval.KindUnknown:
		return eval.Unsure
	case len(expected) == 0 && (builtinName(e.Widen(wanted)) == objectType):
		if r.Base == nil && !r.Platform.CLR {
			return eval.Misfit
		}
		return eval.Converted
	case len(expected) == 0 && slices.ContainsFunc(e.Ancestors(wanted), func(t *eval.Type) bool { return t.Kind == eval.External }):
		return eval.Unsure
	case len(expected) == 0:
		return eval.Misfit
	case actual.Kind != eval.Function || actual.Sym.Decl().Name != "":
		return r.referenceFit(e, actual, expected[0])
	}
	lambda, count := actual.Sym.Decl(), len(expected[0].Params())
	if count != len(lambda.Params) && (!lambda.Is(AnyArity) || count > 1 && r.Base != nil && !r.TraitsFirst) && len(lambda.Bases)+len(expected[0].Sym.Decl().Bases) == 0 {
		return eval.Misfit
	}
	if r.Base != nil {
		if wanted.Kind != eval.Function {
			return eval.Converted
		}
		return eval.Subtype
	}
	wantsNothing := builtinName(e.Result(expected[0])) == voidType
	givesValue, givesNothing := lambda.Is(GivesValue), lambda.Is(GivesNothing)
	if !givesValue && !givesNothing && count == 0 {
		result := e.DeclaredType(actual.Sym)
		if givesNothing = builtinName(result) == voidType; wantsNothing && !givesNothing && result != eval.Unknown {
			return eval.Subtype + 1
		}
	}
	if wantsNothing && givesValue || !wantsNothing && givesNothing {
		return eval.Misfit
	}
	return eval.Subtype
}

// referenceFit asks whether some overload of a named function takes so many
// arguments, of which the first may be its receiver.
func (r *Rules) referenceFit(e *eval.Evaluator, actual *eval.Type, expected eval.Signature) eval.Fit {
	count := len(expected.Params())
	for _, s := range e.Signatures(actual, false) {
		isLoose := s.Sym.Unit == nil || s.Sym.Unit.IsPrelude() || slices.ContainsFunc(s.Params(), func(p facts.Param) bool { return p.Flags != 0 })
		if own := len(s.Params()); isLoose || own == count || own+1 == count && !r.Platform.CLR && !s.Sym.Decl().Is(facts.Static|Constructor) {
			return eval.Subtype
		}
	}
	return eval.Misfit
}
