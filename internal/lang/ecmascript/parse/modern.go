package parse

import "strings"

// This file rewrites valid syntax that the grammars reject into syntax that they accept.

// Filler is an argument list that the source does not have: it stands between
// the type arguments of a tag and its template.
const Filler = "(/**/)"

// typedTag handles tag<T>`text`.
func (c *condenser) typedTag(backtick int) {
	if c.dialect != JavaScript && c.last == backtick && c.follows(">") && !strings.HasSuffix(c.source[:backtick], "=>") {
		c.replace(backtick, backtick, Filler)
	}
}

// genericSignature ends the member before a line that opens with type
// parameters, which would be read as that member's type arguments.
func (c *condenser) genericSignature(at int) {
	rest := c.source[at:]
	if c.dialect == JavaScript || len(rest) < 2 || rest[0] != '<' || !IsWordByte(rest[1]) && rest[1] != '\n' {
		return
	}
	if len(c.open) == 0 || c.open[len(c.open)-1] != '{' {
		return
	}
	if c.followsOperand() || c.follows(">") && !strings.HasSuffix(c.source[:c.last], "=>") {
		c.replace(at, at, ";")
	}
}

// word handles what starts at a keyword.
func (c *condenser) word(start, end int) {
	switch word, rest := c.source[start:end], c.source[end:]; word {
	case "in", "out": // variance, as in <in out T>
		if c.dialect == JavaScript || len(rest) < 2 || rest[0] != ' ' || !IsWordByte(rest[1]) {
			return
		}
		afterIn := c.copied == start && c.lastWord() == "in"
		if (c.follows("<,") || afterIn) && !startsWithWord(rest[1:], "extends", "as", "in", "of", "instanceof", "satisfies") {
			c.replace(start, end+1, "")
		}
	}
}

func startsWithWord(s string, words ...string) bool {
	for _, word := range words {
		if rest, ok := strings.CutPrefix(s, word); ok && (rest == "" || !IsWordByte(rest[0])) {
			return true
		}
	}
	return false
}
