package cfamily_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func repeat(count int, line string) string {
	var text strings.Builder
	for i := 1; i <= count; i++ {
		text.WriteString(strings.ReplaceAll(line, "{i}", fmt.Sprint(i)) + "\n")
	}
	return text.String()
}

// Trying every overload at every call would use up the file's steps.
func TestEachOfManyOverloadsIsFound(t *testing.T) {
	t.Parallel()
	const count = 1900
	p := casetest.NewProject(t)
	p.Write("a.cpp", repeat(count, "struct T{i} {};")+"struct V {\n"+repeat(count, "void m(T{i} t) {}")+"};\n"+
		repeat(count, "void f(const T{i} *t) {}")+repeat(count, "void g{i}(V v, T{i} t) { v.m(t); f(&t); }"))
	if found := p.Update().Diagnostics; len(found) > 0 {
		t.Fatal(found)
	}
	graph := p.Published()["graph.json"]
	for _, callee := range []string{"V.m", "f"} {
		if link := fmt.Sprintf(`"source":"a.cpp#g%d","target":"a.cpp#%s~%[1]d","relation":"calls","confidence":"EXTRACTED"`, count, callee); !strings.Contains(graph, link) {
			t.Errorf("the graph lacks %s", link)
		}
	}
}

func TestLimitsAreReported(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ source, want string }{
		"functions":      {repeat(2001, "struct T{i} {}; void f(T{i}) {}") + "void g() { f(T1()); }", "more than 2000 declarations"},
		"methods":        {repeat(2001, "struct T{i} {};") + "struct V {" + repeat(2001, "void f(T{i}) {}") + "}; void g(V v) { v.f(T1()); }", "more than 2000 declarations"},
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
