package php

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// nativeType lowers a declared type, and refers to the classes in it. It is None
// where there is none, or it says nothing.
func (e *extractor) nativeType(n *node, use facts.RefKind) expr {
	switch kind := e.Kind(n); kind {
	case "":
		return facts.None
	case "named_type", "primitive_type", "bottom_type":
		if t := e.keywordType(e.Text(n)); t == facts.Unknown {
			return facts.None
		} else if t != facts.None {
			return t
		}
		name := e.name(e.Text(n), facts.AsType)
		e.refer(use, name, n)
		return e.Instance(name)
	default:
		var parts []expr
		for c := range n.Children() {
			parts = append(parts, max(e.nativeType(c, use), facts.Unknown))
		}
		if kind == "intersection_type" {
			return e.Intersection(parts...)
		}
		return e.Union(parts...)
	}
}

// keywordType returns None for a word that names a class.
func (e *extractor) keywordType(word string) expr {
	switch strings.ToLower(word) {
	case "int", "float", "string", "bool", "true", "false", "null", "void", "never":
		return e.nothing
	case "mixed", "object", "callable":
		return facts.Unknown
	case "array", "iterable":
		return e.arrayOf(facts.Unknown)
	case "self":
		if e.class != nil && e.Decl(e.class.id).Kind != facts.Trait {
			return e.Instance(e.Declared(e.class.id))
		}
		return e.this()
	case "static", "$this":
		return e.this()
	case "parent":
		if e.class == nil {
			return facts.Unknown
		}
		return e.class.parent
	}
	return facts.None
}

func (e *extractor) this() expr {
	if e.class == nil {
		return facts.Unknown
	}
	return e.class.self
}

// refine returns the type of what has both a declared and a documented one. Where
// the documented one leads nowhere, the declared one still answers.
func (e *extractor) refine(declared, documented expr) expr {
	switch {
	case documented <= facts.Unknown:
		return max(declared, documented)
	case declared == facts.None || declared == e.nothing:
		return documented
	}
	return e.Intersection(documented, declared)
}

// A typeReader reads the types of doc comments, as PHPStan and Psalm write them.
type typeReader struct {
	*extractor
	rest  string
	depth int
}

const maxTypeDepth = 16

func (r *typeReader) take(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(r.rest, " \t\n*"), token)
	if ok {
		r.rest = rest
	}
	return ok
}

// takeAdjacent takes a token only where no space precedes it.
func (r *typeReader) takeAdjacent(token string) (ok bool) {
	r.rest, ok = strings.CutPrefix(r.rest, token)
	return ok
}

func (r *typeReader) word() string {
	r.take("")
	end := 0
	for end < len(r.rest) && (isNameByte(r.rest[end]) || r.rest[end] == '-' || r.rest[end] == '$' && end == 0) {
		end++
	}
	word := r.rest[:end]
	r.rest = r.rest[end:]
	return word
}

func isNameByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '\\' || c >= 0x80
}

// skipGroup goes past the bracket that closes the one just taken.
func (r *typeReader) skipGroup() {
	open, at := 1, 0
	for ; at < len(r.rest) && open > 0; at++ {
		switch r.rest[at] {
		case '(', '{', '<', '[':
			open++
		case ')', '}', '>', ']':
			open--
		}
	}
	r.rest = r.rest[at:]
}

func (r *typeReader) union() expr {
	if r.depth++; r.depth > maxTypeDepth {
		r.rest = ""
	}
	defer func() { r.depth-- }()
	var parts []expr
	for more := true; more; more = r.take("|") {
		part := r.array()
		for r.takeAdjacent("&") {
			part = r.Intersection(part, r.array())
		}
		parts = append(parts, part)
	}
	return r.Union(parts...)
}

func (r *typeReader) array() expr {
	t := r.atom()
	for r.takeAdjacent("[]") {
		t = r.arrayOf(t)
	}
	return t
}

func (r *typeReader) atom() expr {
	r.take("?")
	if r.take("(") {
		if t := r.union(); r.take(")") {
			return t
		}
		r.skipGroup() // a conditional type
		return facts.Unknown
	}
	for _, quote := range [...]string{`'`, `"`} {
		if r.take(quote) {
			_, r.rest, _ = strings.Cut(r.rest, quote)
			return r.nothing
		}
	}
	word := r.word()
	switch {
	case word == "":
		return facts.Unknown
	case r.takeAdjacent("{"):
		r.skipGroup()
		return facts.Unknown
	case r.takeAdjacent("("):
		return r.callable()
	case r.takeAdjacent("::"):
		r.word()
		r.takeAdjacent("*")
		return facts.Unknown
	}
	return r.named(word, r.arguments())
}

func (r *typeReader) arguments() (args []expr) {
	if !r.takeAdjacent("<") {
		return nil
	}
	for more := true; more; more = r.take(",") {
		r.take("covariant ")
		args = append(args, r.union())
	}
	r.skipGroup()
	return args
}

func (r *typeReader) callable() expr {
	d := facts.Decl{Kind: facts.Function, Parent: r.owner, Type: facts.Unknown}
	for more := !strings.HasPrefix(r.rest, ")"); more; more = r.take(",") {
		d.Params = append(d.Params, facts.Param{Type: r.union()})
		r.take("...")
		r.word()
		r.take("=")
	}
	if r.skipGroup(); r.takeAdjacent(":") && r.depth < maxTypeDepth {
		r.depth++
		d.Type = r.array()
		r.depth--
	}
	return r.Declared(r.Declare(d))
}

func (r *typeReader) named(word string, args []expr) expr {
	if template, ok := r.templates.Lookup(word); ok {
		return r.Instance(r.Declared(template))
	}
	last := facts.Unknown
	if len(args) > 0 {
		last = args[len(args)-1]
	}
	switch strings.TrimPrefix(word, "non-empty-") {
	case "array", "list", "iterable":
		return r.arrayOf(last)
	case "class-string":
		return r.custom(opClassOf, last)
	case "integer", "boolean", "double", "scalar", "numeric", "resource", "array-key":
		return r.nothing
	case "static", "self":
		if len(args) > 0 && r.class != nil {
			return r.Instance(r.Declared(r.class.id), args...)
		}
	}
	if t := r.keywordType(word); t != facts.None {
		return t
	}
	switch {
	case word[0] <= '9' && word[0] != '$' || strings.HasSuffix(word, "-string") || strings.HasSuffix(word, "-int"):
		return r.nothing
	case strings.ContainsAny(word, "-$"):
		return facts.Unknown
	case len(args) == 1 && isBuiltinIterable(strings.TrimPrefix(word, `\`)):
		args = []expr{facts.Unknown, last} // the key may be left out
	}
	return r.Instance(r.name(word, facts.AsType), args...)
}

func isBuiltinIterable(name string) bool {
	return name == "Traversable" || name == "Iterator" || name == "IteratorAggregate" || name == "Generator"
}
