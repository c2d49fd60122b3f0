package main

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/all"
	"github.com/compass-graph/compass/internal/lang/facts"
)

func languageOf(t testing.TB, name string) *lang.Language {
	for _, l := range detect.Languages() {
		if slices.Contains(l.Extensions, path.Ext(name)) {
			return lang.ByDialect(all.Languages())[l.Dialect]
		}
	}
	t.Fatalf("%s is in no language", name)
	return nil
}

func load(t testing.TB, name string) []txtar.File {
	archive, err := txtar.ParseFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func TestCurrentSyntaxParses(t *testing.T) {
	for _, file := range load(t, "valid.txtar") {
		for probe := range strings.SplitSeq(string(file.Data), "\n\n") {
			if d := syntaxError(languageOf(t, file.Name).Extract([]byte(probe + "\n"))); d != nil {
				t.Errorf("%s: %s on line %d of\n%s", file.Name, d.Message, d.Line, probe)
			}
		}
	}
}

func TestPlantedFaultsDoNoHarm(t *testing.T) {
	folder := t.TempDir()
	for _, file := range load(t, "planted.txtar") {
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var details strings.Builder
	s := survey{plant: 1, details: &details}
	for s.seed = range 12 {
		if err := s.read(folder, nil); err != nil {
			t.Fatal(err)
		}
	}
	if len(s.harms) != len(faults) {
		t.Errorf("faults were planted in %d of %d languages", len(s.harms), len(faults))
	}
	if lines := slices.Compact(slices.Sorted(strings.Lines(details.String()))); len(lines) > 0 {
		t.Error(strings.ReplaceAll(strings.Join(lines, ""), folder, ""))
	}
}

// The measure must be able to fail: this extractor does what go/parser's own recovery did.
func TestHarmIsNoticed(t *testing.T) {
	language := *languageOf(t, "a.go")
	extract := language.Extract
	language.Extract = func(text []byte) *facts.File {
		return extract([]byte(strings.NewReplacer("if x {", "", "}\n\nfunc b() {", "\n\n").Replace(string(text))))
	}
	const text = "package p\n\nfunc a() {\n\tb()\n}\n\nfunc b() {\n\ta()\n}\n"
	s := survey{details: io.Discard}
	s.plantFaults("a.go", &language, text, extract([]byte(text)), rand.New(rand.NewPCG(1, 0)))
	if h := s.harms["go"]; h.costly == 0 || h.moved == 0 || h.misplaced == 0 {
		t.Errorf("%+v", *h)
	}
}

// Kotlin's scanner reads such an annotation up to a space, and doesn't stop at the end of the text.
func TestAnnotationAtTheEndIsAnError(t *testing.T) {
	for _, text := range []string{"class K\n@Inj", "val a: Int\n  @A(b"} {
		if syntaxError(languageOf(t, "a.kt").Extract([]byte(text))) == nil {
			t.Errorf("%q has no diagnostic", text)
		}
	}
}

// FuzzMending checks that no text crashes a language's rewrites, or moves a site off its lines.
func FuzzMending(f *testing.F) {
	files := slices.Concat(load(f, "valid.txtar"), load(f, "planted.txtar"))
	for i, file := range files {
		f.Add(uint8(i), file.Data[:len(file.Data)/2])
		f.Add(uint8(i), file.Data[len(file.Data)/3:])
	}
	f.Fuzz(func(t *testing.T, which uint8, text []byte) {
		if !utf8.Valid(text) {
			t.Skip()
		}
		lines := bytes.Count(text, []byte("\n")) + 1
		for _, ref := range languageOf(t, files[int(which)%len(files)].Name).Extract(text).Refs {
			if ref.Line < 1 || int(ref.Line) > lines {
				t.Errorf("a site on line %d of %d", ref.Line, lines)
			}
		}
	})
}

// The grammar takes "return" for the member's name.
func TestADanglingDotCostsItsLine(t *testing.T) {
	const before, after = "impl A {\n    fn f(&self) -> P {\n        match g() {\n            P::R(e) => {\n                if let Some(c) = h()? {\n",
		"                    return P::R(Ok(c));\n                }\n            }\n            P::Q => {}\n        };\n    }\n}\nstruct B;\nfn k() {}\n"
	extract := languageOf(t, "a.rs").Extract
	broken := extract([]byte(before + "                    x = foo.\n" + after))
	if _, lost := lostSymbols(extract([]byte(before+after)), broken); lost > 0 {
		t.Errorf("%d symbols were lost", lost)
	}
	if d := syntaxError(broken); d == nil || d.Line != 6 {
		t.Errorf("the diagnostic is %+v, and should be on line 6", d)
	}
}
