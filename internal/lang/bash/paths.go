package bash

// This file works out what a word expands to, as a pattern: text in which control characters
// stand for the file's own path, for that of the script that runs, and for whatever is unknown.

import (
	"path"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	unknownText = "\x00"
	thisScript  = "\x01"
	mainScript  = "\x02"
	standIns    = unknownText + thisScript + mainScript
	// maxPattern keeps x=$x$x from doubling for ever.
	maxPattern = 1024
)

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, standIns) }

func (e *extractor) pattern(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	if len(e.text(word)) > maxPattern {
		return unknownText
	}
	return e.joined(word.Parts, false)
}

func (e *extractor) joined(parts []syntax.WordPart, isQuoted bool) string {
	var whole strings.Builder
	for _, part := range parts {
		if whole.WriteString(e.part(part, isQuoted)); whole.Len() > maxPattern {
			return unknownText
		}
	}
	return whole.String()
}

func (e *extractor) part(n syntax.WordPart, isQuoted bool) string {
	switch n := n.(type) {
	case *syntax.Lit:
		if isQuoted {
			return n.Value
		}
		return strings.ReplaceAll(n.Value, `\`, "")
	case *syntax.SglQuoted:
		if !n.Dollar {
			return n.Value
		}
	case *syntax.DblQuoted:
		return e.joined(n.Parts, true)
	case *syntax.ParamExp:
		return e.expansion(n)
	case *syntax.CmdSubst:
		return e.output(n)
	}
	return unknownText
}

func (e *extractor) expansion(n *syntax.ParamExp) string {
	if n.Param == nil || n.Excl || n.Length {
		return unknownText
	}
	name, operation := n.Param.Value, strings.TrimSuffix(e.between(n.Param.End(), n.End()), "}")
	if name == "BASH_SOURCE" {
		operation = strings.TrimPrefix(operation, "[0]")
	}
	value := e.variables.get(name)
	switch name {
	case "0":
		value = mainScript
	case "BASH_SOURCE":
		value = thisScript
	case "HOME":
		value = "~"
	}
	switch {
	case operation == "" || strings.HasPrefix(operation, ":?"):
		return value
	case operation == "%/*":
		return value + "/.."
	case value != "" && (strings.HasPrefix(operation, ":-") || strings.HasPrefix(operation, ":=")):
		return value
	}
	return unknownText
}

// output follows the commands with which scripts find their own folder.
func (e *extractor) output(substitution *syntax.CmdSubst) string {
	folder, printed := unknownText, unknownText
	var run func(statement *syntax.Stmt)
	run = func(statement *syntax.Stmt) {
		printed = unknownText
		if list, ok := statement.Cmd.(*syntax.BinaryCmd); ok && (list.Op == syntax.AndStmt || list.Op == syntax.OrStmt) {
			run(list.X)
			run(list.Y)
		}
		command, ok := statement.Cmd.(*syntax.CallExpr)
		if !ok || len(command.Args) == 0 {
			return
		}
		last := unknownText
		if len(command.Args) > 1 {
			last = e.pattern(command.Args[len(command.Args)-1])
		}
		switch e.text(command.Args[0]) {
		case "cd", "pushd":
			folder = last
		case "pwd":
			printed = folder
		case "dirname":
			printed = last + "/.."
		case "readlink", "greadlink", "realpath":
			printed = last
		}
	}
	for _, statement := range substitution.Stmts {
		run(statement)
	}
	return printed
}

// specifierOf returns the module that sourcing a pattern names. It is empty where
// the path is outside the tree, or not even the file's name is known.
func specifierOf(pattern string) (specifier string, mode facts.Mode) {
	if rest, ok := strings.CutPrefix(pattern, thisScript+"/.."); ok && isLiteral(rest) && strings.HasPrefix(rest, "/") {
		return path.Clean(rest[1:]), 0
	}
	if rest, ok := strings.CutPrefix(pattern, mainScript+"/../"); ok && isLiteral(rest) {
		return path.Clean(rest), besideMain
	}
	if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "~") {
		return "", searched
	}
	if at := strings.LastIndexAny(pattern, standIns); at >= 0 {
		_, pattern, _ = strings.Cut(pattern[at:], "/")
	}
	if specifier = path.Clean("./" + pattern); strings.ContainsAny(specifier, "*?") || strings.Trim(specifier, "./") == "" {
		return "", searched
	}
	return specifier, searched
}
