package nominal

// This file tells overloads apart where the types of the arguments alone do not.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

var _ eval.Judge = (*Rules)(nil)

// Judge serves the languages of the JVM.
func (r *Rules) Judge(e *eval.Evaluator, a eval.Argument) eval.Fit {
	switch {
	case r.Platform.CLR || a.Wanted.Kind != eval.Instance:
	case a.Fit == eval.Unsure && r.needsUnlikelySupertype(e, e.Widen(a.Actual), a.Wanted):
		return eval.Unlikely
	case a.Fit < eval.Unsure && r.Base == nil && breaksInvariance(e, a):
		return eval.Misfit
	}
	return a.Fit
}

// needsUnlikelySupertype reports whether a class of the tree would be of a standard type only through an
// outside supertype whose name says nothing of the kind. What descends from List is nearly always
// called a list, and the same goes for maps, streams and exceptions. Any class may be Serializable or Iterable.
func (r *Rules) needsUnlikelySupertype(e *eval.Evaluator, actual, wanted *eval.Type) bool {
	if actual.Kind != eval.Instance || actual.Sym.Unit.IsPrelude() || !wanted.Sym.Unit.IsPrelude() ||
		isInterface(wanted) && strings.HasSuffix(builtinName(wanted), "able") {
		return false
	}
	return !slices.ContainsFunc(e.Ancestors(actual), func(t *eval.Type) bool {
		if t.Kind == eval.Instance {
			return !t.Sym.Unit.IsPrelude() && (extendsLibraryClass(e, t) || r.nameSuggests(e, t.Sym.Decl().Name, wanted))
		}
		return t.Text == "" || r.nameSuggests(e, t.Text, wanted)
	})
}

// extendsLibraryClass reports whether a class's superclass is from outside both the tree and the JDK.
// Such a class may be anything, whatever its name: a JSONArray is a List.
func extendsLibraryClass(e *eval.Evaluator, t *eval.Type) bool {
	bases := e.Bases(t.Sym)
	if isInterface(t) || len(bases) == 0 || bases[0].Kind != eval.External {
		return false
	}
	name := bases[0].Outside
	return name == nil || !strings.Contains(name.Package.ID, "/java.") && !strings.Contains(name.Package.ID, "/javax.")
}

// nameSuggests reports whether a name ends in that of a standard type above or below the wanted one.
func (r *Rules) nameSuggests(e *eval.Evaluator, name string, wanted *eval.Type) bool {
	for i := range name {
		if !IsCapitalized(name[i:]) || name[i:] == objectType {
			continue
		}
		if t := r.builtin(e, name[i:]); t != eval.Unknown && (e.AsInstanceOf(t, wanted.Sym) != nil || e.AsInstanceOf(wanted, t.Sym) != nil) {
			return true
		}
	}
	return false
}

// breaksInvariance reports whether a variable is, say, a List<Item> where Java wants a List<Object>.
// Any other argument may take its type arguments from the parameter.
func breaksInvariance(e *eval.Evaluator, a eval.Argument) bool {
	callee, given := a.Function.Unit, a.Unit.Facts.Expr(a.Expr)
	isDeclared := given.Op == facts.OpMember || given.Op == facts.OpValue && a.Unit.Facts.Expr(given.X).Op == facts.OpInstance
	if !isDeclared || len(a.Actual.Args) == 0 || callee.IsPrelude() || rulesOf(callee).Base != nil || builtinName(a.Wanted) == arrayType {
		return false
	}
	written, seen := callee.Facts.Args(callee.Facts.Expr(a.Param.Type)), e.AsInstanceOf(a.Actual, a.Wanted.Sym)
	if seen == nil || len(written) != len(a.Wanted.Args) || len(written) != len(seen.Args) {
		return false
	}
	for i, wanted := range a.Wanted.Args {
		isWildcard := callee.Facts.Expr(written[i]).Op != facts.OpInstance
		if actual := seen.Args[i]; !isWildcard && wanted.Kind == eval.Instance && actual.Kind == eval.Instance && actual.Sym != wanted.Sym {
			return true
		}
	}
	return false
}
