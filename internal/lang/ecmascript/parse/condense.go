package parse

import (
	"strings"
	"unicode/utf8"
)

// longString is the size past which a string's text is of no use: it is no
// specifier and no key.
const longString = 1024

// A condenser copies source without what only costs the parser time: indentation,
// comments on lines of their own and the text of very long strings. The grammars
// read each of those a character at a time, and again wherever a semicolon may be
// implied.
//
// Without parsing it can't always tell a regular expression from a division, or
// code from JSX text. So it removes only what is harmless to lose if it has
// misjudged the line before, and leaves all other comments to the parser.
type condenser struct {
	source  string
	dialect Dialect
	out     []byte
	docs    []Doc
	copied  int // source before this offset is dealt with
	last    int // the end of the last token
	// line is that of the offset counted in the source.
	line, counted int
	// open holds the brackets around this point, with '$' for a template's substitution.
	open []byte
}

func condense(source string, dialect Dialect) (string, []Doc) {
	c := condenser{source: source, dialect: dialect, line: 1, out: make([]byte, 0, min(len(source), 1<<18))}
	for at := c.lineStart(0); at < len(source); {
		b := source[at]
		switch b {
		case ' ', '\t':
			at++
			continue
		case '\n':
			at = c.lineStart(at + 1)
			continue
		case '"', '\'':
			at = c.quoted(at)
		case '`':
			c.typedTag(at)
			at = c.template(at + 1)
		case '/':
			if end := commentEnd(source, at); end > at {
				at = end
				continue
			}
			at = c.slash(at)
		case '!':
			c.nonNull(at)
			at++
		case '{', '(', '[':
			c.open = append(c.open, b)
			at++
		case '}', ')', ']':
			at = c.closing(at)
		default:
			start := at
			if at++; IsWordByte(b) {
				for at < len(source) && IsWordByte(source[at]) {
					at++
				}
				at = c.word(start, at)
			}
		}
		c.last = at
	}
	c.replace(len(source), len(source), "")
	return string(c.out), c.docs
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(b byte) bool {
	return b|0x20 >= 'a' && b|0x20 <= 'z' || b >= '0' && b <= '9' || b == '_' || b == '$' || b >= 0x80
}

// replace copies the source up to start, and then text in place of the part up to end.
func (c *condenser) replace(start, end int, text string) {
	c.out = append(append(c.out, c.source[c.copied:start]...), text...)
	c.copied = end
}

// lineStart drops the indentation and comments that open a line.
func (c *condenser) lineStart(at int) int {
	for s := c.source; ; {
		start := at
		for at < len(s) && (s[at] == ' ' || s[at] == '\t') {
			at++
		}
		end := commentEnd(s, at)
		if end > start {
			c.replace(start, end, "")
		}
		if end == at {
			c.genericSignature(at)
			return at
		}
		for range strings.Count(s[at:end], "\n") {
			c.out = append(c.out, '\n')
		}
		if body, ok := docBody(s[at:end]); ok {
			c.line, c.counted = c.line+strings.Count(s[c.counted:at], "\n"), at
			c.docs = append(c.docs, Doc{body, c.line, len(c.out)})
		}
		at = end
	}
}

// commentEnd returns the end of the comment that starts at an offset, or the offset.
func commentEnd(s string, at int) int {
	switch rest := s[at:]; {
	case strings.HasPrefix(rest, "//"):
		if size := strings.IndexByte(rest, '\n'); size >= 0 {
			return at + size
		}
		return len(s)
	case strings.HasPrefix(rest, "/*"):
		if size := strings.Index(rest[2:], "*/"); size >= 0 {
			return at + size + 4
		}
	}
	return at
}

// follows reports whether the last token ends in one of these bytes.
func (c *condenser) follows(set string) bool {
	return c.last > 0 && strings.IndexByte(set, c.source[c.last-1]) >= 0
}

// lastWord returns the last token if it is a word.
func (c *condenser) lastWord() string {
	start := c.last
	for start > 0 && IsWordByte(c.source[start-1]) {
		start--
	}
	return c.source[start:c.last]
}

// followsOperand reports whether the last token can end an expression or a type.
func (c *condenser) followsOperand() bool {
	switch c.lastWord() {
	case "":
		return c.follows(")]}\"'`")
	case "return", "typeof", "case", "of", "in", "else", "yield", "await", "extends", "as", "is", "new", "default", "async":
		return false
	}
	return true
}

func (c *condenser) quoted(start int) int {
	end, isClosed := stringEnd(c.source, start)
	if isClosed && end-1-start > longString && c.follows("=(,:[+") && !strings.Contains(c.source[start:end], "\n") {
		c.replace(start+1, end-1, "…")
	}
	return end
}

// stringEnd returns the end of the string that starts at an offset, or of its line if it is not closed.
func stringEnd(s string, start int) (end int, isClosed bool) {
	for at := start + 1; at < len(s); at++ {
		switch s[at] {
		case '\\':
			at++
		case '\n':
			return at, false
		case s[start]:
			return at + 1, true
		}
	}
	return len(s), false
}

// template skips to the end of a template, or into its next substitution.
func (c *condenser) template(at int) int {
	for s := c.source; at < len(s); at++ {
		switch {
		case s[at] == '\\':
			// The grammar allows no escape in a template type.
			if at++; c.dialect != JavaScript && at < len(s) && s[at] != '\n' && s[at] < utf8.RuneSelf {
				c.replace(at-1, at+1, disguise(s[at-1:at+1]))
			}
		case s[at] == '`':
			return at + 1
		case s[at] == '$' && strings.HasPrefix(s[at:], "${"):
			c.open = append(c.open, '$')
			return at + 2
		}
	}
	return len(c.source)
}

func (c *condenser) closing(at int) int {
	top := len(c.open) - 1
	if c.source[at] != '}' {
		if top >= 0 && (c.open[top] == '(' || c.open[top] == '[') {
			c.open = c.open[:top]
		}
		return at + 1
	}
	for ; top >= 0; top-- { // JSX text may have left other brackets open
		opener := c.open[top]
		c.open = c.open[:top]
		if opener == '$' {
			return c.template(at + 1)
		}
		if opener == '{' {
			break
		}
	}
	return at + 1
}

// slash skips a regular expression.
func (c *condenser) slash(start int) int {
	s := c.source
	if strings.HasPrefix(s[start:], "/*") { // never closed
		return len(s)
	}
	if c.followsOperand() || c.follows("<") {
		return start + 1
	}
	inClass := false
	for at := start + 1; at < len(s); at++ {
		switch s[at] {
		case '\\':
			at++
		case '[', ']':
			inClass = s[at] == '['
		case '\n':
			return at
		case '/':
			if !inClass {
				return at + 1
			}
		}
	}
	return len(s)
}
