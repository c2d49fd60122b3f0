package api_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/all"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
)

// projects say where each language's one source goes, and what starts it.
var projects = map[string]struct{ file, text, source, head string }{
	"go":   {"go.mod", "module example.com/m\n", "m.go", "package m\n"},
	"py":   {"setup.cfg", "[metadata]\nname = m\n", "m.py", ""},
	"ts":   {"package.json", `{"name": "m"}`, "index.ts", "export "},
	"java": {"pom.xml", "<project/>", "src/main/java/A.java", "public "},
	"cs":   {"m.csproj", "<Project/>", "A.cs", "public "},
}

func open(t *testing.T, language, source string) api.Composite {
	t.Helper()
	dir, project := t.TempDir(), projects[language]
	apitest.Write(t, filepath.Join(dir, project.file), project.text)
	apitest.Write(t, filepath.Join(dir, project.source), project.head+source+"\n")
	tiers, err := all.Open(api.Project{File: filepath.Join(dir, project.file), CacheDir: t.TempDir()})
	if err != nil {
		t.Fatal(err)
	}
	return tiers
}

func TestDiff(t *testing.T) {
	const same, compatible, breaking = "same", "compatible", "breaking"
	for _, c := range []struct{ language, before, after, want string }{
		{"go", "func F() {}", "// F is documented.\nfunc F() { println() }", same},
		{"go", "func F(interface{}) {}", "func F(any) {}", same},
		{"go", "func F() {}", "func F() {}; func G() {}", compatible},
		{"go", "func F(a func(b int)) {}", "func F(c func(d int)) {}", compatible},
		{"go", "func F[T int](T) {}", "func F[U int | uint](U) {}", compatible},
		{"go", "type I interface{ f() }", "type I interface{ f(); G() }", compatible},
		{"go", "type T int; func (*T) M() {}", "type T int; func (T) M() {}", compatible},
		{"go", "type T int; func (T) M() {}", "type T int; func (*T) M() {}", breaking},
		{"go", "type I interface{ F() }", "type I interface{ F(); G() }", breaking},
		{"go", "func F() {}", "func F(...int) {}", breaking},
		{"go", "func F() {}", "func F() error { return nil }", breaking},
		{"go", "func F(func(int)) {}", "func F(func(uint)) {}", breaking},
		{"go", "const A, B = 1, 2", "const A, B = 2, 1", breaking},
		{"go", "type T struct{ A int }", "type T struct{ a int }", breaking},

		{"py", "def f(a): ...", "def f(a, b=1, *, c=2): ...", compatible},
		{"py", "def f(a: int): ...", "def f(a: int | None) -> str: ...", compatible},
		{"py", "def f(*, a, b): ...", "def f(*, b, a): ...", compatible},
		{"py", "class B: ...\nclass A(B):\n def f(self): ...", "class B:\n def f(self): ...\nclass A(B): ...", compatible},
		{"py", "def f(a): ...", "def f(b): ...", breaking},
		{"py", "def f(a): ...", "def f(*, a): ...", breaking},
		{"py", "def f(a=1): ...", "def f(a): ...", breaking},
		{"py", "def f(): ...", "async def f(): ...", breaking},
		{"py", "def f() -> int: ...", "def f() -> int | None: ...", breaking},

		{"ts", "type T = 'a'|'b'", "type T =\n | \"a\"\n | \"b\"", same},
		{"ts", "type T = 'a' | 'b'", "type T = 'b' | 'a'", compatible},
		{"ts", "interface I { a: 1 }", "interface I { a: 1; b?: 2 }", compatible},
		{"ts", "function f(a: string): 1 | 2 {}", "function f(b: string | number, c?: 1): 1 {}", compatible},
		{"ts", "const f = (a: 1): void => {}", "const f = (a: 1, b?: 2): void => {}", compatible},
		{"ts", "const f = <T extends 1>(a: T, c: (d: 1) => 2): 1 | 2 => 1", "const f = <U extends 1 | 2>(b: U, c: (d: 1) => 2, ...e: 3[]): 1 => 1", compatible},
		{"ts", "const f = async (a: 1): Promise<void> => {}", "async function f(a: 1): Promise<void> {}", compatible},
		{"ts", "interface I { f: (a: 1) => void }", "interface I { f: (a: 1, b?: 2) => void }", compatible},
		{"ts", "interface I { f: (a: 1) => void }", "interface I { f: (a: 1 | 2) => void }", breaking},
		{"ts", "interface I { f: () => 1 | 2 }", "interface I { f: () => 1 }", breaking},
		{"ts", "const f = (a: 1, b?: 2): void => {}", "const f = (a: 1): void => {}", breaking},
		{"ts", "const f = (): 1 => 1", "const f = (): 1 | 2 => 1", breaking},
		{"ts", "const f: () => 1 = g", "const f: (() => 1) | null = g", breaking},
		{"ts", "function f(): () => 1 {}", "const f = (): 1 => 1", breaking},
		{"ts", "const f = (a: 1): void => {}", "const f = (a: 1, b: 2): void => {}", breaking},
		{"ts", "interface I { a: 1 }", "interface I { a: 1; b: 2 }", breaking},
		{"ts", "class A { a = 1 }", "class A { readonly a: number }", breaking},
		{"ts", "class A {}", "class A { constructor(a: 1) {} }", breaking},
		{"ts", "class A {}", "class A { constructor(a?: 1) {} }", compatible},
		{"ts", "function f(a?: 1): void {}", "function f(a: 1): void {}", breaking},

		{"java", "class A { public void f(int a) {} }", "class A { public void f(long a) {} public void f(int b) {} }", compatible},
		{"java", "interface A {}", "interface A { default void f() {} }", compatible},
		{"java", "interface A {}", "interface A { void f(); }", breaking},
		{"java", "class A {}", "final class A {}", breaking},
		{"java", "class A {}", "class A { private A() {} }", breaking},
		{"java", "class A { public void f() {} }", "class A { protected void f() {} }", breaking},
		{"java", "class A { public void f() {} }", "class A { public void f() throws Exception {} }", breaking},

		{"cs", "class A { public int P { get; } }", "class A { public int P { get; set; } }", compatible},
		{"cs", "class A { public int P { get; protected set; } }", "class A { public int P { get; set; } }", compatible},
		{"cs", "class A { public int P { get; set; } }", "class A { public int P { get; protected set; } }", breaking},
		{"cs", "class A { public void F(string a) {} }", "class A { public void F(string? a) {} }", compatible},
		{"cs", "class A { public void F(int a) {} }", "class A { public void F(int b) {} }", breaking},
		{"cs", "class A { public string F() => null; }", "class A { public string? F() => null; }", breaking},
		{"cs", "class A { public virtual void F() {} }", "class A { public void F() {} }", breaking},
		{"cs", "class A {}", "class A { public required int P { get; set; } }", breaking},
		{"cs", "enum E { A, B }", "enum E { A, C, B }", breaking},
	} {
		var indexes [2]*api.Index
		for i, source := range []string{c.before, c.after} {
			result := apitest.Extract(t, open(t, c.language, source), api.Source)
			if indexes[i], _ = api.Parse(result.JSON); indexes[i] == nil || len(result.Warnings) > 0 {
				t.Fatalf("%s: %q\n%s", source, result.Warnings, result.JSON)
			}
		}
		changes, err := api.Diff(indexes[0], indexes[1])
		if err != nil {
			t.Fatal(err)
		}
		got := same
		if len(changes.Breaking) > 0 {
			got = breaking
		} else if len(changes.Compatible) > 0 {
			got = compatible
		}
		if got != c.want {
			t.Errorf("%s → %s is %s, want %s:\n%s", c.before, c.after, got, c.want, strings.Join(changes.Text(), "\n"))
		}
	}
}

func TestDiffFollowsConditions(t *testing.T) {
	module := func(condition string, names ...string) *api.Module {
		m := &api.Module{Name: "m", Condition: condition}
		for _, name := range names {
			m.Add(&api.Decl{Name: name, Kind: api.Function})
		}
		return m
	}
	before := &api.Index{Modules: []*api.Module{module("node|browser", "read")}}
	changes, _ := api.Diff(before, &api.Index{Modules: []*api.Module{module("browser"), module("default", "read")}})
	if len(changes.Breaking) != 1 || changes.Breaking[0].Symbol != "m (browser).read" || len(changes.Compatible) != 0 {
		t.Errorf("got %+v", changes)
	}
}
