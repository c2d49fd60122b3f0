package lower

import (
	"strconv"
	"strings"

	js "github.com/compass-graph/compass/internal/lang/ecmascript/parse"
)

// A tag is one `@name {typ} subject` of a doc comment.
type tag struct {
	name, typ, subject string
	line               int
}

type tags []tag

func (all tags) find(name string) *tag {
	for i := range all {
		if all[i].name == name {
			return &all[i]
		}
	}
	return nil
}

// canonicalTag returns the usual name of a tag that bears on types, or "".
func canonicalTag(name string) string {
	switch name {
	case "param", "returns", "type", "typedef", "callback", "property", "template", "this", "extends", "implements", "import":
		return name
	case "arg", "argument":
		return "param"
	case "return":
		return "returns"
	case "prop":
		return "property"
	case "augments":
		return "extends"
	}
	return ""
}

func parseTags(doc *js.Doc) (all tags) {
	line := doc.Line
	for rest := doc.Text; ; {
		before, after, found := strings.Cut(rest, "@")
		if !found {
			return all
		}
		line += strings.Count(before, "\n")
		name := after[:wordSize(after, "")]
		rest = after[len(name):]
		t := tag{name: canonicalTag(name), line: line}
		if t.name == "" || before != "" && !strings.ContainsRune(" \t\n*", rune(before[len(before)-1])) {
			continue
		}
		body := strings.TrimLeft(rest, " \t")
		if t.name == "import" {
			statement, _, _ := strings.Cut(body, " @")
			t.subject = joinLines(statement)
			all = append(all, t)
			continue
		}
		if strings.HasPrefix(body, "{") {
			size := bracketed(body)
			if size == 0 {
				return all
			}
			t.typ = joinLines(body[1 : size-1])
			line += strings.Count(body[:size], "\n")
			body, rest = body[size:], body[size:]
		}
		body = strings.TrimLeft(body, " \t\n*[")
		size := wordSize(body, ".")
		for t.name == "template" && strings.HasPrefix(body[size:], ",") {
			next := strings.TrimLeft(body[size+1:], " ")
			size = len(body) - len(next) + wordSize(next, "")
		}
		t.subject = body[:size]
		all = append(all, t)
	}
}

func joinLines(text string) string {
	if !strings.Contains(text, "\n") {
		return strings.TrimSpace(text)
	}
	var joined strings.Builder
	for line := range strings.Lines(text) {
		joined.WriteString(withoutMargin(line))
		joined.WriteByte('\n')
	}
	return strings.TrimSpace(joined.String())
}

// wordSize returns the size of the name that text starts with, which may also hold the extra bytes.
func wordSize(text, extra string) int {
	for i := range len(text) {
		if !js.IsWordByte(text[i]) && strings.IndexByte(extra, text[i]) < 0 {
			return i
		}
	}
	return len(text)
}

func isIdentifier(text string) bool { return wordSize(text, "") == len(text) && text[0] > '9' }

// bracketed returns the size of the bracketed part that text starts with, or 0 if it is never closed.
func bracketed(text string) int {
	depth := 0
	for i := range len(text) {
		switch text[i] {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// typeScriptOf rewrites the Closure Compiler's forms in a type: `*`, `?T`, `!T`,
// `T=`, `Array.<T>` and `function(A): R`.
func typeScriptOf(typ string) string {
	var out strings.Builder
	// positions holds, for each open bracket, the count of a function's parameters so far, or -1.
	var positions []int
	last := byte('(')
	for i := 0; i < len(typ); i++ {
		b, rest := typ[i], strings.TrimLeft(typ[i+1:], " ")
		startsType := strings.IndexByte("(<,|:[", last) >= 0
		endsType := rest == "" || strings.IndexByte(",)>]|}=", rest[0]) >= 0
		top := len(positions) - 1
		switch {
		case startsType && strings.HasPrefix(typ[i:], "function("):
			i, b = i+len("function"), '('
			positions = append(positions, 0)
			if out.WriteString("("); !strings.HasPrefix(typ[i:], "()") {
				out.WriteString("p0:")
			}
		case b == '(' || b == '<' || b == '{' || b == '[':
			positions = append(positions, -1)
			out.WriteByte(b)
		case top >= 0 && (b == ')' || b == '}' || b == ']' || b == '>' && last != '='):
			out.WriteByte(b)
			if positions[top] >= 0 && strings.HasPrefix(rest, ":") {
				i, b = len(typ)-len(rest), ':'
				out.WriteString("=>")
			} else if positions[top] >= 0 {
				out.WriteString("=>void")
			}
			positions = positions[:top]
		case b == ',' && top >= 0 && positions[top] >= 0:
			positions[top]++
			out.WriteString(",p" + strconv.Itoa(positions[top]) + ":")
		case b == '*' || b == '?' && startsType && endsType:
			out.WriteString("any")
		case (b == '?' || b == '!') && (startsType || endsType), b == '=' && endsType && !strings.HasPrefix(rest, ">"), b == '.' && strings.HasPrefix(rest, "<"):
			continue
		default:
			out.WriteByte(b)
		}
		if b != ' ' {
			last = b
		}
	}
	return out.String()
}
