package facts

// This file keeps the values of strings out of signatures.
//
// A signature is published, and a string in it may be a password: a parameter's default,
// an annotation's argument, the second argument of PHP's define. Neither its name nor its
// form can tell, so every string is hidden unless it is known to be no value.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/base/secret"
)

// Quoting says how to find the strings in a piece of one language's code.
type Quoting struct {
	// Mask returns the text with a double quote for each byte of a string, and a space for
	// each byte of a comment. Where it is nil, all that follows the first quote is hidden.
	Mask func(text string) string
	// InTypes says what a string means in a type. Such a string is shown.
	InTypes TypeStrings
}

// TypeStrings is what a language uses strings for in its types.
type TypeStrings uint8

// The uses.
const (
	NoTypeStrings TypeStrings = iota
	QuotedTypes               // def f(a: "Later")
	LiteralTypes              // function f(mode: "read" | "write")
)

const (
	quotes = "\"'`"
	// maxHarmless is the length, with its quotes, of a string that is too short to be a secret.
	maxHarmless = len(`"rb"`)
)

// Hide returns the text of a declaration with "…" in the place of each string's value.
func (q Quoting) Hide(text string, d *Decl) string {
	if !strings.ContainsAny(text, quotes+"%/") && !strings.Contains(text, "<<") {
		return text
	}
	if q.Mask == nil {
		return text[:strings.IndexAny(text+`"`, quotes)]
	}
	code := q.Mask(text)
	var shown strings.Builder
	place := position{kind: d.Kind, levels: make([]level, 1, 8)}
	for start, end := 0, 0; start < len(code); start = end {
		if end = start + 1; code[start] == '"' || code[start] == ' ' { // the whole string or comment
			end = len(code) - len(strings.TrimLeft(code[start:], code[start:end]))
		}
		piece, before, after := text[start:end], strings.TrimRight(code[:start], " \t\n"), strings.TrimLeft(code[end:], " \t\n")
		switch {
		case code[start] == ' ' && (strings.Contains(piece, `"`) || strings.Count(piece, "'") > 1):
			piece = " " // a comment that may hold a string
		case code[start] != '"':
			place.pass(code[start], before, after)
		case len(piece) <= maxHarmless || isName(piece, d, before, after):
		case q.isType(place, before, after):
			piece = secret.Hide(piece)
		case strings.Count(piece, "{") > strings.Count(piece, "}") && strings.Contains(text[end:], "}"):
			return shown.String() + hidden(piece) + "…" // it may have ended at a quote inside an interpolation
		default:
			piece = hidden(piece)
		}
		shown.WriteString(piece)
	}
	return shown.String()
}

var (
	// codeLine matches a line that assigns a string or passes one, and that ends as code does.
	codeLine = lazy.Regexp(`(?:=>?\s*[\w.@]*|\w\([^"']*|\bdefine\s+\w+\s+)["'].*["'][\s;,)\]}]*(?:(?://|#|/\*).*)?\s*$`)
	quoted   = lazy.Regexp(`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)
)

// hideInDoc hides the strings of code that is commented out, since an old password often
// stands just above the new one. In prose it hides what seems to be a secret.
func hideInDoc(doc string) string {
	if !strings.ContainsAny(doc, `"'`) || !strings.ContainsAny(doc, "=(") && !strings.Contains(doc, "define") {
		return secret.Hide(doc)
	}
	var shown strings.Builder
	for line := range strings.Lines(doc) {
		if strings.ContainsAny(line, `"'`) && codeLine().MatchString(line) {
			line = quoted().ReplaceAllStringFunc(line, func(literal string) string {
				if len(literal) <= maxHarmless {
					return literal
				}
				return hidden(literal)
			})
		}
		shown.WriteString(line)
	}
	return secret.Hide(shown.String())
}

func hidden(literal string) string {
	if literal[0] == '\'' {
		return "'…'"
	}
	return `"…"`
}

// isName reports whether a string is the declaration's own name, a name in backticks, or the "C" after extern.
func isName(literal string, d *Decl, before, after string) bool {
	if endsIn(before, "=:?") { // as in admin(password = "admin")
		return false
	}
	content := strings.Trim(literal, quotes)
	return content[strings.LastIndexByte(content, '\\')+1:] == d.Name && d.Name != "" ||
		literal[0] == '`' && strings.HasPrefix(after, ":") || strings.HasSuffix(before, "extern")
}

func (q Quoting) isType(place position, before, after string) bool {
	if q.InTypes == NoTypeStrings || place.top().inValue {
		return false
	}
	// In "declare const key: 'abc'" the type is the value, so a variable shows only a choice of strings.
	isChoice := endsIn(before, "|") && !strings.HasSuffix(before, "||") || strings.HasPrefix(after, "|") && !strings.HasPrefix(after, "||")
	isOnlyLiteral := strings.HasSuffix(before, "Literal[") && strings.HasPrefix(after, "]")
	return q.InTypes == QuotedTypes && !isOnlyLiteral || place.kind < Variable || isChoice
}

func endsIn(code, anyOf string) bool {
	return code != "" && strings.IndexByte(anyOf, code[len(code)-1]) >= 0
}

// A position follows a declaration's code, to tell its values from its types. A value
// is what follows "=", up to a comma, or the argument of a call.
type position struct {
	kind      Kind
	levels    []level // the outermost, and one for each open bracket
	hasParams bool
}

type level struct {
	inValue bool
	// allValues says that a comma doesn't end the value.
	allValues bool
}

func (p *position) top() *level { return &p.levels[len(p.levels)-1] }

// pass takes in one byte of code, with the code on each side of it.
func (p *position) pass(c byte, before, after string) {
	top, isOutermost := p.top(), len(p.levels) == 1
	switch c {
	case '(', '[', '{':
		inValue := top.inValue
		followsName := before != "" && !endsIn(before, ":|&,([{<=?") && !strings.HasSuffix(before, "=>")
		if c == '(' && isOutermost && p.kind.IsCallable() && !p.hasParams && !endsInDecorator(before) {
			p.hasParams, inValue = true, inValue && followsName && !strings.HasSuffix(before, "async")
		} else if c == '(' && followsName {
			inValue = true
		}
		p.levels = append(p.levels, level{inValue, inValue})
	case ')', ']', '}':
		p.levels = p.levels[:max(len(p.levels)-1, 1)]
	case '=':
		if !strings.HasPrefix(after, ">") && (p.kind != Type || !isOutermost) {
			top.inValue = true
			top.allValues = top.allValues || strings.HasPrefix(after, "lambda")
		}
	case ',':
		top.inValue = top.allValues
	}
}

func endsInDecorator(code string) bool {
	return strings.HasPrefix(code[strings.LastIndexAny(code, " \t\n)")+1:], "@")
}
