package rust

import (
	"regexp"
	"strings"
	"testing"
)

// A matcher's pattern compiles, unless it nests too deeply, and no string's contents reach a shape.
func FuzzMacroTokens(f *testing.F) {
	for _, seed := range []string{`$($k:expr => $v:expr),* $(,)?`, `@inner [$($t:tt)*] 'a' 'b "c\"" r#"d"#`, `$( $x`, `$ ( ) +`, "/* */ $crate::é!{ 1.0 }"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		tokens := tokenTrees(text)
		if _, err := regexp.Compile(patternOf(tokens)); err != nil && len(text) < 200 && strings.ToValidUTF8(text, "") == text {
			t.Errorf("%q: %v", text, err)
		}
		if shape := shapeOf(tokens); strings.Contains(strings.ReplaceAll(shape, `""`, ""), `"`) {
			t.Errorf("%q has the shape %q", text, shape)
		}
		transcribe(new(strings.Builder), tokens, metaPrefix)
	})
}
