package golang

import (
	"cmp"
	"go/ast"
	"go/token"
	"path"
	"strconv"
	"strings"
	"unicode"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// Go's own flags.
const (
	// guessedName marks an import without a name: the imported package's clause gives the real one.
	guessedName = facts.LanguageFlag << iota
	// nameInUse marks an import whose name, given or guessed, qualifies something.
	nameInUse
	// typeSet marks an interface that lists types, and so is only a constraint.
	typeSet
	// aliasOfLiteral marks an alias that holds the members of its struct or interface itself.
	aliasOfLiteral
)

// Go's own modes of a Name.
const (
	// likelyImport: the name is the one guessed for one of the file's imports.
	likelyImport = facts.LanguageMode << iota
	// likelyBuiltin: the name is a call site's, and that of a built-in function unless the package declares it.
	likelyBuiltin
)

// Imports are children of these two namespaces, whose names are keywords.
const (
	namedImports = "import"
	dotImports   = "package"
)

func (l *lowerer) file(syntax *ast.File) {
	l.importSpecs(syntax.Imports)
	for _, decl := range syntax.Decls {
		if group, ok := decl.(*ast.GenDecl); ok && group.Tok == token.TYPE {
			for _, spec := range group.Specs {
				spec := spec.(*ast.TypeSpec)
				l.types[spec.Name.Name] = spec
			}
		}
	}
	for _, decl := range syntax.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			l.function(decl)
		case *ast.GenDecl:
			l.group(decl, true)
		}
	}
}

func (l *lowerer) importSpecs(specs []*ast.ImportSpec) {
	namespaces := map[string]facts.DeclID{}
	for _, spec := range specs {
		importPath, err := strconv.Unquote(spec.Path.Value)
		if err != nil || importPath == "" {
			continue
		}
		d := facts.Decl{Kind: facts.Alias, Name: GuessPackageName(importPath), Flags: guessedName, Type: l.Module(importPath, 0)}
		if importPath != cgoPackage {
			l.Refer(facts.Imports, facts.Root, d.Type, l.line(spec.Path.Pos()))
		}
		if spec.Name != nil {
			d.Name, d.Flags = spec.Name.Name, 0
		}
		namespace := namedImports
		switch d.Name {
		case "_":
			continue
		case ".":
			namespace = dotImports
		}
		if namespaces[namespace] == facts.Root {
			namespaces[namespace] = l.Declare(facts.Decl{Kind: facts.Namespace, Name: namespace})
		}
		d.Parent = namespaces[namespace]
		l.imports[d.Name] = l.Declare(d)
	}
}

// GuessPackageName follows the conventions by which a path suggests its package's name.
func GuessPackageName(importPath string) string {
	folder, name := path.Split(importPath)
	if digits, ok := strings.CutPrefix(name, "v"); ok && folder != "" {
		if major, err := strconv.Atoi(digits); err == nil && major > 1 {
			name = path.Base(folder)
		}
	}
	name = strings.TrimPrefix(name, "go-")
	if end := strings.IndexFunc(name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }); end > 0 {
		return name[:end]
	}
	return name
}

// declare adds a named declaration that spans a node.
func (l *lowerer) declare(d facts.Decl, name *ast.Ident, node ast.Node) facts.DeclID {
	d.Name, d.Parent = name.Name, l.owner
	d.Line = int32(l.line(name.NamePos))
	if d.Name == "_" {
		d.Flags |= facts.NoNode
	}
	if !token.IsExported(d.Name) {
		d.Visibility = facts.Private
	}
	d.EndLine = max(d.Line, int32(l.line(node.End()-1)))
	return l.Declare(d)
}

func (l *lowerer) function(decl *ast.FuncDecl) {
	d := facts.Decl{Kind: facts.Function}
	var receiver *ast.Field
	var receiverParams []ast.Expr
	if decl.Recv != nil && len(decl.Recv.List) > 0 {
		receiver = decl.Recv.List[0]
		d.Kind = facts.Method
		d.Receiver, receiverParams = l.receiverType(receiver.Type)
	}
	l.owner = l.declare(d, decl.Name, decl)
	l.Describe(l.owner, l.source(decl.Pos(), decl.Type.End()), docText(decl.Doc))
	body := l.openScope()
	// A receiver only renames its type's parameters, so that arguments and bounds carry over.
	arguments := make([]facts.ExprID, len(receiverParams))
	for i, param := range receiverParams {
		arguments[i] = l.Pick(l.Custom(opTypeParams, l.Name(d.Receiver, 0)), i, facts.Unknown)
		if name, ok := param.(*ast.Ident); ok {
			l.bind(name.Name, arguments[i], localTypeParam)
		}
	}
	l.typeParams(decl.Type.TypeParams)
	parameters := l.signature(l.owner, decl.Type, facts.UsesParamType, facts.UsesReturnType)
	if receiver != nil && len(receiver.Names) > 0 {
		l.bind(receiver.Names[0].Name, l.Instance(l.Name(d.Receiver, 0), arguments...), localValue)
	}
	l.body(body, parameters, decl.Body)
	l.owner = facts.Root
}

// receiverType returns the name of a method's type, and the names given to its parameters.
func (l *lowerer) receiverType(expr ast.Expr) (name string, params []ast.Expr) {
	for range maxNesting {
		switch e := expr.(type) {
		case *ast.ParenExpr:
			expr = e.X
		case *ast.StarExpr:
			expr = e.X
		case *ast.IndexExpr:
			expr, params = e.X, []ast.Expr{e.Index}
		case *ast.IndexListExpr:
			expr, params = e.X, e.Indices
		case *ast.Ident:
			alias := l.types[e.Name]
			if alias == nil || !alias.Assign.IsValid() {
				return e.Name, params
			}
			expr = alias.Type
		default:
			return "_", nil
		}
	}
	return "_", nil
}

// body lowers a function's statements, and closes the scope that holds its parameters.
func (l *lowerer) body(s scope, parameters []local, block *ast.BlockStmt) {
	if block != nil {
		for _, p := range parameters {
			l.bind(p.name, p.value, localValue)
		}
		l.statements(block.List, s)
	}
	l.closeScope(s)
}

// group lowers a const, var or type declaration.
func (l *lowerer) group(group *ast.GenDecl, topLevel bool) {
	var repeated []facts.ExprID // what a constant without a value repeats
	for _, spec := range group.Specs {
		var doc *ast.CommentGroup
		if len(group.Specs) == 1 {
			doc = group.Doc
		}
		switch spec := spec.(type) {
		case *ast.TypeSpec:
			l.typeSpec(spec, cmp.Or(spec.Doc, doc, spec.Comment), topLevel)
		case *ast.ValueSpec:
			if topLevel {
				repeated = l.globals(group.Tok, spec, cmp.Or(spec.Doc, doc, spec.Comment), repeated)
			} else {
				repeated = l.localValues(spec, repeated)
			}
		}
	}
}

func (l *lowerer) globals(keyword token.Token, spec *ast.ValueSpec, doc *ast.CommentGroup, repeated []facts.ExprID) []facts.ExprID {
	d := facts.Decl{Kind: facts.Variable}
	if keyword == token.CONST {
		d.Kind = facts.Constant
	}
	if spec.Type != nil || len(spec.Values) > 0 {
		repeated = repeated[:0]
	}
	var several facts.ExprID
	for i, name := range spec.Names {
		l.owner = l.declare(d, name, spec)
		signature := keyword.String() + " " + name.Name
		value := facts.Unknown
		if i < len(spec.Values) {
			several = l.expr(spec.Values[i], mayBeFunction)
			value = several
		}
		if len(spec.Values) == 1 && len(spec.Names) > 1 {
			value = l.result(spec.Values[0], several, i)
		}
		if spec.Type != nil {
			if name.Name == "_" { // it may assert that a type implements an interface
				l.Decl(l.owner).Value = value
			}
			signature += " " + l.source(spec.Type.Pos(), headEnd(spec.Type))
			if i > 0 && len(spec.Names) > maxRepeatedType {
				value = repeated[0]
			} else {
				value = l.typ(spec.Type, facts.UsesType)
			}
		}
		if i == len(repeated) {
			repeated = append(repeated, value)
		}
		if spec.Type != nil {
			l.Decl(l.owner).Type = value
		} else {
			l.Decl(l.owner).Value = repeated[i]
		}
		l.Describe(l.owner, signature, docText(doc))
		l.owner = facts.Root
	}
	return repeated
}

// maxRepeatedType bounds how many names of one declaration each get the
// references of their shared type, which would otherwise cost names × size.
const maxRepeatedType = 16

func (l *lowerer) localValues(spec *ast.ValueSpec, repeated []facts.ExprID) []facts.ExprID {
	if spec.Type != nil || len(spec.Values) > 0 {
		repeated = l.values(nil, spec.Values, len(spec.Names))
	}
	if spec.Type != nil {
		declared := l.typ(spec.Type, facts.UsesType)
		for i := range repeated {
			repeated[i] = declared
		}
	}
	for i, name := range spec.Names {
		value := facts.Unknown
		if i < len(repeated) {
			value = repeated[i]
		}
		l.bind(name.Name, value, kindOfLocal(spec.Values, i))
	}
	return repeated
}

// headEnd returns where a type ends in a signature: before its members.
func headEnd(expr ast.Expr) token.Pos {
	switch expr := expr.(type) {
	case *ast.StructType:
		return expr.Pos() + token.Pos(len("struct"))
	case *ast.InterfaceType:
		return expr.Pos() + token.Pos(len("interface"))
	}
	return min(expr.End(), expr.Pos()+400)
}

func (l *lowerer) typeSpec(spec *ast.TypeSpec, doc *ast.CommentGroup, topLevel bool) {
	d := facts.Decl{Kind: facts.Type}
	definition := ast.Unparen(spec.Type)
	var members *ast.FieldList
	switch definition := definition.(type) {
	case *ast.StructType:
		d.Kind, members = facts.Struct, definition.Fields
	case *ast.InterfaceType:
		d.Kind, members = facts.Interface, definition.Methods
	}
	if spec.Assign.IsValid() {
		if d.Flags = aliasOfLiteral; members.NumFields() == 0 {
			d.Kind, d.Flags = facts.Type, facts.Transparent
		}
	}
	outer := l.owner
	l.owner = l.declare(d, spec.Name, spec)
	l.Describe(l.owner, "type "+l.source(spec.Pos(), headEnd(spec.Type)), docText(doc))
	if !topLevel {
		l.bind(spec.Name.Name, l.Declared(l.owner), localType)
	}
	params := l.openScope()
	l.typeParams(spec.TypeParams)
	switch d.Kind {
	case facts.Struct:
		l.fields(l.owner, members)
	case facts.Interface:
		l.methods(members)
	default:
		underlying := l.typ(definition, facts.UsesType)
		l.Decl(l.owner).Type = underlying
	}
	l.closeScope(params)
	l.owner = outer
}
