package ecmascript

import (
	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A verdict is ordered, so that min is "and" and max is "or".
type verdict uint8

const (
	no verdict = iota
	maybe
	yes
)

func verdictOf(holds bool) verdict {
	if holds {
		return yes
	}
	return no
}

// Structures are compared this deep and this wide. What tells the members of a
// union apart is nearly always among their first members.
const (
	maxCompareDepth   = 2
	maxCompareMembers = 24
)

// assignable reports whether a value of type actual is one of the type wanted.
// It doesn't compare signatures.
func (c *checker) assignable(actual, wanted *eval.Type, depth int) verdict {
	if wanted.Kind == eval.KindUnknown || actual == wanted {
		return yes
	}
	if !c.Enter() {
		return maybe
	}
	defer c.Leave()
	all := yes
	switch {
	case actual.Kind == eval.Union:
		for i := 0; i < len(actual.Args) && all != no; i++ {
			all = min(all, c.assignable(actual.Args[i], wanted, depth))
		}
		return all
	case actual.Kind == eval.KindUnknown:
		return maybe
	case wanted.Kind == eval.Union:
		best := no
		for i := 0; i < len(wanted.Args) && best != yes; i++ {
			best = max(best, c.assignable(actual, wanted.Args[i], depth))
		}
		return best
	case wanted.Kind == eval.Intersection:
		for i := 0; i < len(wanted.Args) && all != no; i++ {
			all = min(all, c.assignable(actual, wanted.Args[i], depth))
		}
		return all
	case actual.Same(wanted):
		return yes
	case actual.Kind == eval.Literal && wanted.Kind == eval.Deferred:
		return verdictOf(c.hasKey(wanted, actual.Text))
	case isOpen(actual):
		return c.assignable(c.closed(actual), wanted, depth)
	case actual.Kind == eval.External || actual.Kind == eval.Deferred:
		return maybe
	}
	switch wanted.Kind {
	case eval.Literal:
		return verdictOf(actual.Kind == eval.Literal && actual.Text == wanted.Text)
	case eval.Function, eval.Overloads:
		return verdictOf(actual.Kind != eval.Meta && len(c.Signatures(actual, false)) > 0)
	case eval.Tuple:
		if actual.Kind != eval.Tuple || len(actual.Args) != len(wanted.Args) {
			return no
		}
		for i := range wanted.Args {
			all = min(all, c.assignable(actual.Args[i], wanted.Args[i], depth))
		}
		return all
	case eval.Meta:
		return c.assignable(c.Instance(actual), wanted.Args[0], depth)
	case eval.Instance:
		return c.isInstance(actual, wanted, depth)
	}
	return maybe
}

func (c *checker) isInstance(actual, wanted *eval.Type, depth int) verdict {
	d := wanted.Sym.Decl()
	if same := c.AsInstanceOf(actual, wanted.Sym); same != nil && d.Name != "" {
		for i := range min(len(same.Args), len(wanted.Args)) {
			if depth < maxCompareDepth && wanted.Args[i] != eval.Nothing && c.assignable(same.Args[i], wanted.Args[i], depth+1) == no {
				return no
			}
		}
		return yes
	}
	switch {
	case isBuiltin(wanted, "Function"):
		return verdictOf(len(c.Signatures(actual, false)) > 0)
	case wanted.Sym.Unit.IsPrelude() && d.Kind == facts.Class || d.Kind == facts.Enum:
		return no
	case depth >= maxCompareDepth || d.Is(lower.Mapped):
		return maybe
	}
	all, budget := yes, maxCompareMembers
	for _, ancestor := range c.Ancestors(wanted) {
		if ancestor.Kind != eval.Instance {
			all = maybe
			continue
		}
		for _, s := range c.Children(ancestor.Sym) {
			member := s.Decl()
			if member.Name == "" || member.Kind == facts.TypeParam || member.Is(facts.Static|facts.MayBeAbsent) || member.Name == lower.Constructor {
				continue
			}
			if budget--; budget < 0 {
				return all
			}
			if all = min(all, c.hasMember(actual, wanted, member, depth)); all == no {
				return no
			}
		}
	}
	if d.Kind == facts.Class && all == yes {
		return maybe // it has the shape, but is more likely a relative than the same
	}
	return all
}

func (c *checker) hasMember(actual, wanted *eval.Type, member *facts.Decl, depth int) verdict {
	if member.Name == lower.CallMember || member.Name == lower.NewMember {
		return verdictOf(len(c.Signatures(actual, member.Name == lower.NewMember)) > 0)
	}
	found := c.Member(actual, member.Name, 0)
	switch {
	case len(found) == 0 || member.Visibility != facts.Public:
		return no
	case !isDeclared(found):
		return maybe
	case member.Kind != facts.Field:
		return yes
	}
	// Only a plain mismatch counts: a member that can't be followed is still there.
	return verdictOf(c.assignable(c.TypeOf(found), c.MemberType(wanted, member.Name), depth+1) != no)
}
