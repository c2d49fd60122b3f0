package bash

// This file follows what a script's variables hold, as patterns, in the order of its text.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

type variables struct {
	values map[string]string
	trail  []overwritten
}

// overwritten is what a variable held before an assignment.
type overwritten struct {
	name, value string
	local       bool
}

// get returns unknownText for a variable that the script has not set.
func (v *variables) get(name string) string {
	if value, ok := v.values[name]; ok {
		return value
	}
	return unknownText
}

func (v *variables) set(name, value string, local bool) {
	if len(value) > maxPattern {
		value = unknownText
	}
	v.trail = append(v.trail, overwritten{name, v.values[name], local})
	v.values[name] = value
}

// maybe runs code that may not run. What it gives a variable that had another value is
// known only as far as the two end alike. A function's locals get their old values back.
func (v *variables) maybe(isFunction bool, code func()) {
	mark := len(v.trail)
	code()
	changes := slices.Clone(v.trail[mark:])
	v.trail = v.trail[:mark]
	met := map[string]bool{}
	for _, before := range changes {
		if met[before.name] {
			continue
		}
		met[before.name] = true
		switch {
		case !before.local || !isFunction:
			v.values[before.name] = either(before.value, v.get(before.name))
			v.trail = append(v.trail, before)
		case before.value == "":
			delete(v.values, before.name)
		default:
			v.values[before.name] = before.value
		}
	}
}

// either takes an empty value for one that is yet to be set.
func either(a, b string) string {
	if a == "" || a == b {
		return b
	} else if b == "" {
		return a
	}
	for at := range len(b) {
		if b[at] == '/' && strings.HasSuffix(a, b[at:]) {
			return unknownText + b[at:]
		}
	}
	return unknownText
}

func (e *extractor) assignment(n *node, local bool) {
	name := e.Child(n, "name")
	value := e.pattern(e.Child(n, "value"))
	if name != nil && strings.HasPrefix(e.Tree.Source[name.End():], "+=") {
		value = e.variables.get(e.Text(name)) + value
	}
	e.variables.set(e.Text(name), value, local)
}

// declaration lowers "local", "export" and their like.
func (e *extractor) declaration(n *node) {
	keyword, _, _ := strings.Cut(e.Text(n), " ")
	local := keyword == "local" || keyword == "declare" || keyword == "typeset"
	for c := range n.Children() {
		switch e.Kind(c) {
		case "variable_assignment":
			e.children(c)
			e.assignment(c, local)
		case "variable_name":
			if local && e.function != facts.Root {
				e.variables.set(e.Text(c), "", true)
			}
		default:
			if option := e.Text(c); strings.HasPrefix(option, "-") && strings.Contains(option, "g") {
				local = false
			}
			e.walk(c)
		}
	}
}
