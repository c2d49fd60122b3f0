package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// definitionsOf returns what a linker may make of a declaration, and the rule if that is a guess.
func definitionsOf(e *eval.Evaluator, declaration eval.Symbol) (definitions []eval.Symbol, rule string) {
	d := declaration.Decl()
	if hasFunctionType(e, declaration) {
		function := facts.Decl{Name: d.Name, Kind: facts.Function, Flags: d.Flags}
		definitions, _ = definitionsNamed(&nearby{translation: translationOf(e)}, e.Parent(declaration), &function)
		return narrow(e, declaration.Unit, definitions)
	}
	if !d.Is(declaresOnly) || declaration.Unit.IsPrelude() {
		return []eval.Symbol{declaration}, ""
	}
	parent := e.Parent(declaration)
	if definitions, rule = nearDefinitions(e, parent, declaration); len(definitions) > 0 {
		return definitions, rule
	}
	candidates := eval.RememberIf(e, declaredName{parent, d.Name, d.Kind, d.Is(fileLocal)}, func() (namesakes, bool) {
		found, looked := definitionsNamed(&nearby{translation: translationOf(e)}, parent, d)
		return indexNamesakes(found), looked > minCrowd
	})
	if definitions = candidates.all; d.Kind.IsCallable() && (isCPP(declaration.Unit) || isHeader(declaration.Unit)) {
		definitions = sameSignature(e, declaration, candidates)
	}
	return narrow(e, declaration.Unit, definitions)
}

// nearDefinitions serves a name that many files define. It returns the definitions near the
// declaration that are spelled like it, and none where the files are few.
func nearDefinitions(e *eval.Evaluator, parent, declaration eval.Symbol) (definitions []eval.Symbol, rule string) {
	d, t, owner := declaration.Decl(), translationOf(e), pathOf(e, parent)
	isCrowded := owner != "" && len(e.Offerers(qualifiedBy(lastPart(owner)), d.Name)) > manyFiles ||
		!parent.Decl().Kind.IsType() && len(e.Offerers(namesIn(owner, everyFile), d.Name)) > manyFiles
	if !isCrowded {
		return nil, ""
	}
	near := eval.Remember(e, declaredName{parent, d.Name, d.Kind, d.Is(fileLocal)}, func() []eval.Symbol {
		found, _ := definitionsNamed(&nearby{translation: t, to: declaration.Unit}, parent, d)
		return found
	})
	definitions, rule = narrow(e, declaration.Unit, keep(near, func(s eval.Symbol) bool {
		return !d.Kind.IsCallable() || !isCPP(s.Unit) || spelling(s.Decl()) == spelling(d)
	}))
	if len(definitions) > 0 && !t.sees(definitions[0]) {
		rule = ruleNearest
	}
	return definitions, rule
}

// hasFunctionType recognises a prototype that a typedef makes look like a variable.
func hasFunctionType(e *eval.Evaluator, s eval.Symbol) bool {
	written := s.Unit.Facts.Expr(s.Decl().Type)
	if s.Decl().Kind != facts.Variable || written.Op != facts.OpInstance || s.Unit.Facts.Expr(written.X).Op == facts.OpBuiltin {
		return false
	}
	found := e.Meanings(s.Unit, written.X)
	return len(found) > 0 && len(found[0].Syms) > 0 && found[0].Syms[0].Decl().Is(isFunctionType)
}

type declaredName struct {
	parent      eval.Symbol
	name        string
	kind        facts.Kind
	isFileLocal bool
}

// definitionsNamed returns those with the name and the linkage of a declaration, and how many it looked at.
func definitionsNamed(t *nearby, parent eval.Symbol, d *facts.Decl) (definitions []eval.Symbol, looked int) {
	e, owner := t.e, pathOf(t.e, parent)
	if owner != "" {
		qualified := t.offeredIn(qualifiedBy(lastPart(owner)), d.Name)
		if isPastLimit(e, qualified) {
			return nil, len(qualified)
		}
		definitions = keep(qualified, func(s eval.Symbol) bool { return mayQualify(e, s, owner) })
	}
	if parent.Decl().Kind.IsType() {
		definitions = append(definitions, e.Named(parent, d.Name)...)
	} else {
		definitions = append(definitions, t.offered(spaceOf(owner), d.Name)...)
	}
	if isPastLimit(e, definitions) {
		return nil, len(definitions)
	}
	return keep(definitions, func(s eval.Symbol) bool {
		found := s.Decl()
		return !found.Is(declaresOnly) && found.Kind != facts.Alias && !inOtherModules(s.Unit, parent.Unit) && found.Kind.IsCallable() == d.Kind.IsCallable() &&
			found.Kind.IsType() == d.Kind.IsType() && (t.sees(s) || s.Unit == parent.Unit || !found.Is(fileLocal) && !d.Is(fileLocal))
	}), len(definitions)
}

// mayQualify reports whether the qualifier of a definition can name owner. A using
// directive may supply what lies between it and the namespace around it.
func mayQualify(e *eval.Evaluator, definition eval.Symbol, owner string) bool {
	qualifier, _ := contextOf(e, definition)
	around := pathOf(e, e.Parent(definition))
	return strings.HasSuffix("::"+owner, "::"+strings.TrimPrefix(qualifier, "::")) && (around == "" || strings.HasPrefix(owner, around+"::"))
}

// sameSignature goes by spelling, and failing that by types, which a typedef doesn't change.
func sameSignature(e *eval.Evaluator, function eval.Symbol, others namesakes) []eval.Symbol {
	d := function.Decl()
	if same := others.spelledAs(d); len(same) > 0 {
		return same
	}
	return keep(others.all, func(s eval.Symbol) bool {
		if !e.Enter() {
			return false
		}
		defer e.Leave()
		other := s.Decl()
		return !isCPP(s.Unit) || other.Is(isConst) == d.Is(isConst) && slices.EqualFunc(d.Params, other.Params, func(p, q facts.Param) bool {
			if p.Name == q.Name {
				return true
			}
			fit := standardFit(e, unmarked(e.Type(function.Unit, p.Type)), unmarked(e.Type(s.Unit, q.Type)))
			return (fit == eval.Identical || fit == deduced || fit == eval.Unsure) && strings.Count(p.Name, "&") == strings.Count(q.Name, "&")
		})
	})
}

// narrow chooses among the definitions of one name, as several programs or platforms have them.
func narrow(e *eval.Evaluator, header *eval.Unit, all []eval.Symbol) (definitions []eval.Symbol, rule string) {
	if len(all) < 2 {
		return all, ""
	}
	t := translationOf(e)
	if definitions = keep(all, func(s eval.Symbol) bool { return t.sees(s) && t.isBuilt(s) }); len(definitions) > 0 {
		return definitions, ""
	}
	definitions = prefer(all, func(s eval.Symbol) bool { return isCompiled(e, s.Unit) })
	definitions = prefer(definitions, t.isBuilt)
	definitions = best(definitions, func(s eval.Symbol) int { return sharedFolders(s.Unit.Path, header.Path) })
	definitions = prefer(definitions, func(s eval.Symbol) bool { return stem(s.Unit.Path) == stem(header.Path) && includes(e, s.Unit, header) })
	definitions = best(definitions, func(s eval.Symbol) int { return sharedFolders(s.Unit.Path, e.Own().Path) })
	if definitions[0].Unit == definitions[len(definitions)-1].Unit && all[0].Unit == all[len(all)-1].Unit {
		return definitions, ""
	}
	return definitions, ruleNearest
}

// linkDeclaration ties a prototype to its definition, a definition to its class, and a method to those it overrides.
func linkDeclaration(e *eval.Evaluator, s eval.Symbol) {
	d := s.Decl()
	link := func(from eval.Symbol, relation string, targets []eval.Symbol, rule string) {
		link := graphdoc.Link{Source: from.NodeID(), Relation: relation, Confidence: graphdoc.Extracted}
		if slices.ContainsFunc(targets, func(t eval.Symbol) bool { return t.NodeID() != targets[0].NodeID() }) {
			link.Confidence = graphdoc.Ambiguous
		} else if rule != "" {
			link.Confidence, link.Rule = graphdoc.Inferred, rule
		}
		for _, target := range targets {
			if link.Target = target.NodeID(); link.Target != "" && link.Target != link.Source {
				e.Link(link, int(d.Line))
			}
		}
	}
	owner := ownerOf(e, s)
	isMember := owner.Kind == eval.Instance && owner.Sym.NodeID() != ""
	if d.Receiver != "" && isMember {
		link(owner.Sym, graphdoc.Contains, []eval.Symbol{s}, "")
	} else if d.Receiver != "" {
		link(s.Unit.Root(), graphdoc.Contains, []eval.Symbol{s}, "")
	}
	if d.Is(declaresOnly) {
		definitions, rule := definitionsOf(e, s)
		if link(s, graphdoc.Declares, definitions, rule); len(definitions) > 0 {
			return
		}
	}
	if d.Kind == facts.Method && isMember && !d.Is(isConstructor) {
		for _, base := range e.Bases(owner.Sym) {
			if inherited, ok := overridden(e, s, base); ok {
				var to eval.Targets
				addDefinitions(e, &to, inherited)
				link(s, graphdoc.Overrides, to.Symbols, to.Rule)
			}
		}
	}
}

type methodName struct {
	class eval.Symbol
	name  string
}

// overridden returns the nearest method with the same signature, if it or one further up is virtual.
func overridden(e *eval.Evaluator, method eval.Symbol, base *eval.Type) (nearest eval.Symbol, ok bool) {
	for _, ancestor := range e.Ancestors(base) {
		if ancestor.Kind != eval.Instance {
			continue
		}
		methods := eval.RememberIf(e, methodName{ancestor.Sym, method.Decl().Name}, func() (namesakes, bool) {
			found := keep(e.Named(ancestor.Sym, method.Decl().Name), func(s eval.Symbol) bool { return s.Decl().Kind.IsCallable() })
			if isPastLimit(e, found) {
				return namesakes{}, true
			}
			return indexNamesakes(found), len(found) > minCrowd
		})
		for _, s := range sameSignature(e, method, methods) {
			if nearest.Unit == nil {
				nearest = s
			}
			if s.Decl().Is(isVirtual) || method.Decl().Is(isVirtual) {
				return nearest, true
			}
		}
	}
	return nearest, false
}

// addDefinitions adds what a use of a declaration comes to. Without a definition
// in the tree, a function is a library's, and a method is its prototype.
func addDefinitions(e *eval.Evaluator, to *eval.Targets, s eval.Symbol) {
	definitions, rule := definitionsOf(e, s)
	switch {
	case len(definitions) > 0:
		if to.Symbols = append(to.Symbols, definitions...); rule != "" {
			to.Rule = rule
		}
	case s.Decl().Kind == facts.Method:
		to.Symbols = append(to.Symbols, s)
	default:
		to.Outside = true
	}
}
