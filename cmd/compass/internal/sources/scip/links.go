package scip

import (
	"cmp"
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/layer"
)

// finish turns a document's references into links.
func (im *importer) finish(d *document) graphdoc.LayerFragment {
	f := d.fragment
	f.Settles = d.parsed
	callers, users := d.innermost(isCallable), d.innermost(func(*graphdoc.Node) bool { return true })
	places := map[[4]string]int{}
	add := func(source *graphdoc.Node, relation string, target *graphdoc.Node, context string, line int) {
		key := [4]string{source.ID, relation, target.ID, context}
		if _, known := places[key]; !known {
			places[key], f.Links = len(f.Links), append(f.Links, layer.Link(source.ID, relation, target.ID, context))
		}
		l := &f.Links[places[key]]
		if l.Rule, l.Weight = Name, l.Weight+1; !slices.Contains(l.Lines, line) {
			l.Lines = append(l.Lines, line)
		}
	}
	for _, o := range d.references {
		target := im.only(o.id)
		if target == nil || o.imported || o.line > d.lines {
			continue
		}
		switch user := users[o.line]; {
		case o.called && target.Kind != "interface" && target.Kind != "trait":
			add(callers[o.line], graphdoc.Calls, target, "", o.line)
		case user == target, d.parsed && user == &d.nodes[0]: // mostly an import, which few indexers mark
		case isType(target):
			add(user, graphdoc.References, target, "of_type", o.line)
		default:
			add(user, graphdoc.References, target, "value", o.line)
		}
	}
	for _, pair := range d.implements {
		source, target := im.only(pair[0]), im.only(pair[1])
		switch {
		case source == nil || target == nil || source.SourceFile != f.File:
		case isCallable(source):
			add(source, graphdoc.Overrides, target, "", source.Line)
		case source.Kind == target.Kind && source.Kind != "type":
			add(source, graphdoc.Extends, target, "", source.Line)
		default:
			add(source, graphdoc.Implements, target, "", source.Line)
		}
	}
	return f
}

// only returns the node of a symbol that has exactly one.
func (im *importer) only(id string) *graphdoc.Node {
	if nodes := im.defined[id]; len(nodes) == 1 {
		return nodes[0]
	}
	return nil
}

// innermost returns, for each line, the narrowest wanted node around it, or else the file.
func (d *document) innermost(wanted func(*graphdoc.Node) bool) []*graphdoc.Node {
	var nodes []*graphdoc.Node
	for i := 1; i < len(d.nodes); i++ {
		if wanted(&d.nodes[i]) {
			nodes = append(nodes, &d.nodes[i])
		}
	}
	slices.SortStableFunc(nodes, func(a, b *graphdoc.Node) int { return cmp.Compare(b.EndLine-b.Line, a.EndLine-a.Line) })
	around := slices.Repeat([]*graphdoc.Node{&d.nodes[0]}, d.lines+1)
	for _, n := range nodes {
		for line := n.Line; line <= min(n.EndLine, d.lines); line++ {
			around[line] = n
		}
	}
	return around
}
