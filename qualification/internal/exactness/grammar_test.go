package exactness

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
	"pgregory.net/rapid"
)

// A grammar holds lists of choices, one a line: "paths", "headers", "statements",
// one "manifest PATH" for each manifest, and one for each placeholder, such as
// "$F". In a choice, \n is a line break.
type grammar struct {
	lists     map[string][]string
	manifests []string
}

func loadGrammar(t *testing.T, path string) *grammar {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	g := &grammar{lists: map[string][]string{}}
	for _, list := range archive.Files {
		g.lists[list.Name] = strings.Split(strings.TrimSuffix(string(list.Data), "\n"), "\n")
		if manifest, ok := strings.CutPrefix(list.Name, "manifest "); ok {
			g.manifests = append(g.manifests, manifest)
		}
	}
	return g
}

var placeholder = regexp.MustCompile(`\$[A-Z]`)

func (g *grammar) draw(t *rapid.T, list string) string {
	choice := strings.ReplaceAll(pick(t, g.lists[list]), `\n`, "\n")
	return placeholder.ReplaceAllStringFunc(choice, func(name string) string { return g.draw(t, name) })
}

// source returns a header, then statements.
func (g *grammar) source(t *rapid.T) []string {
	lines := []string{g.draw(t, "headers")}
	for range 3 + below(t, 8) {
		lines = append(lines, g.draw(t, "statements"))
	}
	return lines
}

func pick[T any](t *rapid.T, choices []T) T { return choices[below(t, len(choices))] }

// below draws evenly. Rapid's integers favour the ends of a range, which would
// starve most choices; its booleans are fair, and still shrink towards zero.
func below(t *rapid.T, limit int) int { return evenBits.Draw(t, "choice") % limit }

var evenBits = rapid.Custom(func(t *rapid.T) (n int) {
	for range 10 {
		if n *= 2; rapid.Bool().Draw(t, "bit") {
			n++
		}
	}
	return n
})
