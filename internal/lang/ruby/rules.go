package ruby

import (
	_ "embed"
	"sync"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

func (rules) Traits() eval.Traits { return eval.Traits{CallsConstruct: true, SharesFields: true} }

//go:embed prelude.txt
var preludeSource []byte

var prelude = sync.OnceValue(func() *eval.Unit { return eval.NewPrelude(extract(preludeSource), rules{}) })

func (rules) Prelude() *eval.Unit { return prelude() }

// A program is the tree as the file being resolved sees it: Ruby has one set of
// constants, but a repository may hold several programs.
type program struct {
	*eval.Evaluator
	modules   map[string]*module
	anonymous map[eval.Symbol]*module
	required  map[*eval.Unit]bool // nil until needed
}

func programOf(e *eval.Evaluator) *program {
	return eval.Local(e, func(p *program) {
		*p = program{Evaluator: e, modules: map[string]*module{}, anonymous: map[eval.Symbol]*module{}}
	})
}

func (rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	p := programOf(e)
	if mode&facts.AsType != 0 {
		return p.topConstant(from, name)
	}
	if found := p.topMethod(from, name); len(found) > 0 {
		return found
	}
	if found := p.objectMethod(eval.Unknown, name, false); len(found) > 0 {
		return found
	}
	return eval.Just(eval.Unknown)
}

func (rules) Member(e *eval.Evaluator, t, receiver *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	p, static := programOf(e), t.Kind == eval.Meta
	if static {
		t = t.Args[0]
	}
	switch {
	case name == "":
		return nil
	case t.Sym.Unit.Library() != "" && (static || mode != 0 || !isCollection(t)):
		return eval.Just(eval.Outside)
	case isCollection(t):
		return p.collectionMethod(t, name)
	case mode&facts.AsType != 0 && mode&unqualified != 0:
		return p.lexicalConstant(t.Sym, name, mode)
	case mode&facts.AsType != 0:
		return p.qualifiedConstant(p.moduleOf(t.Sym), name)
	case name[0] == '@':
		return p.variable(p.moduleOf(t.Sym), static, receiver, name)
	case mode&eitherSide != 0:
		return p.methodOfEither(t.Sym, receiver, name)
	}
	return p.method(t.Sym, static, receiver, name, mode)
}

// ModuleMember is asked about a module that the tree uses only as a namespace.
func (rules) ModuleMember(e *eval.Evaluator, namespace *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	if p := programOf(e); mode&facts.AsType != 0 {
		return p.qualifiedConstant(p.module(namespace.Text), name)
	}
	return eval.Just(eval.Unknown)
}

func (rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	operator, operands := u.Facts.Text(x), u.Facts.Args(x)
	if operator == opAssociated || operator == opAssociatedMany {
		return eval.Just(programOf(e).associated(e.Types(u, operands), operator == opAssociatedMany))
	}
	return eval.Just(eval.Distribute(e.Type(u, x.X), func(t *eval.Type) *eval.Type {
		isArray := t.Kind == eval.Instance && len(t.Args) == 1
		switch {
		case operator == opClassOf && (t.Kind == eval.Instance || t.Kind == eval.Self):
			return eval.MetaOf(t)
		case operator == opClassOf:
			return eval.Unknown
		case operator == opElement && isCollection(t):
			return t.Args[0]
		case operator == opElement && isArray: // which anyone may have added to
			return eval.UnionOf(t.Args[0], eval.Unknown)
		case operator == opElement:
			return e.Type(u, operands[0])
		case isArray:
			return eval.InstanceOf(t.Sym, eval.UnionOf(t.Args[0], e.Type(u, operands[0])))
		}
		return t
	}))
}

// Finish links each method to the one that its "super" would call, and holds the
// constants that are defined by a path.
func (rules) Finish(e *eval.Evaluator) {
	for i := range e.Own().Facts.Decls {
		s := eval.Symbol{Unit: e.Own(), ID: facts.DeclID(i)}
		switch d := s.Decl(); {
		case !d.IsNode():
		case d.Receiver != "":
			holder := e.Parent(s)
			for holder.NodeID() == "" {
				holder = e.Parent(holder)
			}
			e.Link(graphdoc.Link{Source: holder.NodeID(), Target: s.NodeID(), Relation: graphdoc.Contains, Confidence: graphdoc.Extracted}, int(d.Line))
		case d.Kind == facts.Method && d.Name != "initialize":
			e.Budgeted(int(d.Line), func() { linkOverride(e, s) })
		}
	}
}

func linkOverride(e *eval.Evaluator, method eval.Symbol) {
	d := method.Decl()
	found := programOf(e).method(e.Parent(method), d.Is(facts.Static), eval.Unknown, d.Name, pastOwn)
	for _, m := range found {
		if len(m.Syms) == 0 || m.Syms[0].Decl().Kind != facts.Method || m.Syms[0].NodeID() == "" {
			continue
		}
		link := graphdoc.Link{Source: method.NodeID(), Target: m.Syms[0].NodeID(), Relation: graphdoc.Overrides, Confidence: graphdoc.Extracted}
		if len(found) == 2 && len(found[1].Syms) == 0 {
			link.Confidence, link.Rule = graphdoc.Inferred, "known_part"
		} else if len(found) > 1 {
			link.Confidence = graphdoc.Ambiguous
		}
		e.Link(link, int(d.Line))
	}
}

var _ eval.Doubts = rules{}

// MissingName can't rule out a name from a gem.
func (rules) MissingName(*eval.Evaluator, *eval.Unit, string, facts.Mode) eval.Outcome {
	return eval.Undeclared
}

func (rules) MissingMember(e *eval.Evaluator, t *eval.Type, name string, mode facts.Mode) eval.Outcome {
	if len(e.Member(t, name, mode)) > 0 || len(e.Member(t, "method_missing", 0)) > 0 {
		return eval.Unfollowed
	}
	return eval.Undeclared
}
