package index

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"
)

// An endTable finds, by hash, the ends that lie in one range of each piece. It is
// made in one pass over that column, and chains ends by their numbers, so it
// holds only the few bits of each hash that a number leaves free. Those spare most
// of the visits to pieces that a chain would cost.
type endTable struct {
	starts []int32 // for each piece, the number of its first end here, counting from 1
	heads  []uint32
	next   []uint32
	mask   uint32 // of the number in an entry of next; the rest is from the end's own hash
}

// A mention is an end of a piece that names a node.
type mention struct {
	piece, end int32
	node       Node
}

// The tables: of the ends that can start a link, and of the others.
const (
	sourceEnds = iota
	targetEnds
)

func (p *piece) endRange(table int) (first, end int) {
	if table == sourceEnds {
		return 0, p.sources
	}
	return p.sources, p.endCount()
}

// startTables lets the tables, which nearly every query needs, be made while it scans for its names.
func (x *Index) startTables() {
	for which := range x.tables {
		x.making.Go(func() { x.tables[which] = newEndTable(x.pieces, which) })
	}
}

func newEndTable(pieces []piece, which int) *endTable {
	t, total := &endTable{starts: make([]int32, len(pieces))}, 1
	for i := range pieces {
		first, end := pieces[i].endRange(which)
		t.starts[i], total = int32(total), total+end-first
	}
	heads, next := make([]uint32, 1<<bits.Len(uint(total/4))), make([]uint32, total)
	mask := uint32(1)<<bits.Len(uint(total)) - 1
	for i := range pieces {
		first, end := pieces[i].endRange(which)
		number := uint32(t.starts[i])
		for column := pieces[i].ends[8*first : 8*end]; len(column) >= 8; column = column[8:] {
			hash := binary.LittleEndian.Uint64(column)
			head := &heads[hash&uint64(len(heads)-1)]
			next[number], *head = *head|uint32(hash>>32)&^mask, number
			number++
		}
	}
	t.heads, t.next, t.mask = heads, next, mask
	return t
}

// eachEnd visits the ends in one table that have a hash, until visit returns false.
func (x *Index) eachEnd(which int, hash uint64, visit func(piece, end int) bool) {
	x.making.Wait()
	t := x.tables[which]
	for number := t.heads[hash&uint64(len(t.heads)-1)]; number != 0; number = t.next[number] & t.mask {
		if (t.next[number]^uint32(hash>>32))&^t.mask != 0 {
			continue
		}
		after, _ := slices.BinarySearch(t.starts, int32(number)+1)
		p := &x.pieces[after-1]
		first, _ := p.endRange(which)
		if end := first + int(number) - int(t.starts[after-1]); p.end(end) == hash && !visit(after-1, end) {
			return
		}
	}
}

func (x *Index) find(hash uint64) (n Node, found bool) {
	x.eachEnd(sourceEnds, hash, func(piece, end int) bool {
		p := &x.pieces[piece]
		n, found = p.first+Node(end), end < p.nodes
		return !found
	})
	return n, found
}

// mentions returns the ends that name any of the nodes, in order and once each.
func (x *Index) mentions(nodes []Node, tables ...int) (found []mention) {
	for _, n := range nodes {
		p, i := x.locate(n)
		for _, which := range tables {
			x.eachEnd(which, p.end(i), func(piece, end int) bool {
				found = append(found, mention{int32(piece), int32(end), n})
				return true
			})
		}
	}
	slices.SortFunc(found, func(a, b mention) int { return cmp.Or(cmp.Compare(a.piece, b.piece), cmp.Compare(a.end, b.end)) })
	return slices.Compact(found)
}
