package eval

import "github.com/compass-graph/compass/internal/lang/facts"

// A World is the rest of the tree. Only the accessors in this file and in offered.go call it.
type World interface {
	// Has reports whether a source file exists, and Unit loads it or returns nil.
	Has(path string) bool
	Unit(path string) *Unit
	// HasOther reports whether a file that is no source was scanned.
	HasOther(path string) bool
	// Below returns, sorted, the paths of the source files that start with prefix.
	Below(prefix string) []string
	// Offering returns the sorted paths of at least the files that answer q. The list is
	// frozen, and a long one is shared, so that asking for it costs the same at any length.
	Offering(q Question) []string
	// Tags returns the distinct values that answer q, sorted.
	Tags(q Question) []string
	// Setting returns decode's result for a setting's value, which is nil where
	// there is none. It may remember the result under key.
	Setting(key string, decode func([]byte) any) any
}

func (e *Evaluator) ask(q Question) {
	if slot := &e.lately[q%Question(len(e.lately))]; *slot != q {
		*slot = q
		e.questions = append(e.questions, q)
	}
}

// isForeign reports whether u can change without the evaluator's own file being resolved again.
func (e *Evaluator) isForeign(u *Unit) bool { return u != e.own && !u.prelude }

func (e *Evaluator) askAbout(about uint64, s Symbol) {
	if e.isForeign(s.Unit) {
		e.ask(askAbout(about, s))
	}
}

// Has reports whether a source file exists at a slash path from the root.
func (e *Evaluator) Has(path string) bool {
	path = e.OwnPath(path)
	e.ask(askFile(path))
	return e.world.Has(path)
}

// HasOther reports whether a file that is no source lies at a slash path from the root.
func (e *Evaluator) HasOther(path string) bool {
	path = e.OwnPath(path)
	e.ask(AskOtherFile(path))
	return e.world.HasOther(path)
}

// Below returns, sorted, the paths of the source files at any depth below a folder.
// The asker is resolved again whenever one of them comes or goes.
func (e *Evaluator) Below(dir string) []string {
	dir = e.OwnPath(dir)
	e.ask(askBelow(dir))
	if dir == "." {
		return e.world.Below("")
	}
	return e.world.Below(dir + "/")
}

// File returns the source file at a slash path from the root, or nil.
func (e *Evaluator) File(path string) *Unit {
	path = e.OwnPath(path)
	e.ask(askFile(path))
	return e.world.Unit(path)
}

// Named returns the children of parent that have a name, as written.
func (e *Evaluator) Named(parent Symbol, name string) []Symbol {
	hash := facts.Hash(name)
	if e.isForeign(parent.Unit) {
		e.ask(askNamed(parent, hash))
	}
	return symbolsOf(parent.Unit, parent.Unit.Facts.Named(parent.ID, hash))
}

// Children returns all children of parent, as written. The asker then depends
// on every one of them, so prefer Named.
func (e *Evaluator) Children(parent Symbol) []Symbol {
	e.askAbout(aboutChildren, parent)
	return symbolsOf(parent.Unit, parent.Unit.Facts.Children(parent.ID))
}

func symbolsOf(u *Unit, ids []facts.DeclID) []Symbol {
	if len(ids) == 0 {
		return nil
	}
	symbols := make([]Symbol, len(ids))
	for i, id := range ids {
		symbols[i] = Symbol{u, id}
	}
	return symbols
}

// Declared returns a declaration that an expression or a header of u refers to.
func (e *Evaluator) Declared(u *Unit, id facts.DeclID) Symbol {
	e.askAbout(aboutHeader, Symbol{u, id})
	return Symbol{u, id}
}

// Parent returns the declaration around s.
func (e *Evaluator) Parent(s Symbol) Symbol { return e.Declared(s.Unit, s.Decl().Parent) }

// Inferred returns the Value and the Context of a declaration.
func (e *Evaluator) Inferred(s Symbol) (value, context facts.ExprID) {
	e.askAbout(aboutInferred, s)
	return s.Decl().Value, s.Decl().Context
}

// Tags returns the distinct values that files have put in a space, sorted.
func (e *Evaluator) Tags(space Space) []string {
	q := askTags(space)
	e.ask(q)
	return e.world.Tags(q)
}

// Setting returns a project setting, decoded once a build. The value that decode
// gets is nil where there is none. One key always takes the same decoder, and
// its result is frozen.
func Setting[T any](e *Evaluator, key string, decode func(value []byte) T) T {
	e.ask(AskSetting(key))
	return e.world.Setting(key, func(value []byte) any { return decode(value) }).(T)
}
