package csharp

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

// namespaceBody lowers first and its later siblings. A using sees the namespace's
// members but not the usings beside it, and those members hide what it brings.
func (x *extractor) namespaceBody(first *node) {
	outer, own := x.Scope, x.Package(x.qualifier)
	x.Within(own)
	for n := first; n != nil && x.Kind(n) != "file_scoped_namespace_declaration"; n = n.Next() {
		x.usings(n)
	}
	x.Scope = outer
	x.UseStarred(x.namespace)
	x.UseNamed(x.namespace)
	x.Within(own)
	x.topLevel(first)
}

func (x *extractor) topLevel(first *node) {
	program := facts.Root
	for n := first; n != nil; n = n.Next() {
		switch x.Kind(n) {
		case "file_scoped_namespace_declaration":
			x.enterNamespace(n, n.Next())
			return
		case "namespace_declaration":
			x.enterNamespace(n, x.Child(n, "body").First())
		case "preproc_if", "preproc_elif", "preproc_else":
			x.topLevel(x.branch(n))
		case "global_attribute":
			x.friends(n)
		case "global_statement":
			outer := x.Place
			if program == facts.Root {
				program = x.Anonymous(facts.Function, 0, n)
				x.hoist(n)
			}
			x.Enter(program)
			x.expr(n.First(), facts.None)
			x.Place = outer
		default:
			x.member(n)
		}
	}
}

// friends reads [assembly: InternalsVisibleTo("Name")].
func (x *extractor) friends(n *node) {
	for attribute := range x.All(n, "attribute") {
		if strings.Contains(x.Text(x.Child(attribute, "name")), "InternalsVisibleTo") {
			written, name := x.Text(x.Find(attribute, "attribute_argument_list").First()), nominal.AnyFriend
			if parts := strings.Split(written, `"`); len(parts) > 2 && parts[0] == "" {
				name = assemblyName(parts[1])
			}
			x.Declare(facts.Decl{Name: nominal.FriendPrefix + name, Kind: facts.Field, Parent: facts.Root})
		}
	}
}

// branch returns the first node in a branch of an #if, past its condition.
func (x *extractor) branch(n *node) *node {
	if condition := x.Child(n, "condition"); condition != nil {
		return condition.Next()
	}
	return n.First()
}

func (x *extractor) enterNamespace(n, first *node) {
	defer x.Close(x.Open())
	defer func(id facts.DeclID, name string) { x.namespace, x.qualifier = id, name }(x.namespace, x.qualifier)
	for i, name := range strings.Split(x.Dotted(x.Child(n, "name")), ".") {
		if i > 0 {
			x.Within(x.Package(x.qualifier))
		}
		x.qualifier = strings.TrimPrefix(x.qualifier+"."+name, ".")
	}
	x.namespace = x.Declare(facts.Decl{Name: x.qualifier, Kind: facts.Namespace, Parent: x.namespace, Line: int32(n.Line()), EndLine: int32(n.EndLine())})
	x.Enter(x.namespace)
	x.namespaceBody(first)
}

func (x *extractor) usings(n *node) {
	switch x.Kind(n) {
	case "preproc_if", "preproc_elif", "preproc_else":
		for c := range n.Children() {
			x.usings(c)
		}
	case "using_directive":
		name, written, mode := nominal.Star, n.Last(), facts.AsQualifier
		if alias := x.Child(n, "name"); alias != nil {
			name = x.name(alias)
		} else if x.Find(n, "static") != nil {
			mode = facts.AsType
		}
		named, args := x.namedType(written, mode, facts.UsesType)
		if named == facts.Unknown {
			named = x.Custom(nominal.OpTypeOf, x.typeOf(written, facts.UsesType))
		} else if len(args) > 0 {
			named = x.Instantiate(named, args...)
		}
		path, _, _ := strings.Cut(strings.TrimPrefix(x.Dotted(written), "global::"), "<")
		if id := x.Import(x.namespace, name, named, path, n.Line()); x.Find(n, "global") != nil {
			x.Decl(id).Flags |= nominal.Global
		}
	}
}
