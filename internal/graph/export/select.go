package export

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// Community returns the members of a community and the links among them.
func Community(g *graphdoc.Graph, id uint32) *graphdoc.Graph {
	kept := map[string]bool{}
	for i := range g.Nodes {
		if g.Nodes[i].Community == id {
			kept[g.Nodes[i].ID] = true
		}
	}
	part := new(graphdoc.Graph)
	AddAmong(part, kept, g.Nodes, g.Links)
	return part
}

// AddAmong adds to part the nodes with these IDs, and the links between two of them.
func AddAmong(part *graphdoc.Graph, ids map[string]bool, nodes []graphdoc.Node, links []graphdoc.Link) {
	for i := range nodes {
		if ids[nodes[i].ID] {
			part.Nodes = append(part.Nodes, nodes[i])
		}
	}
	for i := range links {
		if l := &links[i]; ids[l.Source] && ids[l.Target] {
			part.Links = append(part.Links, *l)
		}
	}
}

// A Level says what the finest nodes of an export are.
type Level string

// The levels, finest first.
const (
	Symbols  Level = "symbol"
	Files    Level = "file"
	Packages Level = "package" // a folder, in a language that has no packages of its own
)

// collapse folds each node into its file or package. Links that then share their
// ends and relation become one, with the sum of their weights and the strongest
// of their confidences; links inside a node go.
func (level Level) collapse(g *graphdoc.Graph) *graphdoc.Graph {
	if level == Symbols {
		return g
	}
	folded := new(graphdoc.Graph)
	places := make(map[string]int, len(g.Nodes)) // in folded.Nodes, of each node and of what it folds into
	for i := range g.Nodes {
		n := &g.Nodes[i]
		holder := level.holder(n)
		at, ok := places[holder.ID]
		if !ok {
			at, folded.Nodes = len(folded.Nodes), append(folded.Nodes, holder)
		} else if holder.ID == n.ID {
			folded.Nodes[at] = holder // the real node, for the stand-in
		}
		places[holder.ID], places[n.ID] = at, at
	}

	type key struct {
		source, target int
		relation       string
	}
	known := map[key]int{}
	for i := range g.Links {
		l := &g.Links[i]
		k := key{places[l.Source], places[l.Target], l.Relation}
		if k.source == k.target {
			continue
		}
		at, ok := known[k]
		if !ok {
			at, known[k] = len(folded.Links), len(folded.Links)
			folded.Links = append(folded.Links, graphdoc.Link{
				Source: folded.Nodes[k.source].ID, Target: folded.Nodes[k.target].ID, Relation: l.Relation, Confidence: l.Confidence,
			})
		}
		folded.Links[at].Weight += l.Weight
		folded.Links[at].Confidence = stronger(folded.Links[at].Confidence, l.Confidence)
	}
	slices.SortFunc(folded.Nodes, func(a, b graphdoc.Node) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(folded.Links, func(a, b graphdoc.Link) int {
		return cmp.Or(strings.Compare(a.Source, b.Source), strings.Compare(a.Relation, b.Relation), strings.Compare(a.Target, b.Target))
	})
	return folded
}

// holder returns what a node folds into: itself, or a stand-in for its file or
// package, which a part of the graph may lack.
func (level Level) holder(n *graphdoc.Node) graphdoc.Node {
	owner, _, isSymbol := strings.Cut(n.ID, "#")
	holder := graphdoc.Node{FileType: n.FileType, Language: n.Language, Community: n.Community}
	switch {
	case !isSymbol && n.Kind != "file":
		return *n
	case n.Kind == graphdoc.External:
		_, name, _ := strings.Cut(owner, "/")
		holder.ID, holder.Kind, holder.Label, holder.Name = owner, n.Kind, name, name
		return holder
	case level == Packages:
		folder := path.Dir(n.SourceFile)
		holder.ID, holder.Kind, holder.Label, holder.Name = graphdoc.PackageID(folder), "package", folder, path.Base(folder)
		return holder
	case isSymbol:
		holder.ID, holder.Kind, holder.Name, holder.SourceFile = owner, "file", path.Base(n.SourceFile), n.SourceFile
	default:
		holder = *n
	}
	holder.Label = n.SourceFile // among files alone, a base name says too little
	return holder
}

func stronger(a, b string) string {
	if b == graphdoc.Extracted || a == graphdoc.Ambiguous {
		return b
	}
	return a
}

// withoutFields returns the graph as a picture shows it, where a type stands for its fields.
func withoutFields(g *graphdoc.Graph) *graphdoc.Graph {
	nodes := graphdoc.DropFields(slices.Clone(g.Nodes))
	if len(nodes) == len(g.Nodes) {
		return g
	}
	kept := make(map[string]bool, len(nodes))
	for i := range nodes {
		kept[nodes[i].ID] = true
	}
	outline := new(graphdoc.Graph)
	AddAmong(outline, kept, nodes, g.Links)
	return outline
}
