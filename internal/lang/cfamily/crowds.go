package cfamily

// This file keeps the cost of a call from growing with the declarations of its name.

import (
	"path"
	"slices"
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

// manyFiles is the most files that are all read, of those that declare one name.
const manyFiles = 64

// A nearby reads what files offer. Where a repository holds many programs, thousands of files
// may declare one name, and each looks it up. So of many files it reads only those that the
// translation sees and those near one file. Where they don't answer, the caller widens it.
type nearby struct {
	*translation
	to    *eval.Unit // nil once widened
	isCut bool       // some files were not read
}

func (n *nearby) widened() *nearby { return &nearby{translation: n.translation} }

func (n *nearby) offeredIn(space eval.Space, name string) []eval.Symbol {
	all := n.e.Offerers(space, name)
	switch {
	case len(all) > manyFiles && n.to != nil:
		n.isCut = true
		return n.e.OfferedBy(slices.Concat(n.paths, nearestFiles(all, n.to.Path)), space, name)
	case len(all) > maxNamesakes:
		all = all[:maxNamesakes+1] // enough to be past the limit
		return n.e.OfferedBy(all, space, name)
	}
	return n.e.Offered(space, name)
}

// offered returns what any file offers for all, and what the source files here keep to themselves.
func (n *nearby) offered(space func(file string) eval.Space, name string) []eval.Symbol {
	found := n.offeredIn(space(everyFile), name)
	for _, file := range n.sources {
		found = append(found, n.e.Offered(space(file), name)...)
	}
	return found
}

// nearestFiles returns at most manyFiles of a sorted list: those of a folder around a file, or else those named like it.
func nearestFiles(all []string, file string) []string {
	near := eval.Around(all, file, manyFiles)
	if len(near) > manyFiles {
		near = namedLike(near, file)
	}
	return near[:min(len(near), manyFiles)]
}

// namedLike returns those of some sorted paths that differ from a file only in their extension.
func namedLike(paths []string, file string) []string {
	return keep(eval.WithPrefix(paths, strings.TrimSuffix(file, path.Ext(file))+"."), func(other string) bool {
		return stem(other) == stem(file) && path.Dir(other) == path.Dir(file)
	})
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
