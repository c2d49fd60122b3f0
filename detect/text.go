package detect

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file's bytes into valid UTF-8 with LF line ends and no BOM. A BOM
// selects UTF-8 or UTF-16, and a run of bytes that are not valid becomes U+FFFD.
// The result shares no memory with data.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // its decoders replace, and never fail
	// Each repair copies, and few files need one.
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) {
		text = bytes.ReplaceAll(text, crlf, crlf[1:])
	}
	return text
}
