package ecmascript

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// expectedResult returns what a function must return to be of the type wanted.
func (c *checker) expectedResult(wanted *eval.Type) *eval.Type {
	return eval.Distribute(wanted, func(part *eval.Type) *eval.Type {
		for _, s := range c.Signatures(part, false) {
			return c.Substitute(c.Result(s), s.Env)
		}
		return eval.Nothing
	})
}

func (c *checker) expectedThis(wanted, otherwise *eval.Type) *eval.Type {
	for _, part := range wanted.Parts() {
		for _, s := range c.Signatures(part, false) {
			if s.Sym.Unit == nil {
				continue
			}
			for _, this := range c.Named(s.Sym, lower.ThisMember) {
				return c.TypeOfSymbol(this, s.Env)
			}
		}
	}
	return otherwise
}

// held returns what a callee names, or else its value if it can have only one.
func (c *checker) held(callee []eval.Meaning) []eval.Meaning {
	if len(callee) > 0 && len(callee[0].Syms) == 0 && len(c.TypeOf(callee).Parts()) > 1 {
		return eval.Just(eval.Unknown)
	}
	return callee
}

// withoutCandidates forgets the named functions in a union, so that a call links to none of them.
func withoutCandidates(t *eval.Type) *eval.Type {
	return eval.Distribute(t, func(part *eval.Type) *eval.Type {
		if part != t && part.Kind == eval.Function && part.Sym.NodeID() != "" {
			return eval.Unknown
		}
		return part
	})
}

// mostGeneral drops the alternatives that another one covers, as the compiler
// does where it joins values.
func (c *checker) mostGeneral(t *eval.Type) *eval.Type {
	if t.Kind != eval.Union || len(t.Args) > maxValues {
		return t
	}
	kept := slices.Clone(t.Args)
	for i := len(kept) - 1; i >= 0; i-- {
		if slices.ContainsFunc(kept, func(other *eval.Type) bool { return other != kept[i] && c.covers(other, kept[i]) }) {
			kept = slices.Delete(kept, i, i+1)
		}
	}
	return eval.UnionOf(kept...)
}

func (c *checker) covers(general, t *eval.Type) bool {
	switch {
	case general.Kind != eval.Instance || general.Sym.Decl().Name == "":
		return false
	case t.Kind == eval.Instance && t.Sym == general.Sym:
		return len(t.Args) == 0 || !slices.ContainsFunc(t.Args, func(arg *eval.Type) bool { return arg != eval.Nothing && arg != eval.Unknown })
	case general.Sym.Unit.IsPrelude():
		return t.Kind == eval.Literal && t.Args[0].Sym == general.Sym
	case t.Kind == eval.Instance && t.Sym.Decl().Name == "":
		return general.Sym.Decl().Kind == facts.Interface && c.assignable(t, general, 0) == yes
	}
	return c.AsInstanceOf(t, general.Sym) != nil
}
