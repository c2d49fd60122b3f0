package cfamily_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// Trying every overload at every call would use up the file's steps.
func TestEachOfManyOverloadsIsFound(t *testing.T) {
	t.Parallel()
	const count = 1900
	p := casetest.NewProject(t)
	p.Write("a.cpp", casetest.Repeat("«struct T{i} {};\n» struct V { «void m(T{i} t) {}\n» };"+
		"«void f(const T{i} *t) {}\n» «void g{i}(V v, T{i} t) { v.m(t); f(&t); }\n»", count))
	if found := p.Update().Diagnostics; len(found) > 0 {
		t.Fatal(found)
	}
	graph := p.Published()["graph.json"]
	for _, callee := range []string{"V.m", "f"} {
		if link := fmt.Sprintf(`"source":"a.cpp#g%d","target":"a.cpp#%s~%d","relation":"calls","confidence":"EXTRACTED"`, count-1, callee, count); !strings.Contains(graph, link) {
			t.Errorf("the graph lacks %s", link)
		}
	}
}

func TestLimitsAreReported(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, want string }{
		"functions":      {casetest.Repeat("«struct T{i} {}; void f(T{i}) {}\n» void g() { f(T1()); }", 2001), "more than 2000 declarations"},
		"methods":        {casetest.Repeat("«struct T{i} {};\n» struct V { «void f(T{i}) {}\n» }; void g(V v) { v.f(T1()); }", 2001), "more than 2000 declarations"},
		"error recovery": {strings.Repeat("; * ", 20_000), "too much work"},
		"a long name":    {"int x = " + strings.Repeat("a<b>::", 17) + "c;", "syntax error"},
	} {
		p := casetest.NewProject(t)
		p.Write("a.cpp", c.source)
		if found := p.Update().Diagnostics; len(found) != 1 || !strings.Contains(found[0].Message, c.want) {
			t.Errorf("%s: got %v, want %q", name, found, c.want)
		}
	}
}
