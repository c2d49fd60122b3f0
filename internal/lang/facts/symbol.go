package facts

import (
	"strconv"
	"strings"
)

// Label returns the qualified name of a node: its Symbol without the suffix.
func (d *Decl) Label() string {
	if d.Kind == Section {
		return d.Name
	}
	if at := strings.LastIndex(d.Symbol, d.Name+"~"); at >= 0 && !strings.HasSuffix(d.Symbol, d.Name) {
		return d.Symbol[:at+len(d.Name)]
	}
	return d.Symbol
}

// assignSymbols qualifies each node by the nodes around it. Where several
// things share a qualified name, each gets a suffix: its kind if the kinds
// differ, and its rank among those that still clash.
func assignSymbols(decls []Decl) {
	qualifiers := make([]string, len(decls))
	byName := make(map[string]DeclID, len(decls))
	clashes := map[string][]DeclID{}
	var continued []DeclID
	for i := 1; i < len(decls); i++ {
		d, id := &decls[i], DeclID(i)
		qualifiers[i] = qualifiers[d.Parent]
		if d.Name == "" || d.Kind > Constant || d.Is(NoNode) {
			continue
		}
		d.Symbol = qualify(qualifiers[i], d.MemberName())
		qualifiers[i] = d.Symbol
		if d.Is(Continued) {
			continued = append(continued, id)
		} else if first, ok := byName[d.Symbol]; !ok {
			byName[d.Symbol] = id
		} else if len(clashes[d.Symbol]) == 0 {
			clashes[d.Symbol] = []DeclID{first, id}
		} else {
			clashes[d.Symbol] = append(clashes[d.Symbol], id)
		}
	}
	owners := findOwners(decls, continued, byName, clashes)
	for i := range decls { // in order, since a quoted name can imitate a suffix
		if group := clashes[decls[i].Symbol]; len(group) > 0 && group[0] == DeclID(i) {
			addSuffixes(decls, group, byName)
		}
	}
	for i, id := range continued {
		decls[id].Symbol = decls[owners[i]].Symbol
	}
}

// findOwners returns the node that each continued declaration belongs to. One
// that continues nothing becomes a node itself.
func findOwners(decls []Decl, continued []DeclID, byName map[string]DeclID, clashes map[string][]DeclID) []DeclID {
	owners := make([]DeclID, len(continued))
	for i, id := range continued {
		d := &decls[id]
		owner, ok := byName[d.Symbol]
		if !ok {
			owner, byName[d.Symbol] = id, id
			d.Flags &^= Continued
		}
		best := -1
		for _, rival := range clashes[d.Symbol] {
			score := 0
			if decls[rival].Parent == d.Parent && decls[rival].Is(Static) == d.Is(Static) {
				score += 2
			}
			if decls[rival].Kind == d.Kind {
				score++
			}
			if score > best || score == best && rival < id { // the nearest one above
				owner, best = rival, score
			}
		}
		owners[i] = owner
	}
	return owners
}

func addSuffixes(decls []Decl, group []DeclID, taken map[string]DeclID) {
	var total, rank [kindCount]int
	for _, id := range group {
		total[decls[id].Kind]++
	}
	for _, id := range group {
		d := &decls[id]
		rank[d.Kind]++
		if total[d.Kind] < len(group) {
			d.Symbol += "~" + d.Kind.String()
		}
		if total[d.Kind] > 1 {
			d.Symbol += "~" + strconv.Itoa(rank[d.Kind])
		}
		for taken[d.Symbol] != Root {
			d.Symbol += "~"
		}
		taken[d.Symbol] = id
	}
}

func qualify(outer, name string) string {
	if outer == "" {
		return name
	}
	return outer + "." + name
}
