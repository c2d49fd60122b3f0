package ecmascript

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/modules"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// tree lets a modules.Finder ask its questions through the evaluator.
type tree struct{ *eval.Evaluator }

func (t tree) Exists(path string) bool { return t.Has(path) }

func (t tree) HasAppSources(dir string) bool { return len(t.Tags(appSpace(dir))) > 0 }

func (t tree) Setting(key string) []byte {
	return eval.Setting(t.Evaluator, key, func(value []byte) []byte { return value })
}

func (r rules) Module(e *eval.Evaluator, from *eval.Unit, specifier string, mode facts.Mode) *eval.Type {
	if from.IsPrelude() {
		return eval.NamedModule(specifier, nil) // without a name, so that what it re-exports takes the importer's
	}
	c := checkerOf(e)
	if generated := c.nuxtModule(from, specifier); generated != nil {
		return generated
	}
	form := modules.Static
	switch mode {
	case lower.Required:
		form = modules.Required
	case lower.Dynamic:
		form = modules.Dynamic
	}
	target := c.finder.FindAs(form, from.Path, specifier)
	if target.File != "" {
		if u := e.File(target.File); u != nil && u.Rules == eval.Rules(r) {
			return eval.FileModule(u)
		}
		return eval.Unknown
	}
	module := eval.Unknown
	if ecosystem, name, ok := strings.Cut(target.External, "/"); ok {
		module = eval.ExternalPackage(ecosystem, name).At(pathWithin(specifier, name))
	}
	if specifier != "" && specifier[0] != '.' && len(c.ambient(specifier)) > 0 {
		return eval.NamedModule(specifier, module.Node).Named(module.Outside)
	}
	return module
}

// pathWithin returns what a specifier has after its package's name, without the endings that Node allows.
func pathWithin(specifier, name string) string {
	_, within, _ := strings.Cut(specifier, name+"/")
	within, _, _ = strings.Cut(within, "?")
	return strings.TrimSuffix(strings.TrimSuffix(within, ".js"), "/index")
}

// ambient returns the `declare module` blocks for a specifier, a library's description last.
func (c *checker) ambient(specifier string) []eval.Symbol {
	return append(c.Offered(ambientSpace(), specifier), c.described(specifier)...)
}

func (r rules) ModuleMember(e *eval.Evaluator, module *eval.Type, name string, mode facts.Mode) []eval.Meaning {
	c := checkerOf(e)
	switch {
	case module.Sym.Unit != nil:
		return c.exported(module.Sym.Unit, name, mode)
	case module.Text == "": // globalThis
		if found := c.global(e.Own(), name, mode); len(found) > 0 {
			return found
		}
		if found := e.Builtin(name, mode); len(found) > 0 {
			return found
		}
		return eval.Just(eval.Outside)
	}
	if found := c.nuxtExport(module, name, mode); found != nil {
		return found
	}
	for _, block := range c.ambient(module.Text) {
		if found := e.Follow(e.Named(block, name), nil, mode); len(found) > 0 {
			return found
		}
		if found := c.fromWhole(block, name, mode); len(found) > 0 {
			return found
		}
	}
	if name == "default" && module.Text != "vue" { // Vue 2's is a class
		return eval.Just(module)
	}
	return eval.Just(eval.Outside)
}

// exported looks a name up in a file's exports, and then in those that it passes on.
func (c *checker) exported(module *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	if found := c.ownExport(module, name, mode); len(found) > 0 || name == "default" {
		return found
	}
	return c.passedOn(module, name, mode)
}

func (c *checker) ownExport(module *eval.Unit, name string, mode facts.Mode) []eval.Meaning {
	named := c.Named(module.Root(), name)
	exported := named
	if isHidden := func(s eval.Symbol) bool { return !s.Decl().Is(facts.Exported) }; slices.ContainsFunc(named, isHidden) {
		exported = slices.DeleteFunc(slices.Clone(named), isHidden)
	}
	if found := c.Follow(exported, nil, mode); len(found) > 0 {
		return merged(found)
	}
	if found := c.fromWhole(module.Root(), name, mode); len(found) > 0 {
		return found
	}
	if name == "default" && module.Facts.Traits == lower.CommonJS {
		return eval.Just(eval.FileModule(module))
	}
	if name == "default" && mode == 0 && isComponent(module.Path) {
		return wholeFile(module)
	}
	if !isDeclarationFile(module.Path) {
		return nil
	}
	// A declaration file need not say `export`.
	return c.Follow(slices.DeleteFunc(named, func(s eval.Symbol) bool { return s.Decl().Kind == facts.Alias }), nil, mode)
}

// fromWhole looks a name up in the one value that a module exports, which is also its default.
func (c *checker) fromWhole(module eval.Symbol, name string, mode facts.Mode) []eval.Meaning {
	whole := c.Named(module, lower.Whole)
	if len(whole) == 0 || !c.begin(module, name) {
		return nil
	}
	defer c.end()
	var found []eval.Meaning
	if mode != 0 {
		if qualifier := c.Follow(whole, nil, facts.AsQualifier); len(qualifier) > 0 {
			found = c.Member(c.TypeOf(qualifier), name, mode)
		}
	}
	if len(found) == 0 {
		found = c.Member(c.TypeOf(c.Follow(whole, nil, 0)), name, mode)
	}
	switch {
	case name != "default" || isDeclared(found):
		return found
	case mode == 0 && module.ID == facts.Root:
		return c.required(eval.FileModule(module.Unit))
	}
	return c.Follow(whole, nil, mode)
}

// required returns what require() makes of a module: its one value, which also
// has whatever else the module exports.
func (c *checker) required(module *eval.Type) []eval.Meaning {
	if module.Kind != eval.Module {
		return eval.Just(module)
	}
	if module.Sym.Unit == nil {
		return c.Member(module, "default", 0)
	}
	whole := merged(c.Follow(c.Named(module.Sym, lower.Whole), nil, 0))
	if len(whole) == 0 {
		return eval.Just(module)
	}
	for i, m := range whole {
		if m.Type == nil {
			whole[i].Syms = append(slices.Clip(m.Syms), module.Sym)
		} else if m.Type.Kind != eval.External {
			whole[i].Type = eval.IntersectionOf(m.Type, module)
		}
	}
	return whole
}

// begin notes a lookup that may lead back to itself, and reports false if it has.
func (c *checker) begin(in eval.Symbol, name string) bool {
	if slices.Contains(c.searching, search{in, name}) {
		return false
	}
	c.searching = append(c.searching, search{in, name})
	return true
}

func (c *checker) end() { c.searching = c.searching[:len(c.searching)-1] }
