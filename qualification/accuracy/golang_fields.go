package accuracy

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// checkFields records each name in a file that the type checker takes for a field.
func (c *goChecker) checkFields(info *types.Info, file string, syntax *ast.File) {
	ast.PreorderStack(syntax, nil, func(node ast.Node, around []ast.Node) bool {
		name, ok := node.(*ast.Ident)
		if !ok {
			return true
		}
		if field, ok := info.Defs[name].(*types.Var); ok && field.IsField() && isInLocalStruct(around) {
			at, _ := c.place(field)
			c.localFields[at] = true
		}
		r := record{File: file, Line: c.line(name.Pos()), Name: name.Name, Cause: "key of a literal"}
		var whole ast.Node = name
		if selector, ok := around[len(around)-1].(*ast.SelectorExpr); ok && selector.Sel == name {
			whole, around, r.Cause = selector, around[:len(around)-1], "field of "+operandShape(info, selector.X)
		}
		_, declares := info.Defs[name]
		field, ok := info.Uses[name].(*types.Var)
		if ok && field.IsField() {
			to, inside := c.place(field.Origin())
			if r.Outside = !inside; inside {
				r.To = []place{to}
			}
		} else if r.Undecided = info.Uses[name] == nil && !declares && name.Name != "_"; !r.Undecided {
			return true
		}
		for _, r.Kind = range goAccess(whole, around) {
			c.records = append(c.records, r)
		}
		return true
	})
}

// goAccess says whether an expression is read, written or both.
func goAccess(expr ast.Node, around []ast.Node) []string {
	parent := around[len(around)-1]
	switch parent := parent.(type) {
	case *ast.ParenExpr:
		return goAccess(parent, around[:len(around)-1])
	case *ast.IncDecStmt:
		return []string{fieldRead, fieldWrite}
	case *ast.AssignStmt:
		if !slices.ContainsFunc(parent.Lhs, func(left ast.Expr) bool { return left == expr }) {
			break
		}
		if parent.Tok == token.ASSIGN {
			return []string{fieldWrite}
		}
		return []string{fieldRead, fieldWrite}
	case *ast.RangeStmt:
		if parent.X != expr {
			return []string{fieldWrite}
		}
	case *ast.KeyValueExpr:
		if _, isName := expr.(*ast.Ident); isName && parent.Key == expr {
			return []string{fieldWrite}
		}
	}
	return []string{fieldRead}
}

// isInLocalStruct reports whether a field is that of a struct that no type or package-level variable names.
func isInLocalStruct(around []ast.Node) bool {
	for i, node := range slices.Backward(around) {
		switch node := node.(type) {
		case *ast.TypeSpec:
			return node.Name.Name == "_"
		case *ast.ValueSpec:
			_, isGlobal := around[i-2].(*ast.File)
			return !isGlobal || node.Names[0].Name == "_"
		case *ast.FuncDecl, *ast.FuncType, *ast.BlockStmt:
			return true
		}
	}
	return true
}

// excuseLocalFields follows the checking of every file, since a use may precede its declaration.
func (c *goChecker) excuseLocalFields() {
	for i := range c.records {
		if r := &c.records[i]; r.usesField() && len(r.To) > 0 {
			r.Optional = c.localFields[r.To[0]]
		}
	}
}
