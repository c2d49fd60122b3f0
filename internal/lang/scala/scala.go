// Package scala lowers Scala 2 and 3 to the facts that package nominal gives a meaning.
//
// An object and the class of its name are one node. Implicit classes and extensions
// are followed; implicit arguments and conversion methods are not.
package scala

import (
	"bytes"
	_ "embed"
	"strings"
	"sync"

	sitter "github.com/tree-sitter/tree-sitter-scala/bindings/go"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/java"
	"github.com/compass-graph/compass/internal/lang/jvm"
	"github.com/compass-graph/compass/internal/lang/lowering"
	"github.com/compass-graph/compass/internal/lang/nominal"
)

//go:embed prelude.txt
var prelude []byte

var grammar = &lowering.Grammar{
	Language: sitter.Language,
	Mending:  &mending,
	Tokens:   "case implicit using abstract val var yield <-",
	Leaves:   "string package_identifier comment",
	Drop:     "escape_sequence derives_clause",
}

var language = sync.OnceValue(func() *lang.Language {
	return &lang.Language{
		Name: "scala", Dialect: "scala", Version: "8",
		Quoting: facts.Quoting{Mask: mending.Mask},
		Extract: extract, IsTest: jvm.IsTest, Project: jvm.Project(),
		Rules: &nominal.Rules{
			Platform: jvm.Platform(), Base: java.Rules(), IsTest: jvm.IsTest, Standard: []string{"scala"}, Invoker: "apply", TraitsFirst: true,
			Builtins: func() *facts.File { return extract(prelude) },
		},
	}
})

// Languages returns Scala.
func Languages() []*lang.Language { return []*lang.Language{language()} }

type node = lowering.Node

type extractor struct {
	*nominal.Lowering
	// qualifier is the full name of the package that is being declared.
	qualifier string
	// extended is what the methods that are being declared extend, or nil.
	extended *extension
	// hoisted holds the name of each local function, from before it is declared.
	hoisted map[*node]facts.ExprID
	// placeholders is the lambda to which an underscore adds a parameter, or the root.
	placeholders facts.DeclID
}

// withoutTrailingCommas blanks each that ends a line before a closing parenthesis.
// The grammar can't read one after an indented lambda.
func withoutTrailingCommas(text []byte) []byte {
	text = bytes.Clone(text)
	for i := 1; i < len(text); i++ {
		if text[i] == '\n' && text[i-1] == ',' && bytes.HasPrefix(bytes.TrimLeft(text[i+1:], " \t"), []byte(")")) {
			text[i-1] = ' '
		}
	}
	return text
}

func extract(text []byte) *facts.File {
	return grammar.Extract(withoutTrailingCommas(text), func(f lowering.File, root *node) {
		x := &extractor{Lowering: nominal.NewLowering(f, nominal.Sugared), hoisted: map[*node]facts.ExprID{}}
		if x.Find(root, "package_clause") == nil {
			x.Beside("")
		}
		x.members(root.First())
	})
}

func (x *extractor) name(n *node) string { return strings.Trim(x.Text(n), "`") }

// packaging declares a package, or a package object, around first and its later siblings.
func (x *extractor) packaging(n, first *node) {
	defer x.Close(x.Open())
	defer func(outer string) { x.qualifier = outer }(x.qualifier)
	x.qualifier = strings.TrimPrefix(x.qualifier+"."+x.Dotted(x.Child(n, "name")), ".")
	if x.File.File.Package == "" {
		x.File.File.Package = x.qualifier
	}
	x.Enter(x.Declare(facts.Decl{Name: x.qualifier, Kind: facts.Namespace, Parent: x.Owner, Line: int32(n.Line()), EndLine: int32(n.EndLine())}))
	x.Within(x.Package(x.qualifier))
	x.members(first)
}

// imports lowers each clause of an import. Each gets frames of its own, as it may start from an earlier one.
func (x *extractor) imports(n *node) {
	for c := n.First(); c != nil; {
		var path []*node
		for ; x.Role(c) == "path" && (len(path) == 0 || !strings.Contains(x.Tree.Source[path[len(path)-1].End():c.Start()], ",")); c = c.Next() {
			path = append(path, c)
		}
		var selectors *node
		if c != nil && x.Role(c) != "path" && (len(path) == 0 || !strings.Contains(x.Tree.Source[path[len(path)-1].End():c.Start()], ",")) {
			selectors, c = c, c.Next()
		} else if len(path) > 0 {
			selectors, path = path[len(path)-1], path[:len(path)-1]
		}
		x.importClause(path, selectors)
	}
}

func (x *extractor) importClause(path []*node, selectors *node) {
	container, written := x.Package(""), ""
	for i, part := range path {
		name := x.name(part)
		local, _ := x.Locals.Lookup(name)
		switch {
		case name == "_root_":
			continue
		case i > 0:
			container = x.Member(container, name, nominal.Read|facts.AsQualifier)
		case local != facts.None:
			container = local
		default:
			container = x.TypeName(name, nominal.Read|facts.AsQualifier)
		}
		written += name + "."
	}
	holder, starred, named := x.Anonymous(facts.Namespace, 0, selectors), false, false
	first, end := selectors, selectors.Next()
	if x.Kind(selectors) == "namespace_selectors" {
		first, end = selectors.First(), nil
	}
	for s := first; s != end; s = s.Next() {
		name, alias := s, s
		if x.Child(s, "alias") != nil {
			name, alias = x.Child(s, "name"), x.Child(s, "alias")
			x.Exclude(holder, x.name(name))
		}
		switch {
		case x.Kind(s) == "namespace_wildcard":
			x.Import(holder, nominal.Star, container, strings.TrimSuffix(written, "."), s.Line())
			starred = starred || x.Text(s) != "given"
		case x.Kind(alias) != "wildcard":
			x.Import(holder, x.name(alias), x.Member(container, x.name(name), 0), written+x.name(name), s.Line())
			named = true
		}
	}
	if starred {
		x.UseStarred(holder)
	}
	if named {
		x.UseNamed(holder)
	}
}
