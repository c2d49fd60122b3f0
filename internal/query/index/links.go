package index

import (
	"encoding/binary"
	"math/bits"
)

// A Link is a link of the graph.
type Link struct {
	Source, Target Node
	*LinkTraits
	sites []byte
}

// Sites returns how many sites the link has, and their distinct lines, ascending.
func (l Link) Sites() (weight int, lines []int) {
	rest := l.sites
	weight = next(&rest)
	for line := 0; len(rest) > 0; {
		line += next(&rest)
		lines = append(lines, line)
	}
	return weight, lines
}

// next takes a varint from a record.
func next(record *[]byte) int {
	value, size := binary.Uvarint(*record)
	*record = (*record)[size:]
	return int(value)
}

// A nodeSet finds nodes by the hashes of their IDs. Its filter turns most others
// away without a look at the map.
type nodeSet struct {
	filter []uint64
	nodes  map[uint64]Node
}

func (x *Index) setOf(nodes []Node) nodeSet {
	s := nodeSet{make([]uint64, 1<<bits.Len(uint(len(nodes)+64))), make(map[uint64]Node, len(nodes))}
	for _, n := range nodes {
		hash := x.hash(n)
		s.filter[hash>>6&uint64(len(s.filter)-1)] |= 1 << (hash & 63)
		s.nodes[hash] = n
	}
	return s
}

// among visits the members of s that stand in a column of ends.
func (s *nodeSet) among(column []byte, visit func(at int, n Node)) {
	filter, mask := s.filter, uint64(len(s.filter)-1)
	for at := 0; len(column) >= 8; at, column = at+1, column[8:] {
		if hash := binary.LittleEndian.Uint64(column); filter[hash>>6&mask]&(1<<(hash&63)) != 0 {
			if n, ok := s.nodes[hash]; ok {
				visit(at, n)
			}
		}
	}
}

// Incoming visits the links to any of the nodes, in the order of their files.
// A call costs a scan, however few the nodes, so ask for many at once.
func (x *Index) Incoming(nodes []Node, visit func(Link)) {
	if len(nodes) == 0 {
		return
	}
	set := x.setOf(nodes)
	for i := range x.pieces {
		p := &x.pieces[i]
		set.among(p.ends, func(at int, target Node) {
			for record := p.record(p.nodes + at); len(record) > 0; {
				source, traits, sites := nextLink(&record)
				if node, ok := x.nodeAt(p, source); ok {
					visit(Link{node, target, &p.shared().links[traits], sites})
				}
			}
		})
	}
}

// Outgoing is Incoming for the links from any of the nodes.
func (x *Index) Outgoing(nodes []Node, visit func(Link)) {
	if len(nodes) == 0 {
		return
	}
	set := x.setOf(nodes)
	var sources []Node // for each possible source in a piece, its node counting from 1
	for i := range x.pieces {
		p := &x.pieces[i]
		sources = sources[:0]
		set.among(p.ends[:8*p.sources], func(at int, source Node) {
			if len(sources) == 0 {
				sources = append(sources, make([]Node, p.sources)...)
			}
			sources[at] = source + 1
		})
		for at := 0; len(sources) > 0 && at < p.endCount(); at++ {
			for record := p.record(p.nodes + at); len(record) > 0; {
				source, traits, sites := nextLink(&record)
				if sources[source] == 0 {
					continue
				}
				if target, ok := x.nodeAt(p, at); ok {
					visit(Link{sources[source] - 1, target, &p.shared().links[traits], sites})
				}
			}
		}
	}
}

func nextLink(record *[]byte) (source, traits int, sites []byte) {
	source, traits = next(record), next(record)
	size := next(record)
	sites, *record = (*record)[:size], (*record)[size:]
	return source, traits, sites
}

func (x *Index) nodeAt(p *piece, end int) (Node, bool) {
	if end < p.nodes {
		return p.first + Node(end), true
	}
	return x.find(p.end(end))
}
