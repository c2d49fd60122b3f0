package kotlin

// This file rewrites, before any parse, the valid Kotlin that the grammar misreads or most often
// rejects. Every line keeps its number. Rarer syntax waits for a parse to fail: see mending.go.

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// brokenHeader matches a primary constructor on a line of its own, as ktfmt puts it.
// The line is made to break after the parenthesis.
var brokenHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(class \w+(?:<[^\n{}]*>)?)(\n)([ \t]*(?:@?\w+ )*constructor\()`)
})

func repaired(text []byte) []byte {
	if !bytes.HasSuffix(text, []byte("\n")) { // the scanner never returns from an annotation that ends the text
		text = append(slices.Clip(text), '\n')
	}
	if bytes.Contains(text, []byte("constructor(")) {
		text = brokenHeader().ReplaceAll(text, []byte("$1 $3$2"))
	}
	return disambiguated(bytes.ReplaceAll(text, []byte("; private set"), []byte("  private set")))
}

// A region is a string, or the code between two braces.
type region struct {
	quote string // empty for code
	// template is what starts one in the string: "${", or more dollars if so many stand before it.
	template string
	// declares says that the code holds a declaration, and isTemplate that it stands in a string.
	declares, isTemplate bool
}

// disambiguated puts a semicolon after a declaration that a closing brace follows on its
// line, as in "interface A { fun f() }", and quotes a soft keyword that starts a statement.
func disambiguated(text []byte) []byte {
	var out []byte
	copied, open := 0, []region{{}}
	for i := 0; i < len(text); i++ {
		inner, rest := &open[len(open)-1], text[i:]
		switch c := text[i]; {
		case inner.quote != "":
			switch {
			case c == '\n' && len(inner.quote) == 1: // never closed
				open = open[:len(open)-1]
			case c == '\\' && len(inner.quote) == 1:
				i++
			case startsWith(rest, inner.quote) && (len(inner.quote) == 1 || !startsWith(rest[1:], inner.quote)):
				i, open = i+len(inner.quote)-1, open[:len(open)-1]
			case startsWith(rest, inner.template):
				i, open = i+len(inner.template)-1, append(open, region{isTemplate: true})
			}
		case c == '"' && startsWith(rest, `"""`):
			i, open = i+2, append(open, region{quote: `"""`, template: templateAfter(text[:i])})
		case c == '"':
			open = append(open, region{quote: `"`, template: templateAfter(text[:i])})
		case c == '{':
			open = append(open, region{})
		case c == '}' && len(open) > 1:
			if before := bytes.TrimRight(text[:i], " \t"); inner.declares && !inner.isTemplate && !endsStatement(before[len(before)-1]) {
				out, copied = append(append(out, text[copied:i]...), ';'), i
			}
			open = open[:len(open)-1]
		case c > ' ':
			token := rest[:tokenLength(rest)]
			if isUsedAsName(string(token), rest[len(token):]) && startsLine(text[:i]) {
				out, copied = append(append(append(append(out, text[copied:i]...), '`'), token...), '`'), i+len(token)
			}
			switch i += len(token) - 1; string(token) {
			case "fun", "val", "var", "class", "object", "interface", "init", "constructor", "typealias":
				inner.declares = inner.declares || !bytes.HasSuffix(text[:i+1-len(token)], []byte("::"))
			}
		}
	}
	if out == nil {
		return text
	}
	return append(out, text[copied:]...)
}

func templateAfter(before []byte) string {
	const maxDollars = 16
	before = before[max(len(before)-maxDollars, 0):]
	return strings.Repeat("$", max(len(before)-len(bytes.TrimRight(before, "$")), 1)) + "{"
}

// isUsedAsName reports whether a word is a soft keyword, which what follows shows to be a name.
func isUsedAsName(word string, after []byte) bool {
	isCall := startsWith(after, "(")
	switch word {
	case "get":
		isCall = isCall && !startsWith(after, "()") && !startsWith(after, "( ")
	case "set", "by", "suspend":
		isCall = false
	case "abstract", "dynamic", "external", "final", "infix", "inline", "internal", "lateinit", "open", "override",
		"private", "protected", "public", "sealed", "vararg", "where":
	default:
		return false
	}
	return isCall || startsWith(after, ".") || startsWith(after, "?.") || startsWith(after, " = ")
}

func startsLine(before []byte) bool {
	before = bytes.TrimRight(before, " \t")
	return len(before) == 0 || endsStatement(before[len(before)-1])
}

func endsStatement(c byte) bool { return c == '\n' || c == ';' }

func startsWith(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
}

// tokenLength measures the word, comment or quoted name that text starts with, or else is 1.
func tokenLength(text []byte) (length int) {
	through := func(start int, ends string) int {
		start = min(start, len(text))
		if at := bytes.IndexAny(text[start:], ends); at >= 0 {
			return start + at + 1
		}
		return len(text)
	}
	switch c := text[0]; {
	case c == '`':
		return through(1, "`\n")
	case c == '\'' && startsWith(text, `'\`):
		return through(3, "'\n")
	case c == '\'':
		return through(1, "'\n")
	case c == '/' && startsWith(text, "//"):
		return through(2, "\n")
	case c == '/' && startsWith(text, "/*"):
		return commentLength(text)
	}
	for length < len(text) && (text[length] >= 'a' && text[length] <= 'z' || text[length] >= 'A' && text[length] <= 'Z' || text[length] == '_') {
		length++
	}
	return max(length, 1)
}

// commentLength allows for comments inside the comment.
func commentLength(text []byte) int {
	for i, depth := 0, 0; i+1 < len(text); i++ {
		if text[i] == '/' && text[i+1] == '*' {
			i, depth = i+1, depth+1
		} else if text[i] == '*' && text[i+1] == '/' {
			if i, depth = i+1, depth-1; depth == 0 {
				return i + 1
			}
		}
	}
	return len(text)
}
