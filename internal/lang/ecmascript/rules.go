package ecmascript

import (
	_ "embed"
	"sync"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits {
	return eval.Traits{
		Constructor: lower.Constructor, CallMember: lower.CallMember, NewMember: lower.NewMember,
		Merges: true, SeparateStatics: true, Structural: true, FollowsValues: true,
	}
}

//go:embed prelude.txt
var preludeSource []byte

var prelude struct {
	once sync.Once
	unit *eval.Unit
}

func (r rules) Prelude() *eval.Unit {
	prelude.once.Do(func() { prelude.unit = eval.NewPrelude(lower.Extract(preludeSource, parse.TypeScript), r) })
	return prelude.unit
}

func (rules) Admits(d *facts.Decl, mode facts.Mode) bool {
	switch {
	case mode&facts.AsType != 0:
		return d.Kind.IsType() && !d.Is(lower.ValueOnly) || d.Is(lower.Constructs)
	case mode&facts.AsQualifier != 0:
		return d.Kind == facts.Namespace || d.Kind == facts.Enum
	}
	return d.Kind != facts.Interface && d.Kind != facts.Type && d.Kind != facts.TypeParam
}

// A checker holds what the rules remember while one file is resolved.
type checker struct {
	*eval.Evaluator
	finder   *modules.Finder
	builtins map[string]*eval.Type
	mappings map[mappingKey]*mapping
	// searching holds the lookups under way that could lead back to themselves.
	searching []search
	// reducing is the nesting of type operators, and fuel what the outermost has left.
	reducing, fuel int
}

type search struct {
	in   eval.Symbol
	name string
}

func checkerOf(e *eval.Evaluator) *checker {
	c := eval.Local[checker](e)
	if c.Evaluator == nil {
		c.Evaluator, c.finder = e, modules.NewFinder(tree{e})
		c.builtins, c.mappings = map[string]*eval.Type{}, map[mappingKey]*mapping{}
	}
	return c
}

// builtin returns a value of one of the prelude's classes.
func (c *checker) builtin(name string, args ...*eval.Type) *eval.Type {
	t := c.builtins[name]
	if t == nil {
		t = eval.InstanceOf(c.Named(rules{}.Prelude().Root(), name)[0])
		c.builtins[name] = t
	}
	if len(args) > 0 {
		return eval.InstanceOf(t.Sym, args...)
	}
	return t
}

// isBuiltin reports whether t is a value of the prelude's type of that name.
func isBuiltin(t *eval.Type, name string) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && t.Sym.Decl().Name == name
}

// isDeclared reports whether a lookup found more than a type that can't be seen into.
func isDeclared(found []eval.Meaning) bool {
	for _, m := range found {
		if len(m.Syms) > 0 || m.Type.Kind != eval.KindUnknown && m.Type.Kind != eval.External {
			return true
		}
	}
	return false
}
