package detect

import (
	"bytes"
	"testing"
	"unicode/utf8"

	"github.com/compass-graph/compass/detect/internal/rules"
)

func FuzzText(f *testing.F) {
	f.Add([]byte("# coding: sjis\r\x94\\\r"))
	f.Add([]byte("<?xml encoding='gbk'?>\r\n\xff"))
	f.Fuzz(func(t *testing.T, data []byte) {
		text := Text(data)
		if !utf8.Valid(text) {
			t.Fatalf("%q is not UTF-8", text)
		}
		if utf8.Valid(data) && !bytes.ContainsAny(data, "\r\ufeff") && !bytes.Equal(text, data) {
			t.Fatalf("clean text became %q", text)
		}
	})
}

// Whatever comes before it, the last line that matches has the say.
func FuzzAttributes(f *testing.F) {
	f.Add("[attr]m -linguist-generated\n\"a\\056py\" m !x =\n*.py linguist-vendored=false")
	f.Fuzz(func(t *testing.T, text string) {
		scope := rules.Top(&rules.Settings{})
		scope.AddAttributes(text + "\na.py linguist-generated\n")
		if claims := scope.Claims("a.py"); claims.Generated != rules.Affirmed {
			t.Fatalf("%+v", claims)
		}
	})
}
