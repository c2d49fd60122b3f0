package ecmascript

// This file finds what the names and tags of a component's markup stand for,
// where its own script doesn't say.

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/lower"
	"github.com/compass-graph/compass/internal/lang/ecmascript/markup"
	"github.com/compass-graph/compass/internal/lang/eval"
)

func isComponent(file string) bool {
	extension := strings.ToLower(path.Ext(file))
	return extension == ".vue" || extension == ".svelte" || extension == ".astro"
}

// wholeFile is the meaning of a component that declares no default export.
func wholeFile(u *eval.Unit) []eval.Meaning {
	return []eval.Meaning{{Syms: []eval.Symbol{u.Root()}, Type: eval.Unknown}}
}

// isOwn reports whether a lookup found a declaration of the tree, rather than of the prelude.
func isOwn(found []eval.Meaning) bool {
	return len(found) > 0 && len(found[0].Syms) > 0 && !found[0].Syms[0].Unit.IsPrelude()
}

// withType keeps what a lookup found, and changes its type.
func (c *checker) withType(found []eval.Meaning, change func(*eval.Type) *eval.Type) []eval.Meaning {
	changed := slices.Clone(found)
	for i := range changed {
		changed[i].Type = change(c.TypeOf(found[i : i+1]))
	}
	return changed
}

// unref returns the value of a Vue ref, and any other type as it is.
func unref(t *eval.Type) *eval.Type {
	return eval.Distribute(t, func(part *eval.Type) *eval.Type {
		switch {
		case !isBuiltin(part, "__Ref"):
			return part
		case len(part.Args) == 0:
			return eval.Unknown
		}
		return part.Args[0]
	})
}

// stored returns the value of a Svelte store: what its subscribers are given.
func (c *checker) stored(store *eval.Type) *eval.Type {
	if store.Kind == eval.External {
		return store
	}
	return c.firstParameter(c.firstParameter(c.MemberType(store, "subscribe")))
}

func (c *checker) firstParameter(function *eval.Type) *eval.Type {
	for _, s := range c.Signatures(function, false) {
		if t := c.ParamType(s, 0, ""); t != nil {
			return c.Substitute(t, s.Env)
		}
	}
	return eval.Unknown
}

// each returns what a loop in markup yields. Vue also loops over the values of an object.
func (c *checker) each(t *eval.Type) *eval.Type {
	if item := c.apply(lower.OpItem, t); item != eval.Unknown {
		return item
	}
	return c.apply(opValues, t)
}

// inOptions searches the options of a Vue component, and then those that they mix in or extend.
func (c *checker) inOptions(instance *eval.Type, lookUp func(options *eval.Type) []eval.Meaning) []eval.Meaning {
	var seen []eval.Symbol
	var search func(options *eval.Type) []eval.Meaning
	search = func(options *eval.Type) []eval.Meaning {
		if options.Kind == eval.Meta {
			return lookUp(options)
		}
		if options.Kind != eval.Instance || slices.Contains(seen, options.Sym) {
			return nil
		}
		seen = append(seen, options.Sym)
		if found := lookUp(options); isOwn(found) {
			return found
		}
		mixins := c.MemberType(options, "mixins")
		others := mixins.Args // a tuple
		if isBuiltin(mixins, "Array") && len(others) > 0 {
			others = others[0].Parts()
		}
		for _, other := range slices.Backward(append([]*eval.Type{c.MemberType(options, "extends")}, others...)) {
			if found := search(other); isOwn(found) {
				return found
			}
		}
		return nil
	}
	for _, options := range instance.Args[1:min(len(instance.Args), 3)] {
		if found := search(options); isOwn(found) {
			return found
		}
	}
	return nil
}

// optionsMember looks a name up in the sections of some options that give `this` its members.
func (c *checker) optionsMember(options *eval.Type, name string) []eval.Meaning {
	if options.Kind == eval.Meta { // a class component
		return c.Member(c.Instance(options), name, 0)
	}
	section := func(key string) *eval.Type { return c.MemberType(options, key) }
	if found := c.Member(section("methods"), name, 0); isOwn(found) {
		return found
	}
	if found := c.Member(section("computed"), name, 0); isOwn(found) {
		return c.withType(found, c.resultOf)
	}
	for _, key := range [...]string{"setup", "data"} {
		if found := c.Member(c.apply(lower.OpAwait, c.resultOf(section(key))), name, 0); isOwn(found) {
			return c.withType(found, unref)
		}
	}
	return c.Member(section(lower.GivenMember), name, 0)
}

// instanceMember looks a name up in a Vue component's `this`, or in what its template sees.
func (c *checker) instanceMember(instance *eval.Type, name string) []eval.Meaning {
	from := instance.Args[0].Sym.Unit
	if found := c.inOptions(instance, func(options *eval.Type) []eval.Meaning { return c.optionsMember(options, name) }); found != nil {
		return found
	}
	if !isBuiltin(instance, lower.Template) {
		// Other frameworks have functions of the same names as Vue's, and leave `this` as it is.
		if found := c.Member(instance.Args[1], name, 0); isOwn(found) {
			return found
		}
	} else {
		if found := c.Member(instance.Args[3], name, 0); isOwn(found) {
			return found
		}
		if found := c.autoImported(from, use{lower.Template, name, 0}); found != nil {
			return found
		}
		if found := c.registered(instance, lower.RegisteredFilter, use{lower.Template, name, 0}); found != nil {
			return found
		}
	}
	if found := c.inApplication(from, lower.RegisteredProperty, name); found != nil {
		return c.noted(from, use{lower.Template, name, 0}, convention{rule: ruleRegistered}, found)
	}
	if strings.HasPrefix(name, "$") {
		return eval.Just(eval.Outside) // Vue's own, or a plugin's
	}
	return eval.Just(eval.Unknown)
}

// inSection looks a tag or a directive up in the component's own option for them.
func (c *checker) inSection(instance *eval.Type, kind, name string) (found []eval.Meaning) {
	c.inOptions(instance, func(options *eval.Type) []eval.Meaning {
		section := c.MemberType(options, kind+"s")
		for _, spelling := range spellings(name) {
			// An entry counts even if it leads outside the tree.
			if found == nil && section.Kind == eval.Instance {
				if member := c.Member(section, spelling, 0); isOwn(member) {
					found = member
				} else if len(c.Named(section.Sym, spelling)) > 0 {
					found = eval.Just(c.TypeOf(member))
				}
			}
		}
		return found
	})
	return found
}

// registered finds a directive or a filter, which the component or its application must have registered.
func (c *checker) registered(instance *eval.Type, kind string, wanted use) []eval.Meaning {
	if found := c.inSection(instance, kind, wanted.name); found != nil {
		return found
	}
	from := instance.Args[0].Sym.Unit
	return c.noted(from, wanted, convention{rule: ruleRegistered}, c.registeredAs(from, kind, wanted.name))
}

// tag finds the component that a Vue tag stands for.
func (c *checker) tag(instance *eval.Type, wanted use) []eval.Meaning {
	from, name := instance.Args[0].Sym.Unit, pascal(wanted.name)
	if len(instance.Args) > 1 && c.hasName(instance.Args[1], name) {
		return wholeFile(from)
	}
	if found := c.inSection(instance, lower.RegisteredComponent, wanted.name); found != nil {
		return found
	}
	if found := c.autoComponent(from, wanted); found != nil {
		return found
	}
	found := c.registeredAs(from, lower.RegisteredComponent, wanted.name)
	for _, m := range c.inApplication(from, lower.RegisteredComponent, lower.OwnName) {
		if c.hasName(c.TypeOf([]eval.Meaning{m}), name) {
			found = append(found, m)
		}
	}
	switch {
	case found != nil:
		return c.noted(from, wanted, convention{rule: ruleRegistered}, found)
	case pascal(stem(from.Path)) == name:
		return wholeFile(from)
	case c.inApplication(from, lower.RegisteredComponent, lower.ComputedName) != nil:
		return eval.Just(eval.Unknown)
	}
	return eval.Just(eval.Outside) // a library's, since the tree registers no such name
}

// hasName reports whether some options have this name, given in PascalCase.
func (c *checker) hasName(options *eval.Type, name string) bool {
	own := c.MemberType(options, "name")
	return own.Kind == eval.Literal && pascal(own.Text) == name
}

// registeredSpace holds what applications register, by its name in lower.Notes.
func registeredSpace() eval.Space { return eval.SpaceOf("ecmascript", "registered") }

// spellings lists the names under which Vue looks for a tag, a directive or a filter.
func spellings(name string) [3]string { return [3]string{name, markup.Camel(name), pascal(name)} }

// registeredAs returns what an application registers under a name, alone or in a loop over an object.
func (c *checker) registeredAs(from *eval.Unit, kind, name string) []eval.Meaning {
	if found := c.inApplication(from, kind, pascal(name)); found != nil {
		return found
	}
	for _, object := range c.TypeOf(c.inApplication(from, kind, lower.EveryKey)).Parts() {
		for _, spelling := range spellings(name) {
			if found := c.Member(object, spelling, 0); isOwn(found) {
				return found
			}
		}
	}
	return nil
}

// inApplication returns what the code of a file's own program registers under a name, or nil.
func (c *checker) inApplication(from *eval.Unit, kind, name string) (found []eval.Meaning) {
	for _, s := range c.Offered(registeredSpace(), kind+" "+name) {
		if isTest(s.Unit.Path) || !c.isInProgramOf(from, s.Unit) {
			continue
		}
		if meanings := c.Follow([]eval.Symbol{s}, nil, 0); len(meanings) > 0 {
			found = append(found, meanings...)
		} else {
			found = append(found, eval.Meaning{Type: eval.Unknown})
		}
	}
	return merged(found)
}

// isInProgramOf reports whether a file lies in or below the folder of another's program.
func (c *checker) isInProgramOf(file, other *eval.Unit) bool {
	return isBelow(c.finder.Scope(other.Path), file.Path)
}
