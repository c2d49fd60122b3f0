package bash

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

// sourceField names the top-level fields that hold the modules that a file sources.
const sourceField = "<source>"

// beforeSource marks a function that a later "source" may replace.
const beforeSource = facts.LanguageFlag

// searched marks a module of which only the end of the path is known. Any other
// is a path from a script's folder.
const searched = facts.LanguageMode

// besideMain marks a path from the folder of the script that runs, which may be one that sources this.
const besideMain = facts.LanguageMode << 1

// These mark a command that runs before any definition of its name in the script, and before any "source".
const (
	beforeOwn = facts.LanguageMode << iota
	beforeSourced
)

// maxNesting bounds the extractor's recursion.
const maxNesting = 2000

type extractor struct {
	*facts.Builder
	script
	function  facts.DeclID
	variables variables
	unsourced []facts.DeclID // the functions defined since the last "source"
	nesting   int
	tooDeep   bool
	sourced   bool // some "source" has been met
	loops     int  // around the code being lowered
	defined   map[string][]facts.DeclID
	early     []earlyCommand
}

// An earlyCommand runs once, from the top of the script, and so sees only what stands above it.
type earlyCommand struct {
	callee  facts.ExprID // reserved
	name    string
	defined int // how many functions of its name there are so far
	sourced bool
}

func extract(text []byte) *facts.File {
	e := &extractor{Builder: facts.NewBuilder(), script: parse(string(text)), variables: variables{values: map[string]string{}}, defined: map[string][]facts.DeclID{}}
	e.Quoting = facts.Quoting{Mask: mending.Mask}
	e.File.Lines, e.File.Generated = strings.Count(strings.TrimSuffix(e.Written, "\n"), "\n")+1, lowering.IsGenerated(e.Written)
	if e.isTooDeep {
		e.Report(e.ErrorLine, "nested more deeply than the parser's limit; that statement is left out")
	} else if e.ErrorLine != 0 {
		e.Report(e.ErrorLine, e.Message())
	}
	for _, statement := range e.statements {
		e.walk(statement)
	}
	e.settleEarlyCommands()
	return e.Finish()
}

func (e *extractor) walk(n syntax.Node) {
	if e.nesting == maxNesting {
		if !e.tooDeep {
			e.tooDeep = true
			e.Report(e.line(n.Pos()), "nested more than 2,000 levels deep; the inner part is left out")
		}
		return
	}
	e.nesting++
	defer func() { e.nesting-- }()
	switch n := n.(type) {
	case *syntax.FuncDecl:
		e.definition(n)
	case *syntax.IfClause, *syntax.CaseItem:
		e.variables.maybe(false, func() { e.children(n) })
	case *syntax.BinaryCmd:
		e.walk(n.X)
		if n.Op == syntax.AndStmt || n.Op == syntax.OrStmt {
			e.variables.maybe(false, func() { e.walk(n.Y) })
		} else {
			e.walk(n.Y)
		}
	case *syntax.CallExpr:
		e.children(n)
		e.command(n)
	case *syntax.Assign:
		e.children(n)
		e.assignment(n, false)
	case *syntax.DeclClause:
		e.declaration(n)
	case *syntax.ForClause, *syntax.WhileClause:
		e.loops++
		e.children(n)
		e.loops--
	case *syntax.WordIter:
		e.variables.set(n.Name.Value, unknownText, false)
		e.children(n)
	default:
		e.children(n)
	}
}

func (e *extractor) children(parent syntax.Node) {
	syntax.Walk(parent, func(n syntax.Node) bool {
		if n != parent && n != nil {
			e.walk(n)
		}
		return n == parent
	})
}

// definition lowers a function. In "f() { a; } && b", the parser gives the whole list as its body.
func (e *extractor) definition(n *syntax.FuncDecl) {
	body := n.Body
	var rest []*syntax.Stmt
	for list, ok := body.Cmd.(*syntax.BinaryCmd); ok; list, ok = body.Cmd.(*syntax.BinaryCmd) {
		body, rest = list.X, append(rest, list.Y)
	}
	e.variables.maybe(true, func() { e.define(n, body) })
	for _, statement := range slices.Backward(rest) {
		e.variables.maybe(false, func() { e.walk(statement) })
	}
}

func (e *extractor) define(n *syntax.FuncDecl, body *syntax.Stmt) {
	if n.Name == nil {
		return
	}
	outer := e.function
	d := facts.Decl{Name: n.Name.Value, Kind: facts.Function, Parent: outer, Line: int32(e.line(n.Pos())), EndLine: int32(e.line(body.End()))}
	if strings.HasPrefix(d.Name, "_") {
		d.Visibility = facts.Private
	}
	e.function = e.Declare(d)
	e.Describe(e.function, e.between(n.Pos(), body.Pos()), e.docAbove(n))
	e.defined[d.Name] = append(e.defined[d.Name], e.function)
	e.unsourced = append(e.unsourced, e.function)
	e.walk(body)
	e.function = outer
}

func (e *extractor) command(n *syntax.CallExpr) {
	if len(n.Args) == 0 {
		return
	}
	word, args := n.Args[0], n.Args[1:]
	name := e.pattern(word)
	if len(args) > 0 && (name == "builtin" || name == "command") && isSource(e.pattern(args[0])) {
		name, args = "source", args[1:]
	}
	if len(args) > 0 && e.text(args[0]) == "--" {
		args = args[1:]
	}
	callee := facts.Unknown
	switch {
	case name == "" || name == ":" || name == "[" || isControl(name):
		return
	case isSource(name):
		e.source(n, args)
		return
	case strings.Contains(name, "/"):
		callee = e.Name("/", 0) // a path is never a function
	case !strings.Contains(e.text(word), "$") && isLiteral(name):
		callee = e.callee(name)
	}
	e.Refer(facts.Calls, e.function, e.Call(callee, 0), e.line(word.Pos()))
	switch name {
	case "read":
		for _, variable := range args {
			e.variables.set(e.text(variable), unknownText, false)
		}
	case "trap":
		if len(args) > 1 {
			e.handler(args[0])
		}
	case "complete", "compgen":
		for i := 1; i < len(args); i++ {
			if e.text(args[i-1]) == "-F" {
				e.handler(args[i])
			}
		}
	}
}

func (e *extractor) callee(name string) facts.ExprID {
	if e.function != facts.Root || e.loops > 0 {
		return e.Name(name, 0)
	}
	command := earlyCommand{e.Reserve(), name, len(e.defined[name]), e.sourced}
	e.early = append(e.early, command)
	return command.callee
}

// maxRedefinitions is the most definitions above a command that are listed for it.
const maxRedefinitions = 16

// settleEarlyCommands keeps the definitions further down from the commands above them.
func (e *extractor) settleEarlyCommands() {
	for _, c := range e.early {
		all := e.defined[c.name]
		var mode facts.Mode
		if c.defined == 0 && len(all) > 0 {
			mode |= beforeOwn
		}
		if !c.sourced && e.sourced {
			mode |= beforeSourced
		}
		callee := e.Name(c.name, mode)
		if c.defined > 0 && c.defined < len(all) && c.defined <= maxRedefinitions {
			var above []facts.ExprID
			for _, id := range all[:c.defined] {
				above = append(above, e.Declared(id))
			}
			callee = e.Union(above...)
		}
		e.Bind(c.callee, callee)
	}
}

func isSource(name string) bool { return name == "source" || name == "." }

func isControl(name string) bool {
	return name == "return" || name == "break" || name == "continue" || name == "shift" || name == "unset"
}

// handler refers to the functions that a word tells the shell to run later.
func (e *extractor) handler(word *syntax.Word) {
	code := e.pattern(word)
	if quote := strings.IndexAny(code, `"'`); quote >= 0 {
		code = code[:quote] + unknownText // past which a semicolon may be mere text
	}
	for command := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		if name, _, _ := strings.Cut(strings.TrimSpace(command), " "); name != "" && isLiteral(name) {
			e.Refer(facts.UsesValue, e.function, e.Name(name, 0), e.line(word.Pos()))
		}
	}
}

func (e *extractor) source(command *syntax.CallExpr, args []*syntax.Word) {
	if len(args) == 0 {
		return
	}
	specifier, mode := specifierOf(e.pattern(args[0]))
	if directed := e.directedPath(command); directed != "" && mode == searched {
		specifier, mode = specifierOf(directed)
	}
	if specifier == "" {
		return
	}
	e.sourced = true
	module := e.Module(specifier, mode)
	e.Declare(facts.Decl{Name: sourceField, Kind: facts.Field, Type: module, Line: int32(e.line(command.Pos()))})
	if mode != searched {
		e.Refer(e.importKind(), e.function, module, e.line(command.Pos()))
	}
	if e.function == facts.Root {
		for _, id := range e.unsourced {
			e.Decl(id).Flags |= beforeSource
		}
		e.unsourced = nil
	}
}

func (e *extractor) importKind() facts.RefKind {
	if e.function == facts.Root {
		return facts.Imports
	}
	return facts.ImportsInFunction
}

// directedPath returns the path that a ShellCheck directive above a command names.
func (e *extractor) directedPath(command *syntax.CallExpr) string {
	for line := range strings.Lines(e.docAbove(command)) {
		_, file, ok := strings.Cut(strings.TrimSpace(line), " source=")
		if !ok || file == "" || !strings.HasPrefix(line, "shellcheck ") {
			continue
		}
		end := " "
		if file[0] == '"' || file[0] == '\'' {
			end, file = file[:1], file[1:]
		}
		if file, _, _ = strings.Cut(file, end); file != "/dev/null" {
			return strings.Replace(file, "SCRIPTDIR", thisScript+"/..", 1)
		}
	}
	return ""
}
