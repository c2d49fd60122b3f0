package overlay

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/fingerprint"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/graph/fragment"
	"github.com/compass-graph/compass/internal/graph/layer"
	"github.com/compass-graph/compass/internal/graph/model"
)

// A Result is the graph with its layers.
type Result struct {
	// Parts are the sources, amended, and the parts that layers add. They are sorted by path.
	Parts      []model.Source
	Hyperedges []graphdoc.Hyperedge
	States     map[string]graphdoc.LayerState
	// Merged lists the parts that had to be computed.
	Merged []string
}

// A merger is one call of Merge.
type merger struct {
	*Overlay
	*plan
	blobs  analysis.Blobs
	result Result
	states []graphdoc.LayerState // in the order of the plan's layers

	holds   []bool                   // for each binding
	sources map[string]*model.Source // by ID
	pieces  map[string][]piece       // those that hold, by owner
	bound   map[string]string        // the ID for a mention; empty where several symbols have the name
	nodeIDs map[string]map[string]bool
	shapes  map[string]fingerprint.Digest
}

// Merge applies the layers to sources that are sorted by path.
func (o *Overlay) Merge(ctx context.Context, sources []model.Source, blobs analysis.Blobs) (*Result, error) {
	if len(o.Next.Layers) == 0 {
		o.Next = State{}
		return &Result{Parts: sources}, nil
	}
	p, err := o.currentPlan(blobs)
	if err != nil {
		return nil, err
	}
	m := &merger{
		Overlay: o, plan: p, blobs: blobs, result: Result{Parts: sources}, states: make([]graphdoc.LayerState, len(p.Layers)),
		sources: make(map[string]*model.Source, len(sources)), pieces: map[string][]piece{}, bound: map[string]string{},
		nodeIDs: map[string]map[string]bool{}, shapes: map[string]fingerprint.Digest{},
	}
	for _, s := range sources {
		m.sources[s.ID()] = &s // a copy, which amending leaves as it is
	}
	for _, step := range []func(context.Context) error{m.checkBindings, m.bindNames, m.mergeParts, m.mergeHyperedges} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	m.describeLayers()
	return &m.result, nil
}

// checkBindings finds the fragments whose files are as they were.
func (m *merger) checkBindings(context.Context) error {
	read := map[string]input{}
	m.holds = make([]bool, len(m.Bindings))
	for i, b := range m.Bindings {
		m.holds[i] = !b.Outdated
		for _, need := range b.Needs {
			digest, err := m.digestOf(need[0], read)
			if err != nil {
				return err
			}
			m.holds[i] = m.holds[i] && digest != "" && digest == need[1]
		}
	}
	if err := m.checkMigrations(read); err != nil {
		return err
	}
	m.Next.Bound = slices.SortedFunc(maps.Values(read), func(a, b input) int { return strings.Compare(a.Path, b.Path) })
	for _, o := range m.Owners {
		for _, p := range o.Pieces {
			if m.holds[p.Binding] {
				m.pieces[o.ID] = append(m.pieces[o.ID], p)
			}
		}
	}
	return nil
}

// checkMigrations finds those that changed since a database was read.
func (m *merger) checkMigrations(read map[string]input) (first error) {
	for i, l := range m.Layers {
		if !l.HasMigrations {
			continue
		}
		now := layer.Migrations(m.tree.Snapshot.Files, func(path string) string {
			digest, err := m.digestOf(path, read)
			first = cmp.Or(first, err)
			return digest
		})
		m.states[i].Migrations = layer.ChangedMigrations(fromPairs(l.Migrations), now)
	}
	return first
}

// digestOf returns "" for a file that is not scanned, or can't be read. It adds to
// read those that the scan did not.
func (m *merger) digestOf(path string, read map[string]input) (_ string, err error) {
	at, scanned := m.tree.Snapshot.Find(path)
	if !scanned {
		return "", nil
	}
	if file := &m.tree.Snapshot.Files[at]; file.HasContent() {
		return file.Digest.String(), nil
	} else if file.Class != detect.Unsupported {
		return "", nil
	}
	in, done := read[path]
	if !done {
		in, err = m.tree.look(find(m.Next.Bound, path), m.tree.MaxBytes)
		read[path] = in
	}
	if err != nil || in.Refused != "" {
		return "", err
	}
	return in.Digest.String(), nil
}

func (m *merger) bindNames(context.Context) error {
	if len(m.Names) == 0 {
		return nil
	}
	add := func(symbols []symbol) {
		for _, s := range symbols {
			mention := graphdoc.NamePrefix + s.Name
			if id, known := m.bound[mention]; known && id != s.ID {
				s.ID = ""
			}
			m.bound[mention] = s.ID
		}
	}
	known := make(map[fingerprint.Digest][]symbol, len(m.Next.Names))
	for _, d := range m.Next.Names {
		known[d.Fragment] = d.Symbols
	}
	m.Next.Names = make([]declared, len(m.result.Parts))
	for i, source := range m.result.Parts {
		symbols, ok := known[source.Fragment]
		if !ok {
			nodes, err := m.nodesOf(source.Fragment)
			if err != nil {
				return err
			}
			symbols = m.symbolsAmong(nodes)
		}
		m.Next.Names[i] = declared{source.Fragment, symbols}
		add(symbols)
	}
	for _, pieces := range m.pieces {
		for _, p := range pieces {
			add(p.Symbols)
		}
	}
	return nil
}

func (m *merger) nodesOf(digest fingerprint.Digest) ([]graphdoc.Node, error) {
	data, err := m.blobs.Get(digest)
	if err != nil {
		return nil, err
	}
	return fragment.DecodeNodes(data)
}

// exists reports whether a source, or a fragment that holds, has a node.
func (m *merger) exists(id string) (bool, error) {
	owner := graphdoc.OwnerID(id)
	if m.nodeIDs[owner] == nil {
		var holders []fingerprint.Digest
		if source := m.sources[owner]; source != nil {
			holders = append(holders, source.Fragment)
		}
		for _, p := range m.pieces[owner] {
			holders = append(holders, p.Records)
		}
		ids := map[string]bool{}
		for _, digest := range holders {
			nodes, err := m.nodesOf(digest)
			if err != nil {
				return false, err
			}
			for i := range nodes {
				ids[nodes[i].ID] = true
			}
		}
		m.nodeIDs[owner] = ids
	}
	return m.nodeIDs[owner][id], nil
}

// shape changes whenever the set of an owner's nodes does, and not when they only move.
func (m *merger) shape(owner string) fingerprint.Digest {
	digest, known := m.shapes[owner]
	if !known {
		var parts []byte
		if source := m.sources[owner]; source != nil {
			parts = append(parts, source.Topology[:]...)
		}
		for _, p := range m.pieces[owner] {
			if p.HasNodes {
				parts = append(parts, p.Records[:]...)
			}
		}
		digest = fingerprint.Of(parts)
		m.shapes[owner] = digest
	}
	return digest
}

// partKey covers all that mergePart reads.
func (m *merger) partKey(owner string) fingerprint.Key {
	recipe := fingerprint.For("layered part").Text("owner", owner)
	if source := m.sources[owner]; source != nil {
		recipe.Digest("source", source.Fragment)
	}
	for _, p := range m.pieces[owner] {
		b := m.Bindings[p.Binding]
		recipe.Digest("piece", p.Records).Int("layer", int64(b.Layer)).Bool("settles", b.Settles)
		for _, reached := range p.Reaches {
			if strings.HasPrefix(reached, graphdoc.NamePrefix) {
				recipe.Text("bound", m.bound[reached])
			} else {
				recipe.Digest("target", m.shape(reached))
			}
		}
	}
	return recipe.Key()
}

func (m *merger) mergeParts(ctx context.Context) (err error) {
	known := make(map[fingerprint.Key]memo, len(m.previous.Parts))
	for _, each := range m.previous.Parts {
		known[each.Key] = each
	}
	m.Next.Parts = nil
	memos := map[string]memo{}
	for _, o := range m.Owners {
		pieces := m.pieces[o.ID]
		at := slices.IndexFunc(pieces, func(p piece) bool { return p.HasNodes })
		if len(pieces) == 0 || m.sources[o.ID] == nil && at < 0 {
			for _, p := range pieces {
				m.states[m.Bindings[p.Binding].Layer].DroppedLinks += p.Links
			}
			continue
		}
		if m.sources[o.ID] == nil {
			m.result.Parts = append(m.result.Parts, newPart(o.ID, m.Bindings[pieces[at].Binding].File))
		}
		key := m.partKey(o.ID)
		merged, ok := known[key]
		if !ok {
			if merged, err = m.mergePart(o.ID); err != nil {
				return err
			}
			merged.Key, m.result.Merged = key, append(m.result.Merged, o.ID)
		}
		memos[o.ID], m.Next.Parts = merged, append(m.Next.Parts, merged)
		for _, l := range merged.Losses {
			m.states[l.Layer].DroppedLinks += l.Dropped
			m.states[l.Layer].UnboundLinks += l.Unbound
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	for i := range m.result.Parts {
		part := &m.result.Parts[i]
		if merged, ok := memos[part.ID()]; ok {
			part.Fragment, part.Topology = merged.Fragment, merged.Topology
			part.Calls = settledCalls(part.Calls, merged.Settled)
		}
	}
	slices.SortStableFunc(m.result.Parts, func(a, b model.Source) int { return strings.Compare(a.Path, b.Path) })
	return nil
}

// newPart gives an owner that is no file a path, by which a schema draws its tables
// together as a folder does its files.
func newPart(id, file string) model.Source {
	if !strings.Contains(id, ":") {
		return model.Source{Path: file}
	}
	return model.Source{Path: strings.Replace(id, ".", "/", 1), Owner: id}
}

// mergeHyperedges keeps those that still have three members.
func (m *merger) mergeHyperedges(context.Context) error {
	seen := map[string]bool{}
	for _, h := range m.Hyperedges {
		if !m.holds[h.Binding] || seen[h.ID] {
			continue
		}
		var members []string
		for _, id := range h.Nodes {
			if strings.HasPrefix(id, graphdoc.NamePrefix) {
				id = m.bound[id]
			}
			if exists, err := m.exists(id); err != nil {
				return err
			} else if exists && !slices.Contains(members, id) {
				members = append(members, id)
			}
		}
		if h.Nodes = members; len(members) >= 3 {
			seen[h.ID], m.result.Hyperedges = true, append(m.result.Hyperedges, h.Hyperedge)
		}
	}
	return nil
}

func (m *merger) describeLayers() {
	type file struct {
		layer int
		path  string
	}
	covered := map[file]bool{}
	for i, l := range m.Layers {
		for _, path := range l.Gone {
			_, scanned := m.tree.Snapshot.Find(path)
			covered[file{i, path}] = !scanned
		}
	}
	for i, b := range m.Bindings {
		if m.holds[i] {
			covered[file{b.Layer, b.File}] = true
			m.states[b.Layer].Fragments++
		}
	}
	for _, b := range m.Bindings {
		if !covered[file{b.Layer, b.File}] {
			m.states[b.Layer].Stale = append(m.states[b.Layer].Stale, b.File)
		}
	}
	m.result.States, m.Next.Reports = map[string]graphdoc.LayerState{}, nil
	for i, l := range m.Layers {
		s := m.states[i]
		slices.Sort(s.Stale)
		s.Stale, s.Missing, s.Error, s.Provenance = slices.Compact(s.Stale), l.Missing, l.Error, fromPairs(l.Provenance)
		s.State = layer.StateOf(&s)
		m.result.States[l.Name] = s
		s.Provenance = nil // a map has no one encoding
		m.Next.Reports = append(m.Next.Reports, Report{l.Name, s, l.Exposed})
	}
}
