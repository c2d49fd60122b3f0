package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// An Env gives type parameters their arguments, and Self its receiver. The nil
// Env changes nothing.
type Env struct {
	params []Symbol
	args   []*Type
	// owner is the type whose Self becomes receiver.
	owner    Symbol
	receiver *Type
	// outer answers for what this one doesn't bind; then is applied to either's answer.
	outer, then *Env
}

// With returns env with more bindings, which take precedence.
func (env *Env) With(params []Symbol, args []*Type) *Env {
	if len(params) == 0 {
		return env
	}
	return &Env{params: params, args: args, outer: env}
}

// Then returns the Env that applies env first and next afterwards.
func (env *Env) Then(next *Env) *Env {
	switch {
	case env == nil:
		return next
	case next == nil:
		return env
	}
	return &Env{outer: env, then: next}
}

// EnvOf returns the Env in which the members of an Instance are seen. Their Self
// becomes receiver, unless that is nil.
func (e *Evaluator) EnvOf(t, receiver *Type) *Env {
	env := t.Env
	if t.Kind != Instance {
		return env
	}
	if params := e.TypeParams(t.Sym); len(params) > 0 {
		env = env.With(params, e.complete(params, t.Args, env))
	}
	if receiver != nil {
		env = &Env{owner: t.Sym, receiver: receiver, outer: env}
	}
	return env
}

// TypeParams returns the type parameters that a declaration introduces. They are frozen.
func (e *Evaluator) TypeParams(s Symbol) []Symbol {
	ids := s.Decl().TypeParams
	if len(ids) == 0 {
		return nil
	}
	return e.typeParams.get(e, memoKey(s.Unit, 0, int32(s.ID)), func() []Symbol { return e.findTypeParams(s.Unit, ids) })
}

func (e *Evaluator) findTypeParams(u *Unit, ids []facts.ExprID) []Symbol {
	params := make([]Symbol, 0, len(ids))
	for _, id := range ids {
		if t := e.Type(u, id); t.Kind == Param && !slices.Contains(params, t.Sym) {
			params = append(params, t.Sym)
		}
	}
	return params
}

// complete gives every parameter an argument: the one given where it is not nil,
// else the parameter's default, else its bound.
func (e *Evaluator) complete(params []Symbol, given []*Type, outer *Env) []*Type {
	if len(given) >= len(params) && !slices.Contains(given, nil) {
		return given
	}
	args := make([]*Type, len(params))
	copy(args, given)
	soFar := mapTypes(args, func(t *Type) *Type {
		if t == nil {
			return Unknown
		}
		return t
	})
	for i, param := range params {
		if args[i] != nil {
			continue
		}
		fallback, _ := e.Inferred(param)
		if fallback == facts.None {
			fallback = param.Decl().Type
		}
		args[i] = e.Substitute(e.Type(param.Unit, fallback), outer.With(params, slices.Clone(soFar)))
		soFar[i] = args[i]
	}
	return args
}

// Substitute returns t as seen through env.
func (e *Evaluator) Substitute(t *Type, env *Env) *Type {
	if env == nil || !t.generic {
		return t
	}
	if !e.Enter() {
		return Unknown
	}
	defer e.Leave()
	if t.Kind == Param || t.Kind == Self {
		return e.lookUp(t, env)
	}
	seen := *t
	seen.generic = false
	seen.Args = mapTypes(t.Args, func(arg *Type) *Type { return e.Substitute(arg, env) })
	if t.Kind == Function || t.Kind == Instance && t.Sym.Decl().Name == "" {
		seen.Env = t.Env.Then(env)
	} else if slices.Equal(seen.Args, t.Args) {
		return t
	}
	switch t.Kind {
	case Union, Intersection:
		return combine(t.Kind, seen.Args)
	case Meta:
		return MetaOf(seen.Args[0])
	case Deferred:
		return e.rules.Reduce(e, sealed(seen))
	}
	return sealed(seen)
}

func (e *Evaluator) lookUp(t *Type, env *Env) *Type {
	if i := slices.Index(env.params, t.Sym); i >= 0 && t.Kind == Param {
		t = env.args[i]
	} else if t.Kind == Self && t.Sym == env.owner {
		t = env.receiver
	} else {
		t = e.Substitute(t, env.outer)
	}
	return e.Substitute(t, env.then)
}
