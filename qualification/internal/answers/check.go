package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/qualification/accuracy"
)

type place struct {
	Path string
	Line int
}

// An answer is the part of a query's JSON that the check reads.
type answer struct {
	uses
	Indirect uses
	Incoming map[string]uses
	Complete bool
	Possible struct {
		Results []struct {
			place
			Reason string
		}
	}
	Caveats []string
}

type uses struct {
	Results []struct {
		place
		Lines []int
	}
}

// places returns those of the answer's results, and of its possible sites.
func (a *answer) places() map[place]bool {
	shown := map[place]bool{}
	for _, list := range append(slices.Collect(maps.Values(a.Incoming)), a.uses, a.Indirect) {
		for _, use := range list.Results {
			for _, line := range append(use.Lines, use.Line) {
				shown[place{use.Path, line}] = true
			}
		}
	}
	for _, possible := range a.Possible.Results {
		shown[possible.place] = true
	}
	return shown
}

// A tally counts symbols and lines.
type tally struct {
	asked, complete map[string]int // by kind
	// onlyCaveats counts the answers that are incomplete for no possible site, and possible has the others' numbers of those.
	onlyCaveats int
	possible    []int
	// Of grep's lines in code, real are those that the oracle calls uses. unexplained are in no answer,
	// are not linked to a namesake, and declare none.
	lines, real, missed, unexplained int
	wronglyComplete                  int
}

func (c *check) run(ctx context.Context) (_ *tally, err error) {
	if c.out, err = os.MkdirTemp("", "compass-answers-"); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(c.out)) }()
	if output, err := exec.CommandContext(ctx, c.program, "update", c.root, "--out", c.out).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("update: %w\n%s", err, output)
	}
	graph, _, err := graphdoc.Read(c.out)
	if err != nil {
		return nil, err
	}
	var real map[string][]accuracy.Site
	if c.withOracle {
		if real, err = accuracy.Uses(ctx, graph.Nodes, accuracy.Options{Root: c.root, Languages: c.languages, Answers: c.saved, Trace: c.trace}); err != nil {
			return nil, err
		}
	}
	symbols := c.sample(graph)
	found, err := c.grep(ctx, symbols)
	if err != nil {
		return nil, err
	}
	t, known := &tally{asked: map[string]int{}, complete: map[string]int{}}, knownPlaces(graph)
	for _, n := range symbols {
		lines := slices.DeleteFunc(slices.Clone(found[n.Name]), func(at place) bool { return !slices.Contains(c.languages, known.languages[at.Path]) })
		if err := c.judge(ctx, t, n, lines, real[n.ID], known.byName[n.Name]); err != nil {
			return nil, err
		}
	}
	return t, nil
}

// sample chooses among the functions, methods and fields of hand-written code that is no test.
func (c *check) sample(graph *graphdoc.Graph) (symbols []graphdoc.Node) {
	var file graphdoc.Node
	for _, n := range graph.Nodes {
		if n.Kind == "file" {
			file = n
		} else if slices.Contains(kinds(), n.Kind) && slices.Contains(c.languages, n.Language) && !file.Test && !file.Generated {
			symbols = append(symbols, n)
		}
	}
	rand.New(rand.NewPCG(c.seed, 0)).Shuffle(len(symbols), func(i, j int) { symbols[i], symbols[j] = symbols[j], symbols[i] })
	return symbols[:min(c.count, len(symbols))]
}

func kinds() []string { return []string{"function", "method", "field"} }

// grep returns the lines on which `git grep -w` finds each symbol's name.
func (c *check) grep(ctx context.Context, symbols []graphdoc.Node) (map[string][]place, error) {
	names := make([]string, len(symbols))
	for i, n := range symbols {
		names[i] = regexp.QuoteMeta(n.Name)
	}
	// git takes minutes over many patterns, so they are made one.
	command := exec.CommandContext(ctx, "git", "grep", "--no-index", "-I", "-n", "-z", "-o", "-w", "-P", `(?<!\w)(?:`+strings.Join(names, "|")+`)(?!\w)`)
	command.Dir = c.root
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("git grep: %w", err)
	}
	found := map[string][]place{}
	for line := range strings.Lines(string(output)) {
		parts := strings.Split(strings.TrimSuffix(line, "\n"), "\x00")
		if len(parts) != 3 {
			return nil, fmt.Errorf("git grep printed %q", line)
		}
		number, err := strconv.Atoi(parts[1])
		if err != nil {
			return nil, fmt.Errorf("git grep: %w", err)
		}
		if at, earlier := (place{parts[0], number}), found[parts[2]]; len(earlier) == 0 || earlier[len(earlier)-1] != at {
			found[parts[2]] = append(earlier, at)
		}
	}
	return found, nil
}

// known holds the language of each file, and for each name the lines that declare a node of it or are linked to one.
type known struct {
	languages map[string]string
	byName    map[string]map[place]bool
}

func knownPlaces(graph *graphdoc.Graph) known {
	k, names := known{map[string]string{}, map[string]map[place]bool{}}, map[string]string{}
	add := func(name string, at place) {
		if k.byName[name] == nil {
			k.byName[name] = map[place]bool{}
		}
		k.byName[name][at] = true
	}
	for _, n := range graph.Nodes {
		k.languages[n.SourceFile], names[n.ID] = n.Language, n.Name
		add(n.Name, place{n.SourceFile, n.Line})
	}
	for _, l := range graph.Links {
		for _, line := range l.Lines {
			add(names[l.Target], place{l.SourceFile, line})
		}
	}
	return k
}

func (c *check) ask(ctx context.Context, query, id string) (*answer, error) {
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, c.program, query, id, "--out", c.out, "--json", "--limit", "0")
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s", query, id, err, &stderr)
	}
	a := new(answer)
	return a, json.Unmarshal(output, a)
}

// judge holds both queries to the real uses. The share that is complete is that of explain, which lists every use.
func (c *check) judge(ctx context.Context, t *tally, n graphdoc.Node, lines []place, real []accuracy.Site, known map[place]bool) error {
	t.asked[n.Kind]++
	t.lines += len(lines)
	for _, query := range [...]string{"callers", "explain"} {
		a, err := c.ask(ctx, query, n.ID)
		if err != nil {
			return err
		}
		shown, missed := a.places(), 0
		for _, at := range lines {
			site := slices.IndexFunc(real, func(s accuracy.Site) bool { return s.File == at.Path && s.Line <= at.Line && at.Line <= s.EndLine })
			switch {
			case site >= 0 && !covers(shown, real[site]):
				missed++
				c.note("missed by %s\t%s\t%s:%d", query, n.ID, at.Path, at.Line)
			case query == "callers":
			case site >= 0:
				t.real++
			case !shown[at] && !known[at]:
				t.unexplained++
				c.note("unexplained\t%s\t%s:%d", n.ID, at.Path, at.Line)
			}
		}
		if t.missed += missed; missed > 0 && a.Complete {
			t.wronglyComplete++
		}
		if query == "explain" {
			c.countOutcome(t, n, a)
		}
	}
	return nil
}

func covers(shown map[place]bool, site accuracy.Site) bool {
	for line := site.Line; line <= site.EndLine; line++ {
		if shown[place{site.File, line}] {
			return true
		}
	}
	return false
}

func (c *check) countOutcome(t *tally, n graphdoc.Node, a *answer) {
	switch possible := a.Possible.Results; {
	case a.Complete:
		t.complete[n.Kind]++
	case len(possible) == 0:
		t.onlyCaveats++
		c.note("caveat\t%s\t%s", n.ID, a.Caveats[0])
	default:
		t.possible = append(t.possible, len(possible))
		c.note("possible\t%s\t%s:%d\t%s\t%d", n.ID, possible[0].Path, possible[0].Line, possible[0].Reason, len(possible))
	}
}

func (c *check) note(format string, arguments ...any) {
	_, _ = fmt.Fprintf(c.details, format+"\n", arguments...) // the table doesn't depend on it
}

func (t *tally) table(root string) string {
	asked, complete, byKind := 0, 0, ""
	for _, kind := range kinds() {
		asked, complete = asked+t.asked[kind], complete+t.complete[kind]
		byKind += fmt.Sprintf(" %d/%d |", t.complete[kind], t.asked[kind])
	}
	median := 0
	if slices.Sort(t.possible); len(t.possible) > 0 {
		median = t.possible[len(t.possible)/2]
	}
	return "| Folder | Complete | Functions | Methods | Fields | Only caveats | Median possible | Lines | Real uses | Missed | Wrongly complete | Unexplained |\n" +
		"|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n" +
		fmt.Sprintf("| %s | %d%% |%s %d | %d | %d | %d | %d | %d | %d |\n", root, 100*complete/max(asked, 1), byKind,
			t.onlyCaveats, median, t.lines, t.real, t.missed, t.wronglyComplete, t.unexplained)
}
