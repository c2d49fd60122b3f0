package analysis

import (
	"math"
	"math/bits"
	"slices"
)

// maxGroupNodes bounds what an edit must refine again. A larger group is first
// divided as files, which takes no topology.
const maxGroupNodes = 8192

// The weights of links in the file network. An import, an implicit implements
// or one of several candidates says less than a certain use.
const (
	useWeight   = 32
	otherWeight = 8
)

// A file with fewer nodes than this is not worth a community of its own, at the usual resolution.
const minLoneNodes = 32

// groupFiles clusters the files, and lists each group in hash order. The small
// files that join nothing, such as plug-ins, are gathered by folder as strays.
func (r *run) groupFiles() (groups, strays [][]int) {
	n := r.fileNetwork()
	nodes := make([]int32, n.size())
	for i := range nodes {
		nodes[i] = int32(i)
	}
	r.divide(n, nodes, &groups)

	limit := min(minLoneNodes, r.result.Nodes/16) * unit / int(max(unit, r.Options.resolution()))
	isStray := make([]bool, len(r.entries))
	groups = slices.DeleteFunc(groups, func(group []int) bool {
		isStray[group[0]] = len(group) == 1 && r.entries[group[0]].nodes < limit
		return isStray[group[0]]
	})
	byFolder := make([][]int, len(r.tree.folders))
	for _, file := range r.order {
		if folder := r.tree.of[file.index]; isStray[file.index] {
			byFolder[folder] = append(byFolder[folder], file.index)
		}
	}
	return groups, slices.DeleteFunc(byFolder, func(group []int) bool { return group == nil })
}

// divide appends the groups of a network, whose nodes have the given numbers in the whole.
func (r *run) divide(n *network, numbers []int32, groups *[][]int) {
	communities := membersOf(n.partition(scaleOf(n.weight()), r.Options))
	for _, members := range communities {
		var files []int
		size := 0
		inWhole := make([]int32, len(members))
		for i, member := range members {
			inWhole[i] = numbers[member]
			if rank := int(inWhole[i]); rank < len(r.order) {
				files = append(files, r.order[rank].index)
				size += r.entries[r.order[rank].index].nodes
			}
		}
		if size > maxGroupNodes && len(files) > 1 && len(communities) > 1 {
			r.divide(n.induced(members), inWhole, groups)
		} else if len(files) > 0 {
			*groups = append(*groups, files)
		}
	}
}

// fileNetwork has a node for each file, in hash order, and then one for each
// folder. A folder draws its files together, which gives a home to those with no
// links, and it draws harder where the language makes it a package.
func (r *run) fileNetwork() *network {
	rank := make([]int32, len(r.entries))
	for i, file := range r.order {
		rank[file.index] = int32(i)
	}
	folderRank := r.folderRanks()
	isPackage := make([]bool, len(folderRank))
	for folder := range isPackage {
		isPackage[folder] = r.isPackage(int32(folder))
	}
	// Within a package, files use each other without asking, so that is no sign of a utility.
	foreign := func(a, b int) bool { return !isPackage[r.tree.of[a]] || r.tree.of[a] != r.tree.of[b] }
	edges, users := 0, make([]int, len(r.entries))
	for file := range r.entries {
		edges += len(r.entries[file].edges)
		for _, e := range r.entries[file].edges {
			if e.file >= 0 && foreign(file, int(e.file)) {
				users[e.file]++
			}
		}
	}
	ties := make([]tie, 0, edges+2*len(r.entries))
	across := make([]int64, len(r.entries))
	for file := range r.entries {
		entry := &r.entries[file]
		inner := entry.inner
		if entry.core() { // containment; generated tables would swamp the total
			inner += entry.nodes
		}
		ties = append(ties, newTie(rank[file], rank[file], int64(inner)*useWeight))
		for _, e := range entry.edges {
			if e.file < 0 {
				continue
			}
			weight := int64(e.uses)*useWeight + int64(e.weight-e.uses)*otherWeight
			if foreign(file, int(e.file)) {
				weight = discount(weight, users[e.file])
				across[e.file] += weight
				across[file] += weight
			}
			ties = append(ties, newTie(rank[file], rank[e.file], weight))
		}
	}
	for file, folder := range r.tree.of {
		weight := across[file] / 16
		if isPackage[folder] {
			weight = 2*across[file] + int64(r.entries[file].inner)*otherWeight + useWeight
		}
		ties = append(ties, newTie(rank[file], int32(len(rank))+folderRank[folder], weight))
	}
	return newNetwork(len(rank)+len(folderRank), ties)
}

func newTie(a, b int32, weight int64) tie {
	return tie{a, b, int32(min(max(1, weight), math.MaxInt32))}
}

// discount weakens links into a file that much of the project uses: that two
// files both print or assert says little about what they are. It halves each time
// the users double past 8, so that one more user rarely changes anything.
func discount(weight int64, users int) int64 { return weight >> max(0, bits.Len(uint(users))-3) }

func (r *run) isPackage(folder int32) bool {
	return r.sharedByHash.find(r.tree.folders[folder].packageHash) >= 0
}

// folderRanks gives each folder its place in hash order.
func (r *run) folderRanks() []int32 {
	hashes := make([]uint64, len(r.tree.folders))
	for i, f := range r.tree.folders {
		hashes[i] = f.packageHash
	}
	slices.Sort(hashes)
	ranks := make([]int32, len(hashes))
	for i, f := range r.tree.folders {
		rank, _ := slices.BinarySearch(hashes, f.packageHash)
		ranks[i] = int32(rank)
	}
	return ranks
}
