package rust

// This file says which file or outside crate a use declaration imports.

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// maxModuleReexports is how far an imported name is followed to see whether it is a module.
// With no bound, each file on a chain of re-exports would walk all the rest of it.
const maxModuleReexports = 32

func isLaterName(x facts.Expr) bool { return x.Op == facts.OpMember && x.Mode&lexical == 0 }

// nearby returns what a later name of a use path means as a qualifier, if few re-exports lead there.
// It goes around the evaluator's memo, where a cut answer would be taken for a whole one.
func (r *resolver) nearby(u *eval.Unit, x facts.Expr, followed map[eval.Symbol]bool) []eval.Meaning {
	name := u.Facts.Text(x)
	return eachPart(r.Type(u, x.X), func(module *eval.Type) []eval.Meaning {
		if module.Kind != eval.Module || isOutsideModule(module) {
			return r.Member(module, name, facts.AsQualifier)
		}
		s := search{resolver: r, name: name, mode: facts.AsQualifier, followed: followed}
		return s.inModule(module.Sym)
	})
}

func (s *search) followNearby(reexport eval.Symbol) []eval.Meaning {
	if s.followed[reexport] || s.Exceeds(len(s.followed)+1, maxModuleReexports, "re-exports on the way to an imported module") {
		return eval.Just(eval.Unknown)
	}
	s.followed[reexport] = true
	return s.nearby(reexport.Unit, reexport.Unit.Facts.Expr(reexport.Decl().Type), s.followed)
}

// isHidden reports whether an import of a name means a function alone, and not the private module that it is named after.
func (r *resolver) isHidden(module *eval.Type, name string, importer *eval.Unit) bool {
	if module.Kind != eval.Module || isOutsideModule(module) {
		return false
	}
	isPrivateMod := func(s eval.Symbol) bool {
		return s.Decl().Is(isModFile) && s.Unit != importer && !r.isVisible(s, module.Sym, importer.Root())
	}
	return slices.ContainsFunc(r.Named(module.Sym, name), isPrivateMod) && slices.ContainsFunc(r.Member(module, name, 0), isDeclared)
}

// imported returns what a use path imports: the outside crate that it starts in, or else
// the file of the last module on it.
func (r *resolver) imported(u *eval.Unit, id facts.ExprID) *eval.Type {
	for {
		var t *eval.Type
		x := u.Facts.Expr(id)
		isFirst := !isLaterName(x)
		if isFirst {
			t = r.Type(u, id)
		} else {
			t = r.TypeOf(r.nearby(u, x, map[eval.Symbol]bool{}))
		}
		if !isFirst && r.isHidden(r.Type(u, x.X), u.Facts.Text(x), u) {
			id = x.X
			continue
		}
		var files []*eval.Type
		for _, part := range t.Parts() {
			if part.Kind == eval.Module && !isOutsideModule(part) {
				files = append(files, eval.FileModule(part.Sym.Unit))
			} else if part.Kind == eval.Module && isFirst {
				files = append(files, part)
			}
		}
		if len(files) > 0 || isFirst {
			return eval.UnionOf(files...)
		}
		id = x.X
	}
}
