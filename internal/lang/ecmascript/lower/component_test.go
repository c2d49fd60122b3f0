package lower

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/internal/lang/ecmascript/markup"
	"github.com/compass-graph/compass/internal/lang/facts"
)

var frameworks = map[string]markup.Framework{".vue": markup.Vue, ".svelte": markup.Svelte, ".astro": markup.Astro}

// calls lists the callees that are spelled as names, each with its line.
func calls(f *facts.File) (sites []string) {
	for _, ref := range f.Refs {
		if name := f.Text(f.Expr(f.Expr(ref.Target).X)); ref.Kind == facts.Calls {
			sites = append(sites, fmt.Sprintf("%s:%d", name, ref.Line))
		}
	}
	slices.Sort(sites)
	return sites
}

// In these, each name that is called ends in the number of its line.
var numbered = map[markup.Framework]string{
	markup.Vue: `<template>
  <p :a="f2()"
     v-for="x in f3()" :b="[ // a comment
       f4(), '&#10;',
     ]" @click="f5">
    {{
      f7()
    }}
  </p>
</template>
<script setup>f11()</script>`,
	markup.Svelte: `{#each f1() as x
  (f2())}
  <F3 a="b
    {f4()}" use:f4 />
{:else}
  {f6( // }
  )}
{/each}
<script>f9()</script>`,
	markup.Astro: `---
f2()
---
{f4(() =>
  <F5
    a={f6()}>text
  </F5>,
  f8())}
<script>
  f10()
</script>`,
}

func TestMarkupLines(t *testing.T) {
	for framework, source := range numbered {
		f := ExtractComponent([]byte(source), framework)
		sites := calls(f)
		if want := strings.Count(strings.ToLower(source), "f") - strings.Count(source, "v-for") - strings.Count(source, "</F"); len(sites) != want {
			t.Errorf("got %v, want %d calls", sites, want)
		}
		for _, site := range sites {
			if name, line, _ := strings.Cut(site, ":"); name[1:] != line {
				t.Errorf("%s is called on line %s", name, line)
			}
		}
		if len(f.Diagnostics) > 0 {
			t.Errorf("got %v", f.Diagnostics)
		}
	}
}

func TestAHalfTypedLineOfMarkupCostsOnlyItself(t *testing.T) {
	const script = "<script>\nfunction kept() { inScript(\"a\") }\n</script>\n"
	shared := []string{`<p class="abc`, `<p class='abc`, `<p`, `<p a=`, `<!-- note`}
	braces := []string{`{foo(`, `{foo(}`, `{foo("abc}`, "{`abc", `<p a={foo(`, `<p a={foo(}>`, `{[{`}
	for framework, c := range map[markup.Framework]struct {
		source string
		lines  []string
	}{
		markup.Vue: {"<template>\n<b>{{ before() }}</b>\n%s\n<b :a=\"after()\">{{ last() }}</b>\n</template>\n" + script,
			[]string{`{{ foo(`, `{{ foo( }}`, `{{ foo("abc }}`, `<p @click="foo(`, `<p @click="foo(" />`, `<p v-if="a &&" />`, `<p v-for="(a, in b" />`}},
		markup.Svelte: {"\n<b>{before()}</b>\n%s\n<b a={after()} c=\"d\">{last()}</b>\n" + script,
			append([]string{`{#if foo(`, `{#if a}`, `{#each a as (}{/each}`, `{/if}`, `{:else}`, `{@const a =}`, `<p a="{foo(`}, braces...)},
		markup.Astro: {"\n<b>{before()}</b>\n%s\n<b a={after()} c=\"d\">{last()}</b>\n" + script,
			append([]string{`{list.map((a) => <p>`, "<p a=`abc"}, braces...)},
	} {
		for _, line := range slices.Concat(shared, c.lines) {
			f := ExtractComponent(fmt.Appendf(nil, c.source, line), framework)
			if !strings.Contains(describe(f), "function kept") {
				t.Errorf("%d: %s costs the script", framework, line)
			}
			for _, want := range []string{"before:2", "after:4", "last:4"} {
				if !slices.Contains(calls(f), want) {
					t.Errorf("%d: %s costs %s: %v", framework, line, want, calls(f))
				}
			}
			if len(f.Diagnostics) != 1 || f.Diagnostics[0].Line != 3 {
				t.Errorf("%d: %s gives %v", framework, line, f.Diagnostics)
			}
		}
	}
}

func TestAScriptSurvivesWhatIsLeftOpenBeforeIt(t *testing.T) {
	for _, open := range []string{`<template v-if="a">`, `<style>`, `<!-- a`} {
		source := "<template>\n" + open + "\n</template>\n<script>\nfunction kept() {}\n</script>\n<style></style>\n<!-- b -->"
		if f := ExtractComponent([]byte(source), markup.Vue); !strings.Contains(describe(f), "function kept 5-5") || len(f.Diagnostics) != 1 {
			t.Errorf("%s: got %q and %v", open, describe(f), f.Diagnostics)
		}
	}
}

func FuzzExtractComponent(f *testing.F) {
	cases, _ := filepath.Glob("../testdata/*.txtar")
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		for _, file := range archive.Files {
			if frameworks[path.Ext(file.Name)] != 0 && len(file.Data) > 0 {
				f.Add(file.Data)
				f.Add(file.Data[:len(file.Data)/2])
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, framework := range frameworks {
			file := ExtractComponent(text, framework)
			if _, err := facts.Decode(file.Encode()); err != nil {
				t.Errorf("the facts are malformed: %v", err)
			}
			for _, ref := range file.Refs {
				if ref.Line < 1 || int(ref.Line) > file.Lines+1 {
					t.Errorf("a site on line %d of %d", ref.Line, file.Lines)
				}
			}
		}
	})
}
