package accuracy

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
)

func fileNode(path string) graphdoc.Node {
	return graphdoc.Node{ID: path, Kind: "file", Language: "toy", SourceFile: path}
}

func symbolNode(path, label string, line, endLine int) graphdoc.Node {
	name := label[strings.LastIndexByte(label, '.')+1:]
	return graphdoc.Node{ID: path + "#" + label, Label: label, Name: name, Kind: "function", SourceFile: path, Line: line, EndLine: endLine}
}

func callLink(source, target string, line int) graphdoc.Link {
	file, _, _ := strings.Cut(source, "#")
	return graphdoc.Link{Source: source, Target: target, Relation: graphdoc.Calls, SourceFile: file, Lines: []int{line}}
}

func causesOf(causes []Cause) map[string]int {
	counts := map[string]int{}
	for _, cause := range causes {
		counts[cause.Name] = cause.Count
	}
	return counts
}

func TestEveryPairIsCountedOnce(t *testing.T) {
	nodes := []graphdoc.Node{
		fileNode("a"), fileNode("other_platform"),
		symbolNode("a", "main", 1, 20), symbolNode("a", "A.run", 21, 22), symbolNode("a", "B.run", 23, 24),
		symbolNode("a", "hook", 25, 25), symbolNode("a", "vague", 26, 26), symbolNode("a", "beside", 27, 27),
		symbolNode("a", "overloaded", 30, 31), symbolNode("a", "read", 32, 32), symbolNode("other_platform", "twin", 1, 1),
	}
	call := func(line int, name, cause string, to ...place) record {
		return record{Kind: graphdoc.Calls, File: "a", Line: line, Name: name, Cause: cause, From: place{File: "a", Line: 1, Name: "main"}, To: to}
	}
	optional, undecided, outside := call(6, "hook", "", place{File: "a", Line: 25, Name: "hook"}), call(7, "vague", "guess"), call(9, "read", "library")
	optional.Optional, undecided.Undecided, outside.Outside = true, true, true
	records := []record{
		{Kind: compiled, File: "a"},
		call(2, "run", "method", place{File: "a", Line: 21, Name: "run"}),
		call(3, "run", "method", place{File: "a", Line: 21, Name: "run"}),
		call(4, "overloaded", "name", place{File: "a", Line: 28, Name: "overloaded", Qualified: "overloaded"}),
		call(5, "read", "name", place{File: "a", Line: 10, Name: "read"}), // a local function that we have no node for
		optional, undecided, outside,
	}
	ambiguous := callLink("a#main", "a#B.run", 2)
	ambiguous.Confidence = graphdoc.Ambiguous
	links := []graphdoc.Link{
		ambiguous,
		callLink("a#main", "a#overloaded", 4),
		callLink("a#main", "a#hook", 6),
		callLink("a#main", "a#vague", 7),
		callLink("a#main", "a#beside", 7),
		callLink("a#main", "other_platform#twin", 8),
		callLink("a#main", "a#read", 9),
		callLink("a#A.run", "a#main", 22),
	}
	got := score(indexNodes(nodes), links, []string{"toy"}, records, 1)[0]
	if got.Right != 2 || got.Claimed != 6 || got.Found != 1 || got.Expected != 3 || got.Apart != (Apart{UndecidedSites: 1, UndecidedLinks: 1, UncompiledLinks: 1}) {
		t.Errorf("got %+v", got)
	}
	wantErrors := map[string]int{
		"another target or source: method": 1, "no target: guess": 1, "target is outside the tree: library": 1, "the oracle has no such site": 1,
	}
	if errors := causesOf(got.Errors); !reflect.DeepEqual(errors, wantErrors) {
		t.Errorf("errors: %v", errors)
	}
	if misses := causesOf(got.Misses); !reflect.DeepEqual(misses, map[string]int{"method": 1, "target has no node: name": 1}) {
		t.Errorf("misses: %v", misses)
	}
	text := (&Report{[]Score{got}}).String()
	if !strings.Contains(text, "33.33%") || !strings.Contains(text, "a:2  a#main -> a#A.run") {
		t.Errorf("the text is\n%s", text)
	}
}

func TestShuffledGraphScoresNearZero(t *testing.T) {
	const functions = 500
	random := rand.New(rand.NewPCG(1, 2))
	nodes, records := []graphdoc.Node{fileNode("a")}, []record{{Kind: compiled, File: "a"}}
	var links []graphdoc.Link
	// All share a name, so that a scorer which went by names would be found out.
	at := func(i int) place { return place{File: "a", Line: i + 1, Name: "run"} }
	id := func(i int) string { return fmt.Sprintf("a#T%d.run", i) }
	for i := range functions {
		target := random.IntN(functions)
		nodes = append(nodes, symbolNode("a", fmt.Sprintf("T%d.run", i), i+1, i+1))
		records = append(records, record{Kind: graphdoc.Calls, File: "a", Line: i + 1, Name: "run", From: at(i), To: []place{at(target)}})
		links = append(links, callLink(id(i), id(target), i+1))
	}
	shuffled := slices.Clone(links)
	random.Shuffle(functions, func(i, j int) { shuffled[i].Target, shuffled[j].Target = shuffled[j].Target, shuffled[i].Target })

	if s := score(indexNodes(nodes), links, []string{"toy"}, records, 0)[0]; *s.Precision != 1 || *s.Recall != 1 {
		t.Errorf("the true graph: %+v", s)
	}
	if s := score(indexNodes(nodes), shuffled, []string{"toy"}, records, 0)[0]; *s.Precision > 0.02 || *s.Recall > 0.02 || s.Claimed != functions {
		t.Errorf("the shuffled graph: %+v", s)
	}
}
