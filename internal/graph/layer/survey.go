package layer

import (
	"maps"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
)

// A Report holds a stored layer against the files as they are now.
type Report struct {
	Name string `json:"name"`
	graphdoc.LayerState
	// Nodes and Links count the records of the fragments that hold, and Prunable the other fragments.
	Nodes    int `json:"nodes"`
	Links    int `json:"links"`
	Prunable int `json:"prunable"`
	// Pruned is the layer without those.
	Pruned *graphdoc.Layer `json:"-"`
}

// Survey reports on each stored layer. It builds nothing, so it can't tell which links have lost an end.
func (t *Tree) Survey() ([]Report, error) {
	names, err := Names(t.Root)
	reports, layers := make([]Report, len(names)), make([]*graphdoc.Layer, len(names))
	for i, name := range names {
		l, err := Load(t.Root, name)
		if reports[i].Name = name; err != nil {
			l, reports[i].Error = new(graphdoc.Layer), err.Error()
		}
		layers[i] = l
	}
	yields := Yields(layers)
	if slices.ContainsFunc(reports, func(r Report) bool { return r.Error != "" }) {
		yields = nil // they are unknown, and what may read them must not be pruned
	}
	for i, l := range layers {
		r, stale := &reports[i], map[string]bool{}
		all := l.Fragments
		l.Fragments = nil
		for _, f := range all {
			if stale[f.File] = true; t.holds(&f, yields) {
				l.Fragments = append(l.Fragments, f)
			}
		}
		for _, f := range l.Fragments {
			delete(stale, f.File)
		}
		for _, file := range l.Gone {
			if !t.Has(file) {
				delete(stale, file)
			}
		}
		l.Gone = nil
		r.Provenance, r.Stale, r.Missing = l.Provenance, slices.Sorted(maps.Keys(stale)), slices.Sorted(maps.Keys(l.Missing))
		r.Pruned, r.Fragments, r.Prunable = l, len(l.Fragments), len(all)-len(l.Fragments)
		r.Nodes, r.Links = Count(l)
		if l.Migrations != nil {
			r.Migrations = ChangedMigrations(l.Migrations, t.Migrations())
		}
		r.State = StateOf(&r.LayerState)
	}
	return reports, err
}

func (t *Tree) holds(f *graphdoc.LayerFragment, yields map[string]bool) bool {
	for path, digest := range Needs(f) {
		if _, now, err := t.Read(path); err != nil || now.Digest != digest {
			return false
		}
	}
	return yields == nil || !IsOutdated(f, yields)
}

// Count returns how many distinct nodes, and how many links, a layer has.
func Count(l *graphdoc.Layer) (nodes, links int) {
	ids := map[string]bool{}
	for _, f := range l.Fragments {
		for i := range f.Nodes {
			ids[f.Nodes[i].ID] = true
		}
		links += len(f.Links)
	}
	return len(ids), links
}

// IsEmpty reports whether a layer says nothing: it has no link, and stands for no outside document.
func IsEmpty(l *graphdoc.Layer) bool {
	return !slices.ContainsFunc(l.Fragments, func(f graphdoc.LayerFragment) bool {
		return len(f.Links)+len(f.Hyperedges) > 0 || f.Yields != ""
	})
}

// Needs returns the digests of all the files that a fragment is bound to, by path.
func Needs(f *graphdoc.LayerFragment) map[string]string {
	needs := map[string]string{}
	if maps.Copy(needs, f.Needs); f.File != "" {
		needs[f.File] = f.Digest
	}
	return needs
}

// Yields gathers the outside content that the layers' fragments stand for.
func Yields(layers []*graphdoc.Layer) map[string]bool {
	yields := map[string]bool{}
	for _, l := range layers {
		for i := range l.Fragments {
			if f := &l.Fragments[i]; f.Yields != "" {
				yields[f.Digest+f.Yields] = true
			}
		}
	}
	return yields
}

// IsOutdated reports whether a fragment read outside content that its file no longer stands for.
func IsOutdated(f *graphdoc.LayerFragment, yields map[string]bool) bool {
	return f.Reads != "" && !yields[f.Digest+f.Reads]
}
