package api_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
)

var samples = map[string]string{
	"go":   "// One is documented.\nfunc One(a ...int) {}\ntype T[P any] struct{ F map[string]P }",
	"py":   "import typing as t\nclass A(t.Generic[T]):\n    @property\n    def One(self, a: 't.List[A]' = ()) -> int | None:\n        'Documented.'",
	"ts":   "class A<T> extends B<T> { constructor(readonly a: { b?: 1 }) {}\n /** Documented. */\n get One(): typeof a {} }\nexport * as x from '.'",
	"java": "record A<T extends A<T>>(int... a) implements B.C { /** Documented. */\n public static final char One = 'a'; enum E { X } }",
	"cs":   "record A<T>(int a) : B(a) where T : A<T> {\n#if DEBUG\n /// <summary>Documented.</summary>\n public const int One = 1;\n#endif\n}",
}

// After each step, the cached answer must be what an empty cache gives.
func TestCachedResultsEqualFreshOnes(t *testing.T) {
	for language, sample := range samples {
		tiers, project := open(t, language, sample), projects[language]
		file, fresh := filepath.Join(tiers.Project.Dir(), project.source), tiers
		fresh.Project.CacheDir = ""
		check := func(step string, wantCached bool) *api.Result {
			t.Helper()
			got, want := apitest.Extract(t, tiers, api.Source), apitest.Extract(t, fresh, api.Source)
			if got.Cached != wantCached || string(got.JSON) != string(want.JSON) || got.Stubs != want.Stubs {
				t.Errorf("%s, %s: cached is %v, and the stubs are:\n%s", language, step, got.Cached, got.Stubs)
			}
			return got
		}
		clean := check("at first", false)
		apitest.Contains(t, clean.Stubs, "One", "ocumented.")
		apitest.Write(t, file, project.head+sample+"\n")
		check("after a save of the same text", true)

		apitest.SaveAsUTF16(t, file)
		if saved := check("in UTF-16", false); string(saved.JSON) != string(clean.JSON) {
			t.Errorf("%s in UTF-16 gives:\n%s", language, saved.Stubs)
		}
		apitest.Write(t, file, project.head+strings.ReplaceAll(sample, "One", "Two")+"\n")
		apitest.Contains(t, check("after an edit", false).Stubs, "Two")

		entries, _ := filepath.Glob(filepath.Join(tiers.Project.CacheDir, "results", "*"))
		stored, err := os.ReadFile(entries[0])
		if err != nil {
			t.Fatal(err)
		}
		apitest.Write(t, entries[0], strings.ReplaceAll(string(stored), "Two", "Six"))
		check("with a damaged entry", false)
		check("once that is replaced", true)
	}
}

// A file that is cut anywhere gives an index or an error, and never a panic.
func TestHalfWrittenSources(t *testing.T) {
	for language, sample := range samples {
		tiers, project := open(t, language, ""), projects[language]
		tiers.Project.CacheDir = ""
		for i := range sample {
			for _, text := range []string{sample[:i], sample[:i] + sample[i+1:]} {
				apitest.Write(t, filepath.Join(tiers.Project.Dir(), project.source), project.head+text)
				if result, err := tiers.Extract(t.Context(), api.Source); err != nil {
					apitest.Contains(t, err.Error(), "no Java sources")
				} else if _, err := api.Parse(result.JSON); err != nil {
					t.Errorf("%q: %v", text, err)
				}
			}
		}
	}
}
