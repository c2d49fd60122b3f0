package markup

import (
	"strings"
	"testing"
)

// FuzzRead needs no parser, so it tries far more texts than the extractor's fuzzer can.
func FuzzRead(f *testing.F) {
	f.Add(`<template><a v-for="(b, c) of d" v-if="e" #f="{g}" :[h].i @j="k">{{ l }}</a><b v-else slot-scope="m"/></template><style>v-bind(n)</style>`)
	f.Add("<script>a</script><A let:b c=\"{d}\" use:e><p slot=\"f\">{#snippet g(h)}{@const i = `${/}/}`}{/snippet}</p></A>")
	f.Add(`{#each a as b, c (d)}{:else}{/each}{#await e then f}{:catch g}{/await}{#if h}{:else if i}{:else}{/if}`)
	f.Add("---\na\n---\n{b(() => <><C d=`${e}` {...f} /><!-- g --></>)}<script src=\"./h\"></script>")
	f.Fuzz(func(t *testing.T, text string) {
		lines := strings.Count(text, "\n") + 1
		for _, framework := range []Framework{Vue, Svelte, Astro} {
			c := Read(text, framework)
			after := 1
			for _, script := range c.Scripts {
				if script.Line < after {
					t.Fatalf("a script on line %d follows line %d", script.Line, after)
				}
				after = script.Line + strings.Count(script.Text, "\n")
			}
			for _, step := range c.Steps {
				for _, line := range step.Lines() {
					after = max(after, line)
				}
			}
			if max(after, c.ErrorLine) > lines {
				t.Fatalf("line %d of %d", max(after, c.ErrorLine), lines)
			}
		}
	})
}

func TestEndlessBrokenMarkupIsGivenUp(t *testing.T) {
	for _, open := range []string{"{{ a\n", "{ /[\n", "<!--\n", "{<a>", "<a b=\"c\n"} {
		for _, framework := range []Framework{Vue, Svelte, Astro} {
			r := newReader("<template>"+strings.Repeat(open, 5000), framework)
			r.section(len(r.whole))
			if r.retreats > maxRetreats+maxNesting+1 {
				t.Errorf("%q: %d searches ran to no end", open, r.retreats)
			}
		}
	}
}

func TestNamedSlotsRepeatLittleCode(t *testing.T) {
	text := "<A " + strings.Repeat("let:a ", 500) + ">" + strings.Repeat(`<p slot="a" />`, 500)
	size := 0
	for _, step := range Read(text, Svelte).Steps {
		size += sizeOf(step.Parts)
	}
	if size > 10*len(text) {
		t.Errorf("%d bytes of markup give %d of code", len(text), size)
	}
}
