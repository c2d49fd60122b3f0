package java

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.BlockComment, {Open: `"""`, Close: `"""`, Is: mend.Escaped | mend.Multiline}, mend.String, mend.Character,
	},
	Decorator: "@",
	Rewrites: []mend.Rewrite{
		{Pattern: `(import\s+module\s+[\w.\s]+;)`},
		{Pattern: `((?:` + annotation + `)+)\.\.\.`},
		{Pattern: `[;}]\s*(?:\w+\.)?(super|this)\s*\(`, Edit: mend.AsName}, // after other statements of a constructor
		{Pattern: `case\s`, Edit: casePatterns},
		{Pattern: `instanceof\s+[\w.]+\s*(?:<[\w\s.,?<>]*>\s*)?\(`, Edit: func(e *mend.Editor, match []int) {
			simplifyPattern(e, match[0]+len("instanceof"), e.Partner(match[1]-1))
		}},
		{Pattern: `0(_)\d`, With: "0"},
	},
}

const annotation = `@\w+(?:\.\w+)*(?:\([^()]*\))?\s*`

var (
	modifier      = lazy.Regexp(`\bfinal\s|` + annotation)
	qualifiedName = lazy.Regexp(`(\w+(?:\.\w+)+)\s*(?:<[\w\s.,?<>]*>\s*)?\(`)
)

// casePatterns gives each of the patterns in "case A _, B _" a case of its own.
func casePatterns(e *mend.Editor, match []int) {
	var commas []int
	angles := 0
	for at := range e.Outside(match[1], len(e.Code)) {
		switch rest := e.Code[at:]; {
		case rest[0] == ':' || strings.HasPrefix(rest, "->"):
			separator := "->{}case "
			if rest[0] == ':' {
				separator = ":case "
			}
			for _, comma := range commas {
				e.Replace(comma, comma+1, separator)
			}
			label, _, _ := strings.Cut(e.Code[match[1]:at], "when")
			simplifyPattern(e, match[1], match[1]+len(label))
			return
		case rest[0] == ';' || rest[0] == '{':
			return
		case rest[0] == '<':
			angles++
		case rest[0] == '>':
			angles--
		case rest[0] == ',' && angles == 0 && (strings.HasSuffix(e.Before(at), " _") || strings.HasSuffix(e.Before(at), ")")):
			commas = append(commas, at)
		}
	}
}

// maxPattern bounds the text of a pattern, since one may stand inside another.
const maxPattern = 2000

// simplifyPattern blanks the modifiers in a pattern, and makes the qualified name of a record one word.
func simplifyPattern(e *mend.Editor, start, end int) {
	if end < start || end-start > maxPattern {
		return
	}
	for _, match := range modifier().FindAllStringIndex(e.Code[start:end], -1) {
		e.Replace(start+match[0], start+match[1], "")
	}
	for _, match := range qualifiedName().FindAllStringSubmatchIndex(e.Code[start:end], -1) {
		e.Replace(start+match[2], start+match[3], strings.ReplaceAll(e.Code[start+match[2]:start+match[3]], ".", "_"))
	}
}
