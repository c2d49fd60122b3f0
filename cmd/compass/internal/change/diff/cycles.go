package diff

import (
	"maps"
	"slices"

	"github.com/dominikbraun/graph"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

// A Cycle is a loop of imports that take effect at load time. Path and Line are
// those of a new import that closes it.
type Cycle struct {
	// Through has the IDs of files or packages, each importing the next and the last the first.
	Through []string `json:"through"`
	Path    string   `json:"path"`
	Line    int      `json:"line"`
}

// An arc is an import of a file by a file, or of a package by a package.
type arc struct {
	from, to string
	path     string
	line     int
}

// arcsOf leaves out type-only, dynamic and function-level imports: they are how a cycle is avoided.
func arcsOf(f *graphdoc.Fragment) (arcs []arc) {
	for i := range f.Links {
		l := &f.Links[i]
		if l.Relation != graphdoc.Imports || l.Context != "" && l.Context != "reexport" {
			continue
		}
		if path, isPackage := PathOf(l.Target); path != "" && !isPackage {
			arcs = append(arcs, arc{l.Source, l.Target, l.SourceFile, FirstLine(l)})
		}
		for _, shared := range f.SharedLinks {
			if shared.Relation == graphdoc.DependsOn && shared.Target == l.Target {
				arcs = append(arcs, arc{shared.Source, l.Target, l.SourceFile, FirstLine(l)})
			}
		}
	}
	return arcs
}

// NewCycles returns one loop for each tangle in which a new import joins two
// members that were not in one tangle before.
func (c *Change) NewCycles() (cycles []Cycle, err error) {
	had := map[[2]string]bool{}
	for _, f := range c.oldFragments {
		for _, a := range arcsOf(f) {
			had[[2]string{c.Now(a.from), c.Now(a.to)}] = true
		}
	}
	var gained []arc
	for _, f := range c.newFragments {
		gained = append(gained, slices.DeleteFunc(arcsOf(f), func(a arc) bool { return had[[2]string{a.from, a.to}] || a.from == a.to })...)
	}
	now, err := explore(c.After, gained)
	if err != nil {
		return nil, err
	}
	gained = slices.DeleteFunc(gained, func(a arc) bool { return !now.tangled(a.from, a.to) })

	formerly := map[string]string{}
	for _, old := range slices.Sorted(maps.Keys(c.Moved)) {
		formerly[c.Moved[old]] = old
	}
	earlier := slices.Clone(gained)
	for i := range earlier {
		for _, end := range [...]*string{&earlier[i].from, &earlier[i].to} {
			if old, moved := formerly[*end]; moved {
				*end = old
			}
		}
	}
	before, err := explore(c.Before, earlier)
	if err != nil {
		return nil, err
	}
	reported := map[int]bool{}
	for i, a := range gained {
		if !reported[now.tangle[a.from]] && !before.tangled(earlier[i].from, earlier[i].to) {
			reported[now.tangle[a.from]] = true
			cycles = append(cycles, Cycle{now.loop(a), a.path, a.line})
		}
	}
	return cycles, nil
}

// A reach is the part of a tree's imports that some arcs lead to.
type reach struct {
	imports map[string][]string
	tangle  map[string]int // each unit's strongly connected component, from 1
}

func (r *reach) tangled(a, b string) bool { return r.tangle[a] != 0 && r.tangle[a] == r.tangle[b] }

func explore(tree *resolved.Tree, starts []arc) (*reach, error) {
	r := &reach{imports: map[string][]string{}, tangle: map[string]int{}}
	g := graph.New(graph.StringHash, graph.Directed())
	var queue []string
	meet := func(unit string) {
		if g.AddVertex(unit) == nil { // it fails only on a repeat
			queue = append(queue, unit)
		}
	}
	for _, a := range starts {
		meet(a.to)
	}
	for ; len(queue) > 0; queue = queue[1:] {
		unit := queue[0]
		path, isPackage := PathOf(unit)
		files := []string{path}
		if isPackage {
			files = tree.In(path)
		}
		for _, file := range files {
			f, err := tree.Fragment(file)
			if err != nil {
				return nil, err
			}
			for _, a := range arcsOf(f) {
				if a.from != unit {
					continue
				}
				if meet(a.to); g.AddEdge(unit, a.to) == nil {
					r.imports[unit] = append(r.imports[unit], a.to)
				}
			}
		}
	}
	components, err := graph.StronglyConnectedComponents(g)
	for i, members := range components {
		for _, unit := range members {
			r.tangle[unit] = i + 1
		}
	}
	return r, err
}

// loop returns a shortest one that starts with an arc. The library's search
// breaks ties in map order.
func (r *reach) loop(a arc) (units []string) {
	came := map[string]string{a.to: a.from}
	for queue := []string{a.to}; came[a.from] == ""; queue = queue[1:] {
		for _, next := range r.imports[queue[0]] {
			if came[next] == "" {
				came[next], queue = queue[0], append(queue, next)
			}
		}
	}
	for unit := came[a.from]; unit != a.from; unit = came[unit] {
		units = append(units, unit)
	}
	units = append(units, a.from)
	slices.Reverse(units)
	return units
}
