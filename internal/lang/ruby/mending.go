package ruby

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.HashComment, mend.Regex,
		{Open: "=begin", Close: "\n=end", Is: mend.Comment | mend.Multiline},
		{Open: `"`, Close: `"`, Code: "#{", Is: mend.Escaped | mend.Multiline},
		{Open: "'", Close: "'", Is: mend.Escaped | mend.Multiline},
		{Open: "`", Close: "`", Is: mend.Escaped},
		{Open: "%", Is: mend.Escaped | mend.Multiline | mend.Nested, Closer: percentLiteral},
		{Open: "$", Closer: quoteVariable},
	},
	Heredoc: "<<", Indented: true, Continuers: "end when in rescue ensure",
	Rewrites: []mend.Rewrite{
		// The body of "def f = puts a" gets parentheses.
		{Pattern: `def [\w.?!]+(?:\([^()\n]*\) *| +)= *([\w.:@]+[?!]? +[\w"@:])`, Edit: commandBody},
		{Pattern: `\n\s*(?:&&|\|\||and\b|or\b)`, Edit: leadingOperator},
		{Pattern: `:\$(['"])`, InStrings: true, Edit: func(e *mend.Editor, match []int) {
			if e.Code[match[0]] == ':' {
				mend.AsName(e, match)
			}
		}},
		{Pattern: `->\s*\([^();]+(;)`, With: ","},
	},
}

// percentLiteral reads %w[a b] and its kin.
func percentLiteral(_, rest string) (int, string) {
	length := 2
	if len(rest) > 1 && strings.IndexByte("qQwWiIrsx", rest[1]) >= 0 {
		length++
	}
	if len(rest) >= length {
		if at := strings.IndexByte("([{<|!/", rest[length-1]); at >= 0 {
			return length, ")]}>|!/"[at : at+1]
		}
	}
	return 0, ""
}

// quoteVariable hides the quote in $' and its kin.
func quoteVariable(_, rest string) (int, string) {
	if len(rest) > 1 && strings.IndexByte("'\"`", rest[1]) >= 0 {
		return 1, rest[1:2]
	}
	return 0, ""
}

func commandBody(e *mend.Editor, match []int) {
	for at := range e.Outside(match[2], len(e.Code)) {
		if e.Code[at] != '\n' && e.Code[at] != ';' {
			continue
		}
		body := e.Before(at)
		if strings.HasSuffix(body, " do") || strings.HasSuffix(body, "|") {
			return
		}
		if !strings.HasSuffix(body, ",") {
			e.Replace(match[2], match[2], "(")
			e.Replace(len(body), len(body), ")")
			return
		}
	}
}

// leadingOperator joins a line that starts with && or its kin to the one above.
func leadingOperator(e *mend.Editor, match []int) {
	from := len(e.Before(match[0]))
	for line := range strings.Lines(e.Source[from:match[1]]) {
		if strings.HasSuffix(line, "\n") {
			e.Replace(from, from+len(line)-1, "")
			e.Replace(from+len(line)-1, from+len(line)-1, `\`)
		}
		from += len(line)
	}
}
