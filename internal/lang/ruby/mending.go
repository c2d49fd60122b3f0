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
