package resolve_test

import (
	"strings"
	"testing"

	"github.com/compass-graph/compass/detect"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
	"github.com/compass-graph/compass/output"
	"github.com/compass-graph/compass/resolve"
)

func TestFolderGivesWhatABuildPublishes(t *testing.T) {
	p := casetest.NewProject(t)
	p.Options.NoCluster = true
	p.WriteArchive(`
-- go.mod --
module example.com/shop
-- main.go --
package main

import (
	"fmt"

	"example.com/shop/cart"
)

func main() { fmt.Println(cart.Total()) }
-- cart/cart.go --
package cart

func Total() int { return 0 }
-- web/tsconfig.json --
{"compilerOptions": {"paths": {"@/*": ["./src/*"]}}}
-- web/src/app.ts --
import { pay } from "@/pay"
pay()
-- web/src/pay.ts --
export function pay() {}
-- broken.py --
def half(:
-- notes.txt --
No source.
`)
	p.Update()

	graph, notes, err := resolve.Folder(t.Context(), detect.Options{Root: p.Options.Root})
	if err != nil {
		t.Fatal(err)
	}
	var got strings.Builder
	if err := output.WriteJSON(&got, graph); err != nil {
		t.Fatal(err)
	}
	if want := p.Published()[graphdoc.GraphName]; got.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &got, want)
	}
	if len(notes) != 1 || notes[0].Path != "broken.py" {
		t.Errorf("the notes are %v", notes)
	}
}
