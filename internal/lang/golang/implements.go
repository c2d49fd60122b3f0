package golang

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/eval"
	"github.com/compass-graph/compass/internal/facts"
)

// Comparing every type with every interface would make each file depend on all
// of them. Instead an interface offers itself under one anchor, and a type asks
// only for the anchors that it could satisfy.
//
// The anchor is the interface's own method with the longest name, as that tends
// to be the rarest. An interface without methods of its own is offered under the
// names of what it embeds or is defined as, and a type asks for those of each
// interface whose methods it has turned out to have.

// anchorsLike holds the interfaces whose anchor has a method's arity, by that anchor's name.
func anchorsLike(method eval.Symbol) eval.Space {
	d, file := method.Decl(), method.Unit.Facts
	results := 1
	if x := file.Expr(d.Type); x.Op == facts.OpTuple {
		results = len(file.Args(x))
	}
	space := facts.Mix(facts.Hash("go/anchors"), uint64(len(d.Params)<<16|results))
	if !exported(d.Name) {
		space = facts.Mix(space, uint64(sourceOf(method.Unit).members))
	}
	return eval.Space(space)
}

func embedders() eval.Space { return eval.SpaceOf("go/embedders") }

func offerInterface(u *eval.Unit, id facts.DeclID, offers *eval.Offers) {
	file := u.Facts
	d := &file.Decls[id]
	if d.Kind == facts.Struct || d.Name == anonymousInterface || d.Is(typeSet) {
		return
	}
	if anchor, ok := anchorOf(eval.Symbol{Unit: u, ID: id}); ok {
		offers.Symbol(anchorsLike(anchor), anchor.Decl().Name, id)
		return
	}
	for _, base := range append(slices.Clip(d.Bases), d.Type) {
		if x := file.Expr(base); x.Op == facts.OpInstance {
			named := file.Expr(x.X)
			name := file.Text(named)
			if named.Op == facts.OpDeclared {
				name = file.Decls[named.Decl()].Name
			}
			if named.Op != facts.OpBuiltin && (name == "error" || !isPredeclaredType(name)) {
				offers.Symbol(embedders(), name, id)
			}
		}
	}
}

// anchorOf reads the interface's file directly, so it is for offers and the prelude only.
func anchorOf(s eval.Symbol) (anchor eval.Symbol, ok bool) {
	if s.Decl().Kind != facts.Interface {
		return anchor, false
	}
	for _, id := range s.Unit.Facts.Children(s.ID) {
		method := eval.Symbol{Unit: s.Unit, ID: id}
		if method.Decl().Kind == facts.Method && (!ok || len(method.Decl().Name) > len(anchor.Decl().Name)) {
			anchor, ok = method, true
		}
	}
	return anchor, ok
}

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
	byID  map[methodID][]namedType
	order []methodID
}

// A promotion collects the members at one depth of embedding.
type promotion struct {
	*eval.Evaluator
	members []promoted
	next    []embedding
	// route counts the embedded fields met; twins are reached by one route.
	route int
}

type embedding struct {
	namedType
	route int
}

type promoted = embedding

func methodSetOf(e *eval.Evaluator, s eval.Symbol) (set methodSet) {
	if s.Decl().Kind == facts.Type && isInterface(e, namedType{Symbol: s}) {
		return set
	}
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
	return set
}

func (p *promotion) collect(t embedding, withMethods bool) {
	if !p.Enter() {
		return
	}
	defer p.Leave()
	add := func(member namedType) { p.members = append(p.members, promoted{member, t.route}) }
	d := t.Decl()
	if d.Kind == facts.Interface {
		methods, _ := interfaceMethods(p.Evaluator, t.namedType)
		for _, method := range methods {
			add(method)
		}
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
		for _, twin := range declaredTypes(p.Evaluator, t.part(base)) {
			p.next = append(p.next, embedding{twin, p.route})
		}
	}
}

// definition follows `type A B` to the struct, interface or other type that it ends at.
func definition(e *eval.Evaluator, n namedType) namedType {
	const maxDefinitions = 32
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

// interfaceMethods returns an interface's methods, embedded ones included. They
// are all that it demands unless it is a constraint or embeds something unknown.
func interfaceMethods(e *eval.Evaluator, n namedType) (methods []namedType, complete bool) {
	var seen []eval.Symbol
	complete = true
	for queue := []namedType{n}; len(queue) > 0; queue = queue[1:] {
		n := definition(e, queue[0])
		if slices.Contains(seen, n.Symbol) {
			continue
		}
		seen = append(seen, n.Symbol)
		if d := n.Decl(); d.Kind != facts.Interface || d.Is(typeSet) {
			complete = false
			continue
		}
		for _, member := range e.Children(n.Symbol) {
			if member.Decl().Kind == facts.Method {
				methods = append(methods, namedType{member, n.args})
			}
		}
		for _, base := range n.Decl().Bases {
			_, twins := unalias(e, n.part(base))
			complete = complete && len(twins) > 0
			queue = append(queue, twins[:min(len(twins), 1)]...)
		}
	}
	return methods, complete
}

// implementsMemo remembers what all the types of one file compare themselves with.
type implementsMemo struct {
	demands    map[eval.Symbol][]namedType // nil where nothing can be known to satisfy the interface
	signatures map[eval.Symbol]typeHash
}

func (m *implementsMemo) demandsOf(e *eval.Evaluator, s eval.Symbol) []namedType {
	methods, ok := m.demands[s]
	if !ok {
		if methods, ok = interfaceMethods(e, namedType{Symbol: s}); !ok {
			methods = nil
		}
		m.demands[s] = methods
	}
	return methods
}

func (m *implementsMemo) signature(e *eval.Evaluator, method namedType) typeHash {
	if len(method.args) > 0 {
		return hashSignature(e, method)
	}
	hash, ok := m.signatures[method.Symbol]
	if !ok {
		hash = hashSignature(e, method)
		m.signatures[method.Symbol] = hash
	}
	return hash
}

func linkImplements(e *eval.Evaluator, s eval.Symbol) {
	set := methodSetOf(e, s)
	if len(set.byID) == 0 {
		return
	}
	memo := eval.Local[implementsMemo](e)
	if memo.demands == nil {
		memo.demands, memo.signatures = map[eval.Symbol][]namedType{}, map[eval.Symbol]typeHash{}
	}
	var candidates []eval.Symbol
	for _, id := range set.order {
		for _, method := range set.byID[id] {
			candidates = append(candidates, e.Offered(anchorsLike(method.Symbol), id.name)...)
		}
		candidates = append(candidates, loadPrelude().anchored[id.name]...)
	}
	compared := make(map[eval.Symbol]bool, len(candidates))
	for i := 0; i < len(candidates); i++ {
		candidate := candidates[i]
		if compared[candidate] || !mayMeet(s.Unit, candidate.Unit) {
			continue
		}
		compared[candidate] = true
		demands := memo.demandsOf(e, candidate)
		if len(demands) == 0 || slices.ContainsFunc(demands, func(m namedType) bool { return set.byID[idOf(m.Symbol)] == nil }) {
			continue
		}
		d := candidate.Decl()
		candidates = append(candidates, e.Offered(embedders(), memberName(candidate))...)
		if candidate.Unit.IsPrelude() || len(d.TypeParams) > 0 || d.Is(facts.Transparent|aliasOfLiteral) {
			continue
		}
		differs := func(wanted namedType) bool {
			return !slices.ContainsFunc(set.byID[idOf(wanted.Symbol)], func(have namedType) bool {
				return memo.signature(e, have) == memo.signature(e, wanted)
			})
		}
		if !slices.ContainsFunc(demands, differs) {
			e.Link(graphdoc.Link{
				Source: s.NodeID(), Target: candidate.NodeID(), Relation: graphdoc.Implements, Confidence: graphdoc.Extracted,
			}, int(s.Decl().Line))
		}
	}
}

// mayMeet reports whether two files can be in one program, which the tests of two folders never are.
func mayMeet(a, b *eval.Unit) bool {
	first, second := sourceOf(a), sourceOf(b)
	if first.test && second.test && first.folder != second.folder {
		return false
	}
	return buildQuery{first.condition, first.condition, second.condition}.possible()
}
