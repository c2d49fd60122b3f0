package rust

import (
	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

type rules struct{ eval.Defaults }

// Traits has Converts for the sake of variants: making one uses its enum, and calls nothing.
func (rules) Traits() eval.Traits {
	return eval.Traits{InertBases: " Send Sync Sized Unpin Copy ", Converts: true, CallsConstruct: true}
}

// A resolver applies Rust's rules for the file that an evaluator serves.
type resolver struct {
	*eval.Evaluator
	parents   lazy.Map[*eval.Unit, eval.Symbol]
	includers lazy.Map[*eval.Unit, []eval.Symbol]
	packages  lazy.Map[string, string]
	heads     lazy.Map[string, []string]
	// gathering holds the types whose bounds are being gathered, and projecting the associated types being looked for.
	gathering  []*gathering
	projecting []projection
}

func resolverOf(e *eval.Evaluator) *resolver {
	return eval.Local(e, func(r *resolver) { r.Evaluator = e })
}

func (r *resolver) setting(key string) string {
	return eval.Setting(r.Evaluator, key, func(value []byte) string { return string(value) })
}

// step counts one turn of a loop over what other files offer, and reports whether any are left.
func (r *resolver) step() bool {
	if !r.Enter() {
		return false
	}
	r.Leave()
	return true
}

// declared returns the Type of a declaration, in generic form.
func (r *resolver) declared(s eval.Symbol) *eval.Type { return r.Type(s.Unit, s.Decl().Type) }

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	offerModules(u, offers)
	offerItems(u.Facts, offers.Symbol)
	offerRenames(u.Facts, offers)
	offerMacroImpls(u.Facts, offers)
	offerMacros(u.Facts, offers)
}

func (rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	return resolverOf(e).lookUp(from.Root(), name, mode)
}

func (rules) Module(e *eval.Evaluator, from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	if file := resolverOf(e).moduleFile(from, specifier, mode); file != nil {
		return eval.FileModule(file)
	}
	return eval.Unknown
}

func (rules) ModuleMember(e *eval.Evaluator, module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	switch r := resolverOf(e); {
	case isOutsideModule(module):
		return r.outsideMember(module, name, mode)
	case mode&lexical != 0:
		return r.lookUp(module.Sym, name, mode)
	default:
		return r.moduleMember(module.Sym, name, mode)
	}
}

// Member serves use declarations and overrides. Other paths and calls are operators,
// since they need their scope and their arguments.
func (rules) Member(e *eval.Evaluator, t, _ *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	r := resolverOf(e)
	if t.Kind == eval.Meta {
		return r.pathMember(t, query{name: name, mode: mode})
	}
	if isTrait(t) {
		return r.Follow(r.itemsOf(t.Sym, name), nil, mode)
	}
	return nil
}

// Admits leaves out type parameters, which are children of their item but no members.
func (rules) Admits(d *facts.Decl, _ facts.Mode) bool { return d.Kind != facts.TypeParam }

// Apparent lets a pointer stand for its target, as a callee and as an argument.
func (rules) Apparent(e *eval.Evaluator, t *eval.Type) *eval.Type {
	switch r := resolverOf(e); {
	case t.Kind == eval.Instance && t.Sym.Unit.IsPrelude() && !isTrait(t):
		return r.deref(t)
	case isProjection(t):
		return r.projectionBounds(t)
	}
	return nil
}

func (rules) Reduce(e *eval.Evaluator, deferred *eval.Type) *eval.Type {
	switch r := resolverOf(e); {
	case isProjection(deferred):
		return r.project(deferred.Args[0], deferred.Text[len(projectionMark):], deferred.Sym)
	case deferred.Text == opBorrow || deferred.Text == opBorrowMut:
		return eval.Distribute(deferred.Args[0], func(t *eval.Type) *eval.Type { return lent(t, deferred.Text) })
	case deferred.Text == opOwned:
		return eval.Distribute(deferred.Args[0], followed)
	case deferred.Text == opCollect:
		return r.collected(deferred.Args[0], deferred.Args[1])
	}
	return deferred
}

func (rules) Custom(e *eval.Evaluator, u *eval.Unit, x facts.Expr) []eval.Meaning {
	r, operand, args := resolverOf(e), u.Facts.Expr(x.X), u.Facts.Args(x)
	name, mode := u.Facts.Text(operand), operand.Mode|x.Mode
	switch u.Facts.Text(x) {
	case opMacro:
		return nil
	case opScope:
		return eval.Just(moduleOf(r.Declared(u, operand.Decl())))
	case opSelf:
		return eval.Just(moduleOf(r.moduleAround(r.Type(u, x.X).Sym)))
	case opSuper:
		return eval.Just(r.super(r.Type(u, x.X)))
	case opCrate:
		return eval.Just(eval.FileModule(r.crateRoot(u)))
	case opExtern:
		return r.global(u, name, x.Mode)
	case opImport:
		return eval.Just(r.imported(u, x.X))
	case opMethod:
		receiver := r.Type(u, operand.X)
		return e.NameMembers(r.method(receiver, query{name: name, isMethod: true, scope: r.Type(u, args[0]).Sym, unit: u, args: args[1:]}), receiver, name)
	case opPath:
		q := query{name: name, mode: mode, scope: r.Type(u, args[0]).Sym, unit: u, expected: args[2], args: args[3:]}
		if trait := r.Type(u, args[1]); trait != eval.Unknown {
			q.trait = trait
		}
		qualifier := r.Type(u, operand.X)
		return e.NameMembers(r.pathMember(qualifier, q), qualifier, name)
	case opValueOf:
		if t := r.Type(u, x.X); t.Kind == eval.Instance {
			return r.structValue(t.Sym, r.EnvOf(t, nil))
		}
		return eval.Just(eval.Unknown)
	}
	if u.Facts.Text(x) == opField {
		return r.fieldMeaning(u, x)
	}
	return eval.Just(r.operate(u, x))
}

// eachPart joins what f finds for each alternative of t.
func eachPart(t *eval.Type, f func(*eval.Type) []eval.Meaning) (found []eval.Meaning) {
	if t == eval.Nothing {
		return eval.Just(eval.Unknown)
	}
	for _, part := range t.Parts() {
		found = append(found, f(part)...)
	}
	return found
}
