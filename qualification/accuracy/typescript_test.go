package accuracy

import (
	"cmp"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
)

// typeScriptProject has two calls that only the checker follows, in hidden and kept.
const typeScriptProject = `
-- tsconfig.json --
{ "compilerOptions": { "strict": true, "lib": ["es5"], "types": [], "paths": { "@/*": ["./*"] } } }
-- cart.ts --
export interface Sized { size(): number }
class Base { größe() { return 0; } }
export class Cart extends Base implements Sized { size = () => this.größe(); }
-- main.ts --
import { Cart } from "@/cart";

export function run(unknown: any) { unknown.size(); return new Cart().size(); }
type Named<T> = { [K in keyof T & string as ` + "`my${K}`" + `]: T[K] };
export function hidden(carts: Named<{ cart: Cart }>) { carts.mycart.size(); }
export function kept() { let again = run; again(0); }
export function held() { const again = run; again(0); }
export function passed(callback: typeof run, port: Port) { callback(0); port.go(); }
interface Port { go: () => void }
-- old.js --
const { run } = require("./main");
function Old() {}
Old.prototype.start = function () { run(); };
`

func TestTypeScriptOracle(t *testing.T) {
	compiler, err := filepath.Abs(cmp.Or(os.Getenv("COMPASS_TYPESCRIPT"), "../../tools/node_modules/typescript"))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Need(t, "node with typescript (npm --prefix tools ci)", "node", "-e", "require.resolve(process.argv[1])", compiler)
	root, graph := buildProject(t, typeScriptProject)

	t.Setenv("COMPASS_TYPESCRIPT", filepath.Join(root, "absent"))
	if _, err := Measure(t.Context(), graph.Nodes, graph.Links, Options{Root: root}); err == nil || !strings.Contains(err.Error(), "npm install") {
		t.Errorf("without the compiler, got %v", err)
	}

	t.Setenv("COMPASS_TYPESCRIPT", compiler)
	report := measure(t, root, graph)
	got := map[string][4]int{}
	for _, s := range report.Scores {
		got[s.Language+" "+s.Relation] = [4]int{s.Right, s.Claimed, s.Found, s.Expected}
		if s.Language == "typescript" && s.Relation == graphdoc.Calls && s.Apart.UndecidedSites != 2 {
			t.Errorf("got %d undecided calls, want unknown.size() and callback()", s.Apart.UndecidedSites)
		}
	}
	one := [4]int{1, 1, 1, 1}
	want := map[string][4]int{
		"typescript calls": {5, 5, 5, 7}, "typescript imports": one, "typescript extends": one, "typescript implements": one,
		"javascript calls": one, "javascript imports": one,
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v\n%s", got, want, report)
	}
}
