package markdown_test

import (
	"os"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/lang/facts"
	"github.com/compass-graph/compass/internal/lang/markdown"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func extract(text string) *facts.File { return markdown.Languages()[0].Extract([]byte(text)) }

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", markdown.Languages()...) }

func TestSectionsSpanTheirSubsections(t *testing.T) {
	file := extract("# One\n\n[![badge](b.svg)](x)\n\nFirst *words*\nhere.\n\n## Two\nSee\n[it](a.md).\n# Three\n")
	type span struct {
		name, doc  string
		start, end int32
	}
	var got []span
	for _, d := range file.Decls {
		if d.Kind == facts.Section {
			got = append(got, span{d.Name, d.Doc, d.Line, d.EndLine})
		}
	}
	want := [...]span{{"One", "First words here.", 1, 10}, {"Two", "See it.", 8, 10}, {"Three", "", 11, 11}}
	if len(got) != len(want) || [3]span(got) != want {
		t.Errorf("sections = %v, want %v", got, want)
	}
	if line := file.Refs[len(file.Refs)-1].Line; line != 10 {
		t.Errorf("the link is on line %d, want 10", line)
	}
}

func TestTextPastALimitCostsOnlyItself(t *testing.T) {
	for _, excess := range []string{"> ", "- ", "[a](", "*a _"} {
		file := extract("# Before\n\n" + strings.Repeat(excess, 200_000) + "x\n\n# After\n")
		if len(file.Diagnostics) != 1 || file.Diagnostics[0].Line != 3 || file.Decls[len(file.Decls)-2].Name != "After" {
			t.Errorf("%q: diagnostics %v, %d declarations", excess, file.Diagnostics, len(file.Decls))
		}
	}
}

func FuzzExtract(f *testing.F) {
	f.Add("---\na: b\n---\n# A {#x}\n[a](b#c) <a id=x href='y'>\n\nB\n-\n# A\n# A-1\n# A\n")
	f.Fuzz(func(t *testing.T, text string) {
		seen := map[string]bool{}
		for _, d := range extract(strings.ToValidUTF8(text, "")).Decls {
			if d.Kind == facts.Section && (d.Symbol == "" || seen[d.Symbol]) {
				t.Errorf("the anchor %q is empty or repeated", d.Symbol)
			}
			seen[d.Symbol] = true
		}
	})
}

func BenchmarkExtract(b *testing.B) {
	text, err := os.ReadFile("../../../docs/languages.md")
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		markdown.Languages()[0].Extract(text)
	}
}
