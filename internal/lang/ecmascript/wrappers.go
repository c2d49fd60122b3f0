package ecmascript

// This file sees through memo, lazy and their like: to render the wrapper is to render what it wraps.

import (
	"slices"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

const ruleWrapped = "wrapped_component"

// A prelude marks a wrapper by the name of its first parameter: a component, or a function that loads one.
const (
	renderedParam = "__rendered"
	loadedParam   = "__loaded"
)

// maxWrappers ends a chain of wrappers that leads back to itself.
const maxWrappers = 8

// linkWrapped links a JSX tag to the components inside the wrapper that it names. The tag still calls the wrapper.
func (c *checker) linkWrapped(ref facts.Ref, call facts.Expr) {
	own := c.Own()
	if !slices.Equal(own.Facts.Args(call), []facts.ExprID{facts.Unknown}) { // which is what a tag passes
		return
	}
	caller := eval.Symbol{Unit: own, ID: ref.From}
	for caller.ID != facts.Root && (caller.NodeID() == "" || !caller.Decl().Kind.IsCallable()) {
		caller = c.Parent(caller)
	}
	component, _ := onlyNode(c.Meanings(own, call.X))
	for range maxWrappers {
		if component.Unit == nil || component.Decl().Kind != facts.Constant {
			return
		}
		value, _ := c.Inferred(component)
		if component = c.wrappedBy(component.Unit, value); component.Unit != nil {
			c.Link(graphdoc.Link{
				Source: caller.NodeID(), Target: component.NodeID(), Relation: graphdoc.Calls, Confidence: graphdoc.Inferred, Rule: ruleWrapped,
			}, int(ref.Line))
		}
	}
}

// wrappedBy returns the component inside the calls of wrappers that make a value, or the zero Symbol.
func (c *checker) wrappedBy(u *eval.Unit, value facts.ExprID) eval.Symbol {
	call := u.Facts.Expr(value)
	if call.Op != facts.OpCall || len(u.Facts.Args(call)) == 0 {
		return eval.Symbol{}
	}
	wrapper := c.Type(u, call.X)
	if wrapper.Kind != eval.Function || !wrapper.Sym.Unit.IsPrelude() || len(wrapper.Sym.Decl().Params) == 0 {
		return eval.Symbol{}
	}
	inner := u.Facts.Args(call)[0]
	switch wrapper.Sym.Decl().Params[0].Name {
	case renderedParam:
		if u.Facts.Expr(inner).Op == facts.OpValue {
			inner = u.Facts.Expr(inner).X
		}
		if named, ok := onlyNode(c.Meanings(u, inner)); ok {
			return named
		}
		return c.wrappedBy(u, inner)
	case loadedParam:
		loaded := c.await(c.resultOf(c.Type(u, inner)))
		if exported := c.Member(loaded, "default", 0); isDeclared(exported) {
			if named, ok := onlyNode(exported); ok {
				return named
			}
			loaded = c.TypeOf(exported)
		}
		if loaded.Kind == eval.Meta {
			loaded = loaded.Args[0]
		}
		if (loaded.Kind == eval.Function || loaded.Kind == eval.Instance && loaded.Sym.Decl().Kind == facts.Class) && loaded.Sym.NodeID() != "" {
			return loaded.Sym
		}
	}
	return eval.Symbol{}
}

// onlyNode returns the node that is the one meaning of an expression.
func onlyNode(found []eval.Meaning) (eval.Symbol, bool) {
	if len(found) == 1 {
		for _, s := range found[0].Syms {
			if s.ID != facts.Root && s.NodeID() != "" {
				return s, true
			}
		}
	}
	return eval.Symbol{}, false
}
