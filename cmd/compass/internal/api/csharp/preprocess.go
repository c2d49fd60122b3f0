package csharp

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"

	"github.com/compass-graph/compass/internal/base/lazy"
)

var directive = lazy.Regexp(`^\s*#\s*(if|elif|else|endif|define|undef|region|endregion|pragma|nullable|warning|error|line)\b\s*(.*)`)

// preprocess empties the lines of directives and of the branches that are not taken.
func preprocess(text []byte, defined map[string]bool) []byte {
	type level struct{ active, taken bool }
	var kept bytes.Buffer
	levels, defined := []level{{active: true}}, maps.Clone(defined)
	for line := range bytes.Lines(text) {
		top, match := &levels[len(levels)-1], directive().FindSubmatch(line)
		if match == nil && top.active {
			kept.Write(line)
			continue
		}
		if kept.WriteByte('\n'); match == nil {
			continue
		}
		condition, _ := parser.ParseExpr(string(match[2])) // the operators and comments are Go's too
		switch name := string(match[1]); {
		case name == "if":
			active := top.active && isTrue(condition, defined)
			levels = append(levels, level{active, active || !top.active})
		case (name == "define" || name == "undef") && top.active:
			if symbol, ok := condition.(*ast.Ident); ok {
				defined[symbol.Name] = name == "define"
			}
		case len(levels) == 1:
		case name == "endif":
			levels = levels[:len(levels)-1]
		case name == "elif" || name == "else":
			top.active = !top.taken && (name == "else" || isTrue(condition, defined))
			top.taken = top.taken || top.active
		}
	}
	return kept.Bytes()
}

func isTrue(condition ast.Expr, defined map[string]bool) bool {
	switch e := condition.(type) {
	case *ast.Ident:
		return defined[e.Name]
	case *ast.ParenExpr:
		return isTrue(e.X, defined)
	case *ast.UnaryExpr:
		return !isTrue(e.X, defined)
	case *ast.BinaryExpr:
		x, y := isTrue(e.X, defined), isTrue(e.Y, defined)
		return map[token.Token]bool{token.LAND: x && y, token.LOR: x || y, token.EQL: x == y, token.NEQ: x != y}[e.Op]
	}
	return false
}
