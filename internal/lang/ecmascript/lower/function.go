package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A function is the state of the body being lowered.
type function struct {
	// wanted is what a returned value should be; isDeclared says that it is also the result.
	wanted          exprID
	isDeclared      bool
	returns, yields []exprID
}

// A receiver is what `this` and `super` mean.
type receiver struct {
	this, super exprID
	// base is the class that super() constructs.
	base exprID
	// holder is what gains a member by an assignment to one of `this`, or Root.
	holder holder
	// class is what the type `this` stands for, or Root.
	class declID
}

// plainReceiver is that of a function which is nobody's method.
func plainReceiver() receiver {
	return receiver{this: facts.Unknown, super: facts.Unknown, base: facts.Unknown}
}

// functionIn returns the function that an expression is, apart from casts, or nil.
func functionIn(n *node) *node {
	for {
		switch n.Kind() {
		case js.Arrow, js.FunctionExpression:
			return n
		case js.Parenthesized, js.As, js.Satisfies:
			n = firstOperand(n)
		default:
			return nil
		}
	}
}

func (l *lowerer) functionDeclaration(n *node, h head) {
	var id declID
	if n.Child(js.FieldBody) != nil {
		id = l.declared(n, facts.Function, h)
	} else {
		v := l.reserve(values, l.text(n.Child(js.FieldName)))
		id = l.signature(l.declaration(v, facts.Function, h))
		l.place(id, h.start, n)
		if v.decl == facts.Root && !v.isMember {
			l.name(v, id)
		}
	}
	l.callable(id, n, h.start, facts.None, l.constructorReceiver(id, n))
}

// signature declares a function without a body, which may be one of several.
func (l *lowerer) signature(d facts.Decl) declID {
	d.Flags |= facts.Overload | facts.Continued
	id := l.b.Declare(d)
	l.overloads = append(l.overloads, id)
	return id
}

// boundFunction declares a variable or property whose value is a function. Where
// it also has a declared type, a field of the same name carries that, in front.
func (l *lowerer) boundFunction(d facts.Decl, start, annotation, value *node, self receiver, v *local) declID {
	n := functionIn(value)
	var typed declID
	if annotation != nil || bare(value).Kind() == js.As {
		typed = l.b.Declare(facts.Decl{Name: d.Name, Kind: facts.Field, Parent: d.Parent, Flags: d.Flags})
	}
	wanted := d.Context
	d.Context = facts.None
	id := l.b.Declare(d)
	l.place(id, start, value)
	if v != nil {
		l.name(v, id)
		self = l.constructorReceiver(id, n)
	}
	outer := l.within(id)
	for cast := bare(value); cast != n; cast = bare(firstOperand(cast)) {
		if target := operandFrom(firstOperand(cast).Next()); target != nil {
			wanted = l.typ(target)
		}
	}
	if declared := l.annotation(annotation, start); declared != facts.None {
		wanted = declared
	}
	l.owner = outer
	if typed != facts.Root {
		l.b.Decl(typed).Type = max(wanted, facts.Unknown)
	}
	l.callable(id, n, start, wanted, self)
	return id
}

// lambda lowers a function that nothing names, unless it names itself.
func (l *lowerer) lambda(n *node, wanted exprID) exprID {
	id := l.b.Declare(facts.Decl{
		Name: l.text(n.Child(js.FieldName)), Kind: facts.Function, Parent: l.owner, Flags: facts.Unscoped, Visibility: facts.Private,
	})
	l.place(id, n, n)
	l.callable(id, n, n, wanted, plainReceiver())
	return l.b.Declared(id)
}

// callable completes the declaration of anything with parameters. The doc comment
// precedes start, and wanted is the type that the surroundings expect, or None.
func (l *lowerer) callable(id declID, n, start *node, wanted exprID, self receiver) {
	outerOwner, outerFunction, outerReceiver, outerUse := l.within(id), l.function, l.receiver, l.typeUse
	outerScope, outerFloor := l.open(nowhere), l.floor
	body := n.Child(js.FieldBody)
	f := new(function)
	l.function, l.floor = f, len(l.narrowed)
	if n.Kind() != js.Arrow {
		l.receiver = self
	}
	first := l.start
	if name := n.Child(js.FieldName); n.Kind() == js.FunctionExpression && name != nil {
		l.bind(values, l.text(name), l.b.Declared(id)).isNamed = true
		l.start = len(l.locals) // the body may declare the name again
	}
	if wanted != facts.None && n.Kind() != js.Arrow {
		l.receiver.this = l.b.Custom(OpThis, wanted, self.this)
	}
	tags := l.tags(start)
	if len(tags) == 0 && start != n {
		tags = l.tags(n)
	}
	if documented := tags.find("type"); wanted == facts.None && documented != nil {
		wanted = l.docType(documented)
	}
	l.typeParameters(id, n.Child(js.FieldTypeParameters), tags)
	// A function type is one use of types, in whatever context it stands.
	isType := l.b.Decl(id).Name == "" && body == nil
	if !isType {
		l.typeUse = facts.UsesParamType
	}
	if l.parameters(id, n, tags, wanted) {
		l.b.Decl(id).Context = wanted
		l.contextual++
	}
	if !isType {
		l.typeUse = facts.UsesReturnType
	}
	result := l.resultType(id, n, tags)
	l.b.Decl(id).Type = result
	l.typeUse = facts.UsesType

	if body != nil {
		f.wanted, f.isDeclared = result, result != facts.None
		if !f.isDeclared && wanted != facts.None {
			f.wanted = l.b.Custom(OpResult, wanted)
		}
		l.body(id, n, body)
		if len(l.overloads) > 0 && (n.Kind() == js.Method || n.Kind() == js.FunctionDeclaration) {
			l.implementations = append(l.implementations, id)
		}
	}
	l.start = first
	l.close(outerScope)
	l.owner, l.function, l.receiver, l.typeUse, l.floor = outerOwner, outerFunction, outerReceiver, outerUse, outerFloor
}

func (l *lowerer) body(id declID, n, body *node) {
	f, isAsync := l.function, has(n, js.TokenAsync)
	if isAsync && f.wanted != facts.None {
		f.wanted = l.b.Custom(OpAwait, f.wanted)
	}
	if body.Kind() == js.Block {
		l.hoist(body)
		l.hoistVars(body)
		l.statements(body.First())
	} else {
		l.returns(body)
	}
	if f.isDeclared {
		return
	}
	result := l.either(f.returns...)
	if has(n, js.TokenStar) {
		result = l.builtin("Generator", l.b.Union(f.yields...), result)
	} else if isAsync {
		result = l.builtin("Promise", l.b.Custom(OpAwait, result))
	}
	if p := l.prototypes[id]; p != nil {
		if p.class == facts.Root {
			l.b.Bind(p.result, result)
		}
		result = p.result
	}
	l.b.Decl(id).Value = result
}

// maxAlternatives is the most values that are told apart among a function's
// results, an array's items or a variable's assignments.
const maxAlternatives = 12

func addAlternative(list []exprID, x exprID) []exprID {
	switch {
	case len(list) > 0 && list[len(list)-1] == x || len(list) > maxAlternatives:
		return list
	case len(list) == maxAlternatives:
		x = facts.Unknown
	}
	return append(list, x)
}

// either is one of several values.
func (l *lowerer) either(alternatives ...exprID) exprID {
	if len(alternatives) < 2 {
		return l.b.Union(alternatives...)
	}
	return l.b.Custom(OpEither, l.b.Union(alternatives...))
}

func (l *lowerer) returns(value *node) {
	f := l.function
	if x := l.expect(value, f.wanted); !f.isDeclared {
		if len(l.mixins) > 0 && value.Kind() == js.Identifier {
			if v := l.lookUp(values, l.text(value)); v != nil {
				x = l.withBase(v.decl, x)
			}
		}
		f.returns = addAlternative(f.returns, x)
	}
}
