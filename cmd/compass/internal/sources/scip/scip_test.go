package scip_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	bindings "github.com/scip-code/scip/bindings/go/scip"
	"google.golang.org/protobuf/proto"

	"github.com/compass-graph/compass/cmd/compass/internal/sources/scip"
	"github.com/compass-graph/compass/engine"
	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit"
	"github.com/compass-graph/compass/internal/testkit/layertest"
	"github.com/compass-graph/compass/internal/tree/resolved"
)

func extract(t *testing.T, p *layertest.Project, index string) (l *graphdoc.Layer, err error) {
	err = engine.Survey(t.Context(), p.Options, func(tree *resolved.Tree) error {
		l, err = scip.Extract(t.Context(), p.Tree(), tree, []string{filepath.Join(p.Options.Root, index)}, p.Stored(scip.Name))
		return err
	})
	return l, err
}

// The type of the receiver in use.ts comes from a package, which Compass doesn't read.
const typescript = `
-- web/package.json --
{"name": "web", "version": "1.0.0"}
-- web/tsconfig.json --
{"compilerOptions": {"strict": true, "target": "es2020", "moduleResolution": "node"}, "include": ["*.ts"]}
-- web/node_modules/pass/index.d.ts --
export declare function pass<T>(value: T): T;
-- web/shapes.ts --
export class Circle {
  constructor(readonly r: number) {}
  /* 😀😀 é */ area(): number { return this.r; }
}
export class Square {
  area(): number { return 1; }
}
-- web/use.ts --
import { pass } from "pass";
import { Circle, Square } from "./shapes";

export function run() {
  const circle = new Circle(1);
  circle.area();
  return "😀" + pass(circle).area();
}
export function hidden() {
  return "😀" + pass(new Circle(2)).area();
}
export function either(shape: Circle | Square) {
  return shape.area();
}
`

func TestScipTypeScript(t *testing.T) {
	testkit.Need(t, "scip-typescript", "scip-typescript", "--version")
	p := layertest.New(t, typescript)
	indexer := exec.Command("scip-typescript", "index", "--no-progress-bar")
	indexer.Dir = filepath.Join(p.Options.Root, "web")
	p.Must(indexer.Run())
	p.Build()
	p.Expect("!web/use.ts#hidden calls web/shapes.ts#Circle.area")
	before, links := p.Manifest.Languages["typescript"].Calls, len(p.Graph.Links)

	p.MoveRoot("elsewhere") // so the index's own root is gone
	p.Store(extract(t, p, "web/index.scip"))
	p.Expect("web/use.ts#hidden calls web/shapes.ts#Circle.area /EXTRACTED/scip [10]", "web/use.ts#run calls web/shapes.ts#Circle.area /EXTRACTED/ [6 7]",
		"!web/use.ts#hidden calls web/shapes.ts#Square.area", "web/use.ts#either calls web/shapes.ts#Square.area /AMBIGUOUS")
	if after := p.Manifest.Languages["typescript"].Calls; after.Resolved != before.Resolved+2 || len(p.Graph.Links) != links+1 {
		t.Errorf("calls went from %+v to %+v, and links from %d to %d", before, after, links, len(p.Graph.Links))
	}

	text, err := os.ReadFile(filepath.Join(p.Options.Root, "web/use.ts"))
	p.Must(err)
	for name, edited := range map[string]string{
		"a new first line": "\n" + string(text), "a renamed function": strings.Replace(string(text), "hidden", "hiding", 1),
		"a call that moved": strings.Replace(string(text), "Circle(2)", "Circle(222)", 1),
	} {
		p.Write("web/use.ts", edited)
		p.Store(extract(t, p, "web/index.scip"))
		p.Expect("!web/use.ts#hidden calls web/shapes.ts#Circle.area")
		if skipped := p.Stored(scip.Name).Skipped; len(skipped) != 1 || !strings.HasPrefix(skipped["web/use.ts"], "stale") {
			t.Errorf("after %s, skipped: %v", name, skipped)
		}
	}
	p.Write("web/use.ts", "\ufeff"+strings.ReplaceAll(string(text), "\n", "\r\n"))
	p.Store(extract(t, p, "web/index.scip"))
	p.Expect("web/use.ts#hidden calls web/shapes.ts#Circle.area")
}

func writeIndex(p *layertest.Project, documents ...*bindings.Document) {
	data, err := proto.Marshal(&bindings.Index{Metadata: &bindings.Metadata{ProjectRoot: "file:///gone"}, Documents: documents})
	p.Must(err)
	p.Write("index.scip", string(data))
}

func TestLanguageThatIsNotParsed(t *testing.T) {
	p := layertest.New(t, "-- a.dart --\nclass Box {\n  open() {}\n}\n-- b.dart --\nmain(Box b) {\n  /* é */ b.open();\n}\n")
	const box, open, main = "dart pub p 1 `a.dart`/Box#", "dart pub p 1 `a.dart`/Box#open().", "dart pub p 1 `b.dart`/main()."
	define := func(symbol string, at, whole []int32) *bindings.Occurrence {
		return &bindings.Occurrence{Symbol: symbol, Range: at, EnclosingRange: whole, SymbolRoles: 1} //nolint:staticcheck // as most indexers write it
	}
	use := func(symbol string, at ...int32) *bindings.Occurrence {
		return &bindings.Occurrence{Symbol: symbol, Range: at} //nolint:staticcheck // as above
	}
	writeIndex(p,
		&bindings.Document{Language: "Dart", RelativePath: "b.dart", Occurrences: []*bindings.Occurrence{
			define(main, []int32{0, 0, 4}, []int32{0, 0, 2, 1}), use(box, 0, 5, 8), use(open, 1, 13, 17), use("local 1", 1, 11, 12), use("nonsense", 9, 9),
		}},
		&bindings.Document{Language: "Dart", RelativePath: "a.dart", Occurrences: []*bindings.Occurrence{
			define(box, []int32{0, 6, 9}, nil), define(open, []int32{1, 2, 6}, nil),
		}},
		&bindings.Document{RelativePath: "../outside.dart"})
	p.Store(extract(t, p, "index.scip"))
	p.Expect("a.dart#Box contains a.dart#Box.open ", "a.dart#Box.open method", "b.dart#main calls a.dart#Box.open /EXTRACTED/scip [2]", "b.dart#main references a.dart#Box of_type")

	for want, document := range map[string]*bindings.Document{
		"no link for files that have some": {RelativePath: "b.dart"},
		"none of its documents fits":       {RelativePath: "b.dart", Occurrences: []*bindings.Occurrence{define(main, []int32{7, 0, 4}, nil)}},
	} {
		writeIndex(p, document)
		if _, err := extract(t, p, "index.scip"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q: %v", want, err)
		}
	}

	p.Write("c.dart", "")
	writeIndex(p, &bindings.Document{RelativePath: "c.dart"})
	p.Store(extract(t, p, "index.scip"))
	p.Expect("c.dart file", "b.dart#main calls")
	p.Write("a.dart", "")
	p.Build()
	p.Expect("!a.dart", "b.dart#main function", "!b.dart#main calls")
}

func TestBadIndexes(t *testing.T) {
	p := layertest.New(t, "")
	for text, want := range map[string]string{
		"{}": "not a SCIP index", "\x12\xff\xff\xff\xff\xff\xff\xff\xff\x7f": "more than 256 MiB", "\x12\x20cut": "cut short",
		"\x12\x02\xff\xff": "failed to read documents", "": "none of its documents",
	} {
		p.Write("index.scip", text)
		if _, err := extract(t, p, "index.scip"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}
