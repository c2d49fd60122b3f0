package analysis

import (
	"math/bits"
	"slices"
)

// maxGroupNodes bounds what an edit must refine again. A larger group is first
// divided as files, which takes no topology.
const maxGroupNodes = 8192

// linkWeight is the weight of a plain link in the file network; it leaves room for fractions.
const linkWeight = 8

// groupFiles clusters the files. A group lists them in hash order.
func (r *run) groupFiles() (groups [][]int) {
	n := r.fileNetwork()
	nodes := make([]int32, n.size())
	for i := range nodes {
		nodes[i] = int32(i)
	}
	r.divide(n, nodes, &groups)
	return groups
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
	edges, outsiders := 0, make([]int, len(r.entries))
	for i := range r.entries {
		edges += len(r.entries[i].edges)
		for _, e := range r.entries[i].edges {
			if e.file >= 0 && r.tree.of[e.file] != r.tree.of[i] {
				outsiders[e.file]++
			}
		}
	}
	ties := make([]tie, 0, edges+2*len(r.entries))
	outward := make([]int32, len(r.entries))
	for i := range r.entries {
		entry := &r.entries[i]
		ties = append(ties, tie{rank[i], rank[i], int32(entry.inner * linkWeight)})
		for _, e := range entry.edges {
			if e.file < 0 {
				continue
			}
			weight := e.weight * linkWeight
			if r.tree.of[e.file] != r.tree.of[i] {
				weight = discount(weight, outsiders[e.file], entry.test)
			}
			outward[i] += weight
			ties = append(ties, tie{rank[i], rank[e.file], weight})
		}
	}
	folderNodes := r.folderRanks()
	for i, folder := range r.tree.of {
		weight := 1 + outward[i]/16
		if r.sharedByHash.find(r.tree.folders[folder].packageHash) >= 0 {
			weight = linkWeight + outward[i]
		}
		ties = append(ties, tie{rank[i], int32(len(rank)) + folderNodes[folder], weight})
	}
	return newNetwork(len(rank)+len(folderNodes), ties)
}

// discount weakens links into a file that much of the project uses: that two
// files both print or assert says little about what they are. It changes in
// steps, so that one more user rarely changes anything.
func discount(weight int32, users int, fromTest bool) int32 {
	divisor := int32(max(1, bits.Len(uint(users))-3))
	if fromTest {
		divisor *= divisor
	}
	return max(1, weight/divisor)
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
