package nominal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// Enter makes a declaration the owner of what follows, until the scope closes.
func (l *Lowering) Enter(id facts.DeclID) {
	l.Owner, l.Result, l.Returned = id, facts.None, new([]facts.ExprID)
}

// EnterClass brings a type's members into scope.
func (l *Lowering) EnterClass(id facts.DeclID) {
	l.Enter(id)
	l.Class = id
	l.Within(l.Self(id))
}

// Enclosing is the receiver inside the type of that name, around the owner.
func (l *Lowering) Enclosing(name string) facts.ExprID {
	for id := l.Owner; id != facts.Root; id = l.Decl(id).Parent {
		if d := l.Decl(id); d.Kind.IsType() && d.Name == name {
			return l.Self(id)
		}
	}
	return facts.Unknown
}

// InClass reports whether what is declared here is a member of a type.
func (l *Lowering) InClass() bool { return l.Decl(l.Owner).Kind.IsType() }

// IsLocal reports whether what is declared here is seen only by the code that follows it.
func (l *Lowering) IsLocal() bool {
	kind := l.Decl(l.Owner).Kind
	return !kind.IsType() && kind != facts.KindFile && kind != facts.Namespace
}

// Hide lets a member take the place of an enclosing function's local.
func (l *Lowering) Hide(name string) {
	if _, bound := l.Locals.Lookup(name); bound {
		l.Locals.Bind(name, facts.None)
	}
}

// Local binds a variable.
func (l *Lowering) Local(name string, value facts.ExprID) {
	l.Locals.Bind(name, l.Value(max(value, facts.Unknown)))
	if l.Heir != facts.Root {
		l.homes.Bind(name, l.Heir)
	}
}

// Anonymous adds a declaration without a name that spans n.
func (l *Lowering) Anonymous(kind facts.Kind, flags facts.Flags, n *lowering.Node) facts.DeclID {
	return l.Declare(facts.Decl{Kind: kind, Flags: flags, Parent: l.Owner, Line: int32(n.Line()), EndLine: int32(n.EndLine())})
}

// Sibling adds a further variable to the declaration of another, as b in "int a, b", and enters it.
func (l *Lowering) Sibling(previous facts.DeclID, name string) facts.DeclID {
	l.Decl(previous).Signature = strings.TrimSuffix(l.Decl(previous).Signature, ",")
	d := *l.Decl(previous)
	head := d.Signature[:max(strings.LastIndex(d.Signature, d.Name), 0)]
	d.Name, d.Decorators = name, slices.Clone(d.Decorators)
	id := l.Declare(d)
	l.Describe(id, head+name, d.Doc)
	l.ShowDescribed(id)
	l.Enter(id)
	return id
}

// TypeParam adds one to the owner and brings it into scope. Until Bound, it may be any object.
func (l *Lowering) TypeParam(name string) facts.DeclID {
	id := l.Declare(facts.Decl{Name: name, Kind: facts.TypeParam, Parent: l.Owner, Type: l.Builtin(objectType), Value: facts.Unknown})
	declared := l.Declared(id)
	l.Types.Bind(name, declared)
	value := l.Instance(declared)
	l.Decl(l.Owner).TypeParams = append(l.Decl(l.Owner).TypeParams, value)
	return id
}

// Bound gives a type parameter its bounds, if there are any.
func (l *Lowering) Bound(param facts.DeclID, bounds ...facts.ExprID) {
	if len(bounds) > 0 {
		bound := l.Intersection(bounds...)
		l.Decl(param).Type, l.Decl(param).Value = bound, facts.None
	}
}

// Param adds a parameter to the owner and binds it. Without a type, it gets the one that the owner's Context gives.
func (l *Lowering) Param(p facts.Param) facts.ExprID {
	if p.Type == facts.None {
		p.Type = l.Builder.Param(l.Owner, len(l.Decl(l.Owner).Params))
		defer func() { params := l.Decl(l.Owner).Params; params[len(params)-1].Type = facts.None }()
	}
	l.Decl(l.Owner).Params = append(l.Decl(l.Owner).Params, p)
	value := p.Type
	if p.Flags&facts.Variadic != 0 {
		value = l.Array(value)
	}
	l.Local(p.Name, value)
	return value
}

// TakeArray lets a variadic function take its last arguments as one array too. The
// twin that says so shares the function's node. It returns the twin, or else the function.
func (l *Lowering) TakeArray(function facts.DeclID) facts.DeclID {
	twin := *l.Decl(function)
	if last := len(twin.Params) - 1; last >= 0 && twin.Params[last].Flags&facts.Variadic != 0 {
		twin.Params, twin.Flags = slices.Clone(twin.Params), twin.Flags|facts.Continued
		twin.Params[last].Type, twin.Params[last].Flags = l.Array(twin.Params[last].Type), 0
		return l.Declare(twin)
	}
	return function
}

// Forward lets the members of a holder include an extension that is declared deeper.
func (l *Lowering) Forward(holder, extension facts.DeclID) {
	name := l.Decl(extension).Name
	l.Declare(facts.Decl{Name: name, Kind: facts.Alias, Flags: facts.Exported, Parent: holder, Type: l.Declared(extension)})
}

// Attach names a declaration inside a class, as its Companion or Factory.
func (l *Lowering) Attach(class facts.DeclID, role string, id facts.DeclID) {
	l.Declare(facts.Decl{Name: role, Kind: facts.Alias, Parent: class, Type: l.Declared(id)})
}

// ImplicitConstructor gives a class the constructor that its header declares.
func (l *Lowering) ImplicitConstructor(class facts.DeclID) {
	d := l.Decl(class)
	l.Declare(facts.Decl{Name: d.Name, Kind: facts.Method, Flags: Constructor | facts.Overload | facts.NoNode, Parent: class, Params: d.Params})
}

// CopyMethod gives a data class the method that copies it.
func (l *Lowering) CopyMethod(class facts.DeclID) {
	params := slices.Clone(l.Decl(class).Params)
	for i := range params {
		params[i].Flags |= facts.Optional
	}
	l.Declare(facts.Decl{Name: "copy", Kind: facts.Method, Flags: facts.Overload | facts.NoNode | facts.Promoted, Parent: class, Params: params, Type: l.Self(class)})
}

// Return notes a value that the function gives.
func (l *Lowering) Return(value facts.ExprID) {
	if l.Returned != nil {
		*l.Returned = append(*l.Returned, max(value, facts.Unknown))
	}
}

// Lambda declares one where expected is wanted. Lower adds its parameters and its body.
func (l *Lowering) Lambda(n *lowering.Node, expected facts.ExprID, lower func(id facts.DeclID)) facts.ExprID {
	defer l.Close(l.Open())
	id := l.Anonymous(facts.Function, 0, n)
	l.Decl(id).Context = expected
	if l.Enter(id); expected != facts.None {
		l.Result = l.Custom(OpResult, expected)
	}
	lower(id)
	if returned := *l.Returned; len(returned) > 0 {
		value := l.Common(returned...)
		l.Decl(id).Value = value
	}
	return l.Declared(id)
}

// FunctionType is a value of a function type. Receiver may be None.
func (l *Lowering) FunctionType(n *lowering.Node, receiver facts.ExprID, params []facts.Param, result facts.ExprID) facts.ExprID {
	id := l.Anonymous(facts.Function, 0, n)
	d := l.Decl(id)
	if d.Params, d.Type = params, max(result, facts.Unknown); receiver != facts.None {
		d.Bases = []facts.ExprID{receiver}
	}
	return l.Declared(id)
}

// Tuple is a value with components. Each is a field under its name, if it has one, and under a prefix and its number.
func (l *Lowering) Tuple(n *lowering.Node, prefix string, components []facts.Param) facts.ExprID {
	id := l.Anonymous(facts.Struct, Record, n)
	l.Decl(id).Params = components
	for i, c := range components {
		if c.Name != "" {
			l.Declare(facts.Decl{Name: c.Name, Kind: facts.Field, Parent: id, Type: c.Type})
		}
		l.Declare(facts.Decl{Name: prefix + strconv.Itoa(i+1), Kind: facts.Field, Parent: id, Type: c.Type})
	}
	return l.Instance(l.Declared(id))
}
