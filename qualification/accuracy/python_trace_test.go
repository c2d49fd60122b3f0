package accuracy

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
)

// tracedProject has a call that only a run can follow, in by_name, and one that never runs, in unused.
const tracedProject = `
-- shop.py --
import functools

class Price:
    def __init__(self):
        self.cents = 1
    def show(self):
        return self.format()
    def format(self): ...
    @property
    def euros(self): ...

class Discount(Price):
    def format(self): ...

@functools.lru_cache
def cached(): ...

def numbers():
    yield 1

def by_name(name):
    return globals()[name]().show()

def unused():
    Price().format()

class Label:
    def show(self): ...
-- test_shop.py --
import unittest
import shop

class Test(unittest.TestCase):
    def test_price(self):
        shop.Discount().euros
        shop.by_name("Discount")
        shop.cached()
        later = shop.numbers()
        list(later)
        self.fail()
`

func TestTraceOracle(t *testing.T) {
	testkit.Need(t, "Python 3.11", "python3", "-c", "import tomllib")
	root, graph := buildProject(t, tracedProject)
	options := Options{Root: root, Trace: "python3 -m unittest", Answers: t.TempDir(), Examples: 3}
	expect := func(links []graphdoc.Link, want map[string][4]int) {
		t.Helper()
		report, err := Measure(t.Context(), graph.Nodes, links, options)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string][4]int{}
		for _, s := range report.Scores {
			got[s.Relation] = [4]int{s.Right, s.Claimed, s.Found, s.Expected}
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, want %v\n%s", got, want, report)
		}
	}
	expect(graph.Links, map[string][4]int{namedCalls: {5, 5, 5, 6}, allCalls: {5, 5, 6, 8}})

	wrong := graphdoc.Link{Source: "shop.py#by_name", Target: "shop.py#Label.show", Relation: graphdoc.Calls, SourceFile: "shop.py", Lines: []int{22}}
	expect(append(slices.Clone(graph.Links), wrong), map[string][4]int{namedCalls: {5, 6, 5, 6}, allCalls: {5, 6, 6, 8}})
}

func TestTraceOfACommandThatRunsNothing(t *testing.T) {
	testkit.Need(t, "Python 3.11", "python3", "-c", "import tomllib")
	root, graph := buildProject(t, tracedProject)
	_, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root, Trace: "echo no such runner; exit 127"})
	if err == nil || !strings.Contains(err.Error(), "ran none of the tree's files") || !strings.HasSuffix(err.Error(), "\nno such runner") {
		t.Errorf("got %v, want an error with the command's output", err)
	}
}
