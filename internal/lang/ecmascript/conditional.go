package ecmascript

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Types can compute anything, and those that compute much rarely end in a
// receiver. Past these bounds a type is unknown, which is no fault of the source.
const (
	maxReducing   = 14
	maxReductions = 100
)

// spend reports whether one more operator may be evaluated inside those under
// way. Where it does, refund must follow.
func (c *checker) spend() bool {
	if c.reducing == 0 {
		c.fuel = maxReductions
	}
	if c.fuel--; c.fuel < 0 || c.reducing >= maxReducing {
		return false
	}
	c.reducing++
	return true
}

func (c *checker) refund() { c.reducing-- }

// The parts of a conditional type, as parameters of the function that holds them.
const (
	checkedPart = iota
	patternPart
	truePart
	falsePart
)

func (c *checker) part(rule *eval.Type, which int) *eval.Type {
	return c.Type(rule.Sym.Unit, rule.Sym.Decl().Params[which].Type)
}

// conditional evaluates `checked extends Pattern ? A : B`, whose other parts rule holds.
func (c *checker) conditional(checked, rule *eval.Type) *eval.Type {
	if rule.Kind != eval.Function {
		return eval.Unknown
	}
	waits := isOpen(checked) || checked.Kind == eval.Tuple && slices.ContainsFunc(checked.Args, isOpen) ||
		checked.Kind == eval.Deferred // keyof, which only hasKey can look into
	if pattern := c.part(rule, patternPart); !waits && isOpen(pattern) && len(rule.Sym.Decl().TypeParams) == 0 {
		waits = isOpen(c.Substitute(pattern, rule.Env))
	}
	switch {
	case waits:
		return eval.DeferredOf(lower.OpConditional, eval.Symbol{}, checked, rule)
	case c.part(rule, checkedPart).Kind == eval.Param:
		return eval.Distribute(checked, func(part *eval.Type) *eval.Type { return c.decide(part, rule) })
	}
	return c.decide(checked, rule)
}

// decide takes the outcome for one checked type, or both where it can't tell.
func (c *checker) decide(checked, rule *eval.Type) *eval.Type {
	isKeyword := rule.Sym.Decl().Params[checkedPart].Type == facts.Unknown // as in `unknown extends T`
	if checked.Kind == eval.KindUnknown && !isKeyword || !c.spend() {
		return eval.Unknown
	}
	defer c.refund()
	env := rule.Env
	if param := c.part(rule, checkedPart); param.Kind == eval.Param {
		env = env.With([]eval.Symbol{param.Sym}, []*eval.Type{checked})
	}
	// Where the type recurses, the level above has bound the names to infer.
	params := c.TypeParams(rule.Sym)
	pattern := c.Substitute(c.part(rule, patternPart), env.With(params, c.Types(rule.Sym.Unit, rule.Sym.Decl().TypeParams)))
	if len(params) > 0 {
		args := c.Infer(params, pattern, checked)
		anything := slices.Repeat([]*eval.Type{eval.Unknown}, len(params))
		pattern = c.Substitute(pattern, (*eval.Env)(nil).With(params, anything))
		env = c.Bind(eval.Signature{Env: env, TypeParams: params}, args)
	}
	verdict := c.assignable(checked, pattern, 0)
	if isKeyword && pattern.Kind != eval.KindUnknown {
		verdict = no
	}
	switch verdict {
	case yes:
		return c.Substitute(c.part(rule, truePart), env)
	case no:
		return c.Substitute(c.part(rule, falsePart), env)
	}
	return eval.UnionOf(c.Substitute(c.part(rule, truePart), env), c.Substitute(c.part(rule, falsePart), env))
}

// outcomes returns what a waiting conditional type may come to.
func (c *checker) outcomes(checked, rule *eval.Type) *eval.Type {
	if bound := c.closed(checked); bound.Kind != eval.KindUnknown && bound.Kind != eval.Deferred {
		if t := eval.Distribute(bound, func(part *eval.Type) *eval.Type { return c.decide(part, rule) }); t != eval.Nothing {
			return t
		}
	}
	env := c.Bind(eval.Signature{Env: rule.Env, TypeParams: c.TypeParams(rule.Sym)}, nil)
	return eval.UnionOf(c.Substitute(c.part(rule, truePart), env), c.Substitute(c.part(rule, falsePart), env))
}
