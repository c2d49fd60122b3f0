package index

import "encoding/binary"

// A Link is a link of the graph.
type Link struct {
	Source, Target Node
	*LinkTraits
	Part  int // the number of the fragment that has it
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
	if first := (*record)[0]; first < 0x80 {
		*record = (*record)[1:]
		return int(first)
	}
	value, size := binary.Uvarint(*record)
	*record = (*record)[size:]
	return int(value)
}

// Incoming visits the links to any of the nodes, in the order of their files.
func (x *Index) Incoming(nodes []Node, visit func(Link)) {
	for _, m := range x.occurrences(nodes, sourceEnds, targetEnds) {
		p := x.piece(int(m.piece))
		for record := p.record(p.nodes + int(m.end)); len(record) > 0; {
			source, traits, sites := nextLink(&record)
			if node, ok := x.nodeAt(p, source); ok {
				visit(Link{node, m.node, &p.shared().links[traits], int(m.piece), sites})
			}
		}
	}
}

// Outgoing is Incoming for the links from any of the nodes. It reads all the links
// of their files, so ask for many at once.
func (x *Index) Outgoing(nodes []Node, visit func(Link)) {
	var sources []Node // for each possible source in a piece, its node counting from 1
	for rest := x.occurrences(nodes, sourceEnds); len(rest) > 0; {
		current := rest[0].piece
		p := x.piece(int(current))
		sources = append(sources[:0], make([]Node, p.sources)...)
		for ; len(rest) > 0 && rest[0].piece == current; rest = rest[1:] {
			sources[rest[0].end] = rest[0].node + 1
		}
		for end := range p.endCount() {
			for record := p.record(p.nodes + end); len(record) > 0; {
				source, traits, sites := nextLink(&record)
				if sources[source] == 0 {
					continue
				}
				if target, ok := x.nodeAt(p, end); ok {
					visit(Link{sources[source] - 1, target, &p.shared().links[traits], int(current), sites})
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
