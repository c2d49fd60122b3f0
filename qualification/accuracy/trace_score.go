package accuracy

// A trace says what ran, and nothing of the rest. So a link is judged only at a site that ran. A run also reaches
// the method that overrides the one that the code names, so a link to a method stands for its overrides too.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// ran is the Kind of a record which says that some of Line was executed.
const ran = "ran"

// The two scores of a trace. The second includes the first.
const (
	namedCalls = "named calls"
	allCalls   = "all calls"
)

type traceScorer struct {
	nodes    *nodeIndex
	examples int

	above  map[string][]string // what each node overrides or extends
	linked map[[2]string]bool  // by source and target, of calls and of the reads of properties
	sites  map[spot][]*record
	// traced holds a site of each pair that ran. confirmed also has the pairs that stand for one.
	traced    map[pair]*record
	confirmed map[pair]bool

	named, all Score
}

func scoreTrace(nodes *nodeIndex, links []graphdoc.Link, languages []string, records []record, examples int) []Score {
	s := traceScorer{
		nodes: nodes, examples: examples,
		above: map[string][]string{}, linked: map[[2]string]bool{}, sites: map[spot][]*record{},
		traced: map[pair]*record{}, confirmed: map[pair]bool{},
		named: Score{Language: languages[0], Relation: namedCalls}, all: Score{Language: languages[0], Relation: allCalls},
	}
	var claims []*graphdoc.Link
	atSpot := map[spot][]*graphdoc.Link{}
	for i := range links {
		link := &links[i]
		source, target := nodes.byID[link.Source], nodes.byID[link.Target]
		switch {
		case source == nil || target == nil || !slices.Contains(languages, source.Language) || target.Kind == "external":
		case link.Relation == graphdoc.Overrides || link.Relation == graphdoc.Extends:
			s.above[link.Source] = append(s.above[link.Source], link.Target)
		case link.Relation == graphdoc.References && link.Context == "value":
			s.linked[[2]string{link.Source, "." + link.Target}] = true
		case link.Relation == graphdoc.Calls:
			s.linked[[2]string{link.Source, link.Target}] = true
			claims = append(claims, link)
			for _, line := range link.Lines {
				at := spot{graphdoc.Calls, link.SourceFile, line}
				atSpot[at] = append(atSpot[at], link)
			}
		}
	}
	for i := range records {
		s.note(&records[i])
	}
	for _, p := range sortedPairs(s.traced) {
		s.judgeTraced(p)
	}
	for _, link := range claims {
		s.judgeLink(link, atSpot)
	}
	s.named.finish()
	s.all.finish()
	return []Score{s.named, s.all}
}

func (s *traceScorer) note(r *record) {
	at := spot{r.Kind, r.File, r.Line}
	s.sites[at] = append(s.sites[at], r)
	source, _ := s.nodes.find(cmp.Or(r.From, place{File: r.File}))
	for _, to := range r.To {
		if s.nodes.byFile[to.File] == nil {
			continue // not scanned, so outside the tree
		}
		target, _ := s.nodes.find(to)
		if p := (pair{graphdoc.Calls, source, target}); s.traced[p] == nil || isNamed(r) {
			s.traced[p] = r
		}
	}
}

func isNamed(r *record) bool { return r.Name == r.To[0].Name }

// standIns returns a node, and all that it overrides or extends.
func (s *traceScorer) standIns(id string) []string {
	ids := []string{id}
	for i := 0; i < len(ids); i++ {
		for _, above := range s.above[ids[i]] {
			if !slices.Contains(ids, above) {
				ids = append(ids, above)
			}
		}
	}
	return ids
}

func (s *traceScorer) judgeTraced(p pair) {
	site, found := s.traced[p], false
	targets := s.standIns(p.target)
	if target := s.nodes.byID[p.target]; target != nil && target.Kind == "class" && isNamed(site) {
		targets = targets[:1] // the code names this very class
	}
	for _, target := range targets {
		s.confirmed[pair{p.relation, p.source, target}] = true
		found = found || s.linked[[2]string{p.source, target}] || site.Cause == "property" && s.linked[[2]string{p.source, "." + target}]
	}
	for _, tally := range s.tallies(isNamed(site)) {
		tally.Expected++
		if found {
			tally.Found++
		} else if isNamed(site) == (tally == &s.named) { // each miss is listed once
			example := Example{File: site.File, Line: site.Line, Source: p.source, Target: p.target}
			tally.Misses = addExample(tally.Misses, site.Cause, example, s.examples)
		}
	}
}

func (s *traceScorer) tallies(isNamed bool) []*Score {
	if isNamed {
		return []*Score{&s.named, &s.all}
	}
	return []*Score{&s.all}
}

func (s *traceScorer) judgeLink(link *graphdoc.Link, atSpot map[spot][]*graphdoc.Link) {
	target := s.nodes.byID[link.Target]
	example := Example{File: link.SourceFile, Source: link.Source, Target: link.Target}
	isSpelled, hasRun, hasConfirmedAlternative := false, false, false
	for _, line := range link.Lines {
		at := spot{graphdoc.Calls, link.SourceFile, line}
		spells := slices.ContainsFunc(s.sites[at], func(r *record) bool { return r.Name == target.Name })
		needsNoName := isSpecialMethod(target) || link.Rule == "held_value"
		if spells || needsNoName && len(s.sites[spot{ran, link.SourceFile, line}]) > 0 {
			isSpelled, hasRun, example.Line = isSpelled || spells, true, line
		}
		hasConfirmedAlternative = hasConfirmedAlternative || slices.ContainsFunc(atSpot[at], func(other *graphdoc.Link) bool {
			return other.Confidence == graphdoc.Ambiguous && s.nodes.byID[other.Target].Name == target.Name && s.isConfirmed(other)
		})
	}
	for _, tally := range s.tallies(isSpelled) {
		switch {
		case s.isConfirmed(link):
			tally.Claimed++
			tally.Right++
		case !hasRun:
			tally.Apart.UncompiledLinks++
		// A class with no constructor in the tree starts no function, and a run may take only one of several candidates.
		case target.Kind != "function" && target.Kind != "method", link.Confidence == graphdoc.Ambiguous && hasConfirmedAlternative:
			tally.Apart.UndecidedLinks++
		default:
			tally.Claimed++
			if isSpelled == (tally == &s.named) {
				tally.Errors = addExample(tally.Errors, "the site ran, and the target didn't: "+strings.ToLower(link.Confidence), example, s.examples)
			}
		}
	}
}

func (s *traceScorer) isConfirmed(link *graphdoc.Link) bool {
	return s.confirmed[pair{graphdoc.Calls, link.Source, link.Target}]
}
