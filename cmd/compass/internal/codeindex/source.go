package codeindex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/runner"
)

// A source is one module of a unit, or a folder of one, with its relations resolved.
type source struct {
	*runner.Module
	home  string
	class Class
	// tops are its top-level symbols, in the order of their files.
	tops  []*node
	all   []node
	files map[string][]*node // each sorted by qualified name
	flows []flow
}

// A node is a symbol or a member.
type node struct {
	*plugin.Symbol
	source *source
	top    *node
	// page is the ID of the one that describes a top-level symbol, which makes it selected.
	page string
	// shared says that another symbol has the same file and name.
	shared, cited bool
}

func (n *node) path() string {
	if n.source.Path == "." {
		return n.File
	}
	return n.source.Path + "/" + n.File
}

func (n *node) label() string {
	if n.top != n {
		return n.top.label() + "." + n.Name
	} else if n.ExportedAs != "" && n.ExportedAs != "default" {
		return n.ExportedAs
	}
	return n.Name
}

// A flow is a relation of a source.
type flow struct {
	*plugin.Relation
	from, to *end
}

// An end is where a relation starts or leads.
type end struct {
	// node is nil for a file, a package, or a symbol outside the unit.
	node *node
	// source holds it, if one of the unit does; place is then from that source's folder.
	source      *source
	place, name string
	// exit is the folder of the module that it lies in, where that is not the relation's own.
	exit string
	// external is the name of a package outside the repository.
	external string
}

func (e *end) top() *node {
	if e.node == nil {
		return nil
	}
	return e.node.top
}

func newSource(m *runner.Module) *source {
	count := m.Stats.ExportedSymbols + m.Stats.InternalSymbols
	s := &source{Module: m, all: make([]node, 0, count), files: make(map[string][]*node, len(m.Files)), tops: make([]*node, len(m.Symbols))}
	var add func(symbol *plugin.Symbol, top *node) *node
	add = func(symbol *plugin.Symbol, top *node) *node {
		s.all = append(s.all, node{Symbol: symbol, source: s})
		n := &s.all[len(s.all)-1]
		n.top = cmp.Or(top, n)
		for i := range symbol.Members {
			add(&symbol.Members[i], n.top)
		}
		return n
	}
	for i := range m.Symbols {
		s.tops[i] = add(&m.Symbols[i], nil)
	}
	// A few long runs of one file, sorted, cost much less than a map of every symbol.
	order := make([]*node, count)
	for first, i := 0, 0; i < count; i++ {
		if order[i] = &s.all[i]; i+1 < count && s.all[i+1].File == s.all[i].File {
			continue
		}
		if known := s.files[s.all[i].File]; known != nil {
			s.files[s.all[i].File] = append(known, order[first:i+1]...)
		} else {
			s.files[s.all[i].File] = order[first : i+1 : i+1]
		}
		first = i + 1
	}
	for _, nodes := range s.files {
		slices.SortStableFunc(nodes, func(a, b *node) int { return strings.Compare(a.QualifiedName, b.QualifiedName) })
		for i := 1; i < len(nodes); i++ {
			if nodes[i].QualifiedName == nodes[i-1].QualifiedName {
				nodes[i].shared, nodes[i-1].shared = true, true
			}
		}
	}
	return s
}

// find returns the first symbol of a file with a qualified name, or nil.
func (s *source) find(file, name string) *node {
	nodes := s.files[file]
	if at, found := slices.BinarySearchFunc(nodes, name, func(n *node, name string) int { return strings.Compare(n.QualifiedName, name) }); found {
		return nodes[at]
	}
	return nil
}

// deselect forgets what one unit's pages did with the symbols.
func (s *source) deselect() {
	for i := range s.all {
		s.all[i].page, s.all[i].cited = "", false
	}
}

func (s *source) topsWhere(keep func(*node) bool) (nodes []*node) {
	for _, n := range s.tops {
		if keep(n) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (s *source) exports() []*node {
	return s.topsWhere(func(n *node) bool { return n.IsExported() && !isBoundary(n.Symbol) })
}

// resolve finds the ends of a source's relations. Containment is left out: a page shows it by its shape.
func (c *composer) resolve(s *source) {
	ends, from, fromID := make(map[string]*end, len(s.all)/2), (*end)(nil), ""
	s.flows = make([]flow, 0, len(s.Relations))
	for i := range s.Relations {
		r := &s.Relations[i]
		if r.Type == plugin.Contains {
			continue
		}
		if r.From != fromID { // they come in runs
			from, fromID = c.locate(s, r.From), r.From
		}
		to := ends[r.To]
		if to == nil {
			to = c.locate(s, r.To)
			ends[r.To] = to
		}
		s.flows = append(s.flows, flow{r, from, to})
	}
}

func (c *composer) locate(own *source, id string) *end {
	place, name := plugin.Place(id)
	if place == "" {
		return &end{external: externalName(id)}
	}
	e := &end{source: own, place: place, name: name}
	if e.node = own.find(place, name); e.node != nil || own.File(place) != nil {
		return e
	}
	full := path.Join(own.Path, place)
	if e.source = c.holder(full); e.source != own {
		e.exit = c.moduleAround(full, own, strings.HasPrefix(id, plugin.PackagePrefix))
	}
	if e.source != nil && e.source != own {
		e.place, e.exit = plugin.Relative(e.source.Path, full), e.source.Path
		e.node = e.source.find(e.place, name)
	}
	return e
}

// holder returns the unit's source that a path from the root belongs to, or nil.
func (c *composer) holder(name string) *source {
	owner := c.repo.Owner(name)
	for _, s := range c.sources {
		if plugin.Within(s.Path, name) && plugin.Within(owner, s.Path) {
			return s
		}
	}
	return nil
}

// moduleAround returns the nearest folder with a page, or else the module. Within the
// module that own is a part of, it is the path's own folder.
func (c *composer) moduleAround(name string, own *source, isFolder bool) string {
	owner, folder := c.repo.Owner(name), name
	if !isFolder {
		folder = path.Dir(name)
	}
	for at := folder; at != owner; at = path.Dir(at) {
		if c.atlas[at] != "" && at != own.Path {
			return at
		}
	}
	if c.atlas[owner] == "" && owner == c.repo.Owner(own.Path) {
		return folder
	}
	return owner
}

func byName(a, b *node) int {
	return cmp.Or(compareFolded(a.label(), b.label()), strings.Compare(a.source.Path, b.source.Path), strings.Compare(a.File, b.File), strings.Compare(a.QualifiedName, b.QualifiedName))
}

func compareFolded(a, b string) int {
	for i := 0; i < len(a) && i < len(b); i++ {
		if x, y := a[i]|0x20, b[i]|0x20; x != y {
			return int(x) - int(y)
		}
	}
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func sorted(nodes []*node) []*node {
	slices.SortFunc(nodes, byName)
	return slices.Compact(nodes)
}

// A tally counts, for each symbol, the distinct things that use it.
type tally[User comparable] struct {
	seen   map[usedBy[User]]bool
	counts map[*node]int
}

type usedBy[User comparable] struct {
	node *node
	user User
}

func (t *tally[User]) add(n *node, user User) {
	if t.seen == nil {
		t.seen, t.counts = map[usedBy[User]]bool{}, map[*node]int{}
	}
	if key := (usedBy[User]{n, user}); !t.seen[key] {
		t.seen[key] = true
		t.counts[n]++
	}
}

// most returns the most used of some symbols, in the order of their names.
func (t *tally[User]) most(nodes []*node, limit int) []*node {
	nodes = slices.Clone(nodes)
	slices.SortFunc(nodes, func(a, b *node) int {
		if more := t.counts[b] - t.counts[a]; more != 0 {
			return more
		}
		return cmp.Or(min(len(b.Doc), 1)-min(len(a.Doc), 1), byName(a, b))
	})
	return sorted(nodes[:min(len(nodes), limit)])
}
