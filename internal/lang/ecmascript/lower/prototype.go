package lower

import (
	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// A prototype is what a JavaScript function needs in case it turns out to be a
// constructor, which code after it may show.
type prototype struct {
	// this and result are reserved, and bound again if it does.
	this, result exprID
	class        declID
}

func (l *lowerer) prototypeFor(function declID) *prototype {
	p := l.prototypes[function]
	if p == nil {
		p = &prototype{this: l.b.Reserve(), result: l.b.Reserve()}
		l.prototypes[function] = p
	}
	return p
}

// constructorReceiver is the receiver of a named function that is nobody's method.
func (l *lowerer) constructorReceiver(function declID, n *node) receiver {
	self := plainReceiver()
	if l.isJS && n.Kind() != js.Arrow {
		self.this, self.holder = l.prototypeFor(function).this, holder{decl: function}
	}
	return self
}

// prototypeOf returns the type of what a class or function constructs. A function's
// is an anonymous class inside it, so that its methods go by the function's name.
func (l *lowerer) prototypeOf(constructor declID) declID {
	d := *l.b.Decl(constructor)
	if d.Kind == facts.Class {
		return constructor
	}
	p := l.prototypeFor(constructor)
	if p.class == facts.Root {
		p.class = l.b.Declare(facts.Decl{Kind: facts.Class, Parent: constructor})
		instance := l.instance(p.class)
		l.b.Bind(p.this, l.b.Self(p.class))
		l.b.Bind(p.result, instance)
		l.b.Declare(facts.Decl{Name: "prototype", Kind: facts.Field, Parent: constructor, Flags: facts.Static, Type: instance})
		l.b.Decl(constructor).Flags |= Constructs
	}
	return p.class
}

func (l *lowerer) prototypeAssignment(constructor declID, value *node) exprID {
	class := l.prototypeOf(constructor)
	if value.Kind() == js.Object {
		l.mixIn(class, value)
	} else {
		l.inherit(class, l.expr(value))
	}
	return l.instance(class)
}

func (l *lowerer) mixIn(class declID, object *node) {
	self := plainReceiver()
	self.this, self.holder = l.b.Self(class), holder{decl: class}
	l.properties(self.holder, object, facts.None, facts.Method, self)
}

func (l *lowerer) inherit(class declID, base exprID) {
	d := l.b.Decl(class)
	d.Bases = append(d.Bases, base)
}

// prototypeCall lowers the calls that build a class by hand, and reports whether n is one.
func (l *lowerer) prototypeCall(n *node) bool {
	function, first := n.Child(js.FieldFunction), firstOperand(n.Child(js.FieldArguments))
	second := first.Next()
	if second == nil || second.Next() != nil {
		return false
	}
	name := l.text(function)
	if name != "Object.assign" && name != "Object.setPrototypeOf" && name != "util.inherits" && name != "inherits" {
		return false
	}
	h := l.holderOf(first)
	switch {
	case h.decl == facts.Root || h.static != (function.Kind() == js.Identifier || name == "util.inherits"):
		return false
	case h.static:
		l.inherit(l.prototypeOf(h.decl), l.b.Member(l.expr(second), "prototype", 0))
	case l.b.Decl(h.decl).Kind != facts.Class || first.Kind() == js.This:
		return false
	case name == "Object.assign" && second.Kind() == js.Object:
		l.mixIn(h.decl, second)
	default:
		l.inherit(h.decl, l.expr(second))
	}
	l.discard(first)
	l.refer(facts.Calls, l.b.Call(l.callee(function), 0, facts.Unknown, facts.Unknown), function)
	return true
}
