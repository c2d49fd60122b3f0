package record

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/compass-graph/compass/graphdoc"
)

func TestRecords(t *testing.T) {
	for want, got := range map[string][]byte{
		`{"id":"store/db.go#DB.Close","label":"DB.Close","name":"Close","kind":"method","file_type":"code","language":"go","source_file":"store/db.go","source_location":"L41","line":41,"end_line":58,"visibility":"public","signature":"func (db *DB) Close() error","community":1287745511}`: AppendNode(nil, &graphdoc.Node{
			ID: "store/db.go#DB.Close", Label: "DB.Close", Name: "Close", Kind: "method", FileType: "code", Language: "go",
			SourceFile: "store/db.go", Line: 41, EndLine: 58, Visibility: "public", Signature: "func (db *DB) Close() error", Community: 1287745511,
		}),
		`{"id":"a#%FF","doc":"�","test":true,"generated":true,"unresolved_calls":2}`: AppendNode(nil, &graphdoc.Node{
			ID: "a#\xff", Doc: "\xff", Test: true, Generated: true, UnresolvedCalls: 2,
		}),
		`{"source":"main.go#run","target":"store/db.go#DB.Close","relation":"calls","confidence":"EXTRACTED","source_file":"main.go","source_location":"L12","lines":"12,30","weight":2}`: AppendLink(nil, &graphdoc.Link{
			Source: "main.go#run", Target: "store/db.go#DB.Close", Relation: "calls", Confidence: "EXTRACTED", SourceFile: "main.go", Lines: []int{12, 30}, Weight: 2,
		}),
		`{"source":"a","target":"b","context":"type","rule":"r","source_location":"L3","weight":1}`: AppendLink(nil, &graphdoc.Link{
			Source: "a", Target: "b", Context: "type", Rule: "r", Lines: []int{3}, Weight: 1,
		}),
	} {
		if string(got) != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func checkString(t *testing.T, s string) {
	encoded := AppendString(nil, s)
	var got string
	if err := json.Unmarshal(encoded, &got); err != nil || got != string([]rune(s)) {
		t.Fatalf("%q became %s: %v", s, encoded, err)
	}
	if !utf8.Valid(encoded) || strings.ContainsAny(string(encoded), "\n\r\u0085\u2028\u2029") {
		t.Fatalf("%q became %q, which is not one line of UTF-8", s, encoded)
	}
}

func TestEveryByteAtEveryPlace(t *testing.T) {
	for size := 1; size <= 18; size++ {
		for at := range size {
			for c := range 256 {
				s := []byte(strings.Repeat("x", size))
				s[at] = byte(c)
				checkString(t, string(s))
			}
		}
	}
}

func FuzzString(f *testing.F) {
	f.Add("é\u2028\u0085😀\xed\xa0\x80\"\\")
	f.Fuzz(checkString)
}
