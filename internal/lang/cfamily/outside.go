package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// linkOutside links the call of a function that no file of the tree declares, by the name
// as it is written. Without the headers, nothing says which of them has it.
func linkOutside(e *eval.Evaluator, ref facts.Ref, callee facts.ExprID) {
	own := e.Own()
	isOwn := func(m eval.Meaning) bool { return len(m.Syms) > 0 && !m.Syms[0].Unit.IsPrelude() }
	if slices.ContainsFunc(e.Meanings(own, callee), isOwn) {
		return
	}
	x := own.Facts.Expr(callee)
	if x.Op == facts.OpInstantiate {
		x = own.Facts.Expr(x.X)
	}
	name := own.Facts.Text(x)
	for x.Op == facts.OpMember && textOf(own, x.X) != opScope {
		if x = own.Facts.Expr(x.X); x.Mode&(facts.AsQualifier|facts.AsType) == 0 {
			return // a member of a value
		}
		name = own.Facts.Text(x) + "." + name
	}
	if (x.Op == facts.OpName || x.Op == facts.OpMember) && !strings.HasPrefix(name, "__builtin_") {
		e.LinkOutside(ref, eval.NameIn("c", graphdoc.UnknownPackage, name))
	}
}
