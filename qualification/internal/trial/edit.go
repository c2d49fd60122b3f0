package trial

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
)

// Write creates or replaces a file.
func (t Tree) Write(path string, data []byte) error { return t.write(path, bytes.NewReader(data)) }

// probes hold, by language, an exported function that calls another. The
// arguments are a number that makes it new, and the callee, which a probe may
// leave out to call a function of its own.
var probes = map[string]string{
	"go":         "\nfunc CompassProbe%[1]d() { %[2]s() }\n",
	"python":     "\n\ndef compass_probe_%[1]d():\n    return %[2]s()\n",
	"javascript": "\nexport function compassProbe%[1]d() { return %[2]s(); }\n",
	"typescript": "\nexport function compassProbe%[1]d() { return %[2]s(); }\n",
	"rust":       "\npub fn compass_probe_%[1]d() { %[2]s(); }\n",
	"c":          "\nvoid compass_probe_%[1]d(void) { %[2]s(); }\n",
	"cpp":        "\nvoid compass_probe_%[1]d() { %[2]s(); }\n",
	"bash":       "\ncompass_probe_%[1]d() { %[2]s; }\n",
	"java":       "\nclass CompassProbe%[1]d { void a() { b(); } void b() {} }\n",
	"csharp":     "\nclass CompassProbe%[1]d { void A() { B(); } void B() {} }\n",
	"kotlin":     "\nclass CompassProbe%[1]d {\n  fun a() { b() }\n  fun b() {}\n}\n",
	"scala":      "\nclass CompassProbe%[1]d {\n  def a() = b()\n  def b() = 0\n}\n",
	"ruby":       "\nclass CompassProbe%[1]d\n  def a\n    b\n  end\n  def b\n  end\nend\n",
	"php":        "\nclass CompassProbe%[1]d { function a() { $this->b(); } function b() {} }\n",
}

// admitsProbe reports whether a probe can be added to the file of a node.
func admitsProbe(n *graphdoc.Node) bool {
	probe := probes[n.Language]
	if strings.Contains(probe, "%[2]s") {
		return n.Kind == "function" && n.Label == n.Name
	}
	return probe != "" && (n.Kind == "function" || n.Kind == "method")
}

// A Target is the file that measurements edit, rename and delete.
type Target struct {
	Path             string
	language, callee string
}

// NewTarget returns a file in a language, whose probes call callee where they call another function.
func NewTarget(path, language, callee string) Target { return Target{path, language, callee} }

// ChooseTarget returns the file that most others use, among those with a
// function for a probe to call. Tests and generated files come last.
func ChooseTarget(graph *graphdoc.Graph) (Target, error) {
	fileOf := map[string]string{}
	targets, aside := map[string]Target{}, map[string]bool{}
	for _, n := range graph.Nodes {
		fileOf[n.ID] = n.SourceFile
		aside[n.SourceFile] = aside[n.SourceFile] || n.Test || n.Generated
		if _, seen := targets[n.SourceFile]; !seen && admitsProbe(&n) {
			targets[n.SourceFile] = Target{n.SourceFile, n.Language, n.Name}
		}
	}
	if len(targets) == 0 {
		return Target{}, errors.New("no source file has a function to edit")
	}
	users, counted := map[string]int{}, map[[2]string]bool{}
	for _, l := range graph.Links {
		if pair := [2]string{l.SourceFile, fileOf[l.Target]}; !counted[pair] && !aside[pair[1]] {
			counted[pair] = true
			users[pair[1]]++
		}
	}
	return targets[slices.MaxFunc(slices.Collect(maps.Keys(targets)), func(a, b string) int {
		return cmp.Or(users[a]-users[b], strings.Compare(b, a))
	})], nil
}

// Probe returns the text of the nth edit, to append to the target.
func (t Target) Probe(n int) []byte { return fmt.Appendf(nil, probes[t.language], n, t.callee) }

// A Scenario is one kind of change. Do makes the nth of its kind, and Undo, if
// set, prepares for the next.
type Scenario struct {
	Name     string
	Do, Undo func(n int) error
}

// Scenarios returns the changes that follow a cold build, in the order to run them.
func (t Tree) Scenarios(target Target) []Scenario {
	file := t.Path(target.Path)
	renamed := t.Path(path.Join(path.Dir(target.Path), "renamed_"+path.Base(target.Path)))
	var original []byte
	keepAnd := func(change func(n int) error) func(int) error {
		return func(n int) (err error) {
			if original, err = os.ReadFile(file); err != nil {
				return err
			}
			return change(n)
		}
	}
	restore := func(int) error { return t.Write(target.Path, original) }
	return []Scenario{
		{Name: "unchanged", Do: func(int) error { return nil }},
		{Name: "edit", Undo: restore, Do: keepAnd(func(n int) error {
			return t.Write(target.Path, slices.Concat(detect.Text(original), target.Probe(n)))
		})},
		{
			Name: "rename",
			Do:   func(int) error { return os.Rename(file, renamed) },
			Undo: func(int) error { return os.Rename(renamed, file) },
		},
		{Name: "delete", Undo: restore, Do: keepAnd(func(int) error { return os.Remove(file) })},
	}
}
