package python

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
)

// documentedParameter returns the type in ":type name: T" or ":param T name:", or None.
func (e *extractor) documentedParameter(doc, name string) expr {
	for field, text := range docFields(doc) {
		kind, rest, _ := strings.Cut(field, " ")
		if kind == "type" && rest == name {
			return e.documentedType(text)
		}
		if typ, ok := strings.CutSuffix(rest, " "+name); ok && kind == "param" {
			return e.documentedType(typ)
		}
	}
	return facts.None
}

// documentedResult returns the type in ":rtype: T", or None.
func (e *extractor) documentedResult(doc string) expr {
	for field, text := range docFields(doc) {
		if field == "rtype" {
			return e.documentedType(text)
		}
	}
	return facts.None
}

// docFields yields the name and text of each line ":name: text".
func docFields(doc string) func(func(string, string) bool) {
	return func(yield func(string, string) bool) {
		for line := range strings.Lines(doc) {
			if line, ok := strings.CutPrefix(strings.TrimSpace(line), ":"); ok {
				if field, text, ok := strings.Cut(line, ":"); ok && !yield(field, text) {
					return
				}
			}
		}
	}
}

// documentedType reads a class's name, perhaps with its module or as :class:`~Name`.
// Nothing checks a docstring, so the type is never certain.
func (e *extractor) documentedType(text string) expr {
	text = strings.Trim(strings.TrimPrefix(strings.TrimSpace(text), ":class:"), "`~.")
	if !isModuleName(text) {
		return facts.None
	}
	first, rest, dotted := strings.Cut(text, ".")
	class := e.typeName(first)
	if dot := strings.LastIndexByte(text, '.'); dotted && e.find(first) == nil {
		class = e.Member(e.Module(text[:dot], 0), text[dot+1:], 0)
	} else if dotted {
		for name := range strings.SplitSeq(rest, ".") {
			class = e.Member(class, name, 0)
		}
	}
	return e.Union(e.Instance(class), facts.Unknown)
}
