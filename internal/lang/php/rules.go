package php

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits {
	return eval.Traits{Constructor: "__construct", CallMember: "__invoke", SharesFields: true}
}

//go:embed prelude.txt
var preludeSource []byte

var prelude = sync.OnceValue(func() *eval.Unit { return eval.NewPrelude(extract(preludeSource), rules{}) })

func (rules) Prelude() *eval.Unit { return prelude() }

func (rules) Admits(d *facts.Decl, mode facts.Mode) bool {
	return d.Kind != facts.TypeParam && (d.Kind == facts.Constant) == (mode&asConstant != 0)
}

func (r rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	operator, operands := u.Facts.Text(x), u.Facts.Args(x)
	if operator == opThrough {
		member := u.Facts.Expr(x.X)
		var found []eval.Meaning
		for _, base := range e.Type(u, member.X).Parts() {
			if base.Kind == eval.Instance {
				found = append(found, r.Member(e, base, e.Type(u, operands[0]), u.Facts.Text(member), member.Mode)...)
			} else {
				found = append(found, e.Member(base, u.Facts.Text(member), member.Mode)...)
			}
		}
		return found
	}
	switch operator {
	case opPrivate:
		return privateMember(e, u, u.Facts.Expr(x.X), e.Declared(u, u.Facts.Expr(operands[0]).Decl()))
	case opPassed:
		return eval.Just(effectOf(e, u, x, rebinds))
	case opBound:
		return eval.Just(effectOf(e, u, x, binds))
	}
	t := e.Type(u, x.X)
	switch operator {
	case opUnless:
		if t != eval.Unknown && slices.Contains(e.Type(u, operands[0]).Parts(), changed) {
			return eval.Just(eval.Unknown)
		}
		return eval.Just(t)
	case opInstanceOf:
		if t.Kind == eval.Meta {
			return eval.Just(e.Instance(t))
		}
		return eval.Just(t)
	case opClassOf:
		return eval.Just(eval.MetaOf(t))
	case opInvoked:
		return invoked(e, t)
	case opElement:
		return eval.Just(contents(e, t, "Traversable"))
	case opIndex:
		return eval.Just(contents(e, t, "ArrayAccess"))
	}
	return eval.Just(eval.Distribute(t, func(part *eval.Type) *eval.Type {
		if part.Kind != eval.Instance || part.Sym != builtin(e, "arrayOf") || len(part.Args) != 1 {
			return part
		}
		return eval.InstanceOf(part.Sym, eval.UnionOf(part.Args[0], e.Type(u, operands[0])))
	}))
}

// invoked returns what calling a value calls: an object's __invoke, or else the value itself.
func invoked(e *eval.Evaluator, t *eval.Type) (found []eval.Meaning) {
	for _, part := range t.Parts() {
		if method := e.Member(part, "__invoke", asFunction); isDeclared(method) {
			found = append(found, method...)
		} else {
			found = append(found, eval.Meaning{Type: part})
		}
	}
	return found
}

func builtin(e *eval.Evaluator, class string) eval.Symbol { return e.Named(prelude().Root(), class)[0] }

// contents returns the values that t holds, as an instance of a built-in interface.
func contents(e *eval.Evaluator, t *eval.Type, protocol string) *eval.Type {
	return eval.Distribute(t, func(part *eval.Type) *eval.Type {
		if part.Kind == eval.Intersection {
			for _, aspect := range part.Args {
				if held := contents(e, aspect, protocol); held != eval.Unknown {
					return held
				}
			}
		} else if seen := e.AsInstanceOf(part, builtin(e, protocol)); seen != nil && len(seen.Args) == 2 {
			return seen.Args[1]
		}
		return eval.Unknown
	})
}

func (rules) ModuleMember(*eval.Evaluator, *eval.Type, string, facts.Mode) []eval.Meaning { return nil }

var _ eval.Doubts = rules{}

// MissingName can't rule out a name from an extension or an installed package.
func (rules) MissingName(*eval.Evaluator, *eval.Unit, string, facts.Mode) eval.Outcome {
	return eval.Undeclared
}

func (rules) MissingMember(e *eval.Evaluator, t *eval.Type, name string, mode facts.Mode) eval.Outcome {
	for _, supplier := range [...]string{name, "__call", "__callStatic"} {
		if len(e.Member(t, supplier, mode)) > 0 {
			return eval.Unfollowed
		}
	}
	return eval.Undeclared
}
