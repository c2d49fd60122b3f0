package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

const (
	// Mermaid refuses more than 500 edges, and nobody reads more.
	pictureNodes, pictureArrows = 150, 500
	// A picture that must leave things out may as well be easy to read.
	trimmedNodes, trimmedArrows = 60, 150
	captionLength               = 44

	advice = "choose a part with --community or --around, or a coarser --level"
)

// A picture is a graph that is small enough to draw.
type picture struct {
	level   Level
	nodes   []graphdoc.Node
	arrows  []arrow
	warning string
	omitted string // says, in the picture itself, that it is not whole
}

// An arrow stands for all the links from one node to another.
type arrow struct {
	from, to  int
	relations []string
	weight    int
	certain   bool
}

// fitPicture draws at the given level, or else at the finest that fits. If even
// the packages don't, it keeps those with the most links.
func fitPicture(g *graphdoc.Graph, level Level) (*picture, error) {
	g = withoutFields(g)
	first := newPicture(g, cmp.Or(level, Symbols))
	if first.fits() {
		return first, nil
	}
	tooBig := fmt.Sprintf("%d nodes and %d arrows are too many for a picture (the limits are %d and %d)",
		len(first.nodes), len(first.arrows), pictureNodes, pictureArrows)
	if level == Symbols || level == Files {
		return nil, fmt.Errorf("%s; %s", tooBig, advice)
	}
	p := first
	if level == "" {
		if p = newPicture(g, Files); !p.fits() {
			p = newPicture(g, Packages)
		}
	}
	shown := string(p.level) + "s"
	if !p.fits() {
		nodes, arrows := len(p.nodes), len(p.arrows)
		p.trim()
		shown = fmt.Sprintf("the most connected %d of %d packages and %d of %d arrows", len(p.nodes), nodes, len(p.arrows), arrows)
		p.omitted = "Only " + shown
	}
	p.warning = fmt.Sprintf("%s, so this one shows %s; %s", tooBig, shown, advice)
	return p, nil
}

func newPicture(g *graphdoc.Graph, level Level) *picture {
	g = level.collapse(g)
	p := &picture{level: level, nodes: g.Nodes}
	places := make(map[string]int, len(g.Nodes))
	for i := range g.Nodes {
		places[g.Nodes[i].ID] = i
	}
	known := map[[2]int]int{}
	for i := range g.Links {
		l := &g.Links[i]
		ends := [2]int{places[l.Source], places[l.Target]}
		at, ok := known[ends]
		if !ok {
			at, known[ends] = len(p.arrows), len(p.arrows)
			p.arrows = append(p.arrows, arrow{from: ends[0], to: ends[1]})
		}
		a := &p.arrows[at]
		a.weight += l.Weight
		a.certain = a.certain || l.Confidence == graphdoc.Extracted
		if !slices.Contains(a.relations, l.Relation) {
			a.relations = append(a.relations, l.Relation)
		}
	}
	return p
}

func (p *picture) fits() bool { return len(p.nodes) <= pictureNodes && len(p.arrows) <= pictureArrows }

// trim keeps the project's own nodes with the heaviest arrows, and then each one's
// heaviest arrows in turn.
func (p *picture) trim() {
	weights, order := make([]int, len(p.nodes)), []int(nil)
	for _, a := range p.arrows {
		weights[a.from] += a.weight
		weights[a.to] += a.weight
	}
	for i := range p.nodes {
		if p.nodes[i].Kind != "external" {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weights[b], weights[a]) })
	order = order[:min(len(order), trimmedNodes)]
	slices.Sort(order)
	nodes := make([]graphdoc.Node, len(order))
	for i, old := range order {
		nodes[i] = p.nodes[old]
	}

	slices.SortStableFunc(p.arrows, func(a, b arrow) int { return cmp.Compare(b.weight, a.weight) })
	rounds, taken := make([][]arrow, len(nodes)), make([]int, len(nodes))
	for _, a := range p.arrows {
		from, hasFrom := slices.BinarySearch(order, a.from)
		to, hasTo := slices.BinarySearch(order, a.to)
		if hasFrom && hasTo {
			a.from, a.to = from, to
			rounds[taken[from]] = append(rounds[taken[from]], a)
			taken[from]++
		}
	}
	arrows := slices.Concat(rounds...)
	p.nodes, p.arrows = nodes, arrows[:min(len(arrows), trimmedArrows)]
}

func (p *picture) draw(format Format) string {
	if format == SVG {
		return p.svg()
	}
	return p.mermaid()
}

func (a arrow) label() string { return strings.Join(a.relations, ", ") }

// colours gives a community one hue in every picture.
func colours(n *graphdoc.Node) (fill, stroke string) {
	if n.Community == 0 || n.Kind == "external" {
		return "#eff1f5", "#7d889c"
	}
	pair := [...][2]string{
		{"#dfe9fa", "#3b74e0"}, {"#faeadb", "#e07b1f"}, {"#d9efec", "#12988a"}, {"#f8e2eb", "#d2477f"}, {"#ebe4f9", "#8557d9"},
		{"#e5efdc", "#5b9b25"}, {"#f4eed8", "#b8930a"}, {"#dbeff6", "#1c9bc9"}, {"#f8e2e0", "#d44a3c"}, {"#eee7e2", "#96694a"},
	}[n.Community%10]
	return pair[0], pair[1]
}
