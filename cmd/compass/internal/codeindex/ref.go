package codeindex

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// A ref ties a section to a package, a symbol or a whole file, as it was.
type ref struct {
	source int // counted from 1 among the page's
	// file is from the root, and empty for a package. name is empty for a file.
	file, name, kind, hash string
}

const fileKind = "file"

// escape percent-encodes what could end a ref or the comment around it.
func escape(text, also string) string {
	var out []byte
	copied := 0
	for i := range len(text) {
		b := text[i]
		if b >= 'a' && b <= 'z' {
			continue
		}
		if b <= ' ' || b == 0x7f || strings.IndexByte("%<>[]`", b) >= 0 || strings.IndexByte(also, b) >= 0 || b == '-' && i > 0 && text[i-1] == '-' {
			out, copied = fmt.Appendf(out, "%s%%%02X", text[copied:i], b), i+1
		}
	}
	return string(out) + text[copied:]
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

func locator(file, name string) string {
	return strings.TrimSuffix(escape(file, "#:")+"#"+escape(name, "#"), "#")
}

func (r ref) String() string {
	start := "src-" + strconv.Itoa(r.source)
	if r.file == "" {
		return start + "#package:" + escape(r.name, "") + "@" + r.hash
	}
	return start + "#symbol:" + locator(r.file, r.name) + ":" + r.kind + "@" + r.hash
}

var refForm = lazy.Regexp(`^src-(\d{1,6})#(?:package:(.+)|symbol:([^#]+)(?:#(.+))?:([^:]+))@(\w+)$`)

func parseRef(text string) (ref, bool) {
	match := refForm().FindStringSubmatch(text)
	if match == nil {
		return ref{}, false
	}
	source, _ := strconv.Atoi(match[1]) // a few digits
	return ref{source, unescape(match[3]), unescape(match[2] + match[4]), match[5], match[6]}, true
}
