package parse

// This file says how to read a text that the grammar rejects.

import (
	"slices"
	"strings"
	"sync"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mendings = sync.OnceValue(func() (all [3]*mend.Language) {
	jsx := mend.Rewrite{Pattern: `\A`, Edit: jsxText}
	for dialect, rewrites := range [...][]mend.Rewrite{
		TypeScript: slices.Concat(moduleRewrites, typeRewrites),
		TSX:        slices.Concat(moduleRewrites, typeRewrites, []mend.Rewrite{jsx}),
		JavaScript: slices.Concat(moduleRewrites, []mend.Rewrite{jsx}),
	} {
		all[dialect] = &mend.Language{Literals: literals, Decorator: "@", Rewrites: rewrites}
	}
	return all
})

var literals = []mend.Literal{
	mend.SlashComment, mend.BlockComment, mend.Regex, mend.String,
	{Open: "'", Is: mend.Escaped, Closer: singleQuote},
	{Open: "`", Close: "`", Code: "${", Is: mend.Escaped | mend.Multiline},
}

var moduleRewrites = []mend.Rewrite{
	{Pattern: `import\s+(?:(source)\s+[\w$]+\s+from|(defer)\s*\*)`},
	{Pattern: `import(\.(?:source|defer))\s*\(`},
	{Pattern: `from\s*"+[ \t]*((?:with|assert)\s*\{[^{}]*\})`},
	{Pattern: `@()\(`, With: "_"},
	{Pattern: `=>\s*\{`, Edit: endArrow},
	{Pattern: `(using)(?:\s*[^\w\s$]|\s+(?:in|of|as|instanceof|satisfies)\s+[^=\s]| *\n)`, Edit: mend.AsName},
}

// endArrow adds the semicolon that is implied between an arrow function and a line that starts with a bracket.
func endArrow(e *mend.Editor, match []int) {
	end := e.Partner(match[1]-1) + 1
	if next := e.After(end); end > 0 && strings.HasPrefix(e.Code[end:], "\n") && (strings.HasPrefix(next, "[") || strings.HasPrefix(next, "(")) {
		e.Replace(end, end, ";")
	}
}

var typeRewrites = []mend.Rewrite{
	{Pattern: `[;{}\n]\s*(global)\s*\{`, With: "declare global"},
	{Pattern: `(unique)\s*[^\w\s]`, Edit: mend.AsName},
	{Pattern: `\[\s*(this)\??:`, Edit: mend.AsName},
	{Pattern: `>(\?\.)\(`},
	{Pattern: `(static)\s+(?:readonly\s+)?\[\w+:`},
	{Pattern: `(\?)\]\)\?`},
	// A type named "as" is imported or exported, or else a value named "type" is renamed.
	{Pattern: `type\s+(as)(?:\s+as\s+[\w$]+)?\s*[,}]|(type)\s+as\s+[\w$]+\s*[,}]`, Edit: mend.AsName},
	{Pattern: `export\s+import\s+(type)\s+[\w$]+\s*=`},
}

// singleQuote passes over an apostrophe in JSX text.
func singleQuote(before, _ string) (int, string) {
	if before != "" && IsWordByte(before[len(before)-1]) {
		return 0, ""
	}
	return 1, "'"
}

// Quoting finds the strings in a signature.
var Quoting = facts.Quoting{Mask: func(piece string) string { return mendings()[TypeScript].Mask(piece) }, InTypes: facts.LiteralTypes}
