package all_test

import (
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

func TestOutsideSymbols(t *testing.T) { casetest.Run(t, "testdata/outside") }

func TestCallsOnOutsideValuesAreCountedApart(t *testing.T) {
	p := casetest.NewProject(t)
	p.Write("a.test.ts", `import express from "express";
const app = express();
function make() { return app.route("/"); }
export function run(given) {
  expect(1).toBe(1);
  make().all((request) => request.get("a"));
  given.save();
}
`)
	p.Write("a.py", "import structlog\nlog = structlog.get_logger()\ndef run(given):\n    log.info('a')\n    given.save()\n")
	p.Write("A.java", "import org.x.Mock;\nclass A { void run(Mock mock) { mock.when().thenReturn(1); } }\n")
	manifest, err := graphdoc.ReadManifest(p.Update().Out)
	if err != nil {
		t.Fatal(err)
	}
	for language, want := range map[string]graphdoc.CallCounts{
		"typescript": {Resolved: 1, External: 2, OutsideValues: 4, Unresolved: 1},
		"python":     {External: 1, OutsideValues: 1, Unresolved: 1},
		"java":       {External: 1, OutsideValues: 1},
	} {
		if got := manifest.Languages[language].Calls; got != want {
			t.Errorf("%s has %+v, want %+v", language, got, want)
		}
	}
}
