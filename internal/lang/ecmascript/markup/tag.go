package markup

// This file reads a start tag.

import (
	"slices"
	"strings"
)

// A tag is a start tag.
type tag struct {
	name       string
	start      int
	attributes []attribute
	isEmpty    bool // it has no end tag
}

// An attribute has no name if it is a {shorthand} or a {...spread}.
type attribute struct {
	name  string
	start int
	value span
	// codes are the expressions in braces, which Vue doesn't have.
	codes [][]Part
}

func (t *tag) find(name string) (attribute, bool) {
	at := slices.IndexFunc(t.attributes, func(a attribute) bool { return a.name == name })
	if at < 0 {
		return attribute{}, false
	}
	return t.attributes[at], true
}

func (t *tag) has(name string) bool {
	_, ok := t.find(name)
	return ok
}

func (t *tag) value(name string) string {
	a, _ := t.find(name)
	return a.value.text
}

// name reads the name of a tag or an attribute.
func (r *reader) name() string {
	start := r.at
	for ; r.at < len(r.text); r.at++ {
		if b := r.text[r.at]; isSpace(b) || b == '>' || b == '<' || b == '=' || strings.HasPrefix(r.rest(), "/>") {
			break
		}
	}
	return r.text[start:r.at]
}

func (r *reader) startTag() *tag {
	t := &tag{start: r.at}
	r.at++
	t.name = r.name()
	t.isEmpty = isAmong(voidElements, t.name)
	hasCode := r.framework == Astro || r.framework == Svelte && (t.name != "script" || len(r.frames) > 0)
	for r.skipSpace(); r.hasMore(); r.skipSpace() {
		switch rest := r.rest(); {
		case rest[0] == '>':
			r.at++
			return t
		case strings.HasPrefix(rest, "/>"):
			r.at += len("/>")
			t.isEmpty = true
			return t
		case rest[0] == '<':
			r.fail(t.start)
			t.isEmpty = true
			return t
		case r.framework == Svelte && commentLength(rest) > 0:
			r.at += commentLength(rest)
		case rest[0] == '{' && hasCode:
			t.attributes = append(t.attributes, attribute{start: r.at, codes: [][]Part{r.braces()}})
		default:
			t.attributes = append(t.attributes, r.attribute(hasCode))
		}
	}
	r.fail(t.start)
	return t
}

func (r *reader) attribute(hasCode bool) attribute {
	a := attribute{start: r.at}
	a.name = r.name()
	r.skipSpace()
	if !strings.HasPrefix(r.rest(), "=") {
		return a
	}
	r.at++
	r.skipSpace()
	switch rest := r.rest(); {
	case rest == "" || rest[0] == '<':
	case rest[0] == '"' || rest[0] == '\'':
		r.quotedValue(&a, hasCode && r.framework == Svelte)
	case rest[0] == '`' && r.framework == Astro:
		r.astroTemplate(&a)
	default:
		start := r.at
		for r.hasMore() && !isSpace(r.text[r.at]) && r.text[r.at] != '>' && !strings.HasPrefix(r.rest(), "/>") {
			r.valueByte(&a, hasCode)
		}
		a.value = r.span(start, r.at)
	}
	return a
}

// valueByte reads one byte of a value, or the expression that starts with it.
func (r *reader) valueByte(a *attribute, hasCode bool) {
	if hasCode && r.text[r.at] == '{' {
		a.codes = append(a.codes, r.braces())
	} else {
		r.at++
	}
}

func (r *reader) quotedValue(a *attribute, hasCode bool) {
	quote := r.text[r.at]
	r.at++
	start := r.at
	for r.hasMore() && r.text[r.at] != quote {
		r.valueByte(a, hasCode)
	}
	a.value = r.span(start, r.at)
	if r.hasMore() {
		r.at++
		// A value that runs over several lines and into a word has met the opening quote of another.
		if rest := r.rest(); rest == "" || isSpace(rest[0]) || rest[0] == '>' || rest[0] == '/' || !strings.Contains(a.value.text, "\n") {
			return
		}
	}
	a.value, a.codes = span{start: start}, nil
	r.retreat(start, r.lineEnd(start))
}
