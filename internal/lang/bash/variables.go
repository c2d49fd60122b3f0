package bash

// This file follows what a script's variables hold, as patterns, in the order of its text.

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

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

func (e *extractor) assignment(n *syntax.Assign, local bool) {
	if n.Name == nil || n.Index != nil {
		return
	}
	value := e.pattern(n.Value)
	if n.Array != nil {
		value = unknownText
	}
	if n.Append {
		value = e.variables.get(n.Name.Value) + value
	}
	e.variables.set(n.Name.Value, value, local)
}

// declaration lowers "local", "export" and their like.
func (e *extractor) declaration(n *syntax.DeclClause) {
	keyword := n.Variant.Value
	local := keyword == "local" || keyword == "declare" || keyword == "typeset"
	for _, argument := range n.Args {
		e.children(argument)
		switch {
		case !argument.Naked:
			e.assignment(argument, local)
		case argument.Name == nil:
			if option := e.text(argument); strings.HasPrefix(option, "-") && strings.Contains(option, "g") {
				local = false
			}
		case local && e.function != facts.Root:
			e.variables.set(argument.Name.Value, "", true)
		}
	}
}
