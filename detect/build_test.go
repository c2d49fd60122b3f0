//go:build unix

package detect_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/graphdoc"
	"github.com/compass-graph/compass/internal/testkit/casetest"
)

// graphAfter checks a build against a clean one, and then that its graph holds some texts
// and lacks those that start with "!".
func graphAfter(t *testing.T, p *casetest.Project, step string, texts ...string) {
	t.Helper()
	p.MatchClean(step)
	graph := p.Published()[graphdoc.GraphName]
	for _, text := range texts {
		if text, unwanted := strings.CutPrefix(text, "!"); strings.Contains(graph, text) == unwanted {
			t.Errorf("after %s, the graph has %s: %v", step, text, unwanted)
		}
	}
}

func linkBetween(source, target string) string {
	return `"source":"` + source + `","target":"` + target + `"`
}

func TestImportsThroughALinkToAFolder(t *testing.T) {
	p := casetest.NewProject(t)
	p.WriteArchive(`
-- go.mod --
module example.com/m
-- app/main.go --
package main
import "example.com/m/app/via"
func run() { lib.Help() }
-- app/main.py --
from via.lib import help
def run(): help()
-- app/main.ts --
import { help } from "./via/lib";
function run() { help(); }
-- app/main.c --
#include "via/lib.h"
static void run(void) { help(); }
-- elsewhere/main.c --
#include <via/lib.h>
static void run(void) { help(); }
-- app/main.rb --
require_relative "via/lib"
-- app/main.php --
<?php require __DIR__ . "/via/lib.php";
-- app/main.rs --
#[path = "via/lib.rs"] mod lib;
fn run() { lib::help() }
-- app/main.sh --
source "$(dirname "$0")/via/lib.sh"
-- app/README.md --
[data](via/data.csv)
`)
	library := map[string]string{
		"lib.go": "package lib\nfunc Help() {}", "lib.py": "def help(): pass", "lib.ts": "export function help() {}",
		"lib.h": "static void help(void) {}", "lib.rb": "", "lib.php": "<?php", "lib.rs": "pub fn help() {}", "lib.sh": "", "data.csv": "",
	}
	for name, text := range library {
		p.Write("one/"+name, text)
		p.Write("two/"+name, text)
	}
	p.Update()
	for _, step := range []struct{ target, folder string }{{"../one", "one"}, {filepath.Join(p.Options.Root, "two"), "two"}} {
		p.Remove("app/via")
		if err := os.Symlink(step.target, filepath.Join(p.Options.Root, "app/via")); err != nil {
			t.Fatal(err)
		}
		texts := []string{"!app/via"}
		for source, target := range map[string]string{
			"app/main.go#run": "lib.go#Help", "app/main.py#run": "lib.py#help", "app/main.ts#run": "lib.ts#help",
			"app/main.c#run": "lib.h#help", "elsewhere/main.c#run": "lib.h#help", "app/main.rb": "lib.rb", "app/main.php": "lib.php",
			"app/main.rs#run": "lib.rs#help", "app/main.sh": "lib.sh", "app/README.md": "data.csv",
		} {
			texts = append(texts, linkBetween(source, step.folder+"/"+target))
		}
		graphAfter(t, p, "a link to "+step.folder, texts...)
	}
	p.Remove("app/via")
	graphAfter(t, p, "removing the link", "!"+linkBetween("app/main.ts#run", "two/lib.ts#help"))
}

// Node loads app/alias.mjs as lib/real.mjs, so its import leads to lib/near.mjs.
func TestALinkToAJavaScriptFileIsTheSameModule(t *testing.T) {
	p := casetest.NewProject(t)
	p.Write("app/main.mjs", `import { help } from "./alias.mjs"; function run() { help(); }`)
	p.Write("app/near.mjs", "")
	p.Write("lib/near.mjs", "")
	p.Write("lib/real.mjs", `import "./near.mjs"; export function help() {}`)
	for range 2 {
		p.Write("app/alias.mjs", "export function help() {}")
		graphAfter(t, p, "writing a file", linkBetween("app/main.mjs#run", "app/alias.mjs#help"))
		p.Remove("app/alias.mjs")
		if err := os.Symlink("../lib/real.mjs", filepath.Join(p.Options.Root, "app/alias.mjs")); err != nil {
			t.Fatal(err)
		}
		graphAfter(t, p, "making it a link", linkBetween("app/main.mjs#run", "lib/real.mjs#help"), "!alias.mjs")
		p.Remove("app/alias.mjs")
	}
}

func TestAttributesAndAssociationsChangeTheGraph(t *testing.T) {
	p := casetest.NewProject(t)
	p.Write("lib.js", "function kept() {}\n")
	p.Write("tiny.min.js", "function tiny() {}\n")
	p.Write("table.inc", "int table(void) { return 0; }\n")
	graphAfter(t, p, "the start", "lib.js#kept", "!#tiny", `"generated":true`, "!table")
	p.Write(".gitattributes", "*.min.js -linguist-generated\n")
	graphAfter(t, p, "claiming the bundle", "#tiny", `!"generated":true`)
	p.Write(".gitattributes", "*.min.js -linguist-generated\nlib.js linguist-vendored\n")
	graphAfter(t, p, "vendoring", "lib.js#kept", `"generated":true`)

	p.Options.Languages = []string{"*.inc=c", "lib.js=typescript"}
	graphAfter(t, p, "associating", "table.inc#table", `"typescript"`)
	p.Options.Languages = []string{"*.inc=cpp", "lib.js=none"}
	graphAfter(t, p, "associating otherwise", `"cpp"`, "!lib.js")
	p.Options.Languages = nil
	graphAfter(t, p, "the end", "lib.js#kept", "!table")
}
