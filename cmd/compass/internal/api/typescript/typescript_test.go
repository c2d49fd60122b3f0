package typescript

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/compass-graph/compass/cmd/compass/internal/api"
	"github.com/compass-graph/compass/cmd/compass/internal/api/apitest"
	"github.com/compass-graph/compass/internal/testkit"
)

// compiler returns the folder of a TypeScript that `npm --prefix tools ci` has installed.
func compiler(t *testing.T, name string) string {
	dir, err := filepath.Abs(filepath.Join("../../../../../tools/node_modules", name))
	if err != nil {
		t.Fatal(err)
	}
	testkit.Need(t, "tools/node_modules/"+name, "node", filepath.Join(dir, "bin/tsc"), "--version")
	return dir
}

func symlink(t *testing.T, target, name string) {
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		t.Fatal(err)
	} else if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

// built returns the SDK, with a TypeScript in its node_modules and its tsc on the PATH.
func built(t *testing.T, name string) api.Project {
	typescript, bin := compiler(t, name), t.TempDir()
	p := apitest.Project(t, "testdata/sdk.txtar", "package.json")
	p.TSConfig = filepath.Join(p.Dir(), "tsconfig.json")
	symlink(t, typescript, filepath.Join(p.Dir(), "node_modules/typescript"))
	symlink(t, filepath.Join(typescript, "bin/tsc"), filepath.Join(bin, "tsc"))
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	apitest.Run(t, p.Dir(), "tsc")
	return p
}

func TestTiers(t *testing.T) {
	for _, name := range []string{"typescript", "typescript7"} {
		t.Run(name, func(t *testing.T) {
			p := built(t, name)
			symlink(t, "../typescript/bin/tsc", filepath.Join(p.Dir(), "node_modules/.bin/tsc"))
			others := apitest.CountRuns(t, "tsc")
			apitest.GoldenTiers(t, "testdata/sdk.golden", New(p))
			if others() != 0 {
				t.Error("the tsc on the PATH ran, and not the project's")
			}
			apitest.Write(t, filepath.Join(p.Dir(), "src/stubs.d.ts"), apitest.Extract(t, New(p), api.Compiled).Stubs)
			apitest.Run(t, p.Dir(), "tsc", "--noCheck") // which still parses them
		})
	}
}

func TestTypeScriptWithoutAnAPI(t *testing.T) {
	p, bin := built(t, "typescript7"), t.TempDir()
	own := filepath.Join(p.Dir(), "node_modules/typescript")
	apitest.CountRuns(t, "tsc") // whose wrapper hides the package of the real one
	apitest.Remove(t, own)
	symlink(t, bin, own)
	apitest.Write(t, filepath.Join(bin, "index.js"), "exports.version = '7.0.0'")
	apitest.Fails(t, New(p), api.Compiled, "npm install --save-dev @typescript/typescript6")
	symlink(t, compiler(t, "typescript"), filepath.Join(p.Dir(), "node_modules/@typescript/typescript6"))
	apitest.Contains(t, apitest.Extract(t, New(p), api.Compiled).Stubs, "function readCookie")
}

func TestCaches(t *testing.T) {
	p := built(t, "typescript7")
	runs := apitest.CountRuns(t, "tsc")
	apitest.Steady(t, New(p), api.Compiled, apitest.CountRuns(t, "node"))
	apitest.Append(t, filepath.Join(p.Dir(), "types/node.d.ts"), "export declare function edited(): void;\n")
	runs()
	if apitest.Contains(t, apitest.Extract(t, New(p), api.Compiled).Stubs, "edited()"); runs() != 0 {
		t.Error("tsc ran after an edit of the output")
	}
	apitest.Fingerprint(t, New(p), runs, "\n", "tsconfig.json", "base.json", "package.json", "package-lock.json")

	apitest.Remove(t, filepath.Join(p.Dir(), "types"))
	if apitest.Fails(t, New(p), api.Compiled, "types holds no declarations"); runs() != 1 {
		t.Error("tsc was not asked once more")
	}
	apitest.NotBuilt(t, New(p), "npm run build")
	apitest.Write(t, filepath.Join(p.Dir(), "base.json"), "{}")
	apitest.Fails(t, New(p), api.Compiled, "neither declarationDir nor outDir")
}

func TestEntries(t *testing.T) {
	for text, want := range map[string]string{
		`"main": "dist/a.js", "typings": "dist/b.d.ts", "types": "dist/c.d.ts"`: ". default c",
		`"main": "dist/a.js", "typings": "dist/b.d.ts"`:                         ". default b",
		`"main": "dist/a"`:              ". default a",
		`"main": "dist/esm/a.mjs"`:      ". default a",
		`"exports": "./dist/a.js"`:      ". default a",
		`"exports": ["./src/b.ts"]`:     ". default b",
		`"exports": {"./x": "./x.css"}`: "",
		`"exports": {"types": "./dist/a.d.ts", "import": "./dist/b.js", "require": "./dist/c.cjs"}`: ". import|require a",
		`"exports": {"types": {"import": "./dist/a.d.mts", "require": "./dist/b.d.cts"}}`:           ". import a; . require b",
		`"exports": {"deno": "./dist/b.js", "types": "./dist/a.d.ts", "default": "./dist/c.js"}`:    ". deno b; . default a",
		`"exports": {"./*.js": "./dist/*.js", "./b.js": null}`:                                      "./a.js default a; ./c.js default c",
	} {
		dir := t.TempDir()
		p := api.Project{File: filepath.Join(dir, "package.json"), TSConfig: filepath.Join(dir, "tsconfig.json")}
		apitest.Write(t, p.File, "\ufeff{\"name\": \"p\",\r\n"+text+"}")
		apitest.Write(t, p.TSConfig, `{"compilerOptions": {"outDir": "dist"}}`)
		for _, name := range []string{"a", "b", "c"} {
			apitest.Write(t, filepath.Join(dir, "src", name+".ts"), "export const "+name+" = 1")
		}
		var index api.Index
		if err := json.Unmarshal(apitest.Extract(t, New(p), api.Source).JSON, &index); err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, m := range index.Modules {
			got = append(got, m.ExportPath+" "+m.Condition+" "+m.Members[0].Name)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%s gives %q, want %q", text, got, want)
		}
	}
}

func TestPlainJavaScript(t *testing.T) {
	p := api.Project{File: filepath.Join(t.TempDir(), "package.json")}
	apitest.Write(t, p.File, `{"name": "plain"}`)
	apitest.Write(t, filepath.Join(p.Dir(), "index.js"), "const { pad } = require('./pad')\nmodule.exports = { pad, Box: class extends Map { async clear() {} } }\n")
	apitest.Write(t, filepath.Join(p.Dir(), "pad.js"), "/**\n * @param {string} text\n * @param {number} [width]\n * @returns {string}\n */\nexports.pad = (text, width) => text\n")
	result := apitest.Extract(t, New(p), api.Auto)
	apitest.Contains(t, result.Warnings[0], "--tsconfig")
	apitest.Contains(t, result.Stubs, "function pad(text: string, width?: number): string;", "class Box extends Map {", "clear(): Promise<void>;")
}

func TestDestructuringAndFlagsInSource(t *testing.T) {
	p := api.Project{File: filepath.Join(t.TempDir(), "package.json")}
	apitest.Write(t, p.File, `{"name": "p"}`)
	apitest.Write(t, filepath.Join(p.Dir(), "index.ts"), `export const { a, b: [c, ...d], e = 1 } = new Map<1, 2>(), {} = f
export const {} = g
export enum K { A = 1 << 2, B, C = A | (1 << 31) }`)
	stubs := apitest.Extract(t, New(p), api.Source).Stubs
	apitest.Contains(t, stubs, "const a;", "const c;", "const d;", "const e;", "(not inferred) in p.a", "A = 4,", "B = 5,", "C = -2147483644,")
	if strings.Contains(stubs, "default }") {
		t.Errorf("there is no default export in:\n%s", stubs)
	}
}

func TestOutputAtTheTopOfThePackage(t *testing.T) {
	p := api.Project{File: filepath.Join(t.TempDir(), "package.json")}
	apitest.Write(t, p.File, `{"name": "p", "exports": {".": "./index.js", "./mini": "./mini/index.js", "./words/*": "./words/*.js"}}`)
	for file, name := range map[string]string{"index.ts": "whole", "mini/index.ts": "small", "words/en.ts": "english"} {
		apitest.Write(t, filepath.Join(p.Dir(), "src", file), "export function "+name+"(): void {}")
	}
	stubs := apitest.Extract(t, New(p), api.Source).Stubs
	for _, name := range []string{"whole", "small", "english"} {
		if strings.Count(stubs, "function "+name) != 1 {
			t.Errorf("want %s in one module of:\n%s", name, stubs)
		}
	}
}
