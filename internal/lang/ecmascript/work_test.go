package ecmascript_test

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/lang/ecmascript"
	"github.com/compass-graph/compass/internal/lang/eval"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// A world is a tree in memory, with no manifests.
type world struct {
	eval.World
	units    map[string]*eval.Unit
	offering map[eval.Question][]string
	tags     map[eval.Question][]string
	// given counts the units that lookups have returned.
	given int
}

func (w *world) Has(path string) bool                          { return w.units[path] != nil }
func (w *world) HasOther(string) bool                          { return false }
func (w *world) Unit(path string) *eval.Unit                   { return w.units[path] }
func (w *world) Tags(q eval.Question) []string                 { return w.tags[q] }
func (w *world) Setting(_ string, decode func([]byte) any) any { return decode(nil) }

func (w *world) Offering(q eval.Question) []string {
	w.given += len(w.offering[q])
	return w.offering[q]
}

// resolveAll returns the steps, questions and units that resolving some files takes, and what became of their calls.
func resolveAll(files map[string]string) (work, resolved, external int) {
	w := &world{units: map[string]*eval.Unit{}, offering: map[eval.Question][]string{}, tags: map[eval.Question][]string{}}
	languages := ecmascript.Languages()
	for _, name := range slices.Sorted(maps.Keys(files)) {
		language := languages[0]
		if path.Ext(name) == ".vue" {
			language = languages[3]
		}
		u := eval.NewUnit(name, language.Name, language.Extract([]byte(files[name])), language.Rules)
		w.units[name] = u
		for _, q := range slices.Compact(u.Offers().Questions()) {
			w.offering[q] = append(w.offering[q], name)
		}
		for _, tag := range u.Offers().Tags {
			w.tags[tag.Question] = []string{tag.Value}
		}
	}
	for _, u := range w.units {
		r := eval.Resolve(u, w)
		work, resolved, external = work+r.Steps+len(r.Questions), resolved+r.Calls.Resolved, external+r.Calls.External
	}
	return work + w.given, resolved, external
}

func TestWorkGrowsInStepWithTheFiles(t *testing.T) {
	// Each shape adds, for one number, files with one call that resolves and one that is external.
	for name, add := range map[string]func(files map[string]string, i int){
		"a barrel": func(files map[string]string, i int) {
			files["lib/index.ts"] += fmt.Sprintf("export * from './m%d.js';\n", i)
			files[fmt.Sprintf("lib/m%d.ts", i)] = fmt.Sprintf("export function f%d() {}", i)
			files[fmt.Sprintf("use%d.ts", i)] = fmt.Sprintf("import { f%d } from './lib'; f%d(); alert();", i, i)
		},
		"a barrel of barrels": func(files map[string]string, i int) {
			if i%10 == 0 {
				files["lib/index.ts"] += fmt.Sprintf("export * from './g%d';\n", i/10)
			}
			files[fmt.Sprintf("lib/g%d/index.ts", i/10)] += fmt.Sprintf("export * from './m%d/types';\n", i)
			files[fmt.Sprintf("lib/g%d/m%d/types.ts", i/10, i)] = fmt.Sprintf("export class C%d {}", i)
			files[fmt.Sprintf("use%d.ts", i)] = fmt.Sprintf("import * as lib from './lib'; let c: lib.C%d = new lib.C%d(); alert();", i, i)
		},
		"a barrel with a package": func(files map[string]string, i int) {
			if files["lib/index.ts"] += fmt.Sprintf("export * from './m%d';\n", i); i == 50 {
				files["lib/index.ts"] += "export * from 'outside';\n"
			}
			files[fmt.Sprintf("lib/m%d.ts", i)] = fmt.Sprintf("export function f%d() {}", i)
			files[fmt.Sprintf("use%d.ts", i)] = fmt.Sprintf("import { f%d, other } from './lib'; f%d(); other();", i, i)
		},
		"auto-imports": func(files map[string]string, i int) {
			files["nuxt.config.ts"] = "export default {}"
			files[fmt.Sprintf("components/g%d/List.vue", i)] = fmt.Sprintf("<template><G%dList /><NuxtLink /></template>", i/2)
		},
	} {
		work := func(count int) int {
			files := map[string]string{}
			for i := range count {
				add(files, i)
			}
			work, resolved, external := resolveAll(files)
			if resolved != count || external != count {
				t.Errorf("%s: of %d calls each, %d are resolved and %d external", name, count, resolved, external)
			}
			return work
		}
		if small, large := work(200), work(600); large*10 > small*32 {
			t.Errorf("%s: three times the files take %d of work, against %d", name, large, small)
		}
	}
}

// linksOutside lists the links of a project that don't start in a declaration file. It leaves out outside
// symbols, since only such a file says which package an auto-imported one is from.
func linksOutside(t *testing.T, result *engine.Result) (links []string) {
	graph, _, err := graphdoc.Read(result.Out)
	if err != nil {
		t.Fatal(err)
	}
	for _, link := range graph.Links {
		if !strings.HasSuffix(link.SourceFile, ".d.ts") {
			links = append(links, fmt.Sprintf("%+v", link))
		}
	}
	return links
}

func TestGeneratedDeclarationsChangeNoLink(t *testing.T) {
	p := casetest.NewProject(t)
	p.WriteArchive(`
-- vite.config.ts --
import AutoImport from "unplugin-auto-import/vite";
import Components from "unplugin-vue-components/vite";
export default { plugins: [Components(), AutoImport({ imports: ["vue"], dirs: ["src/use"] })] };
-- src/App.vue --
<script setup lang="ts">const cart = ref(useCart()); onMounted(() => cart.value.sum());</script>
<template><Ask /><Later /></template>
-- src/components/Ask.vue --
-- src/use/cart.ts --
export function useCart() { return { sum() {} }; }
`)
	fresh := linksOutside(t, p.Update())
	p.WriteArchive(`
-- auto-imports.d.ts --
export {};
declare global {
  const onMounted: typeof import("vue")["onMounted"];
  const ref: typeof import("vue").ref;
  const useCart: typeof import("./src/use/cart")["useCart"];
}
-- components.d.ts --
export {};
declare module "vue" {
  export interface GlobalComponents { Ask: typeof import("./src/components/Ask.vue")["default"] }
}
`)
	if generated := linksOutside(t, p.MatchClean("generating")); !slices.Equal(fresh, generated) {
		t.Errorf("a fresh clone has\n%s\nand then\n%s", strings.Join(fresh, "\n"), strings.Join(generated, "\n"))
	}

	// Where the options can't be read, the generated files say the same.
	p.Write("vite.config.ts", "export default { plugins: plugins() };")
	fromApp := func(links []string) []string {
		return slices.DeleteFunc(links, func(link string) bool { return !strings.Contains(link, "SourceFile:src/App.vue") })
	}
	if got, want := fromApp(linksOutside(t, p.MatchClean("hiding the options"))), fromApp(fresh); len(want) < 5 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestANewFileDisturbsOnlyItsUsers(t *testing.T) {
	p := casetest.NewProject(t)
	p.WriteArchive(`
-- nuxt.config.ts --
export default defineNuxtConfig({});
-- app/pages/a.vue --
<template><ShopCart />{{ price() }}</template>
-- app/pages/b.vue --
<template><Other />{{ other() }}</template>
-- app/all.ts --
export const all = import.meta.glob("./plugins/*.ts");
`)
	p.Update()
	for _, step := range [][2]string{
		{"app/components/shop/Cart.vue", ""}, {"app/utils/price.ts", "export function price() {}"}, {"app/plugins/new.ts", ""},
	} {
		p.Write(step[0], step[1])
		result := p.MatchClean("adding " + step[0])
		if got := result.Receipt.Stages[engine.StageResolve].Computed; got != 2 {
			t.Errorf("adding %s resolves %d files, want it and its user", step[0], got)
		}
		if !slices.ContainsFunc(linksOutside(t, result), func(link string) bool { return strings.Contains(link, "Target:"+step[0]+" ") }) {
			t.Errorf("nothing imports %s", step[0])
		}
	}
}
