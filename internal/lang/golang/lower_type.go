package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Go's own operators.
const (
	opKey        = "key"        // the first variable of a range over X, or what X sends
	opItem       = "item"       // the second variable of a range over X
	opIndex      = "index"      // X[args]: an element, or an instance of something generic
	opEither     = "either"     // arithmetic on X and one argument, of which one may be untyped
	opOperand    = "operand"    // a value of type X if X is a type, and otherwise X
	opLiteralKey = "literalKey" // the argument, unless it is a field's name in a literal of type X
	opIfMethod   = "ifMethod"   // X if it is a method, and else the argument
	opTypeParams = "typeParams" // the type parameters of the type X, as a tuple
	opIfGeneric  = "ifGeneric"  // X, where it is a function or a type
	opIfVariable = "ifVariable" // X, where it is neither

	// The following evaluate to X. They differ from it only where types must be identical.
	opPointer = "*"
	opSend    = "chan<-"
	opReceive = "<-chan"
	opArray   = "[" // followed by the length, as written
)

// anonymousInterface names an interface literal that has methods, so that calls
// of them have a target. As a keyword, it can clash with nothing.
const anonymousInterface = "interface"

// typ lowers a type to a value of that type, and records the names in it as uses of some kind.
func (l *lowerer) typ(expr ast.Expr, use facts.RefKind) facts.ExprID {
	if expr == nil || !l.enter(expr) {
		return facts.Unknown
	}
	id := l.typeUnchecked(expr, use)
	l.leave()
	return id
}

func (l *lowerer) typeUnchecked(expr ast.Expr, use facts.RefKind) facts.ExprID {
	switch e := expr.(type) {
	case *ast.Ident:
		if bound := l.local(e.Name); bound != nil && bound.kind == localTypeParam {
			return bound.value
		}
		return l.Instance(l.typeName(e, use))
	case *ast.SelectorExpr:
		return l.Instance(l.typeName(e, use))
	case *ast.IndexExpr:
		return l.Instance(l.typeName(e.X, use), l.typ(e.Index, argumentUse(use)))
	case *ast.IndexListExpr:
		return l.Instance(l.typeName(e.X, use), l.typeList(e.Indices, argumentUse(use))...)
	case *ast.ParenExpr:
		return l.typ(e.X, use)
	case *ast.StarExpr:
		return l.Custom(opPointer, l.typ(e.X, use))
	case *ast.ArrayType:
		slice := l.Instance(l.Builtin(sliceType, 0), l.typ(e.Elt, use))
		if e.Len == nil {
			return slice
		}
		l.expr(e.Len, notFunction)
		return l.Custom(opArray+lengthText(e.Len), slice)
	case *ast.MapType:
		return l.Instance(l.Builtin(mapType, 0), l.typ(e.Key, use), l.typ(e.Value, use))
	case *ast.ChanType:
		channel := l.Instance(l.Builtin(channelType, 0), l.typ(e.Value, use))
		switch e.Dir {
		case ast.SEND:
			return l.Custom(opSend, channel)
		case ast.RECV:
			return l.Custom(opReceive, channel)
		}
		return channel
	case *ast.FuncType:
		id := l.Declare(facts.Decl{Kind: facts.Function, Parent: l.owner})
		l.signature(id, e, use, use)
		return l.Declared(id)
	case *ast.StructType:
		id := l.Declare(facts.Decl{Kind: facts.Struct, Parent: l.owner})
		l.fields(id, e.Fields)
		return l.Instance(l.Declared(id))
	case *ast.InterfaceType:
		return l.interfaceLiteral(e)
	case *ast.UnaryExpr: // ~T
		return l.typ(e.X, use)
	case *ast.BinaryExpr: // only a shared underlying type makes a union usable, so any term will do
		l.typ(e.X, use)
		return l.typ(e.Y, use)
	}
	return facts.Unknown
}

// argumentUse keeps the type arguments of an embedded type from counting as embedded.
func argumentUse(use facts.RefKind) facts.RefKind {
	if use == facts.Embeds {
		return facts.UsesType
	}
	return use
}

func lengthText(length ast.Expr) string {
	switch length := length.(type) {
	case *ast.BasicLit:
		return length.Value
	case *ast.Ident:
		return length.Name
	case *ast.SelectorExpr:
		return length.Sel.Name
	}
	return ""
}

func (l *lowerer) typeList(list []ast.Expr, use facts.RefKind) []facts.ExprID {
	ids := make([]facts.ExprID, len(list))
	for i, expr := range list {
		ids[i] = l.typ(expr, use)
	}
	return ids
}

// typeName lowers T or pkg.T to the type itself.
func (l *lowerer) typeName(expr ast.Expr, use facts.RefKind) facts.ExprID {
	switch e := expr.(type) {
	case *ast.Ident:
		return l.name(e, use)
	case *ast.SelectorExpr:
		if qualifier, ok := e.X.(*ast.Ident); ok {
			id := l.Member(l.qualifier(qualifier), e.Sel.Name, 0)
			l.use(use, id, e.Sel)
			return id
		}
	}
	return facts.Unknown
}

// typeParams declares and binds the owner's type parameters.
func (l *lowerer) typeParams(list *ast.FieldList) {
	if list == nil {
		return
	}
	var decls []facts.DeclID
	var values []facts.ExprID
	for _, field := range list.List {
		for _, name := range field.Names {
			id := l.Declare(facts.Decl{Kind: facts.TypeParam, Name: name.Name, Parent: l.owner})
			value := l.Instance(l.Declared(id))
			l.bind(name.Name, value, localTypeParam)
			decls, values = append(decls, id), append(values, value)
		}
	}
	l.Decl(l.owner).TypeParams = values
	for _, field := range list.List { // a bound may name any of the parameters
		bound := l.typ(field.Type, facts.UsesType)
		for range field.Names {
			l.Decl(decls[0]).Type, decls = bound, decls[1:]
		}
	}
}

// signature completes a function's declaration, and returns the names that it binds.
func (l *lowerer) signature(id facts.DeclID, syntax *ast.FuncType, paramUse, resultUse facts.RefKind) []local {
	params := make([]facts.Param, 0, syntax.Params.NumFields())
	names := make([]local, 0, cap(params))
	for _, field := range fieldsOf(syntax.Params) {
		var param facts.Param // a parameter's name is nothing to other files
		var value facts.ExprID
		if variadic, ok := field.Type.(*ast.Ellipsis); ok {
			param = facts.Param{Type: l.typ(variadic.Elt, paramUse), Flags: facts.Variadic}
			value = l.Instance(l.Builtin(sliceType, 0), param.Type)
		} else {
			param.Type = l.typ(field.Type, paramUse)
			value = param.Type
		}
		for range max(len(field.Names), 1) {
			params = append(params, param)
		}
		for _, name := range field.Names {
			names = append(names, local{name: name.Name, value: value})
		}
	}
	results := make([]facts.ExprID, 0, 4)
	for _, field := range fieldsOf(syntax.Results) {
		value := l.typ(field.Type, resultUse)
		for range max(len(field.Names), 1) {
			results = append(results, value)
		}
		for _, name := range field.Names {
			names = append(names, local{name: name.Name, value: value})
		}
	}
	d := l.Decl(id)
	if d.Params = params; len(results) == 1 {
		d.Type = results[0]
	} else {
		d.Type = l.Tuple(results...)
	}
	return names
}

func fieldsOf(list *ast.FieldList) []*ast.Field {
	if list == nil {
		return nil
	}
	return list.List
}

func (l *lowerer) fields(id facts.DeclID, list *ast.FieldList) {
	var bases []facts.ExprID
	for _, field := range fieldsOf(list) {
		if len(field.Names) > 0 {
			outer := l.fieldPath
			l.fieldPath = append(outer, field.Names[0].Name)
			value := l.typ(field.Type, facts.UsesType)
			l.fieldPath = outer
			for _, name := range field.Names {
				l.field(facts.Decl{Kind: facts.Field, Name: name.Name, Parent: id, Type: value}, field, name.Pos())
			}
			continue
		}
		use := facts.Embeds
		if id != l.owner {
			use = facts.UsesType // it is a literal that embeds, not the declaration around it
		}
		value := l.typ(field.Type, use)
		l.field(facts.Decl{Kind: facts.Field, Name: embeddedName(field.Type), Flags: facts.Embedded, Parent: id, Type: value}, field, field.Pos())
		bases = append(bases, value)
	}
	l.Decl(id).Bases = bases
}

// maxFieldPath is how many struct literals may lie around a field that is a node.
const maxFieldPath = 16

// field declares one, and makes it a node. Its signature leaves out its tag.
func (l *lowerer) field(d facts.Decl, syntax *ast.Field, at token.Pos) {
	id := l.Declare(d)
	if len(l.fieldPath) > maxFieldPath || d.Name == "_" || d.Name == "" {
		return
	}
	shown := facts.FieldNode{
		Line: int32(l.line(at)), EndLine: int32(l.line(syntax.End() - 1)),
		Signature: l.source(syntax.Type.Pos(), headEnd(syntax.Type)), Doc: docText(cmp.Or(syntax.Doc, syntax.Comment)),
	}
	if !d.Is(facts.Embedded) {
		shown.Signature = d.Name + " " + shown.Signature
	}
	if len(l.fieldPath) > 0 {
		shown.Name = strings.Join(l.fieldPath, ".") + "." + d.Name
	}
	if !token.IsExported(d.Name) {
		shown.Visibility = facts.Private
	}
	l.ShowField(id, shown)
}

// embeddedName returns the last name of T, *T, pkg.T or T[A], and "" for any other type.
func embeddedName(expr ast.Expr) string {
	for {
		switch e := expr.(type) {
		case *ast.Ident:
			return e.Name
		case *ast.SelectorExpr:
			return e.Sel.Name
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		case *ast.IndexListExpr:
			expr = e.X
		default:
			return ""
		}
	}
}

func (l *lowerer) interfaceLiteral(syntax *ast.InterfaceType) facts.ExprID {
	elements := fieldsOf(syntax.Methods)
	if len(elements) == 0 {
		return l.Instance(l.Builtin("any", 0))
	}
	d := facts.Decl{Kind: facts.Interface, Flags: facts.NoNode}
	for _, element := range elements {
		if len(element.Names) > 0 {
			d.Flags = 0
		}
	}
	outer := l.owner
	l.owner = l.declare(d, &ast.Ident{Name: anonymousInterface, NamePos: syntax.Pos()}, syntax)
	l.methods(syntax.Methods)
	id := l.Instance(l.Declared(l.owner))
	l.owner = outer
	return id
}

// methods lowers the elements of the interface that is the owner.
func (l *lowerer) methods(list *ast.FieldList) {
	id := l.owner
	embeds := facts.Embeds
	if l.Decl(id).Is(facts.NoNode) {
		embeds = facts.UsesType
	}
	var bases []facts.ExprID
	for _, element := range fieldsOf(list) {
		function, isFunction := element.Type.(*ast.FuncType)
		_, isPointer := element.Type.(*ast.StarExpr)
		_, isLiteral := element.Type.(*ast.InterfaceType)
		switch {
		case isFunction && len(element.Names) > 0:
			l.owner = l.declare(facts.Decl{Kind: facts.Method, Flags: facts.Abstract}, element.Names[0], element)
			doc := element.Doc
			if doc == nil {
				doc = element.Comment
			}
			l.Describe(l.owner, l.source(element.Pos(), element.End()), docText(doc))
			l.signature(l.owner, function, facts.UsesParamType, facts.UsesReturnType)
			l.owner = id
		case isLiteral || !isPointer && embeddedName(element.Type) != "":
			bases = append(bases, l.typ(element.Type, embeds))
		default:
			core := l.typ(element.Type, facts.UsesType)
			l.Decl(id).Type = core
			l.Decl(id).Flags |= typeSet
		}
	}
	l.Decl(id).Bases = bases
}

// isTypeSyntax reports whether an expression can only be a type.
func (l *lowerer) isTypeSyntax(expr ast.Expr) bool {
	for {
		switch e := expr.(type) {
		case *ast.ArrayType, *ast.MapType, *ast.ChanType, *ast.FuncType, *ast.StructType, *ast.InterfaceType:
			return true
		case *ast.Ident:
			if bound := l.local(e.Name); bound != nil {
				return bound.kind >= localType
			}
			return l.types[e.Name] != nil
		case *ast.ParenExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		default:
			return false
		}
	}
}

// mayBeType reports whether an expression could be a type, for all that this file shows.
func (l *lowerer) mayBeType(expr ast.Expr) bool {
	for range maxNesting {
		switch e := expr.(type) {
		case *ast.Ident:
			return l.local(e.Name) == nil
		case *ast.SelectorExpr:
			qualifier, ok := e.X.(*ast.Ident)
			return ok && l.local(qualifier.Name) == nil && token.IsExported(e.Sel.Name)
		case *ast.ParenExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr = e.X
		default:
			_, ok := expr.(*ast.IndexListExpr)
			return ok
		}
	}
	return false
}
