package golang

import (
	"go/token"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// The evaluator's types forget what lookups don't need: pointers, lengths,
// directions, and which outside type is which. Satisfying an interface needs
// identical types, so this file reads the expressions again and hashes all of it.

// A typeHash is equal for identical types. Build-tag twins count as one type.
type typeHash = uint64

// A typeExpr is a type as some declaration wrote it.
type typeExpr struct {
	unit *eval.Unit
	id   facts.ExprID
	// args stand for the type parameters of the generic type that the declaration belongs to.
	args []typeExpr
}

func (t typeExpr) at(id facts.ExprID) typeExpr { return typeExpr{t.unit, id, t.args} }

func (t typeExpr) all(ids []facts.ExprID) []typeExpr {
	types := make([]typeExpr, len(ids))
	for i, id := range ids {
		types[i] = t.at(id)
	}
	return types
}

// A namedType is a declared type with its arguments.
type namedType struct {
	eval.Symbol
	args []typeExpr
}

// part returns an expression of the type's declaration.
func (n namedType) part(id facts.ExprID) typeExpr { return typeExpr{n.Unit, id, n.args} }

func exported(name string) bool { return token.IsExported(name) }

// unalias follows aliases and bound type parameters. It returns the expression
// that it ends at, and the declarations that this names: several, if they are twins.
func unalias(e *eval.Evaluator, t typeExpr) (typeExpr, []namedType) {
	if !e.Enter() {
		return t.at(facts.Unknown), nil
	}
	defer e.Leave()
	file := t.unit.Facts
	x := file.Expr(t.id)
	if x.Op == facts.OpPick && x.Index() < len(t.args) { // a receiver's type parameter
		return unalias(e, t.args[x.Index()])
	}
	if x.Op != facts.OpInstance {
		return t, nil
	}
	var twins []namedType
	for _, m := range e.Meanings(t.unit, x.X) {
		if len(m.Syms) == 0 {
			continue
		}
		n := namedType{m.Syms[0], t.all(file.Args(x))}
		switch d := n.Decl(); {
		case d.Kind == facts.TypeParam:
			at := slices.Index(e.TypeParams(e.Parent(n.Symbol)), n.Symbol)
			if at >= 0 && at < len(t.args) {
				return unalias(e, t.args[at])
			}
		case d.Is(facts.Transparent):
			return unalias(e, n.part(d.Type))
		case d.Name == "" || d.Name == anonymousInterface:
			n.args = t.args
		}
		twins = append(twins, n)
	}
	return t, twins
}

// declaredTypes returns what T or *T names in the tree or the prelude.
func declaredTypes(e *eval.Evaluator, t typeExpr) []namedType {
	for range 2 {
		end, twins := unalias(e, t)
		x := end.unit.Facts.Expr(end.id)
		if x.Op != facts.OpCustom || end.unit.Facts.Text(x) != opPointer {
			return twins
		}
		t = end.at(x.X)
	}
	return nil
}

func hashType(e *eval.Evaluator, t typeExpr) typeHash {
	if !e.Enter() {
		return 0
	}
	defer e.Leave()
	t, twins := unalias(e, t)
	file := t.unit.Facts
	x := file.Expr(t.id)
	var hash typeHash
	switch {
	case x.Op == facts.OpDeclared:
		return hashSignature(e, namedType{e.Declared(t.unit, x.Decl()), t.args})
	case x.Op == facts.OpCustom:
		return facts.Mix(facts.Hash(file.Text(x)), hashType(e, t.at(x.X)))
	case x.Op == facts.OpPick: // a receiver's type parameter, unbound
		return hashTypeParam(x.Index())
	case len(twins) > 0:
		hash = hashDeclared(e, twins[0])
	case x.Op == facts.OpInstance:
		hash = hashUndeclared(e, t.at(x.X))
	}
	for _, arg := range file.Args(x) {
		hash = facts.Mix(hash, hashType(e, t.at(arg)))
	}
	return hash
}

// hashTypeParam knows a type's parameter by its place, as each method names it anew.
func hashTypeParam(at int) typeHash { return facts.Mix(facts.Hash(opTypeParams), uint64(at)) }

func hashSignature(e *eval.Evaluator, function namedType) typeHash {
	d := function.Decl()
	hash := facts.Mix(uint64(len(d.Params)), hashType(e, function.part(d.Type)))
	if d.Kind == facts.Method && len(d.TypeParams) > 0 {
		hash++ // no interface's method has type parameters, so such a method satisfies none
	}
	for _, p := range d.Params {
		hash = facts.Mix(hash+uint64(p.Flags), hashType(e, function.part(p.Type)))
	}
	return hash
}

func hashDeclared(e *eval.Evaluator, n namedType) typeHash {
	switch d := n.Decl(); {
	case d.Name == "" || d.Name == anonymousInterface || d.Is(aliasOfLiteral):
		return hashLiteral(e, n)
	case d.Kind == facts.TypeParam && e.Parent(n.Symbol).Decl().Kind.IsType():
		return hashTypeParam(slices.Index(e.TypeParams(e.Parent(n.Symbol)), n.Symbol))
	case n.Unit.IsPrelude():
		return facts.Hash(d.Name)
	case d.Parent != facts.Root:
		return facts.Mix(facts.Hash(n.Unit.Path), n.Unit.Facts.Key(n.ID))
	default:
		return facts.Mix(uint64(sourceOf(n.Unit).methodsOf(d.Name)), facts.Hash(n.Unit.Facts.Package))
	}
}

func hashLiteral(e *eval.Evaluator, n namedType) (hash typeHash) {
	if n.Decl().Kind == facts.Interface {
		wanted := demandsOf(e, n)
		for _, m := range wanted.methods {
			hash += facts.Mix(facts.Hash(m.Decl().Name), hashSignature(e, m)) // in any order
		}
		for _, embedded := range wanted.outside {
			hash += embedded.hash
		}
		return hash
	}
	for _, field := range e.Children(n.Symbol) {
		if d := field.Decl(); d.Kind == facts.Field {
			hash = facts.Mix(hash+facts.Hash(d.Name)+uint64(d.Flags), hashType(e, n.part(d.Type)))
		}
	}
	return hash + 1
}

// hashUndeclared knows an outside type by its import path and name.
func hashUndeclared(e *eval.Evaluator, name typeExpr) typeHash {
	file := name.unit.Facts
	x := file.Expr(name.id)
	var module *eval.Type
	if x.Op == facts.OpMember {
		module = e.Type(name.unit, x.X)
	} else {
		module = e.Type(name.unit, name.id) // of a dot import
	}
	if module.Text != "" {
		return facts.Hash(outsideName(module.Text, file.Text(x)))
	}
	// What is missing can only be known to be the same within its own folder.
	return facts.Mix(uint64(sourceOf(name.unit).members), facts.Hash(file.Text(x)))
}

// outsideName spells a member of an outside package as the prelude does.
func outsideName(importPath, name string) string {
	return strings.ReplaceAll(importPath, "/", "_") + "_" + name
}
