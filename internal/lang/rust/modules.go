package rust

// This file is the module tree: which file a `mod name;` means, and which crate a file is in.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// maxModuleDepth ends the climb from files that declare each other.
const maxModuleDepth = 64

// moduleSpace offers each `mod name;` under the paths of the files that it may mean.
func moduleSpace() eval.Space { return eval.SpaceOf("rust/modules") }

func moduleOf(scope eval.Symbol) *eval.Type { return &eval.Type{Kind: eval.Module, Sym: scope} }

func isOutsideModule(t *eval.Type) bool { return t.Kind == eval.Module && t.Sym.Unit == nil }

// modulePaths lists the files that a specifier may mean, from a file that owns its folder or doesn't.
func modulePaths(from, specifier string, mode facts.Mode, ownsFolder bool) []string {
	folder := path.Dir(from)
	if !ownsFolder && mode&besideFile == 0 {
		folder = strings.TrimSuffix(from, path.Ext(from))
	}
	file := join(folder, specifier)
	if mode&exactPath != 0 {
		return []string{file}
	}
	return []string{file + ".rs", file + "/mod.rs"}
}

func specifierOf(mod eval.Symbol) (string, facts.Mode) {
	x := mod.Unit.Facts.Expr(mod.Decl().Type)
	return mod.Unit.Facts.Text(x), x.Mode
}

func offerModules(u *eval.Unit, offers *eval.Offers) {
	for i := range u.Facts.Decls {
		if mod := (eval.Symbol{Unit: u, ID: facts.DeclID(i)}); mod.Decl().Is(isModFile) {
			specifier, mode := specifierOf(mod)
			for _, file := range append(modulePaths(u.Path, specifier, mode, true), modulePaths(u.Path, specifier, mode, false)...) {
				offers.Symbol(moduleSpace(), file, mod.ID)
			}
		}
	}
}

func (r *resolver) moduleFile(from *eval.Unit, specifier string, mode facts.Mode) *eval.Unit {
	for _, file := range modulePaths(from.Path, specifier, mode, r.ownsFolder(from)) {
		if u := r.File(file); u != nil && u != from && u.Language == from.Language {
			return u
		}
	}
	return nil
}

// ownsFolder reports whether the files of a file's modules lie beside it, rather than in a folder of its name.
func (r *resolver) ownsFolder(u *eval.Unit) bool {
	if path.Base(u.Path) == "mod.rs" {
		return true
	}
	mod := r.declarationOf(u)
	if mod.Unit == nil {
		return true
	}
	_, mode := specifierOf(mod)
	return mode&exactPath != 0
}

// declarationOf returns the first `mod name;` that means a file, or none for the root of a crate.
func (r *resolver) declarationOf(u *eval.Unit) eval.Symbol {
	return r.parents.Get(u, func() (none eval.Symbol) {
		r.parents[u] = none // what a cycle sees
		if u.IsPrelude() || r.setting(rootKey(u.Path)) != "" {
			return none
		}
		for _, mod := range r.Offered(moduleSpace(), u.Path) {
			if r.leadsTo(mod, u) {
				return mod
			}
		}
		return none
	})
}

func (r *resolver) leadsTo(mod eval.Symbol, u *eval.Unit) bool {
	specifier, mode := specifierOf(mod)
	return r.moduleFile(mod.Unit, specifier, mode) == u
}

func (r *resolver) crateRoot(u *eval.Unit) *eval.Unit {
	for range maxModuleDepth {
		mod := r.declarationOf(u)
		if mod.Unit == nil {
			break
		}
		u = mod.Unit
	}
	return u
}

func isModuleScope(s eval.Symbol) bool { return s.ID == facts.Root || s.Decl().Is(isModule) }

func (r *resolver) moduleAround(s eval.Symbol) eval.Symbol {
	for s = r.host(s); !isModuleScope(s); {
		s = r.host(r.Parent(s))
	}
	return s
}

// host returns the scope that an include! puts a file's items in. It returns any other scope as it is.
func (r *resolver) host(scope eval.Symbol) eval.Symbol {
	for depth := 0; scope.ID == facts.Root && depth < maxModuleDepth; depth++ {
		include := r.declarationOf(scope.Unit)
		if include.Unit == nil || include.Decl().Name != includeName {
			break
		}
		scope = r.Parent(include)
	}
	return scope
}

// namedIn returns the items of a name in a scope, and in the files that it includes.
func (r *resolver) namedIn(scope eval.Symbol, name string) []eval.Symbol {
	if !scope.Decl().Is(hasMacros) {
		return r.Named(scope, name)
	}
	bodies := eval.Remember(r.Evaluator, scope, func() []eval.Symbol {
		bodies := []eval.Symbol{scope}
		for i := 0; i < len(bodies) && r.step(); i++ {
			for _, include := range r.Named(bodies[i], includeName) {
				specifier, mode := specifierOf(include)
				if u := r.moduleFile(include.Unit, specifier, mode); u != nil && !slices.Contains(bodies, u.Root()) {
					bodies = append(bodies, u.Root())
				}
			}
		}
		return bodies
	})
	var items []eval.Symbol
	for _, body := range bodies {
		items = append(items, r.Named(body, name)...)
	}
	return items
}

// parentModule returns none for the root of a crate.
func (r *resolver) parentModule(module eval.Symbol) eval.Symbol {
	if module.ID == facts.Root {
		if module = r.declarationOf(module.Unit); module.Unit == nil {
			return module
		}
	}
	return r.moduleAround(r.Parent(module))
}

// parentModules has one for each declaration, where several crates include a file.
func (r *resolver) parentModules(module eval.Symbol) []eval.Symbol {
	if module.ID != facts.Root {
		return []eval.Symbol{r.parentModule(module)}
	}
	if r.declarationOf(module.Unit).Unit == nil {
		return nil
	}
	return r.includers.Get(module.Unit, func() (parents []eval.Symbol) {
		for _, mod := range r.Offered(moduleSpace(), module.Unit.Path) {
			if r.leadsTo(mod, module.Unit) {
				parents = append(parents, r.moduleAround(mod))
			}
		}
		return slices.Compact(parents)
	})
}

func (r *resolver) super(scope *eval.Type) *eval.Type {
	if scope.Kind == eval.Module && !isOutsideModule(scope) {
		if parent := r.parentModule(r.moduleAround(scope.Sym)); parent.Unit != nil {
			return moduleOf(parent)
		}
	}
	return eval.Unknown
}

// packageAround returns the folder of the nearest package at or above a folder, or "".
func (r *resolver) packageAround(folder string) string {
	return r.packages.Get(folder, func() string {
		if r.setting(packageKey(folder)) != "" {
			return folder
		} else if folder == "." {
			return ""
		}
		return r.packageAround(path.Dir(folder))
	})
}

func (r *resolver) packageOf(u *eval.Unit) string {
	return r.packageAround(path.Dir(r.crateRoot(u).Path))
}

func (r *resolver) pathsStartAtRoot(u *eval.Unit) bool {
	return r.setting(packageKey(r.packageOf(u))) == pathsFromRoot
}

// externCrate returns the crate that a file knows by a name, or nil.
func (r *resolver) externCrate(from *eval.Unit, name string) *eval.Type {
	target := r.setting(crateKey(r.packageOf(from), name))
	if published, ok := strings.CutPrefix(target, outsideMark); ok {
		return outsideCrate(published)
	}
	if target != "" {
		if u := r.File(target); u != nil && u.Language == from.Language {
			return eval.FileModule(u)
		}
	}
	if isStandardCrate(name) || name == "proc_macro" || name == "test" {
		return outsideCrate(name)
	}
	return nil
}

func isStandardCrate(name string) bool { return name == "std" || name == "core" || name == "alloc" }

// outsideCrate is a Module whose Node is the crate's placeholder. Those below it have their name as Text.
func outsideCrate(published string) *eval.Type {
	crate := eval.ExternalPackage("cargo", published)
	return eval.NamedModule("", crate.Node).Named(crate.Outside)
}
