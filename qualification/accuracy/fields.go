package accuracy

// This file scores the uses of fields. A function often has several fields of one name in
// reach, so they are scored by site: a line, a field, and whether it is read or written.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
)

// The Kinds of the records of a field's uses, and the relations of their scores.
const (
	fieldRead  = "field_read"
	fieldWrite = "field_write"
)

func (r *record) usesField() bool { return r.Kind == fieldRead || r.Kind == fieldWrite }

// A fieldUse is what is scored.
type fieldUse struct {
	spot
	target string
}

func sortedUses[V any](m map[fieldUse]V) []fieldUse {
	return slices.SortedFunc(maps.Keys(m), func(a, b fieldUse) int {
		return cmp.Or(cmp.Compare(a.file, b.file), a.line-b.line, cmp.Compare(a.target, b.target), cmp.Compare(a.relation, b.relation))
	})
}

// scoreFields follows the scoring of links, which notes what was compiled. Where an oracle
// says nothing of fields, their links are not judged.
func (s *scorer) scoreFields(links []graphdoc.Link, records []record) {
	if !slices.ContainsFunc(records, func(r record) bool { return r.usesField() }) {
		return
	}
	owners, claims := map[string]*graphdoc.Node{}, map[fieldUse]string{}
	for i := range links {
		switch l := &links[i]; {
		case l.Relation == graphdoc.Contains && l.IsAboutField():
			owners[l.Target] = s.nodes.byID[l.Source]
		case l.Relation == graphdoc.References && l.IsAboutField():
			for _, line := range l.Lines {
				claims[fieldUse{spot{"field_" + l.Context, l.SourceFile, line}, l.Target}] = l.Source
			}
		}
	}
	expected := map[fieldUse]*record{}
	for i := range records {
		if r := &records[i]; r.usesField() {
			s.expectField(r, owners, expected)
		}
	}
	for _, use := range sortedUses(claims) {
		s.judgeFieldClaim(use, claims[use], expected[use] != nil)
	}
	for _, use := range sortedUses(expected) {
		r, tally := expected[use], s.scoreOf(use.file, use.relation)
		_, claimed := claims[use]
		switch {
		case r.Optional:
			tally.Apart.LocalFieldSites++
		case claimed:
			tally.Expected++
			tally.Found++
		default:
			tally.Expected++
			cause := r.Cause
			if s.nodes.byID[use.target] == nil {
				cause = "target has no node: " + cause
			}
			tally.Misses = addExample(tally.Misses, cause, Example{File: use.file, Line: use.line, Target: use.target}, s.examples)
		}
	}
	// Any name that an oracle can't resolve might be a field's, which alone makes no score.
	maps.DeleteFunc(s.scores, func(key [2]string, tally *Score) bool {
		return (key[1] == fieldRead || key[1] == fieldWrite) && tally.Claimed+tally.Expected == 0
	})
}

func (s *scorer) expectField(r *record, owners map[string]*graphdoc.Node, expected map[fieldUse]*record) {
	tally, at := s.scoreOf(r.File, r.Kind), spot{r.Kind, r.File, r.Line}
	if tally == nil {
		return
	}
	if s.sites[at] = append(s.sites[at], r); r.Undecided {
		tally.Apart.UndecidedSites++
	}
	for _, to := range r.To {
		if s.nodes.byFile[to.File] == nil {
			continue // not scanned, so outside the tree
		}
		use := fieldUse{at, s.nodes.findField(to, owners, r.Optional)}
		if old := expected[use]; old == nil || old.Optional {
			expected[use] = r
		}
	}
}

func (s *scorer) judgeFieldClaim(use fieldUse, source string, expected bool) {
	tally, target, sites := s.scoreOf(use.file, use.relation), s.nodes.byID[use.target], s.sites[use.spot]
	switch {
	case tally == nil || target == nil:
	case expected:
		tally.Claimed++
		tally.Right++
	case !s.isCompiled(s.nodes.byFile[use.file]) || !s.isCompiled(target):
		tally.Apart.UncompiledLinks++
	case slices.ContainsFunc(sites, func(r *record) bool { return r.Undecided && r.Name == target.Name }):
		tally.Apart.UndecidedLinks++
	default:
		tally.Claimed++
		sites = slices.DeleteFunc(slices.Clone(sites), func(r *record) bool { return r.Name != target.Name })
		tally.Errors = addExample(tally.Errors, errorCause(sites, target), Example{use.file, use.line, source, use.target}, s.examples)
	}
}

// findField returns the ID of the field at a place, or a description that stands in for one. Several
// declarations can make one field, as the cases of a union and the assignments to this.x do. So
// failing a node on that line, it takes the one of that name in the narrowest type around the line.
func (x *nodeIndex) findField(p place, owners map[string]*graphdoc.Node, onlyThere bool) string {
	var there, within *graphdoc.Node
	for _, field := range x.fields[[2]string{p.File, p.Name}] {
		if field.Line <= p.Line && p.Line <= field.EndLine && (there == nil || field.Line > there.Line || field.Line == there.Line && field.Label == p.Qualified) {
			there = field
		}
		owner := owners[field.ID]
		if owner == nil || onlyThere || p.Line < owner.Line || owner.EndLine < p.Line || p.Qualified != "" && p.Qualified != field.Label {
			continue
		}
		if within == nil || owner.Line > owners[within.ID].Line {
			within = field
		}
	}
	if found := cmp.Or(there, within); found != nil {
		return found.ID
	}
	return p.String()
}
