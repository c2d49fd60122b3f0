package markup

// This file finds where the code inside markup ends, without parsing it.

import "strings"

// A scanner goes through JavaScript a token at a time, past strings and comments.
type scanner struct {
	text string
	// start and at are the ends of the last token.
	start, at int
	// braces holds '{' for each open brace, and '`' for each open substitution.
	braces []byte
	// brackets counts the open parentheses and square brackets.
	brackets int
	// afterOperand tells a division from a regular expression, and a comparison from a tag.
	afterOperand bool
	// retreats counts the quotes and slashes that nothing closed.
	retreats int
}

// next returns the next token, or "" at the end. A '}' that closes nothing is the end too.
func (s *scanner) next() string {
	s.skipSpace()
	s.start = s.at
	if s.at == len(s.text) || s.retreats > maxRetreats || s.text[s.at] == '}' && len(s.braces) == 0 {
		return ""
	}
	wasOperand, b := s.afterOperand, s.text[s.at]
	s.at++
	s.afterOperand = true
	switch b {
	case '"', '\'':
		s.literal(b)
	case '`':
		s.template()
	case '/':
		s.afterOperand = !wasOperand && s.literal('/')
	case '{':
		s.braces, s.afterOperand = append(s.braces, b), false
	case '}':
		opener := s.braces[len(s.braces)-1]
		s.braces = s.braces[:len(s.braces)-1]
		if opener == '`' {
			s.template()
		}
	case '(', '[':
		s.brackets++
		s.afterOperand = false
	case ')', ']':
		s.brackets--
	case '!':
		s.afterOperand = wasOperand // x! is an operand, and !x has yet to come
	default:
		length := wordLength(s.text[s.start:])
		s.at = s.start + max(length, 1)
		s.afterOperand = length > 0 && !isAmong(" return typeof case in of else yield await void ", s.text[s.start:s.at])
	}
	return s.text[s.start:s.at]
}

func (s *scanner) skipSpace() {
	for s.at < len(s.text) {
		if isSpace(s.text[s.at]) {
			s.at++
		} else if length := commentLength(s.text[s.at:]); length > 0 {
			s.at += length
		} else {
			return
		}
	}
}

// literal skips a string or a regular expression, if it ends on its line.
func (s *scanner) literal(closer byte) bool {
	inClass := false
	for at := s.at; at < len(s.text) && s.text[at] != '\n'; at++ {
		switch b := s.text[at]; {
		case b == '\\':
			at++
		case closer == '/' && (b == '[' || b == ']'):
			inClass = b == '['
		case b == closer && !inClass:
			s.at = at + 1
			return true
		}
	}
	s.retreats++
	return false
}

// template skips to the end of a template, or into its next substitution.
func (s *scanner) template() {
	for ; s.at < len(s.text); s.at++ {
		switch rest := s.text[s.at:]; {
		case rest[0] == '\\' && len(rest) > 1:
			s.at++
		case rest[0] == '`':
			s.at++
			return
		case strings.HasPrefix(rest, "${"):
			s.at += len("${")
			s.braces, s.afterOperand = append(s.braces, '`'), false
			return
		}
	}
}

func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		return indexOrEnd(text, "\n")
	case strings.HasPrefix(text, "/*"):
		return min(len("/*")+indexOrEnd(text[2:], "*/")+len("*/"), len(text))
	}
	return 0
}

func wordLength(text string) int {
	length := 0
	for length < len(text) {
		if b := text[length]; !isLetter(b) && b != '_' && b != '$' && (b < '0' || b > '9') {
			break
		}
		length++
	}
	return length
}

// outermost returns the offsets at which a token stands outside all brackets, and is no member's name.
func outermost(code, wanted string) (offsets []int) {
	s, previous := scanner{text: code}, ""
	for isOutside := true; ; isOutside = s.brackets == 0 && len(s.braces) == 0 {
		token := s.next()
		if token == "" {
			return offsets
		}
		if isOutside && token == wanted && previous != "." && previous != "" {
			offsets = append(offsets, s.start)
		}
		previous = token
	}
}

// cutAt splits code around the first outermost token that is as wanted.
func cutAt(code span, wanted string) (before, after span, found bool) {
	for _, at := range outermost(code.text, wanted) {
		return code.upTo(at), code.from(at + len(wanted)), true
	}
	return code, code.from(len(code.text)), false
}

// braces reads {code}, and returns the code. It returns nothing where the brace is never closed.
func (r *reader) braces() []Part {
	return r.codeFrom(r.at, r.at+1)
}

// codeFrom is braces for code that starts some way after its brace.
func (r *reader) codeFrom(open, start int) (code []Part) {
	s := scanner{text: r.text, at: start}
	scripts := len(r.Scripts)
	for r.retreats+s.retreats <= maxRetreats {
		s.skipSpace()
		if r.framework == Astro && !s.afterOperand && r.nesting < maxNesting && r.startsMarkup(r.text[s.at:]) {
			// The bracket stays on the line of a `return` before it.
			code = append(code, Part{r.text[start:s.at] + "[", r.line(start)})
			r.at = s.at
			code = append(code, r.astroMarkup()...)
			start, s.at, s.afterOperand = r.at, r.at, true
			continue
		}
		if rest := r.text[s.at:]; len(rest) > 2 && rest[:2] == "</" && isLetter(rest[2]) || s.next() == "" {
			break // an end tag is no code, so the brace was left open
		}
	}
	r.retreats += s.retreats
	if s.at == len(r.text) || r.text[s.at] != '}' || len(s.braces) > 0 {
		r.Scripts = r.Scripts[:scripts]
		r.retreat(open, r.lineEnd(open))
		return nil
	}
	r.at = s.at + 1
	return append(code, r.part(r.span(start, s.at)))
}
