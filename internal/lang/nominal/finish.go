package nominal

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// Finish links imports and supertypes, whose relation depends on what they turn out to name.
func (r *Rules) Finish(e *eval.Evaluator) {
	own := e.Own()
	e.Share(r.packageNode(path.Dir(own.Path)))
	for i := range own.Facts.Decls {
		s := eval.Symbol{Unit: own, ID: facts.DeclID(i)}
		switch d := s.Decl(); {
		case d.Kind == facts.Alias && d.Signature != "":
			e.Budgeted(int(d.Line), func() { r.linkImport(e, d) })
		case d.Kind.IsType() && d.Symbol != "":
			e.Budgeted(int(d.Line), func() { linkSupertypes(e, s) })
		}
	}
}

func (r *Rules) packageNode(folder string) graphdoc.Node {
	return graphdoc.Node{ID: graphdoc.PackageID(folder), Label: folder, Name: path.Base(folder), Kind: "package", FileType: "code"}
}

func confidenceOf(candidates int) string {
	if candidates > 1 {
		return graphdoc.Ambiguous
	}
	return graphdoc.Extracted
}

func linkSupertypes(e *eval.Evaluator, s eval.Symbol) {
	d := s.Decl()
	for _, id := range d.Bases {
		candidates := e.Type(s.Unit, id).Parts()
		for _, base := range candidates {
			if base.Kind != eval.Instance || base.Sym.NodeID() == "" || base.Sym.NodeID() == s.NodeID() {
				continue
			}
			relation := graphdoc.Extends
			if isInterface(base) && !isInterface(eval.InstanceOf(s)) {
				relation = graphdoc.Implements
			}
			e.Link(graphdoc.Link{Source: s.NodeID(), Target: base.Sym.NodeID(), Relation: relation, Confidence: confidenceOf(len(candidates))}, int(d.Line))
		}
	}
}

// linkImport links to the files that declare a name, to the folders of a package, or to a placeholder.
func (r *Rules) linkImport(e *eval.Evaluator, alias *facts.Decl) {
	own := e.Own()
	link := func(target, folder, confidence string) {
		e.Link(graphdoc.Link{Source: own.Root().NodeID(), Target: target, Relation: graphdoc.Imports, Confidence: confidence}, int(alias.Line))
		if from := path.Dir(own.Path); folder != "" && folder != from {
			e.Share(r.packageNode(folder))
			e.ShareLink(graphdoc.Link{
				Source: graphdoc.PackageID(from), Target: graphdoc.PackageID(folder), Relation: graphdoc.DependsOn, Confidence: graphdoc.Extracted,
			})
		}
	}
	files, rivals, t := importedFiles(e, alias.Type)
	for _, u := range files {
		if u != own {
			link(u.Root().NodeID(), path.Dir(u.Path), confidenceOf(rivals))
		}
	}
	if len(files) > 0 || t == eval.Unknown {
		return
	}
	if isPackage(t) && r.standardRules(packageName(t)) == nil { // a tree adds only polyfills to a standard one
		folders := r.foldersOf(e, own, packageName(t))
		for _, folder := range folders {
			e.Share(r.packageNode(folder))
			link(graphdoc.PackageID(folder), folder, graphdoc.Extracted)
		}
		if len(folders) > 0 || len(e.Tags(r.Platform.prefix(packageName(t)))) > 0 {
			return
		}
	}
	if name := r.outsidePackage(alias, isPackage(t)); name != "" {
		placeholder := eval.ExternalPackage(r.Platform.Name, name).Node
		e.Share(*placeholder)
		link(placeholder.ID, "", graphdoc.Extracted)
	}
}

// importedFiles returns those of the tree that an import names. A member counts as
// the type that it is taken from. Rivals counts the types that it may mean.
func importedFiles(e *eval.Evaluator, id facts.ExprID) (files []*eval.Unit, rivals int, t *eval.Type) {
	own := e.Own()
	add := func(s eval.Symbol) {
		if !s.Unit.IsPrelude() && !slices.Contains(files, s.Unit) {
			if files = append(files, s.Unit); s.Decl().Kind.IsType() {
				rivals++
			}
		}
	}
	addTypes := func(t *eval.Type) {
		for _, part := range t.Parts() {
			if part.Kind == eval.Meta && part.Args[0].Kind == eval.Instance {
				add(part.Args[0].Sym)
			} else if part.Kind == eval.Module && part.Text == "" {
				add(part.Sym)
			}
		}
	}
	x := own.Facts.Expr(id)
	if x.Op == facts.OpMember {
		addTypes(e.Type(own, x.X))
	}
	if len(files) > 0 {
		return files, rivals, eval.Unknown
	}
	for _, m := range e.Meanings(own, id) {
		for _, s := range m.Syms {
			add(s)
		}
	}
	if t = e.Type(own, id); len(files) == 0 {
		addTypes(t)
	}
	return files, rivals, t
}

// outsidePackage names the package of an import, which on the JVM ends where the capitals start.
func (r *Rules) outsidePackage(alias *facts.Decl, whole bool) string {
	names := strings.Split(alias.Signature, ".")
	if alias.Name != Star || r.Platform.CLR && !whole {
		names = names[:len(names)-1]
	}
	if at := slices.IndexFunc(names, IsCapitalized); at >= 0 && !r.Platform.CLR {
		names = names[:at]
	}
	return strings.Join(names, ".")
}
