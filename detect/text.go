package detect

import (
	"bytes"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text turns a file's bytes into valid UTF-8 with LF line ends and no BOM. A BOM
// selects UTF-8 or UTF-16, and a byte that is not valid becomes U+FFFD.
func Text(data []byte) []byte {
	decoder := transform.Chain(unicode.BOMOverride(transform.Nop), unicode.UTF8.NewDecoder())
	text, _, _ := transform.Bytes(decoder, data) // these decoders replace; they never fail
	if crlf := []byte("\r\n"); bytes.Contains(text, crlf) {
		return bytes.ReplaceAll(text, crlf, crlf[1:])
	}
	return text
}
