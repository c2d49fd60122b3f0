package parse

import (
	"testing"
	"unicode/utf8"

	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func FuzzUndeclaredBytes(f *testing.F) {
	f.Add("// \x8b@\x94\\\nint gr\xf6\xdfe(char *s) { return f(\"\x95\\\"); }\n")
	f.Add("# Caf\xe9\n/** \xe9 */ class \xe9 { void \xfc() {} }\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, dialect := range []string{"c", "java", "markdown"} {
			found, err := facts.Decode(readUndeclared(all.Dialect(dialect), []byte(text)).Encode())
			if err != nil {
				t.Fatal(err)
			}
			for _, d := range found.Decls {
				if shown := d.Symbol + d.Signature + d.Doc; !utf8.ValidString(shown) || spellProse(shown) != shown {
					t.Fatalf("%s publishes %q", dialect, shown)
				}
			}
		}
	})
}
