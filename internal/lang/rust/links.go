package rust

// This file adds the links that no reference stands for.

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (rules) Finish(e *eval.Evaluator) {
	r, own := resolverOf(e), e.Own()
	r.linkPackage()
	for i := range own.Facts.Decls {
		if impl := (eval.Symbol{Unit: own, ID: facts.DeclID(i)}); impl.Decl().Is(isImpl) {
			var types []eval.Symbol
			e.Budgeted(int(impl.Decl().Line), func() {
				types = r.typesOf(impl)
				r.linkImplements(impl, types)
			})
			r.linkItems(impl, types)
		}
	}
}

// typesOf returns the nodes that an impl is for: one, or its twins, or none.
func (r *resolver) typesOf(impl eval.Symbol) (types []eval.Symbol) {
	for _, t := range r.declared(impl).Parts() {
		if t = conjuncts(t)[0]; t.Kind == eval.Instance && t.Sym.NodeID() != "" {
			types = append(types, t.Sym)
		}
	}
	return types
}

func confidenceAmong(count int) string {
	if count > 1 {
		return graphdoc.Ambiguous
	}
	return graphdoc.Extracted
}

// linkItems has an impl's items contained by its type, or by the file where the type is no node.
func (r *resolver) linkItems(impl eval.Symbol, types []eval.Symbol) {
	if len(types) == 0 {
		types = []eval.Symbol{impl.Unit.Root()}
	}
	for _, item := range r.Children(impl) {
		for _, owner := range types {
			if d := item.Decl(); d.IsNode() && d.Receiver != "" {
				link := graphdoc.Link{Source: owner.NodeID(), Target: item.NodeID(), Relation: graphdoc.Contains, Confidence: confidenceAmong(len(types))}
				r.Link(link, int(d.Line))
			}
		}
	}
}

func (r *resolver) linkImplements(impl eval.Symbol, types []eval.Symbol) {
	named := r.traitOf(impl)
	if named == nil {
		return
	}
	for _, trait := range named.Parts() {
		for _, t := range types {
			if isTrait(trait) && trait.Sym.NodeID() != "" && trait.Sym != t {
				confidence := confidenceAmong(len(types) * len(named.Parts()))
				r.Link(graphdoc.Link{Source: t.NodeID(), Target: trait.Sym.NodeID(), Relation: graphdoc.Implements, Confidence: confidence}, int(impl.Decl().Line))
			}
		}
	}
}

func packageNode(folder string) graphdoc.Node {
	return graphdoc.Node{ID: graphdoc.PackageID(folder), Label: folder, Name: path.Base(folder), Kind: "package", FileType: "code", Language: "rust"}
}

// linkPackage has the roots of a package's crates add the package, and what it depends on.
func (r *resolver) linkPackage() {
	folder := r.packageAround(path.Dir(r.Own().Path))
	if folder == "" || r.setting(rootKey(r.Own().Path)) == "" {
		return
	}
	node := packageNode(folder)
	r.Share(node)
	for needed := range strings.Lines(r.setting(dependsKey(folder))) {
		target := packageNode(strings.TrimSuffix(needed, "\n"))
		r.Share(target)
		r.ShareLink(graphdoc.Link{Source: node.ID, Target: target.ID, Relation: graphdoc.DependsOn, Confidence: graphdoc.Extracted})
	}
}
