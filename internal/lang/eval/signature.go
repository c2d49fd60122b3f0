package eval

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A Signature is one way to call a value. Its parameter and result types are in
// generic form: bind TypeParams on top of Env to see them.
type Signature struct {
	// Sym declares the parameters. It is zero for a type without a constructor.
	Sym        Symbol
	Env        *Env
	TypeParams []Symbol
	TypeArgs   []*Type // those given explicitly
	// Receiver is the first argument of an extension, whose parameter Params leaves out.
	Receiver *Type
	// constructs is the result of a constructor.
	constructs *Type
	// tier is the same for signatures that compete on equal terms.
	tier int
	// isGuess says that a call took this overload over others that it may mean.
	isGuess bool
}

// Params returns the signature's parameters.
func (s Signature) Params() []facts.Param {
	if s.Sym.Unit == nil {
		return nil
	}
	params := s.Sym.Decl().Params
	if s.Receiver != nil {
		return params[1:]
	}
	return params
}

func (e *Evaluator) receiverParam(s Signature) *Type {
	return e.Type(s.Sym.Unit, s.Sym.Decl().Params[0].Type)
}

// Result returns the signature's result, in generic form.
func (e *Evaluator) Result(s Signature) *Type {
	if s.constructs != nil {
		return s.constructs
	}
	return e.DeclaredType(s.Sym)
}

// LastParam is the keyword of an argument that goes to the last parameter, as a trailing lambda does.
const LastParam = "<last>"

// ParamType returns, in generic form, the type that a signature takes at a
// position or, where keyword is not empty, by that name. It is nil if it takes none.
func (e *Evaluator) ParamType(s Signature, position int, keyword string) *Type {
	for i, p := range s.Params() {
		variadic, keywordOnly := p.Flags&facts.Variadic != 0, p.Flags&facts.KeywordOnly != 0
		if keyword == "" && !keywordOnly && (i == position || variadic) ||
			keyword != "" && (p.Name == keyword && !variadic || variadic && keywordOnly) || keyword == LastParam && i == len(s.Params())-1 {
			return e.Type(s.Sym.Unit, p.Type)
		}
	}
	return nil
}

// Signatures returns the ways to call, or to construct, a value of type t, which
// is not a union. A call takes one of them.
func (e *Evaluator) Signatures(t *Type, construct bool) []Signature {
	if !e.Enter() {
		return nil
	}
	defer e.Leave()
	switch t.Kind {
	case Function:
		return []Signature{{Sym: t.Sym, Env: t.Env, TypeParams: e.functionTypeParams(t.Sym), TypeArgs: t.Args}}
	case Overloads, Intersection:
		var all []Signature
		for _, part := range t.Args {
			more := e.Signatures(part, construct)
			for i := 0; t.Text == inTiers && len(all) > 0 && i < len(more); i++ {
				more[i].tier += all[len(all)-1].tier + 1
			}
			all = append(all, more...)
		}
		return all
	case Extension:
		all := slices.DeleteFunc(e.Signatures(t.Args[0], construct), func(s Signature) bool { return len(s.Params()) == 0 })
		for i := range all {
			all[i].Receiver = t.Args[1]
		}
		return all
	case Meta:
		if t.Args[0].Kind == Union {
			return nil
		}
		return e.constructors(t.Args[0])
	case Param, Self:
		return e.Signatures(e.Widen(t), construct)
	case Instance:
		if call := e.callMember(t, construct); call != nil {
			return e.Signatures(call, construct)
		}
	case KindUnknown, External, Union:
		return nil
	}
	if apparent := e.rules.Apparent(e, t); apparent != nil {
		return e.Signatures(apparent, construct)
	}
	return nil
}

// callMember returns the member through which an instance is called, or nil.
func (e *Evaluator) callMember(t *Type, construct bool) *Type {
	name := e.traits.CallMember
	if construct && e.traits.NewMember != "" {
		name = e.traits.NewMember
	}
	if name == "" {
		return nil
	}
	if found := e.rules.Member(e, t, t, name, 0); len(found) > 0 && len(found[0].Syms) > 0 {
		return e.typeOfMeaning(found[0])
	}
	return nil
}

// functionTypeParams leaves out those of the enclosing type, which a language
// without a list of type parameters can't tell apart.
func (e *Evaluator) functionTypeParams(function Symbol) []Symbol {
	params := e.TypeParams(function)
	if len(params) == 0 || function.Decl().Kind != facts.Method {
		return params
	}
	outer := e.TypeParams(e.Parent(function))
	if len(outer) == 0 {
		return params
	}
	return slices.DeleteFunc(slices.Clone(params), func(p Symbol) bool { return slices.Contains(outer, p) })
}

// constructors returns the ways to make a value of type t. Where t lacks its type
// arguments, they are inferred like a function's.
func (e *Evaluator) constructors(t *Type) []Signature {
	base := Signature{constructs: e.expandAlias(t)}
	if t = base.constructs; t.Kind == Instance && len(t.Args) == 0 {
		if base.TypeParams = e.TypeParams(t.Sym); len(base.TypeParams) > 0 {
			base.constructs = e.genericInstance(t.Sym)
		}
	}
	if e.traits.Constructor == "" {
		return []Signature{base}
	}
	var all []Signature
	for _, s := range e.Signatures(e.MemberType(base.constructs, e.traits.Constructor), false) {
		// The class's parameters reach an inherited constructor through its Env, so
		// they are bound after it rather than on top of it.
		s.TypeParams, s.constructs = base.TypeParams, base.constructs
		all = append(all, s)
	}
	if len(all) == 0 {
		return []Signature{base}
	}
	return all
}

// Bind returns the Env in which a signature has these type arguments. Those that
// are nil or missing take their defaults.
func (e *Evaluator) Bind(s Signature, args []*Type) *Env {
	if len(s.TypeParams) == 0 {
		return s.Env
	}
	args = e.complete(s.TypeParams, args, s.Env)
	if s.constructs != nil {
		return s.Env.Then((*Env)(nil).With(s.TypeParams, args))
	}
	return s.Env.With(s.TypeParams, args)
}
