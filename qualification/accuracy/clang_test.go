package accuracy

import (
	"reflect"
	"testing"

	"github.com/compass-graph/compass/internal/testkit"
)

// cProject has a function that only clang sees, as a header's macro defines it; a macro
// that the graph takes the wrong branch for; a branch that is skipped; and a file that doesn't compile.
const cProject = `
-- compile_commands.json --
[{"directory": ".", "file": "main.c", "command": "cc -I \"my include\" -DNAME=\\\"x\\\" -o main.o -c main.c"},
 {"directory": ".", "file": "lib.c", "arguments": ["cc", "-Imy include", "-c", "lib.c"]},
 {"directory": ".", "file": "broken.c", "arguments": ["cc", "-c", "broken.c"]}]
-- my include/lib.h --
#include <stdio.h>
int add(int, int), right(void), wrong(void);
#define TWICE(n) add(n, n)
#define GETTER(name) static int name(void) { return 1; }
#define TEST(name) int test_##name(void)
#ifdef EOF
#define PICK() right()
#else
#define PICK() wrong()
#endif
-- lib.c --
#include "lib.h"
static int helper(void) { return 0; }
int add(int a, int b) { return a + b + helper(); }
int right(void) { return 0; }
int wrong(void) { return 0; }
-- main.c --
#include "lib.h"
GETTER(made)
static int helper(void) { return puts(NAME); }
TEST(sums) { return TWICE(helper()); }
#define SAME(name) TEST(name) { return helper(); }
SAME(again)
int run(int (*add)(void)) {
#ifdef NEVER
  helper();
#endif
  return add() + made() + PICK();
}
-- broken.c --
#include "missing.h"
static void f(void) {}
void g(void) { f(); }
`

func TestClangOracle(t *testing.T) {
	testkit.Need(t, "clang", "clang", "--version")
	root, graph := buildProject(t, cProject)
	report := measure(t, root, graph)
	got := map[string][6]int{}
	for _, s := range report.Scores {
		got[s.Relation] = [6]int{s.Right, s.Claimed, s.Found, s.Expected, s.Apart.UndecidedLinks, s.Apart.UncompiledLinks}
	}
	want := map[string][6]int{"calls": {4, 5, 4, 6, 1, 1}, "imports": {3, 3, 2, 2, 0, 0}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}
}
