package lower

import (
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A holder is something that assignments can add members to. The zero holder is none.
type holder struct {
	decl   declID
	static bool
}

func (h holder) flags() facts.Flags {
	if h.static {
		return facts.Static
	}
	return 0
}

type memberKey struct {
	holder
	name string
}

// An assignedField is one value that a member is given, somewhere in the file.
type assignedField struct {
	memberKey
	value         exprID
	isDeclared    bool // by a doc comment
	inConstructor bool
	line          int
}

func (l *lowerer) assignment(n, start *node) exprID {
	target, value := bare(n.Child(js.FieldLeft)), n.Child(js.FieldRight)
	switch l.text(n.Child(js.FieldOperator)) {
	case "??=", "||=", "&&=":
		old := l.stored(target, facts.Updated)
		x := l.expect(value, old)
		l.noteAssignment(target, x)
		return l.either(old, x)
	}
	if n.Kind() == js.CompoundAssignment {
		l.discard(value)
		return l.stored(target, facts.Updated)
	}
	if x, ok := l.exportAssignment(target, value, start); ok {
		return x
	}
	if target.Kind() != js.Member {
		if target.Kind() == js.Subscript {
			mark := l.b.NextRef()
			element := l.subscript(target)
			l.stores(target, mark, facts.Written)
			return l.expect(value, element)
		}
		wanted := facts.None
		if v := l.lookUp(values, l.text(target)); v != nil && !v.evolves {
			wanted, _ = l.resolve(values, v.name)
		}
		x := l.expect(value, wanted)
		l.assignTo(target, x)
		return x
	}
	l.globalProperty(target, value)
	if x, ok := l.memberAssignment(target, value, start); ok {
		return x
	}
	member, isNamed := l.reference(target)
	if mark := l.b.NextRef(); isNamed {
		l.refer(facts.UsesValue, member, target.Last())
		l.b.Stores(mark, facts.Written)
	} else if member == facts.Unknown {
		l.referField(facts.Written, member, l.text(target.Last()), target.Last())
	}
	x := l.expect(value, member)
	l.noteAssignment(target, x)
	return x
}

// assignTo stores a value in a name, a member or a pattern of them.
func (l *lowerer) assignTo(pattern *node, value exprID) {
	l.bindPattern(pattern, value, func(target *node, part exprID) {
		l.stored(target, facts.Written)
		l.noteAssignment(target, part)
	})
}

// holderOf returns what gains a member by an assignment to one of n's.
func (l *lowerer) holderOf(n *node) holder {
	var id declID
	switch n.Kind() {
	case js.This:
		if h := l.receiver.holder; h.decl != facts.Root && l.b.Decl(h.decl).Kind == facts.Function && !h.static {
			return holder{decl: l.prototypeOf(h.decl)}
		}
		return l.receiver.holder
	case js.Identifier:
		v := l.lookUp(values, l.text(n))
		if v == nil || v.isAnnotated || v.function != l.function && !l.isJS {
			return holder{}
		}
		if v.object != facts.Root {
			return holder{decl: v.object}
		}
		id = v.decl
	case js.Member:
		outer, name := l.holderOf(n.Child(js.FieldObject)), l.text(n.Last())
		if outer.static && name == "prototype" && l.isJS {
			return holder{decl: l.prototypeOf(outer.decl)}
		}
		if id = max(l.members[memberKey{outer, name}], facts.Root); outer == (holder{}) && !l.isExports(n.Child(js.FieldObject)) {
			return holder{}
		}
	}
	if kind := l.b.Decl(id).Kind; kind.IsCallable() || kind == facts.Class && l.isJS {
		return holder{id, true}
	}
	return holder{decl: l.objects[id]}
}

// memberAssignment lowers an assignment that declares a member, as those to
// `this.x`, `f.x` and `F.prototype.x` may.
func (l *lowerer) memberAssignment(target, value, start *node) (exprID, bool) {
	object := target.Child(js.FieldObject)
	key := memberKey{l.holderOf(object), l.text(target.Last())}
	if !l.isJS && object.Kind() == js.This {
		key.decl = l.receiver.class // only a field without a type learns from it
		if id := l.members[key]; id <= facts.Root || l.b.Decl(id).Kind != facts.Field {
			return facts.None, false
		}
	}
	if key.decl == facts.Root {
		return facts.None, false
	}
	if key.static && key.name == "prototype" {
		return l.prototypeAssignment(key.decl, value), true
	}
	existing := l.members[key]
	if existing == nowhere || existing != facts.Root && l.b.Decl(existing).Kind != facts.Field || l.rebinds(target, value) {
		return facts.None, false
	}
	this := l.expr(object)
	l.referField(facts.Written, this, key.name, target.Last())
	d := facts.Decl{Name: key.name, Kind: facts.Method, Parent: key.decl, Flags: key.flags()}
	isThis := object.Kind() == js.This
	switch {
	case existing == facts.Root && functionIn(value) != nil && (!isThis || l.inConstructor()):
		self := plainReceiver()
		if self.this = this; l.b.Decl(key.decl).Kind == facts.Class && !key.static {
			self.this, self.holder = l.b.Self(key.decl), key.holder
		}
		l.members[key] = l.boundFunction(d, start, nil, value, self, nil)
	case existing == facts.Root && !isThis && bare(value).Kind() != js.Null:
		l.members[key] = l.field(d, start, value, facts.None)
		l.showAssigned(l.members[key], target.Line())
	default:
		field := assignedField{memberKey: key, value: l.annotation(nil, start), inConstructor: l.inConstructor(), line: target.Line()}
		x := l.expect(value, field.value)
		if field.isDeclared = field.value != facts.None; !field.isDeclared {
			field.value = x
		}
		l.assigned = append(l.assigned, field)
		l.noteAssignment(target, x)
		return x, true
	}
	return l.b.Member(this, key.name, 0), true
}

// rebinds reports whether an assignment is like this.f = this.f.bind(this).
func (l *lowerer) rebinds(target, value *node) bool {
	rest, ok := strings.CutPrefix(l.text(value), l.text(target))
	return ok && strings.HasPrefix(rest, ".bind(")
}

func (l *lowerer) inConstructor() bool {
	return l.b.Decl(l.owner).Name == Constructor || l.owner == l.receiver.holder.decl
}

// reserveMembers keeps assignments from declaring what a class body declares.
func (l *lowerer) reserveMembers(class declID, body *node) {
	for member := range operands(body) {
		if l.isJS {
			l.members[memberKey{holder{class, has(member, js.TokenStatic)}, l.key(member.Child(js.FieldName))}] = nowhere
		}
	}
}

// declareAssignedFields gives each assigned member its documented type, else that
// of its constructor's values, else that of all its values.
func (l *lowerer) declareAssignedFields() {
	type field struct {
		rank, line int
		values     []exprID
	}
	fields := map[memberKey]*field{}
	var order []memberKey
	for _, a := range l.assigned {
		rank := 0
		if a.isDeclared {
			rank = 2
		} else if a.inConstructor && a.value != l.nothing {
			rank = 1
		}
		f := fields[a.memberKey]
		if f == nil {
			f = &field{line: a.line}
			fields[a.memberKey], order = f, append(order, a.memberKey)
		}
		if rank > f.rank {
			f.rank, f.line, f.values = rank, a.line, nil
		}
		if rank == f.rank {
			f.values = addAlternative(f.values, a.value)
		}
	}
	for _, key := range order {
		id, values := l.members[key], fields[key].values
		if id == facts.Root {
			id = l.b.Declare(facts.Decl{Name: key.name, Kind: facts.Field, Parent: key.decl, Flags: key.flags() | Assigned})
			l.showAssigned(id, fields[key].line)
		}
		if id == nowhere || l.b.Decl(id).Kind != facts.Field {
			continue
		}
		if old := l.b.Decl(id).Value; old != facts.None {
			values = append(values, old)
		}
		value := l.either(values...)
		l.b.Decl(id).Value = value
	}
}

// extensible lowers a variable's initialiser, and returns the object literal
// that later assignments add members to, or Root.
func (l *lowerer) extensible(value *node) (exprID, declID) {
	switch inner := bare(value); {
	case !l.isJS || inner != value:
	case inner.Kind() == js.Object:
		return l.object(inner, facts.None, facts.Method)
	case inner.Kind() == js.Assignment && l.isExports(inner.Child(js.FieldLeft)):
		return l.expr(value), l.objects[facts.Root]
	case inner.Kind() == js.Call && l.text(inner.Child(js.FieldFunction)) == "Object.create":
		id := l.b.Declare(facts.Decl{Kind: facts.Interface, Parent: l.owner})
		l.spread(holder{decl: id}, l.expr(value))
		return l.instance(id), id
	}
	return l.expr(value), facts.Root
}
