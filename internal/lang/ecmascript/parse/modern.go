package parse

import (
	"strings"
	"unicode/utf8"
)

// This file rewrites, before any parse, the valid syntax that the grammars misread or most often
// reject. Rarer syntax waits for a parse to fail: see mending.go.

// Filler is an argument list that the source does not have: it stands between
// the type arguments of a tag and its template.
const Filler = "(/**/)"

// typedTag handles tag<T>`text`.
func (c *condenser) typedTag(backtick int) {
	if c.dialect != JavaScript && c.last == backtick && c.follows(">") && !strings.HasSuffix(c.source[:backtick], "=>") {
		c.replace(backtick, backtick, Filler)
	}
}

// nonNull drops the '!' of a - b!.c, which the grammar reads as (a - b)!.c.
func (c *condenser) nonNull(at int) {
	if c.dialect != JavaScript && c.last == at && at+1 < len(c.source) && strings.IndexByte(".[(", c.source[at+1]) >= 0 && c.followsOperand() {
		c.replace(at, at+1, "")
	}
}

// genericSignature ends the member before a line that opens with type
// parameters, which would be read as that member's type arguments.
func (c *condenser) genericSignature(at int) {
	rest := c.source[at:]
	if c.dialect == JavaScript || len(rest) < 2 || rest[0] != '<' || !IsWordByte(rest[1]) && rest[1] != '\n' {
		return
	}
	if c.endsMember() {
		c.replace(at, at, ";")
	}
}

// endsMember reports whether the last token may end a member of a type.
func (c *condenser) endsMember() bool {
	return len(c.open) > 0 && c.open[len(c.open)-1] == '{' &&
		(c.followsOperand() || c.follows(">") && !strings.HasSuffix(c.source[:c.last], "=>"))
}

// word handles what starts at a keyword, and returns the offset to go on from.
func (c *condenser) word(start, end int) int {
	word, rest := c.source[start:end], c.source[end:]
	switch word {
	case "using":
		if name := nextWord(rest); name != "" && declares(rest[1+len(name):]) && !c.follows(".") {
			if c.lastWord() == "await" && c.source[c.last:start] == " " && c.last-len("await") >= c.copied {
				start = c.last - len("await")
			}
			c.replace(start, end, "const")
		}
	case "accessor":
		if name := nextWord(rest); (name != "" && !isOperator(name) || strings.HasPrefix(rest, " #")) && !c.follows(".") {
			c.replace(start, end, "")
		}
	}
	if c.dialect == JavaScript {
		return end
	}
	isKey := strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "?:")
	switch word {
	case "in", "out", "instanceof":
		afterIn := c.copied == start && c.lastWord() == "in"
		if name := nextWord(rest); name != "" && !isOperator(name) && (c.follows("<,") || afterIn) { // variance, as in <in out T>
			c.replace(start, end+1, "")
		} else if isKey && word != "out" && strings.Contains(c.source[c.last:start], "\n") && c.endsMember() {
			c.replace(start, start, ";")
		}
	case "abstract":
		if isKey && strings.Contains(c.source[c.last:start], "\n") && c.endsMember() || isKey && c.follows(";") {
			c.replace(start, end, `"abstract"`)
		}
	case "readonly":
		if c.lastWord() == "keyof" && strings.HasPrefix(rest, " ") {
			c.replace(start, end, "")
		}
	case "any", "string", "number", "boolean", "object", "symbol", "unknown", "never": // as the name of a function type's parameter
		if c.follows("(") && (strings.HasPrefix(rest, ") => void") || word == "any" && strings.HasPrefix(rest, ") =>")) {
			c.replace(end, end, ": any")
		}
	case "let":
		if startsWithWord(rest, " as", " satisfies") {
			c.replace(start, end, "var")
		}
	case "type":
		if c.lastWord() == "export" && strings.HasPrefix(rest, " *") {
			c.replace(start, end, TypeOnly)
		}
	case "import":
		return c.importType(end)
	default: // f<<T>() => void>()
		if start >= 2 && c.source[start-2:start] == "<<" && c.copied < start && (strings.HasPrefix(rest, " extends ") || strings.HasPrefix(rest, ">(")) {
			c.replace(start-1, start-1, " ")
		}
	}
	return end
}

// TypeOnly stands for the `type` of `export type *`.
const TypeOnly = "/*type*/"

// importType makes import("m") a plain name where it is a type, as in import("m").List<T>[].
func (c *condenser) importType(end int) int {
	rest := c.source[end:min(len(c.source), end+longString)]
	if !strings.HasPrefix(rest, `("`) && !strings.HasPrefix(rest, `('`) {
		return end
	}
	argument, after, ok := strings.Cut(rest[2:], rest[1:2]+")")
	member, isQualifier := strings.CutPrefix(after, ".")
	if !ok || strings.ContainsAny(argument, "\n\"'") || c.lastWord() != "typeof" && (!isQualifier || startsWithWord(member, "then", "catch", "finally")) {
		return end
	}
	size := len(rest) - len(after)
	c.replace(end, end+size, disguise(rest[:size]))
	return end + size
}

// ImportedType returns the specifier in a name that stands for import("m").
func ImportedType(name string) (specifier string, ok bool) {
	if rest, ok := strings.CutPrefix(name, "import"+string(disguised+'(')); ok {
		return strings.Trim(Restore(rest), `"')`), true
	}
	return "", false
}

// disguised starts the private-use letters that stand for ASCII characters.
const disguised = '\U0010FF00'

// disguise turns ASCII into letters that mean nothing to the grammars.
func disguise(text string) string {
	return strings.Map(func(r rune) rune {
		if r < utf8.RuneSelf {
			return r + disguised
		}
		return r
	}, text)
}

// Restore undoes what would show of these rewrites in a piece of the parsed text.
func Restore(text string) string {
	return strings.Map(func(r rune) rune {
		if r >= disguised && r < disguised+utf8.RuneSelf {
			return r - disguised
		}
		return r
	}, strings.ReplaceAll(text, "\n;", "\n"))
}

// nextWord returns the word after the one space that text starts with, if any.
func nextWord(text string) string {
	if !strings.HasPrefix(text, " ") {
		return ""
	}
	end := 1
	for end < len(text) && IsWordByte(text[end]) {
		end++
	}
	return text[1:end]
}

func isOperator(word string) bool {
	return startsWithWord(word, "extends", "as", "in", "of", "is", "from", "instanceof", "satisfies")
}

// declares reports whether text can follow the name of a variable that is being declared.
func declares(text string) bool {
	return strings.HasPrefix(text, " = ") || strings.HasPrefix(text, ": ") || strings.HasPrefix(text, " of ")
}

func startsWithWord(s string, words ...string) bool {
	for _, word := range words {
		if rest, ok := strings.CutPrefix(s, word); ok && (rest == "" || !IsWordByte(rest[0])) {
			return true
		}
	}
	return false
}
