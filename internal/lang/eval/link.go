package eval

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// The evidence behind an INFERRED link.
const (
	// ruleKnownPart: the target is the only one among the receiver's known types
	// or bases, but some of those are unknown.
	ruleKnownPart = "known_part"
	// ruleHeldValue: the callee is a local, field or parameter that holds the target.
	ruleHeldValue = "held_value"
)

var linkOfRef = [...]struct{ relation, context string }{
	facts.Calls:              {graphdoc.Calls, ""},
	facts.UsesValue:          {graphdoc.References, "value"},
	facts.UsesParamType:      {graphdoc.References, "param_type"},
	facts.UsesReturnType:     {graphdoc.References, "return_type"},
	facts.UsesType:           {graphdoc.References, "of_type"},
	facts.Extends:            {graphdoc.Extends, ""},
	facts.Implements:         {graphdoc.Implements, ""},
	facts.Embeds:             {graphdoc.Embeds, ""},
	facts.Imports:            {graphdoc.Imports, ""},
	facts.ImportsType:        {graphdoc.Imports, "type"},
	facts.ImportsToReexport:  {graphdoc.Imports, "reexport"},
	facts.ImportsDynamically: {graphdoc.Imports, "dynamic"},
	facts.ImportsInFunction:  {graphdoc.Imports, "function"},
	facts.Declares:           {graphdoc.Declares, ""},
	facts.Documents:          {graphdoc.Documents, ""},
}

// targets sorts the alternatives of one site.
type targets struct {
	nodes                  []string
	outside, unknown, held bool
}

func (t *targets) add(id string) {
	if !slices.Contains(t.nodes, id) {
		t.nodes = append(t.nodes, id)
	}
}

func (t *targets) addSymbol(s Symbol) {
	switch id := s.NodeID(); {
	case id != "":
		t.add(id)
	case s.Unit != nil && s.Unit.prelude:
		t.outside = true
	default:
		t.unknown = true
	}
}

func (t *targets) confidence() (confidence, rule string) {
	switch {
	case len(t.nodes) > 1 || t.outside:
		return graphdoc.Ambiguous, ""
	case t.held:
		return graphdoc.Inferred, ruleHeldValue
	case t.unknown:
		return graphdoc.Inferred, ruleKnownPart
	}
	return graphdoc.Extracted, ""
}

// node returns the first of a meaning's declarations that is in the graph.
func (m Meaning) node() (Symbol, bool) {
	for _, s := range m.Syms {
		if s.Decl().Symbol != "" && !s.Unit.prelude {
			return s, true
		}
	}
	return Symbol{}, false
}

func (m Meaning) isOutside() bool {
	if len(m.Syms) > 0 {
		return m.Syms[0].Unit.prelude
	}
	return m.Type.Kind == External
}

func (e *Evaluator) targetsOf(meanings []Meaning) (t targets) {
	for _, m := range meanings {
		if e.traits.PicksOverloads && m.isFunction() {
			e.addEveryOverload(&t, m)
		} else if s, ok := m.node(); ok {
			t.add(s.NodeID())
		} else if m.isOutside() {
			t.outside = true
		} else if m.Type != Nothing {
			t.unknown = true
		}
	}
	return t
}

func (e *Evaluator) linkReference(ref facts.Ref) {
	if e.linkFields(ref) {
		return
	}
	if linker, ok := e.rules.(Linker); ok && linker.LinkSite(e, ref) {
		return
	}
	switch {
	case ref.Kind == facts.Calls:
		e.linkCall(ref)
	case ref.Kind == facts.Documents:
		e.linkDocument(ref)
	case ref.Kind.IsImport():
		e.linkImport(ref)
	case ref.Kind >= facts.Extends && ref.Kind <= facts.Embeds:
		e.link(ref, e.fragment.owner(ref.From), e.supertypeTargets(ref.Target))
	default:
		meanings := e.Meanings(e.own, ref.Target)
		if ref.Kind == facts.UsesValue && e.traits.Converts && len(meanings) > 0 && e.namesType(meanings[0]) {
			ref.Kind = facts.UsesType // where types are converted to, they are no values
		}
		e.link(ref, e.fragment.owner(ref.From), e.targetsOf(meanings))
	}
}

func (e *Evaluator) link(ref facts.Ref, from Symbol, to targets) {
	confidence, rule := to.confidence()
	for _, id := range to.nodes {
		e.Link(graphdoc.Link{
			Source: from.NodeID(), Target: id, Relation: linkOfRef[ref.Kind].relation, Context: linkOfRef[ref.Kind].context,
			Confidence: confidence, Rule: rule,
		}, int(ref.Line))
	}
}

// supertypeTargets sees through a variable that merely holds a class.
func (e *Evaluator) supertypeTargets(id facts.ExprID) targets {
	meanings := slices.Clone(e.Meanings(e.own, id))
	for i, m := range meanings {
		if s, ok := m.node(); ok && s.Decl().Kind.IsType() {
			continue
		}
		if t := e.typeOfMeaning(m); t.Kind == Meta && t.Args[0].Kind == Instance {
			meanings[i] = Meaning{Syms: []Symbol{t.Args[0].Sym}}
		}
	}
	return e.targetsOf(meanings)
}

func (e *Evaluator) linkCall(ref facts.Ref) {
	site := callSite{e.own, e.own.Facts.Expr(ref.Target)}
	meanings := e.Meanings(e.own, site.expr.X)
	var called, used targets
	converts, misfits := false, false
	for _, m := range meanings {
		s, isNode := m.node()
		switch {
		case e.traits.Converts && e.namesType(m):
			if converts = true; isNode {
				used.add(s.NodeID())
			}
		case e.traits.PicksOverloads && m.isFunction():
			misfits = !e.addPicked(&called, m, site, e.fragment.caller(ref.From)) || misfits
		case isNode && !s.Decl().Is(facts.Getter):
			called.add(s.NodeID())
		case m.isOutside():
			called.outside = true
		default:
			if isNode {
				used.add(s.NodeID())
			}
			e.addHeld(&called, m, site)
		}
	}
	if misfits && len(called.nodes) == 0 && !called.outside {
		// A prelude is abridged, so an overload that it lacks is outside all the same.
		called.outside = !slices.ContainsFunc(meanings, func(m Meaning) bool { _, isNode := m.node(); return isNode })
	}
	use := facts.Ref{Kind: facts.UsesValue, Line: ref.Line}
	if converts {
		use.Kind = facts.UsesType
	}
	e.link(use, e.fragment.owner(ref.From), used)
	if converts && len(called.nodes) == 0 {
		return
	}

	caller := e.fragment.caller(ref.From)
	e.link(ref, caller, called)
	switch confidence, _ := called.confidence(); {
	case len(called.nodes) > 0 && confidence == graphdoc.Ambiguous:
		e.calls.Ambiguous++
	case len(called.nodes) > 0:
		e.calls.Resolved++
	case called.outside && !called.unknown:
		e.calls.External++
	default:
		e.calls.Unresolved++
		e.fragment.unresolved[caller.ID]++
	}
}

func (e *Evaluator) namesType(m Meaning) bool {
	if len(m.Syms) == 0 {
		return m.Type.Kind == Meta
	}
	kind := m.Syms[0].Decl().Kind
	return kind.IsType() || kind == facts.TypeParam
}

// addHeld adds what a callee that is no node itself is known to hold.
func (e *Evaluator) addHeld(called *targets, m Meaning, site callSite) {
	if !e.traits.FollowsValues {
		called.unknown = called.unknown || m.Type != Nothing
		return
	}
	for _, t := range e.typeOfMeaning(m).Parts() {
		var held Symbol
		if t.Kind == Meta {
			held = e.Widen(t.Args[0]).Sym
		} else if signatures := e.Signatures(t, site.constructs()); len(signatures) > 0 {
			held = signatures[0].Sym
		}
		switch {
		case held.NodeID() != "":
			called.add(held.NodeID())
			called.held = true
		case t.Kind == External:
			called.outside = true
		default:
			called.unknown = true
		}
	}
}

func (e *Evaluator) linkImport(ref facts.Ref) {
	// "from package import name" imports a module only where name is one.
	byName := e.own.Facts.Expr(ref.Target).Op == facts.OpMember
	var to targets
	for _, m := range e.Meanings(e.own, ref.Target) {
		if m.Type == nil {
			continue
		}
		for _, t := range m.Type.Parts() {
			switch {
			case t.Node != nil && !byName:
				e.Share(*t.Node)
				to.add(t.Node.ID)
			case t.Kind == Module && t.Sym.NodeID() != "" && t.Sym.Unit != e.own:
				to.add(t.Sym.Unit.Root().NodeID())
			}
		}
	}
	e.link(ref, e.own.Root(), to)
}

// linkDocument links a section to files and sections.
func (e *Evaluator) linkDocument(ref facts.Ref) {
	from := e.fragment.owner(ref.From)
	var to targets
	for _, m := range e.Meanings(e.own, ref.Target) {
		if len(m.Syms) > 0 && m.Syms[0] != from && m.Syms[0] != e.own.Root() {
			to.addSymbol(m.Syms[0])
		} else if m.Type != nil && m.Type.Node != nil {
			e.Share(*m.Type.Node)
			to.add(m.Type.Node.ID)
		}
	}
	e.link(ref, from, to)
}

// linkOverrides links each method to the nearest one of its name in each supertype.
func (e *Evaluator) linkOverrides() {
	file := e.own.Facts
	implemented := implementedBy(file)
	e.linkFieldOverrides(implemented)
	for i := range file.Decls {
		method := Symbol{e.own, facts.DeclID(i)}
		d := method.Decl()
		if d.Kind != facts.Method || !d.IsNode() || d.Name == e.traits.Constructor {
			continue
		}
		e.Budgeted(int(d.Line), func() {
			for _, supertype := range e.supertypesOf(e.Parent(method), implemented) {
				e.linkOverride(method, supertype)
			}
		})
	}
}

// implementedBy returns what each type of a file says that it implements.
func implementedBy(file *facts.File) map[facts.DeclID][]facts.ExprID {
	implemented := map[facts.DeclID][]facts.ExprID{}
	for _, ref := range file.Refs {
		if ref.Kind == facts.Implements {
			implemented[ref.From] = append(implemented[ref.From], ref.Target)
		}
	}
	return implemented
}

func (e *Evaluator) supertypesOf(own Symbol, implemented map[facts.DeclID][]facts.ExprID) []*Type {
	supertypes := e.Bases(own)
	for _, id := range implemented[own.ID] {
		supertypes = append(supertypes, e.Instance(e.Type(e.own, id)))
	}
	return supertypes
}

func (e *Evaluator) linkOverride(method Symbol, supertype *Type) {
	d := method.Decl()
	if d.Is(facts.Static) {
		supertype = MetaOf(supertype)
	}
	var to targets
	if inherited := e.Member(supertype, d.Name, 0); e.traits.PicksOverloads && !d.Is(facts.Getter) {
		to = e.overridden(method, inherited)
	} else {
		to = e.targetsOf(slices.DeleteFunc(slices.Clone(inherited), func(m Meaning) bool {
			s, ok := m.node()
			return ok && (s == method || s.Decl().Kind != facts.Method)
		}))
	}
	confidence, rule := to.confidence()
	for _, id := range to.nodes {
		e.Link(graphdoc.Link{
			Source: method.NodeID(), Target: id, Relation: graphdoc.Overrides, Confidence: confidence, Rule: rule,
		}, int(d.Line))
	}
}
