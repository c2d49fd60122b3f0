package php

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// spaceOf holds the classes, the functions or the constants, by their folded full names.
func spaceOf(mode facts.Mode) eval.Space {
	switch {
	case mode&asFunction != 0:
		return eval.SpaceOf("php", "functions")
	case mode&asConstant != 0:
		return eval.SpaceOf("php", "constants")
	}
	return eval.SpaceOf("php", "classes")
}

// namespaceSpace has a tag if the tree declares this namespace, or one inside it.
func namespaceSpace(name string) eval.Space {
	return eval.SpaceOf("php", "namespace", strings.ToLower(name))
}

const maxNamespaceLevels = 32

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	decls := u.Facts.Decls
	namespaces := make([]string, len(decls))
	for i := 1; i < len(decls); i++ {
		d, mode := &decls[i], facts.AsType
		switch namespaces[i] = namespaces[d.Parent]; {
		case d.Kind == facts.Namespace:
			namespaces[i] = d.Name
			for name, levels := d.Name, 0; strings.Contains(name, `\`) && levels < maxNamespaceLevels; levels++ {
				name = name[:strings.LastIndexByte(name, '\\')]
				offers.Tag(namespaceSpace(name), "declared")
			}
			continue
		case d.Name == "":
			continue
		case d.Kind == facts.Function:
			mode = asFunction
		case d.Kind == facts.Constant && !decls[d.Parent].Kind.IsType():
			mode = asConstant
		case !d.Kind.IsType():
			continue
		}
		offers.Symbol(spaceOf(mode), folded(namespaces[i]+d.Name, mode), facts.DeclID(i))
	}
}

func (r rules) Name(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	if found, ok := declarations(e, from, name, mode); !ok {
		return eval.Just(eval.Unknown)
	} else if len(found) > 0 {
		return e.Follow(found, nil, mode)
	}
	if mode&orGlobal != 0 {
		return r.Name(e, from, name[strings.LastIndexByte(name, '\\')+1:], mode&^orGlobal)
	}
	if found := e.Builtin(name, mode); len(found) > 0 && found[0].Syms[0].Decl().Kind.IsType() == (mode&asFunction == 0) {
		return found
	}
	if found := describedName(e, name, mode); len(found) > 0 {
		return eval.NameOutside(found, r.outsideName(e, from, name, mode))
	}
	return eval.NameOutside(eval.Just(eval.Outside), r.outsideName(e, from, name, mode))
}

// outsideName is nil for a name without a namespace, which is taken for one of PHP's own.
func (r rules) outsideName(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) *eval.OutsideName {
	if !strings.Contains(name, `\`) {
		return nil
	}
	module := r.Module(e, from, name, mode)
	if module.Kind != eval.External {
		return nil
	}
	return module.At(strings.ReplaceAll(strings.TrimPrefix(name, module.Text+`\`), `\`, ".")).Outside
}

// declarations returns what a full name means to a file. Of several, it prefers the
// file's own, then the one that Composer would load, then those of the file's package.
// It is not ok where too many are left.
func declarations(e *eval.Evaluator, from *eval.Unit, name string, mode facts.Mode) (found []eval.Symbol, ok bool) {
	space, key := spaceOf(mode), folded(name, mode)
	files := e.Offerers(space, key)
	if len(files) == 0 {
		return nil, true
	}
	found = eval.Remember(e, lookup{from, name, mode}, func() []eval.Symbol {
		if len(files) == 1 {
			return e.Offered(space, key)
		}
		if own := e.OfferedBy([]string{from.Path}, space, key); len(own) > 0 {
			return own
		}
		return nearest(e, from, name, e.OfferedBy(filesToCompare(e, from, name, files), space, key))
	})
	if len(found) == 0 {
		return nil, !e.TooMany(len(files))
	}
	return found, !e.TooMany(len(found))
}

// maxCompared is the most files among which a name is chosen one by one.
const maxCompared = 2 * eval.MaxCandidates

// filesToCompare returns those that could win of the files that declare a name, or none if they are too many.
func filesToCompare(e *eval.Evaluator, from *eval.Unit, name string, files []string) []string {
	if own := composerPackages(e).around(from.Path); own != nil {
		for _, file := range own.filesOf(name) {
			if _, declares := slices.BinarySearch(files, file); declares {
				return own.filesOf(name)
			}
		}
		if near := eval.Within(files, own.Folder); len(files) > maxCompared && len(near) > 0 {
			files = near
		}
	}
	if len(files) > maxCompared {
		return nil
	}
	return files
}

// nearest prefers the declarations in a file's own package, and then those that their package would load.
func nearest(e *eval.Evaluator, from *eval.Unit, name string, found []eval.Symbol) []eval.Symbol {
	packages := composerPackages(e)
	own := packages.around(from.Path)
	for _, preferred := range [...]func(*eval.Unit) bool{
		func(u *eval.Unit) bool { return packages.around(u.Path) == own },
		func(u *eval.Unit) bool { return packages.around(u.Path).autoloads(name, u.Path) },
	} {
		if kept := slices.DeleteFunc(slices.Clone(found), func(s eval.Symbol) bool { return !preferred(s.Unit) }); len(kept) > 0 {
			found = kept
		}
	}
	return found
}

type lookup struct {
	from *eval.Unit
	name string
	mode facts.Mode
}

func (rules) Module(e *eval.Evaluator, from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	if mode == asFile {
		if u := e.File(path.Join(path.Dir(from.Path), specifier)); u != nil {
			return eval.FileModule(u)
		}
		return eval.Unknown
	}
	var files []*eval.Type
	found, ok := declarations(e, from, specifier, mode)
	if !ok {
		return eval.Unknown
	}
	for _, s := range found {
		files = append(files, eval.FileModule(s.Unit))
	}
	vendor, _, qualified := strings.Cut(specifier, `\`)
	switch {
	case len(files) > 0:
		return eval.UnionOf(files...)
	case len(e.Tags(namespaceSpace(specifier))) > 0:
		return eval.NamedModule(specifier, nil)
	case !qualified:
		return eval.ExternalPackage("composer", "php")
	}
	if name := lockedPackage(e, specifier); name != "" {
		return eval.ExternalPackage("composer", name)
	}
	if len(e.Tags(namespaceSpace(specifier[:strings.LastIndexByte(specifier, '\\')]))) > 0 {
		return eval.Unknown // a name that a namespace of the tree lacks
	}
	return eval.ExternalPackage("composer", vendor)
}
