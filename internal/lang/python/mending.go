package python

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.HashComment,
		{Open: `"""`, Close: `"""`, Is: mend.Escaped | mend.Multiline},
		{Open: "'''", Close: "'''", Is: mend.Escaped | mend.Multiline},
		{Open: `"`, Code: "{", Is: mend.Escaped, Closer: formatted},
		{Open: "'", Code: "{", Is: mend.Escaped, Closer: formatted},
		mend.String,
		{Open: "'", Close: "'", Is: mend.Escaped},
		{Open: "\\", Close: "\n"},
	},
	Indented: true, Fillers: []string{"0", "case _: 0"}, Decorator: "@",
	Rewrites: []mend.Rewrite{
		{Pattern: `(?:def|class|type)[ \t]+[^\s(\[]+[ \t]*\[`, Edit: typeDefaults},
		{Pattern: `(lazy[ \t]+import)\b`, With: "import"},
		{Pattern: `(lazy[ \t]+from)\b`, With: "from"},
		{Pattern: `\{\s*(\*)\*[^\n,]* for `},                                                  // {**a for a in b}
		{Pattern: `(?:[=,]|return|yield|\bin)[ \t]*(\*)(?:[(\[{"]|not\b)`, Edit: starredItem}, // x = *(a), b
		{Pattern: `\A`, Edit: indentContinuations},
		{Pattern: `"+`, Edit: indentFields},
	},
}

// formatted reads an f-string in single quotes, whose fields may hold quotes and line breaks.
func formatted(before, rest string) (int, string) {
	if !hasFormatPrefix([]byte(before[max(len(before)-len(" rf"), 0):])) {
		return 0, ""
	}
	return 1, rest[:1]
}

// typeDefaults makes the default in [T = int] one more bound, which typeParameters tells apart.
func typeDefaults(e *mend.Editor, match []int) {
	for at := range e.Outside(match[1], len(e.Code)) {
		if e.Code[at] == '=' {
			e.Replace(at, at+1, ":")
		}
	}
}

// starredItem drops the star from an item of a tuple that has no brackets, where only a name may have one.
func starredItem(e *mend.Editor, match []int) {
	line := e.Code[max(match[0]-maxLine, 0):match[0]]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	if strings.Count(line, "(")+strings.Count(line, "[") == strings.Count(line, ")")+strings.Count(line, "]") {
		e.Replace(match[2], match[3], "")
	}
}

// maxLine bounds how far back a line is read.
const maxLine = 200

// indentContinuations indents each line inside brackets at least as far as its statement. The
// grammar's scanner takes a line that is indented less for the end of the block.
func indentContinuations(e *mend.Editor, _ []int) {
	at, reach, least := 0, -1, 0
	for line := range strings.Lines(e.Code) {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if at > reach {
			least = min(indent, maxLine)
		} else if indent < least && strings.TrimSpace(line) != "" {
			e.Replace(at, at, strings.Repeat("\t", least))
		}
		for i := range len(line) {
			if c := line[i]; c == '(' || c == '[' || c == '{' {
				reach = max(reach, e.Partner(at+i))
			}
		}
		at += len(line)
	}
}

// indentFields is indentContinuations for the lines of an f-string's field.
func indentFields(e *mend.Editor, match []int) {
	const deepEnough = "\t\t\t\t\t\t\t\t"
	literal := e.Source[match[0]:match[1]]
	if length, _ := formatted(e.Source[:match[0]], literal); length == 0 || strings.HasPrefix(literal, strings.Repeat(literal[:1], 3)) {
		return
	}
	for at := match[0]; at < match[1]; at++ {
		if e.Source[at] == '\n' {
			e.Replace(at+1, at+1, deepEnough)
		}
	}
}

var quoting = facts.Quoting{Mask: mending.Mask, InTypes: facts.QuotedTypes}
