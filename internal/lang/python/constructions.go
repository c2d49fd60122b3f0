package python

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Untyped code hands an object its collaborators through __init__, nearly always
// from another file. So each file offers its constructions of other files'
// classes, by the class's name. Other calls are not offered: that would put most
// of every function body into its file's surface.

// constructionsName is the namespace whose fields hold a file's constructions.
const constructionsName = "<constructions>"

// maxConstructions is the most sites that are asked what they pass.
const maxConstructions = 8

func constructionsSpace() eval.Space { return eval.SpaceOf("python constructions") }

func isClassName(name string) bool {
	name = strings.TrimLeft(name, "_")
	return name != "" && 'A' <= name[0] && name[0] <= 'Z'
}

func (e *extractor) noteConstruction(class string, call expr) {
	if strings.HasSuffix(class, "Error") || strings.HasSuffix(class, "Warning") {
		return
	}
	if e.constructions == facts.Root {
		e.constructions = e.Declare(facts.Decl{Name: constructionsName, Kind: facts.Namespace})
	}
	e.Declare(facts.Decl{Name: class, Kind: facts.Field, Parent: e.constructions, Value: call})
}

func offerConstructions(u *eval.Unit, offers *eval.Offers) {
	if isTest(u.Path) {
		return // tests pass fakes
	}
	for _, namespace := range u.Facts.Named(facts.Root, facts.Hash(constructionsName)) {
		for _, site := range u.Facts.Children(namespace) {
			offers.Symbol(constructionsSpace(), u.Facts.Decls[site].Name, site)
		}
	}
}

// passedElsewhere returns what other files pass for a Param of an __init__.
func passedElsewhere(e *eval.Evaluator, u *eval.Unit, param facts.Expr) *eval.Type {
	if param.Op != facts.OpParam {
		return eval.Unknown
	}
	method := e.Declared(u, u.Facts.Expr(param.X).Decl())
	class, wanted := e.Parent(method), method.Decl().Params[param.Index()]
	sites := e.Offered(constructionsSpace(), class.Decl().Name)
	var types []*eval.Type
	asked := 0
	for _, site := range sites {
		value, _ := e.Inferred(site)
		file := site.Unit.Facts
		call := file.Expr(value)
		if call.Op != facts.OpCall || !slices.ContainsFunc(e.Meanings(site.Unit, call.X), func(m eval.Meaning) bool {
			return slices.Contains(m.Syms, class)
		}) {
			continue
		}
		if asked++; asked > maxConstructions {
			break
		}
		types = append(types, argumentFor(e, site.Unit, call, wanted, param.Index()))
	}
	return eval.UnionOf(types...)
}

// argumentFor returns the type of what a call passes for the parameter at an index, or Nothing.
func argumentFor(e *eval.Evaluator, u *eval.Unit, call facts.Expr, wanted facts.Param, index int) *eval.Type {
	for i, argument := range u.Facts.Args(call) {
		x := u.Facts.Expr(argument)
		if x.Op == facts.OpSpread {
			break
		}
		if x.Op == facts.OpKeyword && u.Facts.Text(x) == wanted.Name ||
			x.Op != facts.OpKeyword && i == index && wanted.Flags&facts.KeywordOnly == 0 {
			return e.Type(u, argument)
		}
	}
	return eval.Nothing
}
