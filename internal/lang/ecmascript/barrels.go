package ecmascript

// A barrel passes on other modules with `export *`. Searching it from the top costs as
// much as the barrel is wide, for every importer, which makes a build quadratic. So
// a wide barrel is searched from below: an index gives the modules that export the
// name, and another the barrels that pass each of them on.
//
// The second index goes by how a specifier is spelled, and every hit is checked by
// resolving it. Where it misses, as for a package's name, the search from the top goes on.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// maxSearched is how many modules are searched from the top before the index is worth its lookups.
const maxSearched = 16

// exportSpace holds modules, by each name that they export themselves.
func exportSpace() eval.Space { return eval.SpaceOf("ecmascript", "exports") }

// starSpace holds each `export *`, by the starKey of its specifier.
func starSpace() eval.Space { return eval.SpaceOf("ecmascript", "stars") }

// wideSpace holds, by its path, each barrel of more than maxSearched modules, and then its stars of packages.
func wideSpace() eval.Space { return eval.SpaceOf("ecmascript", "wide") }

func offerExports(u *eval.Unit, offers *eval.Offers) {
	file, isDeclared := u.Facts, isDeclarationFile(u.Path)
	stars := file.Named(facts.Root, facts.Hash("*"))
	if len(stars) > maxSearched {
		offers.Symbol(wideSpace(), u.Path, facts.Root)
	}
	for _, id := range stars {
		specifier := file.Text(file.Expr(file.Decls[id].Type))
		offers.Symbol(starSpace(), starKey(u.Path, specifier), id)
		if len(stars) > maxSearched && !strings.HasPrefix(specifier, ".") {
			offers.Symbol(wideSpace(), u.Path, id)
		}
	}
	for _, id := range file.Children(facts.Root) {
		switch d := &file.Decls[id]; {
		case d.Name == "*" || d.Name == "":
		case d.Name == "default":
			offers.Symbol(exportSpace(), defaultPrefix+defaultName(u.Path), facts.Root)
		case d.Is(facts.Exported) || isDeclared && d.Kind != facts.Alias:
			offers.Symbol(exportSpace(), d.Name, facts.Root)
		}
	}
}

// starKey is the path that a relative specifier spells, and the last names of any other.
func starKey(importer, specifier string) string {
	if strings.HasPrefix(specifier, ".") {
		return moduleKey(path.Join(path.Dir(importer), specifier))
	}
	_, afterAlias, _ := strings.Cut(moduleKey(specifier), "/")
	return lastNames(afterAlias, 2)
}

// moduleKey drops what a specifier may leave out of a path.
func moduleKey(file string) string {
	switch extension := path.Ext(file); extension {
	case ".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs":
		file = strings.TrimSuffix(strings.TrimSuffix(file, extension), ".d")
	}
	if path.Base(file) == "index" {
		return path.Dir(file)
	}
	return file
}

func lastNames(file string, count int) string {
	names := strings.Split(file, "/")
	return "…/" + strings.Join(names[max(len(names)-count, 0):], "/")
}

// exporters maps each module to those that export a name through it, itself or the nearest first.
func (c *checker) exporters(name string) map[*eval.Unit][]*eval.Unit {
	return eval.Remember(c.Evaluator, name, func() map[*eval.Unit][]*eval.Unit {
		type step struct{ module, origin *eval.Unit }
		var queue []step
		for _, s := range c.Offered(exportSpace(), name) {
			queue = append(queue, step{s.Unit, s.Unit})
		}
		through, seen := map[*eval.Unit][]*eval.Unit{}, map[step]bool{}
		for ; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			if seen[at] {
				continue
			}
			seen[at], through[at.module] = true, append(through[at.module], at.origin)
			for _, barrel := range c.barrelsOf(at.module) {
				queue = append(queue, step{barrel, at.origin})
			}
		}
		return through
	})
}

func (c *checker) barrelsOf(module *eval.Unit) (barrels []*eval.Unit) {
	key := moduleKey(module.Path)
	for _, spelling := range [...]string{key, lastNames(key, 2), lastNames(key, 1)} {
		for _, star := range c.Offered(starSpace(), spelling) {
			if c.Type(star.Unit, star.Decl().Type).Sym.Unit == module {
				barrels = append(barrels, star.Unit)
			}
		}
	}
	return barrels
}

// passedOn looks a name up, breadth first, in the modules that a file passes on with `export *`.
func (c *checker) passedOn(module *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	var opaque []eval.Meaning
	var indexed map[*eval.Unit][]*eval.Unit
	queue, seen := []*eval.Unit{module}, map[*eval.Unit]bool{module: true}
	for ; len(queue) > 0; queue = queue[1:] {
		if wide := c.Offered(wideSpace(), queue[0].Path); indexed == nil && (len(wide) > 0 || len(seen) > maxSearched) {
			indexed = c.exporters(name)
			for _, barrel := range slices.Concat([]*eval.Unit{module}, queue) {
				if found := c.firstExport(indexed[barrel], name, mode); len(found) > 0 {
					return found
				}
			}
			// No module of the tree exports the name, so it is an outside package's if it is anybody's.
			for _, star := range wide {
				if t := c.Type(star.Unit, star.Decl().Type); len(indexed) == 0 && t.Kind == eval.External {
					opaque = c.fromEither(opaque, t, name, mode)
				}
			}
			if len(indexed) == 0 && len(opaque) > 0 && opaque[0].Outside != nil {
				return opaque
			}
		}
		for _, star := range c.Named(queue[0].Root(), "*") {
			switch t := c.Type(star.Unit, star.Decl().Type); {
			case t.Kind != eval.Module || t.Sym.Unit == nil:
				if opaque == nil || t.Kind == eval.KindUnknown {
					opaque = c.Member(t, name, mode)
				} else {
					opaque = c.fromEither(opaque, t, name, mode)
				}
			case !seen[t.Sym.Unit]:
				if found := c.firstExport(append([]*eval.Unit{t.Sym.Unit}, indexed[t.Sym.Unit]...), name, mode); len(found) > 0 {
					return found
				}
				queue, seen[t.Sym.Unit] = append(queue, t.Sym.Unit), true
			}
		}
	}
	return opaque
}

func (c *checker) firstExport(modules []*eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	for _, module := range modules {
		if found := c.ownExport(module, name, mode); len(found) > 0 {
			return found
		}
	}
	return nil
}

// fromEither looks a name up in one more outside module that a barrel passes on. Of two, either may have it.
func (c *checker) fromEither(earlier []eval.Meaning, module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	found := c.Member(module, name, mode)
	switch {
	case len(earlier) == 0:
		return found
	case len(earlier[0].Syms) > 0 || earlier[0].Outside == nil || len(found) == 0 || found[0].Outside.Equals(earlier[0].Outside):
		return earlier
	}
	return eval.NameOutside(eval.Just(eval.Outside), eval.NameIn("npm", graphdoc.UnknownPackage, name))
}
