package cfamily

// This file keeps the cost of a call from growing with the declarations of its name.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// maxNamesakes is the most declarations of one name that a lookup goes through.
const maxNamesakes = 2000

// A name with more declarations than this is a crowd: what is found out about it is kept.
const minCrowd = 16

// isPastLimit also reports the name that is.
func isPastLimit(e *eval.Evaluator, namesakes []eval.Symbol) bool {
	return e.Exceeds(len(namesakes), maxNamesakes, "declarations of one name")
}

func isCrowd(found []eval.Meaning) bool { return len(found) == 1 && len(found[0].Syms) > minCrowd }

// namesakes are the declarations that may be the same thing as another.
type namesakes struct {
	all        []eval.Symbol
	bySpelling map[string][]eval.Symbol
}

func indexNamesakes(all []eval.Symbol) namesakes {
	n := namesakes{all: all}
	if len(all) > minCrowd {
		n.bySpelling = map[string][]eval.Symbol{}
		for _, s := range all {
			key := spelling(s.Decl())
			n.bySpelling[key] = append(n.bySpelling[key], s)
		}
	}
	return n
}

func (n namesakes) spelledAs(d *facts.Decl) []eval.Symbol {
	wanted := spelling(d)
	if n.bySpelling != nil {
		return n.bySpelling[wanted]
	}
	return keep(n.all, func(s eval.Symbol) bool { return spelling(s.Decl()) == wanted })
}

// An overloadIndex holds the overloads of a crowd by their parameters' types.
type overloadIndex struct {
	of      *eval.Type
	byTypes map[string][]eval.Signature
	others  []eval.Signature // those that take more than one list of types as it is
}

// exactOverloads returns the overloads of a crowd that take the very types of some
// arguments, and the templates that may rival them. One that needs a conversion can't win.
func exactOverloads(e *eval.Evaluator, set eval.Meaning, args []facts.ExprID) []eval.Signature {
	if len(set.Syms) <= minCrowd || set.Type == nil {
		return nil
	}
	key, ok := keyOfTypes(e, e.Types(e.Own(), args))
	if !ok {
		return nil
	}
	index := eval.Remember(e, set.Syms[0], func() *overloadIndex { return new(overloadIndex) })
	if index.of != set.Type {
		fresh := indexOverloads(e, set.Type)
		if !e.Enter() {
			return nil
		}
		e.Leave()
		*index = fresh
	}
	if exact := index.byTypes[key]; len(exact) > 0 {
		return append(exact[:len(exact):len(exact)], index.others...)
	}
	return nil
}

func indexOverloads(e *eval.Evaluator, set *eval.Type) overloadIndex {
	index := overloadIndex{of: set, byTypes: map[string][]eval.Signature{}}
	for _, s := range e.Signatures(set, false) {
		var types []*eval.Type
		for _, p := range s.Params() {
			t := eval.Unknown
			if p.Flags == 0 {
				t = e.Type(s.Sym.Unit, p.Type)
			}
			types = append(types, t)
		}
		if key, ok := keyOfTypes(e, types); ok {
			index.byTypes[key] = append(index.byTypes[key], s)
		} else {
			index.others = append(index.others, s)
		}
	}
	return index
}

// keyOfTypes spells plain classes and numbers, and pointers to them, without their marks.
func keyOfTypes(e *eval.Evaluator, types []*eval.Type) (string, bool) {
	var key strings.Builder
	for _, t := range types {
		for to := pointee(t); to != nil; to = pointee(t) {
			key.WriteByte('*')
			t = to
		}
		switch t = unmarked(t); {
		case t.Kind == eval.Instance && len(t.Args) == 0:
			key.WriteString(pathOf(e, t.Sym))
		case isArithmetic(t) && !isPlatformNumber(t.Text):
			key.WriteString(t.Text)
		default:
			return "", false
		}
		key.WriteByte(',')
	}
	return key.String(), true
}
