package cfamily

// This file says how to read a text that the grammar rejects.

import (
	"strings"

	"github.com/compass-graph/compass/internal/lang/cfamily/preproc"
	"github.com/compass-graph/compass/internal/lang/syntax/mend"
)

var mending = mend.Language{
	Literals:  []mend.Literal{{Open: `R"`, Is: mend.Multiline, Closer: rawString}, mend.String, mend.Character},
	Decorator: "template", Fillers: []string{";"},
	Visible: preproc.Code,
	Guesses: []mend.Rewrite{
		// Valid C++ that the grammar lacks.
		{Pattern: `(typename)\s`},
		{Pattern: `[^\w\s]\s*(operator)\b[^(;]*(?:\(\))?\(|return\s+(operator)\b[^(;]*(?:\(\))?\(|^\s*(operator)\b[^(;]*(?:\(\))?\(`, Edit: plainOperator},
		{Pattern: `(=\s*(?:delete(?:\("+\))?|default))\s*;`},
		{Pattern: `explicit\s*(` + brackets + `)`},
		{Pattern: `[\])]\s*((?:(?:static|constexpr|consteval|mutable|noexcept)\s*)+)[{-]|\]\s*(->[^{;]*)\{`}, // in a lambda
		{Pattern: `[?:(]\s*(throw)\s|[{,]\s*(\.\w+)\{`},
		{Pattern: `enum\s+\w+\s*(:[\w\s]+)\{`},
		{Pattern: `(auto)\s*(?:\w+\s*=|[({])`, Edit: mend.AsName},
		{Pattern: `operator\s*(,)|operator(?:<<|>>)\s*(<[^()]*>)`, Edit: func(e *mend.Editor, match []int) {
			if match[2] >= 0 {
				e.Replace(match[2], match[3], "+")
			} else {
				e.Replace(match[4], match[5], "")
			}
		}},
		{Pattern: `(decltype` + brackets + `)`, With: "T"},
		{Pattern: `(size_t|ssize_t|unsigned|signed|short|long|bool|char|u?int(?:\d+|ptr)_t)\s*[({),]`, Edit: mend.AsName},
		{Pattern: `(?:typeid|new|sizeof|alignof)\s*(` + brackets + `)`, With: "(a)"},
		{Pattern: `([*&])\s*\w+\s*\(`}, // a variable with its value in brackets
		{Pattern: `template\s*<`, Edit: templateDefaults},
		{Pattern: `enable_if(?:_t)?\s*<`, Edit: func(e *mend.Editor, match []int) {
			if ends := argumentEnds(e, match[1]); len(ends) > 0 {
				e.Replace(min(len(e.Code)-len(e.After(match[1])), ends[0]), ends[0], "1")
			}
		}},
		{Pattern: `\(\s*\w+\s*(=)[^=;][^;()]*,|return\s+\w+\s*[-+*/|&]?(=)[^=;][^;()]*,`, With: "+"}, // as in (a = b, c)
		{Pattern: `\b(<[^;=]*>)\s*=[^=]|(=\s*\{\})\s*[,)]`},
		{Pattern: `[\[,]\s*\w+(\{)[^{}]*(\})`, Edit: func(e *mend.Editor, match []int) { // a lambda's capture
			e.Replace(match[2], match[3], "=")
			e.Replace(match[4], match[5], "")
		}},
		{Pattern: `\w+(<\d+>)\s*[,>]`}, // it is read as two comparisons
		{Pattern: `using\s+(?:\w+::)+(operator\s+\w+)\s*;`, With: "_"},
		{Pattern: `new\s*(\()[\w:]+(\))\s*;`},
		{Pattern: `~\w+(<[^()]*>)\(`},
		{Pattern: `((?:\w+::)+)[*~]`},
		{Pattern: `^\s*\w+\s*(:\s*\d+)\s*;`, With: " _"}, // a bit field with no name
		{Pattern: `\w+\s+\w+\s*(:\s*\d+)\s*[={]`},        // a bit field with a default value
		{Pattern: `for\s*\([^;]*;([^;=]*\w\s*=)[^=]`},
		{Pattern: `if\s+(!?\s*consteval)`, With: "(true)"},
		{Pattern: `[(,]\s*(this)\s+\w`}, // an explicit object parameter
		{Pattern: `\b(\.\.\.\[[^\[\]]*\])|\[[\w\s,]*(\.\.\.)\w`},
		// Macros, by their spelling.
		{Pattern: `(` + macro + `)\s*(\(?)`, Edit: func(e *mend.Editor, match []int) {
			if match[4] == match[5] {
				e.Replace(match[2], match[3], "")
			}
		}},
		{Pattern: `(` + macro + `\s*` + brackets + `)`},
		{Pattern: `if\s+(` + macro + `)`},
		{Pattern: `((?:static\s+)?` + macro + `\s*` + brackets + `)\s*\z`, With: ";"}, // it brings its own semicolon
		// Macros, by where a word stands.
		{Pattern: `[*&]\s*(\w+)\s+[*\w]`},
		{Pattern: `[*&]\s*(\w+)\s*[>;)]`},
		{Pattern: `(\w+)\s+\w+(?:::\w+)*(?:\s*[*&]+\s*|\s+)\w`},
		{Pattern: `\b\s+(\w+)\s+\w`},
		{Pattern: `(\w+)\s+\w+\s*[*>]`},
		{Pattern: `[(,]\s*(\w+)\s+\w+\s*[,)]`},
		{Pattern: `[=(,?:]\s*(?:\w+|"+)((?:\s+(?:\w+|"+))+)\s*[,;)]`}, // strings that are joined
		{Pattern: `;\s*(;)`},
		// A macro's arguments may be empty, and need not be expressions.
		{Pattern: `\(\s*(,)|(,[,\s]*)\)|,(\s*,)`},
		{Pattern: `(?:` + macro + `|[A-Z])\s*(` + brackets + `)`, With: "()"},
		{Pattern: `(?:[A-Z]\w*)(` + brackets + `)\s*[*{:,\w]`},
		{Pattern: `(=)\s*\n\s*;`}, // the value is in an included file
	},
}

const (
	macro    = `(?:[A-Z][A-Z\d_]+|_[A-Z_]\w*)\b`
	brackets = `\((?:[^()]|\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\))*\)`
)

// plainOperator turns the call of an operator by its name into the call of a plain function.
func plainOperator(e *mend.Editor, match []int) {
	e.Replace(max(match[2], match[4], match[6]), match[1]-1, "_perator")
}

// rawString reads R"tag(text)tag".
func rawString(_, rest string) (int, string) {
	const maxTag = 16
	tag, _, ok := strings.Cut(rest[len(`R"`):min(len(rest), len(`R"(`)+maxTag)], "(")
	if !ok || strings.ContainsAny(tag, "\" \n") {
		return 0, ""
	}
	return len(`R"(`) + len(tag), ")" + tag + `"`
}

// argumentEnds returns the offset of the comma or the ">" after each item in angle brackets.
func argumentEnds(e *mend.Editor, start int) (ends []int) {
	depth := 0
	for at := range e.Outside(start, len(e.Code)) {
		switch c := e.Code[at]; {
		case c == '<' && e.Code[at-1] != ' ': // after a space, it compares
			depth++
		case c == '>' && (e.Code[at-1] == '-' || strings.HasPrefix(e.Code[at-1:], " >=")): // an arrow, or a comparison
		case c == '>' && depth > 0:
			depth--
		case c == '>':
			return append(ends, at)
		case c == ',' && depth == 0:
			ends = append(ends, at)
		}
	}
	return nil
}

// templateDefaults blanks the defaults of a template's parameters, where the hardest syntax stands.
func templateDefaults(e *mend.Editor, match []int) {
	start := match[1]
	for _, end := range argumentEnds(e, start) {
		parameter := e.Code[start:end]
		if strings.Contains(parameter, "enable_if") && !strings.Contains(parameter, "class") {
			e.Replace(end-len(strings.TrimLeft(parameter, " \t\n")), end, "int")
		} else if equals := strings.IndexByte(parameter, '='); equals >= 0 {
			e.Replace(start+equals, end, "")
		}
		start = end + 1
	}
}
