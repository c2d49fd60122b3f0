package analysis

import (
	"cmp"
	"slices"

	"github.com/compass-graph/compass/internal/base/wire"
)

// A refinement divides the symbols of a group of files into parts.
type refinement struct {
	parts int
	files []dividedFile // in the group's order
}

type dividedFile struct {
	main   int32   // the part of the file's own node
	each   []int32 // the part of each node; nil if all are in main
	shares []partShare
}

type partShare struct {
	part int32
	share
}

// isLarge reports whether a group is worth refining. The bound moves in powers
// of two, so that growth elsewhere rarely changes the answer.
func (r *run) isLarge(group []int) bool {
	size := 0
	for _, file := range group {
		size += r.entries[file].nodes
	}
	return size > min(max(64, 1<<scaleOf(int64(r.result.Nodes))/32), maxGroupNodes/2)
}

// refine judges a group's symbols against the whole graph's weight, as its files
// were: the group's own weight would break every large group into crumbs.
func (r *run) refine(group []int) (*refinement, error) {
	scale := scaleOf(2 * int64(r.result.Links))
	recipe := r.Options.recipe("refine").Int("scale", int64(scale))
	for _, file := range group {
		recipe.Digest("topology", r.entries[file].topology)
	}
	data, err := r.memo(recipe.Key(), func() ([]byte, error) {
		g, err := r.loadGroup(group)
		if err != nil {
			return nil, err
		}
		return g.refine(scale, r.Options).encode(), nil
	})
	if err != nil {
		return nil, err
	}
	return decodeRefinement(data, len(group))
}

// A symbolGroup numbers the nodes of some files, in hash order.
type symbolGroup struct {
	files   []*topology
	numbers [][]int32 // for each file, each end's number, or -1 if it is outside
	size    int
}

func (r *run) loadGroup(group []int) (*symbolGroup, error) {
	g := &symbolGroup{}
	var hashes []uint64
	for _, file := range group {
		t, err := r.topology(&r.entries[file])
		if err != nil {
			return nil, err
		}
		g.files = append(g.files, t)
		hashes = append(hashes, t.nodes...)
	}
	slices.Sort(hashes)
	g.size = len(hashes)
	byHash := newIndex(g.size)
	for number, hash := range hashes {
		byHash.add(hash, number)
	}
	for _, t := range g.files {
		numbers := make([]int32, 0, t.ends())
		for _, hash := range t.nodes {
			numbers = append(numbers, int32(byHash.find(hash)))
		}
		for _, far := range t.foreign {
			numbers = append(numbers, int32(byHash.find(far.hash)))
		}
		g.numbers = append(g.numbers, numbers)
	}
	return g, nil
}

func (g *symbolGroup) refine(scale int, o Options) *refinement {
	count := 0
	for _, t := range g.files {
		count += len(t.links)
	}
	ties, scores := make([]tie, 0, count), make([]int, g.size)
	for i, t := range g.files {
		for _, l := range t.links {
			if a, b := g.numbers[i][l.source()], g.numbers[i][l.target()]; a >= 0 && b >= 0 {
				ties = append(ties, tie{a, b, 1})
				if (l.role().isUse() || l.role() == roleContains && l.source() != t.self) && !t.test {
					scores[a]++
					if l.role().isUse() {
						scores[b] += 2
					}
				}
			}
		}
	}
	part := newNetwork(g.size, ties).partition(scale, o)
	g.absorbCrumbs(part)
	result := &refinement{parts: renumber(part)}
	for i := range g.files {
		result.files = append(result.files, g.divideFile(i, part, scores))
	}
	return result
}

// minPartNodes is the size below which a part is not worth a name.
const minPartNodes = 12

// absorbCrumbs moves the nodes of tiny parts to the part that has most of their
// file, or else to the group's largest.
func (g *symbolGroup) absorbCrumbs(part []int32) {
	sizes, votes := newTally(g.size), newTally(g.size)
	for _, p := range part {
		sizes.add(p, 1)
	}
	largest := sizes.winner()
	for i, t := range g.files {
		nodes := g.numbers[i][:len(t.nodes)]
		for _, node := range nodes {
			if sizes.sums[part[node]] >= minPartNodes {
				votes.add(part[node], 1)
			}
		}
		home := votes.winner()
		if home < 0 {
			home = largest
		}
		votes.reset()
		for _, node := range nodes {
			if sizes.sums[part[node]] < minPartNodes {
				part[node] = home
			}
		}
	}
}

func (g *symbolGroup) divideFile(file int, part []int32, scores []int) dividedFile {
	t, numbers := g.files[file], g.numbers[file]
	d := dividedFile{main: part[numbers[t.self]], each: make([]int32, len(t.nodes))}
	shareOf := make([]int, len(t.nodes))
	for node, n := range t.eachName() {
		d.each[node] = part[numbers[node]]
		at := slices.IndexFunc(d.shares, func(s partShare) bool { return s.part == d.each[node] })
		if at < 0 {
			at, d.shares = len(d.shares), append(d.shares, partShare{part: d.each[node]})
		}
		shareOf[node] = at
		s := &d.shares[at]
		s.addNode(t.nodes[node])
		score := scores[numbers[node]]
		if n.isData() {
			score = min(score, 1)
		}
		if score > s.hubScore && node != t.self {
			s.hub, s.hubScore = n, score
		}
	}
	edgeAt := newIndex(len(t.links))
	for _, l := range t.links {
		if l.role() == roleContains {
			continue
		}
		from := shareOf[t.self]
		if l.source() < len(t.nodes) {
			from = shareOf[l.source()]
		}
		s := &d.shares[from]
		e := edge{owner: t.nodes[t.self]}
		if far := l.target() - len(t.nodes); far >= 0 {
			e.owner = t.foreign[far].owner
		}
		if number := numbers[l.target()]; number >= 0 {
			if e.part = part[number] + 1; part[number] == s.part {
				s.inner++
				continue
			}
		}
		at := edgeAt.add(e.owner+uint64(from)<<36+uint64(e.part)<<8, len(s.edges))
		if at == len(s.edges) {
			s.edges = append(s.edges, e)
		}
		s.edges[at].add(l.role())
	}
	if len(d.shares) == 1 {
		d.each = nil
	}
	slices.SortFunc(d.shares, func(a, b partShare) int { return cmp.Compare(a.part, b.part) })
	return d
}

func (f *refinement) encode() []byte {
	var w wire.Writer
	w.Int(f.parts)
	for _, d := range f.files {
		w.Int(int(d.main))
		w.Int(len(d.each))
		for _, part := range d.each {
			w.Int(int(part))
		}
		w.Int(len(d.shares))
		for _, s := range d.shares {
			w.Int(int(s.part))
			s.encode(&w)
		}
	}
	return w.Data
}

func decodeRefinement(data []byte, files int) (*refinement, error) {
	r := wire.NewReader(data)
	f := &refinement{parts: r.Count(), files: make([]dividedFile, files)}
	for i := range f.files {
		d := &f.files[i]
		d.main = int32(r.Below(f.parts))
		for range r.Count() {
			d.each = append(d.each, int32(r.Below(f.parts)))
		}
		for range r.Count() {
			s := partShare{int32(r.Below(f.parts)), decodeShare(r)}
			if slices.ContainsFunc(s.edges, func(e edge) bool { return int(e.part) > f.parts }) {
				r.Fail()
			}
			d.shares = append(d.shares, s)
		}
	}
	return f, r.Err()
}
