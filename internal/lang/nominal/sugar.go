package nominal

// This file holds the calls that Kotlin and Scala leave unwritten, and the
// accessors through which they and Java see each other.

import (
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// desugared calls a function that is read, and finds the function behind a value that is called.
func (s *search) desugared(found []eval.Meaning) []eval.Meaning {
	if s.mode&Read != 0 {
		for _, m := range found {
			if applied, ok := s.applied(m); ok {
				return applied
			}
		}
		return found
	}
	if s.mode&Called == 0 {
		return found
	}
	hasFunction := slices.ContainsFunc(found, isFunction)
	var called []eval.Meaning
	for _, m := range found {
		if isFunction(m) {
			called = append(called, m)
		} else if !hasFunction || len(m.Syms) > 0 && m.Syms[0].Decl().Kind == facts.Class && !m.Syms[0].Decl().Is(facts.Abstract) {
			called = append(called, s.rules.invoked(s.Evaluator, m)...)
		}
	}
	return called
}

// applied returns the result of a function that needs no arguments, as a use of that function.
func (s *search) applied(m eval.Meaning) ([]eval.Meaning, bool) {
	if !isFunction(m) {
		return nil, false
	}
	for _, signature := range s.Signatures(s.TypeOf([]eval.Meaning{m}), false) {
		if len(signature.Params()) > 0 {
			continue
		}
		var args []*eval.Type
		if symbol := signature.Sym; signature.Receiver != nil {
			args = s.Infer(signature.TypeParams, s.Type(symbol.Unit, symbol.Decl().Params[0].Type), signature.Receiver)
		}
		return []eval.Meaning{{Syms: m.Syms, Type: s.Substitute(s.Result(signature), s.Bind(signature, args))}}, true
	}
	return nil, false
}

// invoked returns the methods that calling a value or a class means, or else the meaning itself.
func (r *Rules) invoked(e *eval.Evaluator, m eval.Meaning) []eval.Meaning {
	same := []eval.Meaning{m}
	t := e.Widen(e.TypeOf(same))
	of := t
	if t.Kind == eval.Meta {
		of = e.Instance(t)
	}
	if of.Kind != eval.Instance || r.Invoker == "" {
		return same
	}
	s := r.newSearch(e, r.Invoker, Called)
	s.want = wantFunctions
	if d := of.Sym.Decl(); t.Kind != eval.Meta || d.Is(Singleton) {
		s.in(of)
	} else if r.TraitsFirst || d.Kind != facts.Class || d.Is(facts.Abstract) { // Kotlin tries constructors first
		if companion := companionOf(e, of.Sym); companion != nil {
			s.in(companion)
		}
		for _, factory := range e.Named(of.Sym, Factory) {
			s.found(slices.Clone(e.Meanings(factory.Unit, factory.Decl().Type)))
		}
		s.mergeTiers(0)
	}
	if len(s.tiers) == 0 {
		return same
	}
	return s.tiers[0]
}

// javaGetter reads a property through the method that Java has for it, or writes it through the other.
func (s *search) javaGetter(t, receiver *eval.Type) []eval.Meaning {
	if s.want&wantExtensions != 0 || s.mode&Read == 0 || s.name == "" {
		return nil
	}
	methods := func(prefix string) []eval.Meaning {
		accessor := s.rules.newSearch(s.Evaluator, prefix+strings.ToUpper(s.name[:1])+s.name[1:], Called)
		accessor.want = wantFunctions
		accessor.inType(t, receiver, false)
		return slices.Concat(accessor.tiers...)
	}
	for _, m := range methods("get") {
		applied, ok := s.applied(m)
		if !ok || rulesOf(m.Syms[0].Unit).Base != nil {
			continue
		}
		if s.mode&Written != 0 {
			setters := slices.DeleteFunc(methods("set"), func(m eval.Meaning) bool {
				params := m.Syms[0].Decl().Params
				return len(params) != 1 || s.rules.Conversion(s.Evaluator, applied[0].Type, s.Substitute(s.Type(m.Syms[0].Unit, params[0].Type), m.Env)) == eval.Misfit
			})
			if len(setters) == 0 {
				return nil
			}
			applied[0].Syms = setters[0].Syms
		}
		return applied
	}
	return nil
}

// accessors returns the property, or the field, that Java calls by a method's name.
func (s *search) accessors(owner eval.Symbol, env *eval.Env) []eval.Meaning {
	if s.want&wantFunctions == 0 {
		return nil
	}
	properties := s.named(owner, s.name)
	if prefix, rest := s.name[:min(3, len(s.name))], s.name[min(3, len(s.name)):]; (prefix == "get" || prefix == "set") && IsCapitalized(rest) {
		properties = slices.Concat(properties, s.Named(owner, strings.ToLower(rest[:1])+rest[1:]), s.Named(owner, rest), s.Named(owner, "is"+rest))
	}
	for _, symbol := range properties {
		if d := symbol.Decl(); d.Is(facts.Getter) || d.Kind >= facts.Variable && d.Kind <= facts.Field {
			getter := s.Instantiate(eval.FunctionOf(standIns()[1], nil), []*eval.Type{s.TypeOfSymbol(symbol, env)})
			return []eval.Meaning{{Syms: []eval.Symbol{symbol}, Type: getter}}
		}
	}
	return nil
}

// outsideOverload stands for those that an unseen supertype may have.
func outsideOverload() []eval.Meaning { return []eval.Meaning{{Syms: standIns()[:1:1]}} }

// standIns returns a function that may be absent and takes anything, one that returns its
// type argument, one that takes a value of that type, and a setter from its first type argument to its second.
var standIns = sync.OnceValue(func() []eval.Symbol {
	b := facts.NewBuilder()
	anything := b.Declare(facts.Decl{Name: "anything", Kind: facts.Function, Flags: facts.MayBeAbsent, Type: facts.Unknown, Params: []facts.Param{
		{Flags: facts.Variadic}, {Flags: facts.Variadic | facts.KeywordOnly},
	}})
	getter := b.Declare(facts.Decl{Name: "getter", Kind: facts.Function})
	result := b.Instance(b.Declared(b.Declare(facts.Decl{Name: "T", Kind: facts.TypeParam, Parent: getter})))
	b.Decl(getter).Type, b.Decl(getter).TypeParams = result, []facts.ExprID{result}
	taker := b.Declare(facts.Decl{Name: "taker", Kind: facts.Function, Params: []facts.Param{{Type: result, Flags: facts.Optional}}})
	setter := b.Declare(facts.Decl{Name: "setter", Kind: facts.Function, Flags: facts.Promoted})
	value := b.Instance(b.Declared(b.Declare(facts.Decl{Name: "V", Kind: facts.TypeParam, Parent: setter})))
	holder := b.Instance(b.Declared(b.Declare(facts.Decl{Name: "H", Kind: facts.TypeParam, Parent: setter})))
	b.Decl(setter).Type, b.Decl(setter).TypeParams = holder, []facts.ExprID{value, holder}
	b.Decl(setter).Params = []facts.Param{{Type: value, Flags: facts.Variadic}}
	u := eval.NewPrelude(b.Finish(), &Rules{Platform: &Platform{}})
	return []eval.Symbol{{Unit: u, ID: anything}, {Unit: u, ID: getter}, {Unit: u, ID: taker}, {Unit: u, ID: setter}}
})
