package ruby

import (
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// constants holds them by full name, with dots between its parts. Where that name
// depends on other files, as that of "class A::B" inside a module does, the constant
// is in unplaced instead, by its last name.
func constants() eval.Space { return eval.SpaceOf("ruby", "constants") }
func unplaced() eval.Space  { return eval.SpaceOf("ruby", "unplaced") }
func functions() eval.Space { return eval.SpaceOf("ruby", "functions") }

// These serve a class that many files reopen. The first holds the constants whose
// file is named after them, and the second the methods and fields of one class.
func homes() eval.Space                 { return eval.SpaceOf("ruby", "homes") }
func membersOf(class string) eval.Space { return eval.SpaceOf("ruby", "members", class) }

// namespace has a tag if some file opens a class or module of this name. A file that
// only nests classes in it offers no symbol, or every file would read every other.
func namespace(name string) eval.Space { return eval.SpaceOf("ruby", "namespace", name) }

func (rules) Offer(u *eval.Unit, offers *eval.Offers) {
	offerRequired(u, offers)
	if path.Ext(u.Path) == ".gemspec" {
		offers.Tag(gems(), path.Dir(u.Path))
	}
	decls := u.Facts.Decls
	names := make([]string, len(decls)) // empty where unplaced
	for i := range decls {
		d, id := &decls[i], facts.DeclID(i)
		if d.Kind == facts.Function {
			offers.Symbol(functions(), d.Name, id)
		} else if d.Name == reopensField && d.Kind == facts.Field {
			offers.Symbol(patches(), writtenName(eval.Symbol{Unit: u, ID: id}), id)
		}
		if owner := names[d.Parent]; owner != "" && (d.Kind == facts.Method || d.Kind == facts.Field) {
			offers.Symbol(membersOf(owner), d.Name, id)
		}
		if d.Name == "" || d.Is(ofSingleton) || !d.Kind.IsType() && d.Kind != facts.Constant {
			continue
		}
		if d.Parent == facts.Root || d.Is(rooted) {
			names[i] = d.MemberName()
		} else if outer := names[d.Parent]; d.Receiver == "" && outer != "" && len(outer) < maxFullName {
			names[i] = outer + "." + d.Name
		} else {
			offers.Symbol(unplaced(), d.Name, id)
			continue
		}
		atHome := isHome(eval.Symbol{Unit: u, ID: id})
		if atHome {
			offers.Symbol(homes(), names[i], id)
		}
		if atHome || !onlyNests(u, id) {
			offers.Symbol(constants(), names[i], id)
		}
		if d.Kind.IsType() {
			offers.Tag(namespace(names[i]), "open")
		}
		for qualifiers := d.Receiver; qualifiers != ""; qualifiers = qualifiers[:max(strings.LastIndexByte(qualifiers, '.'), 0)] {
			offers.Tag(namespace(qualifiers), "open")
		}
	}
}

func onlyNests(u *eval.Unit, id facts.DeclID) bool {
	children := u.Facts.Children(id)
	return u.Facts.Decls[id].Kind.IsType() && len(children) > 0 &&
		!slices.ContainsFunc(children, func(child facts.DeclID) bool { return !u.Facts.Decls[child].Kind.IsType() })
}

// isHome reports whether a constant's file is named after it.
func isHome(s eval.Symbol) bool {
	return strings.EqualFold(strings.ReplaceAll(strings.TrimSuffix(path.Base(s.Unit.Path), ".rb"), "_", ""), s.Decl().Name)
}

func qualify(outer, name string) string {
	if outer == "" || outer == "Object" {
		return name
	}
	return outer + "." + name
}

// fullName is empty for an anonymous class, for what one holds, and for a file.
func (p *program) fullName(s eval.Symbol) string {
	d := s.Decl()
	if d.Is(ofSingleton) {
		return ""
	}
	if d.Name == "" || d.Parent == facts.Root || d.Is(rooted) {
		return d.MemberName()
	}
	return eval.Remember(p.Evaluator, s, func() string {
		first, _, _ := strings.Cut(d.Receiver, ".")
		for scope := p.Parent(s); scope.ID != facts.Root; scope = p.Parent(scope) {
			outer := p.fullName(scope)
			if outer == "" || len(outer) >= maxFullName {
				return ""
			} else if first == "" || len(p.Tags(namespace(outer+"."+first))) > 0 {
				return outer + "." + d.MemberName()
			}
		}
		return d.MemberName()
	})
}

// A module is all that a full name stands for: usually a class or a module.
type module struct {
	name string
	// parts are its declarations, the most telling first. Values are those that assign the constant instead.
	parts       []eval.Symbol
	values      choice
	isNamespace bool
	// inManyFiles says that parts has only the likeliest of those with a known full name.
	inManyFiles bool
	// unlisted are the parts that membersOf lacks.
	unlisted  []eval.Symbol
	ancestors [2][]ancestor // of its instances, and of itself

	// The rest is filled in as it is needed.
	bodies     []eval.Symbol
	members    lazy.Map[string, []eval.Symbol]
	isListed   bool         // members is complete
	superclass *eval.Symbol // its field, or the zero Symbol
}

func (p *program) module(name string) *module {
	m := p.modules[name]
	if m != nil {
		return m
	}
	m = &module{name: name, isNamespace: len(p.Tags(namespace(name))) > 0}
	p.modules[name] = m
	m.unlisted = p.Named(prelude().Root(), name)
	found := slices.Clone(m.unlisted)
	if m.inManyFiles = len(p.Offerers(constants(), name)) > manyFiles; m.inManyFiles {
		files := slices.Concat(p.likeliest(constants(), name), p.likeliest(homes(), name))
		found = append(found, p.OfferedBy(files, constants(), name)...)
	} else {
		found = append(found, p.Offered(constants(), name)...)
	}
	for _, s := range p.offeredWithin(maxBodies, unplaced(), lastName(name)) {
		if p.fullName(s) == name {
			found = append(found, s)
			if p.mayLoad(s.Unit) {
				m.unlisted = append(m.unlisted, s)
			}
		}
	}
	var values []eval.Symbol
	for _, s := range found {
		switch {
		case !p.mayLoad(s.Unit):
			m.isNamespace = false
		case s.Decl().Kind.IsType():
			m.parts = append(m.parts, s)
		default:
			values = append(values, s)
		}
	}
	m.values = p.nearest(values)
	if len(m.parts) > 1 {
		slices.SortStableFunc(m.parts, func(a, b eval.Symbol) int { return p.weight(b) - p.weight(a) })
	}
	return m
}

// weight orders the parts of a module. Links lead to the first.
func (p *program) weight(part eval.Symbol) int {
	weight := min(p.nearness(part.Unit), required)
	switch {
	case part.Unit.IsPrelude():
		return 8 * required
	case weight == required:
		weight += 2 * required
	}
	if isHome(part) {
		weight += required
	}
	return weight
}

func (p *program) moduleOf(s eval.Symbol) *module {
	if name := p.fullName(s); name != "" {
		return p.module(name)
	}
	if p.anonymous[s] == nil {
		p.anonymous[s] = &module{parts: []eval.Symbol{s}, bodies: []eval.Symbol{s}}
		for _, field := range p.Named(s, reopensField) {
			if target := p.patched(field); target != nil {
				p.anonymous[s] = target
			}
		}
	}
	return p.anonymous[s]
}

// constant returns what a full name means, if anything.
func (p *program) constant(name string) []eval.Meaning {
	switch m := p.module(name); {
	case len(m.parts) > 0:
		return []eval.Meaning{{Syms: m.parts[:1]}}
	case len(m.values.rivals) > 0:
		return p.meanings(m.values, nil)
	case m.isNamespace:
		return eval.Just(eval.NamedModule(name, nil))
	}
	return nil
}

func (p *program) constantAmong(ancestors []ancestor, name string) []eval.Meaning {
	for _, a := range ancestors {
		if a.module != nil && a.name != "" {
			if found := p.constant(qualify(a.name, name)); len(found) > 0 {
				return found
			}
		}
	}
	return nil
}

func (p *program) lexicalConstant(innermost eval.Symbol, name string, mode facts.Mode) []eval.Meaning {
	for scope := innermost; scope.ID != facts.Root; scope = p.Parent(scope) {
		if outer := p.fullName(scope); outer != "" {
			if found := p.constant(qualify(outer, name)); len(found) > 0 {
				return found
			}
		}
	}
	var ancestors []ancestor
	if m := p.moduleOf(innermost); mode&inHeader == 0 {
		ancestors = p.ancestorsOf(m, false)
	} else {
		ancestors = p.inheritedBy(m, false)
	}
	if found := p.constantAmong(ancestors, name); len(found) > 0 {
		return found
	}
	return p.topConstant(innermost.Unit, name)
}

// topConstant takes a constant that the tree lacks for one of a gem or of Ruby itself.
func (p *program) topConstant(from *eval.Unit, name string) []eval.Meaning {
	if found := p.constant(name); len(found) > 0 {
		return found
	}
	if found := p.constantAmong(p.mixins(p.moduleOf(from.Root()), includeField, false), name); len(found) > 0 {
		return found
	}
	return p.outsideConstant(name)
}

func (p *program) qualifiedConstant(m *module, name string) []eval.Meaning {
	if m.name == "" {
		return eval.Just(eval.Unknown)
	}
	if found := p.constant(qualify(m.name, name)); len(found) > 0 {
		return found
	}
	if found := p.constantAmong(p.ancestorsOf(m, false), name); len(found) > 0 {
		return found
	}
	return eval.Just(eval.Outside)
}
