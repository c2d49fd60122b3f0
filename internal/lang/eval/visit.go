package eval

// This file does what follows the linking of every site, whichever rules linked it.

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// visit links one site, to the tree or else to an outside symbol.
func (e *Evaluator) visit(ref facts.Ref) {
	before := e.calls
	e.fragment.latest = linksOfSite{}
	e.linkReference(ref)

	named := ref.Target
	if x := e.own.Facts.Expr(named); ref.Kind == facts.Calls && x.Op == facts.OpCall {
		named = x.X
	}
	switch {
	case e.calls.Unresolved == before.Unresolved+1:
		e.traceUnresolved(ref, named)
	case e.fragment.latest.sites > 0, ref.Kind.IsImport(), ref.Kind >= facts.Declares, ref.Access&facts.OnlyField != 0:
	case ref.Kind != facts.Calls || e.calls.External > before.External:
		e.linkOutsideMeanings(ref, named)
	}
	if len(e.account.words) > 0 {
		e.accountFor(ref, named)
	}
}

// traceUnresolved counts a call apart if its receiver came from outside the tree.
func (e *Evaluator) traceUnresolved(ref facts.Ref, callee facts.ExprID) {
	origin := e.Origin(e.own, callee)
	if origin == nil {
		return
	}
	e.calls.Unresolved--
	e.calls.OutsideValues++
	if member := origin.asClassMember(); member != nil && e.traits.CallsConstruct {
		e.LinkOutside(ref, member)
	}
}

func (e *Evaluator) linkOutsideMeanings(ref facts.Ref, named facts.ExprID) {
	if ref.Kind == facts.UsesValue && e.isQualifier(named) {
		return
	}
	var names []*OutsideName
	for _, m := range e.Meanings(e.own, named) {
		name := m.Outside
		if name == nil && len(m.Syms) == 0 && m.Type.Outside != nil && (!m.Type.Outside.OfValue || ref.Kind > facts.UsesValue) {
			name = m.Type.Outside // a local holds it, or it is written as a type
		}
		// To read the members of outside values is to list every key of every request's body.
		if name == nil || ref.Kind != facts.Calls && name.Path == "" || ref.Kind == facts.UsesValue && name.OfValue {
			return
		}
		if len(names) == 0 || !name.Equals(names[0]) {
			names = append(names, name)
		}
	}
	e.LinkOutside(ref, names...)
}

type qualifiers []bool // by expression

// isQualifier reports whether the file takes a member of an expression. Then the member is what it uses.
func (e *Evaluator) isQualifier(id facts.ExprID) bool {
	return (*Local(e, func(q *qualifiers) {
		file := e.own.Facts
		*q = make(qualifiers, file.ExprCount())
		for i := range *q {
			x := file.Expr(facts.ExprID(i))
			if x.Op != facts.OpMember || x.Mode&facts.AsArgument != 0 {
				continue
			}
			(*q)[x.X] = true
			if wrapper := file.Expr(x.X); e.traits.PicksOverloads && wrapper.Op == facts.OpCustom && len(file.Args(wrapper)) == 1 {
				(*q)[file.Args(wrapper)[0]] = true // rules wrapped it, with the scope
			}
		}
	}))[id]
}

// LinkOutside links a site to the outside symbol that it names, or to each of some candidates.
// It doesn't read ref.Target, and counts no call.
func (e *Evaluator) LinkOutside(ref facts.Ref, names ...*OutsideName) {
	from := e.fragment.owner(ref.From)
	if ref.Kind == facts.Calls {
		from = e.fragment.caller(ref.From)
	}
	for _, name := range names {
		path := cmp.Or(name.Path, wholeModule)
		link := graphdoc.Link{
			Source: from.NodeID(), Target: name.Package.ID + "#" + path, Confidence: graphdoc.Extracted,
			Relation: linkOfRef[ref.Kind].relation, Context: linkOfRef[ref.Kind].context,
		}
		if len(names) > 1 {
			link.Confidence = graphdoc.Ambiguous
		} else if name.Rule != "" {
			link.Confidence, link.Rule = graphdoc.Inferred, name.Rule
		}
		e.Link(link, int(ref.Line))
		e.Share(*name.Package)
		e.Share(graphdoc.Node{
			ID: link.Target, Label: path, Name: path[strings.LastIndexByte(path, '.')+1:], Kind: graphdoc.External, FileType: "code",
		})
	}
}
