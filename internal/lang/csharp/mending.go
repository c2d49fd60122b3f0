package csharp

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment, mend.HashComment, mend.Character,
		{Open: `"""`, Is: mend.Multiline, Closer: rawString},
		{Open: `@"`, Close: `"`, Is: mend.Multiline | mend.Doubled},
		{Open: `@$"`, Close: `"`, Is: mend.Multiline | mend.Doubled},
		{Open: `$"`, Close: `"`, Code: "{", Is: mend.Escaped | mend.Doubled, Closer: interpolatedString},
		mend.String,
	},
	Decorator: "[",
}

// rawString closes with as many quotes as it opens with.
func rawString(_, rest string) (int, string) {
	length := len(rest) - len(strings.TrimLeft(rest, `"`))
	return length, rest[:length]
}

func interpolatedString(_, rest string) (int, string) {
	if strings.HasPrefix(rest, `$"""`) {
		return 0, ""
	}
	return len(`$"`), `"`
}
