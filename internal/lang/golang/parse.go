package golang

// This file parses a text, and mends one that go/parser rejects.

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{mend.SlashComment, mend.BlockComment, mend.String, mend.Character, {Open: "`", Close: "`", Is: mend.Multiline}},
	Preamble: "package p\n",
	Rewrites: []mend.Rewrite{
		// The parser of Go 1.26 drops a method's type parameters. So "func (T) Map[X any]()"
		// becomes "func (T) _();func Map[X any]()", and joinMethods makes the two one again.
		{Pattern: `func\s*\([^()]*\)[ \t]*()[\pL_][\pL\d_]*\[`, Edit: func(e *mend.Editor, match []int) {
			if end := e.Partner(match[1] - 1); end > 0 && strings.HasPrefix(e.Code[end+1:], "(") { // else it is a literal's result
				e.Replace(match[2], match[3], "_();func ")
			}
		}},
	},
}

// A parsed is a syntax tree with its text.
type parsed struct {
	mend.Result
	syntax *ast.File
	file   *token.File
	// cause is what the parser said of the first error in the text as it was written.
	cause string
}

// workPerByte puts go/parser, whose time is in step with the text, on the scale of the other parsers.
const workPerByte = 2

func parse(text string) (p parsed) {
	causeLine := 0
	p.Result = mending.Parse(text, func(r mend.Request) mend.Outcome {
		positions := token.NewFileSet()
		mode := parser.ParseComments | parser.SkipObjectResolution
		if r.Recover {
			mode |= parser.AllErrors // or it gives up on the whole file at the eleventh error
		}
		var err error
		p.syntax, err = parser.ParseFile(positions, "", r.Text, mode)
		p.file = positions.File(p.syntax.FileStart)
		outcome := mend.Outcome{Work: workPerByte * int64(len(r.Text))}
		list, _ := errors.AsType[scanner.ErrorList](err)
		slices.SortStableFunc(list, func(a, b *scanner.Error) int { return a.Pos.Offset - b.Pos.Offset })
		for _, fault := range list {
			line := p.file.PositionFor(p.file.Pos(fault.Pos.Offset), false).Line // whatever //line directives say
			outcome.Faults = append(outcome.Faults, mend.Span{First: line, Last: line})
		}
		if len(list) > 0 && causeLine == 0 {
			p.cause, causeLine = list[0].Msg, outcome.Faults[0].First
		}
		return outcome
	})
	if causeLine != p.ErrorLine || p.IsConflict {
		p.cause = "" // the parser blamed other code
	}
	if p.Text != p.Written {
		p.joinMethods()
	}
	return p
}

func (p *parsed) message() string {
	if p.cause == "" {
		return p.Message()
	}
	return p.Message() + ": " + p.cause
}

// joinMethods gives each generic method its receiver back.
func (p *parsed) joinMethods() {
	var head *ast.FuncDecl
	p.syntax.Decls = slices.DeleteFunc(p.syntax.Decls, func(decl ast.Decl) bool {
		function, ok := decl.(*ast.FuncDecl)
		if ok && head != nil {
			function.Doc, function.Recv, function.Type.Func = head.Doc, head.Recv, head.Type.Func
		}
		head = nil
		if ok && function.Name.Name == "_" && p.Written[p.file.Offset(function.Name.Pos())] == ' ' {
			head = function
		}
		return head != nil
	})
}
