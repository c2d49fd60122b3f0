package golang

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Comparing every type with every interface would make each file depend on all
// of them. Instead an interface offers itself under one anchor, and a type asks
// only for the anchors that it could satisfy.
//
// The anchor is the interface's own method with the longest name, as that tends
// to be the rarest. An interface without methods of its own is offered under the
// names of what it embeds or is defined as, and a type asks for those of each
// interface whose methods it has turned out to have.

// anchorsLike is tagged with the wording of each interface whose anchor has a method's name and arity.
func anchorsLike(method eval.Symbol) eval.Space {
	d, file := method.Decl(), method.Unit.Facts
	results := 1
	if x := file.Expr(d.Type); x.Op == facts.OpTuple {
		results = len(file.Args(x))
	}
	space := facts.Mix(uint64(eval.SpaceOf("go/anchors", d.Name)), uint64(len(d.Params)<<16|results))
	if !exported(d.Name) {
		space = facts.Mix(space, uint64(sourceOf(method.Unit).members))
	}
	return eval.Space(space)
}

func embedders() eval.Space { return eval.SpaceOf("go/embedders") }

func offerInterface(u *eval.Unit, id facts.DeclID, offers *eval.Offers) {
	file := u.Facts
	d := &file.Decls[id]
	if d.Kind == facts.Struct || d.Name == anonymousInterface || d.Is(typeSet) {
		return
	}
	if anchor, ok := anchorOf(eval.Symbol{Unit: u, ID: id}); ok {
		wording := wordingOf(file, id)
		offers.Tag(anchorsLike(anchor), wording)
		offers.Symbol(copies(), wording, id)
		return
	}
	for _, base := range append(slices.Clip(d.Bases), d.Type) {
		if x := file.Expr(base); x.Op == facts.OpInstance {
			named := file.Expr(x.X)
			name := file.Text(named)
			if named.Op == facts.OpDeclared {
				name = file.Decls[named.Decl()].Name
			}
			if named.Op != facts.OpBuiltin && (name == "error" || !isPredeclaredType(name)) {
				offers.Symbol(embedders(), name, id)
			}
		}
	}
}

// anchorOf reads the interface's file directly, so it is for offers and the prelude only.
func anchorOf(s eval.Symbol) (anchor eval.Symbol, ok bool) {
	if s.Decl().Kind != facts.Interface {
		return anchor, false
	}
	for _, id := range s.Unit.Facts.Children(s.ID) {
		method := eval.Symbol{Unit: s.Unit, ID: id}
		if method.Decl().Kind == facts.Method && (!ok || len(method.Decl().Name) > len(anchor.Decl().Name)) {
			anchor, ok = method, true
		}
	}
	return anchor, ok
}

// signatureOf remembers the hash, as all the types of one file compare themselves with the same methods.
func signatureOf(e *eval.Evaluator, method namedType) typeHash {
	if len(method.args) > 0 {
		return hashSignature(e, method)
	}
	return eval.Remember(e, method.Symbol, func() typeHash { return hashSignature(e, method) })
}

// assertions returns, for each of the file's own types, the interfaces that it is
// assigned to in the form `var _ I = (*T)(nil)`. The compiler has checked these,
// which settles what hangs on the methods of outside types.
func assertions(e *eval.Evaluator) map[eval.Symbol][]eval.Symbol {
	own := e.Own()
	asserted := map[eval.Symbol][]eval.Symbol{}
	for i := range own.Facts.Decls {
		if d := &own.Facts.Decls[i]; d.Type != facts.None && d.Value > facts.Unknown {
			e.Budgeted(int(d.Line), func() {
				value, declared := e.Type(own, d.Value), e.Type(own, d.Type)
				if value.Kind == eval.Instance && declared.Kind == eval.Instance && isInterface(e, namedType{Symbol: declared.Sym}) {
					asserted[value.Sym] = append(asserted[value.Sym], declared.Sym)
				}
			})
		}
	}
	return asserted
}

func linkImplements(e *eval.Evaluator, s eval.Symbol, asserted []eval.Symbol) {
	if isInterface(e, namedType{Symbol: s}) {
		return
	}
	set := methodSetOf(e, s)
	candidates := append(set.anchored(e), asserted...)
	compared := make(map[eval.Symbol]bool, len(candidates))
	for i := 0; i < len(candidates); i++ {
		candidate := candidates[i]
		if compared[candidate] || !mayMeet(s.Unit, candidate.Unit) {
			continue
		}
		compared[candidate] = true
		wanted := eval.Remember(e, candidate, func() demands { return demandsOf(e, namedType{Symbol: candidate}) })
		proven := slices.Contains(asserted, candidate)
		if len(wanted.methods)+len(wanted.outside) == 0 || !proven && !set.hasNames(wanted) {
			continue
		}
		// By names alone, since the type arguments are the embedder's to give.
		candidates = append(candidates, e.Offered(embedders(), memberName(candidate))...)
		d := candidate.Decl()
		if candidate.NodeID() == "" || d.Name == anonymousInterface || d.Is(facts.Transparent|aliasOfLiteral) {
			continue
		}
		link := graphdoc.Link{Source: s.NodeID(), Target: candidate.NodeID(), Relation: graphdoc.Implements, Confidence: graphdoc.Extracted}
		if len(d.TypeParams) > 0 && !proven {
			instance, ok := instanceFor(e, candidate, wanted, &set)
			if !ok {
				continue
			}
			wanted = demandsOf(e, instance)
			link.Confidence, link.Rule = graphdoc.Inferred, "type-arguments" // their constraints are checked only in part
		}
		differs := func(method namedType) bool {
			return !slices.ContainsFunc(set.byID[idOf(method.Symbol)], func(have namedType) bool {
				return signatureOf(e, have) == signatureOf(e, method)
			})
		}
		if proven || !slices.ContainsFunc(wanted.methods, differs) {
			e.Link(link, int(s.Decl().Line))
		}
	}
}

// anchored returns the interfaces whose anchor is in the set.
func (set *methodSet) anchored(e *eval.Evaluator) (found []eval.Symbol) {
	for _, id := range set.order {
		for _, method := range set.byID[id] {
			for _, wording := range e.Tags(anchorsLike(method.Symbol)) {
				found = append(found, interfacesWorded(e, wording)...)
			}
		}
		found = append(found, loadPrelude().anchored[id.name]...)
	}
	for _, embedded := range set.outside {
		found = append(found, e.Offered(embedders(), embedded.name)...)
	}
	return found
}

func (set *methodSet) hasNames(wanted demands) bool {
	return !wanted.constraint &&
		!slices.ContainsFunc(wanted.methods, func(m namedType) bool { return set.byID[idOf(m.Symbol)] == nil }) &&
		!slices.ContainsFunc(wanted.outside, func(t outsideType) bool { return !slices.Contains(set.outside, t) })
}

// mayMeet reports whether two files can be in one program, which the tests of two folders never are.
func mayMeet(a, b *eval.Unit) bool {
	first, second := sourceOf(a), sourceOf(b)
	if first.test && second.test && first.folder != second.folder {
		return false
	}
	return buildable(first.condition, nil, second.condition)
}
