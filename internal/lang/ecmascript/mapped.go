package ecmascript

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
)

// A mapping is a mapped type, taken apart. Mapped types are made of each other,
// and each asks the next about a name twice, so their answers are remembered.
type mapping struct {
	function, key eval.Symbol
	keys          *eval.Type
	members       map[string][]eval.Meaning
}

type mappingKey struct {
	declaration eval.Symbol
	env         *eval.Env
}

func (c *checker) mappingOf(t *eval.Type) *mapping {
	return eval.RememberIf(c.Evaluator, mappingKey{t.Sym, t.Env}, func() (*mapping, bool) {
		for _, function := range c.Named(t.Sym, lower.IndexMember) {
			for _, key := range c.TypeParams(function) {
				return &mapping{function, key, c.Substitute(c.Type(key.Unit, key.Decl().Type), t.Env), map[string][]eval.Meaning{}}, true
			}
		}
		return nil, false
	})
}

func (c *checker) mappedMember(t *eval.Type, name string) []eval.Meaning {
	if name == lower.CallMember || name == lower.NewMember {
		return nil
	}
	if !c.spend() {
		return eval.Just(eval.Unknown)
	}
	defer c.refund()
	m := c.mappingOf(t)
	if m == nil {
		return nil
	}
	found, ok := m.members[name]
	if !ok {
		found = c.mapMember(m, t.Env, name)
		m.members[name] = found
	}
	return found
}

func (c *checker) mapMember(m *mapping, env *eval.Env, name string) []eval.Meaning {
	d, key := m.function.Decl(), c.stringLiteral(name)
	isCopy := d.Is(lower.Copies) && m.keys.Kind == eval.Deferred && m.keys.Text == lower.OpKeyof
	if name == lower.IndexMember {
		key = m.keys
	} else if !isCopy && !c.hasKey(m.keys, name) {
		return nil
	}
	env = env.With([]eval.Symbol{m.key}, []*eval.Type{key})
	if len(d.Params) > 0 && name != lower.IndexMember && !c.hasKey(c.Substitute(c.Type(m.key.Unit, d.Params[0].Type), env), name) {
		return nil
	}
	value := c.Substitute(c.Type(m.key.Unit, d.Type), env)
	if d.Is(lower.Copies) {
		return slices.Clip(c.Member(value, name, 0))
	}
	return []eval.Meaning{{Syms: c.fieldsBehind(m.keys, name), Type: value}}
}

// fieldsBehind returns the field of T that a mapping over `keyof T` gives another type.
func (c *checker) fieldsBehind(keys *eval.Type, name string) (fields []eval.Symbol) {
	if keys.Kind == eval.Deferred && keys.Text == lower.OpKeyof {
		for _, m := range c.Member(keys.Args[0], name, 0) {
			if len(m.Syms) > 0 && m.Syms[0].FieldID() != "" {
				fields = append(fields, m.Syms[0])
			}
		}
	}
	return fields
}

func (c *checker) stringLiteral(text string) *eval.Type {
	return eval.LiteralOf(c.builtin("String"), text)
}

// hasKey reports whether a type of keys may include a name.
func (c *checker) hasKey(keys *eval.Type, name string) bool {
	if !c.Enter() {
		return false
	}
	defer c.Leave()
	switch {
	case keys.Kind == eval.Union:
		return slices.ContainsFunc(keys.Args, func(part *eval.Type) bool { return c.hasKey(part, name) })
	case keys.Kind == eval.Intersection:
		return !slices.ContainsFunc(keys.Args, func(part *eval.Type) bool { return !c.hasKey(part, name) })
	case keys.Kind == eval.Literal:
		return keys.Text == name
	case keys.Kind == eval.Param:
		return c.hasKey(c.Widen(keys), name)
	case keys.Kind == eval.Deferred && keys.Text == lower.OpKeyof:
		return len(c.Member(keys.Args[0], name, 0)) > 0
	case keys.Kind == eval.Deferred && keys.Text == lower.OpConditional:
		return c.hasKey(keys.Args[0], name) && c.hasKey(c.decide(c.stringLiteral(name), keys.Args[1]), name)
	}
	return true
}
