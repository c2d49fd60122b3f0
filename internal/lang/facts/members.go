package facts

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cespare/xxhash/v2"
)

// Hash returns a hash of text that is the same in every process.
func Hash(text string) uint64 { return xxhash.Sum64String(text) }

// Mix combines two hashes, in order.
func Mix(a, b uint64) uint64 {
	h := (bits.RotateLeft64(a, 23)+0x632be59bd9b4e019)*0x9e3779b97f4a7c15 ^ b
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	h = (h ^ h>>32) * 0xd6e8feb86659fd93
	return h ^ h>>32
}

// A memberIndex finds declarations by parent and name.
type memberIndex struct {
	keys []uint64 // see keyer
	// byName holds the children of each declaration, ordered by name hash and then
	// as written; those of d are at start[d]:start[d+1], in inOrder too.
	byName, inOrder []DeclID
	hashes          []uint64 // parallel to byName
	start           []int32
}

func (f *File) members() *memberIndex {
	f.indexOnce.Do(func() {
		f.index = newMemberIndex(f.Decls)
		assignKeys(f)
	})
	return &f.index
}

func newMemberIndex(decls []Decl) memberIndex {
	x := memberIndex{
		keys:    make([]uint64, len(decls)),
		inOrder: make([]DeclID, len(decls)-1),
		hashes:  make([]uint64, len(decls)-1),
		start:   make([]int32, len(decls)+1),
	}
	names := make([]uint64, len(decls))
	for i := 1; i < len(decls); i++ {
		x.start[decls[i].Parent+1]++
		names[i] = Hash(decls[i].LookupName())
	}
	for i := range decls {
		x.start[i+1] += x.start[i]
	}
	next := slices.Clone(x.start)
	for i := 1; i < len(decls); i++ {
		x.inOrder[next[decls[i].Parent]] = DeclID(i)
		next[decls[i].Parent]++
	}
	x.byName = slices.Clone(x.inOrder)
	for parent := range decls {
		children := x.byName[x.start[parent]:x.start[parent+1]]
		slices.SortFunc(children, func(a, b DeclID) int { return cmp.Or(cmp.Compare(names[a], names[b]), int(a-b)) })
		rank := uint64(0)
		for i, child := range children {
			if rank++; i > 0 && names[child] != names[children[i-1]] {
				rank = 1
			}
			x.hashes[int(x.start[parent])+i] = names[child]
			x.keys[child] = Mix(names[child], rank)
		}
	}
	return x
}

// Key identifies a declaration within its file, whatever else is added or moved.
func (f *File) Key(id DeclID) uint64 { return f.members().keys[id] }

// Children returns the declarations directly inside parent, as written.
func (f *File) Children(parent DeclID) []DeclID {
	return f.members().children(parent)
}

func (x *memberIndex) children(parent DeclID) []DeclID {
	return x.inOrder[x.start[parent]:x.start[parent+1]]
}

// Named returns the children of parent whose LookupName has the given Hash, as written.
func (f *File) Named(parent DeclID, name uint64) []DeclID {
	x := f.members()
	hashes := x.hashes[x.start[parent]:x.start[parent+1]]
	first, _ := slices.BinarySearch(hashes, name)
	end := first
	for end < len(hashes) && hashes[end] == name {
		end++
	}
	return x.byName[x.start[parent]:][first:end]
}
