package golang

import (
	"slices"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A methodID tells apart unexported methods of different packages.
type methodID struct {
	name   string
	folder eval.Space
}

func idOf(member eval.Symbol) methodID {
	id := methodID{name: member.Decl().Name}
	if !exported(id.name) {
		id.folder = sourceOf(member.Unit).members
	}
	return id
}

// A methodSet holds the methods of a pointer to some type. Each has its build-tag twins.
type methodSet struct {
	byID    map[methodID][]namedType
	order   []methodID
	outside []outsideType
}

// An outsideType is embedded, but its methods are unknown. A struct that embeds
// one still meets the demands of an interface that embeds the same.
type outsideType struct {
	name string
	hash typeHash
}

func outsideTypeOf(e *eval.Evaluator, embedded typeExpr) outsideType {
	t, _ := unalias(e, embedded)
	file := t.unit.Facts
	return outsideType{file.Text(file.Expr(file.Expr(t.id).X)), hashType(e, t)}
}

// A promotion collects the members at one depth of embedding.
type promotion struct {
	*eval.Evaluator
	members []embedding
	next    []embedding
	outside []outsideType
	// route counts the embedded fields met; twins are reached by one route.
	route int
}

// An embedding is a type or a member, and the route that leads to it.
type embedding struct {
	namedType
	route int
}

func methodSetOf(e *eval.Evaluator, s eval.Symbol) (set methodSet) {
	p := promotion{Evaluator: e, next: []embedding{{namedType{Symbol: s}, 0}}}
	var seen []eval.Symbol
	var routes map[methodID]int // by which each member was first found
	for len(p.next) > 0 {
		level, shallower, firstRoute := p.next, seen, p.next[0].route
		p.next, p.members = nil, p.members[:0]
		for _, t := range level {
			if !slices.Contains(shallower, t.Symbol) {
				seen = append(seen, t.Symbol)
				p.collect(t, true)
			}
		}
		if routes == nil && len(p.members) > 0 {
			routes, set.byID = map[methodID]int{}, map[methodID][]namedType{}
		}
		for _, m := range p.members {
			id := idOf(m.Symbol)
			route, known := routes[id]
			switch {
			case known && route < firstRoute: // hidden by a shallower one
			case known && route != m.route: // two at one depth cancel each other
				delete(set.byID, id)
				routes[id] = -1
			default:
				if routes[id] = m.route; m.Decl().Kind == facts.Method {
					set.byID[id] = append(set.byID[id], m.namedType)
					set.order = append(set.order, id)
				}
			}
		}
	}
	set.outside = p.outside
	return set
}

func (p *promotion) collect(t embedding, withMethods bool) {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	add := func(member namedType) { p.members = append(p.members, embedding{member, t.route}) }
	d := t.Decl()
	if d.Kind == facts.Interface {
		inner := demandsOf(p.Evaluator, t.namedType)
		for _, method := range inner.methods {
			add(method)
		}
		p.outside = append(p.outside, inner.outside...)
		return
	}
	if withMethods {
		for _, method := range declaredMethods(p.Evaluator, t.Symbol, everyMethod) {
			add(namedType{method, t.args})
		}
	}
	if d.Kind == facts.Type {
		if _, twins := unalias(p.Evaluator, t.part(d.Type)); len(twins) > 0 && twins[0].Symbol != t.Symbol {
			p.collect(embedding{twins[0], t.route}, false)
		}
		return
	}
	if len(d.Bases) == 0 && t.route == 0 {
		return // its fields have nothing to hide
	}
	for _, field := range p.Children(t.Symbol) {
		if field.Decl().Kind == facts.Field {
			add(namedType{Symbol: field})
		}
	}
	for _, base := range d.Bases {
		p.route++
		twins := declaredTypes(p.Evaluator, t.part(base))
		if len(twins) == 0 {
			p.outside = append(p.outside, outsideTypeOf(p.Evaluator, t.part(base)))
		}
		for _, twin := range twins {
			p.next = append(p.next, embedding{twin, p.route})
		}
	}
}

// definition follows `type A B` to the struct, interface or other type that it ends at.
func definition(e *eval.Evaluator, n namedType) namedType {
	for range maxDefinitions {
		if n.Decl().Kind != facts.Type {
			break
		}
		_, twins := unalias(e, n.part(n.Decl().Type))
		if len(twins) == 0 {
			break
		}
		n = twins[0]
	}
	return n
}

func isInterface(e *eval.Evaluator, n namedType) bool {
	return definition(e, n).Decl().Kind == facts.Interface
}

// demands are what an interface asks of a type, through all that it embeds.
type demands struct {
	methods    []namedType
	outside    []outsideType
	constraint bool // it lists types too
}

func demandsOf(e *eval.Evaluator, n namedType) (wanted demands) {
	var seen []eval.Symbol
	for queue := []namedType{n}; len(queue) > 0; queue = queue[1:] {
		n := definition(e, queue[0])
		if slices.Contains(seen, n.Symbol) {
			continue
		}
		seen = append(seen, n.Symbol)
		if d := n.Decl(); d.Kind != facts.Interface || d.Is(typeSet) {
			wanted.constraint = true
			continue
		}
		for _, member := range e.Children(n.Symbol) {
			if member.Decl().Kind == facts.Method {
				wanted.methods = append(wanted.methods, namedType{member, n.args})
			}
		}
		for _, base := range n.Decl().Bases {
			if _, twins := unalias(e, n.part(base)); len(twins) > 0 {
				queue = append(queue, twins[0])
			} else {
				wanted.outside = append(wanted.outside, outsideTypeOf(e, n.part(base)))
			}
		}
	}
	return wanted
}
