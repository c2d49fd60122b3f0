package ruby

// This file gathers a module's members from all the bodies that add to it. What it
// finds is remembered, so that many sites of a much-defined name don't cost their square.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// patches holds the reopensField of each patch, by the last name of its target.
func patches() eval.Space { return eval.SpaceOf("ruby", "patches") }

func lastName(full string) string { return full[strings.LastIndexByte(full, '.')+1:] }

// writtenName returns the last name in the constant that a field holds.
func writtenName(field eval.Symbol) string {
	return field.Unit.Facts.Text(field.Unit.Facts.Expr(field.Decl().Type))
}

// patched returns the module of the tree that a reopensField names, or nil.
func (p *program) patched(field eval.Symbol) *module {
	var name string
	switch t := p.DeclaredType(field); {
	case t.Kind == eval.Module:
		name = t.Text
	case t.Kind == eval.Meta && t.Args[0].Sym.Unit != nil:
		name = p.fullName(t.Args[0].Sym)
	}
	if name == "" || lastName(name) != writtenName(field) { // by an alias, under which no one would find the patch
		return nil
	}
	return p.module(name)
}

// bodiesOf returns a module's parts, and then its patches.
func (p *program) bodiesOf(m *module) []eval.Symbol {
	if m.bodies != nil || m.name == "" {
		return m.bodies
	}
	m.bodies = append([]eval.Symbol{}, m.parts...)
	for _, field := range p.offeredWithin(maxBodies, patches(), lastName(m.name)) {
		if p.mayLoad(field.Unit) && p.patched(field) == m {
			m.bodies = append(m.bodies, p.Parent(field))
		}
	}
	return m.bodies
}

// manyBodies is where listing all of a module's members once becomes cheaper than asking each body for each name.
const manyBodies = 256

// members returns those of a name, of both sides. The result is shared.
func (p *program) members(m *module, name string) []eval.Symbol {
	bodies := p.bodiesOf(m)
	if len(bodies) > manyBodies && !m.isListed && !m.inManyFiles {
		m.members, m.isListed = map[string][]eval.Symbol{}, true
		for _, body := range bodies {
			for _, s := range p.Children(body) {
				m.members[s.Decl().Name] = append(m.members[s.Decl().Name], s)
			}
		}
	}
	return m.members.Get(name, func() (found []eval.Symbol) {
		switch {
		case m.inManyFiles:
			return p.membersInManyFiles(m, name)
		case m.isListed:
			return nil
		}
		for _, body := range bodies {
			found = append(found, p.Named(body, name)...)
		}
		return found
	})
}

// definitions returns the nearest of one side's methods of a name.
func (p *program) definitions(a ancestor, name string) choice {
	all := p.members(a.module, name)
	if len(all) == 0 {
		return choice{}
	}
	return eval.Remember(p.Evaluator, sideMember{a.module, member{name, a.static}}, func() choice {
		chosen := p.nearest(slices.DeleteFunc(slices.Clone(all), func(s eval.Symbol) bool {
			d := s.Decl()
			return d.Kind != facts.Method || d.Is(replaced) || d.Is(facts.Static) != a.static && !d.Is(moduleFunction)
		}))
		if last := len(chosen.rivals) - 1; last > 0 && chosen.rivals[last].Decl().Is(undefined) && chosen.rivals[0].Unit == chosen.rivals[last].Unit {
			chosen.rivals = chosen.rivals[last:]
		}
		return chosen
	})
}

type sideMember struct {
	module *module
	member
}
