package query_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/compass-graph/compass/cmd/compass/internal/query"
	"github.com/compass-graph/compass/graphdoc"
)

// Each file of testdata/complete is a project, headed by lines of a query, a symbol and all that
// its answer must say: "complete", or each possible site as PATH:LINE:REASON and a word of each caveat.
func TestCompleteness(t *testing.T) {
	paths, _ := filepath.Glob("testdata/complete/*.txtar")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			archive, err := txtar.ParseFile(path)
			if err != nil {
				t.Fatal(err)
			}
			files := map[string]string{}
			for _, file := range archive.Files {
				files[file.Name] = string(file.Data)
			}
			g, _ := build(t, files)
			for line := range strings.Lines(string(archive.Comment)) {
				if words := strings.Fields(line); len(words) > 0 && words[0] != "#" {
					checkCompleteness(t, g, words[0], words[1], words[2:])
				}
			}
		})
	}
}

func checkCompleteness(t *testing.T, g asker, command, name string, want []string) {
	var c query.Completeness
	switch n := g.node(name); command {
	case "callers":
		c = g.Callers(n, 0).Completeness
	case "explain":
		c = g.Explain(n, 0).Completeness
	default:
		c = g.Impact(n, 0, false, 0).Completeness
	}
	var got []string
	if c.Complete {
		got = append(got, "complete")
	}
	for _, p := range c.Possible.Results {
		got = append(got, fmt.Sprintf("%s:%d:%s", p.Path, p.Line, p.Reason))
	}
	for _, caveat := range c.Caveats {
		if at := slices.IndexFunc(want, func(word string) bool { return strings.Contains(caveat, word) }); at >= 0 {
			caveat = want[at]
		}
		got = append(got, caveat)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("%s %s gives %q, want %q", command, name, got, want)
	}
}

func TestASkippedFileIsSearched(t *testing.T) {
	g, w := build(t, map[string]string{
		".compass/config.toml": "max_source_bytes = 100\n",
		"a.py":                 "def save(): pass\n",
		"big.py":               "import a\n" + strings.Repeat("x = 1\n", 30) + "a.save()\n",
	})
	checkCompleteness(t, g, "callers", "save", []string{"complete"})

	// This time the option counts, as no manifest has recorded another.
	w.Out = filepath.Join(t.TempDir(), "out")
	skipping, _, err := w.Refresh(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = skipping.Close() }()
	checkCompleteness(t, asker{skipping, t}, "callers", "save", []string{"big.py:32:unread_file"})
}

func TestMentionsFollowAnEditAndAreNotPublished(t *testing.T) {
	const value = "hunter2_token"
	_, w := build(t, map[string]string{"a.py": "def " + value[:7] + "(): pass\n", "b.py": "x = 1\n"})
	for _, step := range []struct{ source, want string }{
		{"x = '" + value + "'\ny = 'hunter2'\n", "b.py:2:string"},
		{"def f(m):\n\n    m.hunter2()\n", "b.py:3:unresolved"},
		{"x = '" + value + "'\n", "complete"},
	} {
		if err := os.WriteFile(filepath.Join(w.Root, "b.py"), []byte(step.source), 0o666); err != nil {
			t.Fatal(err)
		}
		g, _, err := w.Refresh(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		checkCompleteness(t, asker{g, t}, "callers", "hunter2", []string{step.want})
		_ = g.Close()
	}
	if _, err := w.Update(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{graphdoc.GraphName, graphdoc.ViewerName, graphdoc.ReportName, graphdoc.ManifestName, "cache/index.pack"} {
		if data, err := os.ReadFile(filepath.Join(w.Out, name)); err != nil || strings.Contains(string(data), value) {
			t.Errorf("%s holds a string's value, or can't be read: %v", name, err)
		}
	}

	// graph.json alone can't vouch for an answer.
	if err := os.RemoveAll(filepath.Join(w.Out, "cache")); err != nil {
		t.Fatal(err)
	}
	g := open(t, w)
	defer func() { _ = g.Close() }()
	checkCompleteness(t, g, "callers", "hunter2", []string{"graph.json"})
}

func TestASitePastALimitIsPossible(t *testing.T) {
	g, _ := build(t, map[string]string{
		"a.py": "class Cart:\n    def save(self): pass\nx0 = Cart()\n" + repeat(1500, "x%[2]d = x%[1]d\n"),
		"b.py": "import a\na.x1500.save()\n",
	})
	checkCompleteness(t, g, "callers", "save", []string{"b.py:2:unresolved"})
}
