package nominal

// This file finds the methods that Lombok generates for fields. It doesn't ask which
// annotations a field has: code that calls a method which nothing generates would not compile.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Builds is a field of a generated builder. Its type is that whose fields the builder sets, or unknown.
const Builds = "<builds>"

// generated returns the method that an Open type has for one of its fields. Its symbol is the field.
func (s *search) generated(t, receiver *eval.Type) []eval.Meaning {
	if s.want&wantFunctions == 0 {
		return nil
	}
	if builds := s.Named(t.Sym, Builds); len(builds) > 0 {
		return s.builderMethod(s.TypeOfSymbol(builds[0], nil), receiver)
	}
	for _, prefix := range [...]string{"", "get", "is", "set", "with"} {
		field, ok := s.fieldAfter(prefix, t.Sym)
		if !ok {
			continue
		}
		value := s.TypeOfSymbol(field, s.EnvOf(t, receiver))
		method := s.Instantiate(eval.FunctionOf(standIns()[1], nil), []*eval.Type{value})
		switch prefix {
		case "set", "with": // a setter that returns nothing is never chained
			method = s.setter(value, t)
		case "": // under @Accessors(fluent = true)
			method = &eval.Type{Kind: eval.Overloads, Args: []*eval.Type{method, s.setter(value, t)}}
		}
		return []eval.Meaning{{Syms: []eval.Symbol{field}, Type: method}}
	}
	return nil
}

// builderMethod returns the builder whatever the name, which covers @Singular and the parameters of a constructor.
func (s *search) builderMethod(built, builder *eval.Type) []eval.Meaning {
	for _, t := range s.Ancestors(built) {
		for _, prefix := range [...]string{"", "set", "with"} {
			if t.Kind != eval.Instance {
				break
			}
			if field, ok := s.fieldAfter(prefix, t.Sym); ok {
				return []eval.Meaning{{Syms: []eval.Symbol{field}, Type: s.setter(s.TypeOfSymbol(field, s.EnvOf(t, nil)), builder)}}
			}
		}
	}
	return []eval.Meaning{{Syms: standIns()[3:4:4], Type: s.setter(eval.Unknown, builder)}}
}

func (s *search) setter(value, result *eval.Type) *eval.Type {
	return s.Instantiate(eval.FunctionOf(standIns()[3], nil), []*eval.Type{value, result})
}

// fieldAfter returns the field that the name spells after a prefix.
func (s *search) fieldAfter(prefix string, owner eval.Symbol) (eval.Symbol, bool) {
	names := []string{s.name}
	if prefix != "" {
		rest, ok := strings.CutPrefix(s.name, prefix)
		if !ok || !IsCapitalized(rest) {
			return eval.Symbol{}, false
		}
		names = []string{strings.ToLower(rest[:1]) + rest[1:], rest, "is" + rest}
	}
	for _, name := range names {
		found := s.named(owner, name)
		isField := func(member eval.Symbol) bool {
			return member.Decl().Kind >= facts.Variable && member.Decl().Kind <= facts.Field
		}
		if at := slices.IndexFunc(found, isField); at >= 0 {
			return found[at], true
		}
	}
	return eval.Symbol{}, false
}
