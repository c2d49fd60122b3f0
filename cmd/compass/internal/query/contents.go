package query

import (
	"net/url"
	"path"
	"sort"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/index"
)

// withContents returns a node and all that is declared in it, or for a package in its files.
func (g *Graph) withContents(n Node) []Node {
	all, files := []Node{n}, []Node(nil)
	switch g.index.Traits(n).Kind {
	case kindFile:
		all, files = nil, []Node{n}
	case kindPackage:
		files = g.filesOf(n)
	default:
		seen := map[Node]bool{n: true}
		for done := 0; done < len(all); {
			level := all[done:]
			done = len(all)
			g.index.Outgoing(level, func(l index.Link) {
				if l.Relation == graphdoc.Contains && !seen[l.Target] {
					all, seen[l.Target] = append(all, l.Target), true
				}
			})
		}
	}
	for _, file := range files {
		for member, end := g.index.Siblings(file); member < end; member++ {
			all = append(all, member)
		}
	}
	return all
}

// folderOf returns the folder that a package's ID names.
func (g *Graph) folderOf(pack Node) string {
	folder, _ := url.PathUnescape(strings.TrimPrefix(g.index.Symbol(pack).ID, "package:")) // FileID escaped it
	return folder
}

// packageOf returns the package in a node's folder, if its language has those.
func (g *Graph) packageOf(n Node) (Node, bool) {
	traits := g.index.Traits(n)
	if traits.Kind == kindPackage || traits.Kind == kindExternal {
		return n, traits.Kind == kindPackage
	}
	return g.index.ByID(graphdoc.PackageID(path.Dir(traits.Path)))
}

// filesOf returns the files in a package's folder. No link says that; but nodes are in the order of their paths.
func (g *Graph) filesOf(pack Node) (files []Node) {
	folder := g.folderOf(pack)
	prefix := strings.TrimPrefix(folder+"/", "./")
	shared, _ := g.index.Siblings(pack)
	pathAt := func(n Node) string { return g.index.Traits(g.fileOf(n)).Path }
	n := Node(sort.Search(int(shared), func(i int) bool { return pathAt(Node(i)) >= prefix }))
	for ; n < shared && strings.HasPrefix(pathAt(n), prefix); _, n = g.index.Siblings(n) {
		if path.Dir(pathAt(n)) == folder {
			files = append(files, n)
		}
	}
	return files
}
