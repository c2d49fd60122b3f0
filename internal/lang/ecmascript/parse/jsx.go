package parse

// This file finds the ampersands in JSX text and attributes. The grammars allow one there only as
// the start of a character reference, such as &amp;.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

// maxJSXDepth bounds the elements and braces inside one another.
const maxJSXDepth = 500

// A jsxScanner follows the changes between code and markup. Each method takes an offset and
// returns the one after what it read.
type jsxScanner struct {
	*mend.Editor
	depth int
}

func jsxText(e *mend.Editor, _ []int) {
	s := jsxScanner{Editor: e}
	for at := 0; at < len(s.Source); {
		at = s.code(at)
	}
}

// code reads through the brace that closes it. It finds strings for itself, since the Editor takes
// markup for code.
func (s *jsxScanner) code(at int) int {
	c := condenser{source: s.Source, dialect: JavaScript, last: at}
	for braces := 0; at < len(s.Source); {
		switch b := s.Source[at]; {
		case b == ' ' || b == '\t' || b == '\n':
			at++
			continue
		case commentEnd(s.Source, at) > at:
			at = commentEnd(s.Source, at)
			continue
		case b == '/':
			at = c.slash(at)
		case b == '"' || b == '\'':
			at, _ = stringEnd(s.Source, at)
		case b == '`':
			at = s.template(at + 1)
		case b == '<' && !c.followsOperand() && !c.follows("<") && s.startsElement(at):
			at = s.nested(s.element, at)
		case b == '}' && braces == 0:
			return at + 1
		case b == '{':
			at, braces = at+1, braces+1
		case b == '}':
			at, braces = at+1, braces-1
		default:
			at++
		}
		c.last = at
	}
	return at
}

// nested calls read, or gives up on the rest of the text if that is too deep.
func (s *jsxScanner) nested(read func(at int) int, at int) int {
	if s.depth == maxJSXDepth {
		return len(s.Source)
	}
	s.depth++
	defer func() { s.depth-- }()
	return read(at)
}

func (s *jsxScanner) template(at int) int {
	for at < len(s.Source) {
		switch rest := s.Source[at:]; {
		case rest[0] == '`':
			return at + 1
		case rest[0] == '\\':
			at += 2
		case strings.HasPrefix(rest, "${"):
			at = s.nested(s.code, at+len("${"))
		default:
			at++
		}
	}
	return len(s.Source)
}

// startsElement tells a tag from the type parameters of an arrow function or a function type.
func (s *jsxScanner) startsElement(at int) bool {
	rest := s.Source[at+1 : min(at+longString, len(s.Source))]
	after := strings.TrimLeftFunc(rest, func(r rune) bool { return r > 0x7f || IsWordByte(byte(r)) })
	name := rest[:len(rest)-len(after)]
	if name == "" {
		return strings.HasPrefix(rest, ">")
	}
	if strings.HasPrefix(after, ">(") {
		return strings.Contains(rest, "</"+name+">")
	}
	return name != "const" && !strings.HasPrefix(after, ",") && !strings.HasPrefix(after, " extends ") && !strings.HasPrefix(after, " = ")
}

// element reads a tag, and then its children and its closing tag.
func (s *jsxScanner) element(at int) int {
	at, hasChildren := s.tag(at + 1)
	for hasChildren && at < len(s.Source) {
		switch rest := s.Source[at:]; {
		case strings.HasPrefix(rest, "</"):
			return at + max(strings.IndexByte(rest[:min(len(rest), longString)], '>'), 0) + 1
		case rest[0] == '<':
			at = s.nested(s.element, at)
		case rest[0] == '{':
			at = s.nested(s.code, at+1)
		case rest[0] == '}' || rest[0] == '>': // text can't hold these, so this was no element
			return at
		default:
			s.hide(at, at+1)
			at++
		}
	}
	return at
}

func (s *jsxScanner) tag(at int) (end int, hasChildren bool) {
	for angles := 0; at < len(s.Source); {
		switch rest := s.Source[at:]; {
		case strings.HasPrefix(rest, "/>"):
			return at + len("/>"), false
		case rest[0] == '>' && angles == 0:
			return at + 1, true
		case rest[0] == ';' && angles == 0:
			return at, false
		case commentEnd(s.Source, at) > at:
			at = commentEnd(s.Source, at)
		case rest[0] == '"' || rest[0] == '\'':
			end := at + strings.IndexByte(rest[1:], rest[0]) + 2
			s.hide(at, end)
			at = end
		case rest[0] == '{':
			at = s.nested(s.code, at+1)
		case rest[0] == '<' && s.Source[at-1] == '=':
			at = s.nested(s.element, at)
		case rest[0] == '<': // type arguments
			at, angles = at+1, angles+1
		case rest[0] == '>' && s.Source[at-1] != '=':
			at, angles = at+1, angles-1
		default:
			at++
		}
	}
	return at, false
}

func (s *jsxScanner) hide(start, end int) {
	for at := start; at < end; at++ {
		if s.Source[at] == '&' {
			s.Replace(at, at+1, "_")
		}
	}
}
