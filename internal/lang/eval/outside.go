package eval

// This file keeps the qualified name of what lies outside the tree.
//
// Nothing is known of an outside package but what the code spells. An import gives a
// name its package, each member adds to it, and it travels with the Meaning through
// aliases and with the Type through variables and parameters. A name never decides
// a lookup, so two types that differ only in it are the same type.

import (
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// An OutsideName is the qualified name of something outside the tree. It is frozen.
// Its methods accept nil, which is no name.
type OutsideName struct {
	// Package is the placeholder that contains it.
	Package *graphdoc.Node
	// Path is the name within the package, with dots, as in "Session.get". It is empty for the package.
	Path string
	// OfValue says that the path leads to or through a value of the type that it starts with.
	OfValue bool
	// members counts those of the path that follow the value.
	members int
	// Rule names the evidence, where that is weaker than the language's rules.
	Rule string
}

// The evidence behind an INFERRED link to an outside symbol.
const (
	// ruleOutsideBase: a type lacks the member, and has only one base outside the tree.
	ruleOutsideBase = "outside_base"
	// ruleOutsideClass: the receiver is what an outside type's new returned.
	ruleOutsideClass = "outside_class"
)

const (
	// maxOutsideParts bounds a name, which would grow without end under x = x.next.
	maxOutsideParts = 8
	// maxValueMembers allows Model.objects.get. Further on, a path spells the project's data, and not a package's symbol.
	maxValueMembers = 2
)

// NameIn returns the name of a path, with dots or slashes, in an outside package.
func NameIn(ecosystem, pkg, path string) *OutsideName {
	return ExternalPackage(ecosystem, pkg).At(path).Outside
}

// Member returns the name of a member.
func (n *OutsideName) Member(name string) *OutsideName {
	if n == nil || strings.Count(n.Path, ".") >= maxOutsideParts || n.members >= maxValueMembers {
		return nil
	}
	member := *n
	if n.OfValue {
		member.members++
	}
	if member.Path = name; n.Path != "" {
		member.Path = n.Path + "." + name
	}
	return &member
}

// Doubted returns the name as one that rests on a rule's evidence.
func (n *OutsideName) Doubted(rule string) *OutsideName {
	if n == nil {
		return nil
	}
	doubted := *n
	doubted.Rule = rule
	return &doubted
}

// wholeModule names the symbol that is a package itself, where that is called or constructed.
const wholeModule = "default"

// value returns the name of a value of the type that n names.
func (n *OutsideName) value() *OutsideName {
	if n == nil || n.OfValue {
		return n
	}
	value := *n
	if value.OfValue = true; value.Path == "" {
		value.Path = wholeModule
	}
	return &value
}

// Equals reports whether two names are one.
func (n *OutsideName) Equals(other *OutsideName) bool {
	return n == other || n != nil && other != nil && n.Path == other.Path && n.OfValue == other.OfValue && n.Package.ID == other.Package.ID
}

// Named returns t under another outside name, or under none.
func (t *Type) Named(name *OutsideName) *Type {
	if t.Outside == name {
		return t
	}
	named := *t
	named.Outside = name
	return &named
}

// At returns an outside package as seen by one who imports a path in it, with dots or slashes.
func (t *Type) At(path string) *Type {
	if path == "" {
		return t
	}
	return t.Named(t.Outside.Member(strings.ReplaceAll(path, "/", ".")))
}

// IsAnyOutside reports whether t is Outside, under whatever name.
func (t *Type) IsAnyOutside() bool { return t.Kind == External && t.Text == "" && t.Node == nil }

// isOutsideModule is true also of one that a prelude describes.
func (t *Type) isOutsideModule() bool {
	return t.Kind == Module && t.Node != nil && t.Node.Kind == graphdoc.External
}

func (t *Type) isOfPrelude() bool { return t.Sym.Unit != nil && t.Sym.Unit.prelude }

// A TypeNamer is implemented by Rules whose prelude says which package each of its types is in.
type TypeNamer interface {
	// NameOfType returns nil for a type that is built in.
	NameOfType(declared Symbol) *OutsideName
}

// NameOutside gives a name to those of the meanings that lie outside the tree and have none.
func NameOutside(found []Meaning, name *OutsideName) []Meaning {
	if name == nil || !slices.ContainsFunc(found, Meaning.needsName) {
		return found
	}
	found = slices.Clone(found)
	for i := range found {
		if found[i].needsName() {
			found[i].Outside = name
		}
	}
	return found
}

func (m Meaning) needsName() bool {
	return m.Outside == nil && (m.isOutside() || len(m.Syms) == 0 && m.Type.isOutsideModule())
}

// NameMembers names what a lookup found in a receiver. [Evaluator.Member] does so
// itself; rules call this after a lookup of their own.
func (e *Evaluator) NameMembers(found []Meaning, receiver *Type, name string) []Meaning {
	if !slices.ContainsFunc(found, Meaning.needsName) || !isSpelled(name) {
		return found
	}
	if receiver.Kind == Param {
		receiver = e.Widen(receiver)
	}
	declared, isDescribed := receiver, len(found[0].Syms) > 0
	if receiver.Kind == Meta {
		declared = receiver.Args[0]
	}
	namer, canName := e.rules.(TypeNamer)
	switch {
	case receiver.Kind == External && isDescribed: // what the language gives every value
		return found
	case receiver.Node != nil && name == e.traits.DefaultMember:
		return NameOutside(found, receiver.Outside)
	case canName && declared.Kind == Instance && declared.isOfPrelude():
		return NameOutside(found, namer.NameOfType(declared.Sym).value().Member(name))
	case receiver.Outside != nil:
		return NameOutside(found, receiver.Outside.Member(name))
	case found[0].needsName() && e.libraryHolder(found[0], declared) != nil:
		return NameOutside(found, e.libraryHolder(found[0], declared).Member(name))
	case isDescribed || declared.Kind != Instance && declared.Kind != Self && declared.Kind != Super:
		return found
	}
	if inherited := e.onlyOutsideBase(declared.Sym).Member(name); inherited != nil {
		return NameOutside(found, inherited.Doubted(ruleOutsideBase))
	}
	if len(found) == 1 && found[0].Type.Outside != nil {
		return Just(found[0].Type.Named(nil)) // it may be a base's own name, and not the member's
	}
	return found
}

// isSpelled is false for the members that stand for operators.
func isSpelled(name string) bool {
	return name != "" && (name[0] == '_' || name[0] == '$' || name[0] >= 0x80 || unicode.IsLetter(rune(name[0])))
}

type outsideBaseKey Symbol

// onlyOutsideBase returns the name of a type's one ancestor that can't be seen into, if it has just one.
func (e *Evaluator) onlyOutsideBase(s Symbol) *OutsideName {
	return Remember(e, outsideBaseKey(s), func() (only *OutsideName) {
		types := []Symbol{s}
		for i := 0; i < len(types); i++ {
			if !e.Enter() {
				return nil
			}
			e.Leave()
			for _, base := range e.Bases(types[i]) {
				if name := libraryValue(base.Sym); name != nil && slices.ContainsFunc(e.Ancestors(base), isAbridged) {
					base = Outside.Named(name)
				}
				switch {
				case base.Kind == Instance:
					if !slices.Contains(types, base.Sym) {
						types = append(types, base.Sym)
					}
				case base.Outside == nil || only != nil && !only.Equals(base.Outside):
					return nil
				default:
					only = base.Outside
				}
			}
		}
		return only
	})
}

// withName returns the type of a meaning under the meaning's name, where that says what the type is.
func (m Meaning) withName(t *Type) *Type {
	if len(m.Syms) == 0 {
		return t.Named(m.Outside)
	}
	// Of what a prelude declares, a member has a type of its own, and an alias such as
	// typing.List leads to a builtin.
	switch kind := m.Syms[0].Decl().Kind; {
	case kind == facts.Field && m.Syms[0].Unit.library != "" && t.IsAnyOutside():
		return t.Named(m.Outside)
	case kind == facts.Field || kind.IsCallable() || t.Outside != nil:
	case t.Kind == Meta:
		if of := t.Args[0]; of.isOfPrelude() && strings.HasSuffix(m.Outside.Path, of.Sym.Decl().Name) {
			return MetaOf(of.Named(m.Outside.value())).Named(m.Outside)
		}
	case t.isOfPrelude():
		return t.Named(m.Outside)
	}
	return t
}
