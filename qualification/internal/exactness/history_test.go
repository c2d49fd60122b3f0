package exactness

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

const stepsPerHistory = 25

// TestMain makes a plain run seeded and quick. `just soak` passes its own flags.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "6", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func eachGrammar(t *testing.T, test func(*testing.T, *grammar)) {
	paths, err := filepath.Glob("testdata/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no grammars: %v", err)
	}
	for _, file := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txtar"), func(t *testing.T) {
			t.Parallel()
			test(t, loadGrammar(t, file))
		})
	}
}

func TestAnyHistoryGivesTheCleanBuild(t *testing.T) {
	eachGrammar(t, func(t *testing.T, g *grammar) {
		var resolved, reused int
		rapid.Check(t, func(t *rapid.T) {
			h := startHistory(t, g)
			for range stepsPerHistory {
				step := h.step()
				h.project.Options.MaxWorkers = 1 + below(t, 4)
				result := h.project.MatchClean(step)
				if reported := fmt.Sprint(result.Diagnostics); strings.Contains(reported, "bug in Compass") {
					t.Fatal(reported)
				}
				work := result.Receipt.Stages[engine.StageResolve]
				resolved, reused = resolved+work.Computed, reused+work.Reused
			}
		})
		// Resolving everything every time would be exact too. These projects are so tangled that about
		// half of their files depend on each edit.
		if 3*reused < 2*resolved {
			t.Errorf("%d files were resolved and only %d reused", resolved, reused)
		}
	})
}

// A history is a project, and the edits that can happen to it.
type history struct {
	t       *rapid.T
	grammar *grammar
	project *casetest.Project
	sources map[string][]string
}

func startHistory(t *rapid.T, g *grammar) *history {
	h := &history{t: t, grammar: g, project: casetest.NewProject(t), sources: map[string][]string{}}
	for range 9 {
		h.replaceFile()
	}
	first := g.manifests[0]
	h.write(first, strings.ReplaceAll(g.lists["manifest "+first][0], `\n`, "\n"))
	h.project.Update()
	return h
}

// step makes one change, or now and then several, and describes it.
func (h *history) step() string {
	edits := []func() string{
		h.editLine, h.editLine, h.editLine, h.editLine, h.editLine, h.editLine, h.replaceFile, h.replaceFile,
		h.renameFile, h.deleteFile, h.editManifest, h.editManifest, h.editIgnoreRules, h.changeOptions, h.moveRoot,
	}
	step := pick(h.t, edits)()
	for below(h.t, 5) == 4 {
		step += " and " + pick(h.t, edits)()
	}
	h.t.Log("step:", step)
	return step
}

func (h *history) write(path, text string) {
	h.t.Logf("-- %s --\n%s", path, text)
	h.project.Write(path, text+"\n")
}

func (h *history) save(path string, lines []string) {
	h.sources[path] = lines
	h.write(path, strings.Join(lines, "\n"))
}

func (h *history) anySource() string {
	if len(h.sources) == 0 {
		h.replaceFile()
	}
	return pick(h.t, slices.Sorted(maps.Keys(h.sources)))
}

func (h *history) editLine() string {
	path := h.anySource()
	lines := h.sources[path]
	switch at := below(h.t, len(lines)); {
	case at == 0:
		lines[0] = h.grammar.draw(h.t, "headers")
	case below(h.t, 2) == 0:
		lines = slices.Insert(lines, at, h.grammar.draw(h.t, "statements"))
	case below(h.t, 3) == 0:
		lines = slices.Delete(lines, at, at+1)
	case below(h.t, 4) == 0:
		lines[at], lines[1] = lines[1], lines[at]
	default:
		lines[at] = h.grammar.draw(h.t, "statements")
	}
	h.save(path, lines)
	return "editing " + path
}

func (h *history) replaceFile() string {
	path := h.grammar.draw(h.t, "paths")
	h.save(path, h.grammar.source(h.t))
	return "writing " + path
}

func (h *history) renameFile() string {
	from, to := h.anySource(), h.grammar.draw(h.t, "paths")
	lines := h.sources[from]
	delete(h.sources, from)
	h.sources[to] = lines
	h.project.Rename(from, to)
	return fmt.Sprintf("renaming %s to %s", from, to)
}

func (h *history) deleteFile() string {
	path := h.anySource()
	delete(h.sources, path)
	h.project.Remove(path)
	return "deleting " + path
}

func (h *history) editManifest() string {
	path := pick(h.t, h.grammar.manifests)
	if below(h.t, 4) == 0 {
		h.project.Remove(path)
		return "deleting " + path
	}
	h.write(path, h.grammar.draw(h.t, "manifest "+path))
	return "writing " + path
}

func (h *history) editIgnoreRules() string {
	file, target := pick(h.t, []string{".gitignore", "p/.gitignore", ".compassignore"}), h.grammar.draw(h.t, "paths")
	h.write(file, pick(h.t, []string{"", target, path.Base(target), path.Dir(target) + "/", "a.*\n!" + target}))
	return "writing " + file
}

func (h *history) changeOptions() string {
	o := &h.project.Options
	switch below(h.t, 7) {
	case 0:
		o.NoCluster = !o.NoCluster
	case 1:
		o.NoViz = !o.NoViz
	case 2:
		o.NoGitignore = !o.NoGitignore
	case 3:
		o.Resolution = pick(h.t, []float64{0, 0.5, 3})
	case 4:
		o.ExcludeHubs = pick(h.t, []float64{0, 80})
	case 5:
		o.MaxSourceBytes = pick(h.t, []int64{0, 350})
	default:
		o.Exclude = pick(h.t, [][]string{nil, {h.grammar.draw(h.t, "paths")}, {"p/**"}})
	}
	return fmt.Sprintf("setting the options to %+v", *o)
}

// moveRoot also renames the root, which matters where it is a Python package.
func (h *history) moveRoot() string {
	name := pick(h.t, []string{"p", "elsewhere", "a b#c"})
	h.project.MoveRoot(name)
	return "moving the root to " + name
}
