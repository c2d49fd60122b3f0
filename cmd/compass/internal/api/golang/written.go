package golang

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/doc"
	"go/token"
	"go/types"
	"strings"
)

// written is what go/types forgets about a declaration.
type written struct {
	doc   string
	typ   ast.Expr // nil if it is left to inference
	value ast.Expr
	info  *types.Info
}

// read notes each declaration of a package's files, by the position of its name.
func (d *describer) read(files []*ast.File, info *types.Info) {
	note := func(pos token.Pos, typ, value ast.Expr, comments ...*ast.CommentGroup) {
		d.written[pos] = written{strings.TrimSpace(cmp.Or(comments...).Text()), typ, value, info}
	}
	visit := func(node ast.Node) bool {
		switch n := node.(type) {
		case *ast.FuncDecl:
			note(n.Name.Pos(), n.Type, nil, n.Doc)
			return false
		case *ast.Field:
			for _, name := range n.Names {
				note(name.Pos(), n.Type, nil, n.Doc, n.Comment)
			}
		case *ast.GenDecl:
			var typ ast.Expr // a constant without a value repeats the one before
			for _, spec := range n.Specs {
				switch s := spec.(type) {
				case *ast.TypeSpec:
					note(s.Name.Pos(), s.Type, nil, s.Doc, s.Comment, n.Doc)
				case *ast.ValueSpec:
					if s.Type != nil || len(s.Values) > 0 {
						typ = s.Type
					}
					for i, name := range s.Names {
						var value ast.Expr
						if i < len(s.Values) {
							value = s.Values[i]
						}
						note(name.Pos(), typ, value, s.Doc, s.Comment, n.Doc)
					}
				}
			}
		}
		return true
	}
	for _, file := range files {
		ast.Inspect(file, visit)
	}
}

// packageDoc shows go/doc only the files' heads, under names of its liking: cgo's files lack ".go".
func packageDoc(importPath string, files []*ast.File) string {
	fset, heads := token.NewFileSet(), make([]*ast.File, len(files))
	for i, file := range files {
		start := fset.AddFile(fmt.Sprintf("%06d.go", i), -1, 1).Pos(0)
		heads[i] = &ast.File{Doc: file.Doc, Name: file.Name, Package: start, FileStart: start}
	}
	documented, err := doc.NewFromFiles(fset, heads, importPath, doc.PreserveAST)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(documented.Doc)
}
