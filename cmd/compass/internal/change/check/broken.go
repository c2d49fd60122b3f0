package check

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/compass-graph/compass/graphdoc"
)

// This file limits the doubt that a syntax error casts. The rest of the file is
// parsed as usual, so only the broken declaration is out of sight.

// A span is a range of lines, with both its ends.
type span struct{ first, last int }

func holds(spans []span, line int) bool {
	return slices.ContainsFunc(spans, func(s span) bool { return s.first <= line && line <= s.last })
}

func (j *judge) isPartial(file string) bool {
	source := j.After.Source(file)
	return source != nil && source.Partial
}

// isBrokenAt reports whether a line of the later tree is in a declaration that has an error.
func (j *judge) isBrokenAt(file string, line int) bool {
	return j.isPartial(file) && holds(j.brokenSpans(file), line)
}

// mayHide reports whether the file that should have a name may have it after all.
func (j *judge) mayHide(file, name string) bool {
	const anywhere = 0 // only the span of a whole file holds this line
	nothingParsed := j.isPartial(file) && len(j.symbols(file)) <= 1
	return nothingParsed || j.isBrokenAt(file, anywhere) || j.brokenPartMayHold(file, name)
}

func (j *judge) brokenSpans(file string) (spans []span) {
	lines, functions := strings.Split(j.text(file), "\n"), j.functions(file)
	for _, d := range j.After.Source(file).Syntax {
		// Any other fault, such as a wrong encoding, a limit or a merge conflict, may hide anything.
		if d.Line < 1 || d.Line > len(lines) || !strings.HasPrefix(d.Message, "syntax error") || strings.HasSuffix(d.Message, "conflict") {
			return []span{{0, math.MaxInt}}
		}
		// The parser may have dropped the declaration, so its indentation tells its end too.
		spans = append(spans, blockAt(lines, d.Line))
		for _, f := range functions {
			if holds([]span{f}, d.Line) {
				spans = append(spans, f)
			}
		}
	}
	return spans
}

// blockAt returns a line, and those after it that are indented further.
func blockAt(lines []string, first int) span {
	s := span{first, first}
	for s.last < len(lines) && (!isCode(lines[s.last]) || indentation(lines[s.last]) > indentation(lines[first-1])) {
		s.last++
	}
	return s
}

func (j *judge) symbols(file string) []graphdoc.Node {
	f, err := j.After.Fragment(file)
	if err != nil {
		return nil // which leaves every line in doubt
	}
	return f.Nodes
}

func (j *judge) functions(file string) (spans []span) {
	for _, n := range j.symbols(file) {
		if n.Kind == "function" || n.Kind == "method" {
			spans = append(spans, span{n.Line, max(n.Line, n.EndLine)})
		}
	}
	return spans
}

// brokenPartMayHold reports whether a file's syntax errors may hide a declaration of a name, or a way to one.
//
// Only a file's first error is reported. So besides the broken declaration, any line counts that
// nothing explains: one outside every function, on which the name is not called or imported.
func (j *judge) brokenPartMayHold(file, name string) bool {
	return j.isPartial(file) && j.once(doubt{"broken " + file, name}, func(name string) bool {
		sites, err := j.After.Sites(file)
		if err != nil || slices.ContainsFunc(j.symbols(file), func(n graphdoc.Node) bool {
			return n.Name == name && j.Old[n.ID] == nil // it may have been taken for a part of another declaration
		}) {
			return true
		}
		lines, broken := strings.Split(j.text(file), "\n"), j.brokenSpans(file)
		var explained []span
		for _, f := range j.functions(file) { // by indentation, since a function may have swallowed a broken one after it
			explained = append(explained, blockAt(lines, min(max(f.first, 1), len(lines))))
		}
		for _, site := range sites {
			if site.Name == name || site.Name == "*" {
				explained = append(explained, span{site.Line, site.Line})
			}
		}
		mention := regexp.MustCompile(`(^|\W)` + regexp.QuoteMeta(name) + `($|\W)|\b(import|export)\s*\*|::\*|__getattr__|globals\(`)
		for i, line := range lines {
			if mention.MatchString(line) && (holds(broken, i+1) || !holds(explained, i+1)) {
				return true
			}
		}
		return false
	})
}

// anyBrokenPartMayHold asks that of each source whose fragment changed.
func (j *judge) anyBrokenPartMayHold(name string) bool {
	return slices.ContainsFunc(j.Paths, func(file string) bool { return j.brokenPartMayHold(file, name) })
}
