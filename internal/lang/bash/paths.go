package bash

// This file works out what a word expands to, as a pattern: text in which two
// control characters stand for the script's own path and for whatever is unknown.

import (
	"path"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

const (
	unknownText = "\x00"
	thisScript  = "\x01"
	// maxPattern keeps x=$x$x from doubling for ever.
	maxPattern = 1024
)

func isLiteral(pattern string) bool { return !strings.ContainsAny(pattern, unknownText+thisScript) }

func (e *extractor) pattern(n *node) string {
	if n.End()-n.Start() > maxPattern {
		return unknownText
	}
	switch e.Kind(n) {
	case "":
		return ""
	case "word", "number":
		return strings.ReplaceAll(e.Text(n), `\`, "")
	case "string_content":
		return e.Text(n)
	case "raw_string":
		return strings.Trim(e.Text(n), "'")
	case "string", "concatenation":
		var whole strings.Builder
		for part := range n.Children() {
			if whole.WriteString(e.pattern(part)); whole.Len() > maxPattern {
				return unknownText
			}
		}
		return whole.String()
	case "simple_expansion", "expansion":
		return e.expansion(n)
	case "command_substitution":
		return e.output(n)
	}
	return unknownText
}

func (e *extractor) expansion(n *node) string {
	variable := n.First()
	if variable == nil || strings.Trim(e.Tree.Source[n.Start():variable.Start()], "${ \t\n") != "" {
		return unknownText
	}
	name := e.Text(variable)
	value := e.variables.get(name)
	switch name {
	case "0", "BASH_SOURCE", "BASH_SOURCE[0]":
		value = thisScript
	case "HOME":
		value = "~"
	}
	switch operation := strings.TrimSuffix(e.Tree.Source[variable.End():n.End()], "}"); {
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
func (e *extractor) output(substitution *node) string {
	folder, printed := unknownText, unknownText
	var run func(n *node)
	run = func(n *node) {
		for c := range n.Children() {
			switch e.Kind(c) {
			case "list", "redirected_statement":
				run(c)
			case "command":
				name, args := e.words(c)
				last := unknownText
				if len(args) > 0 {
					last = e.pattern(args[len(args)-1])
				}
				switch printed = unknownText; e.Text(name) {
				case "cd", "pushd":
					folder = last
				case "pwd":
					printed = folder
				case "dirname":
					printed = last + "/.."
				case "readlink", "greadlink", "realpath":
					printed = last
				}
			case "file_redirect":
			default:
				printed = unknownText
			}
		}
	}
	run(substitution)
	return printed
}

// specifierOf returns the module that sourcing a pattern names. It is empty where
// the path is outside the tree, or not even the file's name is known.
func specifierOf(pattern string) (specifier string, mode facts.Mode) {
	if rest, ok := strings.CutPrefix(pattern, thisScript+"/.."); ok && isLiteral(rest) && strings.HasPrefix(rest, "/") {
		return path.Clean(rest[1:]), 0
	}
	if strings.HasPrefix(pattern, "/") || strings.HasPrefix(pattern, "~") {
		return "", searched
	}
	if at := strings.LastIndexAny(pattern, unknownText+thisScript); at >= 0 {
		_, pattern, _ = strings.Cut(pattern[at:], "/")
	}
	if specifier = path.Clean("./" + pattern); strings.ContainsAny(specifier, "*?") || strings.Trim(specifier, "./") == "" {
		return "", searched
	}
	return specifier, searched
}
