package analysis

import (
	"cmp"
	"slices"
)

const (
	maxHubs     = 10
	minHubScore = 4
	// maxHubsPerFile keeps one utility module from filling the list.
	maxHubsPerFile = 2
)

// A degree counts a symbol's certain uses, the other files that make them, and its members.
type degree struct{ in, out, files, members int }

// score ranks hubs. To be used, and widely, counts for more than to be big.
func (d degree) score() int { return 2*(d.in+d.files) + d.out + d.members }

func (h Hub) score() int { return degree{h.In, h.Out, h.Files, h.Members}.score() }

// degrees returns each node's, given the file's usage in hash order. The file's own
// node has none, nor has plain data: a much-read flag explains nothing.
func (t *topology) degrees(usages []usage) []degree {
	degrees := make([]degree, len(t.nodes))
	for _, u := range usages {
		if node, found := slices.BinarySearch(t.nodes, u.hash); found {
			degrees[node] = degree{in: int(u.uses), files: int(u.files), members: int(u.members)}
		}
	}
	for _, l := range t.links {
		if l.role() == roleContains && l.source() < len(degrees) {
			degrees[l.source()].members++
		}
		if !l.role().isUse() || l.source() == l.target() {
			continue
		}
		if l.source() < len(degrees) {
			degrees[l.source()].out++
		}
		if l.target() < len(degrees) {
			degrees[l.target()].in++
		}
	}
	degrees[t.self] = degree{}
	for node, n := range t.eachName() {
		if n.isData() && degrees[node].out < 2 {
			degrees[node] = degree{}
		}
	}
	return degrees
}

// findHubs reads only the files whose best symbols are the best of all.
func (r *run) findHubs() error {
	var files []int
	for file := range r.entries {
		if e := &r.entries[file]; e.core() && e.hubScore >= minHubScore {
			files = append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b int) int { return cmp.Or(r.entries[b].hubScore-r.entries[a].hubScore, a-b) })
	files = first(files, maxHubs)
	var hubs []Hub
	for _, file := range files {
		best, err := r.hubsOf(file, max(maxHubsPerFile, maxHubs/len(files)))
		if err != nil {
			return err
		}
		hubs = append(hubs, best...)
	}
	slices.SortStableFunc(hubs, func(a, b Hub) int { return b.score() - a.score() })
	r.result.Hubs = first(hubs, maxHubs)
	return nil
}

func (r *run) hubsOf(file, count int) (hubs []Hub, err error) {
	t, err := r.topology(&r.entries[file])
	if err != nil {
		return nil, err
	}
	usages, err := decodeUsages(r.entries[file].usage)
	if err != nil {
		return nil, err
	}
	degrees := t.degrees(usages)
	for range count {
		best := 0
		for node, d := range degrees {
			if d.score() > degrees[best].score() {
				best = node
			}
		}
		d := degrees[best]
		if d.score() < minHubScore {
			break
		}
		hubs = append(hubs, Hub{t.name(best).symbol(r.Files[file].ID()), file, d.in, d.out, d.members, d.files})
		degrees[best] = degree{}
	}
	return hubs, nil
}
