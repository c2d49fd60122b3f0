package query

import "github.com/compass-graph/compass/graphdoc"

// A walk goes against the links, a level at a time, from some nodes to all that
// depends on them. Each level costs a few scans of the index, however wide it is.
type walk struct {
	*Graph
	follows  func(relation string) bool
	dispatch bool // whether to go on to the callers of stand-ins
	steps    []step
	level    int     // where the last level starts in steps
	reached  []int32 // for each node, its step counting from 1
	// stoodIn has, for a node that was followed as a stand-in, the step that it stood in for.
	stoodIn map[Node]standIn
}

type standIn struct {
	step       int32
	confidence string
}

// A step is how a node was first reached.
type step struct {
	node     Node
	previous int32 // negative at the start
	depth    int32
	doubt    uint8 // the greatest on the way here
	indirect bool  // the way here goes through an interface or a base type
	edge     edge  // to the previous node, or to a stand-in for it
}

func (g *Graph) newWalk(start []Node, follows func(string) bool, dispatch bool) *walk {
	w := &walk{Graph: g, follows: follows, dispatch: dispatch, reached: make([]int32, g.index.Len()), stoodIn: map[Node]standIn{}}
	for _, n := range start {
		w.steps = append(w.steps, step{node: n, previous: -1})
		w.reached[n] = int32(len(w.steps))
	}
	return w
}

func isCall(relation string) bool { return relation == graphdoc.Calls }

func isUse(relation string) bool { return relation != graphdoc.Contains }

// advance adds a level, and returns it.
func (w *walk) advance() []step {
	level := make([]Node, len(w.steps)-w.level)
	for i := range level {
		level[i] = w.steps[w.level+i].node
	}
	atStart := w.level == 0
	w.level = len(w.steps)

	w.incoming(level, func(e edge) {
		// To stand in for something is to depend on its form, which changes only at the start.
		form := e.Relation == graphdoc.Overrides || e.Relation == graphdoc.Implements
		if w.follows(e.Relation) && (atStart || !form) {
			w.reach(e, w.reached[e.Target]-1, e.Confidence, false)
		}
	})
	if atStart && w.follows(graphdoc.Overrides) {
		for _, p := range w.implementations(level) {
			w.reach(w.override(p.other, p.method, p.confidence), w.reached[p.method]-1, p.confidence, false)
		}
	}

	var standIns []Node
	for _, p := range w.standIns(w.mayStandIn(level)) {
		if _, followed := w.stoodIn[p.other]; !followed {
			standIns, w.stoodIn[p.other] = append(standIns, p.other), standIn{w.reached[p.method] - 1, p.confidence}
		}
	}
	w.incoming(standIns, func(e edge) {
		isMethod := w.index.Traits(e.Target).Kind == kindMethod
		if isCall(e.Relation) || isMethod && e.Relation == graphdoc.References && w.follows(e.Relation) {
			w.reach(e, w.stoodIn[e.Target].step, w.stoodIn[e.Target].confidence, isMethod)
		}
	})
	return w.steps[w.level:]
}

// mayStandIn keeps only the constructors, whose calls are certain, unless the walk dispatches.
func (w *walk) mayStandIn(level []Node) (nodes []Node) {
	if w.dispatch {
		return level
	}
	for _, n := range level {
		if isConstructor(w.ownName(n)) {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (w *walk) reach(e edge, previous int32, confidence string, indirect bool) {
	known := w.reached[e.Source] - 1
	if known >= 0 && int(known) < w.level {
		return
	}
	from := &w.steps[previous]
	s := step{e.Source, previous, from.depth + 1, max(from.doubt, uint8(doubt(e.Confidence)), uint8(doubt(confidence))), from.indirect || indirect, e}
	if known < 0 {
		w.steps = append(w.steps, s)
		w.reached[e.Source] = int32(len(w.steps))
	} else if s.weakness() < w.steps[known].weakness() {
		w.steps[known] = s
	}
}

// weakness chooses among ways of one length.
func (s *step) weakness() int {
	weakness := 2 * int(s.doubt)
	if s.indirect {
		weakness += 8
	}
	if !isCall(s.edge.Relation) {
		weakness++
	}
	return weakness
}

func (s *step) confidence() string {
	return [...]string{graphdoc.Extracted, graphdoc.Inferred, graphdoc.Ambiguous}[s.doubt]
}

// describe returns the last link of a step, seen from its source.
func (w *walk) describe(s *step) Use {
	u := w.sourceUse(s.edge)
	if s.edge.Target != w.steps[s.previous].node {
		u.Via = w.index.Symbol(s.edge.Target).ID
	}
	return u
}
