package overlay

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// A settler lets a compiler's links decide what a file's own left open. Sites are
// known only by their lines, so where a line leaves a doubt, nothing changes.
type settler struct {
	part  *graphdoc.Fragment
	nodes map[string]*graphdoc.Node
	// named has the part's own links by line and by their target's last name.
	named       map[site][]int
	importLines map[int]bool
	byKey       map[linkKey]int
	// confirmed has the targets that the compiler names on each line.
	confirmed map[site]bool
	change    graphdoc.CallCounts
}

type site struct {
	line   int
	target string
}

// settle returns how many calls were Ambiguous or Unresolved, and now are not.
func settle(part *graphdoc.Fragment, links []graphdoc.Link) graphdoc.CallCounts {
	if len(links) == 0 {
		return graphdoc.CallCounts{}
	}
	s := settler{
		part: part, nodes: map[string]*graphdoc.Node{}, named: map[site][]int{}, importLines: map[int]bool{},
		byKey: map[linkKey]int{}, confirmed: map[site]bool{},
	}
	for i := range part.Nodes {
		s.nodes[part.Nodes[i].ID] = &part.Nodes[i]
	}
	for i := range part.Links {
		l := &part.Links[i]
		if s.byKey[keyOf(l)] = i; l.Relation != graphdoc.Contains && !l.IsAboutField() && !graphdoc.IsOutsideSymbol(l.Target) {
			for _, line := range l.Lines {
				at := site{line, lastName(l.Target)}
				if s.named[at] = append(s.named[at], i); l.Relation == graphdoc.Imports {
					s.importLines[line] = true
				}
			}
		}
	}
	for _, l := range links {
		for _, line := range l.Lines {
			s.confirmed[site{line, l.Target}] = true
		}
	}
	for _, l := range links {
		var open []int
		for _, line := range l.Lines {
			if !s.decide(&l, line) {
				open = append(open, line)
			}
		}
		s.addSites(l, open)
	}
	part.Links = slices.DeleteFunc(part.Links, func(l graphdoc.Link) bool { return l.Weight < 0 })
	return s.change
}

// decide reports whether the file has a link of its own for a site. If that is one
// of several candidates, it becomes certain, and the others lose the site.
func (s *settler) decide(l *graphdoc.Link, line int) (known bool) {
	known = s.importLines[line] && l.Relation == graphdoc.References // few indexers mark an import
	var chosen *graphdoc.Link
	var rivals []*graphdoc.Link
	for _, at := range s.named[site{line, lastName(l.Target)}] {
		switch own := &s.part.Links[at]; {
		case own.Target == l.Target && slices.Contains(own.Lines, line):
			chosen = own
		case own.Relation == graphdoc.Imports && l.Relation == graphdoc.References:
		case s.confirmed[site{line, own.Target}]:
		case own.Confidence != graphdoc.Ambiguous:
			known = true
		case slices.Contains(own.Lines, line):
			rivals = append(rivals, own)
		}
	}
	if chosen == nil {
		return known || len(rivals) > 0
	}
	if chosen.Confidence == graphdoc.Ambiguous {
		chosen.Confidence, chosen.Rule = l.Confidence, l.Rule
	}
	if len(rivals) > 0 && chosen.Relation == graphdoc.Calls {
		s.change.Ambiguous++
	}
	for _, rival := range rivals {
		rival.Lines = slices.DeleteFunc(slices.Clone(rival.Lines), func(other int) bool { return other == line })
		if rival.Weight--; len(rival.Lines) == 0 {
			rival.Weight = -1
		}
	}
	return true
}

// addSites gives a link the sites that the file has none for. A call needs an
// unresolved one in its caller, and no link ends with more sites than the compiler saw.
func (s *settler) addSites(l graphdoc.Link, lines []int) {
	at, exists := s.byKey[keyOf(&l)]
	if exists = exists && s.part.Links[at].Weight > 0; exists {
		lines = lines[:max(0, min(len(lines), l.Weight-s.part.Links[at].Weight))]
	}
	if l.Relation == graphdoc.Calls && len(lines) > 0 {
		caller := s.nodes[l.Source]
		lines = lines[:min(len(lines), caller.UnresolvedCalls)]
		sites := len(lines)
		if !exists && len(lines) == len(l.Lines) {
			sites = min(l.Weight, caller.UnresolvedCalls)
		}
		caller.UnresolvedCalls -= sites
		s.change.Unresolved += sites
		l.Weight = sites
	} else {
		l.Weight = len(lines)
	}
	switch {
	case len(lines) == 0:
	case exists:
		own := &s.part.Links[at]
		own.Lines, own.Weight = slices.Compact(slices.Sorted(slices.Values(slices.Concat(own.Lines, lines)))), own.Weight+l.Weight
		if own.Confidence == graphdoc.Ambiguous {
			own.Confidence, own.Rule = l.Confidence, l.Rule
		}
	default:
		l.Lines, s.byKey[keyOf(&l)] = lines, len(s.part.Links)
		s.part.Links = append(s.part.Links, l)
	}
}

// lastName returns the name of a symbol, without what qualifies it or tells it from a namesake.
func lastName(id string) string {
	name := id[strings.LastIndexAny(id, "#.")+1:]
	if at := strings.LastIndexByte(name, '~'); at > 0 {
		return name[:at]
	}
	return name
}

func settledCalls(calls, settled graphdoc.CallCounts) graphdoc.CallCounts {
	ambiguous, unresolved := min(calls.Ambiguous, settled.Ambiguous), min(calls.Unresolved, settled.Unresolved)
	calls.Resolved, calls.Ambiguous, calls.Unresolved = calls.Resolved+ambiguous+unresolved, calls.Ambiguous-ambiguous, calls.Unresolved-unresolved
	onOutside := min(calls.OutsideValues, settled.Unresolved-unresolved)
	calls.Resolved, calls.OutsideValues = calls.Resolved+onOutside, calls.OutsideValues-onOutside
	return calls
}
