package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func (l *lowerer) classExpression(n *node) exprID {
	id := l.b.Declare(facts.Decl{
		Name: l.text(n.Child(js.FieldName)), Kind: facts.Class, Parent: l.owner, Flags: facts.Unscoped, Visibility: facts.Private,
	})
	l.place(id, n, n)
	l.class(id, n, n)
	return l.withBase(id, l.b.Declared(id))
}

// withBase adds its base to the value of a class that extends a parameter, so
// that each caller of a mixin gets back the class that it passed.
func (l *lowerer) withBase(class declID, x exprID) exprID {
	if base, ok := l.mixins[class]; ok {
		return l.b.Intersection(x, base)
	}
	return x
}

func (l *lowerer) class(id declID, n, start *node) {
	l.decorators(n, l.owner)
	l.decorate(id, start.Find(js.Decorator)) // those before `export`
	l.decorate(id, n.Find(js.Decorator))
	outerOwner, outerReceiver, outerScope := l.within(id), l.receiver, l.open(nowhere)
	if name := n.Child(js.FieldName); n.Kind() == js.ClassExpression && name != nil {
		l.bind(values, l.text(name), l.b.Declared(id)).isNamed = true
		l.bind(types, l.text(name), l.b.Declared(id)).isNamed = true
	}
	if has(n, js.TokenAbstract) {
		l.b.Decl(id).Flags |= facts.Abstract
	}
	tags := l.tags(start)
	l.typeParameters(id, n.Child(js.FieldTypeParameters), tags)
	base := l.heritage(id, n.Find(js.Heritage), tags)
	instance := receiver{this: l.b.Self(id), super: l.b.Super(id), base: base, class: id}
	static := receiver{this: l.b.Declared(id), super: base, base: base, class: id}
	if l.isJS {
		instance.holder, static.holder = holder{id, false}, holder{id, true}
	}
	body := n.Child(js.FieldBody)
	l.reserveMembers(id, body)
	var decorated *node // a method's decorators are its siblings
	for member := range operands(body) {
		if member.Kind() == js.Decorator {
			l.decorator(member, id)
			if decorated == nil {
				decorated = member
			}
			continue
		}
		if l.receiver = instance; has(member, js.TokenStatic) {
			l.receiver = static
		}
		l.decorators(member, id)
		if memberID := l.member(id, member); decorated != nil && memberID != facts.Root {
			l.decorate(memberID, decorated)
			if comment := l.file.DocBefore(decorated); comment != nil {
				l.b.Describe(memberID, l.b.Decl(memberID).Signature, summary(comment.Text))
			}
		}
		decorated = nil
	}
	l.close(outerScope)
	l.owner, l.receiver = outerOwner, outerReceiver
}

// heritage lowers what a class extends and implements, and returns the base class.
func (l *lowerer) heritage(id declID, n *node, tags tags) (base exprID) {
	for t := range operands(n.Find(js.ImplementsClause)) {
		l.supertype(facts.Implements, t)
	}
	for i := range tags {
		if tags[i].name == "implements" {
			l.withDocType(&tags[i], func(t *node) exprID { return l.supertype(facts.Implements, t) })
		}
	}
	clause := n.Find(js.ExtendsClause)
	value := clause.Child(js.FieldValue)
	if clause == nil && !has(n, js.ImplementsClause) {
		value = firstOperand(n)
	}
	if value == nil {
		return facts.Unknown
	}
	base = l.callee(value)
	instance := l.docType(tags.find("extends"))
	if instance == facts.None {
		instance = l.b.Instance(base, l.typeArguments(clause)...)
	}
	if bare(value).Kind() == js.Call && !l.isImport(bare(value)) {
		l.refer(facts.Extends, l.b.Custom(OpBase, base, instance), value)
	} else {
		l.refer(facts.Extends, base, value)
	}
	if v := l.lookUp(values, l.text(bare(value))); v != nil && !v.isNamed {
		l.mixins[id] = base
	}
	d := l.b.Decl(id)
	d.Bases, d.Flags = append([]exprID{instance}, d.Bases...), d.Flags|Spreads
	// The base need not be a class: any value that can be constructed lends its members as statics.
	l.b.Declare(facts.Decl{Name: SpreadMember, Kind: facts.Field, Parent: id, Flags: facts.Static | facts.MayBeAbsent, Type: base})
	return base
}

// supertype lowers a type that another extends or implements.
func (l *lowerer) supertype(kind facts.RefKind, n *node) exprID {
	name := n
	if n.Kind() == js.GenericType {
		name = n.Child(js.FieldName)
	}
	x, _ := l.typeName(name, types)
	l.refer(kind, x, n)
	return l.b.Instance(x, l.typeArguments(n)...)
}

func (l *lowerer) decorators(n *node, from declID) {
	for c := n.Find(js.Decorator); c.Kind() == js.Decorator; c = c.Next() {
		l.decorator(c, from)
	}
}

// decorate gives a declaration the names of a run of decorators.
func (l *lowerer) decorate(id declID, first *node) {
	for c := first; c.Kind() == js.Decorator; c = c.Next() {
		l.b.Decorate(id, l.text(bare(firstOperand(c))))
	}
}

func (l *lowerer) decorator(n *node, from declID) {
	outer := l.within(from)
	if x := bare(firstOperand(n)); x.Kind() == js.Call {
		l.discard(x)
	} else {
		callee := l.callee(x)
		l.referCall(x, callee, l.b.Call(callee, 0, facts.Unknown), 0, x)
	}
	l.owner = outer
}

// member lowers one member of a class, an interface or an object type.
func (l *lowerer) member(parent declID, n *node) declID {
	key := n.Child(js.FieldName)
	d := facts.Decl{Name: l.key(key), Kind: facts.Method, Parent: parent, Visibility: l.visibilityOf(n, key)}
	for c := n.First(); c != nil && c.Field() != js.FieldParameters && c.Field() != js.FieldValue; c = c.Next() {
		switch c.Kind() {
		case js.TokenStatic:
			d.Flags |= facts.Static
		case js.TokenOptional:
			d.Flags |= facts.MayBeAbsent
		case js.TokenAbstract:
			d.Flags |= facts.Abstract
		}
	}
	l.computedName(key)
	switch n.Kind() {
	case js.Method:
		return l.method(d, n, facts.None, l.receiver)
	case js.Property:
		return l.property(d, n)
	case js.CallSignature, js.ConstructSignature:
		if d.Name = CallMember; n.Kind() == js.ConstructSignature {
			d.Name = NewMember
		}
		d.Flags = facts.NoNode | facts.Overload
		l.callable(l.b.Declare(d), n, nil, facts.None, l.receiver)
	case js.IndexSignature:
		if clause := n.Find(js.MappedClause); clause != nil {
			l.mappedType(parent, clause, n.Child(js.FieldType))
			break
		}
		d.Name, d.Kind, d.Flags = IndexMember, facts.Field, d.Flags|facts.MayBeAbsent
		d.Type = l.typ(n.Child(js.FieldType))
		l.b.Declare(d)
	case js.StaticBlock:
		l.callable(l.b.Declare(facts.Decl{Kind: facts.Function, Parent: parent}), n, nil, facts.None, l.receiver)
	default: // what an error left
		outer := l.within(l.b.Declare(facts.Decl{Kind: facts.Function, Parent: parent}))
		l.discard(n)
		l.owner = outer
	}
	return facts.Root
}

func (l *lowerer) method(d facts.Decl, n *node, wanted exprID, self receiver) declID {
	key := memberKey{holder{d.Parent, d.Is(facts.Static)}, d.Name}
	var id declID
	switch {
	case has(n, js.TokenGet) || has(n, js.TokenSet):
		if d.Flags |= facts.Getter; l.members[key] > facts.Root {
			d.Flags |= facts.Continued
		}
		id, wanted = l.b.Declare(d), facts.None
		l.members[key] = id
	case n.Child(js.FieldBody) == nil:
		d.Flags |= facts.Abstract
		id = l.signature(d)
	default:
		id = l.b.Declare(d)
	}
	l.place(id, n, n)
	l.decorate(id, n.Find(js.Decorator))
	l.callable(id, n, n, wanted, self)
	return id
}

func (l *lowerer) property(d facts.Decl, n *node) declID {
	annotation, value := n.Child(js.FieldType), n.Child(js.FieldValue)
	if functionIn(value) != nil {
		id := l.boundFunction(d, n, annotation, value, l.receiver, nil)
		l.decorate(id, n.Find(js.Decorator))
		return id
	}
	if function := firstOperand(annotation); function.Kind() == js.FunctionType && l.declaresContract(d) {
		d.Flags |= facts.Abstract
		id := l.signature(d)
		l.place(id, n, n)
		l.callable(id, function, n, facts.None, l.receiver)
		return id
	}
	d.Kind = facts.Field
	id := l.b.Declare(d)
	l.decorate(id, n.Find(js.Decorator))
	l.showProperty(id, n, n.Child(js.FieldName))
	outer := l.within(id)
	declared, inferred := l.annotation(annotation, n), facts.None
	switch {
	case value == nil:
	case declared != facts.None:
		l.expect(value, declared)
	case has(n, js.TokenReadonly):
		inferred = l.literal(value)
	default:
		inferred = l.expr(value)
	}
	l.owner = outer
	field := l.b.Decl(id)
	field.Type, field.Value = declared, inferred
	if declared == facts.None && (value == nil || value.Kind() == js.Null) {
		l.members[memberKey{holder{d.Parent, d.Is(facts.Static)}, d.Name}] = id // assignments will type it
	}
	return facts.Root
}

// declaresContract reports whether others implement a member: it is abstract, or a named interface's.
func (l *lowerer) declaresContract(member facts.Decl) bool {
	parent := l.b.Decl(member.Parent)
	return member.Is(facts.Abstract) || parent.Kind == facts.Interface && parent.Name != ""
}

// computedName lowers the expression in a member's name, if it has one.
func (l *lowerer) computedName(key *node) {
	if key.Kind() == js.ComputedName {
		l.discard(firstOperand(key))
	}
}

func (l *lowerer) interfaceDeclaration(n *node, h head) {
	id := l.declared(n, facts.Interface, h)
	outerOwner, outerReceiver, outerScope := l.within(id), l.receiver, l.open(nowhere)
	l.receiver.class = id
	l.typeParameters(id, n.Child(js.FieldTypeParameters), nil)
	for t := range operands(n.Find(js.ExtendsClause)) {
		base := l.supertype(facts.Extends, t)
		d := l.b.Decl(id)
		d.Bases = append(d.Bases, base)
	}
	for member := range operands(n.Child(js.FieldBody)) {
		l.member(id, member)
	}
	l.close(outerScope)
	l.owner, l.receiver = outerOwner, outerReceiver
}

// enum makes each member both a value and a type, which a test can tell from the others.
func (l *lowerer) enum(n *node, h head) {
	id := l.declared(n, facts.Enum, h)
	outerOwner, outerScope := l.within(id), l.open(nowhere)
	for member := range operands(n.Child(js.FieldBody)) {
		key := member
		if member.Kind() == js.EnumAssignment {
			key = member.Child(js.FieldName)
			l.discard(member.Child(js.FieldValue))
		}
		d := facts.Decl{Name: l.key(key), Kind: facts.Field, Parent: id, Flags: facts.Static}
		d.Type = l.b.Literal(l.instance(id), d.Name)
		l.showProperty(l.b.Declare(d), member, key)
		d.Kind, d.Flags = facts.Type, facts.Static|facts.NoNode|facts.Transparent
		l.showProperty(l.b.Declare(d), member, key)
		l.bind(values, d.Name, d.Type)
	}
	l.close(outerScope)
	l.owner = outerOwner
}
