package accuracy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// A nodeIndex finds the nodes that an oracle's places mean.
type nodeIndex struct {
	byID   map[string]*graphdoc.Node
	byFile map[string]*graphdoc.Node
	inFile map[string][]*graphdoc.Node
	byName map[[2]string][]*graphdoc.Node // by file and name
	fields map[[2]string][]*graphdoc.Node // likewise; they are in neither of the above
}

func indexNodes(nodes []graphdoc.Node) *nodeIndex {
	x := &nodeIndex{
		byID:   make(map[string]*graphdoc.Node, len(nodes)),
		byFile: map[string]*graphdoc.Node{},
		inFile: map[string][]*graphdoc.Node{},
		fields: map[[2]string][]*graphdoc.Node{},
		byName: make(map[[2]string][]*graphdoc.Node, len(nodes)),
	}
	for i := range nodes {
		node := &nodes[i]
		x.byID[node.ID] = node
		if node.Kind == "file" {
			x.byFile[node.SourceFile] = node
		} else if node.IsField() {
			key := [2]string{node.SourceFile, node.Name}
			x.fields[key] = append(x.fields[key], node)
		} else {
			key := [2]string{node.SourceFile, node.Name}
			x.inFile[node.SourceFile] = append(x.inFile[node.SourceFile], node)
			x.byName[key] = append(x.byName[key], node)
		}
	}
	return x
}

func (x *nodeIndex) files(languages []string) []string {
	var paths []string
	for path, node := range x.byFile {
		if slices.Contains(languages, node.Language) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// find returns the ID of the node at a place. Where the graph has none, it
// returns a description that stands in for one, so that the pair counts as missed.
func (x *nodeIndex) find(p place) (id string, ok bool) {
	switch {
	case p.Package != "":
		id = graphdoc.PackageID(p.Package)
		return id, x.byID[id] != nil
	case p.Name == "":
		id = graphdoc.FileID(p.File)
		return id, x.byID[id] != nil
	}
	var around, namesake *graphdoc.Node
	for _, node := range x.byName[[2]string{p.File, p.Name}] {
		if node.Line <= p.Line && p.Line <= max(node.EndLine, node.Line) && (around == nil || node.Line > around.Line) {
			around = node
		}
		if node.Label == p.Qualified && (namesake == nil || distance(node, p) < distance(namesake, p)) {
			namesake = node
		}
	}
	switch {
	case around != nil && (namesake == nil || around.Label == p.Qualified):
		return around.ID, true
	case namesake != nil:
		return namesake.ID, true
	}
	for _, node := range x.inFile[p.File] {
		// In C, the node of a function that a macro names is spelled MACRO(part of the name).
		if _, part, ok := strings.Cut(node.Name, "("); ok && node.Language == "c" && node.Line == p.Line && strings.HasSuffix(p.Name+")", part) {
			return node.ID, true
		}
	}
	return p.String(), false
}

func (p place) String() string { return fmt.Sprintf("%s:%d %s", p.File, p.Line, p.Name) }

func distance(node *graphdoc.Node, p place) int { return max(node.Line-p.Line, p.Line-node.Line) }
