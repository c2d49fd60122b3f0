package nominal

// This file joins the parts of C#'s partial types. A type may have thousands, so none lists
// the others: each part offers its members under the type's full name, and a lookup
// reads only the parts that have the name.

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// manyParts is the most files that are all read where one of them would do.
const manyParts = 16

// Besides its members, a part offers itself under these names.
const (
	anyPart   = "<part>"
	namedPart = "<named part>" // one whose file is named after it
	// basesPart comes before a digest of the part's header, so that a repeated list of bases is read once.
	basesPart = "<bases>"
)

// partsOf holds what the parts of a type offer. Its tags are the names that start with basesPart.
func partsOf(key string) eval.Space { return eval.SpaceOf("partial type", key) }

func typeKey(outer, name string, arity int) string {
	return outer + "." + name + "`" + strconv.Itoa(arity)
}

func isPartialType(d *facts.Decl) bool { return d.Is(Partial) && d.Kind.IsType() }

// keyOf returns the full name of a type. It climbs by the given function.
func keyOf(s eval.Symbol, parentOf func(eval.Symbol) eval.Symbol) string {
	parent := parentOf(s)
	outer, isTop := packageOf(s.Unit, parent.Decl())
	if !isTop {
		outer = keyOf(parent, parentOf)
	}
	return typeKey(outer, s.Decl().Name, len(s.Decl().TypeParams))
}

func isNamedAfterFile(s eval.Symbol) bool {
	file := path.Base(s.Unit.Path)
	return strings.TrimSuffix(file, path.Ext(file)) == s.Decl().Name
}

func offerParts(u *eval.Unit, offers *eval.Offers) {
	parentOf := func(s eval.Symbol) eval.Symbol { return eval.Symbol{Unit: u, ID: s.Decl().Parent} }
	for i := range u.Facts.Decls {
		part := eval.Symbol{Unit: u, ID: facts.DeclID(i)}
		if !isPartialType(part.Decl()) {
			continue
		}
		space := partsOf(keyOf(part, parentOf))
		offers.Symbol(space, anyPart, part.ID)
		if isNamedAfterFile(part) {
			offers.Symbol(space, namedPart, part.ID)
		}
		if len(part.Decl().Bases) > 0 {
			name := basesPart + strconv.FormatUint(facts.Hash(part.Decl().Signature), 36)
			offers.Tag(space, name)
			offers.Symbol(space, name, part.ID)
		}
		for _, member := range u.Facts.Children(part.ID) {
			if name := u.Facts.Decls[member].Name; name != "" {
				offers.Symbol(space, name, member)
			}
		}
	}
}

func (r *Rules) spaceOfParts(e *eval.Evaluator, part eval.Symbol) eval.Space {
	return eval.Remember(e, part, func() eval.Space { return partsOf(keyOf(part, e.Parent)) })
}

// firstInModule returns up to count of the sorted files that belong to the module of a folder.
func (r *Rules) firstInModule(e *eval.Evaluator, files []string, folder string, count int) (first []string) {
	for _, file := range eval.Within(files, folder) {
		if r.moduleAt(e, path.Dir(file)).Folder == folder {
			if first = append(first, file); len(first) == count {
				break
			}
		}
	}
	return first
}

// partsWith returns an Instance, and then the same as each other part that has a member of some name.
func (r *Rules) partsWith(e *eval.Evaluator, t *eval.Type, name string) []*eval.Type {
	parts := []*eval.Type{t}
	if !isPartialType(t.Sym.Decl()) {
		return parts
	}
	space, folder := r.spaceOfParts(e, t.Sym), r.moduleOf(e, t.Sym.Unit).Folder
	all := e.Offerers(space, name)
	members := e.OfferedBy(r.firstInModule(e, all, folder, manyParts), space, name)
	// Overloads add up, whereas any part of a nested type stands for all of them.
	if len(all) > manyParts && len(members) > 0 && !isPartialType(members[0].Decl()) {
		files := r.firstInModule(e, all, folder, maxNamesakes+1)
		if e.Exceeds(len(files), maxNamesakes, "parts of one type that have one member") {
			return parts
		}
		members = e.OfferedBy(files, space, name)
	}
	for _, member := range members {
		if part := e.Parent(member); part != t.Sym && part != parts[len(parts)-1].Sym {
			parts = append(parts, eval.AsPart(t, part))
		}
	}
	return parts
}

// PartsWithBases finds them in the type's own module.
func (r *Rules) PartsWithBases(e *eval.Evaluator, declared eval.Symbol) (parts []eval.Symbol) {
	if !isPartialType(declared.Decl()) {
		return nil
	}
	space, folder := r.spaceOfParts(e, declared), r.moduleOf(e, declared.Unit).Folder
	for _, name := range e.Tags(space) {
		parts = append(parts, e.OfferedBy(r.firstInModule(e, e.Offerers(space, name), folder, 1), space, name)...)
		if e.Exceeds(len(parts), maxAncestors, "supertypes of one type") {
			break
		}
	}
	return parts
}

// SameType joins the partial types of one name in one module.
func (r *Rules) SameType(e *eval.Evaluator, a, b eval.Symbol) bool {
	return isPartialType(a.Decl()) && isPartialType(b.Decl()) &&
		r.spaceOfParts(e, a) == r.spaceOfParts(e, b) && r.sameModule(e, a.Unit, b.Unit)
}

// filesInReach chooses among the many files that declare a name in a namespace. It takes those of
// the modules that a file sees first, and of a type in many parts only the ones that stand for it.
func (s *search) filesInReach(from *eval.Unit, files []string, key string) (chosen []string) {
	r, e, own := s.rules, s.Evaluator, s.rules.moduleOf(s.Evaluator, from)
	parts, named := s.Offerers(partsOf(key), anyPart), s.Offerers(partsOf(key), namedPart)
	add := func(folder string) {
		if some := r.firstInModule(e, parts, folder, manyParts); len(some) == manyParts {
			chosen = slices.Concat(chosen, some[:1], r.firstInModule(e, named, folder, 1))
		} else {
			chosen = append(chosen, r.firstInModule(e, files, folder, maxNamesakes+1)...)
		}
	}
	add(own.Folder)
	for _, folder := range own.Needs {
		add(folder)
	}
	moduleOf := func(file string) string { return r.moduleAt(e, path.Dir(file)).Folder }
	switch {
	case len(chosen) > 0:
		return chosen
	case len(parts) == len(files) && moduleOf(files[0]) == moduleOf(files[len(files)-1]):
		add(moduleOf(files[0]))
		return chosen
	}
	return files[:min(len(files), maxNamesakes+1)]
}
