package golang

import (
	"go/ast"
	"go/token"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// A local keeps the type that it was declared with, so statements matter only
// for their scopes and for the references inside them.

func (l *lowerer) statements(list []ast.Stmt, in scope) {
	for _, statement := range list {
		l.statement(statement, in)
	}
}

func (l *lowerer) block(list []ast.Stmt) {
	inner := l.openScope()
	l.statements(list, inner)
	l.closeScope(inner)
}

func (l *lowerer) statement(statement ast.Stmt, in scope) {
	if statement == nil || !l.enter(statement) {
		return
	}
	switch s := statement.(type) {
	case *ast.ExprStmt:
		l.expr(s.X, notFunction)
	case *ast.AssignStmt:
		l.assignment(s, in)
	case *ast.ReturnStmt:
		l.each(s.Results, mayBeFunction)
	case *ast.IncDecStmt:
		l.stored(s.X, facts.Updated)
	case *ast.SendStmt:
		l.expr(s.Chan, notFunction)
		l.expr(s.Value, mayBeFunction)
	case *ast.GoStmt:
		l.call(s.Call)
	case *ast.DeferStmt:
		l.call(s.Call)
	case *ast.LabeledStmt:
		l.statement(s.Stmt, in)
	case *ast.DeclStmt:
		if group, ok := s.Decl.(*ast.GenDecl); ok {
			l.group(group, false)
		}
	case *ast.BlockStmt:
		l.block(s.List)
	default:
		inner := l.openScope()
		l.compound(statement, inner)
		l.closeScope(inner)
	}
	l.leave()
}

// compound lowers a statement that has a scope of its own.
func (l *lowerer) compound(statement ast.Stmt, in scope) {
	switch s := statement.(type) {
	case *ast.IfStmt:
		for { // a chain of else-ifs is long rather than deep
			l.statement(s.Init, l.openScope())
			l.expr(s.Cond, notFunction)
			l.block(s.Body.List)
			next, ok := s.Else.(*ast.IfStmt)
			if !ok {
				break
			}
			s = next
		}
		l.statement(s.Else, in)
	case *ast.ForStmt:
		l.statement(s.Init, in)
		l.expr(s.Cond, notFunction)
		l.statement(s.Post, in)
		l.block(s.Body.List)
	case *ast.RangeStmt:
		ranged := l.expr(s.X, mayBeFunction)
		l.rangeVariable(s, s.Key, opKey, ranged)
		l.rangeVariable(s, s.Value, opItem, ranged)
		l.block(s.Body.List)
	case *ast.SwitchStmt:
		l.statement(s.Init, in)
		l.expr(s.Tag, notFunction)
		l.block(s.Body.List)
	case *ast.CaseClause:
		l.each(s.List, notFunction)
		l.statements(s.Body, in)
	case *ast.TypeSwitchStmt:
		l.statement(s.Init, in)
		l.typeSwitch(s)
	case *ast.SelectStmt:
		l.block(s.Body.List)
	case *ast.CommClause:
		l.statement(s.Comm, in)
		l.statements(s.Body, in)
	}
}

func (l *lowerer) rangeVariable(s *ast.RangeStmt, variable ast.Expr, operator string, ranged facts.ExprID) {
	if name, ok := variable.(*ast.Ident); ok && s.Tok == token.DEFINE {
		l.bind(name.Name, l.Custom(operator, ranged), localValue)
	} else {
		l.stored(variable, facts.Written)
	}
}

func (l *lowerer) typeSwitch(s *ast.TypeSwitchStmt) {
	name, subject := "_", facts.Unknown
	switch guard := s.Assign.(type) {
	case *ast.ExprStmt:
		l.expr(guard.X, notFunction)
	case *ast.AssignStmt:
		subject = l.expr(guard.Rhs[0], notFunction)
		if variable, ok := guard.Lhs[0].(*ast.Ident); ok {
			name = variable.Name
		}
	}
	for _, statement := range s.Body.List {
		clause := statement.(*ast.CaseClause)
		value := subject
		for _, listed := range clause.List {
			if ident, ok := listed.(*ast.Ident); ok && ident.Name == "nil" {
				continue
			}
			if narrowed := l.typ(listed, facts.UsesType); len(clause.List) == 1 {
				value = narrowed
			}
		}
		inner := l.openScope()
		l.bind(name, value, localValue)
		l.statements(clause.Body, inner)
		l.closeScope(inner)
	}
}

func (l *lowerer) assignment(s *ast.AssignStmt, in scope) {
	if s.Tok != token.DEFINE {
		access := facts.Updated
		if s.Tok == token.ASSIGN {
			access = facts.Written
		}
		for _, target := range s.Lhs {
			l.stored(target, access)
		}
		l.each(s.Rhs, mayBeFunction)
		return
	}
	values := l.values(make([]facts.ExprID, 0, 4), s.Rhs, len(s.Lhs))
	for i, variable := range s.Lhs {
		// A name that this scope has already is only assigned to, and keeps its type.
		if name, ok := variable.(*ast.Ident); ok && l.inScope[name.Name] <= int(in) {
			l.bind(name.Name, values[i], kindOfLocal(s.Rhs, i))
		}
	}
}

// values appends what each of count variables gets from a right-hand side.
func (l *lowerer) values(values []facts.ExprID, right []ast.Expr, count int) []facts.ExprID {
	if len(right) == 1 && count > 1 {
		several := l.expr(right[0], notFunction)
		for i := range count {
			values = append(values, l.result(right[0], several, i))
		}
		return values
	}
	for _, expr := range right {
		values = append(values, l.expr(expr, mayBeFunction))
	}
	for len(values) < count {
		values = append(values, facts.Unknown)
	}
	return values
}

// result returns one of the results of a call, or of an expression in comma-ok form.
func (l *lowerer) result(expr ast.Expr, several facts.ExprID, index int) facts.ExprID {
	if isCall(expr) {
		return l.Pick(several, index, several) // every result of an outside function is outside
	}
	if index > 0 {
		return facts.Unknown
	}
	return several
}

func kindOfLocal(right []ast.Expr, index int) localKind {
	if index < len(right) {
		if _, ok := right[index].(*ast.FuncLit); ok {
			return localClosure
		}
	}
	return localValue
}
