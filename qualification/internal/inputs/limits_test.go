package inputs

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// `just limits` takes the full sizes, each in a process with a cap on memory and time.
func fullSize() bool { return os.Getenv("COMPASS_SOAK") == "1" }

func size(usual, full int) int {
	if fullSize() {
		return full
	}
	return usual
}

// A shape spells large inputs in one language. What stands between « and » is
// repeated, with {i} counting from 1 and {h} one behind. {n} is the last {i}.
type shape struct {
	extension string
	// nested are files whose depth is the count. They declare `kept` first.
	nested []string
	// members is a class whose every method calls the one before.
	members string
	// chain is an archive in which the file `use` calls `f` of the file `m0` through every other.
	chain string
}

var shapes = map[string]shape{
	"go": {".go",
		[]string{"package p\nfunc kept() {}\nvar x = «(»1«)»\n", "package p\nfunc kept() {}\nfunc f() {«{»«}»}\n", "package p\nfunc kept() {}\nvar x = a«.b()»\n"},
		"package p\ntype C struct{}\nfunc (c C) m0() {}\n«func (c C) m{i}() { c.m{h}() }\n»",
		"-- m0.go --\npackage p\ntype T0 struct{}\nfunc (T0) f() {}\n«-- m{i}.go --\npackage p\ntype T{i} = T{h}\n»-- use.go --\npackage p\nfunc use(t T{n}) { t.f() }\n"},
	"python": {".py",
		[]string{"def kept(): pass\nx = «(»1«)»\n", "def kept(): pass\nx = «lambda: »1\n", "def kept(): pass\nx = a«.b()»\n"},
		"class C:\n def m0(self): pass\n« def m{i}(self): self.m{h}()\n»",
		"-- m0.py --\ndef f(): pass\n«-- m{i}.py --\nfrom m{h} import f\n»-- use.py --\nfrom m{n} import f\nf()\n"},
	"typescript": {".ts",
		[]string{"function kept() {}\nlet x = «(»1«)»\n", "function kept() {}\n«{»«}»\n", "function kept() {}\nlet x: «A<»B«>»\n"},
		"class C {\nm0() {}\n«m{i}() { this.m{h}() }\n»}\n",
		"-- m0.ts --\nexport function f() {}\n«-- m{i}.ts --\nexport { f } from './m{h}'\n»-- use.ts --\nimport { f } from './m{n}'\nf()\n"},
	"javascript": {".js",
		[]string{"function kept() {}\nlet x = «[»«]»\n", "function kept() {}\nlet x = a«.b()»\n"},
		"function C() {}\nC.prototype.m0 = function () {}\n«C.prototype.m{i} = function () { this.m{h}() }\n»",
		"-- m0.js --\nexport function f() {}\n«-- m{i}.js --\nexport * from './m{h}.js'\n»-- use.js --\nimport { f } from './m{n}.js'\nf()\n"},
	"java": {".java",
		[]string{"class C { void kept() {}\nint x = «(»1«)»; }\n", "class C { void kept() {}\n«class D {»«}» }\n", "class C { void kept() {}\nint x = a«.b()»; }\n"},
		"class C {\nvoid m0() {}\n«void m{i}() { m{h}(); }\n»}\n",
		"-- m0.java --\nclass T0 { void f() {} }\n«-- m{i}.java --\nclass T{i} extends T{h} {}\n»-- use.java --\nclass Use { void use(T{n} t) { t.f(); } }\n"},
	"kotlin": {".kt",
		[]string{"fun kept() {}\nval x = «(»1«)»\n", "fun kept() {}\nval x = «{»«}»\n", "fun kept() {}\nval x = a«.b()»\n"},
		"class C {\nfun m0() {}\n«fun m{i}() { m{h}() }\n»}\n",
		"-- m0.kt --\nclass T0 {\nfun f() {}\n}\n«-- m{i}.kt --\ntypealias T{i} = T{h}\n»-- use.kt --\nfun use(t: T{n}) { t.f() }\n"},
	"scala": {".scala",
		[]string{"def kept() = ()\nval x = «(»1«)»\n", "def kept() = ()\nval x = «{»«}»\n", "def kept() = ()\nval x = a«.b()»\n"},
		"class C {\ndef m0(): Unit = ()\n«def m{i}(): Unit = m{h}()\n»}\n",
		"-- m0.scala --\nclass T0 { def f(): Unit = () }\n«-- m{i}.scala --\ntype T{i} = T{h}\n»-- use.scala --\ndef use(t: T{n}) = t.f()\n"},
	"csharp": {".cs",
		[]string{"class C { void kept() {}\nint x = «(»1«)»; }\n", "class C { void kept() {}\nvoid f() {«{»«}»} }\n", "class C { void kept() {}\nint x = a«.b()»; }\n"},
		"class C {\nvoid m0() {}\n«void m{i}() { m{h}(); }\n»}\n",
		"-- m0.cs --\nclass T0 { public void f() {} }\n«-- m{i}.cs --\nclass T{i} : T{h} {}\n»-- use.cs --\nclass Use { void use(T{n} t) { t.f(); } }\n"},
	"rust": {".rs",
		[]string{"fn kept() {}\nfn f() { «(»1«)»; }\n", "fn kept() {}\n«mod a {»«}»\n", "fn kept() {}\nfn f() { a«.b()»; }\n"},
		"struct C;\nimpl C {\nfn m0(&self) {}\n«fn m{i}(&self) { self.m{h}() }\n»}\n",
		"-- m0.rs --\npub fn f() {}\n«-- m{i}.rs --\npub use crate::m{h}::f;\n»-- lib.rs --\nmod m0;\n«mod m{i};\n»mod r#use;\n-- use.rs --\nfn g() { crate::m{n}::f() }\n"},
	"c": {".c",
		[]string{"void kept(void) {}\nint x = «(»1«)»;\n", "void kept(void) {}\nvoid f(void) {«{»«}»}\n", "void kept(void) {}\n«#if A\n»int x;\n«#endif\n»"},
		"void m0(void) {}\n«void m{i}(void) { m{h}(); }\n»",
		"-- m0.h --\nstatic void f(void) {}\n«-- m{i}.h --\n#include \"m{h}.h\"\n»-- use.c --\n#include \"m{n}.h\"\nvoid use(void) { f(); }\n"},
	"cpp": {".cpp",
		[]string{"void kept() {}\n«namespace a {»«}»\n", "void kept() {}\n«A<»B«>» x;\n", "void kept() {}\nint x = a«.b()»;\n"},
		"struct C {\nvoid m0() {}\n«void m{i}() { m{h}(); }\n»};\n",
		"-- m0.hpp --\nstruct T0 { void f() {} };\n«-- m{i}.hpp --\n#include \"m{h}.hpp\"\nusing T{i} = T{h};\n»-- use.cpp --\n#include \"m{n}.hpp\"\nvoid use(T{n} t) { t.f(); }\n"},
	"ruby": {".rb",
		[]string{"def kept; end\nx = «(»1«)»\n", "def kept; end\n«module A\n»«end\n»", "def kept; end\nx = a«.b()»\n"},
		"class C\ndef m0; end\n«def m{i}; m{h}(); end\n»end\n",
		"-- m0.rb --\nclass T0\ndef self.f; end\nend\n«-- m{i}.rb --\nT{i} = T{h}\n»-- use.rb --\nT{n}.f\n"},
	"php": {".php",
		[]string{"<?php function kept() {}\n$x = «(»1«)»;\n", "<?php function kept() {}\n«{»«}»\n", "<?php function kept() {}\n$a«->b()»;\n"},
		"<?php class C {\nfunction m0() {}\n«function m{i}() { $this->m{h}(); }\n»}\n",
		"-- m0.php --\n<?php class T0 { static function f() {} }\n«-- m{i}.php --\n<?php class T{i} extends T{h} {}\n»-- use.php --\n<?php T{n}::f();\n"},
	"bash": {".sh",
		[]string{"kept() { :; }\n«{ »:«; }»\n", "kept() { :; }\n«$(a »«)»\n"},
		"m0() { :; }\n«m{i}() { m{h}; }\n»",
		"-- m0.sh --\nf() { :; }\n«-- m{i}.sh --\nsource ./m{h}.sh\n»-- use.sh --\nsource ./m{n}.sh\nf\n"},
	"markdown": {".md",
		[]string{"# kept\n\n«> »a\n", "# kept\n\n«[»a«]»\n"},
		"# m0\n«# m{i}\n[*a* `b`](#m{h})\n»", ""},
}

func spell(pattern string, count int) string {
	var text strings.Builder
	for pattern = strings.ReplaceAll(pattern, "{n}", strconv.Itoa(count)); pattern != ""; {
		var plain, repeated string
		plain, pattern, _ = strings.Cut(pattern, "«")
		repeated, pattern, _ = strings.Cut(pattern, "»")
		text.WriteString(plain)
		for i := range count {
			text.WriteString(strings.ReplaceAll(strings.ReplaceAll(repeated, "{i}", strconv.Itoa(i+1)), "{h}", strconv.Itoa(i)))
		}
	}
	return text.String()
}

// eachShape builds what write makes, beside a sound file that must not suffer.
func eachShape(t *testing.T, write func(*testing.T, *casetest.Project, shape), check func(*testing.T, *engine.Result, string)) {
	for name, s := range shapes {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := casetest.NewProject(t)
			write(t, p, s)
			result := buildBesideASoundFile(t, p)
			check(t, result, p.Published()[graphdoc.GraphName])
		})
	}
}

// buildBesideASoundFile builds cold, then warm after an edit, which must report the same.
func buildBesideASoundFile(t *testing.T, p *casetest.Project) *engine.Result {
	p.Write("sound.py", "def f(): ...\n")
	cold := p.Update()
	p.Write("sound.py", "def f(): ...\nf()\n")
	if warm := p.Update(); !slices.Equal(warm.Diagnostics, cold.Diagnostics) {
		t.Errorf("the diagnostics are %.500v warm, and %.500v cold", warm.Diagnostics, cold.Diagnostics)
	}
	if !strings.Contains(p.Published()[graphdoc.GraphName], `"target":"sound.py#f","relation":"calls"`) {
		t.Error("the rest is not built")
	}
	return cold
}

func namesALimit(d engine.Diagnostic) bool {
	return !strings.Contains(d.Message, "bug in Compass") && slices.ContainsFunc(
		[]string{"limit", "more than", "too much work", "nest"}, func(word string) bool { return strings.Contains(d.Message, word) })
}

func TestAFileOf50MB(t *testing.T) {
	p := casetest.NewProject(t)
	p.Write("large.ts", strings.Repeat("f();\n", 10_000_000))
	found := buildBesideASoundFile(t, p).Diagnostics
	if len(found) != 1 || found[0].Path != "large.ts" || !strings.Contains(found[0].Message, "max-source-bytes") {
		t.Errorf("the diagnostics are %v", found)
	}
}

func TestDeepNesting(t *testing.T) {
	eachShape(t, func(_ *testing.T, p *casetest.Project, s shape) {
		for i, pattern := range s.nested {
			p.Write(fmt.Sprint("deep", i, s.extension), spell(pattern, size(5000, 200_000)))
		}
	}, func(t *testing.T, result *engine.Result, _ string) {
		if !slices.ContainsFunc(result.Diagnostics, namesALimit) {
			t.Errorf("no limit is named: %.500v", result.Diagnostics)
		}
	})
}

func TestAClassWithManyMembers(t *testing.T) {
	count := size(2000, 50_000)
	eachShape(t, func(_ *testing.T, p *casetest.Project, s shape) {
		p.Write("wide"+s.extension, spell(s.members, count))
	}, func(t *testing.T, result *engine.Result, graph string) {
		links := strings.Count(graph, `"relation":"calls"`) + strings.Count(graph, `"relation":"documents"`)
		if links != count+1 || len(result.Diagnostics) > 0 {
			t.Errorf("%d links of %d; the diagnostics are %.500v", links-1, count, result.Diagnostics)
		}
	})
}

func TestALongChain(t *testing.T) {
	eachShape(t, func(t *testing.T, p *casetest.Project, s shape) {
		if s.chain == "" {
			t.Skip("the language passes no names on")
		}
		p.WriteArchive(spell(s.chain, size(1100, 10_000)))
	}, func(t *testing.T, result *engine.Result, graph string) {
		if !linksUse(graph) && !slices.ContainsFunc(result.Diagnostics, func(d engine.Diagnostic) bool {
			return strings.HasPrefix(d.Path, "use.") && namesALimit(d)
		}) {
			t.Errorf("the call has no link, and no limit is named: %.500v", result.Diagnostics[:min(3, len(result.Diagnostics))])
		}
	})
}

func TestAShortChainIsFollowed(t *testing.T) {
	eachShape(t, func(t *testing.T, p *casetest.Project, s shape) {
		if s.chain == "" {
			t.Skip("the language passes no names on")
		}
		p.WriteArchive(spell(s.chain, 30))
	}, func(t *testing.T, result *engine.Result, graph string) {
		if !linksUse(graph) || len(result.Diagnostics) > 0 {
			t.Errorf("the call has no link, or there are diagnostics: %v", result.Diagnostics)
		}
	})
}

func linksUse(graph string) bool {
	for line := range strings.Lines(graph) {
		if strings.HasPrefix(line, `{"source":"use.`) && strings.Contains(line, `"target":"m0.`) && strings.Contains(line, `"relation":"calls"`) {
			return true
		}
	}
	return false
}

func TestManyFiles(t *testing.T) {
	p, count := casetest.NewProject(t), size(2000, 200_000)
	for i := range count {
		p.Write(fmt.Sprintf("d%d/m%d.ts", i/200, i), fmt.Sprintf("import { f as g } from '../d%d/m%d'\nexport function f() { g() }\n", i/400, i/2))
	}
	result := buildBesideASoundFile(t, p)
	if calls := strings.Count(p.Published()[graphdoc.GraphName], `"relation":"calls"`); calls != count+1 || len(result.Diagnostics) > 0 {
		t.Errorf("%d calls of %d; the diagnostics are %.500v", calls-1, count, result.Diagnostics)
	}
}
