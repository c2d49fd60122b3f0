package typescript

import (
	"cmp"
	"strings"

	"github.com/compass-graph/compass/internal/lang/ecmascript/parse"
	"github.com/compass-graph/compass/internal/lang/syntax"
)

type node = syntax.Node

type file struct {
	parse.File
	name string
}

func (f *file) unquoted(n *node) string { return strings.Trim(f.Text(n), "\"'`") }

// A scope is a file or a namespace.
type scope struct {
	*file
	outer   *scope
	ambient bool
	symbols map[string]*symbol
	imports map[string]link
	exports map[string]link
	stars   []string // the specifiers of `export *`
}

// A link is a name in the module that a specifier gives, or without one in its own scope. "*" is the module itself.
type link struct{ specifier, name string }

// A symbol is all the declarations of one name.
type symbol struct {
	name  string
	scope *scope
	parts []part
	inner *scope // of a namespace or a module
}

// A part is a declaration, and the statement that carries its doc.
type part struct{ node, statement *node }

func newScope(f *file, outer *scope, body *node, ambient bool) *scope {
	s := &scope{file: f, outer: outer, ambient: ambient, symbols: map[string]*symbol{}, imports: map[string]link{}, exports: map[string]link{}}
	s.read(body)
	return s
}

func (s *scope) read(body *node) {
	explicit := false // without such an export, an ambient scope exports all that it declares
	for statement := range body.Children() {
		switch statement.Kind() {
		case parse.ImportStatement:
			s.readImport(statement)
		case parse.ExportStatement:
			explicit = !s.readExport(statement) || explicit
		case parse.ExpressionStatement:
			s.readCommonJS(statement.First(), statement)
			s.declare(statement.First(), statement, s.ambient)
		default:
			s.declare(statement, statement, s.ambient)
		}
	}
	if s.ambient && !explicit {
		for name := range s.symbols {
			s.exports[name] = link{name: name}
		}
	}
}

func (s *scope) add(name string, n, statement *node) *symbol {
	if s.symbols[name] == nil {
		s.symbols[name] = &symbol{name: name, scope: s}
	}
	s.symbols[name].parts = append(s.symbols[name].parts, part{n, statement})
	return s.symbols[name]
}

// declare returns the names that a declaration binds.
func (s *scope) declare(n, statement *node, ambient bool) (names []string) {
	name := s.Text(n.Child(parse.FieldName))
	switch n.Kind() {
	case parse.Ambient:
		return s.declare(n.First(), statement, true)
	case parse.Variables:
		for declarator := range n.Children() {
			if !s.readRequire(declarator) {
				for _, name := range s.bound(declarator.Child(parse.FieldName)) {
					s.add(name, declarator, statement)
					names = append(names, name)
				}
			}
		}
		return names
	case parse.Namespace:
		if n.Child(parse.FieldName).Kind() == parse.String {
			return nil
		}
		holder := s
		for part := range strings.SplitSeq(name, ".") {
			space := holder.add(part, n, statement)
			if space.inner == nil {
				space.inner = newScope(s.file, holder, nil, ambient)
			}
			if holder != s {
				holder.exports[part] = link{name: part}
			}
			holder = space.inner
		}
		holder.read(n.Child(parse.FieldBody))
		name, _, _ = strings.Cut(name, ".")
	case parse.FunctionDeclaration, parse.ClassDeclaration, parse.Interface, parse.TypeAlias, parse.Enum:
		name = cmp.Or(name, "default")
		s.add(name, n, statement)
	default:
		return nil
	}
	return []string{name}
}

// bound returns the names that a pattern binds.
func (s *scope) bound(pattern *node) (names []string) {
	switch pattern.Kind() {
	case parse.Identifier:
		return []string{s.Text(pattern)}
	case parse.PairPattern:
		return s.bound(pattern.Child(parse.FieldValue))
	case parse.DefaultPattern:
		return s.bound(pattern.Child(parse.FieldLeft))
	case parse.ArrayPattern, parse.ObjectPattern, parse.RestPattern:
		for part := range pattern.Children() {
			names = append(names, s.bound(part)...)
		}
	}
	return names
}

func (s *scope) readImport(n *node) {
	specifier := s.unquoted(n.Child(parse.FieldSource))
	if require := n.Find(parse.ImportRequire); require != nil {
		s.imports[s.Text(require.First())] = link{s.unquoted(require.Child(parse.FieldSource)), "*"}
	}
	for clause := range n.Find(parse.ImportClause).Children() {
		switch clause.Kind() {
		case parse.Identifier:
			s.imports[s.Text(clause)] = link{specifier, "default"}
		case parse.NamespaceImport:
			s.imports[s.Text(clause.Last())] = link{specifier, "*"}
		case parse.Specifiers:
			s.readSpecifiers(clause, specifier, s.imports)
		}
	}
}

func (s *scope) readSpecifiers(list *node, specifier string, into map[string]link) {
	for item := range list.Children() {
		if name := s.unquoted(item.Child(parse.FieldName)); name != "" {
			into[cmp.Or(s.unquoted(item.Child(parse.FieldAlias)), name)] = link{specifier, name}
		}
	}
}

// readExport reports whether the statement declares what it exports.
func (s *scope) readExport(n *node) bool {
	specifier, value := s.unquoted(n.Child(parse.FieldSource)), n.Child(parse.FieldValue)
	names := s.declare(value, n, s.ambient)
	switch space := n.Find(parse.NamespaceExport); {
	case space != nil:
		s.exports[s.unquoted(space.Last())] = link{specifier, "*"}
	case n.Find(parse.Specifiers) != nil:
		s.readSpecifiers(n.Find(parse.Specifiers), specifier, s.exports)
	case specifier != "":
		s.stars = append(s.stars, specifier)
	case n.Find(parse.TokenDefault) != nil && names != nil:
		s.exports["default"] = link{name: names[0]}
	case names == nil && (n.Find(parse.TokenDefault) != nil || strings.HasPrefix(s.Text(n), "export =")) && value.Kind() != parse.ImportAlias:
		s.exportValue("default", n.Last(), n)
	default:
		for _, name := range names {
			s.exports[name] = link{name: name}
		}
	}
	return names != nil
}

func (s *scope) exportValue(name string, value, statement *node) {
	if specifier := s.required(value); specifier != "" {
		s.exports[name] = link{specifier, "default"}
	} else if value.Kind() == parse.Identifier {
		s.exports[name] = link{name: s.Text(value)}
	} else {
		const unbound = "export " // no name in the file can refer to it
		s.add(unbound+name, value, statement)
		s.exports[name] = link{name: unbound + name}
	}
}

func (s *scope) readCommonJS(n, statement *node) {
	if n.Kind() != parse.Assignment {
		return
	}
	target, value := strings.TrimPrefix(s.Text(n.Child(parse.FieldLeft)), "module."), n.Child(parse.FieldRight)
	for value.Kind() == parse.Assignment {
		value = value.Child(parse.FieldRight)
	}
	name, isMember := strings.CutPrefix(target, "exports.")
	switch {
	case isMember && !strings.Contains(name, "."):
		s.exportValue(name, value, statement)
	case target != "exports":
	case value.Kind() == parse.Object:
		for property := range value.Children() {
			if property.Kind() == parse.Pair {
				s.exportValue(s.unquoted(property.Child(parse.FieldName)), property.Child(parse.FieldValue), property)
			} else if specifier := s.required(property.First()); specifier != "" {
				s.stars = append(s.stars, specifier)
			} else if property.Kind() != parse.Spread {
				s.exportValue(s.Text(cmp.Or(property.Child(parse.FieldName), property)), property, property)
			}
		}
	default:
		if s.exportValue("default", value, statement); s.required(value) != "" {
			s.stars = append(s.stars, s.required(value))
		}
	}
}

// required returns the specifier in require("m"), or "".
func (s *scope) required(n *node) string {
	if n.Kind() != parse.Call || s.Text(n.Child(parse.FieldFunction)) != "require" {
		return ""
	}
	return s.unquoted(n.Child(parse.FieldArguments).Find(parse.String))
}

func (s *scope) readRequire(declarator *node) bool {
	specifier, pattern := s.required(declarator.Child(parse.FieldValue)), declarator.Child(parse.FieldName)
	if specifier == "" {
		return false
	}
	if pattern.Kind() == parse.Identifier {
		s.imports[s.Text(pattern)] = link{specifier, "default"}
	}
	for item := range pattern.Children() {
		s.imports[s.Text(cmp.Or(item.Child(parse.FieldValue), item))] = link{specifier, s.Text(cmp.Or(item.Child(parse.FieldName), item))}
	}
	return true
}
