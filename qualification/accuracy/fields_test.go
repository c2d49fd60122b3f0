package accuracy

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
)

// Each project increments a field, sets it and reads it. The last two hide one more read, which only the compiler follows.
const (
	goFields = `
-- go.mod --
module example.com/lamp

go 1.22
-- lamp.go --
package lamp

type Lamp struct{ Watts int }

func step(l *Lamp) { l.Watts++ }
func make1() Lamp  { return Lamp{Watts: 1} }
func cost(l Lamp) int { return l.Watts + struct{ n int }{1}.n }
`
	javaFields = `
-- Lamp.java --
class Lamp {
    int watts;
    static int made;
    void step() { watts++; made++; }
    void set() { this.watts = 1; }
    int cost(Lamp other) { return other.watts; }
    int hidden(java.util.concurrent.Exchanger<Lamp> swap) throws Exception { return swap.exchange(null).watts; }
}
`
	typeScriptFields = `
-- tsconfig.json --
{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [] } }
-- lamp.ts --
interface Lamp { kind: "lamp"; watts: number }
interface Candle { kind: "candle"; watts: number }
export function step(lamp: Lamp) { lamp.watts++; }
export const made: Lamp | Candle = { kind: "lamp", watts: 1 };
export function cost({ watts }: Lamp, local: { n: number }) { return watts + local.n; }
type Named<T> = { [K in keyof T & string as ` + "`my${K}`" + `]: T[K] };
export function hidden(lamps: Named<{ lamp: Lamp }>) { return lamps.mylamp.watts; }
`
)

// expectFieldScores compares the right and claimed sites, and the found and expected ones. It then
// swaps the graph's reads and writes, which must cost it precision.
func expectFieldScores(t *testing.T, archive string, reads, writes [4]int) {
	t.Helper()
	root, graph := buildProject(t, archive)
	options := Options{Root: root, Answers: t.TempDir(), Examples: 3}
	scoresOf := func(links []graphdoc.Link) (map[string][4]int, *Report) {
		report, err := Measure(t.Context(), graph.Nodes, links, options)
		if err != nil {
			t.Fatal(err)
		}
		got := map[string][4]int{}
		for _, s := range report.Scores {
			got[s.Relation] = [4]int{s.Right, s.Claimed, s.Found, s.Expected}
		}
		return got, report
	}
	if got, report := scoresOf(graph.Links); got[fieldRead] != reads || got[fieldWrite] != writes {
		t.Errorf("want reads %v and writes %v\n%s", reads, writes, report)
	}
	swapped := slices.Clone(graph.Links)
	other := map[string]string{graphdoc.ReadContext: graphdoc.WriteContext, graphdoc.WriteContext: graphdoc.ReadContext}
	for i := range swapped {
		swapped[i].Context = cmp.Or(other[swapped[i].Context], swapped[i].Context)
	}
	if got, report := scoresOf(swapped); got[fieldRead][0] != 1 || got[fieldWrite][0] != 1 {
		t.Errorf("with reads and writes swapped, only the increment is right\n%s", report)
	}
}

func TestGoFields(t *testing.T) {
	t.Parallel()
	expectFieldScores(t, goFields, [4]int{2, 2, 2, 2}, [4]int{2, 2, 2, 2})
}

func TestJavaFields(t *testing.T) {
	t.Parallel()
	testkit.Need(t, "a JDK", "javac", "-version")
	expectFieldScores(t, javaFields, [4]int{2, 2, 2, 3}, [4]int{2, 2, 2, 2})
}

func TestTypeScriptFields(t *testing.T) {
	compiler, err := filepath.Abs(cmp.Or(os.Getenv("COMPASS_TYPESCRIPT"), "../../tools/node_modules/typescript"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Need(t, "node with typescript (npm --prefix tools ci)", "node", "-e", "require.resolve(process.argv[1])", compiler)
	t.Setenv("COMPASS_TYPESCRIPT", compiler)
	expectFieldScores(t, typeScriptFields, [4]int{2, 2, 2, 3}, [4]int{3, 3, 3, 3})
}
