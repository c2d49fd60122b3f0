package scala

// This file says how to read a text that the grammar rejects.

import (
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals: []mend.Literal{
		mend.SlashComment, mend.NestedComment, mend.Character,
		{Open: `"""`, Close: `"""`, Is: mend.Multiline},
		{Open: `"`, Close: `"`, Code: "${", Is: mend.Escaped},
		{Open: "`", Close: "`"},
	},
	Indented: true, Fillers: []string{"0", "_ <- 0", "case _ => 0"}, Continuers: "end then yield do with", Decorator: "@",
	Rewrites: []mend.Rewrite{
		{Pattern: `((?:private|protected)(?:\[\w+\])?)\s+enum\s`, Edit: enumModifier},
		{Pattern: `(tracked)\s+val\s|(into)\s+(?:trait|class|enum|opaque)\s`},
		{Pattern: `case\s[^\n=]*=>`, Edit: unitPatterns},
		{Pattern: `(end|extension)\s*[-+*/<>=.,)]`, Edit: mend.AsName},
		{Pattern: `(\.)match\b`},
		// The grammar's scanner loses its way in these forms of indentation.
		{Pattern: `(:) +\([^\n]*\) *=> *\n| in(:) *\n|\.match() *\n`, Edit: braceBlock},
		{Pattern: `(?:=>|\b =|else) *\n`, Edit: braceArgument},
		{Pattern: ` (?:&&|\|\||>>=?|\*>|<\*|<&|&>|\+\+?|\|)\n|\n *(?:&&|\|\|) `, Edit: hideLineBreak},
		{Pattern: `(?:class|object|trait) [^{}\n]*\{\n`, Edit: hideLineBreak}, // or no member may be indented less than the first
		{Pattern: `'\{()\}|\{\s*\w+\s*:[^=\n{}]+=>()\s*\}`, With: "0"},        // an empty quote, or a body with only a self type
		{Pattern: `\.\w+\s*\{\s*(\w+\s*:[^=\n{}]+)=>`, Edit: bracketParameter},
		{Pattern: `given\s+(?:\w+(:)\s*)?(?:\[|\()`, Edit: conditionalGiven},
		{Pattern: `given\s[^\n=]*?\]((?: with [^\n=]*?)+) with *\n`},
	},
	Guesses: []mend.Rewrite{
		{Pattern: `(?:\{|=>|^)\s*(?:implicit\s+)?\w+(:[^=\n{}]+)=>`}, // a lambda's parameter with a type and no brackets
		{Pattern: `\(`, Edit: functionAscriptions},
	},
}

// enumModifier moves an enum's modifier out of the grammar's sight, and leaves the enum where its line starts.
func enumModifier(e *mend.Editor, match []int) { e.Replace(match[2], match[1], "enum") }

// bracketParameter turns "a.f { b: B =>" into "a.f { (b: B) =>". After a class's header, that is a self type and stays.
func bracketParameter(e *mend.Editor, match []int) {
	line := strings.Fields(e.Code[strings.LastIndexByte(e.Code[:match[0]], '\n')+1 : match[0]])
	if !slices.ContainsFunc(line, func(word string) bool { return word == "extends" || word == "with" || word == "new" }) {
		e.Replace(match[2], match[2], "(")
		e.Replace(match[3], match[3], ")")
	}
}

var functionAscription = lazy.Regexp(`^\s*[\w.]+\s*(:[^=]*=>[^=]*)$`)

// functionAscriptions blanks the type of each argument such as "f: A => B".
func functionAscriptions(e *mend.Editor, match []int) {
	for start, end := range e.Pieces(match[0]) {
		if found := functionAscription().FindStringSubmatchIndex(e.Code[start:end]); found != nil {
			e.Replace(start+found[2], end, "")
		}
	}
}

// unitPatterns turns () into a wildcard.
func unitPatterns(e *mend.Editor, match []int) {
	for at := match[0]; at < match[1]; at++ {
		if strings.HasPrefix(e.Code[at:], "()") && strings.IndexByte(" (,", e.Code[at-1]) >= 0 && !strings.Contains(e.Code[match[0]:at], ":") {
			e.Replace(at, at+len("()"), "_")
		}
	}
}

// conditionalGiven turns "given f: [A] => (b: B) => C" into the older "given f[A](using b: B): C".
func conditionalGiven(e *mend.Editor, match []int) {
	arrow := -1
	for open := match[1] - 1; open < len(e.Code) && (e.Code[open] == '[' || e.Code[open] == '('); {
		after := e.After(e.Partner(open) + 1)
		if e.Partner(open) < 0 || !strings.HasPrefix(after, "=>") {
			break
		}
		if arrow >= 0 {
			e.Replace(arrow, arrow+len("=>"), "")
		}
		if e.Code[open] == '(' {
			e.Replace(open+1, open+1, "using ")
		}
		arrow = len(e.Code) - len(after)
		open = len(e.Code) - len(e.After(arrow+len("=>")))
	}
	if arrow >= 0 {
		e.Replace(arrow, arrow+len("=>"), ":")
		if match[2] >= 0 {
			e.Replace(match[2], match[3], "")
		}
	}
}

// blockEnd returns the end of the code that is indented under the line of an offset, or before a
// comma that ends it.
func blockEnd(e *mend.Editor, from int) int {
	indentAt := func(start int) int { return len(e.Code[start:]) - len(strings.TrimLeft(e.Code[start:], " ")) }
	indent, end := indentAt(strings.LastIndexByte(e.Code[:from], '\n')+1), from
	for at := range e.Outside(from, len(e.Code)) {
		switch c := e.Code[at]; {
		case c == ',':
			return end
		case c == '\n':
			if next := at + 1 + indentAt(at+1); next < len(e.Code) && e.Code[next] != '\n' && next-at-1 <= indent {
				return end
			}
		case c != ' ':
			end = max(at, e.Partner(at)) + 1
		}
	}
	return end
}

// braceBlock puts braces around a block that a colon, or the word match, opens.
func braceBlock(e *mend.Editor, match []int) {
	end := blockEnd(e, match[1]-1)
	header := e.Code[strings.LastIndexByte(e.Code[:match[0]], '\n')+1 : match[0]]
	if end < match[1] || strings.HasPrefix(strings.TrimSpace(header), "case ") {
		return
	}
	e.Replace(max(match[2], match[4], match[6]), max(match[3], match[5], match[7]), "{")
	e.Replace(end, end, "}")
}

// braceArgument puts braces around an indented block that another argument follows.
func braceArgument(e *mend.Editor, match []int) {
	if end := blockEnd(e, match[1]-1); end >= match[1] && strings.HasPrefix(e.After(end), ",") {
		e.Replace(match[1]-1, match[1]-1, "{")
		e.Replace(end, end, "}")
	}
}

// hideLineBreak puts the line break of a match in a comment.
func hideLineBreak(e *mend.Editor, match []int) {
	at := match[0] + strings.IndexByte(e.Code[match[0]:match[1]], '\n')
	if at > 0 && e.Code[at-1] > ' ' {
		e.Replace(at, at, " /*")
		e.Replace(at+1, at+1, "*/")
	}
}
