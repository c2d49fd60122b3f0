package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/manifest"
	pylang "github.com/compass-graph/compass/internal/lang/python"
	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

// modules are the project's own, by name.
type modules map[string]*scope

// A meaning is a binding in the project, or else a dotted name: of a module, or of something outside.
// The zero meaning is that of an unknown name.
type meaning struct {
	*binding
	dotted string
}

// A search remembers what it has asked, since imports can form cycles.
type search map[string]bool

// resolve finds a dotted name that is written in a scope.
func (ms modules) resolve(in *scope, dotted string) meaning {
	parts := strings.Split(dotted, ".")
	var m meaning
	for s := in; s != nil && m == (meaning{}); s = s.outer {
		// A method or a field doesn't hide a type of the same name.
		if b := s.bindings[parts[0]]; s.outer == nil || b != nil && (b.body != nil || b.value.Kind() == "subscript") {
			m = ms.bound(s, parts[0], search{})
		}
	}
	if m == (meaning{}) && pylang.IsBuiltin(parts[0]) {
		m.dotted = "builtins." + parts[0]
	}
	for _, part := range parts[1:] {
		if m.binding != nil && m.body != nil {
			m = meaning{binding: m.body.bindings[part]}
		} else if m.dotted != "" {
			m = ms.attribute(m.dotted, part, search{})
		} else {
			return meaning{}
		}
	}
	return m
}

func (ms modules) attribute(module, name string, seen search) meaning {
	dotted := module + "." + name
	if s := ms[module]; s != nil && !seen[dotted] {
		seen[dotted] = true
		if m := ms.bound(s, name, seen); m != (meaning{}) {
			return m
		}
	}
	if ms[module] != nil && ms[dotted] == nil {
		return meaning{}
	}
	return meaning{dotted: dotted}
}

func (ms modules) bound(s *scope, name string, seen search) meaning {
	switch b := s.bindings[name]; {
	case b == nil:
	case b.attribute != "":
		return ms.attribute(b.from, b.attribute, seen)
	case b.from != "":
		return meaning{dotted: b.from}
	default:
		return meaning{binding: b}
	}
	for _, star := range slices.Backward(s.stars) {
		if ms[star] != nil && slices.Contains(ms.exports(ms[star], search{}), name) {
			return ms.attribute(star, name, seen)
		}
	}
	return meaning{}
}

// exports returns the names that `import *` takes from a module.
func (ms modules) exports(s *scope, seen search) (names []string) {
	if s == nil || seen[s.name] {
		return nil
	}
	if seen[s.name] = true; s.all != nil {
		for _, part := range s.all {
			names = append(names, ms.listed(s, part, seen)...)
		}
		return names
	}
	for _, star := range s.stars {
		names = append(names, ms.exports(ms[star], seen)...)
	}
	for _, name := range s.names {
		if !s.bindings[name].forCheckers {
			names = append(names, name)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return strings.HasPrefix(name, "_") })
}

// listed reads a part of __all__, which may take in another module's.
func (ms modules) listed(s *scope, n tree.Node, seen search) (names []string) {
	if other, ok := strings.CutSuffix(n.Text(), ".__all__"); ok && n.Kind() == "attribute" {
		if b := s.bindings[other]; b != nil {
			other = strings.TrimSuffix(b.from+"."+b.attribute, ".")
		} else if ms[other] == nil {
			other = s.name + "." + other
		}
		return ms.exports(ms[other], seen)
	} else if n.Kind() == "string" {
		return []string{manifest.PythonString(n)}
	}
	for part := range n.Named() {
		names = append(names, ms.listed(s, part, seen)...)
	}
	return names
}

// form returns the name of something from typing, or "".
func (m meaning) form() string {
	if module, name, _ := strings.Cut(m.dotted, "."); module == "typing" || module == "typing_extensions" {
		return name
	}
	return ""
}
