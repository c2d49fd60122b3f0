package index

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
	"sort"
)

// The tables: of the ends that can start a link, of the other ends, of the nodes' names, and of the mentioned words.
const (
	sourceEnds = iota
	targetEnds
	nodeNames
	mentionedWords
	tableCount
)

// A column is the hashes that one piece has for one table.
type column struct {
	data  []byte
	width int
	first int // the number, in the piece, of its first end or node
}

func (p *piece) column(which int) column {
	switch which {
	case sourceEnds:
		return column{p.ends[:8*p.sources], 8, 0}
	case targetEnds:
		return column{p.ends[8*p.sources:], 8, p.sources}
	case mentionedWords:
		return column{p.mentions.Words(), 4, 0}
	}
	return column{p.names, 4, 0}
}

func (c column) len() int { return len(c.data) / c.width }

func (c column) hash(i int) uint64 {
	if c.width == 4 {
		return widen(binary.LittleEndian.Uint32(c.data[4*i:]))
	}
	return binary.LittleEndian.Uint64(c.data[8*i:])
}

func widen(hash uint32) uint64 { return uint64(hash)<<32 | uint64(hash) }

// A hashTable finds, by hash, the items in one column of some pieces. It chains items by their
// numbers, so it holds only the few bits of each hash that a number leaves free. Those spare
// most of the visits to pieces that a chain would cost. It is used as it lies in the pack.
type hashTable struct {
	starts words32 // for each piece, the number of its first item, counting from 1
	heads  words32
	next   words32
	mask   uint32 // of the number in an entry of next; the rest is from the item's own hash
}

type words32 []byte

func (w words32) len() int            { return len(w) / 4 }
func (w words32) at(i int) uint32     { return binary.LittleEndian.Uint32(w[4*i:]) }
func (w words32) set(i int, v uint32) { binary.LittleEndian.PutUint32(w[4*i:], v) }

func headCount(size int) int { return 1 << bits.Len(uint(size/4)) }

// tableBytes measures a table whose size is one more than the number of its items.
func tableBytes(pieces, size int) int { return 4 * (pieces + headCount(size) + size) }

func tableIn(data []byte, pieces, size int) hashTable {
	heads := 4 * (pieces + headCount(size))
	return hashTable{data[:4*pieces], data[4*pieces : heads], data[heads : heads+4*size], uint32(1)<<bits.Len(uint(size)) - 1}
}

// tablesIn returns the tables that makeTables made.
func tablesIn(data []byte, pieces int, sizes [tableCount]int) (tables [tableCount]hashTable) {
	for which, size := range sizes {
		tables[which], data = tableIn(data, pieces, size), data[tableBytes(pieces, size):]
	}
	return tables
}

// makeTables reads only the pieces' ends, names and mentioned words.
func makeTables(pieces []piece) (data []byte, sizes [tableCount]int) {
	total := 0
	for which := range sizes {
		sizes[which] = 1
		for i := range pieces {
			sizes[which] += pieces[i].column(which).len()
		}
		total += tableBytes(len(pieces), sizes[which])
	}
	data = make([]byte, total)
	for which, t := range tablesIn(data, len(pieces), sizes) {
		number := 1
		for i := range pieces {
			t.starts.set(i, uint32(number))
			c := pieces[i].column(which)
			for item := range c.len() {
				hash := c.hash(item)
				head := t.headOf(hash)
				t.next.set(number, t.heads.at(head)|uint32(hash>>32)&^t.mask)
				t.heads.set(head, uint32(number))
				number++
			}
		}
	}
	return data, sizes
}

func (t *hashTable) headOf(hash uint64) int { return int(hash & uint64(t.heads.len()-1)) }

// A tableSet covers some of a generation's pieces: those of the base, or those of the delta.
type tableSet struct {
	tables [tableCount]hashTable
	// places has, for each piece that the tables cover, its number in this generation, counting
	// from 1. It is zero for one that has been replaced since.
	places []int32
}

// each visits the ends or nodes in one table that have a hash, until visit returns false.
func (x *Index) each(which int, hash uint64, visit func(piece, item int) bool) {
	for i := range x.sets {
		set := &x.sets[i]
		if len(set.places) == 0 {
			continue
		}
		t := &set.tables[which]
		for next := t.heads.at(t.headOf(hash)); next&t.mask != 0; {
			number := next & t.mask
			if next = t.next.at(int(number)); (next^uint32(hash>>32))&^t.mask != 0 {
				continue
			}
			slot := sort.Search(t.starts.len(), func(i int) bool { return t.starts.at(i) > number }) - 1
			at := int(set.places[slot]) - 1
			if at < 0 {
				continue
			}
			c, item := x.piece(at).column(which), int(number-t.starts.at(slot))
			if c.hash(item) == hash && !visit(at, c.first+item) {
				return
			}
		}
	}
}

func (x *Index) find(hash uint64) (n Node, found bool) {
	x.each(sourceEnds, hash, func(piece, end int) bool {
		p := x.piece(piece)
		n, found = p.first+Node(end), end < p.nodes
		return !found
	})
	return n, found
}

// An occurrence is an end of a piece that names a node.
type occurrence struct {
	piece, end int32
	node       Node
}

// occurrences returns the ends that name any of the nodes, in order and once each.
func (x *Index) occurrences(nodes []Node, tables ...int) (found []occurrence) {
	for _, n := range nodes {
		p, i := x.locate(n)
		for _, which := range tables {
			x.each(which, p.end(i), func(piece, end int) bool {
				found = append(found, occurrence{int32(piece), int32(end), n})
				return true
			})
		}
	}
	slices.SortFunc(found, func(a, b occurrence) int { return cmp.Or(cmp.Compare(a.piece, b.piece), cmp.Compare(a.end, b.end)) })
	return slices.Compact(found)
}
