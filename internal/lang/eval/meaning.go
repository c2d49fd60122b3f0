package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A Meaning is one thing that an expression may stand for. A list of them is a
// list of alternatives, and is frozen once returned; an empty one means that
// the name was looked for and is not there.
type Meaning struct {
	// Syms are the declarations of one thing, such as its overloads, and Env is
	// what they are seen through.
	Syms []Symbol
	Env  *Env
	// Type is set instead where no declaration is named: a module, or a plain value.
	// Beside Syms, it overrides the type that they declare.
	Type *Type
	// Outside is its name, if it lies outside the tree and the code says where.
	Outside *OutsideName
}

// Just is the meaning of a value that names no declaration.
func Just(t *Type) []Meaning { return []Meaning{{Type: t}} }

// Meanings returns what an expression of u stands for.
func (e *Evaluator) Meanings(u *Unit, id facts.ExprID) []Meaning { return e.meaningsIn(u, id, 0) }

// MaxCandidates is the most alternatives that are still an answer. A constant of
// Go's syscall package has about 55, one for each platform.
const MaxCandidates = 100

// TooMany reports whether a name has more candidates than are an answer, and if so says that.
func (e *Evaluator) TooMany(candidates int) bool {
	return e.Exceeds(candidates, MaxCandidates, "candidates for one name")
}

// lookupModes are those that an alias passes on to its target.
const lookupModes = facts.AsType | facts.AsQualifier

func (e *Evaluator) meaningsIn(u *Unit, id facts.ExprID, inherited facts.Mode) []Meaning {
	x := u.Facts.Expr(id)
	switch x.Op {
	case facts.OpInstantiate:
		return e.meaningsIn(u, x.X, inherited)
	case facts.OpName, facts.OpBuiltin, facts.OpMember, facts.OpDeclared, facts.OpUnion, facts.OpCustom:
		return e.meanings.get(e, memoKey(u, uint8(inherited), int32(id)), func() []Meaning {
			x.Mode |= inherited
			if found := e.lookUpExpr(u, x); !e.TooMany(len(found)) {
				return found
			}
			return Just(Unknown)
		})
	}
	return Just(e.Type(u, id))
}

func (e *Evaluator) lookUpExpr(u *Unit, x facts.Expr) []Meaning {
	text := u.Facts.Text(x)
	switch x.Op {
	case facts.OpName:
		if !u.prelude {
			return u.Rules.Name(e, u, text, x.Mode)
		}
		return e.preludeName(u, text, x.Mode)
	case facts.OpBuiltin:
		return e.Follow(e.Named(u.Rules.Prelude().Root(), text), nil, x.Mode)
	case facts.OpMember:
		if x.Mode&facts.AsArgument != 0 {
			return e.fieldOfArgument(e.Type(u, x.X), text)
		}
		return e.Member(e.Type(u, x.X), text, x.Mode)
	case facts.OpDeclared:
		s := e.Declared(u, x.Decl())
		if s.Decl().Kind == facts.Alias {
			return e.meaningsIn(u, s.Decl().Type, x.Mode&lookupModes)
		}
		return []Meaning{{Syms: []Symbol{s}}}
	case facts.OpUnion:
		var all []Meaning
		for _, part := range u.Facts.Args(x) {
			if found := e.meaningsIn(u, part, x.Mode&lookupModes); len(found) > 0 {
				all = append(all, found...)
			} else if u.Facts.Expr(part).Op != facts.OpUnion {
				all = append(all, Meaning{Type: Unknown})
			}
		}
		return all
	}
	return u.Rules.Custom(e, u, x)
}

// Builtin looks up a top-level name of the prelude.
func (e *Evaluator) Builtin(name string, mode facts.Mode) []Meaning {
	return e.Follow(e.Named(e.rules.Prelude().Root(), name), nil, mode)
}

// Follow turns the declarations that a lookup found into meanings. It leaves out
// those that the mode doesn't admit, follows aliases, and groups the
// declarations of one thing. An alias that leads nowhere gives nothing.
func (e *Evaluator) Follow(found []Symbol, env *Env, mode facts.Mode) []Meaning {
	var meanings []Meaning
	run := 0 // the declarations just before s that are all of the last meaning
	for i, s := range found {
		d, before := s.Decl(), run
		if run = 0; d.Kind == facts.Alias {
			for _, target := range e.meaningsIn(s.Unit, d.Type, mode&lookupModes) {
				target.Env = target.Env.Then(env)
				meanings = append(meanings, target)
			}
			continue
		}
		if !s.Unit.Rules.Admits(d, mode) {
			continue
		}
		switch last := len(meanings) - 1; {
		case last < 0 || !e.continues(meanings[last], s):
			meanings, run = append(meanings, Meaning{Syms: found[i : i+1 : i+1], Env: env}), 1
		case before > 0: // a copy for each would be quadratic
			meanings[last].Syms, run = found[i-before:i+1:i+1], before+1
		default:
			meanings[last].Syms = append(slices.Clip(meanings[last].Syms), s)
		}
	}
	return meanings
}

// continues reports whether s declares more of m.
func (e *Evaluator) continues(m Meaning, s Symbol) bool {
	if len(m.Syms) == 0 {
		return false
	}
	last := m.Syms[len(m.Syms)-1]
	if last.Unit != s.Unit {
		return e.traits.Merges
	}
	if (last.Decl().Flags|s.Decl().Flags)&(facts.Continued|facts.Overload) != 0 {
		return true
	}
	return e.traits.Merges && (last.Decl().Kind != s.Decl().Kind || s.Decl().Symbol == "" || s.Decl().Kind.IsType())
}

// TypeOf returns the type of whichever of the meanings holds.
func (e *Evaluator) TypeOf(meanings []Meaning) *Type {
	switch len(meanings) {
	case 0:
		return Unknown
	case 1:
		return e.typeOfMeaning(meanings[0])
	}
	types := make([]*Type, len(meanings))
	for i, m := range meanings {
		types[i] = e.typeOfMeaning(m)
	}
	return UnionOf(types...)
}

func (e *Evaluator) typeOfMeaning(m Meaning) *Type {
	switch {
	case m.Outside != nil:
		return m.withName(e.typeOfMeaning(Meaning{Syms: m.Syms, Env: m.Env, Type: m.Type}))
	case m.Type != nil:
		return m.Type
	case len(m.Syms) == 1:
		return e.TypeOfSymbol(m.Syms[0], m.Env)
	}
	var overloads, parts []*Type
	for _, s := range m.Syms {
		if s.Decl().Is(facts.Overload) {
			overloads = append(overloads, FunctionOf(s, m.Env))
		}
	}
	if len(overloads) > 0 {
		parts = append(parts, sealed(Type{Kind: Overloads, Args: overloads}))
	}
	for _, s := range m.Syms {
		if d := s.Decl(); len(overloads) == 0 || !d.Kind.IsCallable() {
			t := e.TypeOfSymbol(s, m.Env)
			if d.Is(facts.Getter) && t != Unknown {
				return t // the other declaration is its setter
			}
			parts = append(parts, t)
		}
	}
	return IntersectionOf(parts...)
}

// TypeOfSymbol returns the type of the value that a declaration names.
func (e *Evaluator) TypeOfSymbol(s Symbol, env *Env) *Type {
	switch d := s.Decl(); {
	case d.Kind.IsCallable() && !d.Is(facts.Getter):
		return FunctionOf(s, env)
	case d.Kind.IsType():
		return e.Substitute(MetaOf(InstanceOf(s)), env)
	case d.Kind == facts.TypeParam:
		return MetaOf(sealed(Type{Kind: Param, Sym: s}))
	case d.Kind == facts.Namespace:
		return &Type{Kind: Namespace, Sym: s}
	case d.Kind == facts.KindFile:
		return FileModule(s.Unit)
	}
	return e.Substitute(e.DeclaredType(s), env)
}

// DeclaredType returns, in generic form, the type of a variable or the result of
// a function: the one declared, or else the one inferred.
func (e *Evaluator) DeclaredType(s Symbol) *Type {
	id := s.Decl().Type
	if id == facts.None {
		id, _ = e.Inferred(s)
	}
	return e.Type(s.Unit, id)
}
