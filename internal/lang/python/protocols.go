package python

// This file links a method to the method of each Protocol that its class satisfies without naming it.

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// ruleProtocol is the evidence of such a link: the class has every member, and no signature plainly differs.
const ruleProtocol = "protocol"

// offerProtocol offers a Protocol under the names of its methods.
func (e *extractor) offerProtocol(class facts.DeclID) {
	for id, end := class+1, e.NextDecl(); id < end; id++ {
		if d := e.Decl(id); d.Parent == class && d.Kind == facts.Method && !d.Is(facts.Continued) && d.Name != "__init__" {
			e.offer(keyProtocol+d.Name, e.Instance(e.Declared(class)))
		}
	}
}

func linkProtocols(e *eval.Evaluator, method eval.Symbol) {
	d, class := method.Decl(), e.Parent(method)
	for _, offer := range offered(e, keyProtocol+d.Name, method.Unit) {
		protocol := offeredValue(e, offer)
		if protocol.Kind != eval.Instance || class.Decl().Is(isProtocol) || e.AsInstanceOf(eval.InstanceOf(class), protocol.Sym) != nil {
			continue
		}
		if !isSatisfied(e, class, protocol.Sym) {
			continue
		}
		e.Link(graphdoc.Link{
			Source: method.NodeID(), Target: e.Named(protocol.Sym, d.Name)[0].NodeID(), Relation: graphdoc.Overrides,
			Confidence: graphdoc.Inferred, Rule: ruleProtocol,
		}, int(d.Line))
	}
}

// isSatisfied reports whether a class satisfies a Protocol, or a subclass that supplies the rest does.
func isSatisfied(e *eval.Evaluator, class, protocol eval.Symbol) bool {
	return eval.Remember(e, [2]eval.Symbol{class, protocol}, func() bool {
		return satisfies(e, class, protocol) || slices.ContainsFunc(heirsOf(e, class), func(heir eval.Symbol) bool { return satisfies(e, heir, protocol) })
	})
}

func satisfies(e *eval.Evaluator, class, protocol eval.Symbol) bool {
	t := eval.InstanceOf(class)
	for _, part := range e.Ancestors(eval.InstanceOf(protocol)) {
		if part.Kind != eval.Instance || part.Sym.Unit.IsPrelude() {
			continue
		}
		for _, wanted := range e.Children(part.Sym) {
			d := wanted.Decl()
			if d.Kind != facts.Method && (d.Kind != facts.Field || d.Type == facts.None) || d.Is(facts.Continued) || d.Name == "__init__" {
				continue
			}
			found := attribute(e, t, t, d.Name)
			if len(found) == 0 || len(found[0].Syms) == 0 {
				return false
			}
			if methods := methodsAmong(found); len(methods) > 0 && d.Kind == facts.Method && !signatureFits(e, methods[0], wanted) {
				return false
			}
		}
	}
	return true
}

// signatureFits says no only where a call that suits wanted plainly doesn't suit method, or would get another result.
func signatureFits(e *eval.Evaluator, method, wanted eval.Symbol) bool {
	have, want := method.Decl(), wanted.Decl()
	if have.Is(facts.Overload) {
		return true
	}
	if want.Is(facts.Getter) || have.Is(facts.Async) != want.Is(facts.Async) && have.Type != facts.None && want.Type != facts.None {
		return false
	}
	signature := eval.Signature{Sym: method}
	for i, p := range want.Params {
		keyword := ""
		if p.Flags&facts.KeywordOnly != 0 {
			keyword = p.Name
		}
		taken := e.ParamType(signature, i, keyword)
		if p.Flags&facts.Variadic == 0 && (taken == nil || !mayConvert(e, e.Type(wanted.Unit, p.Type), taken)) {
			return false
		}
	}
	for i, p := range have.Params {
		keyword := ""
		if p.Flags&facts.KeywordOnly != 0 {
			keyword = p.Name
		}
		if p.Flags&(facts.Optional|facts.Variadic) == 0 && e.ParamType(eval.Signature{Sym: wanted}, i, keyword) == nil {
			return false
		}
	}
	return mayConvert(e, e.Type(method.Unit, have.Type), e.Type(wanted.Unit, want.Type))
}

// mayConvert is Evaluator.MayFit, which knows nothing of Protocols, of object, or that an int serves as a float.
func mayConvert(e *eval.Evaluator, actual, wanted *eval.Type) bool {
	return e.MayFit(actual, wanted) || slices.ContainsFunc(wanted.Parts(), func(t *eval.Type) bool {
		if t = e.Widen(t); t.Kind != eval.Instance {
			return false
		}
		d := t.Sym.Decl()
		return d.Is(isProtocol) || t.Sym.Unit.IsPrelude() && (d.Name == "object" || d.Name == "float")
	})
}
