package main

// This file plants half-typed lines and merge conflicts in valid files, and counts the harm.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/lang"
	"github.com/compass-graph/compass/internal/lang/facts"
)

// conflict stands for a merge conflict over the chosen line.
const conflict = "<<<<<<<"

var (
	anywhere   = []string{"foo(", `foo("abc`, "foo(a, [1,", "}", conflict}
	withBraces = slices.Concat(anywhere, []string{"if (x) {", "x = foo.("})
)

// faults holds the half-typed lines of each language.
var faults = map[string][]string{
	"go":         slices.Concat(anywhere, []string{"if x {", "x := foo.(", "go func() {", "x := `abc"}),
	"python":     slices.Concat(anywhere, []string{"if x", "x = {", "def foo(", `"""Abc`}),
	"ruby":       slices.Concat(anywhere, []string{"if x", "foo.each do |x|", "x = {", "foo('abc"}),
	"bash":       {"foo $(", `foo "abc`, "foo 'abc", "if [ x ]; then", "for x in a b; do", "case $x in", "foo() {", conflict},
	"typescript": slices.Concat(withBraces, []string{"foo(() => {", "foo(`abc"}),
	"javascript": slices.Concat(withBraces, []string{"foo(() => {", "foo(`abc"}),
	"rust":       slices.Concat(withBraces, []string{"match x {"}),
	"php":        slices.Concat(withBraces, []string{"foo('abc"}),
	"java":       withBraces, "kotlin": withBraces, "scala": withBraces, "csharp": withBraces, "c": withBraces, "cpp": withBraces,
}

// A harm sums what faults did.
type harm struct {
	faults        int
	symbols, lost int
	// These count faults: those that cost a file over 2% of its symbols, that credited a call to
	// another function, and that got no diagnostic in the function which holds them.
	costly, moved, misplaced int
}

// plantFaults puts each fault of the language, one at a time, above a call in a function. It
// reports whether the file has such a call.
func (s *survey) plantFaults(path string, language *lang.Language, text string, valid *facts.File, random *rand.Rand) bool {
	lines := slices.Collect(strings.Lines(text))
	sites := slices.DeleteFunc(slices.Clone(valid.Refs), func(ref facts.Ref) bool {
		d := caller(valid, ref)
		return ref.Kind != facts.Calls || !d.Kind.IsCallable() || ref.Line <= d.Line || ref.Line > d.EndLine || !startsStatement(lines, int(ref.Line))
	})
	if len(sites) == 0 {
		return false
	}
	for _, fault := range faults[language.Name] {
		site := sites[random.IntN(len(sites))]
		at := int(site.Line)
		added := planted(fault, lines[at-1])
		broken := language.Extract([]byte(strings.Join(slices.Concat(lines[:at-1], added, lines[at:]), "")))

		h, function := entry(&s.harms, language.Name), caller(valid, site)
		symbols, lost := lostSymbols(valid, broken)
		h.faults, h.symbols, h.lost = h.faults+1, h.symbols+symbols, h.lost+lost
		note := func(count *int, format string, args ...any) {
			*count++
			_, _ = fmt.Fprintf(s.details, "%s:%d: %s: %s\n", path, at, fault, fmt.Sprintf(format, args...))
		}
		if lost*50 > symbols {
			note(&h.costly, "lost %d of %d symbols", lost, symbols)
		}
		if line := movedCall(valid, broken, at, len(added)-1); line != 0 {
			note(&h.moved, "moved the call on line %d", line)
		}
		if d := syntaxError(broken); d == nil || d.Line < int(function.Line) || d.Line > int(function.EndLine)+len(added)-1 {
			note(&h.misplaced, "diagnostic %v", d)
		}
	}
	return true
}

// startsStatement reports whether a line is likely to, since that is where people start a new one.
func startsStatement(lines []string, number int) bool {
	line, above := strings.TrimSpace(lines[number-1]), strings.TrimSpace(lines[number-2])
	return line != "" && !strings.ContainsAny(line[:1], ".)]}:?&|+{@") && (above == "" || !strings.ContainsAny(above[len(above)-1:], ",([=&|+\\.>"))
}

// planted returns what takes the place of a line.
func planted(fault, line string) []string {
	line = strings.TrimSuffix(line, "\n") + "\n"
	if fault == conflict {
		return []string{"<<<<<<< HEAD\n", line, "=======\n", line, ">>>>>>> topic\n"}
	}
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return []string{indent + fault + "\n", line}
}

// caller returns the innermost function around a site that is a node, or else the file.
func caller(file *facts.File, ref facts.Ref) *facts.Decl {
	id := ref.From
	for id != facts.Root && (file.Decls[id].Symbol == "" || !file.Decls[id].Kind.IsCallable()) {
		id = file.Decls[id].Parent
	}
	return &file.Decls[id]
}

func lostSymbols(valid, broken *facts.File) (symbols, lost int) {
	kept := map[string]bool{}
	for i := range broken.Decls {
		kept[broken.Decls[i].Symbol] = true
	}
	for i := range valid.Decls {
		if d := &valid.Decls[i]; d.IsNode() {
			symbols++
			if !kept[d.Symbol] {
				lost++
			}
		}
	}
	return symbols, lost
}

// movedCall returns the line of a call that has another caller than it had before some lines
// were added at a line, or 0.
func movedCall(valid, broken *facts.File, at, added int) int {
	callers := map[int][]string{}
	for _, ref := range valid.Refs {
		if ref.Kind == facts.Calls {
			callers[int(ref.Line)] = append(callers[int(ref.Line)], caller(valid, ref).Symbol)
		}
	}
	for _, ref := range broken.Refs {
		line := int(ref.Line)
		if line >= at {
			line = max(line-added, at)
		}
		if ref.Kind == facts.Calls && callers[line] != nil && !slices.Contains(callers[line], caller(broken, ref).Symbol) {
			return line
		}
	}
	return 0
}
