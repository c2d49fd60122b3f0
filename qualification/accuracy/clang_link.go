package accuracy

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/compass-graph/compass/internal/base/lazy"
)

// linkUnits does the linker's part. Clang doesn't know which files make a program,
// so a call of a name that several files define, or one file and the system, is undecided.
func linkUnits(t tree, units []*clangUnit) (records []record, err error) {
	sources, kept, external := map[string][]string{}, map[place]bool{}, map[string][]clangDefinition{}
	for _, u := range units {
		for file := range u.entered {
			if file == "" || sources[file] != nil {
				continue
			}
			text, err := os.ReadFile(filepath.Join(t.root, file))
			if err != nil {
				return nil, err
			}
			sources[file] = strings.Split(string(text), "\n")
		}
	}
	for _, u := range units {
		maps.Copy(kept, u.lines)
		for name, d := range u.defined {
			d.place = u.asWritten(d.place, sources)
			if u.defined[name] = d; !d.static && d.File != "" && !slices.Contains(external[name], d) {
				external[name] = append(external[name], d)
			}
		}
	}
	for _, file := range slices.Sorted(maps.Keys(sources)) {
		records = append(records, record{Kind: compiled, File: file})
		records = append(records, skippedBranches(file, sources[file], kept)...)
	}
	seen := map[[4]place]bool{}
	for _, u := range units {
		records = append(records, u.includes...)
		for _, call := range u.calls {
			r := u.callRecord(call, external[call.callee], sources)
			if key := [4]place{call.at, r.From, {Name: call.callee}, append(r.To, place{})[0]}; !seen[key] {
				seen[key], records = true, append(records, r)
			}
		}
	}
	// Clang's positions in a file with #line are not the file's own.
	renumbered := map[string]bool{}
	for file, lines := range sources {
		renumbered[file] = slices.ContainsFunc(lines, lineDirective().MatchString)
	}
	return slices.DeleteFunc(records, func(r record) bool { return renumbered[r.File] }), nil
}

func (u *clangUnit) callRecord(call clangCall, definitions []clangDefinition, sources map[string][]string) record {
	r := record{Kind: "calls", File: call.at.File, Line: call.at.Line, Name: call.callee, Cause: "call by name"}
	if call.from.Name != "" {
		r.From = u.defined[call.from.Name].place
	}
	d, isOwn := u.defined[call.callee]
	if isOwn {
		definitions = []clangDefinition{d}
	}
	if !hasWord(lineAt(call.at, sources), call.callee) {
		r.Cause = "call through a macro"
	}
	switch {
	case call.callee == "":
		r.Cause = "call of a value"
	case len(definitions) == 0 || definitions[0].File == "":
		r.Outside = true
	case len(definitions) > 1 || !isOwn && u.system[call.callee]:
		r.Undecided, r.EndLine = true, r.Line+maxJoinedLines
	default:
		r.To, r.Optional = []place{definitions[0].place}, definitions[0].variable
	}
	return r
}

// The preprocessor joins the lines of a macro's arguments, so a call may be written this far below its place.
const maxJoinedLines = 3

func lineAt(p place, sources map[string][]string) string {
	if lines := sources[p.File]; p.Line >= 1 && p.Line <= len(lines) {
		return lines[p.Line-1]
	}
	return ""
}

var (
	identifier    = lazy.Regexp(`\w+`)
	macroHead     = lazy.Regexp(`^[^\n{]*?\b((\w+)\s*\([^()]*\))\s*[{(]`)
	lineDirective = lazy.Regexp(`^#\s*line\s`)
	branchLine    = lazy.Regexp(`^\s*#\s*(if|el|endif)`)
)

func hasWord(line, word string) bool {
	return slices.Contains(identifier().FindAllString(line, -1), word)
}

// maxHeadLines is how far a function's head is read from the line of its name.
const maxHeadLines = 8

// asWritten names a function as its source does, where a macro makes or changes the name:
// TEST(sums) for "TEST(sums) {", and PREFIX(scan) for "int PREFIX(scan)(void) {".
func (u *clangUnit) asWritten(p place, sources map[string][]string) place {
	if lines := sources[p.File]; p.Line >= 1 && p.Line <= len(lines) {
		head := macroHead().FindStringSubmatch(strings.Join(lines[p.Line-1:min(p.Line+maxHeadLines, len(lines))], "\n"))
		switch {
		case head == nil || head[2] == p.Name:
		case u.aliases[head[2]]:
			p.Name = head[2]
		case head[2] == strings.ToUpper(head[2]):
			p.Name = strings.Join(strings.Fields(head[1]), "")
		}
	}
	p.Qualified = p.Name
	return p
}

// skippedBranches marks as undecided each branch of which the preprocessor kept nothing.
func skippedBranches(file string, lines []string, kept map[place]bool) (records []record) {
	var open []int // the line at which each branch starts
	lastKept := 0
	for i, line := range lines {
		if kept[place{File: file, Line: i + 1}] {
			lastKept = i + 1
		}
		directive := branchLine().FindStringSubmatch(line)
		if directive == nil {
			continue
		}
		if last := len(open) - 1; directive[1] != "if" && last >= 0 {
			if lastKept < open[last] {
				for _, kind := range []string{"calls", "imports"} {
					records = append(records, record{Kind: kind, File: file, Line: open[last], EndLine: i + 1, Undecided: true, Cause: "skipped branch"})
				}
			}
			open = open[:last]
		}
		if directive[1] != "endif" {
			open = append(open, i+1)
		}
	}
	return records
}
