package nominal

import (
	"slices"
	"strconv"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Custom evaluates the operators of terms.go.
func (r *Rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	args := u.Facts.Args(x)
	switch operator := u.Facts.Text(x); operator {
	case framePrelude, frameGlobal:
		return eval.Just(frame(operator, u))
	case frameWithin, frameBeside, frameNamed, frameStarred, frameLocal, frameReceiver, frameSuper:
		return eval.Just(frame(operator, u, e.Type(u, x.X), e.Type(u, args[0])))
	case OpInvoked:
		return r.invokedLocal(e, u, x.X, args)
	case OpTypeOf: // so that constructing it links to it
		t := eval.MetaOf(notNull(e.Type(u, x.X)))
		if t.Kind == eval.Meta && t.Args[0].Kind == eval.Instance {
			return []eval.Meaning{{Syms: []eval.Symbol{t.Args[0].Sym}, Type: t}}
		}
		return eval.Just(t)
	case OpGiven:
		return eval.Just(r.given(e, e.Meanings(u, x.X), e.Types(u, args)))
	case opExpected:
		return eval.Just(e.ExpectedArgument(u, u.Facts.Expr(x.X), args[0]))
	default:
		return eval.Just(r.operate(e, u, operator, e.Type(u, x.X), args))
	}
}

func (r *Rules) operate(e *eval.Evaluator, u *eval.Unit, operator string, x *eval.Type, args []facts.ExprID) *eval.Type {
	switch operator {
	case OpArithmetic:
		if result := r.arithmetic(e, x, e.Type(u, args[0])); result != eval.Unknown || len(args) == 1 {
			return result
		}
		return e.Type(u, args[1])
	case OpMatched:
		return matched(e, x, e.Instance(e.Type(u, args[0])))
	case OpReferred:
		if x.Kind == eval.Function || x.Kind == eval.Overloads {
			return x
		}
	case OpCommon:
		return r.common(e, eval.UnionOf(append(e.Types(u, args), x)...))
	case OpThis:
		return innermostReceiver(x)
	case OpLambdaReceiver:
		return lambdaReceiver(e, x)
	case OpImplicitParam:
		if signatures := e.Signatures(x, false); len(signatures) > 0 && len(signatures[0].Params()) < 2 {
			return e.Type(u, args[1-len(signatures[0].Params())])
		}
	case OpResult:
		if signatures := e.Signatures(x, false); len(signatures) > 0 {
			return e.Substitute(e.Result(signatures[0]), signatures[0].Env)
		}
	case OpWiden:
		if x.Kind == eval.Literal {
			return x.Args[0]
		}
		return x
	case OpNullable:
		if r.isValueType(x) {
			return r.builtin(e, nullableType, x)
		}
		return x
	case OpNotNull:
		return notNull(x)
	case OpWildcards:
		return eval.Distribute(x, func(named *eval.Type) *eval.Type { return withBounds(e, u, named, args) })
	case opCaptured:
		if found := e.Meanings(u, args[0]); len(found) > 0 && len(found[0].Syms) > 0 && !found[0].Syms[0].Decl().Kind.IsType() {
			return e.Type(u, args[0])
		}
		return x
	case opComponent:
		position, _ := strconv.Atoi(u.Facts.Text(u.Facts.Expr(args[0])))
		return r.component(e, e.Widen(x), position)
	}
	return eval.Unknown
}

func withBounds(e *eval.Evaluator, u *eval.Unit, named *eval.Type, written []facts.ExprID) *eval.Type {
	args := e.Types(u, written)
	if named.Kind == eval.Meta && named.Args[0].Kind == eval.Instance {
		params := e.TypeParams(named.Args[0].Sym)
		if len(params) == len(args) {
			known := (*eval.Env)(nil).With(params, slices.Clone(args))
			for i, param := range params {
				if written[i] == facts.Unknown {
					args[i] = e.Substitute(e.Type(param.Unit, param.Decl().Type), known)
				}
			}
		}
	}
	return e.Instance(named, args...)
}

// matched gives a subtype the type arguments that its subject has.
func matched(e *eval.Evaluator, subject, to *eval.Type) *eval.Type {
	if to.Kind != eval.Instance {
		return to
	}
	if subject = e.Widen(subject); subject.Kind != eval.Instance {
		return to
	} else if e.AsInstanceOf(subject, to.Sym) != nil {
		return subject
	}
	params := e.TypeParams(to.Sym)
	generic := make([]*eval.Type, len(params))
	for i, param := range params {
		generic[i] = e.Instance(e.TypeOfSymbol(param, nil))
	}
	pattern := e.AsInstanceOf(eval.InstanceOf(to.Sym, generic...), subject.Sym)
	if pattern == nil || len(params) == 0 {
		return to
	}
	return e.Substitute(eval.InstanceOf(to.Sym, generic...), e.Bind(eval.Signature{TypeParams: params}, e.Infer(params, pattern, subject)))
}

func (r *Rules) given(e *eval.Evaluator, found []eval.Meaning, args []*eval.Type) *eval.Type {
	if len(found) != 1 || len(found[0].Syms) != 1 {
		return eval.Unknown
	}
	m := found[0]
	if m.Syms[0].Decl().Kind.IsType() { // an object's apply, which takes only implicit arguments
		return eval.Unknown
	}
	params := e.TypeParams(m.Syms[0])
	return e.Substitute(e.DeclaredType(m.Syms[0]), e.Bind(eval.Signature{Env: m.Env, TypeParams: params}, args[:min(len(args), len(params))]))
}

func notNull(t *eval.Type) *eval.Type {
	if builtinName(t) == nullableType && len(t.Args) == 1 {
		return t.Args[0]
	}
	return t
}

func (r *Rules) arithmetic(e *eval.Evaluator, a, b *eval.Type) *eval.Type {
	a, b = r.unboxed(e, notNull(e.Widen(a))), r.unboxed(e, notNull(e.Widen(b)))
	switch {
	case builtinName(a) == stringType:
		return a
	case builtinName(b) == stringType && (r.Base == nil || isPrimitive(a)):
		return b
	case a.Kind == eval.Instance && a.Sym == b.Sym && a.Sym.Decl().Kind == facts.Enum:
		return a
	case !isPrimitive(a) || !isPrimitive(b):
		return eval.Unknown
	case r.widens(a, b):
		a = b
	}
	if integer := r.builtin(e, "_int"); r.widens(a, integer) {
		return integer
	}
	return a
}

// common finds the supertype that a compiler gives to a choice among values.
func (r *Rules) common(e *eval.Evaluator, choice *eval.Type) *eval.Type {
	if choice.Kind != eval.Union || choice == eval.Nothing {
		return choice
	}
	var known []*eval.Type
	for _, part := range choice.Args {
		if part = e.Widen(part); part.Kind == eval.Meta && r.Apparent(e, part) != nil {
			part = r.Apparent(e, part)
		}
		if part.Kind != eval.Instance {
			return choice
		}
		known = append(known, part)
	}
	for _, candidate := range slices.Concat(known, e.Ancestors(known[0])[1:]) {
		if candidate.Kind == eval.Instance && builtinName(candidate) != objectType && !slices.ContainsFunc(known, func(t *eval.Type) bool {
			return !r.widens(t, candidate) && e.AsInstanceOf(t, candidate.Sym) == nil
		}) {
			return candidate
		}
	}
	return eval.Unknown
}

func innermostReceiver(scope *eval.Type) *eval.Type {
	for ; scope.Kind == eval.Module && len(scope.Args) > 0; scope = scope.Args[0] {
		if receiver := scope.Args[1]; scope.Text == frameWithin && receiver != eval.Nothing {
			if receiver.IsAnyOutside() {
				return eval.Unknown // a lambda that may have a receiver, or may not
			}
			return receiver
		}
	}
	return eval.Unknown
}

// lambdaReceiver reads the receiver that a function type has as its base.
func lambdaReceiver(e *eval.Evaluator, expected *eval.Type) *eval.Type {
	return eval.Distribute(expected, func(t *eval.Type) *eval.Type {
		switch {
		case t.Kind == eval.KindUnknown:
			return eval.Outside
		case t.Kind == eval.Function && len(t.Sym.Decl().Bases) > 0:
			return e.Substitute(e.Type(t.Sym.Unit, t.Sym.Decl().Bases[0]), t.Env)
		}
		return eval.Nothing
	})
}

// component takes a value apart by the Params of a record or a tuple, or else by the method that it has for that.
func (r *Rules) component(e *eval.Evaluator, t *eval.Type, position int) *eval.Type {
	for _, ancestor := range e.Ancestors(t) {
		if builtinName(ancestor) == "Entry" && position < len(ancestor.Args) {
			return ancestor.Args[position]
		}
		if ancestor.Kind == eval.Instance && position < len(ancestor.Sym.Decl().Params) && (ancestor.Sym.Decl().Is(Record) || ancestor.Sym.Unit.IsPrelude()) {
			return e.Substitute(e.Type(ancestor.Sym.Unit, ancestor.Sym.Decl().Params[position].Type), e.EnvOf(ancestor, nil))
		}
	}
	if t.Kind != eval.Instance {
		return eval.Unknown
	}
	name := "component" + strconv.Itoa(position+1)
	if r.Platform.CLR {
		name = "Deconstruct"
	} else if r.TraitsFirst {
		name, t = "unapply", eval.MetaOf(t)
	}
	methods := e.Signatures(e.TypeOf(e.Member(t, name, Called)), false)
	if len(methods) != 1 || len(methods[0].TypeParams) > 0 {
		return eval.Unknown
	}
	result := e.Substitute(e.Result(methods[0]), methods[0].Env)
	switch {
	case r.Platform.CLR:
		if out := e.ParamType(methods[0], position, ""); out != nil && builtinName(out) == referenceType && len(out.Args) == 1 {
			return e.Substitute(out.Args[0], methods[0].Env)
		}
	case !r.TraitsFirst:
		return result
	case builtinName(result) != "Option" && builtinName(result) != "Some" || len(result.Args) != 1:
	case isTuple(result.Args[0]) && position < len(result.Args[0].Sym.Decl().Params):
		return r.component(e, result.Args[0], position)
	case position == 0:
		return result.Args[0]
	}
	return eval.Unknown
}

func isTuple(t *eval.Type) bool {
	return builtinName(t) == "Tuple2" || t.Kind == eval.Instance && t.Sym.Decl().Name == "" && t.Sym.Decl().Kind == facts.Struct
}

func (r *Rules) invokedLocal(e *eval.Evaluator, u *eval.Unit, local facts.ExprID, hidden []facts.ExprID) []eval.Meaning {
	t := e.Type(u, local)
	if called := r.invoked(e, eval.Meaning{Type: t}); isFunction(called[0]) {
		return r.overloadSet(e, called)
	}
	if len(hidden) > 0 && t.Kind != eval.Function {
		if found := e.Meanings(u, hidden[0]); len(found) > 0 && isFunction(found[0]) {
			if t.Kind == eval.KindUnknown {
				return append(slices.Clip(found), eval.Meaning{Type: t})
			}
			return found
		}
	}
	return eval.Just(t)
}
