package rust

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/lang/facts"
)

func TestPreludeParses(t *testing.T) {
	if diagnostics := loadPrelude().unit.Facts.Diagnostics; len(diagnostics) > 0 {
		t.Error(diagnostics)
	}
}

func TestDeclarationsAreDescribed(t *testing.T) {
	file := extract([]byte(`//! Keeps things.
//!
//! At length.

/// A box.
#[derive(Clone)]
pub(crate) struct Crate<T>(T);

gated! {
    impl<T> Crate<T> {
        /// Opens it.
        pub async fn r#open(
            &self,
        ) -> &T { &self.0 }
    }
}
const LIMIT: u8 = 3;
`))
	got := []string{file.Decls[facts.Root].Doc}
	for _, d := range file.Decls {
		if d.IsNode() {
			got = append(got, fmt.Sprintf("%s|%d-%d|%s|%s|%s", d.Symbol, d.Line, d.EndLine, d.Visibility, d.Signature, d.Doc))
		}
	}
	want := []string{
		"Keeps things.",
		"Crate|7-7|internal|pub(crate) struct Crate<T>(T)|A box.",
		"Crate.open|12-14|public|pub async fn r#open( &self, ) -> &T|Opens it.",
		"LIMIT|17-17|private|const LIMIT: u8|",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestNestingPastALimitIsReported(t *testing.T) {
	for name, body := range map[string]string{
		"parentheses": strings.Repeat("(", 5000) + "1" + strings.Repeat(")", 5000),
		"calls":       "a" + strings.Repeat(".b()", 5000),
		"macros":      strings.Repeat("m!(", 100) + "f()" + strings.Repeat(")", 100),
		"types":       "let x: " + strings.Repeat("Box<", 5000) + "u8" + strings.Repeat(">", 5000) + ";",
	} {
		file := extract([]byte("fn deep() { " + body + " }\nfn after() {}\n"))
		if len(file.Diagnostics) != 1 || !strings.HasPrefix(file.Diagnostics[0].Message, "skipped") {
			t.Errorf("%s: diagnostics %v", name, file.Diagnostics)
		}
		if !slices.ContainsFunc(file.Decls, func(d facts.Decl) bool { return d.Symbol == "after" }) {
			t.Errorf("%s: the next function is lost", name)
		}
	}
}

// A file that is being typed lacks any of its parts.
func TestAnyCutOfAFileKeepsWhatPrecedesIt(t *testing.T) {
	for _, name := range []string{"macros", "values", "traits"} {
		archive, err := os.ReadFile("testdata/" + name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		_, source, _ := strings.Cut(string(archive), "-- src/lib.rs --")
		for end := 0; end < len(source); end += 11 {
			file := extract([]byte("fn first() {}\n" + source[:end]))
			if !slices.ContainsFunc(file.Decls, func(d facts.Decl) bool { return d.Symbol == "first" }) {
				t.Fatalf("%s cut at %d: the first function is lost", name, end)
			}
		}
	}
}
