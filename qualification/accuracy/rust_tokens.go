package accuracy

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A rustToken is a word, a literal or punctuation. Lines count from 1, and columns are bytes from 0.
type rustToken struct {
	text         string
	line, column int
	isWord       bool
	// partner is the index of the delimiter that closes this one, or else its own.
	partner int
}

// rustTokens leaves out comments. A SCIP index says what a name means, but not what
// is done with it, and the tokens around it tell that.
func rustTokens(source string) (tokens []rustToken) {
	var open []int
	line, lineStart := 1, 0
	for at := 0; at < len(source); {
		length, isWord := rustTokenLength(source[at:])
		text := source[at : at+length]
		if strings.TrimSpace(text) != "" && !strings.HasPrefix(text, "//") && !strings.HasPrefix(text, "/*") {
			if strings.Contains("([{", text) {
				open = append(open, len(tokens))
			} else if strings.Contains(")]}", text) && len(open) > 0 {
				tokens[open[len(open)-1]].partner, open = len(tokens), open[:len(open)-1]
			}
			tokens = append(tokens, rustToken{rustName(text, isWord), line, at - lineStart, isWord, len(tokens)})
		}
		if last := strings.LastIndexByte(text, '\n'); last >= 0 {
			line, lineStart = line+strings.Count(text, "\n"), at+last+1
		}
		at += length
	}
	return tokens
}

func isRustWord(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func rustTokenLength(text string) (length int, isWord bool) {
	through := func(from int, end string) int {
		if at := strings.Index(text[min(from, len(text)):], end); at >= 0 {
			return from + at + len(end)
		}
		return len(text)
	}
	word := len(text) - len(strings.TrimLeftFunc(text, isRustWord))
	hashes := len(text[word:]) - len(strings.TrimLeft(text[word:], "#"))
	_, size := utf8.DecodeRuneInString(text)
	switch prefix := text[:word]; {
	case (prefix == "r" || prefix == "br" || prefix == "cr") && strings.HasPrefix(text[word+hashes:], `"`):
		return through(word+hashes+1, `"`+text[word:word+hashes]), false
	case prefix == "r" && hashes == 1:
		return len(text) - len(strings.TrimLeftFunc(text[2:], isRustWord)), true
	case word > 0:
		return word, true
	case strings.HasPrefix(text, "//"):
		return through(0, "\n"), false
	case strings.HasPrefix(text, "/*"):
		return rustCommentLength(text), false
	case text[0] == '"':
		for length = 1; length < len(text) && text[length] != '"'; length++ {
			if text[length] == '\\' {
				length++
			}
		}
		return min(length+1, len(text)), false
	case strings.HasPrefix(text, `'\`):
		return through(3, "'"), false
	case text[0] == '\'':
		if _, size := utf8.DecodeRuneInString(text[1:]); strings.HasPrefix(text[1+size:], "'") {
			return size + 2, false
		}
		return len(text) - len(strings.TrimLeftFunc(text[1:], isRustWord)), false // a lifetime
	case strings.HasPrefix(text, "::"), strings.HasPrefix(text, "->"):
		return 2, false
	}
	return size, false
}

func rustCommentLength(text string) int {
	for at, depth := 0, 0; at+1 < len(text); at++ {
		switch text[at : at+2] {
		case "/*":
			depth, at = depth+1, at+1
		case "*/":
			if depth, at = depth-1, at+1; depth == 0 {
				return at + 1
			}
		}
	}
	return len(text)
}

// rustName takes the mark off a raw identifier.
func rustName(text string, isWord bool) string {
	if isWord {
		return strings.TrimPrefix(text, "r#")
	}
	return text
}
