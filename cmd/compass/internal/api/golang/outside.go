package golang

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	graphgo "github.com/compass-graph/compass/internal/lang/golang"
)

// outside stands in for the packages that the source tier can't read, by import path. Each declares
// an opaque type for every name that the module uses where only a type can stand.
type outside map[string]*types.Package

func (o outside) get(importPath string) *types.Package {
	if importPath == "unsafe" {
		return types.Unsafe
	}
	if o[importPath] == nil {
		p := types.NewPackage(importPath, graphgo.GuessPackageName(importPath)) // where that is wrong, the types are unresolved
		// Nearly every exported variable without a written type is made by one of these two.
		if name := map[string]string{"errors": "New", "fmt": "Errorf"}[importPath]; name != "" {
			anything := types.NewTuple(types.NewParam(token.NoPos, p, "", types.NewSlice(types.Universe.Lookup("any").Type())))
			failure := types.NewTuple(types.NewParam(token.NoPos, p, "", types.Universe.Lookup("error").Type()))
			p.Scope().Insert(types.NewFunc(token.NoPos, p, name, types.NewSignatureType(nil, nil, nil, anything, failure, true)))
		}
		p.MarkComplete()
		o[importPath] = p
	}
	return o[importPath]
}

func (o outside) declareUses(file *ast.File) {
	imported := map[string]*types.Package{}
	for _, spec := range file.Imports {
		if p := o.get(strings.Trim(spec.Path.Value, "\"`")); spec.Name != nil {
			imported[spec.Name.Name] = p
		} else {
			imported[p.Name()] = p
		}
	}
	var declare func(typ ast.Expr, arity int)
	declareAll := func(list ...ast.Expr) {
		for _, typ := range list {
			declare(typ, 0)
		}
	}
	declare = func(typ ast.Expr, arity int) {
		switch t := typ.(type) {
		case *ast.SelectorExpr:
			if qualifier, ok := t.X.(*ast.Ident); ok && imported[qualifier.Name] != nil {
				declareOpaque(imported[qualifier.Name], t.Sel.Name, arity)
			}
		case *ast.IndexExpr:
			declare(t.X, 1)
			declareAll(t.Index)
		case *ast.IndexListExpr:
			declare(t.X, len(t.Indices))
			declareAll(t.Indices...)
		case *ast.StarExpr:
			declareAll(t.X)
		case *ast.ParenExpr:
			declareAll(t.X)
		case *ast.BinaryExpr:
			declareAll(t.X, t.Y)
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.Field:
			declareAll(n.Type)
		case *ast.TypeSpec:
			declareAll(n.Type)
		case *ast.ValueSpec:
			declareAll(n.Type)
		case *ast.CompositeLit:
			declareAll(n.Type)
		case *ast.ArrayType:
			declareAll(n.Elt)
		case *ast.Ellipsis:
			declareAll(n.Elt)
		case *ast.MapType:
			declareAll(n.Key, n.Value)
		case *ast.ChanType:
			declareAll(n.Value)
		}
		return true
	})
}

func declareOpaque(p *types.Package, name string, arity int) {
	if p == types.Unsafe || p.Scope().Lookup(name) != nil {
		return
	}
	named := types.NewNamed(types.NewTypeName(token.NoPos, p, name, nil), types.Typ[types.Invalid], nil)
	params := make([]*types.TypeParam, arity)
	for i := range params {
		params[i] = types.NewTypeParam(types.NewTypeName(token.NoPos, p, fmt.Sprint("T", i), nil), types.Universe.Lookup("any").Type())
	}
	named.SetTypeParams(params)
	p.Scope().Insert(named.Obj())
}
