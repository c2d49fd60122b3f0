package export

import (
	"cmp"
	"slices"
)

// A box is the place of a node, or of a lane: a gap that a column leaves for the
// arrows that cross it on their way to one node. Layout uses integers alone, so
// that it is the same on every processor.
type box struct {
	x, y, width int // y is the middle
	room        int // the height that it takes in its column
}

// A layout has the nodes' boxes, then the lanes'.
type layout struct {
	boxes         []box
	routes        [][]int // for each arrow, the boxes along it, ends included
	width, height int
}

const (
	boxHeight, nodeRoom, laneRoom = 28, 42, 8
	columnGap, margin             = 80, 28
	// columnRows keeps a layer of many nodes from making a ribbon of the picture.
	columnRows = 32
)

// layOut puts nodes in columns, so that most arrows point right, and orders each
// column to keep arrows short. No arrow passes behind a node.
func (p *picture) layOut(widths []int) *layout {
	l, columns := &layout{boxes: make([]box, len(p.nodes))}, p.columns()
	for i, width := range widths {
		l.boxes[i] = box{width: width, room: nodeRoom}
	}
	l.addLanes(p.arrows, columns)
	l.order(columns)
	x := margin
	for _, column := range columns {
		widest := 0
		for _, b := range column {
			widest = max(widest, l.boxes[b].width)
		}
		for _, b := range column {
			l.boxes[b].x, l.boxes[b].width = x, widest
		}
		x += widest + columnGap
	}
	l.width = x
	return l
}

func (l *layout) addLanes(arrows []arrow, columns [][]int) {
	columnOf := make([]int, len(l.boxes))
	for at, column := range columns {
		for _, node := range column {
			columnOf[node] = at
		}
	}
	lanes := map[[2]int]int{} // by column and target
	for _, a := range arrows {
		route, step := []int{a.from}, cmp.Compare(columnOf[a.to], columnOf[a.from])
		for at := columnOf[a.from] + step; at != columnOf[a.to]; at += step {
			key := [2]int{at, a.to}
			if _, ok := lanes[key]; !ok {
				lanes[key], columns[at] = len(l.boxes), append(columns[at], len(l.boxes))
				l.boxes = append(l.boxes, box{room: laneRoom})
			}
			route = append(route, lanes[key])
		}
		l.routes = append(l.routes, append(route, a.to))
	}
}

// order sweeps to and fro, sorting each column by where its boxes' neighbours are.
func (l *layout) order(columns [][]int) {
	neighbours := make([][]int, len(l.boxes))
	for _, route := range l.routes {
		for i, b := range route[1:] {
			neighbours[b], neighbours[route[i]] = append(neighbours[b], route[i]), append(neighbours[route[i]], b)
		}
	}
	room := func(column []int) (sum int) {
		for _, b := range column {
			sum += l.boxes[b].room
		}
		return sum
	}
	tallest := nodeRoom
	for _, column := range columns {
		tallest = max(tallest, room(column))
	}
	stack := func(column []int) {
		slack := min((tallest-room(column))/len(column), nodeRoom/2)
		y := margin + (tallest-room(column)-slack*len(column))/2
		for _, b := range column {
			l.boxes[b].y = y + (l.boxes[b].room+slack)/2
			y += l.boxes[b].room + slack
		}
	}
	l.height = tallest + 2*margin
	sweep, pulls := slices.Clone(columns), make([]int, len(l.boxes))
	for _, column := range sweep {
		stack(column)
	}
	for range 24 {
		for _, column := range sweep {
			for _, b := range column {
				sum := l.boxes[b].y
				for _, other := range neighbours[b] {
					sum += 8 * l.boxes[other].y
				}
				pulls[b] = sum / (1 + 8*len(neighbours[b]))
			}
			slices.SortStableFunc(column, func(a, b int) int { return cmp.Compare(pulls[a], pulls[b]) })
			stack(column)
		}
		slices.Reverse(sweep)
	}
}

// columns puts each node in the first column with room after those that lead to it.
// A cycle is entered at the node with the least weight in for its weight out.
func (p *picture) columns() (columns [][]int) {
	waiting, leaving, outgoing := make([]int, len(p.nodes)), make([]int, len(p.nodes)), make([][]arrow, len(p.nodes))
	for _, a := range p.arrows {
		if a.from != a.to {
			waiting[a.to] += max(a.weight, 1)
			leaving[a.from] += max(a.weight, 1)
			outgoing[a.from] = append(outgoing[a.from], a)
		}
	}
	placed, earliest := make([]bool, len(p.nodes)), make([]int, len(p.nodes))
	for range p.nodes {
		next := slices.Index(placed, false)
		for node := range p.nodes {
			if !placed[node] && waiting[node]*(1+1000*leaving[next]) < waiting[next]*(1+1000*leaving[node]) {
				next = node
			}
		}
		at := earliest[next]
		for at < len(columns) && len(columns[at]) == columnRows {
			at++
		}
		if at == len(columns) {
			columns = append(columns, nil)
		}
		columns[at], placed[next] = append(columns[at], next), true
		for _, a := range outgoing[next] {
			waiting[a.to] -= max(a.weight, 1)
			earliest[a.to] = max(earliest[a.to], at+1)
		}
	}
	return columns
}
