// Package charset turns a file's bytes into UTF-8, by the encoding that the file
// itself declares. It guesses none.
package charset

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// Text is Decode, with each run of bytes that are still not UTF-8 replaced by U+FFFD.
func Text(data []byte) []byte {
	text := Decode(data)
	if !utf8.Valid(text) {
		text = bytes.ToValidUTF8(text, []byte("\uFFFD"))
	}
	return text
}

// Decode returns a file's text, with LF line ends and no BOM. A BOM selects UTF-8 or
// UTF-16. A file that is not UTF-8 is read in the encoding that its first lines declare.
// If they declare none that is known, its bytes stay as they are. The result shares no
// memory with data.
func Decode(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // decoders replace, and never fail
	text = withLineFeeds(text)
	if !utf8.Valid(text) {
		text, _ = declared(text).NewDecoder().Bytes(text)
	}
	return text
}

// withLineFeeds takes a lone CR for a line end only where most lines end so.
// Elsewhere it may be part of a string, and git and editors count no line there.
func withLineFeeds(text []byte) []byte {
	cr, lf := []byte("\r"), []byte("\n")
	if !bytes.Contains(text, cr) {
		return text
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), lf)
	if bytes.Count(text, cr) > bytes.Count(text, lf) {
		text = bytes.ReplaceAll(text, cr, lf)
	}
	return text
}

// maxHeader is how far into a file its encoding may be declared. It is HTML's limit.
const maxHeader = 1024

// declaration matches the forms of declaration. Each has one group, for the encoding's name.
var declaration = lazy.Regexp(`(?i)` +
	`\A(?:.*\n)??[ \t\f]*(?:#|//|/\*|<\?php).*?coding[ \t]*[:=][ \t]*['"]?([\w.-]+)` + // Python, Ruby, Emacs and Vim
	`|\A<\?xml[^>]*\sencoding\s*=\s*['"]([\w.-]+)` +
	`|\bdeclare\s*\(\s*encoding\s*=\s*['"]([\w.-]+)` + // PHP
	`|<meta[^>]*charset\s*=\s*['"]?([\w.-]+)`)

// declared returns encoding.Nop where there is nothing to convert.
func declared(text []byte) encoding.Encoding {
	groups := declaration().FindStringSubmatch(string(text[:min(len(text), maxHeader)]))
	if groups == nil {
		return encoding.Nop
	}
	name := strings.ToLower(strings.Join(groups[1:], ""))
	for _, lineEnd := range [...]string{"-unix", "-dos", "-mac"} { // as Emacs adds them
		name = strings.TrimSuffix(name, lineEnd)
	}
	bare := strings.NewReplacer("-", "", "_", "").Replace(name)
	for _, label := range [...]string{name, strings.ReplaceAll(name, "_", "-"), cmp.Or(webLabel(bare), bare)} {
		// A declaration that reads as ASCII can't be in UTF-16, and the text is not in UTF-8.
		if found, err := htmlindex.Get(label); err == nil && found != encoding.Replacement && !strings.HasPrefix(bare, "utf") {
			return found
		}
	}
	return encoding.Nop
}

// webLabel gives the web's name for an encoding that Python, Ruby or Emacs call otherwise.
func webLabel(bare string) string {
	switch bare {
	case "cp932", "shiftjis", "mskanji":
		return "shift_jis"
	case "eucjp", "ujis", "cp51932", "eucjpms":
		return "euc-jp"
	case "cp949", "euckr", "uhc":
		return "euc-kr"
	case "cp936", "euccn":
		return "gbk"
	case "cp950":
		return "big5"
	case "cp874":
		return "windows-874"
	case "isolatin1", "latin":
		return "latin1"
	case "latin9":
		return "iso-8859-15"
	case "macroman":
		return "macintosh"
	}
	return ""
}
