package syntax

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	sitter "github.com/tree-sitter/go-tree-sitter"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

const (
	call = FirstKind + iota
	name
	text
	number
	sign
)

const (
	callee Field = 1 + iota
	arguments
)

var (
	pythonGrammar = Grammar{
		Language: python.Language,
		Kinds:    []string{call: "call", name: "identifier", text: "string", number: "integer float"},
		Tokens:   []string{sign: "+ -"},
		Fields:   []string{callee: "function", arguments: "arguments"},
		Leaves:   []Kind{text},
		Drop:     []Kind{number},
	}
	plainPython     = Grammar{Language: python.Language}
	plainTypeScript = Grammar{Language: typescript.LanguageTSX}
)

func TestWalk(t *testing.T) {
	tree := pythonGrammar.Parse("# why\nf(a + 1, # how\n  'é', 2.5)\n")
	defer tree.Close()
	n := tree.Root().First().Find(call)
	args := n.Child(arguments)
	var sum []string
	for c := range args.First().Children() {
		sum = append(sum, tree.Text(c))
	}
	got := fmt.Sprintln(tree.Text(n.Child(callee)), n.Line(), n.EndLine(), sum, tree.Text(args.Last()),
		args.Last().First().Kind(), len(tree.Extras), tree.Text(&tree.Extras[1]), tree.ErrorLine)
	if want := "f 2 3 [a +] 'é' 0 2 # how 0\n"; got != want {
		t.Errorf("got %swant %s", got, want)
	}
}

func TestFirstErrorLine(t *testing.T) {
	for source, want := range map[string]int{
		"":                                      0,
		"a = 1\ndef f(:\n  pass\nb = = 2\n":     2,
		"class A:\n  def f():\n    a = 1 $ 2\n": 3,
	} {
		tree := plainPython.Parse(source)
		if tree.ErrorLine != want {
			t.Errorf("%q: error on line %d, want %d", source, tree.ErrorLine, want)
		}
		tree.Close()
	}
}

func depth(n *Node) (deepest int) {
	for c := range n.Children() {
		deepest = max(deepest, 1+depth(c))
	}
	return deepest
}

func TestDeepNesting(t *testing.T) {
	const levels = 200_000
	for _, g := range []*Grammar{&plainPython, &plainTypeScript} {
		tree := g.Parse("a\nx = " + strings.Repeat("(", levels) + "1" + strings.Repeat(")", levels) + "\nlast\n")
		if tree.TooDeepLine != 2 || depth(tree.Root()) != MaxDepth || tree.Text(tree.Root().Last()) != "last" {
			t.Errorf("too deep on line %d, depth %d", tree.TooDeepLine, depth(tree.Root()))
		}
		tree.Close()

		tree = g.Parse("x = " + strings.Repeat("[", levels))
		problems := 0
		tree.Problems(func(int, string) { problems++ })
		if problems == 0 {
			t.Error("unclosed brackets were not reported")
		}
		tree.Close()
	}
}

// Python's scanner looks past every following comment for the next indentation.
func TestGivesUpOnQuadraticWork(t *testing.T) {
	tree := plainPython.Parse("def f():\n  a\n" + strings.Repeat("  # comment\n", 4000) + "  b\n")
	defer tree.Close()
	if !tree.GaveUp || tree.Root() != nil {
		t.Error("the parse was not stopped")
	}
}

func TestConcurrentParses(t *testing.T) {
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() { compareWithLibrary(t, &plainPython, strings.Repeat("f(x, [y])\n", 200*i)) })
	}
	group.Wait()
}

func FuzzParse(f *testing.F) {
	f.Add("class A(B):\n  '''doc'''\n  def f(self, *a): # c\n    return f'{a!r:>{w}}'\n")
	f.Add("const a = <T,>(x: T) => <b c={`${x}`}>é</b> /* c */; class {")
	f.Add("\xff\x00(]\"\\\r\n\tif")
	f.Fuzz(func(t *testing.T, source string) {
		compareWithLibrary(t, &plainPython, source)
		compareWithLibrary(t, &plainTypeScript, source)
	})
}

// compareWithLibrary checks the flat tree against go-tree-sitter's own view of the source.
func compareWithLibrary(t *testing.T, g *Grammar, source string) {
	tree := g.Parse(source)
	defer tree.Close()
	if tree.GaveUp || tree.TooDeepLine != 0 {
		return
	}
	parser := sitter.NewParser()
	defer parser.Close()
	if err := parser.SetLanguage(sitter.NewLanguage(g.Language())); err != nil {
		t.Error(err)
		return
	}
	reference := parser.Parse([]byte(source), nil)
	defer reference.Close()
	cursor := reference.Walk()
	defer cursor.Close()

	var compare func(*Node, *sitter.Node)
	compare = func(got *Node, want *sitter.Node) {
		if got == nil || tree.Text(got) != source[want.StartByte():want.EndByte()] ||
			got.Line() != int(want.StartPosition().Row)+1 || got.EndLine() != int(want.EndPosition().Row)+1 ||
			(got.Kind() == Error) != want.IsError() {
			t.Errorf("%q: got %+v for %s at %v", source, got, want.Kind(), want.Range())
			return
		}
		child := got.First()
		for _, c := range want.Children(cursor) {
			if c.IsError() || c.IsNamed() && !c.IsExtra() && !c.IsMissing() {
				compare(child, &c)
				child = child.Next()
			}
		}
		if child != nil {
			t.Errorf("%q: surplus node %+v", source, child)
		}
	}
	compare(tree.Root(), reference.RootNode())
	if (tree.ErrorLine != 0) != reference.RootNode().HasError() {
		t.Errorf("%q: error line %d", source, tree.ErrorLine)
	}
}

func BenchmarkParse(b *testing.B) {
	source := strings.Repeat("class A(B):\n    def f(self, x: int = 0):\n        return self.g(x + 1, [y for y in x])\n", 500)
	b.SetBytes(int64(len(source)))
	for b.Loop() {
		plainPython.Parse(source).Close()
	}
}
