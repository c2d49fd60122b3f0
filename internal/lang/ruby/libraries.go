package ruby

// This file follows instances through the gems that make them for a class, as Active Record does.
//
// A library is named after the constant that a class inherits or includes. Every method in it
// returns self, and the module that holds the method says what self stands for.

import (
	"embed"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

//go:embed libraries
var libraryFiles embed.FS

var libraries = &eval.Libraries{Files: libraryFiles, Extract: extract, Rules: rules{}}

// The modules of a library. A collection is an instance of givesMany, with its items' class as the argument.
const (
	givesOne  = "One"
	givesMany = "Many"
	givesSame = "Same"
)

// A describedBase is a library, and the hidden field by which a class has it as an ancestor.
type describedBase struct {
	library *eval.Unit
	field   eval.Symbol
}

type describedBaseKey struct{ *module }

// describedBaseOf goes by the constant as it is written, since a project often opens a gem's namespace to patch it.
func (p *program) describedBaseOf(m *module) describedBase {
	return eval.Remember(p.Evaluator, describedBaseKey{m}, func() describedBase {
		for _, a := range p.ancestorsOf(m, false) {
			for _, name := range [...]string{superclassField, includeField} {
				if a.module == nil {
					break
				}
				for _, field := range p.members(a.module, name) {
					if library := libraries.Unit(writtenPath(field)); library != nil && !field.Decl().Is(facts.Static) {
						return describedBase{library, field}
					}
				}
			}
		}
		return describedBase{}
	})
}

// writtenPath returns the constant that a field holds, with dots between its names.
func writtenPath(field eval.Symbol) string {
	file, path := field.Unit.Facts, ""
	for x := file.Expr(field.Decl().Type); x.Op == facts.OpMember || x.Op == facts.OpName; x = file.Expr(x.X) {
		path = file.Text(x) + "." + path
	}
	return strings.TrimSuffix(path, ".")
}

// describedMethod finds one that a library gives a class or its instances.
func (p *program) describedMethod(m *module, static bool, receiver *eval.Type, name string) []eval.Meaning {
	base := p.describedBaseOf(m)
	if base.library == nil {
		return nil
	}
	var found []eval.Meaning
	if static {
		found = p.finder(base.library, p.Instance(receiver), name)
	} else {
		found = p.libraryMethod(base.library, givesSame, name, receiver)
	}
	if len(found) == 0 {
		return nil
	}
	return eval.NameOutside(found, p.DeclaredType(base.field).Outside.Member(name))
}

// finder finds a method that gives one instance of a class, or many.
func (p *program) finder(library *eval.Unit, instance *eval.Type, name string) []eval.Meaning {
	if found := p.libraryMethod(library, givesOne, name, instance); len(found) > 0 {
		return found
	}
	return p.libraryMethod(library, givesMany, name, p.collectionOf(library, instance))
}

func (p *program) libraryMethod(library *eval.Unit, group, name string, result *eval.Type) []eval.Meaning {
	for _, holder := range p.Named(library.Root(), group) {
		return p.Follow(p.Named(holder, name), p.EnvOf(eval.InstanceOf(holder), result), 0)
	}
	return nil
}

func (p *program) collectionOf(library *eval.Unit, instance *eval.Type) *eval.Type {
	for _, many := range p.Named(library.Root(), givesMany) {
		return eval.InstanceOf(many, instance)
	}
	return eval.Unknown
}

func isCollection(t *eval.Type) bool {
	return t.Kind == eval.Instance && t.Sym.Unit.Library() != "" && len(t.Args) == 1
}

// collectionMethod also finds the scopes and the other class methods of the items, which a collection passes on to.
func (p *program) collectionMethod(collection *eval.Type, name string) []eval.Meaning {
	item := collection.Args[0]
	if found := p.finder(collection.Sym.Unit, item, name); len(found) > 0 {
		return found
	}
	if found := p.objectMethod(collection, name, false); len(found) > 0 {
		return found
	}
	if found := p.Member(eval.MetaOf(item), name, 0); isInTree(found) {
		return doubted(found, true) // the collection may have the name itself
	}
	return eval.Just(eval.Outside)
}

// associated returns what an association holds: the first of some classes that is a library's model.
func (p *program) associated(classes []*eval.Type, isMany bool) *eval.Type {
	for _, class := range classes {
		if class.Kind != eval.Meta || class.Args[0].Kind != eval.Instance {
			continue
		}
		switch base := p.describedBaseOf(p.moduleOf(class.Args[0].Sym)); {
		case base.library == nil:
		case isMany:
			return p.collectionOf(base.library, class.Args[0])
		default:
			return class.Args[0]
		}
	}
	return eval.Unknown
}
