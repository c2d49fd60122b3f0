package accuracy

import (
	"path"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// A clangUnit is what clang says of one .c file and its headers. A place outside the tree has no File.
type clangUnit struct {
	tree   tree
	folder string
	paths  map[string]string // from clang's spelling to the graph's

	entered  map[string]bool
	lines    map[place]bool  // those that the preprocessor kept
	aliases  map[string]bool // the macros that take no arguments
	system   map[string]bool // the functions that are declared outside the tree
	includes []record
	defined  map[string]clangDefinition
	calls    []clangCall
}

type clangDefinition struct {
	place
	static, variable bool
}

// A clangCall has no callee if that is a local, a field or any other value.
type clangCall struct {
	at, from place
	callee   string
}

func newClangUnit(t tree, folder string) *clangUnit {
	return &clangUnit{
		tree: t, folder: folder, paths: map[string]string{},
		entered: map[string]bool{}, lines: map[place]bool{}, aliases: map[string]bool{}, system: map[string]bool{},
		defined: map[string]clangDefinition{},
	}
}

func (u *clangUnit) path(spelled string) string {
	file, ok := u.paths[spelled]
	if !ok {
		file = u.tree.scanned(absoluteFrom(u.folder, spelled))
		u.paths[spelled] = file
	}
	return file
}

var (
	lineMarker  = lazy.Regexp(`^# (\d+) (".*")( 1)?`)
	includeEcho = lazy.Regexp(`^#include(?:_next)? ["<](.*?)[">]`)
	defineEcho  = lazy.Regexp(`^#define (\w+)(\(?)`)
)

// readPreprocessed returns the text without the directives that -dD and -dI echo.
func (u *clangUnit) readPreprocessed(text string) string {
	var code strings.Builder
	var at place
	var pending *record // an include, until clang enters the file or goes on
	for line := range strings.Lines(text) {
		if marker := lineMarker().FindStringSubmatch(line); marker != nil {
			spelled, _ := strconv.Unquote(marker[2]) // if it is no Go string, the file is outside
			at.File = u.path(spelled)
			at.Line, _ = strconv.Atoi(marker[1])
			if u.entered[at.File] = true; marker[3] != "" && pending != nil {
				if pending.Undecided, pending.Outside = false, at.File == ""; at.File != "" {
					pending.To = []place{{File: at.File}}
				}
				pending = nil
			}
			code.WriteString(line)
			continue
		}
		if strings.TrimSpace(line) != "" {
			if pending = nil; at.File != "" {
				u.lines[at] = true
			}
		}
		if strings.HasPrefix(line, "#") && !strings.HasPrefix(line, "#pragma") {
			if macro := defineEcho().FindStringSubmatch(line); macro != nil && macro[2] == "" {
				u.aliases[macro[1]] = true
			} else if header := includeEcho().FindStringSubmatch(line); header != nil && at.File != "" {
				// Clang doesn't say which file it means by one that it has read before.
				u.includes = append(u.includes, record{
					Kind: "imports", File: at.File, Line: at.Line, Name: path.Base(header[1]), Undecided: true, Cause: "include",
				})
				pending = &u.includes[len(u.includes)-1]
			}
			line = "\n"
		}
		code.WriteString(line)
		at.Line++
	}
	return code.String()
}

var (
	// A position leaves out the file and the line where they are those of the one before.
	dumpedPosition = lazy.Regexp(`^(?:<invalid sloc>|col:\d+|(.+?):(\d+):\d+)`)
	dumpedName     = lazy.Regexp(`(\S+) '.*'( extern| static)?`)
	dumpedUse      = lazy.Regexp(` (?:Function|Var) (0x[0-9a-f]+) '(\S+)'`)
)

// A dumpedNode is one line of -ast-dump.
type dumpedNode struct {
	depth         int
	kind, address string
	start, at     place // at is the last position, which is a declaration's name
	rest          string
}

func (u *clangUnit) readNode(line string, last *place) (n dumpedNode) {
	text := strings.TrimLeft(line, "|`- ")
	n.depth = (len(line) - len(text)) / 2
	n.kind, text, _ = strings.Cut(strings.TrimPrefix(text, "array_filler: "), " ")
	n.address, _, _ = strings.Cut(text, " ")
	open := strings.Index(text, " <")
	if open < 0 || strings.Contains(text[:open], "'") {
		return n
	}
	position := func() {
		if found := dumpedPosition().FindStringSubmatch(text); found != nil {
			if text = text[len(found[0]):]; found[2] != "" {
				last.Line, _ = strconv.Atoi(found[2])
				if found[1] != "line" {
					last.File = u.path(found[1])
				}
			}
		}
	}
	text = text[open+2:]
	position()
	if n.start = *last; strings.HasPrefix(text, ", ") {
		text = text[2:]
		position()
	}
	if text = strings.TrimPrefix(text, "> "); strings.HasSuffix(n.kind, "Decl") {
		position()
	}
	n.at, n.rest = *last, text
	return n
}

func (u *clangUnit) readDump(dump string) {
	var last, function place
	var call *clangCall // until its callee is met
	globals, statics := map[string]bool{}, map[string]bool{}
	for line := range strings.Lines(dump) {
		n := u.readNode(line, &last)
		if n.depth == 1 {
			function = place{}
		}
		switch n.kind {
		case "FunctionDecl", "VarDecl":
			found := dumpedName().FindStringSubmatch(n.rest)
			if globals[n.address] = n.depth == 1 || n.kind == "FunctionDecl"; found == nil || n.depth > 1 {
				break
			}
			n.at.Name = found[1]
			if statics[n.at.Name] = statics[n.at.Name] || found[2] == " static"; n.kind == "FunctionDecl" {
				function, u.system[n.at.Name] = n.at, u.system[n.at.Name] || n.at.File == ""
			} else if found[2] != " extern" {
				u.defined[n.at.Name] = clangDefinition{n.at, statics[n.at.Name], true}
			}
		case "CompoundStmt":
			if n.depth == 2 && function.Name != "" {
				u.defined[function.Name] = clangDefinition{function, statics[function.Name], false}
			}
		case "CallExpr":
			if call = nil; n.start.File != "" {
				u.calls = append(u.calls, clangCall{at: n.start, from: function})
				call = &u.calls[len(u.calls)-1]
			}
			continue
		case "ImplicitCastExpr", "ParenExpr", "UnaryOperator":
			continue
		case "DeclRefExpr":
			if use := dumpedUse().FindStringSubmatch(n.rest); use != nil && call != nil && (globals[use[1]] || strings.HasPrefix(use[0], " Function")) {
				call.callee = use[2]
			}
		}
		call = nil
	}
}
