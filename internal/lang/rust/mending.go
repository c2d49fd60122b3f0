package rust

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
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
		{Pattern: `\A`, Edit: innerAttributes},
		{Pattern: `\A(?:#!.*\n)?\s*(---(?s:.*?)\n---+)`, InStrings: true}, // a script's manifest
		{Pattern: `(str|try|bool|char|[iuf](?:8|16|32|64|128|size))(?:!\s*[(\[{]| @)`, Edit: mend.AsName},
		{Pattern: `[{,]\s*(\d)+:\s`, Edit: mend.AsName}, // a numbered field in a pattern
		{Pattern: `(safe)\s+(?:fn|static)\s|(unsafe)\s+static\s`},
		{Pattern: `::<`, Edit: typeArguments},
		{Pattern: `let\s+\w+\s*:\s*\w+(::)<`},
		{Pattern: `(,)\s*\|\s*(?:\{|->)`},
		{Pattern: `(\.\.)\s*\}\s*=[^=>]`},
		{Pattern: `(\(\))\s*:[^:]`, With: "_"}, // in a where clause
		{Pattern: `dyn\s+('\w+\s*\+)`},
		{Pattern: `(for<[^<>]*>)\s*(?:move\s*)?\|`},
		{Pattern: `(~const|~)|[:+ ] *(\[const\]) \w|(\$\$)|(\$)\{`},
		{Pattern: `\]:()\s*[,{]`, With: "_"}, // a predicate with no bound
		{Pattern: `impl(?:<[^{;]*?>)?\s+(const)\s|(const|auto)\s+(?:unsafe\s+)?trait\s`},
	},
	Guesses: []mend.Rewrite{{Pattern: `(\$)\s*[)\]}]`}},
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

var patternField = lazy.Regexp(`^(?:(?:ref|mut)\s+)*[a-z_]\w*\s*(?:[,}]|:[^:])`)

// innerAttributes blanks those on the items of a tuple, the fields of a pattern, a closure's
// parameters and the predicates of a where clause.
func innerAttributes(e *mend.Editor, _ []int) {
	open := []int{-1} // the brackets around an offset, after one that stands for the file
	for at := 0; at < len(e.Code); at++ {
		switch inner := open[len(open)-1]; e.Code[at] {
		case '(', '[', '{':
			open = append(open, at)
		case ')', ']', '}':
			open = open[:max(len(open)-1, 1)]
		case '#':
			end := e.Partner(at+1) + 1
			if end <= at || inner < 0 && !strings.HasSuffix(e.Before(at), "where") {
				continue
			}
			before := e.Before(at)
			if strings.HasSuffix(before, "|") || strings.HasSuffix(before, "where") || e.Code[inner] == '(' ||
				e.Code[inner] == '{' && isPattern(e, inner) && patternField().MatchString(e.After(end)) {
				e.Replace(at, end, "")
			}
			at = end - 1
		}
	}
}

// isPattern tells a struct's pattern from its declaration, by what follows the braces.
func isPattern(e *mend.Editor, brace int) bool {
	after := e.After(e.Partner(brace) + 1)
	return after != "" && strings.IndexByte("=:|,)", after[0]) >= 0 || strings.HasPrefix(after, "in ") || strings.HasPrefix(after, "if ")
}

// typeArguments blanks what the grammar lacks inside ::<>, which is a minus sign and another "::" before "<".
func typeArguments(e *mend.Editor, match []int) {
	depth := 1
	for at := range e.Outside(match[1], len(e.Code)) {
		switch rest := e.Code[at:]; {
		case strings.HasPrefix(rest, "::<"):
			e.Replace(at, at+len("::"), "")
		case rest[0] == '-' && !strings.HasPrefix(rest, "->"):
			e.Replace(at, at+1, "")
		case rest[0] == '<':
			depth++
		case rest[0] == '>' && e.Code[at-1] != '-':
			depth--
		}
		if depth == 0 || e.Code[at] == ';' {
			return
		}
	}
}
