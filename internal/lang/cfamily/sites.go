package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// expansion is what became of the last use; the calls in it follow it among the references.
type expansion struct {
	use   facts.ExprID
	fates []fate // by token; nil where there was no macro
	spent int
	// callables holds the locals that could be called in the function that is their owner.
	callables map[string]bool
	owner     facts.DeclID
}

// maxExpandedPerFile is the most tokens that the macros of a file may give, besides a few for each use.
const maxExpandedPerFile = 20_000_000

type fate uint8

const (
	dropped   fate = iota // an argument that no macro uses
	replaced              // the name of a macro
	inVariant             // the name of a macro in some builds only
	kept
)

func (rules) LinkSite(e *eval.Evaluator, ref facts.Ref) bool {
	own := e.Own()
	x := own.Facts.Expr(ref.Target)
	switch {
	case x.Op == facts.OpCustom && own.Facts.Text(x) == opUse:
		expand(e, ref)
	case x.Op == facts.OpCustom && own.Facts.Text(x) == opLocals:
		last := eval.Local[expansion](e, nil)
		last.owner, last.callables = ref.From, map[string]bool{}
		for name := range strings.FieldsSeq(textOf(own, x.X)) {
			last.callables[name] = true
		}
	case x.Op == facts.OpCustom && own.Facts.Text(x) == opApplied:
		linkOperator(e, ref, x)
	case ref.Kind == facts.Calls:
		linkCall(e, ref)
	case ref.Kind == facts.UsesValue:
		if _, isMacro := translationOf(e).macrosAt(int(ref.Line))(own.Facts.Text(x)); !isMacro {
			e.LinkTo(ref, targetsOf(e, e.Meanings(own, ref.Target), func(m eval.Meaning) []eval.Symbol { return m.Syms }))
		}
	default:
		return false
	}
	return true
}

// expand links the calls that the macros of a use add, and notes which of those written are left.
func expand(e *eval.Evaluator, ref facts.Ref) {
	own, last := e.Own(), eval.Local[expansion](e, nil)
	last.use, last.fates = ref.Target, nil
	tokens := preproc.Split(textOf(own, own.Facts.Expr(ref.Target).X), isCPP(own))
	macros := translationOf(e).macrosAt(int(ref.Line))
	var fates []fate
	for i, t := range tokens {
		if t.Kind != preproc.Word || strings.HasPrefix(t.Text, preproc.LocalMark) {
			continue
		}
		if definitions, _ := macros(t.Text); len(definitions) > 0 {
			if fates == nil {
				fates = make([]fate, len(tokens))
			}
			fates[i] = replaced
		}
	}
	if fates == nil {
		return
	}
	last.fates = fates
	ref.Kind = facts.Calls
	pieces, cost, complete := []preproc.Piece(nil), 0, false
	if last.spent < maxExpandedPerFile {
		pieces, cost, complete = preproc.Expand(tokens, macros, isCPP(own))
	}
	if last.spent += cost; !complete {
		e.LinkTo(ref, eval.Targets{Unknown: true})
		return
	}
	line := ref.Line
	for i := range pieces {
		p := &pieces[i]
		if p.Origin >= 0 {
			if fates[p.Origin] == dropped || !p.InVariant {
				fates[p.Origin] = kept
			} else if fates[p.Origin] == replaced {
				fates[p.Origin] = inVariant
			}
			if next := p.Origin + 1; next < len(tokens) && tokens[next].Text == "(" || p.Origin > 0 && tokens[p.Origin-1].Text == "::" {
				continue // it has a site of its own
			}
		}
		if name := preproc.Callee(pieces, i); name != "" && (p.Origin < 0 || pieces[i+1].Origin < 0) {
			ref.Line = line + p.Line
			for _, name := range translationOf(e).calleeNames(name, p.Renamed, int(ref.Line)) {
				linkExpanded(e, ref, name, pieces[i:])
			}
		}
	}
}

type overloadsTaking struct {
	first            *eval.Symbol
	count, arguments int
}

// linkExpanded links a call that a macro makes. Of its arguments only the number is known.
func linkExpanded(e *eval.Evaluator, ref facts.Ref, name string, call []preproc.Piece) {
	if last := eval.Local[expansion](e, nil); last.owner == ref.From && last.callables[name] {
		e.LinkTo(ref, eval.Targets{Unknown: true})
		return
	}
	scope := eval.Symbol{Unit: e.Own(), ID: ref.From}
	byCount := func(m eval.Meaning) []eval.Symbol {
		if len(m.Syms) < 2 {
			return m.Syms
		}
		count := countArguments(call)
		return eval.RememberIf(e, overloadsTaking{&m.Syms[0], len(m.Syms), count}, func() ([]eval.Symbol, bool) {
			return prefer(m.Syms, func(s eval.Symbol) bool { return takes(s.Decl(), count) }), len(m.Syms) > minCrowd
		})
	}
	// The name may be that of a local, so it needs a declaration.
	meanings := lookUpPath(e, scope, name, 0)
	if len(meanings) == 0 {
		meanings = translationOf(e).instancesNamed(name)
	}
	to := calleesOf(e, ref, "", meanings, byCount)
	// A macro that renames a function renames its definition too.
	if renamed := call[0].Renamed; len(to.Symbols) == 0 && renamed != "" && !isStandardFunction(name) {
		if found := lookUp(e, scope, renamed, 0); len(found) == 0 && strings.HasSuffix(renamed, ")") ||
			len(found) > 0 && len(found[0].Syms) > 0 && translationOf(e).isBuilt(found[0].Syms[0]) {
			to = calleesOf(e, ref, renamed, found, byCount)
		}
	}
	to.Outside = to.Outside || len(to.Symbols) == 0 && translationOf(e).seesOutside
	if call[0].Assumed {
		to.Rule = ruleAssumed
	}
	if to.InVariant = call[0].InVariant; len(to.Symbols) > 0 || call[1].Text == "(" { // else a cast, as in (size_t)(n)
		linkCallees(e, ref, to)
	}
}

// maxCounted bounds the look at a call's arguments, since calls nest.
const maxCounted = 500

func countArguments(call []preproc.Piece) (count int) {
	depth := 0
	for i := 1; i < min(len(call), maxCounted); i++ {
		switch text := call[i].Text; {
		case text == "(" || text == "{":
			if depth++; depth == 1 && i+1 < len(call) && call[i+1].Text != ")" {
				count++
			}
		case text == "," && depth == 1:
			count++
		case text == ")" || text == "}":
			if depth--; depth == 0 {
				return count
			}
		}
	}
	return count
}

func takes(d *facts.Decl, count int) bool {
	required := len(keep(d.Params, func(p facts.Param) bool { return p.Flags == 0 }))
	return count >= required && (count <= len(d.Params) || len(d.Params) > 0 && d.Params[len(d.Params)-1].Flags == facts.Variadic)
}

func linkCall(e *eval.Evaluator, ref facts.Ref) {
	own, outcome := e.Own(), kept
	id := ref.Target
	if x := own.Facts.Expr(id); x.Mode&inUse != 0 {
		args, last := own.Facts.Args(x), eval.Local[expansion](e, nil)
		if place := own.Facts.Expr(args[1]); place.X == last.use && place.Index() < len(last.fates) {
			outcome = last.fates[place.Index()]
		}
		id = args[0]
	}
	call := own.Facts.Expr(id)
	var to eval.Targets
	switch {
	case outcome == replaced:
		return
	case call.Mode&facts.New != 0:
		if to = constructed(e.Type(own, call.X)); len(to.Symbols) == 0 && !to.Outside && !to.Unknown {
			return
		}
	default:
		if to = calledObject(e, ref, id); len(to.Symbols) == 0 {
			to = writtenCallees(e, ref, id)
		} else if object := writtenCallees(e, ref, id); len(object.Symbols) > 0 {
			e.LinkTo(facts.Ref{Kind: facts.UsesValue, From: ref.From, Line: ref.Line}, object)
		}
	}
	if outcome == dropped {
		ref.Kind = facts.UsesValue
	}
	to.InVariant = outcome == inVariant
	linkCallees(e, ref, to)
	if to.Outside && !to.Unknown && !to.InVariant && len(to.Symbols) == 0 {
		linkOutside(e, ref, call.X)
	}
}

// linkCallees takes the call of a type for a cast, unless it makes an object of a class.
func linkCallees(e *eval.Evaluator, ref facts.Ref, to eval.Targets) {
	if len(to.Symbols) == 0 && to.InVariant {
		return
	}
	if len(to.Symbols) > 0 && to.Symbols[0].Decl().Kind.IsType() && ref.Kind == facts.Calls {
		first := to.Symbols[0]
		made := constructed(e.Instance(e.TypeOfSymbol(first, nil)))
		if !isCPP(e.Own()) || len(made.Symbols) == 0 {
			ref.Kind = facts.UsesType
		} else if first.Decl().Is(facts.Transparent) {
			to.Symbols = made.Symbols
		}
	}
	e.LinkTo(ref, to)
}

func constructed(t *eval.Type) (to eval.Targets) {
	for _, part := range t.Parts() {
		switch part = unmarked(part); {
		case isArithmetic(part), pointee(part) != nil, part.Kind == eval.Instance && part.Sym.Decl().Kind == facts.Enum:
		case part.Kind == eval.Instance:
			to.Symbols = append(to.Symbols, part.Sym)
		case part.Kind == eval.External:
			to.Outside = true
		default:
			to.Unknown = true
		}
	}
	return to
}

func writtenCallees(e *eval.Evaluator, ref facts.Ref, id facts.ExprID) eval.Targets {
	own := e.Own()
	call := own.Facts.Expr(id)
	callee := own.Facts.Expr(call.X)
	meanings := e.Meanings(own, call.X)
	if callee.Op == facts.OpInstantiate {
		meanings = slices.Clone(meanings)
		for i := range meanings {
			meanings[i].Type = e.Instantiate(e.TypeOf(meanings[i:i+1]), e.Types(own, own.Facts.Args(callee)))
		}
		callee = own.Facts.Expr(callee.X)
	}
	name, isUnqualified := own.Facts.Text(callee), callee.Op == facts.OpName || callee.Op == facts.OpMember && textOf(own, callee.X) == opScope
	if isUnqualified && isCPP(own) {
		meanings = withAssociated(e, declaredAbove(e, meanings, name, ref.Line), name, own.Facts.Args(call))
	}
	if !isUnqualified && (callee.Op != facts.OpMember || e.Type(own, callee.X).Kind != eval.Module) {
		name = ""
	}
	return calleesOf(e, ref, name, meanings, func(m eval.Meaning) []eval.Symbol {
		if !isCPP(own) {
			return m.Syms
		}
		return writtenCall{e, id, own.Facts.Args(call), name, ref.Line}.choose(m)
	})
}

// declaredAbove looks further out where a name means only functions that a namespace declares below a line.
func declaredAbove(e *eval.Evaluator, meanings []eval.Meaning, name string, line int32) []eval.Meaning {
	isBelow := func(s eval.Symbol) bool {
		return s.Unit == e.Own() && s.Decl().Kind == facts.Function && s.Decl().Line > line && e.Parent(s).Decl().Kind == facts.Namespace
	}
	for found := meanings; len(found) == 1 && len(found[0].Syms) > 0 && e.Enter(); {
		e.Leave()
		if slices.ContainsFunc(found[0].Syms, func(s eval.Symbol) bool { return !isBelow(s) }) {
			return found
		}
		inner := found[0].Syms[0]
		if found = lookUp(e, e.Parent(e.Parent(inner)), name, 0); len(found) > 0 && slices.Contains(found[0].Syms, inner) {
			break // a directive leads back to it
		}
	}
	return meanings
}

// withAssociated adds the functions in the namespaces of the arguments' classes.
func withAssociated(e *eval.Evaluator, meanings []eval.Meaning, name string, args []facts.ExprID) []eval.Meaning {
	if len(meanings) > 0 && (len(meanings[0].Syms) == 0 || meanings[0].Syms[0].Decl().Kind != facts.Function) {
		return meanings
	}
	l := lookup{translation: translationOf(e), from: e.Own(), name: name, visited: []string{"", "std"}}
	all := slices.Clip(meanings)
	for _, arg := range args {
		t := unmarked(e.Type(e.Own(), arg))
		if to := pointee(t); to != nil {
			t = unmarked(to)
		}
		if t.Kind != eval.Instance || t.Sym.Unit.IsPrelude() {
			continue
		}
		s := t.Sym
		for s.ID != facts.Root && s.Decl().Kind != facts.Namespace {
			s = e.Parent(s)
		}
		for _, m := range l.inNamespace(pathOf(e, s)) {
			if len(m.Syms) > 0 && m.Syms[0].Decl().Kind == facts.Function && (len(meanings) == 0 || m.Syms[0] != meanings[0].Syms[0]) {
				all = append(all, m)
			}
		}
	}
	if len(all) == len(meanings) || len(all) == 1 {
		return all
	}
	return e.OverloadSet(all)
}

// calleesOf also answers for a function, but no member, that is called by a name that nothing here declares.
func calleesOf(e *eval.Evaluator, ref facts.Ref, name string, meanings []eval.Meaning, pick func(eval.Meaning) []eval.Symbol) (to eval.Targets) {
	if len(meanings) == 1 && len(meanings[0].Syms) > 0 && meanings[0].Syms[0].Decl().Kind == facts.Function &&
		translationOf(e).isForOtherBuilds(meanings[0].Syms[0], int(ref.Line)) {
		return eval.Targets{Outside: true}
	}
	if len(meanings) == 0 && name != "" {
		meanings = translationOf(e).instancesNamed(name)
	}
	if len(meanings) > 0 || name == "" {
		return targetsOf(e, meanings, pick)
	}
	isLinkable := func(s eval.Symbol) bool {
		return s.Decl().Kind == facts.Function && !s.Decl().Is(declaresOnly|fileLocal) && !isCPP(s.Unit)
	}
	near := nearby{translation: translationOf(e), to: e.Own()}
	defined := keep(near.offeredIn(globalsIn(everyFile), name), isLinkable)
	if len(defined) == 0 && near.isCut {
		defined = keep(near.widened().offeredIn(globalsIn(everyFile), name), isLinkable)
	}
	if len(defined) == 0 || isStandardFunction(name) {
		to.Outside = translationOf(e).seesOutside || strings.HasPrefix(name, "__builtin_")
		return to
	}
	to.Symbols, _ = narrow(e, e.Own(), defined)
	to.Rule = ruleUndeclared
	return to
}

// maxAlternatives is the most declarations that one site may mean: a prototype and a definition for each link that it may have.
const maxAlternatives = 200

func targetsOf(e *eval.Evaluator, meanings []eval.Meaning, pick func(eval.Meaning) []eval.Symbol) (to eval.Targets) {
	for _, m := range meanings {
		switch {
		case len(m.Syms) == 0 && m.Type.Kind == eval.External, len(m.Syms) > 0 && m.Syms[0].Unit.IsPrelude():
			to.Outside = true
		case len(m.Syms) == 0:
			to.Unknown = true
		case m.Syms[0].Decl().Kind.IsCallable():
			picked := pick(m)
			if e.Exceeds(len(picked), maxAlternatives, "declarations that one site may mean") {
				return eval.Targets{Unknown: true}
			}
			for _, s := range picked {
				addDefinitions(e, &to, s)
			}
		default:
			addDefinitions(e, &to, m.Syms[0])
		}
	}
	// A prototype that nothing defines is no alternative to one that is defined.
	to.Outside = to.Outside && len(to.Symbols) == 0
	return to
}
