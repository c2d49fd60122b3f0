package accuracy

import (
	"go/ast"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/packages"

	"github.com/compass-graph/compass/graphdoc"
)

func goOracle() oracle { return oracle{name: "go", languages: []string{"go"}, run: askGo} }

// A goChecker turns type-checked packages into records.
type goChecker struct {
	tree
	positions *token.FileSet
	done      map[string]bool // a file is in several packages where it has tests
	records   []record
	// localFields are those of the unnamed structs inside functions.
	localFields map[place]bool
	// The go command may see the folder linked under the name link.
	link, linked string
	// The defined types that can take part in `implements`.
	concrete, interfaces []*types.Named
	// inferred has the type parameters of the interface being compared, and their arguments so far.
	inferred map[*types.TypeParam]types.Type
}

// relative returns the slash path of a scanned file.
func (c *goChecker) relative(filename string) (string, bool) {
	if rest, ok := strings.CutPrefix(filename, c.link); ok && c.link != "" {
		filename = c.linked + rest
	}
	file, err := filepath.Rel(c.root, filename)
	if err != nil {
		return "", false
	}
	file = filepath.ToSlash(file)
	_, scanned := slices.BinarySearch(c.files, file)
	return file, scanned
}

func (c *goChecker) line(pos token.Pos) int { return c.positions.PositionFor(pos, false).Line }

func (c *goChecker) place(object types.Object) (place, bool) {
	file, scanned := c.relative(c.positions.PositionFor(object.Pos(), false).Filename)
	return place{File: file, Line: c.line(object.Pos()), Name: object.Name(), Qualified: qualifiedName(object)}, scanned
}

// qualifiedName tells apart a type and its method that share a name and a line.
// It is empty for what a function declares.
func qualifiedName(object types.Object) string {
	if method, ok := object.(*types.Func); ok && method.Signature().Recv() != nil {
		if named, ok := method.Signature().Recv().Type().(*types.Named); ok && qualifiedName(named.Obj()) != "" {
			return named.Obj().Name() + "." + object.Name()
		}
	} else if object.Pkg() != nil && object.Parent() == object.Pkg().Scope() {
		return object.Name()
	}
	return ""
}

// isMissing can't go by a package's files: go/packages gives a missing one the file that imports it.
func isMissing(pkg *packages.Package) bool { return pkg.Dir == "" }

func (c *goChecker) checkPackage(pkg *packages.Package) {
	if isMissing(pkg) {
		return
	}
	for _, syntax := range pkg.Syntax {
		file, scanned := c.relative(c.positions.File(syntax.FileStart).Name())
		if !scanned || c.done[file] {
			continue
		}
		c.done[file] = true
		c.records = append(c.records, record{Kind: compiled, File: file})
		c.checkFields(pkg.TypesInfo, file, syntax)
		for _, spec := range syntax.Imports {
			c.checkImport(pkg, file, spec)
		}
		for _, decl := range syntax.Decls {
			var from place
			if function, ok := decl.(*ast.FuncDecl); ok && function.Name.Name != "_" {
				from = place{File: file, Line: c.line(function.Name.Pos()), Name: function.Name.Name}
			}
			ast.Inspect(decl, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.CallExpr:
					c.checkCall(pkg.TypesInfo, record{Kind: graphdoc.Calls, File: file, From: from}, node)
				case *ast.TypeSpec:
					c.collectType(pkg.TypesInfo.Defs[node.Name])
				}
				return true
			})
		}
	}
}

func (c *goChecker) checkImport(pkg *packages.Package, file string, spec *ast.ImportSpec) {
	r := record{Kind: graphdoc.Imports, File: file, Line: c.line(spec.Path.Pos()), Cause: "import"}
	importPath, _ := strconv.Unquote(spec.Path.Value) // a malformed path is in no map
	imported := pkg.Imports[importPath]
	if imported == nil || isMissing(imported) || len(imported.GoFiles) == 0 {
		r.Undecided = true
	} else if first, scanned := c.relative(imported.GoFiles[0]); scanned {
		r.To = []place{{Package: path.Dir(first)}}
	} else {
		r.Outside = true
	}
	c.records = append(c.records, r)
}

func (c *goChecker) checkCall(info *types.Info, r record, call *ast.CallExpr) {
	name, cause := calleeName(info, call.Fun)
	r.Line, r.Cause = c.line(call.Lparen), cause
	if name != nil {
		r.Line, r.Name = c.line(name.Pos()), name.Name
		object := info.Uses[name]
		_, isFunction := object.(*types.Func)
		variable, isVariable := object.(*types.Var)
		r.Undecided = object == nil
		r.Optional = isVariable && variable.Kind() == types.PackageVar
		if isFunction || r.Optional {
			if to, inside := c.place(object); inside {
				r.To = []place{to}
			} else {
				r.Outside = true
			}
		}
	}
	c.records = append(c.records, r)
}

// calleeName returns the identifier that a call's operand ends in, if any, and the operand's shape.
func calleeName(info *types.Info, callee ast.Expr) (*ast.Ident, string) {
	if info.Types[callee].IsType() {
		return nil, "conversion"
	}
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee, "plain name"
	case *ast.SelectorExpr:
		return callee.Sel, "member of " + operandShape(info, callee.X)
	case *ast.IndexListExpr:
		return calleeName(info, callee.X)
	case *ast.IndexExpr:
		if info.Types[callee.Index].IsType() {
			return calleeName(info, callee.X)
		}
	}
	return nil, "computed callee"
}

func operandShape(info *types.Info, operand ast.Expr) string {
	if info.Types[operand].IsType() {
		return "a type"
	}
	switch operand := ast.Unparen(operand).(type) {
	case *ast.Ident:
		switch object := info.Uses[operand].(type) {
		case *types.PkgName:
			return "a package"
		case *types.Const:
			return "a constant"
		case *types.Var:
			switch object.Kind() {
			case types.PackageVar:
				return "a package variable"
			case types.LocalVar:
				return "a local"
			}
			return "a parameter"
		}
	case *ast.SelectorExpr:
		return "a field or imported variable"
	case *ast.CallExpr:
		return "a call's result"
	case *ast.IndexExpr:
		return "an element"
	case *ast.TypeAssertExpr:
		return "a type assertion"
	}
	return "another expression"
}
