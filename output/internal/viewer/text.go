package viewer

import (
	"strconv"
	"unicode/utf8"
)

// pack appends a number that is not negative, five bits to a character, lowest
// first. The characters run from '?' to '~', and those from '_' on say "more".
func pack(dst []byte, n int) []byte {
	for ; n >= 32; n >>= 5 {
		dst = append(dst, '_'+byte(n&31))
	}
	return append(dst, '?'+byte(n))
}

// packSigned keeps the sign in the lowest bit.
func packSigned(dst []byte, n int) []byte {
	if n < 0 {
		return pack(dst, -2*n-1)
	}
	return pack(dst, 2*n)
}

func appendInt(dst []byte, n int64) []byte { return append(strconv.AppendInt(dst, n, 10), '\t') }

func appendField(dst []byte, s string) []byte { return append(appendText(dst, s), '\t') }

func appendFields(dst []byte, fields ...string) []byte {
	for _, s := range fields {
		dst = appendField(dst, s)
	}
	return dst
}

// escapes gives the letter that follows a backslash in place of a byte: the
// chunk's separators, what an HTML parser would change, and "<", without which
// no text can end its element.
var escapes = [256]byte{'\\': '\\', '\t': 't', '\n': 'n', '\r': 'r', 0: '0', '<': 'l'}

// appendText percent-encodes bytes that are not UTF-8, as IDs do in graph.json.
func appendText(dst []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	start := 0
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case escapes[c] != 0:
			dst, start = append(append(dst, s[start:i]...), '\\', escapes[c]), i+1
		case c >= utf8.RuneSelf:
			_, size := utf8.DecodeRuneInString(s[i:])
			if size == 1 {
				dst, start = append(append(dst, s[start:i]...), '%', hex[c>>4], hex[c&15]), i+1
			}
			i += size - 1
		}
	}
	return append(dst, s[start:]...)
}
