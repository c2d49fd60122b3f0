package ruby

// This file names the constants that gems define.

import (
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// coreConstants are those of Ruby itself that the prelude leaves out.
const coreConstants = " ARGF ARGV BasicObject Binding Class Comparable Complex Data Dir ENV Encoding Enumerable Enumerator Errno Exception " +
	"Fiber File Float GC IO Integer Kernel Marshal Math Method Module Mutex Numeric Object ObjectSpace Proc Process Queue Random Range Rational " +
	"Regexp STDERR STDIN STDOUT Signal Struct Symbol Thread Time StandardError ArgumentError RuntimeError NotImplementedError TypeError "

// requiredAs is tagged with each gem that some file requires and that, by convention, defines this constant.
func requiredAs(constant string) eval.Space {
	return eval.SpaceOf("ruby", "required", strings.ToLower(strings.ReplaceAll(constant, "_", "")))
}

func offerRequired(u *eval.Unit, offers *eval.Offers) {
	offered := map[string]bool{}
	for _, ref := range u.Facts.Refs {
		if x := u.Facts.Expr(ref.Target); ref.Kind.IsImport() && x.Op == facts.OpModule && x.Mode == 0 {
			if gem, _, _ := strings.Cut(u.Facts.Text(x), "/"); !offered[gem] {
				offered[gem] = true
				offers.Tag(requiredAs(gem), gem)
			}
		}
	}
}

// outsideConstant is one that the tree lacks. Nothing ties it to a gem but its name.
func (p *program) outsideConstant(name string) []eval.Meaning {
	found := eval.Just(eval.Outside)
	if strings.Contains(coreConstants, " "+name+" ") {
		return found
	}
	gem := graphdoc.UnknownPackage
	if gems := p.Tags(requiredAs(name)); len(gems) == 1 {
		gem = gems[0]
	}
	return eval.NameOutside(found, eval.NameIn("gem", gem, name))
}
