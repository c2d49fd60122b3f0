package eval

// This file serves languages in which what is written is not what is linked: a
// macro stands for other calls, and a prototype for a definition elsewhere.

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A Linker is implemented by Rules that see each site before it is linked.
type Linker interface {
	// LinkSite reports whether it has dealt with a site, by any number of calls of LinkTo.
	LinkSite(e *Evaluator, ref facts.Ref) bool
}

// Targets are the alternatives of one site.
type Targets struct {
	Symbols          []Symbol
	Outside, Unknown bool
	// InVariant says that the site exists only in some builds.
	InVariant bool
	// Uncounted says that the site is no call as written, so the file's counts leave it out.
	Uncounted bool
	// Rule names the evidence, where that is weaker than the language's rules.
	Rule string
}

// Picked returns those of some overloads that a Call expression of the evaluator's own file may mean.
func (e *Evaluator) Picked(overloads []Signature, call facts.ExprID) []Signature {
	return e.pick(slices.Clone(overloads), callSite{e.own, e.own.Facts.Expr(call)})
}

// LinkTo links a call or a use, and counts a call. It doesn't read ref.Target.
func (e *Evaluator) LinkTo(ref facts.Ref, found Targets) {
	to := targets{outside: found.Outside, unknown: found.Unknown}
	for _, s := range found.Symbols {
		to.addSymbol(s)
	}
	if e.TooMany(len(to.nodes)) {
		to = targets{unknown: true}
	}
	confidence, rule := to.confidence()
	if found.InVariant {
		confidence, rule = graphdoc.Ambiguous, ""
	} else if found.Rule != "" && confidence != graphdoc.Ambiguous {
		confidence, rule = graphdoc.Inferred, found.Rule
	}
	from := e.fragment.owner(ref.From)
	if ref.Kind == facts.Calls {
		from = e.fragment.caller(ref.From)
		switch {
		case found.Uncounted:
		case len(to.nodes) > 0 && confidence == graphdoc.Ambiguous:
			e.calls.Ambiguous++
		case len(to.nodes) > 0:
			e.calls.Resolved++
		case to.outside && !to.unknown:
			e.calls.External++
		default:
			e.calls.Unresolved++
			e.fragment.unresolved[from.ID]++
		}
	}
	for _, id := range to.nodes {
		e.Link(graphdoc.Link{
			Source: from.NodeID(), Target: id, Relation: linkOfRef[ref.Kind].relation, Context: linkOfRef[ref.Kind].context,
			Confidence: confidence, Rule: rule,
		}, int(ref.Line))
	}
}
