package cfamily_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/lang/cfamily"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestCases(t *testing.T) { casetest.Run(t, "testdata") }

func TestOperators(t *testing.T) { casetest.Run(t, "testdata/operators") }

func TestVersion(t *testing.T) { casetest.GuardVersion(t, "testdata", cfamily.Languages()...) }

func TestEditsResolveOnlyTheFilesThatAsked(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	const header = "void start(void);\nvoid stop(void);\n#define RUN() start()\n"
	const commands = `[{"directory":"/src","file":"runs.c","command":"cc %s -c runs.c"},{"directory":"/src","file":"lib.c","command":"cc -c lib.c"}]`
	p.Write("compile_commands.json", fmt.Sprintf(commands, "-O0"))
	p.Write("api.h", header)
	p.Write("lib.c", "#include \"api.h\"\nvoid start(void) {}\nvoid stop(void) {}\n")
	p.Write("runs.c", "#include \"api.h\"\nvoid runs(void) { RUN(); }\n")
	p.Write("stops.c", "#include \"api.h\"\nvoid stops(void) { stop(); }\n")
	p.Update()
	for _, step := range []struct {
		name, path, text    string
		extracted, resolved int
	}{
		{"a body", "lib.c", "#include \"api.h\"\nvoid start(void) { stop(); }\nvoid stop(void) {}\n", 1, 1},
		{"a comment in a header", "api.h", "// Starts.\n" + header, 1, 1},
		{"a macro that nobody uses", "api.h", "#define MORE 1\n" + header, 1, 1},
		{"a macro that one file uses", "api.h", strings.Replace(header, "start()", "stop()", 1), 1, 2},
		{"a flag that can't move a link", "compile_commands.json", fmt.Sprintf(commands, "-O2"), 0, 0},
		{"a definition on the command line", "compile_commands.json", fmt.Sprintf(commands, "-Dstop=start"), 0, 1},
	} {
		p.Write(step.path, step.text)
		stages := p.MatchClean(step.name).Receipt.Stages
		if e, r := stages[engine.StageExtract].Computed, stages[engine.StageResolve].Computed; e != step.extracted || r != step.resolved {
			t.Errorf("%s: extracted %d files and resolved %d, want %d and %d", step.name, e, r, step.extracted, step.resolved)
		}
	}
}

func TestBrokenDatabaseIsReported(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	p.Write("compile_commands.json", `[{"file": `)
	p.Write("a.c", "void f(void) {}\nvoid g(void) { f(); }\n")
	p.Update()
	published := p.Published()
	if !strings.Contains(published["manifest.json"], "not a list of compile commands") {
		t.Error("the manifest doesn't say what is wrong with the database")
	}
	if !strings.Contains(published["graph.json"], `"source":"a.c#g","target":"a.c#f"`) {
		t.Error("the call is lost")
	}
}

func TestSignaturesAndDocsAreAsWritten(t *testing.T) {
	t.Parallel()
	p := casetest.NewProject(t)
	p.Write("a.c", "/** Adds one.\n * @param n a number */\nAPI int next(int n) { return n + 1; }\nstatic int hidden;\n")
	p.Update()
	graph := p.Published()["graph.json"]
	for _, want := range []string{`"signature":"API int next(int n)"`, `"doc":"Adds one."`, `"visibility":"private","signature":"static int hidden"`} {
		if !strings.Contains(graph, want) {
			t.Errorf("the graph lacks %s", want)
		}
	}
}

func TestMacrosThatExplodeCostOnlyTheirOwnSite(t *testing.T) {
	t.Parallel()
	source := "void f(void) {}\n#define M0(x) x\n"
	for i := 1; i <= 60; i++ {
		source += fmt.Sprintf("#define M%d(x) M%d(x) M%[2]d(x##x)\n", i, i-1)
	}
	p := casetest.NewProject(t)
	p.Write("a.c", source+"void g(void) { M60(a); f(); }\n")
	p.Update()
	graph := p.Published()["graph.json"]
	if !strings.Contains(graph, `"source":"a.c#g","target":"a.c#f"`) || !strings.Contains(graph, `"unresolved_calls":1`) {
		t.Errorf("want a call of f and one unresolved call, got\n%s", graph)
	}
}
