package csharp

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/internal/lang/syntax/tree"
)

// key names a type as metadata does, with the count of its type parameters.
func key(holder, name string, arity int) string {
	if name = api.Around("", holder, ".") + name; arity > 0 {
		return name + "`" + strconv.Itoa(arity)
	}
	return name
}

// A speller words the types that are written in one part of a declaration.
type speller struct {
	*library
	owner   *declaration
	space   *space
	member  tree.Node // whose type parameters count too
	aliased bool      // inside an alias's target, where no other alias applies
}

// A segment is a name between dots.
type segment struct {
	name      string
	arguments []tree.Node
}

func segments(n tree.Node) (parts []segment) {
	switch n.Kind() {
	case "identifier":
		return []segment{{name: strings.TrimPrefix(n.Text(), "@")}}
	case "generic_name":
		return []segment{{n.First().Text(), slices.Collect(n.Find("type_argument_list").Named())}}
	case "alias_qualified_name":
		return segments(n.Child("name"))
	case "qualified_name":
		return append(segments(n.Child("qualifier")), segments(n.Child("name"))...)
	}
	return nil
}

func (s speller) spell(n tree.Node) string {
	switch n.Kind() {
	case "nullable_type":
		return s.spell(n.Child("type")) + "?"
	case "array_type":
		return s.spell(n.Child("type")) + strings.ReplaceAll(n.Child("rank").Text(), " ", "")
	case "pointer_type":
		return s.spell(n.Child("type")) + "*"
	case "scoped_type":
		return s.spell(n.Child("type"))
	case "ref_type":
		return "ref " + api.Around("", n.Find("readonly").Text(), " ") + s.spell(n.Child("type"))
	case "tuple_type":
		return "(" + api.Join(slices.Collect(n.Named()), func(item tree.Node) string {
			return s.spell(item.Child("type")) + api.Around(" ", item.Child("name").Text(), "")
		}) + ")"
	}
	if parts := segments(n); parts != nil {
		return s.named(parts)
	}
	return n.Text()
}

func (s speller) named(parts []segment) string {
	word := func(part segment) string { return part.name + api.Around("<", api.Join(part.arguments, s.spell), ">") }
	last := parts[len(parts)-1]
	if len(parts) == 1 && last.arguments == nil && s.isTypeParam(last.name) {
		return last.name
	}
	if d := s.find(parts); d != nil {
		text := word(last)
		for outer, at := d.outer, len(parts)-2; outer != nil; outer, at = outer.outer, at-1 {
			if n := outer.parts[0].Node; at >= 0 {
				text = word(parts[at]) + "." + text
			} else {
				text = n.Child("name").Text() + api.Around("<", strings.Join(typeParamNames(n), ", "), ">") + "." + text
			}
		}
		return text
	}
	for in := s.space; in != nil && len(parts) == 1 && !s.aliased; in = in.outer {
		if target, ok := in.aliases[last.name]; ok {
			s.aliased = true
			return s.spell(target)
		}
	}
	namespace := standardTypes[last.name]
	if len(parts) > 1 {
		namespace = strings.ReplaceAll(api.Join(parts[:len(parts)-1], word), ", ", ".")
	}
	switch {
	case keywords[last.name] != "":
		return keywords[last.name]
	case last.name == "Nullable" && len(last.arguments) == 1:
		return s.spell(last.arguments[0]) + "?"
	case len(parts) > 1 && (parts[len(parts)-2].arguments != nil || standardTypes[parts[len(parts)-2].name] != ""):
		return s.named(parts[:len(parts)-1]) + "." + word(last)
	case namespace == "":
		s.index.Miss(last.name, s.owner.name+api.Around(".", s.member.Child("name").Text(), ""))
	default:
		s.index.Use(api.Dependency{Package: namespace, Standard: strings.HasPrefix(namespace+".", "System."), Types: []string{last.name}})
	}
	return word(last)
}

func (s speller) isTypeParam(name string) bool {
	for d := s.owner; d != nil; d = d.outer {
		if slices.Contains(typeParamNames(d.parts[0].Node), name) {
			return true
		}
	}
	return slices.Contains(typeParamNames(s.member), name)
}

// find returns the project's own type of a name, or nil.
func (s speller) find(parts []segment) *declaration {
	name := ""
	for _, part := range parts {
		name = key(name, part.name, len(part.arguments))
	}
	for d := s.owner; d != nil; d = d.outer {
		if found := s.inherited(d, name); found != nil {
			return found
		}
	}
	for holder := s.space.name; ; holder = holder[:max(strings.LastIndexByte(holder, '.'), 0)] {
		if found := s.types[key(holder, name, 0)]; found != nil {
			return found
		} else if holder == "" {
			break
		}
	}
	for in := s.space; in != nil; in = in.outer {
		for _, using := range in.usings {
			if found := cmp.Or(s.types[key(using, name, 0)], s.types[key(in.name, key(using, name, 0), 0)]); found != nil {
				return found
			}
		}
	}
	return nil
}

// inherited finds a type that is nested in d, or in a base of it.
func (l *library) inherited(d *declaration, name string) *declaration {
	if found := l.types[key(d.name, name, 0)]; found != nil || d.searching {
		return found
	}
	d.searching = true
	defer func() { d.searching = false }()
	for _, p := range d.parts {
		if first := cmp.Or(baseTypes(p.Node)...); first.Exists() {
			if base := (speller{library: l, owner: d.outer, space: p.space}).find(segments(first)); base != nil {
				if found := l.inherited(base, name); found != nil {
					return found
				}
			}
		}
	}
	return nil
}

func baseTypes(n tree.Node) (bases []tree.Node) {
	for base := range n.Find("base_list").Named() {
		if base.Kind() == "primary_constructor_base_type" {
			bases = append(bases, base.First())
		} else if base.Kind() != "argument_list" {
			bases = append(bases, base)
		}
	}
	return bases
}
