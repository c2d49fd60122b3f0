package cfamily

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// The macros of a file may give this many tokens for each of its own, and this many more.
const generatedPerToken, generatedPerFile = 8, 100_000

// generated declares the functions that the macros of a C file define in that same file.
func (x *extractor) generated() {
	if x.source.IsCPP {
		return
	}
	defined, pending := map[string][]preproc.Macro{}, x.source.Macros
	macros := func(name string) ([]preproc.Macro, bool) { return defined[name], true }
	budget := generatedPerFile + generatedPerToken*len(x.source.Tokens)
	for _, statement := range x.source.Statements {
		for ; len(pending) > 0 && pending[0].Line < int(statement[0].Line); pending = pending[1:] {
			if m := &pending[0]; m.Undefines {
				delete(defined, m.Name)
			} else if defined[m.Name] == nil { // of several under #if, the first
				defined[m.Name] = pending[:1]
			}
		}
		if defined[statement[0].Text] == nil {
			continue
		}
		pieces, cost, complete := preproc.Expand(statement, macros, false)
		if budget -= cost; budget < 0 || !complete {
			x.Report(int(statement[0].Line), "a macro expands too far; the functions that it and later ones define are left out")
			return
		}
		tokens := make([]preproc.Token, len(pieces))
		for i := range pieces {
			tokens[i] = pieces[i].Token
			tokens[i].Line = statement[0].Line
		}
		x.functionsIn(tokens, statement)
	}
}

// functionsIn finds each "name(...) {...}" outside any brackets.
func (x *extractor) functionsIn(tokens, statement []preproc.Token) {
	start, name, body, depth := 0, -1, 0, 0
	for i := range tokens {
		switch text := tokens[i].Text; {
		case text == "(" || text == "{":
			if depth++; depth == 1 {
				if body = i; text == "(" && i > 0 && tokens[i-1].Kind == preproc.Word {
					name = i - 1
				}
			}
		case text == ")" || text == "}":
			if depth = max(depth-1, 0); depth == 0 && text == "}" {
				if name >= 0 && body > name && tokens[body-1].Text == ")" {
					x.generatedFunction(tokens[start:name], tokens[name:body], tokens[body:i], statement)
				}
				start, name = i+1, -1
			}
		case text == ";" && depth == 0:
			start, name = i+1, -1
		}
	}
}

// generatedName goes by what is written where a header's macro is left to make the name or the whole head.
func generatedName(specifiers, head []preproc.Token) string {
	end := 1 + slices.IndexFunc(head, func(t preproc.Token) bool { return t.Text == ")" })
	if !preproc.LooksLikeMacro(head[0].Text) || len(specifiers) > 0 && (end == len(head) || head[end].Text != "(") {
		return head[0].Text
	}
	var name strings.Builder
	for _, t := range head[:end] {
		name.WriteString(t.Text)
	}
	return name.String()
}

func (x *extractor) generatedFunction(specifiers, head, body, statement []preproc.Token) {
	first, last := &statement[0], &statement[len(statement)-1]
	d := facts.Decl{
		Name: generatedName(specifiers, head), Kind: facts.Function, Flags: facts.Overload, Line: first.Line, EndLine: last.Line,
		Type: facts.Unknown, Params: []facts.Param{anyArguments}, Context: x.context("", int(first.Line)),
	}
	if slices.ContainsFunc(specifiers, func(t preproc.Token) bool { return t.Text == "static" }) {
		if d.Flags |= fileLocal; !x.isHeader {
			d.Visibility = facts.Private
		}
	}
	id := x.Declare(d)
	x.Describe(id, x.original[first.Start:last.End()], "")
	x.identify(id, d.Name)
	defer x.enter(id)()
	x.code = code{locals: map[string]bool{}}
	for i := 2; i+1 < len(head); i++ {
		if next := head[i+1].Text; next == "," || next == ")" {
			x.code.locals[head[i].Text] = true
		}
	}
	x.sweep(body)
}
