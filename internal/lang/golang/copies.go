package golang

// Go code repeats small interfaces, such as `interface{ Close() error }`, in each package that
// needs one. Linking every type to every copy gives the square of their number, and says
// nothing: most of those packages never meet. So where an interface has many copies, a type
// is compared only with those in the packages that its own has to do with.

import (
	"path"
	"slices"
	"strconv"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	// manyCopies is the most files that may repeat an interface and still meet every type.
	manyCopies = 32
	// maxImporters is the most importers of a package that are asked what else they import.
	maxImporters = 64
	// maxWired is the most packages that a file may import and be taken to connect.
	maxWired = 32
)

// copies holds interfaces by their wording.
func copies() eval.Space { return eval.SpaceOf("go/copies") }

// These hold files by the last element of each import path. A hub has more than maxWired imports.
func importers() eval.Space { return eval.SpaceOf("go/importers") }
func hubs() eval.Space      { return eval.SpaceOf("go/hubs") }

// wordingOf digests an interface's methods as they are written.
func wordingOf(file *facts.File, id facts.DeclID) string {
	digest := uint64(len(file.Decls[id].Bases))
	for _, member := range file.Children(id) {
		digest = facts.Mix(digest, facts.Hash(file.Decls[member].Name+" "+file.Decls[member].Signature))
	}
	return strconv.FormatUint(digest, 36)
}

func offerImports(u *eval.Unit, offers *eval.Offers) {
	var names []string
	for _, ref := range u.Facts.Refs {
		if ref.Kind != facts.Imports {
			break // imports come first
		}
		names = append(names, path.Base(u.Facts.Text(u.Facts.Expr(ref.Target))))
	}
	space := importers()
	if len(names) > maxWired {
		space = hubs()
	}
	for _, name := range names {
		offers.Symbol(space, name, facts.Root)
	}
}

// interfacesWorded returns the copies of an interface that the file's own types are compared with.
func interfacesWorded(e *eval.Evaluator, wording string) []eval.Symbol {
	files := e.Offerers(copies(), wording)
	if len(files) <= manyCopies {
		return e.Offered(copies(), wording)
	}
	var related []string
	for _, folder := range eval.Remember(e, e.Own(), func() []string { return relatedFolders(e) }) {
		for _, file := range eval.Within(files, folder) {
			if path.Dir(file) == folder {
				related = append(related, file)
			}
		}
	}
	return e.OfferedBy(related, copies(), wording)
}

// relatedFolders returns the file's own package, those that the file imports, and those that
// import its package. An importer may pass a value on to another of its imports, so they count too.
func relatedFolders(e *eval.Evaluator) []string {
	own := sourceOf(e.Own()).folder
	folders := append(importedFolders(e, e.Own()), own)
	nearest := func(space eval.Space) []eval.Symbol {
		files := eval.Around(e.Offerers(space, path.Base(own)), e.Own().Path, maxImporters)
		return e.OfferedBy(files[:min(len(files), maxImporters)], space, path.Base(own))
	}
	for _, importer := range nearest(importers()) {
		if imported := importedFolders(e, importer.Unit); slices.Contains(imported, own) {
			folders = append(append(folders, imported...), sourceOf(importer.Unit).folder)
		}
	}
	for _, hub := range nearest(hubs()) { // whose other imports would relate every package to every other
		folders = append(folders, sourceOf(hub.Unit).folder)
	}
	slices.Sort(folders)
	return slices.Compact(folders)
}

func importedFolders(e *eval.Evaluator, u *eval.Unit) (folders []string) {
	for _, imported := range importsIn(e, u, namedImports) {
		if module := e.Type(u, imported.Decl().Type); isInTree(module) {
			folders = append(folders, module.Text)
		}
	}
	return folders
}
