package accuracy

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

func scoredRelations() []string {
	return []string{graphdoc.Calls, graphdoc.Imports, graphdoc.Extends, graphdoc.Implements}
}

// A pair is what is scored: however many sites it has, it counts once.
type pair struct{ relation, source, target string }

// An expectation is a pair that the oracle found.
type expectation struct {
	site     *record
	optional bool
	lacking  string // which end has no node, if any
}

// A spot is where sites of one relation stand.
type spot struct {
	relation, file string
	line           int
}

type scorer struct {
	nodes     *nodeIndex
	languages []string
	examples  int

	compiled map[string]bool // the IDs of files and packages and, as false, of what is left out of them
	expected map[pair]expectation
	sites    map[spot][]*record
	scores   map[[2]string]*Score
}

// score compares the links that start in some languages with their oracle's records.
func score(nodes *nodeIndex, links []graphdoc.Link, languages []string, records []record, examples int) []Score {
	s := scorer{
		nodes: nodes, languages: languages, examples: examples,
		compiled: map[string]bool{},
		expected: map[pair]expectation{},
		sites:    map[spot][]*record{},
		scores:   map[[2]string]*Score{},
	}
	for i := range records {
		s.expect(&records[i])
	}
	claims := s.claims(links)
	for _, p := range sortedPairs(claims) {
		s.judgeClaim(p, claims[p])
	}
	for _, p := range sortedPairs(s.expected) {
		s.judgeExpectation(p, claims[p] != nil)
	}
	s.scoreFields(links, records)
	var scores []Score
	for _, language := range languages {
		for _, relation := range append(scoredRelations(), fieldRead, fieldWrite) {
			if found := s.scores[[2]string{language, relation}]; found != nil {
				found.finish()
				scores = append(scores, *found)
			}
		}
	}
	return scores
}

func sortedPairs[V any](m map[pair]V) []pair {
	return slices.SortedFunc(maps.Keys(m), func(a, b pair) int {
		return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.target, b.target), cmp.Compare(a.relation, b.relation))
	})
}

// scoreOf returns the tally of a relation in a file's language, or nil where
// the file is not one that this oracle answers for.
func (s *scorer) scoreOf(file, relation string) *Score {
	node := s.nodes.byFile[file]
	if node == nil || !slices.Contains(s.languages, node.Language) {
		return nil
	}
	key := [2]string{node.Language, relation}
	if s.scores[key] == nil {
		s.scores[key] = &Score{Language: node.Language, Relation: relation}
	}
	return s.scores[key]
}

func (s *scorer) expect(r *record) {
	if r.Kind == compiled {
		s.compiled[graphdoc.FileID(r.File)] = true
		s.compiled[graphdoc.PackageID(path.Dir(r.File))] = true
		return
	}
	if r.Kind == leftOut && r.From.Name == "" {
		for _, node := range s.nodes.inFile[r.File] {
			if r.Line <= node.Line && node.Line <= r.EndLine {
				s.compiled[node.ID] = false
			}
		}
		return
	}
	if r.Kind == leftOut {
		id, _ := s.nodes.find(r.From)
		s.compiled[id] = false
		return
	}
	tally := s.scoreOf(r.File, r.Kind)
	if tally == nil || r.usesField() {
		return
	}
	if r.Undecided {
		tally.Apart.UndecidedSites++
	}
	for line := r.Line; line <= max(r.Line, r.EndLine); line++ {
		at := spot{r.Kind, r.File, line}
		s.sites[at] = append(s.sites[at], r)
	}
	source, hasSource := s.nodes.find(cmp.Or(r.From, place{File: r.File}))
	for _, to := range r.To {
		if to.Package == "" && s.nodes.byFile[to.File] == nil {
			continue // not scanned, so outside the tree
		}
		target, hasTarget := s.nodes.find(to)
		e := expectation{site: r, optional: r.Optional}
		if !hasSource {
			e.lacking = "source has no node: "
		} else if !hasTarget {
			e.lacking = "target has no node: "
		}
		p := pair{r.Kind, source, target}
		if old, ok := s.expected[p]; !ok || old.optional && !e.optional {
			s.expected[p] = e
		}
	}
}

func (s *scorer) claims(links []graphdoc.Link) map[pair][]*graphdoc.Link {
	claims := map[pair][]*graphdoc.Link{}
	relations := scoredRelations()
	for i := range links {
		if link := &links[i]; slices.Contains(relations, link.Relation) && !graphdoc.IsOutsideSymbol(link.Target) {
			p := pair{link.Relation, link.Source, link.Target}
			claims[p] = append(claims[p], link)
		}
	}
	return claims
}

func (s *scorer) judgeClaim(p pair, links []*graphdoc.Link) {
	source, target := s.nodes.byID[p.source], s.nodes.byID[p.target]
	if source == nil || target == nil {
		return
	}
	tally := s.scoreOf(source.SourceFile, p.relation)
	if tally == nil {
		return
	}
	example := Example{File: links[0].SourceFile, Source: p.source, Target: p.target}
	var sites []*record
	for _, link := range links {
		for _, line := range link.Lines {
			example.Line = cmp.Or(example.Line, line)
			sites = append(sites, s.sites[spot{p.relation, link.SourceFile, line}]...)
		}
	}
	_, expected := s.expected[p]
	external := target.Kind == "external"
	switch {
	case expected, external && slices.ContainsFunc(sites, func(r *record) bool { return r.Outside }):
		tally.Claimed++
		tally.Right++
	case !s.isCompiled(source) || !external && !s.isCompiled(target):
		tally.Apart.UncompiledLinks++
	case slices.ContainsFunc(sites, func(r *record) bool { return r.Undecided && mayMean(r, target) }), isImplicit(target, sites):
		tally.Apart.UndecidedLinks++
	default:
		tally.Claimed++
		tally.Errors = addExample(tally.Errors, errorCause(sites, target), example, s.examples)
	}
}

func (s *scorer) isCompiled(node *graphdoc.Node) bool {
	if isCompiled, known := s.compiled[node.ID]; known {
		return isCompiled
	}
	return s.compiled[graphdoc.FileID(node.SourceFile)]
}

// isImplicit reports whether a link is to one of Python's special methods that no site names. jedi isn't asked about operators.
func isImplicit(target *graphdoc.Node, sites []*record) bool {
	return isSpecialMethod(target) && !slices.ContainsFunc(sites, func(r *record) bool { return r.Name == target.Name })
}

func isSpecialMethod(node *graphdoc.Node) bool {
	return node.Language == "python" && strings.HasPrefix(node.Name, "__") && strings.HasSuffix(node.Name, "__")
}

// mayMean keeps one site on a line from excusing the link of another.
func mayMean(site *record, target *graphdoc.Node) bool {
	return site.Name == "" || site.Name == target.Name || site.Kind == graphdoc.Imports
}

func errorCause(sites []*record, target *graphdoc.Node) string {
	if len(sites) == 0 {
		return "the oracle has no such site"
	}
	site := sites[max(0, slices.IndexFunc(sites, func(r *record) bool { return r.Name == target.Name }))]
	switch {
	case len(site.To) > 0:
		return "another target or source: " + site.Cause
	case site.Outside:
		return "target is outside the tree: " + site.Cause
	}
	return "no target: " + site.Cause
}

func (s *scorer) judgeExpectation(p pair, claimed bool) {
	e := s.expected[p]
	if e.optional {
		return
	}
	tally := s.scoreOf(e.site.File, p.relation)
	tally.Expected++
	if claimed {
		tally.Found++
		return
	}
	example := Example{File: e.site.File, Line: e.site.Line, Source: p.source, Target: p.target}
	tally.Misses = addExample(tally.Misses, e.lacking+e.site.Cause, example, s.examples)
}
