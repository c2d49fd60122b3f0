package codeindex

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/compass-graph/compass/cmd/compass/internal/codeindex/plugin"
	"github.com/compass-graph/compass/internal/base/human"
)

// A crossing is what one module, or one part of a lone module, does with another.
type crossing struct {
	source   *source
	from, to string
	// target is the page about the other side.
	target  string
	callers map[*node][]*node // by callee
}

const maxCallees, maxCallers = 6, 3

func (c *composer) crossings() []*crossing {
	found := map[[2]string]*crossing{}
	for _, s := range c.sources {
		var parts *layout
		if len(c.sources) == 1 {
			parts = layoutOf(s, false)
		}
		for _, f := range s.flows {
			from, to := s.Package.Name, f.to.exit
			if f.to.source != nil && to != "" {
				to = f.to.source.Package.Name
			}
			if parts != nil {
				a, b := parts.ends(s, f)
				if a == nil {
					continue
				}
				if from = a.name; b != nil && a != b {
					to = b.name
				}
			}
			if to == "" || f.Ambiguous || !f.IsImport() && f.Type != plugin.Calls {
				continue
			}
			key := [2]string{from, to}
			if found[key] == nil {
				found[key] = &crossing{s, from, to, c.atlas[f.to.exit], map[*node][]*node{}}
			}
			if callee, caller := f.to.node, f.from.top(); callee != nil && caller != nil {
				found[key].callers[callee] = append(found[key].callers[callee], caller)
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b *crossing) int { return cmp.Or(strings.Compare(a.from, b.from), strings.Compare(a.to, b.to)) })
}

// runtimeMap shows where control passes from one module to another.
func (c *composer) runtimeMap() {
	home := c.newPage(c.unit.home, "unit", c.unit.Name, "Flows across modules")
	c.listModules(home)
	crossings := c.crossings()
	if len(crossings) == 0 {
		c.unit.stop(missingSection, "a runtime-map page needs a flow, and none of its modules imports or calls another", "list the modules that use each other", "choose another profile")
		return
	}
	list := home.section("Who uses whom")
	var arrows [][2]string
	for _, x := range crossings {
		arrows = append(arrows, [2]string{x.from, x.to})
	}
	list.paragraph(diagram(arrows))
	apart := len(crossings) > maxListed
	for rest := crossings; len(rest) > 0; {
		own := rest[:1]
		for len(own) < len(rest) && rest[len(own)].from == rest[0].from {
			own = rest[:len(own)+1]
		}
		rest = rest[len(own):]
		p, label := home, human.Code(own[0].from)
		callees := 0
		for _, x := range own {
			callees += len(x.callers)
		}
		if apart && callees > 2*maxCallees {
			p = c.newPage(c.ids.claim(home.id+"/from-"+slug(own[0].from)), "category", "Calls from "+own[0].from, "Calls from "+label)
			p.section("").citePackage(own[0].source).paragraph("Part of " + p.link("the flows across modules", home.id) + ".")
			label = home.link(label, p.id)
		}
		var used []string
		for _, x := range own {
			used = append(used, home.link(human.Code(x.to), x.target))
			x.describe(p)
		}
		list.citePackage(own[0].source).item(label + " uses " + strings.Join(used, ", "))
	}
	for _, s := range c.sources {
		before := len(home.sections)
		c.routes(s, home)
		c.protocol(s, home)
		c.projects(s, home)
		for _, added := range home.sections[before:] {
			added.heading += " of " + human.Code(s.Package.Name)
		}
	}
}

func (x *crossing) describe(p *page) {
	list := p.section(human.Code(x.from) + " calls " + p.link(human.Code(x.to), x.target))
	var uses tally[*node]
	for callee, callers := range x.callers {
		for _, caller := range callers {
			uses.add(callee, caller)
		}
	}
	for _, callee := range uses.most(slices.Collect(maps.Keys(x.callers)), maxCallees) {
		list.item(explained(list.name(callee)+", from "+some(list.names(sorted(x.callers[callee]), maxCallers), maxCallers), callee.Doc))
	}
}
