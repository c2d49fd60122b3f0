package python

import (
	"bytes"
	"strings"
)

// trim returns source without the text that yields no fact: comments other than
// type comments, and the later paragraphs of docstrings. Every line keeps its number.
//
// The lexer pays for each byte, and the grammar's scanner looks past all following
// comments at each one, which is quadratic in a block of commented-out code.
func trim(source []byte) string {
	var out strings.Builder
	out.Grow(len(source))
	copied, lineStart, brackets := 0, 0, 0
	for i := 0; i < len(source); {
		switch source[i] {
		case '\n':
			i++
			if i < 2 || source[i-2] != '\\' {
				lineStart = i
			}
		case '(', '[', '{':
			i, brackets = i+1, brackets+1
		case ')', ']', '}':
			i, brackets = i+1, brackets-1
		case '#':
			end := lineEnd(source, i)
			if !bytes.HasPrefix(source[i:], []byte("# type:")) || isBlank(source[lineStart:i]) {
				out.Write(bytes.TrimRight(source[copied:i], " \t"))
				copied = end
			}
			i = end
		case '"', '\'':
			end, closed := stringEnd(source, i, 0)
			if closed && brackets == 0 && end-i > 80 && source[i] == source[i+1] && isBlank(bytes.TrimRight(source[lineStart:i], "rRuU")) {
				out.Write(source[copied : i+3])
				trimDocstring(&out, source[i+3:end-3])
				copied = end - 3
			}
			i = end
		default:
			i++
		}
	}
	out.Write(source[copied:])
	return out.String()
}

func lineEnd(source []byte, from int) int {
	if length := bytes.IndexByte(source[from:], '\n'); length >= 0 {
		return from + length
	}
	return len(source)
}

func isBlank(text []byte) bool { return len(bytes.TrimRight(text, " \t\n")) == 0 }

// trimDocstring keeps the first paragraph and the fields that state types.
func trimDocstring(out *strings.Builder, doc []byte) {
	begun, ended := false, false
	for line := range bytes.Lines(doc) {
		text := bytes.TrimLeft(line, " \t")
		blank := isBlank(text)
		begun, ended = begun || !blank, ended || begun && blank
		if !ended || !blank && text[0] == ':' {
			out.Write(text)
		} else if line[len(line)-1] == '\n' {
			out.WriteByte('\n')
		}
	}
}

// maxStringNesting bounds the strings inside the fields of f-strings.
const maxStringNesting = 16

// stringEnd returns the end of the literal whose opening quote is at start.
func stringEnd(source []byte, start, nesting int) (end int, closed bool) {
	quote := source[start : start+1]
	if start+2 < len(source) && source[start+1] == quote[0] && source[start+2] == quote[0] {
		quote = source[start : start+3]
	}
	formatted := nesting < maxStringNesting && hasFormatPrefix(source[:start])
	for i := start + len(quote); i < len(source); i++ {
		switch c := source[i]; {
		case c == '\\' && (!formatted || !bytes.HasPrefix(source[i+1:], []byte("{"))):
			i++
		case c == '\n' && len(quote) == 1:
			return i, false
		case c == quote[0] && bytes.HasPrefix(source[i:], quote):
			return i + len(quote), true
		case c == '{' && formatted:
			if i++; i < len(source) && source[i] != '{' {
				i = fieldEnd(source, i, nesting) - 1
			}
		}
	}
	return len(source), false
}

func hasFormatPrefix(before []byte) bool {
	start := len(before)
	for start > 0 && len(before)-start < 3 && isNameByte(before[start-1]) {
		start--
	}
	switch strings.ToLower(string(before[start:])) {
	case "f", "rf", "fr", "t", "rt", "tr":
		return true
	}
	return false
}

// fieldEnd returns where the expression in a field of an f-string ends.
func fieldEnd(source []byte, i, nesting int) int {
	for brackets := 0; i < len(source); i++ {
		switch c := source[i]; {
		case c == '"' || c == '\'':
			end, _ := stringEnd(source, i, nesting+1)
			i = end - 1
		case brackets == 0 && (c == '}' || c == ':'):
			return i
		case c == '(' || c == '[' || c == '{':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		}
	}
	return i
}
