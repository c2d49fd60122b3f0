package rust

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.NestedComment, mend.Character,
		{Open: `r"`, Is: mend.Multiline, Closer: rawString},
		{Open: `r#`, Is: mend.Multiline, Closer: rawString},
		{Open: `"`, Close: `"`, Is: mend.Escaped | mend.Multiline},
	},
	Decorator: "#[",
	Rewrites: []mend.Rewrite{
		{Pattern: `(str)!`, With: "st_"}, // the grammar takes str for the type alone
		{Pattern: `(safe) (?:fn|static) `},
	},
}

// rawString closes with as many hashes as it opens with.
func rawString(_, rest string) (int, string) {
	const maxHashes = 255
	rest = rest[1:min(len(rest), maxHashes+2)]
	hashes := len(rest) - len(strings.TrimLeft(rest, "#"))
	if !strings.HasPrefix(rest[hashes:], `"`) {
		return 0, ""
	}
	return hashes + len(`r"`), `"` + rest[:hashes]
}
