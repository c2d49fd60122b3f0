package query

// This file answers for outside packages and their symbols.

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/base/human"
	"github.com/compass-graph/compass/internal/graph/index"
	"github.com/compass-graph/compass/internal/graph/mention"
)

// An OutsideUse is an outside symbol with the project's uses of it.
type OutsideUse struct {
	Symbol Symbol `json:"symbol"`
	List[Use]
}

// outsideParts splits the ID of an outside symbol or package.
func outsideParts(id string) (ecosystem, pkg, label string) {
	owner, label, _ := strings.Cut(strings.TrimPrefix(id, "external:"), "#")
	ecosystem, pkg, _ = strings.Cut(owner, "/")
	return ecosystem, pkg, label
}

// outsideFit is fitOf for the symbol of an outside package.
func outsideFit(wanted []string, id string) fit {
	ecosystem, pkg, path := outsideParts(id)
	label := segments(path)
	qualified := slices.Concat([]string{ecosystem}, segments(pkg), label)
	switch {
	case len(label) == 0:
		return noFit
	case hasSuffix(qualified, wanted) && len(wanted) >= len(qualified)-1:
		return outsideWhole
	case hasSuffix(qualified, wanted) && len(wanted) >= len(label):
		return outsideExact
	case hasSuffix(label, wanted[len(wanted)-1:]) && isSubsequence(wanted, qualified):
		return outsideLoose
	case pkg == graphdoc.UnknownPackage && hasSuffix(wanted, label) && (len(label) > 1 || unicode.IsUpper(rune(path[0]))):
		return outsideLoose // the user knows its package, though the graph doesn't
	}
	return noFit
}

// outsideMembers returns the symbols of an outside package, or those whose names start with a symbol's.
func (g *Graph) outsideMembers(n Node) (members []Node) {
	id := g.index.Symbol(n).ID
	if !graphdoc.IsOutsideSymbol(id) {
		return g.withContents(n)[1:]
	}
	// Shared nodes are in the order of their IDs.
	_, end := g.index.Siblings(n)
	for next := n + 1; next < end; next++ {
		rest, ok := strings.CutPrefix(g.index.Symbol(next).ID, id)
		if !ok {
			break
		} else if strings.HasPrefix(rest, ".") {
			members = append(members, next)
		}
	}
	return members
}

// perhapsSupplied returns the symbols of unknown package that only the importers of a package use.
func (g *Graph) perhapsSupplied(pack Node) []Node {
	ecosystem, _, label := outsideParts(g.index.Symbol(pack).ID)
	unknown, ok := g.index.ByID(graphdoc.ExternalID(ecosystem, graphdoc.UnknownPackage))
	if !ok || unknown == pack || label != "" {
		return nil
	}
	imports := map[int]bool{}
	g.index.Incoming([]Node{pack}, func(l index.Link) { imports[l.Part] = true })
	symbols, usedElsewhere := g.outsideMembers(unknown), map[Node]bool{}
	g.index.Incoming(symbols, func(l index.Link) {
		if l.Relation != graphdoc.Contains && !imports[l.Part] {
			usedElsewhere[l.Target] = true
		}
	})
	return slices.DeleteFunc(symbols, func(n Node) bool { return usedElsewhere[n] })
}

// symbolsPerUse is how many more symbols of a package are shown than uses of each. A
// symbol takes one line, and the list is what the user asked for.
const symbolsPerUse = 10

// outsideUses lists some outside symbols with their uses, the most used first.
func (g *Graph) outsideUses(symbols []Node, limit int) List[OutsideUse] {
	uses := map[Node][]edge{}
	g.incoming(symbols, func(e edge) {
		if e.Relation != graphdoc.Contains && g.passes(e.Source, new(Filtered)) {
			uses[e.Target] = append(uses[e.Target], e)
		}
	})
	symbols = slices.DeleteFunc(symbols, func(n Node) bool { return len(uses[n]) == 0 })
	slices.SortFunc(symbols, func(a, b Node) int { return cmp.Or(cmp.Compare(len(uses[b]), len(uses[a])), cmp.Compare(a, b)) })
	return listOf(symbols, limit*symbolsPerUse, func(n Node) OutsideUse {
		g.sortBySource(uses[n], n)
		return OutsideUse{g.mention(n), listOf(uses[n], limit, g.sourceUse)}
	})
}

func outsideSection(p *page, heading string, list List[OutsideUse]) {
	if list.Total == 0 {
		return
	}
	const shownPlaces = 3
	p.add("%s (%d)", heading, list.Total)
	for _, symbol := range list.Results {
		var places []string
		for _, u := range symbol.Results[:min(len(symbol.Results), shownPlaces)] {
			places = append(places, u.site())
		}
		if symbol.Total > len(places) {
			places = append(places, "...")
		}
		p.row(symbol.Symbol.Label, human.Count(symbol.Total, "use"), strings.Join(places, ", "))
	}
	list.noteCut(p)
}

// outsidePackageOf returns the ID of the outside package that a qualified name starts with, if any.
func (g *Graph) outsidePackageOf(name string) string {
	for at := strings.LastIndexAny(name, ".#:"); at > 0; at = strings.LastIndexAny(name, ".#:") {
		name = strings.TrimSuffix(name[:at], ":")
		if found := g.matches(name); len(found) == 1 && g.index.Traits(found[0]).Kind == kindExternal {
			return graphdoc.OwnerID(g.index.Symbol(found[0]).ID)
		}
	}
	return ""
}

// putOutsideLast keeps the links to outside symbols from crowding the project's own out of a list.
func (g *Graph) putOutsideLast(edges []edge) {
	rank := func(e edge) int {
		if g.index.Traits(e.Target).Kind == kindExternal {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(edges, func(a, b edge) int { return rank(a) - rank(b) })
}

func (g *Graph) isOutsideSymbol(n Node) bool {
	return g.index.Traits(n).Kind == kindExternal && graphdoc.IsOutsideSymbol(g.index.Symbol(n).ID)
}

// isOnlyReachedByImport reports whether an outside symbol is in a Python module that the project never passes
// around or loads by name. Without this, every x.get of unknown x would be a possible requests.get.
func (g *Graph) isOnlyReachedByImport(s *subject) bool {
	_, pkg, label := outsideParts(s.ID)
	modules := segments(label)
	if s.Language != "python" || len(modules) == 0 {
		return false
	}
	modules = modules[:len(modules)-1]
	escapes := false
	for i, module := range modules {
		_, isUsedWhole := g.index.ByID(graphdoc.OwnerID(s.ID) + "#" + strings.Join(modules[:i+1], "."))
		escapes = escapes || isUsedWhole || strings.ToLower(module) != module // a class has instances
	}
	qualifies := map[place]bool{}
	pack, _ := g.index.ByID(graphdoc.OwnerID(s.ID))
	g.index.Incoming(g.withContents(pack), func(l index.Link) {
		if l.Context != "dynamic" {
			eachPlace(l, func(at place) { qualifies[at] = true })
		}
	})
	for _, name := range append(modules, pkg) {
		g.index.Mentions(mention.WordOf(s.Language, name), func(file Node, m mention.Mention) {
			form := m.Form()
			isLoose := form == mention.Outside || form == mention.Name || form == mention.Member || form == mention.String && s.isLoadedAt(file, m.Line())
			there := g.index.Traits(file)
			escapes = escapes || isLoose && there.Language == s.Language && !qualifies[place{there.Path, m.Line()}]
		})
	}
	return !escapes
}

// isLoadedAt reports whether a line imports a module by its name in a string.
func (s *subject) isLoadedAt(file Node, line int) (found bool) {
	g := s.graph
	g.index.Mentions(mention.WordOf(s.Language, "__import__"), func(in Node, m mention.Mention) { found = found || in == file && m.Line() == line })
	if loader, ok := g.index.ByID("external:python/importlib#import_module"); ok {
		g.index.Incoming([]Node{loader}, func(l index.Link) {
			_, lines := l.Sites()
			found = found || g.fileOf(l.Source) == file && slices.Contains(lines, line)
		})
	}
	return found
}
