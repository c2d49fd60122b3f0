package parse

import (
	"strings"
	"testing"
)

func TestValidSourceHasNoErrors(t *testing.T) {
	sources := map[Dialect][]string{
		TypeScript: {
			"interface A<in out T, out U, in V> {}",
			"const f: {\n  <A>(a: A): B<A>\n  /** doc */\n  <A>(a: A, b: A): A[]\n  <\n A>(): void\n} = g",
			"sql<{ n: number }>`select ${1}`",
			"type A = `a\\`${B}\\\\`",
			`type A = import("x").B<string>[]; f<typeof import("x")>(); import("x").then(f)`,
			`export type * from "x"; export { a } from "x" with { type: "json" }; import defer * as n from "x"`,
			"async function f() { using a = g(); await using b = g(); for (using c of d) {} }",
			"class A { static accessor a = 1; accessor #b }",
			"interface A {\n  a: string\n  in: 1\n  abstract?: boolean\n}",
			"let as = 1; f<<T>(a: T) => T>(g); g(a, out in b, 1<<n, accessor as A)",
			"type F = (any) => void; type G = (string) => void; type K = keyof readonly F[]",
			"const glob = `\n/* ${a}\n`, re = /[`/]/, half = (a) / 2 // `\n/* ` */",
			"const a = '" + strings.Repeat("\\'", longString) + "'",
		},
		TSX:        {"const a = <p>it's (http://a.b\n  <b>`</b>\n  <i/>\n</p>", "function f() { return a ? <b>\n<i/></b> :\n<i/> }"},
		JavaScript: {"// @flow\nfunction f(a: string): void {}", "{ using a = g() }"},
	}
	for dialect, list := range sources {
		for _, source := range list {
			f := dialect.Parse(source)
			if f.ErrorLine != 0 {
				t.Errorf("%s\nis parsed as\n%s\nwith an error on line %d", source, f.Source, f.ErrorLine)
			}
			f.Close()
		}
	}
}

func TestDocsAndLinesSurviveCondensing(t *testing.T) {
	f := TypeScript.Parse("// a\n  /**\n   * First.\n   */\n\n  let a; /** Second. */ let b\n/* none */\nlet c")
	defer f.Close()
	want := []struct {
		line int
		doc  string
	}{{6, "First."}, {6, "Second."}, {8, ""}}
	n := f.Root().First()
	for _, w := range want {
		text := ""
		if doc := f.DocBefore(n); doc != nil {
			text = strings.Trim(doc.Text, " *\n")
		}
		if n.Line() != w.line || text != w.doc {
			t.Errorf("%q is on line %d with the doc %q, want %v", f.Text(n), n.Line(), text, w)
		}
		n = n.Next()
	}
}

func FuzzCondenseKeepsLines(f *testing.F) {
	f.Add("  /* a\n*/ `\\\n${ {\n<T>(a): b } }` await\nusing a = import('a').B // c")
	f.Add("x 'a' with { type: 'b' }\nin out <<T extends /[/]/ \"")
	f.Fuzz(func(t *testing.T, source string) {
		if text, _ := condense(source, TypeScript); strings.Count(text, "\n") != strings.Count(source, "\n") {
			t.Errorf("%q became %q", source, text)
		}
	})
}
