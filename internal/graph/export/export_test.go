package export

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/graph/analysis"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
)

const sample = `
	app/main.py#run calls store/db.py#open
	app/main.py#run references:value store/db.py#open
	app/main.py#stop calls store/db.py#close
	app/main.py imports external:pypi/click
	app/cli.py imports external:pypi/click
	app/cli.py#parse calls app/main.py#run
	store/db.py#open calls store/db.py#connect
	store/db.py#connect calls store/pool.py#grow`

func whole(p graphtest.Project) *graphdoc.Graph {
	analysed, g := must(p.Graph(analysis.Options{})), new(graphdoc.Graph)
	for part := range analysed.Parts() {
		f := must(analysed.Load(part))
		g.Nodes, g.Links = append(g.Nodes, f.Nodes...), append(g.Links, f.Links...)
	}
	return g
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// written exports a graph, and returns where to.
func written(t *testing.T, format Format, g *graphdoc.Graph) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "new", "export")
	if err := must(New(format, g, "")).Write(t.Context(), to); err != nil {
		t.Fatal(err)
	}
	return to
}

// contents reads a file, or the files under a folder.
func contents(root string) map[string]string {
	files := map[string]string{}
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[strings.TrimPrefix(path[len(root):], string(filepath.Separator))] = string(must(os.ReadFile(path)))
		}
		return err
	})
	return files
}

func describe(g *graphdoc.Graph) string {
	var words []string
	for _, n := range g.Nodes {
		words = append(words, n.ID)
	}
	for _, l := range g.Links {
		words = append(words, fmt.Sprintf("%s>%s*%d", l.Source, l.Target, l.Weight))
	}
	return strings.Join(words, " ")
}

func TestPartsAndLevels(t *testing.T) {
	g := whole(graphtest.Parse(sample))
	among := func(list ...string) *graphdoc.Graph {
		part, ids := new(graphdoc.Graph), map[string]bool{}
		for _, id := range list {
			ids[id] = true
		}
		AddAmong(part, ids, g.Nodes, g.Links)
		return part
	}
	for _, test := range []struct {
		got  *graphdoc.Graph
		want string
	}{
		{among("store/db.py#open", "store/db.py#connect", "store/pool.py#grow"), `store/db.py#open store/db.py#connect store/pool.py#grow
			store/db.py#open>store/db.py#connect*1 store/db.py#connect>store/pool.py#grow*1`},
		{Files.collapse(among("app/main.py#run", "store/db.py#open", "store/db.py#connect", "store/pool.py#grow")), `app/main.py store/db.py store/pool.py
			app/main.py>store/db.py*1 app/main.py>store/db.py*1 store/db.py>store/pool.py*1`},
		{Packages.collapse(g), `external:pypi/click package:app package:store
			package:app>package:store*2 package:app>external:pypi/click*2 package:app>package:store*1`},
		{Files.collapse(among("external:pypi/click", "app/cli.py", "app/main.py")), `app/cli.py app/main.py external:pypi/click
			app/cli.py>external:pypi/click*1 app/main.py>external:pypi/click*1`},
	} {
		if got, want := describe(test.got), strings.Join(strings.Fields(test.want), " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestPicturesAreMadeToFit(t *testing.T) {
	project := func(folders, files, symbols int) *graphdoc.Graph {
		p := graphtest.Project{}
		for i := range folders * files * symbols {
			p.Link(fmt.Sprintf("d%d/f%d.py#s%d", i%folders, i/folders%files, i), graphdoc.Calls, "d0/f0.py#s0")
		}
		return whole(p)
	}
	for _, test := range []struct {
		g              *graphdoc.Graph
		level          Level
		nodes          int
		warning, asked string
	}{
		{project(2, 2, 2), Symbols, 12, "", ""},
		{project(2, 2, 50), Files, 4, "so this one shows files; choose a part with --community or --around", "204 nodes"},
		{project(2, 100, 1), Packages, 2, "shows packages", "--level"},
		{project(200, 1, 1), Packages, trimmedNodes, "the most connected 60 of 200 packages and 59 of 199 arrows", "--around"},
	} {
		for _, format := range []Format{SVG, Mermaid} {
			e := must(New(format, test.g, ""))
			if e.Level != test.level || e.Nodes != test.nodes || !strings.Contains(e.Warning, test.warning) || (e.Warning == "") != (test.warning == "") {
				t.Errorf("%s: got %d of level %s and %q; want %d, %s, %q", format, e.Nodes, e.Level, e.Warning, test.nodes, test.level, test.warning)
			}
			if says := strings.Contains(string(must(e.files[0].Bytes())), "Only the most connected"); says != (test.nodes == trimmedNodes) {
				t.Errorf("%s of %d nodes: says it is partial: %v", format, e.Nodes, says)
			}
			if _, err := New(format, test.g, Symbols); (err == nil) != (test.asked == "") || !strings.Contains(fmt.Sprint(err), test.asked) {
				t.Errorf("%s of every symbol: got %v, want %q", format, err, test.asked)
			}
		}
	}
}

func TestBoxesNeverOverlap(t *testing.T) {
	p := graphtest.Project{}
	for i := range 120 { // cycles, loops, and a layer too long for one column
		p.Link(fmt.Sprintf("a.py#s%d", i), graphdoc.Calls, fmt.Sprintf("a.py#s%d", i*i%11))
	}
	picture := must(fitPicture(whole(p), Symbols))
	l := picture.layOut(slices.Repeat([]int{50}, len(picture.nodes)))
	for i, a := range l.boxes {
		if a.x < 0 || a.y < boxHeight/2 || a.x+a.width > l.width || a.y+boxHeight/2 > l.height {
			t.Errorf("%v is outside %d by %d", a, l.width, l.height)
		}
		for _, b := range l.boxes[:i] {
			if a.x < b.x+b.width && b.x < a.x+a.width && 2*max(a.y-b.y, b.y-a.y) < a.room+b.room {
				t.Errorf("%v overlaps %v", a, b)
			}
		}
	}
}

func TestOnlyExportsAreReplaced(t *testing.T) {
	g, smaller := whole(graphtest.Parse(sample)), whole(graphtest.Parse("app/main.py#run calls app/main.py#stop"))
	for _, name := range Formats() {
		format := Format(name)
		to := written(t, format, g)
		for _, next := range []*graphdoc.Graph{smaller, {}, g} {
			if err := must(New(format, next, "")).Write(t.Context(), to); err != nil || !maps.Equal(contents(to), contents(written(t, format, next))) {
				t.Errorf("%s over an earlier export: %v, or it differs from a first one", format, err)
			}
		}

		mine := filepath.Join(to, map[Format]string{CSV: "links.csv", Obsidian: "app - main.py.md"}[format])
		if err := os.WriteFile(mine, []byte("mine"), 0o666); err != nil {
			t.Fatal(err)
		}
		before := contents(filepath.Dir(to))
		if err := must(New(format, smaller, "")).Write(t.Context(), to); !errors.Is(err, ErrForeign) || !maps.Equal(contents(filepath.Dir(to)), before) {
			t.Errorf("%s over the user's file: %v, or something changed", format, err)
		}
	}
	if err := must(New(SVG, g, "")).Write(t.Context(), written(t, GraphML, g)); !errors.Is(err, ErrForeign) {
		t.Errorf("one format over another: %v", err)
	}
}

func TestTheUsersNotesStay(t *testing.T) {
	vault := written(t, Obsidian, whole(graphtest.Parse(sample)))
	if err := errors.Join(
		os.Rename(filepath.Join(vault, "store - db.py.md"), filepath.Join(vault, "kept.md")),
		os.WriteFile(filepath.Join(vault, "ideas.md"), nil, 0o666),
		must(New(Obsidian, &graphdoc.Graph{}, "")).Write(t.Context(), vault),
	); err != nil {
		t.Fatal(err)
	}
	if got := slices.Sorted(maps.Keys(contents(vault))); !slices.Equal(got, []string{"Compass graph.md", "ideas.md", "kept.md"}) {
		t.Errorf("the vault has %q", got)
	}
}
