package python

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax"
)

// annotation returns the expression of a value that n describes, or None where
// it describes none, as a bare Final doesn't.
func (e *extractor) annotation(n *node, use facts.RefKind) expr {
	text := e.text(n)
	if strings.IndexByte(text, '(') >= 0 {
		e.callsIn(n)
	}
	return e.typeOf(text, n.Line(), use)
}

// callsIn lowers the calls inside an annotation, such as those in Annotated.
func (e *extractor) callsIn(n *node) {
	if n.Kind() == kCall {
		e.outsideHeader(n)
		return
	}
	for c := range n.Children() {
		e.callsIn(c)
	}
}

func (e *extractor) typeOf(text string, line int, use facts.RefKind) expr {
	p := typeParser{extractor: e, rest: text, line: line, use: use}
	return p.union()
}

// A typeParser reads a type from its text, since one may as well stand in a
// string or a comment as in the tree. It knows typing's special forms by their
// spelling, because projects import them through modules of their own.
type typeParser struct {
	*extractor
	rest        string
	line, depth int
	use         facts.RefKind
}

func isNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

// peek returns the next byte that means something, or 0. Quotes only defer a type, so they don't.
func (p *typeParser) peek() byte {
	for ; p.rest != ""; p.rest = p.rest[1:] {
		switch c := p.rest[0]; c {
		case ' ', '\t', '\\', '"', '\'':
		case '\n':
			p.line++
		case '#':
			end := strings.IndexByte(p.rest, '\n')
			if end < 0 {
				end = len(p.rest)
			}
			p.rest = p.rest[end-1:]
		default:
			return c
		}
	}
	return 0
}

func (p *typeParser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.rest = p.rest[1:]
	return true
}

func (p *typeParser) name() string {
	p.peek()
	end := 0
	for end < len(p.rest) && isNameByte(p.rest[end]) {
		end++
	}
	name := p.rest[:end]
	p.rest = p.rest[end:]
	return name
}

// skipPast drops the text up to and including the bracket that closes the open one.
func (p *typeParser) skipPast() {
	var quote byte
	for open := 1; open > 0 && p.rest != ""; p.rest = p.rest[1:] {
		switch c := p.rest[0]; {
		case c == '\n':
			p.line++
			quote = 0
		case c == quote:
			quote = 0
		case quote != 0:
		case c == '"' || c == '\'':
			quote = c
		case c == '[' || c == '(':
			open++
		case c == ']' || c == ')':
			open--
		}
	}
}

func (p *typeParser) union() expr {
	if p.depth++; p.depth > syntax.MaxDepth {
		p.rest = ""
	}
	result := p.primary()
	for p.accept('|') {
		result = p.either(result, p.primary())
	}
	p.depth--
	return result
}

// list reads types up to and including the closing bracket. An ellipsis among them is None.
func (p *typeParser) list() (types []expr) {
	for c := p.peek(); c != ']' && c != ')' && c != 0; c = p.peek() {
		if strings.HasPrefix(p.rest, "...") {
			p.rest, types = p.rest[3:], append(types, facts.None)
		} else {
			types = append(types, max(p.union(), facts.Unknown))
		}
		if !p.accept(',') {
			break
		}
	}
	p.skipPast()
	return types
}

func (p *typeParser) primary() expr {
	if p.accept('(') {
		if types := p.list(); len(types) == 1 {
			return types[0]
		}
		return facts.Unknown
	}
	if p.accept('[') {
		p.list()
		return facts.Unknown
	}
	p.accept('*')
	first := p.name()
	if first == "" || first[0] <= '9' {
		return facts.Unknown
	}
	if first == p.selfVar {
		return p.scope.class.self
	}
	named, spelling := p.typeName(first), p.original(first)
	if v := p.find(first); v != nil && v.isType && v.imported == "" && p.peek() != '.' {
		spelling = "" // the file's own
	} else if p.isTypeVar(first) {
		p.typeVars = append(p.typeVars, first)
	}
	for p.accept('.') {
		spelling = p.name()
		named = p.Member(named, spelling, 0)
	}
	if p.accept('(') {
		p.skipPast()
		return facts.Unknown
	}
	subscripted := p.accept('[')
	if special, ok := p.specialForm(spelling, subscripted); ok {
		return special
	}
	p.refer(p.use, named, p.line)
	if !subscripted {
		return p.Instance(named)
	}
	typeArgs := p.list()
	for i, arg := range typeArgs {
		typeArgs[i] = max(arg, facts.Unknown)
	}
	return p.Instance(named, typeArgs...)
}

// typeName looks a name up as a type checker does: as if the whole module had
// run, and past the members of a class that are no types.
func (e *extractor) typeName(name string) expr {
	v := e.find(name)
	switch {
	case v == nil || v.scope == e.module || v.scope.kind == classScope && !v.isType && !v.typeVar:
		return e.Name(name, 0)
	case v.scope.frame == e.scope.frame:
		return max(v.value, facts.Unknown)
	}
	return e.Union(v.values...)
}

// specialForm reads the rest of a type that is not simply a class with arguments.
func (p *typeParser) specialForm(spelling string, subscripted bool) (typ expr, ok bool) {
	if p.isLibrary {
		if typ, ok := p.libraryForm(spelling); ok {
			return typ, true
		}
	}
	if !subscripted {
		switch spelling {
		case "None", "NoReturn", "Never":
			return p.nothing, true
		case "Any":
			return facts.Unknown, true
		case "Final", "ClassVar":
			return facts.None, true
		case "Self":
			if class := p.scope.class; class != nil {
				return class.self, true
			}
		}
		return facts.None, false
	}
	switch spelling {
	case "Optional", "Union":
		typ = p.nothing
		for _, part := range p.list() {
			typ = p.either(typ, part)
		}
	case "Annotated", "ClassVar", "Final", "Required", "NotRequired", "ReadOnly", "InitVar", "Awaitable":
		typ = p.union()
		p.skipPast()
	case "Coroutine":
		if types := p.list(); len(types) == 3 {
			typ = types[2]
		}
	case "Type", "type":
		typ = p.custom(opClassOf, max(p.union(), facts.Unknown))
		p.skipPast()
	case "Literal":
		typ = p.literal()
	case "TypeGuard", "TypeIs":
		p.list()
		typ = p.builtin("bool")
	case "Tuple", "tuple":
		items := p.list()
		if len(items) == 2 && items[1] == facts.None {
			return p.builtin("tuple", max(items[0], facts.Unknown)), true
		}
		for i, item := range items {
			items[i] = max(item, facts.Unknown)
		}
		typ = p.Tuple(items...)
	case "Callable":
		typ = p.callable()
	default:
		return facts.None, false
	}
	return max(typ, facts.Unknown), true
}

func (p *typeParser) literal() expr {
	typ, text := facts.Unknown, strings.TrimLeft(p.rest, " \n")
	switch {
	case strings.HasPrefix(text, `"`) || strings.HasPrefix(text, "'"):
		typ = p.builtin("str")
	case strings.HasPrefix(text, "True") || strings.HasPrefix(text, "False"):
		typ = p.builtin("bool")
	}
	p.skipPast()
	return typ
}

func (p *typeParser) callable() expr {
	d := facts.Decl{Kind: facts.Function, Parent: p.scope.decl, Type: facts.Unknown}
	if p.accept('[') {
		for _, typ := range p.list() {
			d.Params = append(d.Params, facts.Param{Type: typ})
		}
	} else {
		d.Params = []facts.Param{{Flags: facts.Variadic}, {Flags: facts.Variadic | facts.KeywordOnly}}
		if p.peek() == '.' {
			p.rest = strings.TrimLeft(p.rest, ".")
		} else {
			p.union()
		}
	}
	if p.accept(',') {
		d.Type = max(p.union(), facts.Unknown)
	}
	p.skipPast()
	return p.Value(p.Declared(p.Declare(d)))
}
