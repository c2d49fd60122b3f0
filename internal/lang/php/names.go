package php

import (
	"path"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// names holds what the current namespace makes of a name.
type names struct {
	namespace string // with a backslash at its end, unless it is the global one
	imported  map[importKey]string
}

type importKey struct {
	alias string
	mode  facts.Mode
}

// folded returns a name as PHP compares it: only constants keep their case.
func folded(name string, mode facts.Mode) string {
	if mode&asConstant == 0 {
		return strings.ToLower(name)
	}
	at := strings.LastIndexByte(name, '\\') + 1
	return strings.ToLower(name[:at]) + name[at:]
}

// name returns the class, function or constant that is written so.
func (e *extractor) name(written string, mode facts.Mode) expr {
	first, rest, qualified := strings.Cut(written, `\`)
	switch {
	case qualified && first == "":
		return e.Name(rest, mode)
	case qualified && strings.EqualFold(first, "namespace"):
		return e.Name(e.namespace+rest, mode)
	case qualified:
		if full, ok := e.imported[importKey{strings.ToLower(first), facts.AsType}]; ok {
			return e.Name(full+`\`+rest, mode)
		}
	default:
		if full, ok := e.imported[importKey{folded(written, mode), mode}]; ok {
			return e.Name(full, mode)
		} else if mode != facts.AsType && e.namespace != "" {
			mode |= orGlobal
		}
	}
	return e.Name(e.namespace+written, mode)
}

func (e *extractor) enterNamespace(n *node) {
	e.names, e.owner = names{}, facts.Root
	if name := e.Text(e.Child(n, "name")); name != "" {
		e.namespace = name + `\`
		e.owner = e.Declare(facts.Decl{Name: e.namespace, Kind: facts.Namespace})
	}
	e.statements(e.Child(n, "body"))
}

func (e *extractor) use(n *node) {
	prefix, clauses := "", n
	if group := e.Child(n, "body"); group != nil {
		prefix, clauses = e.Text(e.Find(n, "namespace_name"))+`\`, group
	}
	mode := importMode(e.Text(n)[min(len("use"), len(e.Text(n))):], facts.AsType)
	for clause := range e.All(clauses, "namespace_use_clause") {
		full := strings.TrimPrefix(prefix+e.Text(e.Find(clause, "name", "qualified_name")), `\`)
		alias := full[strings.LastIndexByte(full, '\\')+1:]
		if written := e.Child(clause, "alias"); written != nil {
			alias = e.Text(written)
		}
		if e.imported == nil {
			e.imported = map[importKey]string{}
		}
		mode := importMode(e.Text(clause), mode)
		e.imported[importKey{folded(alias, mode), mode}] = full
		e.refer(facts.Imports, e.Module(full, mode), clause)
	}
}

func importMode(text string, otherwise facts.Mode) facts.Mode {
	for word := range strings.FieldsSeq(text) {
		switch strings.ToLower(word) {
		case "function":
			return asFunction
		case "const":
			return asConstant
		}
		break
	}
	return otherwise
}

// require imports a file whose path is literal, or starts from __DIR__.
func (e *extractor) require(n *node) {
	file, ok := e.pathOf(n.First())
	if !ok || strings.HasPrefix(file, "/") || len(file) > maxPath {
		return
	}
	kind := facts.Imports
	if e.Decl(e.owner).Kind.IsCallable() {
		kind = facts.ImportsInFunction
	}
	e.refer(kind, e.Module(path.Clean(file), asFile), n)
}

const maxPath = 1024

// pathOf returns a constant path, from the file's folder.
func (e *extractor) pathOf(n *node) (file string, ok bool) {
	switch e.Kind(n) {
	case "parenthesized_expression", "argument":
		return e.pathOf(n.First())
	case "name":
		file, ok = map[string]string{"__DIR__": ".", "__FILE__": "./file", "DIRECTORY_SEPARATOR": "/"}[e.Text(n)]
		return file, ok
	case "binary_expression":
		left, ok := e.pathOf(e.Child(n, "left"))
		right, also := e.pathOf(e.Child(n, "right"))
		return left + right, ok && also && e.operator(n) == "." && len(left) <= maxPath
	case "function_call_expression":
		argument, levels := e.Child(n, "arguments").First(), 1
		if argument.Next() != nil {
			levels, _ = strconv.Atoi(e.Text(argument.Next()))
		}
		if e.Text(e.Child(n, "function")) == "dirname" && levels > 0 && levels < maxPath {
			file, ok = e.pathOf(argument)
			return file + strings.Repeat("/..", levels), ok
		}
	}
	return e.literal(n)
}
