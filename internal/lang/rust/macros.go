package rust

// This file gives the calls in a macro_rules body to the function that uses the macro.
// As in Rust, a path in the body is looked up where the macro is used, unless it starts at $crate.

import (
	"regexp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

var _ eval.Linker = rules{}

const ruleMacroBody = "macro_body"

func macroSpace() eval.Space { return eval.SpaceOf("rust", "macros") }

func offerMacros(file *facts.File, offers *eval.Offers) {
	for i := range file.Decls {
		if d := &file.Decls[i]; d.Kind == facts.Namespace && strings.HasSuffix(d.Name, macroMark) {
			offers.Symbol(macroSpace(), d.Name, facts.DeclID(i))
		}
	}
}

// An expansion is one use of a macro in the file being resolved.
type expansion struct {
	*resolver
	ref   facts.Ref
	scope eval.Symbol
	// seen holds the rules that were followed, and whether each is sure to apply.
	seen map[followedRule]bool
}

type followedRule struct {
	macro eval.Symbol
	index int
}

func (rules) LinkSite(e *eval.Evaluator, ref facts.Ref) bool {
	own := e.Own()
	use := own.Facts.Expr(ref.Target)
	if !isMacroUse(own, use) {
		return false
	}
	ref.Kind = facts.Calls
	x := expansion{resolver: resolverOf(e), ref: ref, scope: e.Type(own, own.Facts.Args(use)[2]).Sym}
	if x.scope.Unit != nil {
		x.expand(own, use, true)
	}
	return true
}

func isMacroUse(u *eval.Unit, x facts.Expr) bool {
	return x.Op == facts.OpCustom && u.Facts.Text(x) == opMacro
}

// expand follows a use that u spells: the file itself, or the body of another macro.
func (x *expansion) expand(u *eval.Unit, use facts.Expr, isSure bool) {
	if !x.Enter() {
		return
	}
	defer x.Leave()
	args := u.Facts.Args(use)
	macros := x.macrosNamed(u.Facts.Text(u.Facts.Expr(use.X)), u, args[1])
	for _, macro := range macros {
		indexes := x.rulesTaking(macro, u.Facts.Text(u.Facts.Expr(args[0])))
		for _, index := range indexes {
			applies := isSure && len(macros) == 1 && len(indexes) == 1
			if wasSure, ok := x.seen[followedRule{macro, index}]; ok && (wasSure || !applies) {
				continue
			}
			if x.seen == nil {
				x.seen = map[followedRule]bool{}
			}
			x.seen[followedRule{macro, index}] = applies
			body := macro.Unit.Facts
			for _, id := range body.Args(body.Expr(macro.Decl().Params[index].Type)) {
				if site := body.Expr(id); isMacroUse(macro.Unit, site) {
					x.expand(macro.Unit, site, applies)
				} else if site.Op == facts.OpCall {
					x.link(x.meaningsAtUse(macro.Unit, site.X), applies)
				}
			}
		}
	}
}

func (x *expansion) link(callees []eval.Meaning, isSure bool) {
	to := eval.Targets{Rule: ruleMacroBody, InVariant: !isSure}
	for _, m := range callees {
		if len(m.Syms) > 0 && m.Syms[0].NodeID() != "" {
			to.Symbols = append(to.Symbols, m.Syms[0])
		}
	}
	if len(to.Symbols) > 0 {
		x.LinkTo(x.ref, to)
	}
}

type rulePattern string

// rulesTaking returns the rules that may apply to arguments of a shape. Rust takes the first that
// matches, but a shape says nothing of what is in brackets.
func (x *expansion) rulesTaking(macro eval.Symbol, shape string) (indexes []int) {
	all := macro.Decl().Params
	for i, rule := range all {
		if len(all) > 1 && shape != unknownShape {
			pattern := eval.Remember(x.Evaluator, rulePattern(rule.Name), func() *regexp.Regexp {
				compiled, _ := regexp.Compile("^" + rule.Name + "$") // one that is too large rules nothing out
				return compiled
			})
			if pattern != nil && !pattern.MatchString(shape) {
				continue
			}
			if pattern != nil && !strings.Contains(rule.Name, regexp.QuoteMeta(groupShape)) && !strings.Contains(shape, metaPrefix) {
				return append(indexes, i)
			}
		}
		indexes = append(indexes, i)
	}
	return indexes
}

// macrosNamed returns the definitions that a name may mean, after a qualifier of u that may be None.
func (x *expansion) macrosNamed(name string, u *eval.Unit, qualifier facts.ExprID) []eval.Symbol {
	all := x.Offered(macroSpace(), name)
	if len(all) == 0 || x.TooMany(len(all)) {
		return nil
	}
	among := func(keeps func(eval.Symbol) bool) []eval.Symbol {
		return slices.DeleteFunc(slices.Clone(all), func(s eval.Symbol) bool { return !keeps(s) })
	}
	ofModule := func(module *eval.Type) []eval.Symbol {
		if module.Kind != eval.Module || isOutsideModule(module) {
			return nil
		}
		if own := among(func(s eval.Symbol) bool { return x.Parent(s) == module.Sym }); len(own) > 0 {
			return own
		}
		return among(func(s eval.Symbol) bool {
			return x.isNamedByPath(s) && x.crateRoot(s.Unit) == x.crateRoot(module.Sym.Unit)
		})
	}
	if qualifier != facts.None {
		return ofModule(x.TypeOf(x.meaningsAtUse(u, qualifier)))
	}
	own := x.Own()
	for inner := (eval.Symbol{Unit: own, ID: x.ref.From}); ; inner = x.Parent(inner) {
		if found := among(func(s eval.Symbol) bool { return x.Parent(s) == inner }); len(found) > 0 {
			return found
		}
		if inner.ID == facts.Root {
			break
		}
	}
	for _, scope := range []eval.Symbol{x.scope, x.moduleAround(x.scope)} {
		for _, alias := range x.Named(scope, strings.TrimSuffix(name, macroMark)) {
			if d := alias.Decl(); d.Kind == facts.Alias && alias.Unit.Facts.Expr(d.Type).Op == facts.OpMember {
				return ofModule(x.Type(alias.Unit, alias.Unit.Facts.Expr(d.Type).X))
			}
		}
	}
	return among(x.isInScope)
}

// isNamedByPath reports whether a macro is exported, or imported by its own module as in `pub(crate) use name`.
func (x *expansion) isNamedByPath(macro eval.Symbol) bool {
	d := macro.Decl()
	return d.Is(facts.Exported) || slices.ContainsFunc(x.Named(x.Parent(macro), strings.TrimSuffix(d.Name, macroMark)), func(s eval.Symbol) bool {
		return s.Decl().Kind == facts.Alias
	})
}

// isInScope reports whether a macro reaches the use without an import of its name: from a module
// around the use, or through #[macro_use] on the modules between that and the macro.
func (x *expansion) isInScope(macro eval.Symbol) bool {
	module, root := x.Parent(macro), x.crateRoot(x.Own())
	if crate := x.crateRoot(macro.Unit); crate != root {
		return macro.Decl().Is(facts.Exported) && slices.ContainsFunc(x.Named(root.Root(), macroUseName), func(marker eval.Symbol) bool {
			return x.Type(root, marker.Decl().Type).Sym.Unit == crate
		})
	}
	if macro.Decl().Is(facts.Exported) && x.moduleAround(x.scope) == root.Root() {
		return true
	}
	for depth := 0; isModuleScope(module) && depth < maxModuleDepth; depth++ {
		if x.surrounds(module) {
			return true
		}
		outer := x.parentModule(module)
		passesOn := func(marker eval.Symbol) bool { return x.Type(marker.Unit, marker.Decl().Type).Sym == module }
		if outer.Unit == nil || !slices.ContainsFunc(x.Named(outer, macroUseName), passesOn) {
			break
		}
		module = outer
	}
	return false
}

func (x *expansion) surrounds(module eval.Symbol) bool {
	around := x.moduleAround(x.scope)
	for depth := 0; around.Unit != nil && around != module && depth < maxModuleDepth; depth++ {
		around = x.parentModule(around)
	}
	return around == module
}

// meaningsAtUse returns what an expression of a macro's body means where the macro is used.
func (x *expansion) meaningsAtUse(u *eval.Unit, id facts.ExprID) []eval.Meaning {
	if u == x.Own() && x.seen == nil || x.meansTheSame(u, id) { // the first is the use itself
		return x.Meanings(u, id)
	}
	switch step := u.Facts.Expr(id); {
	case isBareName(step):
		return x.lookUp(x.scope, u.Facts.Text(step), step.Mode)
	case step.Op == facts.OpInstantiate, step.Op == facts.OpCustom && u.Facts.Text(step) == opPath:
		return x.meaningsAtUse(u, step.X)
	case step.Op == facts.OpMember:
		return x.Member(x.TypeOf(x.meaningsAtUse(u, step.X)), u.Facts.Text(step), step.Mode)
	}
	return nil
}

func isBareName(x facts.Expr) bool {
	return x.Op == facts.OpName || x.Op == facts.OpMember && x.Mode&lexical != 0
}

// meansTheSame reports whether the start of a path, or of a chain of calls, is the same at the use as at the definition.
func (x *expansion) meansTheSame(u *eval.Unit, id facts.ExprID) bool {
	for ; id > facts.Unknown; id = u.Facts.Expr(id).X {
		step := u.Facts.Expr(id)
		switch name := u.Facts.Text(step); {
		case isBareName(step):
			there, here := x.Type(u, id), x.TypeOf(x.lookUp(x.scope, name, step.Mode))
			return there != eval.Unknown && there.Same(here)
		case step.Op == facts.OpCustom && name == opCrate:
			return true
		}
	}
	return false
}
