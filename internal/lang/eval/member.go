package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Member looks up a name in a value of type t.
func (e *Evaluator) Member(t *Type, name string, mode facts.Mode) []Meaning {
	return e.NameMembers(e.memberOf(t, t, name, mode), t, name)
}

// MemberType returns the type of a member of t.
func (e *Evaluator) MemberType(t *Type, name string) *Type { return e.TypeOf(e.Member(t, name, 0)) }

func (e *Evaluator) memberOf(t, receiver *Type, name string, mode facts.Mode) []Meaning {
	if !e.Enter() {
		return Just(Unknown)
	}
	defer e.Leave()
	var found []Meaning
	switch t.Kind {
	case KindUnknown:
		return Just(Unknown)
	case External:
		return Just(Outside)
	case Module:
		return e.rules.ModuleMember(e, t, name, mode)
	case Namespace:
		return e.Follow(e.Named(t.Sym, name), nil, mode)
	case Union:
		for _, part := range t.Args {
			found = append(found, e.Member(part, name, mode)...)
		}
		return found
	case Intersection:
		lookUp := func(part *Type) []Meaning { return e.memberOf(part, receiver, name, mode) }
		return e.withMergedFields(firstDeclared(t.Args, lookUp), t.Args, lookUp)
	case Literal, Self, Param:
		return e.memberOf(e.Widen(t), receiver, name, mode)
	case Super:
		self := sealed(Type{Kind: Self, Sym: t.Sym})
		found = e.memberAmong(e.properAncestors(t.Sym), nil, self, name, mode, false)
	case Meta:
		if of := t.Args[0]; of.Kind == Instance && !of.Sym.Decl().Is(facts.Transparent) {
			found = e.rules.Member(e, t, receiver, name, mode)
		} else if wider := e.expandAlias(e.Widen(of)); wider != of {
			return e.memberOf(MetaOf(wider), receiver, name, mode)
		}
	case Instance:
		found = e.rules.Member(e, t, receiver, name, mode)
	case Function:
		statics := slices.DeleteFunc(e.Named(t.Sym, name), func(s Symbol) bool { return !s.Decl().Is(facts.Static) })
		found = e.Follow(statics, t.Env, mode)
	}
	if len(found) == 0 {
		if apparent := e.rules.Apparent(e, t); apparent != nil {
			return e.memberOf(apparent, receiver, name, mode)
		}
	}
	return found
}

// firstDeclared returns the first answer that comes from the tree, else the
// first from the prelude, else any.
func firstDeclared(parts []*Type, lookUp func(*Type) []Meaning) []Meaning {
	var best []Meaning
	for _, part := range parts {
		switch found := lookUp(part); {
		case len(found) == 0:
		case len(found[0].Syms) > 0 && !found[0].Syms[0].Unit.prelude:
			return found
		case len(best) == 0 || len(best[0].Syms) == 0 && len(found[0].Syms) > 0:
			best = found
		}
	}
	return best
}

// Widen returns what a literal, a receiver or a type parameter is known to be.
// It returns any other type as it is.
func (e *Evaluator) Widen(t *Type) *Type {
	switch t.Kind {
	case Literal:
		return t.Args[0]
	case Param:
		return e.Type(t.Sym.Unit, t.Sym.Decl().Type)
	case Self:
		return e.genericInstance(t.Sym)
	}
	return t
}

// genericInstance is a type as its own body sees it, with its parameters as arguments.
func (e *Evaluator) genericInstance(s Symbol) *Type {
	var args []*Type
	for _, param := range e.TypeParams(s) {
		args = append(args, sealed(Type{Kind: Param, Sym: param}))
	}
	return InstanceOf(s, args...)
}

// InheritedMember looks up a name in an Instance, or in the Meta of one, and then
// in its ancestors.
func (e *Evaluator) InheritedMember(t, receiver *Type, name string, mode facts.Mode) []Meaning {
	static := t.Kind == Meta
	if static {
		t, receiver = t.Args[0], e.Instance(receiver)
	}
	if found := e.ownMember(t, nil, receiver, name, mode, static); len(found) > 0 {
		return found
	}
	if !e.hasBases(t.Sym) {
		return nil
	}
	return e.memberAmong(e.properAncestors(t.Sym), e.EnvOf(t, nil), receiver, name, mode, static)
}

// memberAmong searches generic ancestors, which env makes concrete. A base that
// can't be seen into may hold the name too, so it makes a later find uncertain.
func (e *Evaluator) memberAmong(ancestors []*Type, env *Env, receiver *Type, name string, mode facts.Mode, static bool) []Meaning {
	var opaque *Type
	for _, ancestor := range ancestors {
		if ancestor.Kind == Param || ancestor.Kind == Deferred {
			ancestor = e.Substitute(ancestor, env)
			if found := e.memberOf(ancestor, receiver, name, mode); len(found) > 0 && len(found[0].Syms) > 0 {
				return found
			}
			ancestor = Unknown
		}
		if ancestor.Kind != Instance {
			if ancestor.Kind == External {
				ancestor = Outside
			}
			if opaque != Unknown {
				opaque = ancestor
			}
			continue
		}
		found := e.ownMember(ancestor, env, receiver, name, mode, static)
		if len(found) > 0 && opaque != nil {
			return append(slices.Clip(found), Meaning{Type: Unknown})
		} else if len(found) > 0 {
			return found
		}
	}
	if opaque != nil {
		return Just(opaque)
	}
	return nil
}

func (e *Evaluator) ownMember(t *Type, env *Env, receiver *Type, name string, mode facts.Mode, static bool) []Meaning {
	found := e.Named(t.Sym, name)
	if e.traits.SeparateStatics {
		found = slices.DeleteFunc(found, func(s Symbol) bool { return s.Decl().Is(facts.Static) != static })
	}
	if len(found) == 0 {
		return nil
	}
	meanings := e.Follow(found, e.EnvOf(e.Substitute(t, env), receiver), mode)
	if e.traits.PicksOverloads && len(meanings) > 1 {
		return e.OverloadSet(meanings)
	}
	return meanings
}

// Ancestors returns t and then, where it is an Instance, its ancestors in lookup
// order. A base that can't be seen into is there as Outside or Unknown.
func (e *Evaluator) Ancestors(t *Type) []*Type {
	all := []*Type{t}
	if t.Kind != Instance || !e.hasBases(t.Sym) {
		return all
	}
	env := e.EnvOf(t, nil)
	for _, ancestor := range e.properAncestors(t.Sym) {
		all = append(all, e.Substitute(ancestor, env))
	}
	return all
}

func (e *Evaluator) properAncestors(s Symbol) []*Type {
	if !e.hasBases(s) {
		return nil
	}
	return e.ancestors.get(e, memoKey(s.Unit, 0, int32(s.ID)), func() []*Type {
		order := s.Unit.Rules.Linearize(e, e.Bases(s))
		return slices.DeleteFunc(slices.Clone(order), func(t *Type) bool { return t.Sym == s })
	})
}

// Bases returns the direct bases of a type, in generic form.
func (e *Evaluator) Bases(s Symbol) []*Type {
	var bases []*Type
	var add func(*Type)
	add = func(t *Type) {
		switch t.Kind {
		case Union, Intersection:
			for _, part := range t.Args {
				add(part)
			}
		case Instance, Param, Deferred:
			bases = append(bases, t)
		case External:
			bases = append(bases, outsideValue(t))
		default:
			if apparent := e.rules.Apparent(e, t); apparent != nil && apparent.Kind == Instance {
				bases = append(bases, apparent)
			} else {
				bases = append(bases, Unknown)
			}
		}
	}
	for _, id := range s.Decl().Bases {
		add(e.Type(s.Unit, id))
	}
	for _, part := range e.partsWithBases(s) {
		for _, id := range part.Decl().Bases {
			add(e.Substitute(e.Type(part.Unit, id), e.EnvOf(AsPart(e.genericInstance(s), part), nil)))
		}
	}
	return bases
}

// AsInstanceOf returns t seen as an instance of the declared type s, with the type
// arguments that it has there, or nil where t doesn't descend from s.
func (e *Evaluator) AsInstanceOf(t *Type, s Symbol) *Type {
	if !e.Enter() {
		return nil
	}
	defer e.Leave()
	switch t.Kind {
	case Literal, Self, Param:
		return e.AsInstanceOf(e.Widen(t), s)
	case Intersection:
		for _, part := range t.Args {
			if found := e.AsInstanceOf(part, s); found != nil {
				return found
			}
		}
		return nil
	case Instance:
		if e.sameDeclaration(t.Sym, s) {
			return t
		}
		for _, ancestor := range e.properAncestors(t.Sym) {
			if ancestor.Kind == Instance && e.sameDeclaration(ancestor.Sym, s) {
				return e.Substitute(ancestor, e.EnvOf(t, nil))
			}
		}
	}
	if apparent := e.rules.Apparent(e, t); apparent != nil {
		return e.AsInstanceOf(apparent, s)
	}
	return nil
}
