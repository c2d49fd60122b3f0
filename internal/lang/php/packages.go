package php

import (
	"path"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Finish makes a file's folder, which under PSR-4 is its namespace, depend on the
// folders of what it names with "use". Tests add no dependency.
func (rules) Finish(e *eval.Evaluator) {
	own := e.Own()
	if isTest(own.Path) {
		return
	}
	for _, ref := range own.Facts.Refs {
		if ref.Kind != facts.Imports || own.Facts.Expr(ref.Target).Mode == asFile {
			continue
		}
		used := e.Type(own, ref.Target).Sym.Unit
		if used == nil || path.Dir(used.Path) == path.Dir(own.Path) {
			continue
		}
		from, to := packageNode(own), packageNode(used)
		e.Share(from)
		e.Share(to)
		e.ShareLink(graphdoc.Link{Source: from.ID, Target: to.ID, Relation: graphdoc.DependsOn, Confidence: graphdoc.Extracted})
	}
}

func packageNode(u *eval.Unit) graphdoc.Node {
	folder := path.Dir(u.Path)
	return graphdoc.Node{ID: graphdoc.PackageID(folder), Label: folder, Name: path.Base(folder), Kind: "package", FileType: "code", Language: u.Language}
}
