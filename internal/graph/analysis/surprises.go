package analysis

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/compass-graph/compass/internal/base/wire"
)

const (
	maxSurprises = 5
	// maxAlong is the most links that two areas can have for one of them to stand out.
	maxAlong = 3
	// againstRatio is how far the links back must outnumber them to make a flow.
	againstRatio = 8
)

// An area is a package, where the language has them. Elsewhere it is the files
// of one community or, under NoCluster, of one folder.
type area struct {
	label    string
	folder   int32 // where its main file is
	keyFiles []int // those of a community
	nodes    int
	users    int // the other areas that use it
}

func (a *area) isCentral(file int) bool {
	return a.keyFiles == nil || slices.Contains(a.keyFiles, file)
}

// A crossing sums the uses from one area to another.
type crossing struct {
	from, to       int32
	along, against int
	// central counts the uses between the areas' central files, and centralBack those back.
	central, centralBack int
	source, target       int  // the first pair of files
	doubted              bool // it has links that are neither uses nor imports
	score                int
}

// findSurprises looks for two things in hand-written code: a rare link that runs
// against a heavy flow, and a lone link between distant areas.
func (r *run) findSurprises() error {
	areas, areaOf := r.areas()
	var candidates []crossing
	for _, c := range r.crossings(areas, areaOf) {
		if c.score = r.surprise(c, areas); c.score > 0 {
			candidates = append(candidates, c)
		}
	}
	slices.SortFunc(candidates, func(a, b crossing) int { return cmp.Or(b.score-a.score, a.source-b.source, a.target-b.target) })
	isSource, isTarget := map[int32]bool{}, map[int32]bool{}
	for _, c := range candidates {
		if len(r.result.Surprises) == maxSurprises {
			break
		}
		if isSource[c.from] || isTarget[c.to] {
			continue
		}
		isSource[c.from], isTarget[c.to] = true, true
		s, err := r.firstUse(c.source, c.target)
		if err != nil {
			return err
		}
		s.From, s.To, s.Along, s.Against = areas[c.from].label, areas[c.to].label, c.along, c.against
		r.result.Surprises = append(r.result.Surprises, s)
	}
	return nil
}

func (r *run) areas() (areas []area, of []int32) {
	for i, folder := range r.tree.folders {
		areas = append(areas, area{label: folder.path, folder: int32(i)})
	}
	numbers := make(map[uint32]int32, len(r.result.Communities))
	for _, c := range r.result.Communities {
		if len(c.KeyFiles) > 0 {
			numbers[c.ID] = int32(len(areas))
			areas = append(areas, area{label: c.Label, folder: r.tree.of[c.KeyFiles[0]], keyFiles: c.KeyFiles})
		}
	}
	of = slices.Clone(r.tree.of)
	for file := range r.entries {
		if !r.Options.NoCluster && !r.isPackage(of[file]) {
			of[file] = numbers[r.result.Files[file].Membership.Main]
		}
		if r.entries[file].core() {
			areas[of[file]].nodes += r.entries[file].nodes
		}
	}
	return areas, of
}

func (r *run) crossings(areas []area, areaOf []int32) (list []crossing) {
	at := map[[2]int32]int{}
	for file := range r.entries {
		if !r.entries[file].core() {
			continue
		}
		for _, e := range r.entries[file].edges {
			if e.file < 0 || areaOf[e.file] == areaOf[file] || !r.entries[e.file].core() {
				continue
			}
			pair := [2]int32{areaOf[file], areaOf[e.file]}
			i, ok := at[pair]
			if !ok {
				i, at[pair] = len(list), len(list)
				list = append(list, crossing{from: pair[0], to: pair[1]})
			}
			if list[i].along == 0 && e.uses > 0 {
				list[i].source, list[i].target = file, int(e.file)
				areas[pair[1]].users++
			}
			list[i].doubted = list[i].doubted || int(e.links-e.uses) > bits.OnesCount8(e.imports)
			list[i].along += int(e.uses)
			if areas[pair[0]].isCentral(file) && areas[pair[1]].isCentral(int(e.file)) {
				list[i].central += int(e.uses)
			}
		}
	}
	for i := range list {
		if back, ok := at[[2]int32{list[i].to, list[i].from}]; ok {
			list[i].against, list[i].centralBack = list[back].along, list[back].central
		}
	}
	return list
}

// surprise scores a crossing; zero means that it is ordinary.
func (r *run) surprise(c crossing, areas []area) int {
	from, to := areas[c.from], areas[c.to]
	if c.along == 0 || c.along > maxAlong || min(from.nodes, to.nodes) < minPartNodes {
		return 0
	}
	// An outlying file may have been clustered by chance.
	if r.tree.of[c.source] != from.folder || r.tree.of[c.target] != to.folder {
		return 0
	}
	distance := r.tree.distance(from.folder, to.folder)
	score := 2*min(distance, 4) + bits.Len(uint(from.nodes)) + 2*bits.Len(uint(to.nodes)) - 2*bits.Len(uint(to.users))
	switch {
	case c.central == c.along && c.centralBack >= againstRatio*c.along:
		return 100 + score + 3*bits.Len(uint(c.against/c.along))
	case c.along == 1 && c.against == 0 && !c.doubted && distance > 0 && to.users <= 8:
		return 100 + score
	}
	return 0
}

// firstUse describes a use from one file to another, a call if there is one.
func (r *run) firstUse(source, target int) (Surprise, error) {
	from, err := r.topology(&r.entries[source])
	if err != nil {
		return Surprise{}, err
	}
	to, err := r.topology(&r.entries[target])
	if err != nil {
		return Surprise{}, err
	}
	var best link
	for _, l := range from.links {
		far := l.target() - len(from.nodes)
		if far >= 0 && from.foreign[far].owner == r.entries[target].hash && l.role().isUse() && l.role() > best.role() {
			best = l
		}
	}
	if !best.role().isUse() {
		return Surprise{}, wire.ErrMalformed
	}
	user := best.source()
	if user >= len(from.nodes) {
		user = from.self
	}
	used, _ := slices.BinarySearch(to.nodes, from.foreign[best.target()-len(from.nodes)].hash)
	return Surprise{
		Source: from.name(user).symbol(r.Files[source].ID()), SourceFile: source,
		Target: to.name(used).symbol(r.Files[target].ID()), TargetFile: target,
		Relation: best.role().relation(),
	}, nil
}
