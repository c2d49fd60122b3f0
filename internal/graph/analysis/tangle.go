package analysis

import (
	"container/heap"
	"slices"
)

// A tangle is one strongly connected component, with its units numbered from zero.
type tangle struct {
	units   []int
	arcs    []dependency
	out, in [][]int // each unit's arcs
	removed []bool  // for each arc
	steps   int     // arcs that searches have followed
}

// newTangle takes imports that are sorted by source.
func newTangle(imports []dependency) *tangle {
	t := &tangle{removed: make([]bool, len(imports))}
	for _, d := range imports {
		t.units = append(t.units, d.from)
	}
	t.units = slices.Compact(t.units)
	t.out, t.in = make([][]int, len(t.units)), make([][]int, len(t.units))
	for i, d := range imports {
		d.from, _ = slices.BinarySearch(t.units, d.from)
		d.to, _ = slices.BinarySearch(t.units, d.to)
		t.arcs = append(t.arcs, d)
		t.out[d.from], t.in[d.to] = append(t.out[d.from], i), append(t.in[d.to], i)
	}
	return t
}

// maxSearchSteps bounds the effort to spare imports, at a few milliseconds. Past
// it the list still breaks the cycle, but may be longer than it need be.
const maxSearchSteps = 1 << 20

// breaks returns arcs whose removal leaves no cycle. The fewest is NP-hard, so
// this takes those that run backwards in a greedy order, then spares each one
// that closes no loop by itself.
func (t *tangle) breaks(kind CycleKind) (arcs []int) {
	place := t.greedyOrder(kind)
	for i, a := range t.arcs {
		t.removed[i] = place[a.from] > place[a.to]
	}
	for i, a := range t.arcs {
		if t.removed[i] && t.steps < maxSearchSteps && t.path(a.to, a.from) == nil {
			t.removed[i] = false
		} else if t.removed[i] {
			arcs = append(arcs, i)
		}
	}
	clear(t.removed)
	return arcs
}

// greedyOrder is the heuristic of Eades, Lin and Smyth: sinks go last, and
// sources, or failing that the unit that most outweighs its importers, first.
// Eager imports weigh more, so that the lazy ones are the ones to go.
func (t *tangle) greedyOrder(kind CycleKind) (place []int) {
	weight := func(arc int) int { return 1 + 4*int(kind-t.arcs[arc].kind) }
	out, in := make([]int, len(t.units)), make([]int, len(t.units))
	for i, a := range t.arcs {
		out[a.from] += weight(i)
		in[a.to] += weight(i)
	}
	rank := func(unit int) ranked {
		if out[unit] == 0 || in[unit] == 0 {
			return ranked{1 << 30, unit}
		}
		return ranked{out[unit] - in[unit], unit}
	}
	var queue rankedHeap
	for unit := range t.units {
		heap.Push(&queue, rank(unit))
	}
	place = slices.Repeat([]int{-1}, len(t.units))
	for front, back := 0, len(place)-1; front <= back; {
		next := heap.Pop(&queue).(ranked)
		unit := next.unit
		if place[unit] >= 0 || next != rank(unit) {
			continue
		}
		if out[unit] == 0 {
			place[unit], back = back, back-1
		} else {
			place[unit], front = front, front+1
		}
		for _, i := range t.out[unit] {
			in[t.arcs[i].to] -= weight(i)
			heap.Push(&queue, rank(t.arcs[i].to))
		}
		for _, i := range t.in[unit] {
			out[t.arcs[i].from] -= weight(i)
			heap.Push(&queue, rank(t.arcs[i].from))
		}
	}
	return place
}

// path returns the units of a shortest path, last first, or nil.
func (t *tangle) path(from, to int) (units []int) {
	came := make([]int, len(t.units)) // one more than the unit before
	came[from] = from + 1
	t.steps += len(t.units) / 16
	for queue := []int{from}; len(queue) > 0 && came[to] == 0; queue = queue[1:] {
		t.steps += len(t.out[queue[0]])
		for _, i := range t.out[queue[0]] {
			if next := t.arcs[i].to; !t.removed[i] && came[next] == 0 {
				came[next], queue = queue[0]+1, append(queue, next)
			}
		}
	}
	if came[to] == 0 {
		return nil
	}
	for ; to != from; to = came[to] - 1 {
		units = append(units, t.units[to])
	}
	return append(units, t.units[from])
}

// loopThrough returns the shortest loop that starts with an arc.
func (t *tangle) loopThrough(arc int) []int {
	loop := t.path(t.arcs[arc].to, t.arcs[arc].from)
	slices.Reverse(loop[1:])
	return loop
}

type ranked struct{ score, unit int }

type rankedHeap []ranked

func (h rankedHeap) Len() int      { return len(h) }
func (h rankedHeap) Swap(i, j int) { h[i], h[j] = h[j], h[i] }
func (h rankedHeap) Less(i, j int) bool {
	return h[i].score > h[j].score || h[i].score == h[j].score && h[i].unit < h[j].unit
}
func (h *rankedHeap) Push(item any) { *h = append(*h, item.(ranked)) }
func (h *rankedHeap) Pop() any {
	item := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return item
}
