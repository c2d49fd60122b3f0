package golang

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A selection searches for a field or method, one depth of embedding at a time.
type selection struct {
	*eval.Evaluator
	name  string
	home  *eval.Unit // the file of the type that the search began at
	found []eval.Meaning
	next  []*eval.Type  // the embedded types, for the next depth
	seen  []eval.Symbol // the structs and interfaces searched so far
	// opaque is Outside or Unknown once the search has met a type that it can't see into.
	opaque *eval.Type
	// partial says that it has met one of the prelude, which may have more members than it lists.
	partial bool
}

func (rules) Member(e *eval.Evaluator, t, _ *eval.Type, name string, _ facts.Mode) []eval.Meaning {
	if t.Kind == eval.Meta { // a method expression
		t = t.Args[0]
	}
	s := selection{Evaluator: e, name: name, home: t.Sym.Unit}
	s.search(t, true)
	for len(s.found) == 0 && len(s.next) > 0 {
		level, hidden := s.next, s.opaque != nil
		s.next = nil
		for _, embedded := range level {
			s.search(embedded, true)
		}
		if len(s.found) > 0 && hidden && exported(name) { // a shallower member may hide this one
			return append(s.found, eval.Meaning{Type: eval.Unknown})
		}
	}
	switch {
	case len(s.found) > 0:
		return s.found
	case s.opaque != nil:
		return eval.Just(s.opaque)
	case s.partial:
		return eval.Just(eval.Outside)
	}
	return eval.Just(eval.Unknown) // not empty, or the methods of the type in its definition would answer
}

// search looks at one type. A defined type has the fields of the type in its
// definition, but not that one's methods.
func (s *selection) search(t *eval.Type, withMethods bool) {
	if !s.Enter() {
		return
	}
	defer s.Leave()
	switch t.Kind {
	case eval.Union:
		for _, twin := range t.Args {
			s.search(twin, withMethods)
		}
		return
	case eval.External, eval.KindUnknown:
		if s.opaque != eval.Unknown {
			s.opaque = eval.MetaOf(t)
		}
		return
	case eval.Instance:
	default:
		return
	}
	d := t.Sym.Decl()
	s.partial = s.partial || t.Sym.Unit.IsPrelude() && withMethods
	if withMethods && d.Kind != facts.Interface && s.take(t, declaredMethods(s.Evaluator, t.Sym, s.name)) {
		return
	}
	if d.Kind != facts.Type {
		if s.take(t, filter(s.Named(t.Sym, s.name), isMember)) || len(d.Bases) == 0 {
			return
		}
	}
	if slices.Contains(s.seen, t.Sym) {
		return
	}
	s.seen = append(s.seen, t.Sym)
	env := s.EnvOf(t, nil)
	if d.Kind == facts.Type {
		s.search(s.Substitute(s.Type(t.Sym.Unit, d.Type), env), false)
	}
	before := len(s.found)
	for _, base := range d.Bases {
		embedded := s.Substitute(s.Type(t.Sym.Unit, base), env)
		if d.Kind == facts.Struct {
			s.next = append(s.next, embedded)
		} else if len(s.found) == before { // an interface is flat, and the first to declare a method has it
			s.search(embedded, true)
		}
	}
}

func isMember(m eval.Symbol) bool {
	kind := m.Decl().Kind
	return kind == facts.Field || kind == facts.Method
}

// canName keeps the unexported member of an embedded type of another package
// from hiding one of the same spelling.
func (s *selection) canName(declaring *eval.Unit) bool {
	if declaring == s.home || exported(s.name) {
		return true
	}
	folder := sourceOf(declaring).members
	return folder == sourceOf(s.Own()).members || s.home != nil && folder == sourceOf(s.home).members
}

func (s *selection) take(of *eval.Type, members []eval.Symbol) bool {
	if len(members) == 0 || !s.canName(members[0].Unit) {
		return false
	}
	found := s.Follow(preferFile(members, s.Own()), s.EnvOf(of, nil), 0)
	if s.found == nil {
		s.found = found
	} else {
		s.found = append(s.found, found...)
	}
	return true
}

// declaredMethods returns the methods of a name, or everyMethod, that have a type as their receiver.
func declaredMethods(e *eval.Evaluator, of eval.Symbol, name string) []eval.Symbol {
	d := of.Decl()
	switch {
	case d.Parent != facts.Root || d.Name == "":
		return nil
	case !of.Unit.IsPrelude():
		return inPackage(e, of.Unit, sourceOf(of.Unit).methodsOf(d.Name), name)
	case name == everyMethod:
		return preludeMethods(of)
	}
	return e.Named(of.Unit.Root(), d.Name+"."+name)
}

// Apparent steps from a defined type to the one in its definition, and from a constraint to its core type.
func (rules) Apparent(e *eval.Evaluator, t *eval.Type) *eval.Type {
	if t.Kind != eval.Instance {
		return nil
	}
	d := t.Sym.Decl()
	id := d.Type
	if id == facts.None && d.Kind == facts.Interface && len(d.Bases) > 0 {
		id = d.Bases[0]
	}
	if id == facts.None {
		return nil
	}
	return e.Substitute(e.Type(t.Sym.Unit, id), e.EnvOf(t, nil))
}

// Linearize gives no type an ancestor: embedding is not subtyping.
func (rules) Linearize(*eval.Evaluator, []*eval.Type) []*eval.Type { return nil }
