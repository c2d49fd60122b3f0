package bash

import (
	"bytes"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-bash/bindings/go"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/lowering"
)

type node = lowering.Node

var bashGrammar = &lowering.Grammar{Language: grammar.Language, Mending: &mending}

// sourceField names the top-level fields that hold the modules that a file sources.
const sourceField = "<source>"

// beforeSource marks a function that a later "source" may replace.
const beforeSource = facts.LanguageFlag

// searched marks a module of which only the end of the path is known. Any other
// is a path from the script's folder.
const searched = facts.LanguageMode

// These mark a command that runs before any definition of its name in the script, and before any "source".
const (
	beforeOwn = facts.LanguageMode << iota
	beforeSourced
)

type extractor struct {
	lowering.File
	function  facts.DeclID
	variables variables
	unsourced []facts.DeclID // the functions defined since the last "source"
	sourced   bool           // some "source" has been met
	loops     int            // around the code being lowered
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

// loneBracket matches up to the bracket in ${x%%]*}, for which the grammar gives up on the rest of the file.
var loneBracket = lazy.Regexp(`(\$\{\w+[#%][^][{}\n]{0,16})\]`)

func extract(text []byte) *facts.File {
	// The grammar joins a line that starts with a backslash, as in "\. lib.sh", to the one before.
	text = bytes.ReplaceAll(text, []byte("\n\\"), []byte("\n \\"))
	text = loneBracket().ReplaceAll(text, []byte("$1?"))
	return bashGrammar.Extract(text, func(f lowering.File, root *node) {
		e := &extractor{File: f, variables: variables{values: map[string]string{}}, defined: map[string][]facts.DeclID{}}
		e.walk(root)
		e.settleEarlyCommands()
	})
}

func (e *extractor) walk(n *node) {
	switch e.Kind(n) {
	case "function_definition":
		e.variables.maybe(true, func() { e.define(n) })
	case "if_statement", "elif_clause", "else_clause", "case_item":
		e.variables.maybe(false, func() { e.children(n) })
	case "list":
		e.walk(n.First())
		e.variables.maybe(false, func() { e.walkFrom(n.First().Next()) })
	case "command":
		e.children(n)
		e.command(n)
	case "variable_assignment":
		e.children(n)
		e.assignment(n, false)
	case "declaration_command":
		e.declaration(n)
	case "for_statement", "c_style_for_statement", "while_statement":
		if variable := e.Child(n, "variable"); variable != nil {
			e.variables.set(e.Text(variable), unknownText, false)
		}
		e.loops++
		e.children(n)
		e.loops--
	default:
		e.children(n)
	}
}

func (e *extractor) children(n *node) { e.walkFrom(n.First()) }

func (e *extractor) walkFrom(first *node) {
	for n := first; n != nil; n = n.Next() {
		e.walk(n)
	}
}

func (e *extractor) define(n *node) {
	outer, body := e.function, e.Child(n, "body")
	d := facts.Decl{Name: e.Text(e.Child(n, "name")), Kind: facts.Function, Parent: outer}
	if strings.HasPrefix(d.Name, "_") {
		d.Visibility = facts.Private
	}
	e.function = e.Define(d, n, body)
	e.defined[d.Name] = append(e.defined[d.Name], e.function)
	e.unsourced = append(e.unsourced, e.function)
	e.walkFrom(body)
	e.function = outer
}

// words returns a command's name and arguments.
func (e *extractor) words(command *node) (name *node, args []*node) {
	for c := range command.Children() {
		if e.Role(c) == "argument" {
			args = append(args, c)
		}
	}
	return e.Child(command, "name").First(), args
}

func (e *extractor) command(n *node) {
	word, args := e.words(n)
	name := e.pattern(word)
	for e.Text(word) == "time" && len(args) > 0 || name == "-p" && len(args) > 0 {
		word, args = args[0], args[1:]
		name = e.pattern(word)
	}
	if len(args) > 0 && (name == "builtin" || name == "command") && isSource(e.pattern(args[0])) {
		name, args = "source", args[1:]
	}
	if len(args) > 0 && e.Text(args[0]) == "--" {
		args = args[1:]
	}
	callee := facts.Unknown
	switch {
	case word == nil || name == "" || name == ":" || name == "[" || isControl(name):
		return
	case isSource(name):
		e.source(n, args)
		return
	case strings.Contains(name, "/"):
		callee = e.Name("/", 0) // a path is never a function
	case !strings.Contains(e.Text(word), "$") && isLiteral(name):
		callee = e.callee(name)
	}
	e.Refer(facts.Calls, e.function, e.Call(callee, 0), word.Line())
	switch name {
	case "read":
		for _, variable := range args {
			e.variables.set(e.Text(variable), unknownText, false)
		}
	case "trap":
		if len(args) > 1 {
			e.handler(args[0])
		}
	case "complete", "compgen":
		for i := 1; i < len(args); i++ {
			if e.Text(args[i-1]) == "-F" {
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
	return name == "return" || name == "break" || name == "continue" || name == "shift"
}

// handler refers to the functions that a word tells the shell to run later.
func (e *extractor) handler(word *node) {
	code := e.pattern(word)
	if quote := strings.IndexAny(code, `"'`); quote >= 0 {
		code = code[:quote] + unknownText // past which a semicolon may be mere text
	}
	for command := range strings.FieldsFuncSeq(code, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		if name, _, _ := strings.Cut(strings.TrimSpace(command), " "); name != "" && isLiteral(name) {
			e.Refer(facts.UsesValue, e.function, e.Name(name, 0), word.Line())
		}
	}
}

func (e *extractor) source(command *node, args []*node) {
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
	e.Declare(facts.Decl{Name: sourceField, Kind: facts.Field, Type: module, Line: int32(command.Line())})
	if mode != searched {
		e.Refer(e.importKind(), e.function, module, command.Line())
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
func (e *extractor) directedPath(command *node) string {
	for line := range strings.Lines(e.DocAbove(command)) {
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
