package analysis

import "math/bits"

// An index maps hashes to small numbers. Its keys are hashes already and its
// size is known, which makes it several times cheaper than a map.
type index struct {
	keys   []uint64
	values []int32 // one more than the value; zero in an empty slot
}

// newIndex returns an index with room for capacity keys.
func newIndex(capacity int) index {
	size := 1 << bits.Len(uint(capacity+capacity/3+1))
	return index{make([]uint64, size), make([]int32, size)}
}

func (x index) slot(key uint64) int {
	mask := len(x.keys) - 1
	at := int(key>>8) & mask
	for x.values[at] != 0 && x.keys[at] != key {
		at = (at + 1) & mask
	}
	return at
}

// add returns the key's value, which is the given one if the key is new.
func (x index) add(key uint64, value int) int {
	at := x.slot(key)
	if x.values[at] == 0 {
		x.keys[at], x.values[at] = key, int32(value+1)
	}
	return int(x.values[at]) - 1
}

// find returns the key's value, or -1.
func (x index) find(key uint64) int { return int(x.values[x.slot(key)]) - 1 }
