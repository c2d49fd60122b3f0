package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// flow follows the bindings of one function or module through its branches.
// Every change is written on a trail, so that a branch can be undone and joined
// with the others at a cost in step with what it changed.
type flow struct {
	trail    []change
	ended    bool                 // the point reached follows a return, raise, break or continue
	branches int                  // that enclose the point reached
	paths    map[string]*variable // narrowed attributes and outer names, by their text
}

type change struct {
	variable *variable
	binding
}

// An outcome is where a branch left the variables that it changed.
type outcome struct {
	changes []change
	ended   bool
}

func (f *flow) set(v *variable, b binding) {
	if f.branches > 0 {
		f.trail = append(f.trail, change{v, v.binding})
	}
	v.binding = b
}

// branch lowers code that may or may not run, and undoes its effect.
func (f *flow) branch(lower func()) outcome {
	mark, ended := len(f.trail), f.ended
	f.branches++
	f.ended = false
	lower()
	result := outcome{ended: f.ended}
	for _, c := range f.trail[mark:] {
		if c.variable.joining == 0 {
			c.variable.joining = 1
			result.changes = append(result.changes, change{c.variable, c.variable.binding})
		}
	}
	for _, c := range slices.Backward(f.trail[mark:]) {
		c.variable.binding, c.variable.joining = c.binding, 0
	}
	f.trail, f.ended = f.trail[:mark], ended
	f.branches--
	return result
}

// join continues after branches of which exactly one ran.
func (e *extractor) join(outcomes ...outcome) {
	type meeting struct {
		variable *variable
		bindings []binding
	}
	var meetings []meeting
	open := 0
	for _, o := range outcomes {
		if o.ended {
			continue
		}
		open++
		for _, c := range o.changes {
			if c.variable.joining == 0 {
				meetings = append(meetings, meeting{variable: c.variable})
				c.variable.joining = len(meetings)
			}
			m := &meetings[c.variable.joining-1]
			m.bindings = append(m.bindings, c.binding)
		}
	}
	e.ended = e.ended || open == 0
	for _, m := range meetings {
		m.variable.joining = 0
		if len(m.bindings) < open {
			m.bindings = append(m.bindings, m.variable.binding)
		}
		e.set(m.variable, e.merge(m.variable, m.bindings))
	}
}

func (e *extractor) merge(v *variable, bindings []binding) binding {
	if len(bindings) == 1 {
		return bindings[0]
	}
	var merged binding
	var values alternatives
	bindings = bindings[:min(len(bindings), 4*maxAlternatives)]
	// Where both sides of a test meet, the test no longer says anything.
	if at := slices.IndexFunc(bindings, func(b binding) bool { return b.failed }); at >= 0 {
		wide := bindings[at].wide
		before := binding{value: wide, decls: bindings[at].decls}
		if v.wide == wide {
			before = v.binding
		}
		count := len(bindings)
		others := slices.DeleteFunc(slices.Clone(bindings), func(b binding) bool { return b.wide == wide })
		if len(others) == 0 {
			return before
		} else if len(others) < count-1 {
			bindings = append(others, before)
		}
	}
	for _, b := range bindings {
		if v.isPath && b.value == facts.None {
			return binding{}
		}
		// A narrowing lapses where it meets the value that it narrowed.
		if b.wide == facts.None || !slices.ContainsFunc(bindings, func(o binding) bool { return o.value == b.wide }) {
			if len(values) == 0 {
				merged.wide = b.wide
			} else if merged.wide != b.wide {
				merged.wide = facts.None
			}
			values.add(b.value)
		}
		for _, id := range b.decls {
			if len(merged.decls) < maxAlternatives && !slices.Contains(merged.decls, id) {
				merged.decls = append(merged.decls, id)
			}
		}
	}
	if len(values) > 0 {
		merged.value = e.Union(values...)
	}
	return merged
}

// loop lowers a body that may run any number of times. A variable that the body
// assigns enters it with the value from before, or that of an earlier round.
func (e *extractor) loop(body *node, lower func()) {
	var entries []change
	if !e.scope.hasMembers() {
		e.assignedNames(body, func(name string) {
			if v := e.scope.variable(name); v.joining == 0 && v.outer == nil && v.typ == facts.None {
				v.joining = 1
				entries = append(entries, change{v, binding{value: e.Reserve(), wide: v.value}})
			}
		})
	}
	for _, entry := range entries {
		entry.variable.joining = 0
		e.set(entry.variable, binding{value: entry.value})
	}
	counts := make([]int, len(entries))
	for i, entry := range entries {
		counts[i] = len(entry.variable.values)
	}
	round := e.branch(lower)
	round.ended = false // it may have ended in a break
	e.join(round, outcome{})
	for i, entry := range entries {
		var values alternatives
		values.add(entry.wide)
		for _, value := range entry.variable.values[counts[i]:] {
			values.add(value)
		}
		e.Bind(entry.value, e.Union(values...))
	}
}

// assignedNames reports the plain names that the statements under n assign.
func (e *extractor) assignedNames(n *node, report func(string)) {
	for c := range n.Children() {
		switch c.Kind() {
		case kAssignment:
			e.targetNames(c.Child(fLeft), report)
		case kExpressionStatement, kBlock, kIf, kElif, kElse, kFor, kWhile, kTry, kExcept, kFinally, kWith, kMatch, kCase:
			e.assignedNames(c, report)
		}
	}
}

func (e *extractor) targetNames(target *node, report func(string)) {
	switch target.Kind() {
	case kIdentifier:
		report(e.text(target))
	case kTuple, kListSplat:
		for c := range target.Children() {
			e.targetNames(c, report)
		}
	}
}

// maxPaths bounds the narrowed paths of one function, since each assignment looks through them.
const maxPaths = 32

// narrowable returns the variable in which a type test of n is remembered, or nil.
func (e *extractor) narrowable(n *node) *variable {
	if n.Kind() == kParenthesized && n.First().Kind() == kNamedExpression {
		n = n.First()
	}
	if n.Kind() == kNamedExpression {
		n = n.First()
	}
	text := e.text(n)
	if n.Kind() == kIdentifier {
		if v := e.find(text); v != nil && v.scope.frame == e.scope.frame && v.value != facts.None {
			return v
		}
	} else if n.Kind() != kAttribute && n.Kind() != kSubscript {
		return nil
	}
	if e.paths[text] == nil && len(e.paths) < maxPaths {
		if e.paths == nil {
			e.paths = map[string]*variable{}
		}
		e.paths[text] = &variable{name: text, isPath: true}
	}
	return e.paths[text]
}

// narrowed returns what type tests have shown a path to be, or None.
func (e *extractor) narrowed(path string) expr {
	if v := e.paths[path]; v != nil {
		return v.value
	}
	return facts.None
}

// forget drops what was known of a path, and of the paths through it.
func (e *extractor) forget(path string) {
	if len(e.paths) == 0 {
		return
	}
	var stale []string
	for text, v := range e.paths {
		if rest, ok := strings.CutPrefix(text, path); ok && v.value != facts.None && (rest == "" || rest[0] == '.' || rest[0] == '[') {
			stale = append(stale, text)
		}
	}
	slices.Sort(stale)
	for _, text := range stale {
		e.set(e.paths[text], binding{})
	}
}
