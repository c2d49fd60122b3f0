package kotlin

// This file says how to read a text that the grammar rejects.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.NestedComment, mend.Character,
		{Open: `$$"""`, Close: `"""`, Code: "$${", Is: mend.Multiline},
		{Open: `$$"`, Close: `"`, Code: "$${", Is: mend.Escaped},
		{Open: `"""`, Close: `"""`, Code: "${", Is: mend.Multiline},
		{Open: `"`, Close: `"`, Code: "${", Is: mend.Escaped},
		{Open: "`", Close: "`"},
	},
	Decorator: "@",
	Rewrites: []mend.Rewrite{
		{Pattern: `when\s*\(`, Edit: guards},
		{Pattern: `context\(\s*\w+\s*:`, Edit: contextParameters},
		{Pattern: `[:=]\s*(?:suspend )?(context\([^():]*\)) +[\w(][^\n{]*->`}, // in a function type
		{Pattern: `\$*"+`, Edit: dollarString},
		{Pattern: `@(all):`, With: "get"},
		{Pattern: `val\s+\w+\s*:[^=\n{]*?(\s+field(?:\s*:[^=\n]*)?\s*=)`, With: "="}, // a backing field
		{Pattern: `(?:\bva[lr]\s*|\bfor\s*\(\s*|\{\s*)(\[)[^\[\]]*(\])\s*(?:=|in\b|->)`, Edit: positionalParts},
		{Pattern: `\(\s*va[lr]\s`, Edit: namedParts},
		{Pattern: `class\s+\w+(?:\s*<[^{}()]*>)?(\s*\n(?:\s|` + annotation + `|public|private|internal|protected|actual)*constructor\s*\()`, With: "("},
		{Pattern: `((?:` + annotation + `\s+)+)(?:\w+ )?(?:get\(\)\s*[={]|set\(\w+\)\s*[={]|[gs]et\n)`},
		{Pattern: `("+)"""[ \n,)]`, InStrings: true, Edit: quotesBeforeEnd},
		{Pattern: `\n\s*(get|set)\s*\{|[})] (get|set) \w|[})] (get) \([^)]`, Edit: mend.AsName},
		{Pattern: `\}()\n\s*::\w`, With: ";"}, // a statement that starts with a reference
		{Pattern: `(suspend)\s*(?:\{|\(\()`},
		{Pattern: `[=(,]\s*\[()\s*\]`, With: "0"},
		{Pattern: `catch\s*\([^()]*(,)\s*\)`},
		{Pattern: `(\?)::`},
		{Pattern: `\{\s*(\()\w+(\))\(`},
		{Pattern: `(@file:\w+) +@file:`},
		{Pattern: `va[lr] [^\n]*[\w)"]()\n\s*suspend fun`, With: ";"},
		// Names that the grammar takes for keywords.
		{Pattern: `(dynamic|(?:in|is|as)[\d_])|(suspend)(?:\(\w+\)\)| = |[,)])`, Edit: mend.AsName},
		{Pattern: `(` + softKeywords + `)(?:\(| *(?:[,.)?:]|[-+]?= ))`, Edit: mend.AsName},
	},
}

const (
	annotation   = `@[\w.:]+(?:\((?:[^()]|\([^()]*\))*\))?`
	softKeywords = "abstract|actual|annotation|companion|const|data|enum|expect|external|final|infix|inline|inner|internal|lateinit|" +
		"open|operator|override|private|protected|public|sealed|tailrec|value|vararg|where"
)

// guards makes the guard in "is A if b ->" one more condition, which the extractor tells apart.
func guards(e *mend.Editor, match []int) {
	body := len(e.Code) - len(e.After(e.Partner(match[1]-1)+1))
	if body < match[1] || !strings.HasPrefix(e.Code[body:], "{") {
		return
	}
	guard := -1 // an "if" that nothing has shown to be an expression yet
	for at := range e.Outside(body+1, len(e.Code)) {
		switch rest := e.Code[at:]; {
		case strings.HasPrefix(rest, "->") && guard >= 0:
			if before := e.Before(guard); strings.HasSuffix(before, "else") {
				e.Replace(len(before)-len("else"), guard+len("if"), "")
			} else {
				e.Replace(guard, guard+len("if"), ",")
			}
			guard = -1
		case startsWord(e.Code, at, "if") && guard < 0:
			guard = at
		case startsWord(e.Code, at, "else") || rest[0] == ';' || rest[0] == '\n' && guard >= 0 && !continuesCondition(e, at):
			guard = -1
		}
	}
}

func startsWord(code string, at int, word string) bool {
	rest, ok := strings.CutPrefix(code[at:], word)
	return ok && !mend.IsWordByte(code[at-1]) && rest != "" && !mend.IsWordByte(rest[0])
}

// continuesCondition reports whether an operator joins two lines.
func continuesCondition(e *mend.Editor, lineEnd int) bool {
	before := strings.TrimRight(e.Code[:lineEnd], " \t")
	after := strings.TrimLeft(e.Code[lineEnd+1:], " \t")
	return slices.ContainsFunc([]string{"&&", "||", "->", "."}, func(operator string) bool {
		return strings.HasSuffix(before, operator) || strings.HasPrefix(after, operator)
	})
}

// contextParameters turns "context(a: A)" into the annotation "@ontext(a as A)".
func contextParameters(e *mend.Editor, match []int) {
	if before := e.Before(match[0]); strings.HasSuffix(before, "fun") || strings.HasSuffix(before, ".") {
		return
	}
	e.Replace(match[0], match[0], "external ") // a modifier in front keeps it from being read as an expression
	e.Replace(match[0], match[0]+1, "@")
	for at := range e.Outside(match[0]+len("context("), len(e.Code)) {
		if e.Code[at] == ':' {
			e.Replace(at, at+1, " as ")
		}
	}
}

// dollarString makes a plain string of one that takes several dollars to start a template.
func dollarString(e *mend.Editor, match []int) {
	literal := e.Source[match[0]:match[1]]
	needed := len(literal) - len(strings.TrimLeft(literal, "$"))
	if needed == 0 {
		return
	}
	text := []byte(literal)
	for i, run := 0, 0; i < len(text); i++ {
		if text[i] != '$' {
			run = 0
			continue
		}
		run++
		if i < needed {
			text[i] = ' '
		} else if run < needed || strings.HasPrefix(literal[i+1:], "$") {
			text[i] = '-'
		}
		if text[i] != '$' {
			e.Replace(match[0]+i, match[0]+i+1, string(text[i]))
		}
	}
}

// positionalParts turns "val [a, b]" into "val (a, b)".
func positionalParts(e *mend.Editor, match []int) {
	e.Replace(match[2], match[3], "(")
	e.Replace(match[4], match[5], ")")
}

// namedParts turns "(val a, val b = c) = d" into "val (a, b) = d". The extractor reads the rest as it was written.
func namedParts(e *mend.Editor, match []int) {
	after := e.After(e.Partner(match[0]) + 1)
	switch {
	case strings.HasPrefix(after, "="):
		e.Replace(match[0], match[0], "val")
	case !strings.HasPrefix(after, "in ") && !strings.HasPrefix(after, "->"):
		return // a class's parameters, or the subject of a when
	}
	for start, end := range e.Pieces(match[0]) {
		if keyword := len(e.Code) - len(e.After(start)); keyword < end {
			e.Replace(keyword, keyword+len("val"), "")
		}
		if equals := strings.IndexByte(e.Code[start:end], '='); equals >= 0 {
			e.Replace(start+equals, end, "")
		}
	}
}

// quotesBeforeEnd blanks the quotes that end the text of a raw string.
func quotesBeforeEnd(e *mend.Editor, match []int) {
	if end := match[1] - 1; match[0] > 0 && e.Code[match[0]-1] == mend.Quote && e.Code[end] != mend.Quote {
		e.Replace(match[2], match[3], "")
	}
}
