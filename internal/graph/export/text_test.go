package export

import (
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"html"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/graphtest"
)

// hostileNames are short and hold single spaces only, so that pictures show them whole.
func hostileNames() []string {
	return []string{
		`=HYPERLINK("x")`, "+1", "-1", "@SUM(A1)", "'=1", "a;=1", `<script>alert(1)</script>`, `]]>--><!--&amp;&#1;`,
		`a"] ; x -> y [z="`, `ends in \`, `\N\l\u0027`, `'}) DETACH DELETE n //`, `") click n0 call x() %%{init}%%`,
		"`**b**` __init__ $$x$$ #35;", "[[a|b]] ![i](x) #tag ^id", "```", "日本語😀", "end", "direction TB",
	}
}

// hostile has a function for each name, in a file of that name, calling the next.
// One more has text that no format can carry as it is.
func hostile() *graphdoc.Graph {
	p, previous := graphtest.Project{}, "con.py#odd\x00\x1b\xff\r\uFFFE\u2028\n\ttext"
	for _, name := range hostileNames() {
		id := graphdoc.SymbolID(name+".py", name)
		p.Link(previous, graphdoc.Calls, id)
		n := &p.Node(id).Nodes[1]
		n.Signature, n.Doc, previous = name, name+"\n"+name, id
	}
	p.Node(".hidden/" + strings.Repeat("é", 200) + ".py")
	return whole(must(p.WithPaths()))
}

func expectNames(t *testing.T, got []string) {
	t.Helper()
	for _, name := range hostileNames() {
		if !slices.Contains(got, name) {
			t.Errorf("%q did not survive", name)
		}
	}
}

func expectCounts(t *testing.T, g *graphdoc.Graph, nodes, links int) {
	t.Helper()
	if nodes != len(g.Nodes) || links != len(g.Links) {
		t.Errorf("read %d nodes and %d links, want %d and %d", nodes, links, len(g.Nodes), len(g.Links))
	}
}

func readJSON(t *testing.T, into any, command ...string) {
	t.Helper()
	var stderr strings.Builder
	run := exec.Command(command[0], command[1:]...)
	run.Stderr = &stderr
	out, err := run.Output()
	if err == nil {
		err = json.Unmarshal(out, into)
	}
	if err != nil {
		t.Fatalf("%s: %v\n%s", command[0], err, &stderr)
	}
}

func TestNetworkXReadsGraphML(t *testing.T) {
	testkit.Need(t, "NetworkX", "python3", "-c", "import networkx")
	const script = `
import json, sys, networkx
g = networkx.read_graphml(sys.argv[1], force_multigraph=True)
assert g.is_directed()
print(json.dumps({"nodes": [{"id": n, **d} for n, d in g.nodes(data=True)],
                  "links": [{"source": a, "target": b, **d} for a, b, d in g.edges(data=True)]}))
`
	for _, g := range []*graphdoc.Graph{hostile(), whole(graphtest.Parse(sample)), {}} {
		var got graphdoc.Graph
		readJSON(t, &got, "python3", "-c", script, written(t, GraphML, g))
		expectCounts(t, g, len(got.Nodes), len(got.Links))
		for _, n := range g.Nodes {
			n.ID, n.Label, n.Name = encodeControls(n.ID), encodeControls(n.Label), encodeControls(n.Name)
			if !slices.Contains(got.Nodes, n) {
				t.Errorf("no node is %+v", n)
			}
		}
		for _, l := range g.Links {
			if !slices.ContainsFunc(got.Links, func(o graphdoc.Link) bool {
				return o.Source == encodeControls(l.Source) && o.Target == encodeControls(l.Target) && o.Relation == l.Relation && o.Context == l.Context && o.Weight == l.Weight
			}) {
				t.Errorf("no link is %+v", l)
			}
		}
	}
}

func TestGraphvizDrawsDot(t *testing.T) {
	testkit.Need(t, "Graphviz", "dot", "-V")
	g := hostile()
	var drawn struct {
		Objects []struct {
			Label []struct{ Text string } `json:"_ldraw_"`
		}
		Edges []struct{}
	}
	readJSON(t, &drawn, "dot", "-Tjson", written(t, Dot, g))
	expectCounts(t, g, len(drawn.Objects), len(drawn.Edges))
	var texts []string
	for _, object := range drawn.Objects {
		for _, operation := range object.Label {
			texts = append(texts, operation.Text)
		}
	}
	expectNames(t, texts)
}

func TestSVGIsWellFormed(t *testing.T) {
	g := hostile()
	var picture struct {
		Labels []string   `xml:"g>text"`
		Arrows []struct{} `xml:"g>path"`
	}
	if err := xml.Unmarshal(must(os.ReadFile(written(t, SVG, g))), &picture); err != nil {
		t.Fatal(err)
	}
	expectCounts(t, g, len(picture.Labels), len(picture.Arrows))
	expectNames(t, picture.Labels)
}

func TestMermaidLabelsHoldNoSyntax(t *testing.T) {
	g := hostile()
	node := regexp.MustCompile(`^  n\d+\("((?:[\pL\d ,]|[\pL\d][_./-]|#\d+;)+)"\)$`)
	arrow := regexp.MustCompile(`^  n\d+ -->\|"[a-z]+"\| n\d+$`)
	var labels []string
	arrows := 0
	for _, line := range strings.Split(strings.TrimSpace(contents(written(t, Mermaid, g))[""]), "\n")[2:] {
		if match := node.FindStringSubmatch(line); match != nil && !strings.Contains(line, "direction ") {
			labels = append(labels, html.UnescapeString(strings.ReplaceAll(match[1], "#", "&#")))
		} else if arrows++; !arrow.MatchString(line) {
			t.Errorf("unexpected line %q", line)
		}
	}
	expectCounts(t, g, len(labels), arrows)
	expectNames(t, labels)
}

// With its string literals taken out, each statement has one of two fixed shapes.
func TestCypherKeepsTextInLiterals(t *testing.T) {
	g := hostile()
	literal := regexp.MustCompile(`'(?:[^'\\]|\\[\\'nt])*'`)
	const properties = ` \+= \{(\w+: (S|\d+|true)(, )?)+\};$`
	node := regexp.MustCompile(`^MERGE \(n:Compass \{id: S\}\) SET n:\w+, n` + properties)
	link := regexp.MustCompile(`^MATCH \(a:Compass \{id: S\}\), \(b:Compass \{id: S\}\) MERGE \(a\)-\[r:[A-Z_]+ \{context: S\}\]->\(b\) SET r` + properties)
	var texts []string
	nodes, links := 0, 0
	for _, line := range strings.Split(strings.TrimSpace(contents(written(t, Cypher, g))[""]), "\n")[2:] {
		shape := literal.ReplaceAllStringFunc(line, func(quoted string) string {
			texts = append(texts, strings.NewReplacer(`\\`, `\`, `\'`, `'`).Replace(quoted[1:len(quoted)-1]))
			return "S"
		})
		if node.MatchString(shape) {
			nodes++
		} else if links++; !link.MatchString(shape) {
			t.Errorf("unexpected statement %s", line)
		}
	}
	expectCounts(t, g, nodes, links)
	expectNames(t, texts)
}

func TestCSVHoldsNoFormula(t *testing.T) {
	g := hostile()
	files := contents(written(t, CSV, g))
	nodes := must(csv.NewReader(strings.NewReader(files["nodes.csv"])).ReadAll())[1:]
	links := must(csv.NewReader(strings.NewReader(files["links.csv"])).ReadAll())[1:]
	var cells []string
	for _, cell := range slices.Concat(slices.Concat(nodes, links)...) {
		if strings.IndexAny(cell, "=+-@\t\r") == 0 {
			t.Errorf("a spreadsheet would run %q", cell)
		}
		cells = append(cells, strings.TrimPrefix(cell, "'"))
	}
	expectNames(t, cells)
	// restore.cypher takes an apostrophe from exactly the properties that the last column lists.
	for name, rows := range map[string][][]string{"nodes.csv": nodes, "links.csv": links} {
		header, _, _ := strings.Cut(files[name], "\n")
		for _, row := range rows {
			for i, column := range strings.Split(header, ",") {
				property, _, _ := strings.Cut(column, ":")
				listed := slices.Contains(strings.Split(row[len(row)-1], ";"), property)
				if property != "" && (listed != strings.HasPrefix(row[i], "'") || listed && !strings.Contains(files[restoreName], "substring(x."+property+", 1)")) {
					t.Errorf("Neo4j would not get the %s of %q back", property, row)
				}
			}
		}
	}
	ids := map[string]bool{}
	for _, row := range nodes {
		ids[row[0]] = true
	}
	expectCounts(t, g, len(ids), len(links))
	for _, row := range links {
		if !ids[row[0]] || !ids[row[1]] {
			t.Errorf("%q has an end that is not a node", row)
		}
	}
}

func TestEveryWikilinkLeadsToItsSymbol(t *testing.T) {
	notes := contents(written(t, Obsidian, hostile()))
	wikilink := regexp.MustCompile(`\[\[([^\]|#]+)#(\^\w+)\|[^\]|]+\]\]`)
	code := regexp.MustCompile("(?s)\n(````\n.*?\n````|```\n.*?\n```)\n")
	var headings []string
	links := 0
	for name, text := range notes {
		if name != filepath.Base(name) || len(name) > 220 || strings.ContainsAny(name, `\:*?"<>|#^[]`) || name[0] == '.' || strings.HasPrefix(name, "con.") {
			t.Errorf("%q is not a name for every system", name)
		}
		text = code.ReplaceAllString(text, "")
		for _, match := range wikilink.FindAllStringSubmatch(text, -1) {
			if links++; !strings.Contains(notes[match[1]+".md"], " "+match[2]+"\n") {
				t.Errorf("%s: %s leads nowhere", name, match[0])
			}
		}
		for line := range strings.Lines(wikilink.ReplaceAllString(text, "")) {
			if strings.ContainsAny(line, "<[`$") {
				t.Errorf("%s has markup in %s", name, strconv.Quote(line))
			}
			if heading, ok := strings.CutPrefix(strings.TrimSpace(line), "## "); ok {
				headings = append(headings, html.UnescapeString(regexp.MustCompile(`\\(.)`).ReplaceAllString(heading, "$1")))
			}
		}
	}
	expectNames(t, headings)
	if links != len(hostileNames()) {
		t.Errorf("the notes have %d links, want %d", links, len(hostileNames()))
	}
}
