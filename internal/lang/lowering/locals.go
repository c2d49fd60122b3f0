package lowering

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Locals follows the values of one function's variables through its branches, for
// languages that declare no types for them. A loop is a branch that may not run.
type Locals struct {
	builder *facts.Builder
	values  map[string]facts.ExprID
	trail   []change
	history []assignment // unlike trail, never undone
	jumped  bool         // the innermost loop has a jump
}

type assignment struct {
	name       string
	old, value facts.ExprID
}

type change struct {
	name     string
	old      facts.ExprID
	assigned bool
}

// NewLocals starts a function.
func NewLocals(b *facts.Builder) *Locals {
	return &Locals{builder: b, values: map[string]facts.ExprID{}}
}

// Get returns a variable's value, which is None where it has none.
func (l *Locals) Get(name string) facts.ExprID { return l.values[name] }

// Assign gives a variable a value.
func (l *Locals) Assign(name string, value facts.ExprID) { l.set(name, value, true) }

// Narrow says more about the value that a variable has, until its branch joins one that doesn't.
func (l *Locals) Narrow(name string, value facts.ExprID) { l.set(name, value, false) }

func (l *Locals) set(name string, value facts.ExprID, assigned bool) {
	l.trail = append(l.trail, change{name, l.values[name], assigned})
	if assigned {
		l.history = append(l.history, assignment{name, l.values[name], value})
	}
	l.values[name] = value
}

// Mark returns the present moment, for Interrupt.
func (l *Locals) Mark() int { return len(l.history) }

// Interrupt gives each variable any of the values that it has had since a mark, as
// the code after the mark may have been left anywhere: by an exception, or by a jump.
func (l *Locals) Interrupt(mark int) {
	held := map[string]Alternatives{}
	var names []string
	for _, a := range l.history[mark:] {
		values, met := held[a.name]
		if !met {
			names = append(names, a.name)
		}
		values.Add(a.old)
		values.Add(a.value)
		held[a.name] = values
	}
	for _, name := range names {
		l.Assign(name, held[name].Union(l.builder))
	}
}

// Fork starts a choice among branches.
func (l *Locals) Fork() Fork { return Fork{locals: l} }

// Maybe runs code that may not run.
func (l *Locals) Maybe(code func() (continues bool)) {
	f := l.Fork()
	f.Branch(code)
	f.Branch(nil)
	f.Join()
}

// Loop runs code that may not run, or that a jump may leave half way.
func (l *Locals) Loop(code func()) {
	outer, mark := l.jumped, l.Mark()
	l.jumped = false
	l.Maybe(func() bool { code(); return true })
	if l.jumped {
		l.Interrupt(mark)
	}
	l.jumped = outer
}

// Jump notes a "break" or a "continue" of the innermost loop.
func (l *Locals) Jump() { l.jumped = true }

// A Fork collects what each of several branches leaves in the variables.
type Fork struct {
	locals     *Locals
	continuing int
	outcomes   map[string]*outcome
	names      []string // in the order met
}

type outcome struct {
	values           Alternatives
	branches, latest int
	assigned         bool
}

// Branch runs one, starting from the values at the fork. A nil one does nothing and continues.
func (f *Fork) Branch(code func() (continues bool)) {
	l, mark := f.locals, len(f.locals.trail)
	if code == nil || code() {
		f.continuing++
		for _, c := range l.trail[mark:] {
			f.record(c)
		}
	}
	for _, c := range slices.Backward(l.trail[mark:]) {
		l.values[c.name] = c.old
	}
	l.trail = l.trail[:mark]
}

func (f *Fork) record(c change) {
	o := f.outcomes[c.name]
	if o == nil {
		if o = new(outcome); f.outcomes == nil {
			f.outcomes = map[string]*outcome{}
		}
		f.outcomes[c.name], f.names = o, append(f.names, c.name)
	}
	if o.assigned = o.assigned || c.assigned; o.latest != f.continuing {
		o.branches, o.latest = o.branches+1, f.continuing
		o.values.Add(f.locals.values[c.name])
	}
}

// Join gives each variable any of the values that reach the end, and reports whether a branch does.
func (f *Fork) Join() (continues bool) {
	for _, name := range f.names {
		o := f.outcomes[name]
		if o.branches < f.continuing {
			if !o.assigned {
				continue
			}
			o.values.Add(f.locals.values[name])
		}
		f.locals.set(name, o.values.Union(f.locals.builder), o.assigned)
	}
	return f.continuing > 0
}

// Alternatives are the distinct parts of a union in the making.
type Alternatives []facts.ExprID

// maxAlternatives keeps the type of a table of any size small. The rest are unknown.
const maxAlternatives = 12

// Add ignores None.
func (a *Alternatives) Add(x facts.ExprID) {
	if len(*a) >= maxAlternatives && !slices.Contains(*a, x) {
		x = min(x, facts.Unknown)
	}
	if x != facts.None && !slices.Contains(*a, x) {
		*a = append(*a, x)
	}
}

// Union is None where there are no alternatives.
func (a Alternatives) Union(b *facts.Builder) facts.ExprID {
	if len(a) == 0 {
		return facts.None
	}
	return b.Union(a...)
}
